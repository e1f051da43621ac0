/* The shuffle kernel with AVX2. Longer vectors would need more shuffles for each block, and gain little. */
#include "kernel/intrinsics.h"
#include "kernel/shuffle/shuffle.h"

#if defined(__x86_64__)

#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED __m256i block_at(const void *row, size_t word) {
    return _mm256_loadu_si256((const void *)((const uint32_t *)row + word));
}

SPECIALISED __m256i modulus_in_lanes(bool wide, uint64_t modulus) {
    return _mm256_set1_epi64x((int64_t)(wide ? modulus : modulus << 32 | modulus));
}

SPECIALISED __m256i add_lanes(bool wide, __m256i a, __m256i b, __m256i moduli) {
    __m256i sum = wide ? _mm256_add_epi64(a, b) : _mm256_add_epi32(a, b);
    if (!wide)
        return _mm256_min_epu32(sum, _mm256_sub_epi32(sum, moduli));
    __m256d over = _mm256_castsi256_pd(_mm256_sub_epi64(sum, moduli));
    return _mm256_castpd_si256(_mm256_blendv_pd(over, _mm256_castsi256_pd(sum), over));
}

SPECIALISED void add_rows(bool wide, uint32_t *to, const costed_row *terms, size_t count, size_t bytes,
                          uint64_t modulus) {
    const __m256i moduli = modulus_in_lanes(wide, modulus);
    for (size_t term = 0; term < count; term++) {
        const void *row = terms[term].row;
#pragma GCC unroll 2
        for (size_t k = 0; k < bytes / sizeof *to; k += SHUFFLE_WORDS)
            _mm256_storeu_si256((void *)(to + k), add_lanes(wide, block_at(to, k), block_at(row, k), moduli));
    }
}

/* A permutation reads only the low three bits of a lane, and a sign of 0 clears the word. */
SPECIALISED void add_shuffled(bool wide, uint32_t *to, const void *from, const shuffle *list, size_t count,
                              uint64_t modulus) {
    const __m256i moduli = modulus_in_lanes(wide, modulus);
#pragma GCC unroll 2
    for (size_t k = 0; k < count; k++) {
        uint32_t *block = to + list[k].to;
        __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)list[k].lanes)),
                moved = _mm256_sign_epi32(_mm256_permutevar8x32_epi32(block_at(from, list[k].from), lanes),
                                          lanes);
        _mm256_storeu_si256((void *)block, add_lanes(wide, block_at(block, 0), moved, moduli));
    }
}

static void add_narrow_rows(void *to, const costed_row *terms, size_t count, size_t bytes, uint64_t modulus) {
    add_rows(false, to, terms, count, bytes, modulus);
}

static void add_wide_rows(void *to, const costed_row *terms, size_t count, size_t bytes, uint64_t modulus) {
    add_rows(true, to, terms, count, bytes, modulus);
}

static void shuffle_narrow(void *to, const void *from, const shuffle *list, size_t count, uint64_t modulus) {
    add_shuffled(false, to, from, list, count, modulus);
}

static void shuffle_wide(void *to, const void *from, const shuffle *list, size_t count, uint64_t modulus) {
    add_shuffled(true, to, from, list, count, modulus);
}

const shuffle_kernel shuffle_avx2[] = {{add_narrow_rows, shuffle_narrow}, {add_wide_rows, shuffle_wide}};

#endif
