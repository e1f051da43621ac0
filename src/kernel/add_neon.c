/* The additions with NEON. */
#include "kernel/add.h"
#include "kernel/intrinsics.h"

#if defined(__aarch64__)

enum { VECTOR_BYTES = 16 };

static inline void add_narrow(void *to, const void *a, const void *b, uint32_t modulus) {
    uint32x4_t sum = vaddq_u32(vld1q_u32(a), vld1q_u32(b));
    vst1q_u32(to, vminq_u32(sum, vsubq_u32(sum, vdupq_n_u32(modulus))));
}

static inline void add_wide(void *to, const void *a, const void *b, uint64_t modulus) {
    uint64x2_t sum = vaddq_u64(vld1q_u64(a), vld1q_u64(b)), limit = vdupq_n_u64(modulus);
    vst1q_u64(to, vsubq_u64(sum, vandq_u64(vcgeq_u64(sum, limit), limit)));
}

static void transpose_narrow(void *patch, const void *slots, const uint32_t *rows) {
    for (size_t r = 0; r < LANES; r += 4) {
        const uint32_t *row[4];
        for (size_t k = 0; k < 4; k++)
            row[k] = (const uint32_t *)slots + (size_t)rows[r + k] * LANES;
        for (size_t c = 0; c < LANES; c += 4) {
            uint32x4x2_t even = vzipq_u32(vld1q_u32(row[0] + c), vld1q_u32(row[2] + c));
            uint32x4x2_t odd = vzipq_u32(vld1q_u32(row[1] + c), vld1q_u32(row[3] + c));
            uint32_t *out = (uint32_t *)patch + c * LANES + r;
            vst1q_u32(out, vzip1q_u32(even.val[0], odd.val[0]));
            vst1q_u32(out + LANES, vzip2q_u32(even.val[0], odd.val[0]));
            vst1q_u32(out + 2 * LANES, vzip1q_u32(even.val[1], odd.val[1]));
            vst1q_u32(out + 3 * LANES, vzip2q_u32(even.val[1], odd.val[1]));
        }
    }
}

static void transpose_wide(void *patch, const void *slots, const uint32_t *rows) {
    for (size_t r = 0; r < LANES; r += 2) {
        const uint64_t *upper = (const uint64_t *)slots + (size_t)rows[r] * LANES;
        const uint64_t *lower = (const uint64_t *)slots + (size_t)rows[r + 1] * LANES;
        for (size_t c = 0; c < LANES; c += 2) {
            uint64x2_t a = vld1q_u64(upper + c), b = vld1q_u64(lower + c);
            uint64_t *out = (uint64_t *)patch + c * LANES + r;
            vst1q_u64(out, vzip1q_u64(a, b));
            vst1q_u64(out + LANES, vzip2q_u64(a, b));
        }
    }
}

#include "kernel/add_loops.h"

const add_kernel add_neon[] = ADD_KERNELS;

#endif
