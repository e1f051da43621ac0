/* Straight-line programs of additions, run on sixteen independent lanes at once. */
#pragma once

#include "kernel/isa.h"

/* A slot is LANES numbers, and a patch is LANES slots. Neither need be aligned, though it is faster. */
enum { LANES = 16 };

typedef enum {
    LANE_NARROW, /* uint32_t, below a modulus of at most 2^31 */
    LANE_WIDE,   /* uint64_t, below a modulus of less than 2^63 */
    LANE_FLOAT,  /* float; the modulus plays no part */
    LANE_TYPES
} lane_type;

static inline lane_type lane_type_for(uint64_t modulus) {
    return modulus <= (uint64_t)1 << 31 ? LANE_NARROW : LANE_WIDE;
}

static inline size_t lane_slot_bytes(lane_type type) {
    return LANES * (type == LANE_WIDE ? sizeof(uint64_t) : sizeof(uint32_t));
}

/* Slot `to` becomes slot a plus slot b. Any of the three may be the same. */
typedef struct {
    uint32_t to, a, b;
} addition;

typedef struct {
    uint32_t slot, uses;
} program_value;

/* Rewrites a program that gives each sum a new value as one that works in few slots, and returns how many.
 * The caller has put the inputs among the first `slots`, and given each output one use. A sum takes the slot
 * that was freed last, which is still in the cache. */
size_t add_assign_slots(addition *program, size_t count, program_value *values, size_t slots);

typedef struct {
    void (*run)(void *slots, const addition *program, size_t count, uint64_t modulus);
    /* The same on power series cut to `terms` terms: series s fills the slots from s * terms on, and
     * addition k multiplies its b by z^lags[k]. */
    void (*run_series)(void *slots, const addition *program, const uint32_t *lags, size_t count, size_t terms,
                       uint64_t modulus);
    /* Lane r of the patch's slot c becomes lane c of slot rows[r]. */
    void (*transpose)(void *patch, const void *slots, const uint32_t *rows);
    /* Slot r of the patch goes to slot r * stride. */
    void (*spread)(void *slots, const void *patch, size_t stride);
} add_kernel;

/* The set must be supported. */
const add_kernel *add_kernel_for(isa set, lane_type type);

/* One for each lane type; only those of the build's architecture exist. */
extern const add_kernel add_portable[], add_neon[], add_avx2[], add_avx512[];
