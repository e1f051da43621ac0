/* The additions with AVX-512. A square of n vectors is transposed by log2(n) perfect shuffles, each of which
 * interleaves vector k with vector k + n/2. */
#include "kernel/add.h"
#include "kernel/intrinsics.h"

#if defined(__x86_64__)

enum { VECTOR_BYTES = 64 };

static inline void add_narrow(void *to, const void *a, const void *b, uint32_t modulus) {
    __m512i sum = _mm512_add_epi32(_mm512_loadu_si512(a), _mm512_loadu_si512(b));
    _mm512_storeu_si512(to,
                        _mm512_min_epu32(sum, _mm512_sub_epi32(sum, _mm512_set1_epi32((int32_t)modulus))));
}

static inline void add_wide(void *to, const void *a, const void *b, uint64_t modulus) {
    __m512i sum = _mm512_add_epi64(_mm512_loadu_si512(a), _mm512_loadu_si512(b));
    _mm512_storeu_si512(to,
                        _mm512_min_epu64(sum, _mm512_sub_epi64(sum, _mm512_set1_epi64((int64_t)modulus))));
}

/* Transposes n rows of n numbers, from lane `first` on, into the patch's slots from `out` on. */
static inline __attribute__((always_inline)) void
transpose_square(char *out, const char *first, const uint32_t *rows, size_t n, __m512i low, __m512i high) {
    size_t slot_bytes = LANES * VECTOR_BYTES / n;
    __m512i square[LANES], next[LANES];
#pragma GCC unroll 16
    for (size_t r = 0; r < n; r++)
        square[r] = _mm512_loadu_si512(first + rows[r] * slot_bytes);
#pragma GCC unroll 4
    for (int round = 0; round < __builtin_ctzl(n); round++) {
#pragma GCC unroll 16
        for (size_t r = 0; r < n; r++)
            next[r] = _mm512_permutex2var_epi32(square[r / 2], r % 2 ? high : low, square[r / 2 + n / 2]);
#pragma GCC unroll 16
        for (size_t r = 0; r < n; r++)
            square[r] = next[r];
    }
#pragma GCC unroll 16
    for (size_t c = 0; c < n; c++)
        _mm512_storeu_si512(out + c * slot_bytes, square[c]);
}

static void transpose_narrow(void *patch, const void *slots, const uint32_t *rows) {
    __m512i low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    transpose_square(patch, slots, rows, LANES, low, _mm512_add_epi32(low, _mm512_set1_epi32(8)));
}

static void transpose_wide(void *patch, const void *slots, const uint32_t *rows) {
    __m512i low = _mm512_setr_epi32(0, 1, 16, 17, 2, 3, 18, 19, 4, 5, 20, 21, 6, 7, 22, 23);
    __m512i high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
    for (size_t r = 0; r < LANES; r += 8)
        for (size_t c = 0; c < LANES; c += 8)
            transpose_square((char *)patch + (c * LANES + r) * sizeof(uint64_t),
                             (const char *)slots + c * sizeof(uint64_t), rows + r, 8, low, high);
}

#include "kernel/add_loops.h"

const add_kernel add_avx512[] = ADD_KERNELS;

#endif
