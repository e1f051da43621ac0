/* The memory of a sweep: a pool of patches that hold the counts, the tables that say where each patch of a
 * layout lies, and scratch for the workers. */
#pragma once

#include "count/split/plan/schedule.h"

/* Scores and doubles are ranged: their top bits are a level, which is the score or the exponent. The engine
 * keeps the level of every number that is not 0 between 1 and the top, by moving them all at once. */
typedef struct {
    int unit_bits; /* below the level */
    int64_t top;   /* 0 if the type is not ranged */
} lane_levels;

lane_levels lane_levels_of(lane_type type);

typedef struct {
    /* For floats: each count is at most its float times 2^scale_bits, and each float at most 2^top_bits. */
    double scale_bits, top_bits;
    /* For ranged numbers: their levels lie from low to high, and the true ones are `shift` more. */
    int64_t shift, low, high;
} count_scale;

/* The counts of all states between two passes. With a tally each is a power series in z, whose term t counts
 * the ways whose tally is t more than the passes' base gains. */
typedef struct {
    const layout *shape;
    uint32_t *patches; /* where in the pool each patch of the layout is */
    size_t terms;
    count_scale scale;
} count_vector;

typedef struct {
    size_t patches, slots, bands; /* the most that any pass needs */
    size_t terms;                 /* each patch has room for so many */
    lane_type type;               /* the widest that will be used */
    int workers;
} engine_sizes;

/* A queue of the free patches. A pass takes only patches that were free when it began, so threads that take
 * and threads that give back never touch the same item. */
struct free_ring {
    atomic_size_t taken, given;
    uint32_t patches[];
};

typedef struct {
    ways_context *ctx;
    pass_planner *planner;
    engine_sizes sizes;
    /* The caller sets these before each sweep. */
    lane_type type;
    const add_kernel *kernel;
    uint64_t modulus;
    const lane_factor *factors; /* one for each price, if there are weights */
    bool series;                /* if not, the tally is ignored */
    /* NULL on a thread that may not poll. The next pass takes the progress from `done` to `done + share`. */
    const char *phase;
    double done, share;
    bool outranged; /* why a call gave false without a failure: the levels are too far apart for the type */
    /* All that a sweep must save is one block: the ring of free patches, three tables of patches, and the
     * pool. */
    struct free_ring *ring;
    size_t block_bytes;
    uint32_t *spare_table;
    char *pool, *scratch;
} pass_engine;

double engine_bytes(engine_sizes sizes);
double engine_slots_bytes(engine_sizes sizes, double slots);
double engine_scratch_bytes(engine_sizes sizes); /* of one worker */

/* Close it even on failure. */
bool engine_open(pass_engine *engine, pass_planner *planner, engine_sizes sizes);
void engine_close(pass_engine *engine);

/* One of its three tables of patches. */
uint32_t *engine_table(const pass_engine *engine, size_t number);

/* Drops all counts, and makes new ones: 1 at this spot, and 0 elsewhere. */
count_vector engine_begin(pass_engine *engine, const layout *shape, count_spot one);

/* Takes free patches for new counts, which the caller fills in, and keeps all others. Without a table for
 * them it uses its own, and begins a new sweep. */
count_vector engine_take(pass_engine *engine, const layout *shape, uint32_t *table);

/* Frees the patches of the counts. */
void engine_drop(pass_engine *engine, const count_vector *counts);

static inline size_t engine_patch_bytes(const pass_engine *engine) {
    return LANES * lane_slot_bytes(engine->type);
}

/* A number of the patch, as an unsigned integer. */
static inline uint64_t patch_number(const void *patch, size_t size, size_t index) {
    return size == 1   ? ((const uint8_t *)patch)[index]
           : size == 2 ? ((const uint16_t *)patch)[index]
           : size == 4 ? ((const uint32_t *)patch)[index]
                       : ((const uint64_t *)patch)[index];
}

/* The terms of a patch follow each other. */
static inline char *engine_pooled(const pass_engine *engine, uint32_t number) {
    return engine->pool + number * engine->sizes.terms * engine_patch_bytes(engine);
}

static inline char *engine_patch(const pass_engine *engine, const count_vector *counts, size_t patch) {
    return engine_pooled(engine, counts->patches[patch]);
}
