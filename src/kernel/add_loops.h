/* The loops of add.h, which are the same for every instruction set. The file that includes this defines
 *
 *   VECTOR_BYTES                                        the size of its vectors,
 *   add_narrow(to, a, b, modulus) and add_wide(...)     on one vector,
 *   transpose_narrow and transpose_wide                 as in add_kernel,
 *
 * and then has ADD_KERNELS to fill its table with. A sum s of two residues does not overflow its lane, and
 * s - modulus either is the reduced sum or wraps round to have its top bit set. */
#pragma once

#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE void add_float(void *to, const void *a, const void *b) {
    float __attribute__((vector_size(VECTOR_BYTES))) left, right;
    memcpy(&left, a, sizeof left);
    memcpy(&right, b, sizeof right);
    left += right;
    memcpy(to, &left, sizeof left);
}

ALWAYS_INLINE void add_slot(lane_type type, char *to, const char *a, const char *b, uint64_t modulus) {
    size_t size = lane_slot_bytes(type);
#pragma GCC unroll 8
    for (size_t at = 0; at < size; at += VECTOR_BYTES) {
        if (type == LANE_NARROW)
            add_narrow(to + at, a + at, b + at, (uint32_t)modulus);
        else if (type == LANE_WIDE)
            add_wide(to + at, a + at, b + at, modulus);
        else
            add_float(to + at, a + at, b + at);
    }
}

ALWAYS_INLINE void run_additions(lane_type type, char *slots, const addition *program, size_t count,
                                 uint64_t modulus) {
    size_t size = lane_slot_bytes(type);
#pragma GCC unroll 2
    for (size_t k = 0; k < count; k++) {
        addition next = program[k];
        add_slot(type, slots + next.to * size, slots + next.a * size, slots + next.b * size, modulus);
    }
}

/* From the highest term down, so that a sum may take the place of its b. */
ALWAYS_INLINE void run_series(lane_type type, char *slots, const addition *program, const uint32_t *lags,
                              size_t count, size_t terms, uint64_t modulus) {
    size_t size = lane_slot_bytes(type), series = terms * size;
    for (size_t k = 0; k < count; k++) {
        char *to = slots + program[k].to * series;
        const char *a = slots + program[k].a * series, *b = slots + program[k].b * series;
        size_t lag = MIN(lags[k], terms) * size;
        for (size_t at = series; at > lag;) {
            at -= size;
            add_slot(type, to + at, a + at, b + at - lag, modulus);
        }
        for (size_t at = 0; at < lag && to != a; at += size)
            memcpy(to + at, a + at, size);
    }
}

/* Compilers turn a memcpy of this size into a string instruction, which is several times slower. */
ALWAYS_INLINE void spread(lane_type type, char *slots, const char *patch, size_t stride) {
    typedef uint32_t vector __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));
    size_t size = lane_slot_bytes(type);
#pragma GCC unroll 4
    for (size_t r = 0; r < LANES; r++)
#pragma GCC unroll 8
        for (size_t at = 0; at < size; at += VECTOR_BYTES)
            *(vector *)(slots + r * stride * size + at) = *(const vector *)(patch + r * size + at);
}

#define DEFINE_RUNS(name, type)                                                                              \
    static void run_##name(void *slots, const addition *program, size_t count, uint64_t modulus) {           \
        run_additions(type, slots, program, count, modulus);                                                 \
    }                                                                                                        \
    static void run_series_##name(void *slots, const addition *program, const uint32_t *lags, size_t count,  \
                                  size_t terms, uint64_t modulus) {                                          \
        run_series(type, slots, program, lags, count, terms, modulus);                                       \
    }                                                                                                        \
    static void spread_##name(void *slots, const void *patch, size_t stride) {                               \
        spread(type, slots, patch, stride);                                                                  \
    }

DEFINE_RUNS(narrow, LANE_NARROW)
DEFINE_RUNS(wide, LANE_WIDE)
DEFINE_RUNS(float, LANE_FLOAT)

#define ADD_KERNELS                                                                                          \
    {                                                                                                        \
        [LANE_NARROW] = {run_narrow, run_series_narrow, transpose_narrow, spread_narrow},                    \
        [LANE_WIDE] = {run_wide, run_series_wide, transpose_wide, spread_wide},                              \
        [LANE_FLOAT] = {run_float, run_series_float, transpose_narrow, spread_float},                        \
    }
