/* The path kernel for AVX-512: as for AVX2, but bit tests give masks directly. */
#include "kernel/intrinsics.h"
#include "kernel/path.h"

#if defined(__x86_64__)

enum { LANES = 16, CHUNK_BLOCKS = 2 };

typedef uint32_t lanes __attribute__((vector_size(4 * LANES)));

static inline lanes lanes_keep(lanes values, lanes bits, unsigned step) {
    __mmask16 set = _mm512_test_epi32_mask((__m512i)bits, _mm512_set1_epi32((int)(1U << step)));
    return (lanes)_mm512_maskz_mov_epi32(set, (__m512i)values);
}

static inline lanes lanes_reduce(lanes sum, lanes less) {
    return (lanes)_mm512_min_epu32((__m512i)sum, (__m512i)less);
}

static inline lanes lanes_pass(lanes values, const uint32_t *in, uint32_t *out) {
    const lanes from = {15, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14};
    __m512i turned = _mm512_permutexvar_epi32((__m512i)from, (__m512i)values);
    *out = ((lanes)turned)[0];
    return (lanes)_mm512_mask_mov_epi32(turned, 1, _mm512_set1_epi32((int)*in));
}

typedef struct {
    __m512i bytes, high_bit;
} chunk;

typedef __m512i letter_set;

static inline chunk chunk_load(const path_alphabet *letters, const char *text) {
    (void)letters;
    __m512i bytes = _mm512_loadu_si512(text);
    __m512i high = _mm512_and_si512(_mm512_srli_epi16(bytes, 4), _mm512_set1_epi8(15));
    return (chunk){bytes, _mm512_shuffle_epi8(_mm512_set1_epi64((long long)0x8040201008040201U), high)};
}

static inline letter_set letter_set_load(const path_alphabet *letters, unsigned plane) {
    return _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)letters->by_nibble[plane]));
}

/* Past ASCII, the shuffle gives 0. */
static inline uint64_t chunk_bits(chunk characters, letter_set set) {
    return _mm512_test_epi8_mask(_mm512_shuffle_epi8(set, characters.bytes), characters.high_bit);
}

#include "kernel/path_loops.h"

const path_kernel path_kernel_avx512 = {LANES, classify, sweep};

#endif
