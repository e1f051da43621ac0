/* The path kernel for NEON. It has no instruction that gathers a bit from each byte, so each byte keeps the
 * value of its place, and neighbours are added up. */
#include "kernel/intrinsics.h"
#include "kernel/path.h"

#if defined(__aarch64__)

enum { LANES = 4, CHUNK_BLOCKS = 2 };

typedef uint32x4_t lanes;

static inline lanes lanes_keep(lanes values, lanes bits, unsigned step) {
    return vandq_u32(values, vtstq_u32(bits, vdupq_n_u32(1U << step)));
}

static inline lanes lanes_reduce(lanes sum, lanes less) {
    return vminq_u32(sum, less);
}

static inline lanes lanes_pass(lanes values, const uint32_t *in, uint32_t *out) {
    vst1q_lane_u32(out, values, 3);
    return vextq_u32(vld1q_dup_u32(in), values, 3);
}

typedef struct {
    uint8x16_t low[4], high_bit[4];
} chunk;

typedef uint8x16_t letter_set;

static const uint8_t powers_of_two[16] = {1, 2, 4, 8, 16, 32, 64, 128};

/* Past ASCII, `high_bit` is 0. */
static inline chunk chunk_load(const path_alphabet *letters, const char *text) {
    (void)letters;
    chunk characters;
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; k++) {
        uint8x16_t bytes = vld1q_u8((const uint8_t *)text + 16 * k);
        characters.low[k] = vandq_u8(bytes, vdupq_n_u8(15));
        characters.high_bit[k] = vqtbl1q_u8(vld1q_u8(powers_of_two), vshrq_n_u8(bytes, 4));
    }
    return characters;
}

static inline letter_set letter_set_load(const path_alphabet *letters, unsigned plane) {
    return vld1q_u8(letters->by_nibble[plane]);
}

static inline uint64_t chunk_bits(chunk characters, letter_set set) {
    uint8x16_t place_values = vcombine_u8(vld1_u8(powers_of_two), vld1_u8(powers_of_two)), found[4];
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; k++)
        found[k] =
            vandq_u8(vtstq_u8(vqtbl1q_u8(set, characters.low[k]), characters.high_bit[k]), place_values);
    uint8x16_t fours = vpaddq_u8(vpaddq_u8(found[0], found[1]), vpaddq_u8(found[2], found[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
}

#include "kernel/path_loops.h"

const path_kernel path_kernel_neon = {LANES, classify, sweep};

#endif
