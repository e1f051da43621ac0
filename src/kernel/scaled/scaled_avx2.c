/* The loops of scaled.c with AVX2. */
#include "kernel/intrinsics.h"
#include "kernel/scaled/scaled.h"

#if defined(__x86_64__)

/* Takes the modulus away where that leaves no negative number. */
static inline __m256i reduce(__m256i numbers, __m256i modulus) {
    __m256d less = _mm256_castsi256_pd(_mm256_sub_epi64(numbers, modulus));
    return _mm256_castpd_si256(_mm256_blendv_pd(less, _mm256_castsi256_pd(numbers), less));
}

static void add_residues(uint64_t *sums, const uint64_t *terms, size_t count, uint64_t factor,
                         uint64_t quotient, uint64_t modulus) {
    const __m256i factors = _mm256_set1_epi64x((int64_t)factor),
                  quotients = _mm256_set1_epi64x((int64_t)quotient),
                  moduli = _mm256_set1_epi64x((int64_t)modulus);
    size_t k = 0;
    for (; k + 4 <= count; k += 4) {
        __m256i added = _mm256_loadu_si256((const void *)(terms + k));
        if (factor != 1) {
            __m256i estimate = _mm256_srli_epi64(_mm256_mul_epu32(added, quotients), 32);
            added =
                reduce(_mm256_sub_epi64(_mm256_mul_epu32(added, factors), _mm256_mul_epu32(estimate, moduli)),
                       moduli);
        }
        _mm256_storeu_si256(
            (void *)(sums + k),
            reduce(_mm256_add_epi64(_mm256_loadu_si256((const void *)(sums + k)), added), moduli));
    }
    if (k < count)
        scaled_portable.add_residues(sums + k, terms + k, count - k, factor, quotient, modulus);
}

static void add_reals(real *sums, const real *terms, size_t count, double factor) {
    typedef double __attribute__((vector_size(32), aligned(8), may_alias)) quad;
    size_t k = 0;
    for (; k + 4 <= count; k += 4)
        *(quad *)(sums + k) += *(const quad *)(terms + k) * factor;
    for (; k < count; k++)
        sums[k] += terms[k] * factor;
}

/* So many vectors of the result stay in registers while the terms go by. */
static inline __attribute__((always_inline)) void combine_vectors(size_t held, uint64_t *sums, size_t first,
                                                                  const scaled_row *terms, size_t count) {
    __m256i totals[4] = {0};
    for (const scaled_row *term = terms; term < terms + count; term++) {
        __m256i factors = _mm256_set1_epi64x((int64_t)term->factor);
#pragma GCC unroll 4
        for (size_t k = 0; k < held; k++)
            totals[k] = _mm256_add_epi64(
                totals[k],
                _mm256_mul_epu32(_mm256_loadu_si256((const void *)(term->row + first + 4 * k)), factors));
    }
#pragma GCC unroll 4
    for (size_t k = 0; k < held; k++)
        _mm256_storeu_si256((void *)(sums + first + 4 * k), totals[k]);
}

/* The last vector may overlap the one before. */
static void combine(uint64_t *sums, const scaled_row *terms, size_t count, size_t length) {
    size_t k = 0;
    if (length < 4) {
        scaled_portable.combine(sums, terms, count, length);
        return;
    }
    for (; k + 16 <= length; k += 16)
        combine_vectors(4, sums, k, terms, count);
    for (; k < length; k += 4)
        combine_vectors(1, sums, MIN(k, length - 4), terms, count);
}

const scaled_kernel scaled_avx2 = {add_residues, add_reals, combine};

#endif
