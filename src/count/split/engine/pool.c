#include "count/split/engine/pool.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <string.h>

enum { TABLES = 3, PAGE = 4096 };

/* Two scores can be added in 63 bits. */
lane_levels lane_levels_of(lane_type type) {
    static const lane_levels levels[LANE_TYPES] = {[LANE_DOUBLE] = {DBL_MANT_DIG - 1, 2 * DBL_MAX_EXP - 2},
                                                   [LANE_BEST_8] = {0, UINT8_MAX},
                                                   [LANE_BEST_16] = {0, UINT16_MAX},
                                                   [LANE_BEST_32] = {0, UINT32_MAX},
                                                   [LANE_BEST_64] = {0, INT64_MAX / 4},
                                                   [LANE_BEST_COUNT] = {32, INT32_MAX}};
    return levels[type];
}

static double rounded_up(double bytes, double unit) {
    return ceil(bytes / unit) * unit;
}

static double tables_bytes(engine_sizes sizes) {
    return rounded_up(sizeof(struct free_ring) + (1 + TABLES) * sizeof(uint32_t) * (double)sizes.patches,
                      PAGE);
}

double engine_slots_bytes(engine_sizes sizes, double slots) {
    return slots * (double)sizes.terms * (double)lane_slot_bytes(sizes.type);
}

/* A worker's slots, then its two lists of patches, and the table of bands for staged programs. */
double engine_scratch_bytes(engine_sizes sizes) {
    double bundled =
        engine_slots_bytes(sizes, (double)sizes.slots) + 2 * sizeof(uint32_t) * (double)sizes.bands;
    double table = 2 * (double)sizes.bands + (double)sizes.slots / LANES + 1;
    return rounded_up(bundled * (double)lane_bundle(sizes.type) + table * sizeof(char *), PAGE);
}

static double block_bytes(engine_sizes sizes) {
    return tables_bytes(sizes) + engine_slots_bytes(sizes, (double)sizes.patches * LANES);
}

double engine_bytes(engine_sizes sizes) {
    return block_bytes(sizes) + sizes.workers * engine_scratch_bytes(sizes);
}

bool engine_open(pass_engine *engine, pass_planner *planner, engine_sizes sizes) {
    ways_context *ctx = planner->front.ctx;
    *engine = (pass_engine){.ctx = ctx, .planner = planner, .sizes = sizes};
    if (!memory_fits(ctx, engine_bytes(sizes)))
        return false;
    if (sizes.patches >= NO_ID || (double)sizes.slots * (double)sizes.terms >= NO_ID)
        return frontier_give_up(&planner->front, "it has too many states");
    if (!(engine->ring = memory_new(ctx, (size_t)engine_bytes(sizes), 1)))
        return false;
    engine->block_bytes = (size_t)block_bytes(sizes);
    engine->pool = (char *)engine->ring + (size_t)tables_bytes(sizes);
    engine->scratch = (char *)engine->ring + engine->block_bytes;
    return true;
}

void engine_close(pass_engine *engine) {
    memory_free(engine->ctx, engine->ring);
    engine->ring = NULL;
}

uint32_t *engine_table(const pass_engine *engine, size_t number) {
    return engine->ring->patches + (1 + number) * engine->sizes.patches;
}

/* The best score is at the top, and is 0. */
static void set_one(const pass_engine *engine, count_vector *counts, count_spot one) {
    void *patch = engine_patch(engine, counts, one.patch);
    int64_t top = lane_levels_of(engine->type).top;
    counts->scale = (count_scale){.shift = -top, .low = top, .high = top};
    switch (engine->type) {
    case LANE_NARROW:
    case LANE_BEST_32:
        ((uint32_t *)patch)[one.index] = top ? (uint32_t)top : engine->modulus > 1;
        break;
    case LANE_WIDE:
        ((uint64_t *)patch)[one.index] = 1;
        break;
    case LANE_FLOAT:
        ((float *)patch)[one.index] = 1;
        break;
    case LANE_DOUBLE:
        ((double *)patch)[one.index] = 1;
        counts->scale = (count_scale){.low = top / 2, .high = top / 2};
        break;
    case LANE_BEST_8:
        ((uint8_t *)patch)[one.index] = (uint8_t)top;
        break;
    case LANE_BEST_16:
        ((uint16_t *)patch)[one.index] = (uint16_t)top;
        break;
    case LANE_BEST_64:
        ((uint64_t *)patch)[one.index] = (uint64_t)top;
        break;
    case LANE_BEST_COUNT:
        ((uint64_t *)patch)[one.index] = (uint64_t)top << 32 | (engine->modulus > 1);
        break;
    case LANE_TYPES:
        assert(false);
    }
}

count_vector engine_begin(pass_engine *engine, const layout *shape, count_spot one) {
    assert(one.patch < shape->patches && shape->patches <= engine->sizes.patches);
    count_vector counts = {.shape = shape, .patches = engine_table(engine, 0), .terms = 1};
    engine->spare_table = engine_table(engine, 1);
    for (uint32_t k = 0; k < engine->sizes.patches; k++)
        engine->ring->patches[k] = counts.patches[k] = k;
    atomic_store(&engine->ring->taken, shape->patches);
    atomic_store(&engine->ring->given, engine->sizes.patches);
    for (size_t k = 0; k < shape->patches; k++)
        memset(engine_patch(engine, &counts, k), 0, engine_patch_bytes(engine));
    set_one(engine, &counts, one);
    return counts;
}

count_vector engine_take(pass_engine *engine, const layout *shape, uint32_t *table) {
    count_vector counts = {.shape = shape, .patches = table ? table : engine_table(engine, 0), .terms = 1};
    engine->spare_table = engine_table(engine, 1);
    size_t first = atomic_fetch_add(&engine->ring->taken, shape->patches);
    assert(first + shape->patches <= atomic_load(&engine->ring->given));
    for (size_t k = 0; k < shape->patches; k++)
        counts.patches[k] = engine->ring->patches[(first + k) % engine->sizes.patches];
    return counts;
}

void engine_drop(pass_engine *engine, const count_vector *counts) {
    size_t first = atomic_fetch_add(&engine->ring->given, counts->shape->patches);
    for (size_t k = 0; k < counts->shape->patches; k++)
        engine->ring->patches[(first + k) % engine->sizes.patches] = counts->patches[k];
}
