/* Straight-line programs of additions, run on sixteen independent lanes at once. */
#pragma once

#include "kernel/isa.h"

/* A slot is LANES numbers, and a patch is LANES slots. Neither need be aligned, though it is faster. */
enum { LANES = 16 };

typedef enum {
    LANE_NARROW, /* uint32_t, below a modulus of at most 2^31 */
    LANE_WIDE,   /* uint64_t, below a modulus of less than 2^63 */
    LANE_FLOAT,  /* float; the modulus plays no part */
    LANE_DOUBLE, /* double; likewise */
    /* Scores, as unsigned numbers of so many bits, in rising order. The sum of two is the greater, and 0
     * stands for none. */
    LANE_BEST_8,
    LANE_BEST_16,
    LANE_BEST_32,
    LANE_BEST_64,
    LANE_BEST_COUNT, /* uint64_t: a score in the top half, and a narrow count of the ways to it below */
    LANE_TYPES
} lane_type;

static inline lane_type lane_type_for(uint64_t modulus) {
    return modulus <= (uint64_t)1 << 31 ? LANE_NARROW : LANE_WIDE;
}

static inline size_t lane_slot_bytes(lane_type type) {
    static const size_t bytes[LANE_TYPES] = {
        [LANE_NARROW] = 4,  [LANE_WIDE] = 8,    [LANE_FLOAT] = 4,   [LANE_DOUBLE] = 8,    [LANE_BEST_8] = 1,
        [LANE_BEST_16] = 2, [LANE_BEST_32] = 4, [LANE_BEST_64] = 8, [LANE_BEST_COUNT] = 8};
    return LANES * bytes[type];
}

/* Short slots lie side by side in bundles that fill a cache line, as an addition costs no more for that. A
 * program then numbers bundles, and adds all their slots. */
static inline size_t lane_bundle(lane_type type) {
    return type == LANE_BEST_8 ? 4 : type == LANE_BEST_16 ? 2 : 1;
}

/* Slot `to` becomes slot a plus slot b. Any of the three may be the same. */
typedef struct {
    uint32_t to, a, b;
} addition;

/* The same among the first SHORT_SLOTS. Each is eight times the slot's number, which saves a shift. */
typedef struct __attribute__((may_alias)) {
    uint16_t to, a, b;
} short_addition;

enum { SHORT_SLOTS = 1 << 13, ADDITIONS_PER_FETCH = 2 };

static inline short_addition short_addition_of(addition whole) {
    return (short_addition){(uint16_t)(8 * whole.to), (uint16_t)(8 * whole.a), (uint16_t)(8 * whole.b)};
}

typedef struct {
    uint32_t slot, uses;
} program_value;

/* Rewrites a program that gives each sum a new value as one that works in few slots, and returns how many.
 * The caller has put the inputs among the first `slots`, and given each output one use. A sum takes the slot
 * that was freed last, which is still in the cache. */
size_t add_assign_slots(addition *program, size_t count, program_value *values, size_t slots);

/* A residue comes with floor(residue * 2^64 / modulus), so that a product needs no division (Shoup's way). */
typedef struct {
    uint64_t residue, quotient;
    double real;
} lane_factor;

/* Of numbers that are read as unsigned integers, whatever their type. Starts as {UINT64_MAX, 0}. */
typedef struct {
    uint64_t least, most; /* the least leaves out zeros */
} lane_range;

typedef struct {
    /* These two are for LANE_NARROW, LANE_WIDE and LANE_FLOAT. */
    void (*run)(void *slots, const addition *program, size_t count, uint64_t modulus);
    /* The same on power series cut to `terms` terms: series s fills the slots from s * terms on, and
     * addition k multiplies its b by z^lags[k]. */
    void (*run_series)(void *slots, const addition *program, const uint32_t *lags, size_t count, size_t terms,
                       uint64_t modulus);
    /* Addition k first changes its b, unless prices[k] is 0. A score loses that much, and must stay above 0.
     * Any other number is multiplied by that one of the factors. Not for LANE_FLOAT. */
    void (*run_priced)(void *slots, const addition *program, const uint32_t *prices, size_t count,
                       const lane_factor *factors, uint64_t modulus);
    /* Adds to each of the patch's numbers that is not 0, as unsigned integers, and takes them into the range.
     */
    void (*lift)(void *patch, uint64_t added, lane_range *range);
    /* Lane r of the patch's slot c becomes lane c of the first slot of bundle rows[r]. */
    void (*transpose)(void *patch, const void *slots, const uint32_t *rows);
    /* Slot r of the patch goes to slot r * stride. */
    void (*spread)(void *slots, const void *patch, size_t stride);
    /* Slot r of the patch goes to the numbers from starts[r] on, unless that is 0. For 32 or 64 bits. */
    void (*scatter)(void *numbers, const void *patch, const size_t *starts);
    /* The rest are for the types that have `run`. Place p is slot p % LANES of bands[p / LANES]. This one
     * also has the cache fetch the places, each of which takes ADDITIONS_PER_FETCH of the additions. */
    void (*run_short)(void *slots, const short_addition *program, size_t count, uint64_t modulus,
                      char *const *bands, const uint32_t *places, size_t fetches);
    /* Slot k becomes place k. */
    void (*gather)(void *slots, char *const *bands, const uint32_t *places, size_t count);
    /* Slot pairs[2 * k] becomes slot pairs[2 * k + 1]. */
    void (*copy)(void *slots, const uint32_t *pairs, size_t count);
} add_kernel;

/* The set must be supported. */
const add_kernel *add_kernel_for(isa set, lane_type type);

/* One for each lane type; only those of the build's architecture exist. */
extern const add_kernel add_portable[], add_neon[], add_avx2[], add_avx512[];
