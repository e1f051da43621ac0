/* The tropical kernel with AVX2, which has a minimum only for the narrow lanes. */
#include "kernel/intrinsics.h"
#include "kernel/tropical/tropical.h"

#if defined(__x86_64__)

typedef long long lanes __attribute__((vector_size(32), aligned(4), may_alias));

static inline lanes lanes_of(bool wide, int64_t cost) {
    return (lanes)(wide ? _mm256_set1_epi64x(cost) : _mm256_set1_epi32((int32_t)cost));
}

static inline lanes lanes_lower(bool wide, lanes least, lanes row, lanes cost) {
    if (!wide)
        return (lanes)_mm256_min_epi32((__m256i)least, _mm256_add_epi32((__m256i)row, (__m256i)cost));
    lanes sum = row + cost;
    return (lanes)_mm256_blendv_epi8((__m256i)least, (__m256i)sum, (__m256i)(least > sum));
}

#include "kernel/tropical/tropical_loops.h"

void tropical_narrow_avx2(void *to, const costed_row *terms, size_t count, size_t bytes) {
    lower_row(false, to, terms, count, bytes);
}

void tropical_wide_avx2(void *to, const costed_row *terms, size_t count, size_t bytes) {
    lower_row(true, to, terms, count, bytes);
}

#endif
