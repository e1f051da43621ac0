/* The path kernel for AVX2. A character is looked up by its two nibbles, with a byte shuffle for each. */
#include "kernel/intrinsics.h"
#include "kernel/path.h"

#if defined(__x86_64__)

enum { LANES = 8, CHUNK_BLOCKS = 1 };

typedef uint32_t lanes __attribute__((vector_size(4 * LANES)));

static inline lanes lanes_keep(lanes values, lanes bits, unsigned step) {
    lanes probe = (lanes)_mm256_set1_epi32((int)(1U << step));
    return values & (lanes)((bits & probe) == probe);
}

static inline lanes lanes_reduce(lanes sum, lanes less) {
    return (lanes)_mm256_min_epu32((__m256i)sum, (__m256i)less);
}

static inline lanes lanes_pass(lanes values, const uint32_t *in, uint32_t *out) {
    __m256i turned = _mm256_permutevar8x32_epi32((__m256i)values, _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6));
    *out = ((lanes)turned)[0];
    return (lanes)_mm256_blend_epi32(turned, _mm256_set1_epi32((int)*in), 1);
}

typedef struct {
    __m256i bytes, high_bit;
} chunk;

typedef __m256i letter_set;

/* Past ASCII, a set's shuffle gives 0, which `high_bit` must not equal. */
static inline chunk chunk_load(const path_alphabet *letters, const char *text) {
    (void)letters;
    __m256i bytes = _mm256_loadu_si256((const __m256i *)text);
    __m256i high = _mm256_and_si256(_mm256_srli_epi16(bytes, 4), _mm256_set1_epi8(15));
    return (chunk){bytes, _mm256_shuffle_epi8(_mm256_set1_epi64x((long long)0x8040201008040201U), high)};
}

static inline letter_set letter_set_load(const path_alphabet *letters, unsigned plane) {
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)letters->by_nibble[plane]));
}

static inline uint64_t chunk_bits(chunk characters, letter_set set) {
    __m256i found = _mm256_and_si256(_mm256_shuffle_epi8(set, characters.bytes), characters.high_bit);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(found, characters.high_bit));
}

#include "kernel/path_loops.h"

const path_kernel path_kernel_avx2 = {LANES, classify, sweep};

#endif
