/* The additions with AVX2. The transposes let the loads cross the two halves of a vector, which saves a
 * third of the shuffles. */
#include "kernel/add.h"
#include "kernel/intrinsics.h"

#if defined(__x86_64__)

enum { VECTOR_BYTES = 32 };

static inline __m256i load(const void *from) {
    return _mm256_loadu_si256(from);
}

static inline void store(void *to, __m256i vector) {
    _mm256_storeu_si256(to, vector);
}

static inline __m256i load_halves(const void *low, const void *high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(low)), _mm_loadu_si128(high), 1);
}

static inline void add_narrow(void *to, const void *a, const void *b, uint32_t modulus) {
    __m256i sum = _mm256_add_epi32(load(a), load(b));
    store(to, _mm256_min_epu32(sum, _mm256_sub_epi32(sum, _mm256_set1_epi32((int32_t)modulus))));
}

static inline void add_wide(void *to, const void *a, const void *b, uint64_t modulus) {
    __m256i sum = _mm256_add_epi64(load(a), load(b));
    __m256d less = _mm256_castsi256_pd(_mm256_sub_epi64(sum, _mm256_set1_epi64x((int64_t)modulus)));
    store(to, _mm256_castpd_si256(_mm256_blendv_pd(less, _mm256_castsi256_pd(sum), less)));
}

static void transpose_narrow(void *patch, const void *slots, const uint32_t *rows) {
    for (size_t r = 0; r < LANES; r += 8) {
        const uint32_t *row[8];
#pragma GCC unroll 8
        for (size_t k = 0; k < 8; k++)
            row[k] = (const uint32_t *)slots + (size_t)rows[r + k] * LANES;
#pragma GCC unroll 4
        for (size_t c = 0; c < LANES; c += 4) {
            __m256i a = load_halves(row[0] + c, row[4] + c), b = load_halves(row[1] + c, row[5] + c);
            __m256i d = load_halves(row[2] + c, row[6] + c), e = load_halves(row[3] + c, row[7] + c);
            __m256i ab_low = _mm256_unpacklo_epi32(a, b), ab_high = _mm256_unpackhi_epi32(a, b);
            __m256i de_low = _mm256_unpacklo_epi32(d, e), de_high = _mm256_unpackhi_epi32(d, e);
            uint32_t *out = (uint32_t *)patch + c * LANES + r;
            store(out, _mm256_unpacklo_epi64(ab_low, de_low));
            store(out + LANES, _mm256_unpackhi_epi64(ab_low, de_low));
            store(out + 2 * LANES, _mm256_unpacklo_epi64(ab_high, de_high));
            store(out + 3 * LANES, _mm256_unpackhi_epi64(ab_high, de_high));
        }
    }
}

static void transpose_wide(void *patch, const void *slots, const uint32_t *rows) {
    for (size_t r = 0; r < LANES; r += 4) {
        const uint64_t *row[4];
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; k++)
            row[k] = (const uint64_t *)slots + (size_t)rows[r + k] * LANES;
#pragma GCC unroll 8
        for (size_t c = 0; c < LANES; c += 2) {
            __m256i a = load_halves(row[0] + c, row[2] + c), b = load_halves(row[1] + c, row[3] + c);
            uint64_t *out = (uint64_t *)patch + c * LANES + r;
            store(out, _mm256_unpacklo_epi64(a, b));
            store(out + LANES, _mm256_unpackhi_epi64(a, b));
        }
    }
}

#include "kernel/add_loops.h"

const add_kernel add_avx2[] = ADD_KERNELS;

#endif
