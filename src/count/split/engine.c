#include "count/split/engine.h"

#include "base/threads.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <string.h>

enum { TABLES = 3, CACHE_LINE = 64, LINES_PER_FETCH = 4, PAGE = 4096, TOP_FLOAT_BITS = 125 };

/* Starting a thread costs about as much as so many additions of slots. */
enum { ADDITIONS_PER_THREAD = 60000 };

/* A queue of the free patches. A pass takes only patches that were free when it began, so threads that take
 * and threads that give back never touch the same item. */
struct free_ring {
    atomic_size_t taken, given;
    uint32_t patches[];
};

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

static double slots_bytes(engine_sizes sizes, double slots) {
    return slots * (double)sizes.terms * (double)lane_slot_bytes(sizes.type);
}

/* A worker's slots, then its two lists of patches, and the table of bands for staged programs. */
static double scratch_bytes(engine_sizes sizes) {
    double bundled = slots_bytes(sizes, (double)sizes.slots) + 2 * sizeof(uint32_t) * (double)sizes.bands;
    double table = 2 * (double)sizes.bands + (double)sizes.slots / LANES + 1;
    return rounded_up(bundled * (double)lane_bundle(sizes.type) + table * sizeof(char *), PAGE);
}

static double block_bytes(engine_sizes sizes) {
    return tables_bytes(sizes) + slots_bytes(sizes, (double)sizes.patches * LANES);
}

double engine_bytes(engine_sizes sizes) {
    return block_bytes(sizes) + sizes.workers * scratch_bytes(sizes);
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

static uint32_t *table_of(const pass_engine *engine, size_t number) {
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
    count_vector counts = {.shape = shape, .patches = table_of(engine, 0), .terms = 1};
    engine->spare_table = table_of(engine, 1);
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
    count_vector counts = {.shape = shape, .patches = table ? table : table_of(engine, 0), .terms = 1};
    engine->spare_table = table_of(engine, 1);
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

typedef struct {
    pass_engine *engine;
    const pass *half;
    const count_vector *before, *after;
    bool keeps_before;
    atomic_size_t later_bundles; /* taken so far; each worker begins with the bundle of its own number */
} pass_job;

/* The panels from first to end - 1 are run at once, one in each slot of the kernel's bundles. */
typedef struct {
    size_t first, end;
} panel_bundle;

/* What one worker holds. */
typedef struct {
    const pass_job *job;
    char *slots;
    size_t slot_bytes, row_slots; /* a row has a slot for each term, or for each panel of a bundle */
    uint32_t *read;               /* the bundle's patches, which may be written again */
    size_t read_count;
    uint32_t *next_patches; /* those of its next bundle */
    size_t next_count;
    size_t next_free; /* in the ring */
    char **bands;     /* as in stages.h */
} worker_state;

static const axis *panels_of(const pass *half, const layout *shape) {
    return &shape->sides[other_side(half->side)];
}

/* It is empty past the last panel. */
static panel_bundle bundle_at(const pass_job *job, size_t number) {
    size_t size = lane_bundle(job->engine->type), panels = panels_of(job->half, job->half->before)->groups;
    return (panel_bundle){MIN(number * size, panels), MIN((number + 1) * size, panels)};
}

static void load_patch(const worker_state *at, char *slots, const char *patch) {
    size_t terms = at->job->after->terms, known = at->job->before->terms, size = at->slot_bytes;
    for (size_t t = 0; t < known; t++)
        at->job->engine->kernel->spread(slots + t * size, patch + t * LANES * size, at->row_slots);
    for (size_t row = 0; known < terms && row < LANES; row++)
        memset(slots + (row * terms + known) * size, 0, (terms - known) * size);
}

static char *band_slots(const worker_state *at, size_t number) {
    return at->slots + row_slot(number * LANES) * at->row_slots * at->slot_bytes;
}

/* Lists the patches of the bundle that will be run next. */
static void find_patches(worker_state *at, panel_bundle next) {
    const count_vector *before = at->job->before;
    part side = at->job->half->side;
    const axis *panels = panels_of(at->job->half, before->shape);
    at->next_count = 0;
    for (size_t k = panels->first_band[next.first]; k < panels->first_band[next.end]; k++) {
        const layout_block *block = &before->shape->blocks[panels->bands[k].block];
        for (size_t rank = 0; rank < block->bands[side]; rank++)
            at->next_patches[at->next_count++] =
                before->patches[layout_patch(block, side, rank, panels->bands[k].rank)];
    }
}

/* Program 0 also reads the blocks that a panel has no part in. */
static void clear_other_blocks(const worker_state *at, size_t panel) {
    const pass *half = at->job->half;
    const axis *panels = panels_of(half, half->before);
    for (size_t b = 0, next = panels->first_band[panel]; b < half->before->block_count; b++) {
        size_t first = half->before->blocks[b].bands_before[half->side];
        size_t end = first + half->before->blocks[b].bands[half->side];
        if (next < panels->first_band[panel + 1] && panels->bands[next].block == b)
            next++;
        else
            memset(band_slots(at, first), 0, (size_t)(band_slots(at, end) - band_slots(at, first)));
    }
}

/* Copies the panels into the slots, and returns the program that serves them all. */
static const half_program *load_bundle(worker_state *at, panel_bundle taken) {
    const pass *half = at->job->half;
    const axis *panels = panels_of(half, half->before);
    uint32_t program = half->panel_programs[taken.first];
    for (size_t panel = taken.first + 1; panel < taken.end; panel++)
        program = half->panel_programs[panel] == program ? program : 0;
    for (size_t panel = taken.first; program == 0 && panel < taken.end; panel++)
        clear_other_blocks(at, panel);
    SWAP(at->read, at->next_patches);
    at->read_count = 0;
    for (size_t panel = taken.first; panel < taken.end; panel++)
        for (size_t k = panels->first_band[panel]; k < panels->first_band[panel + 1]; k++) {
            const layout_block *block = &half->before->blocks[panels->bands[k].block];
            for (size_t rank = 0; rank < block->bands[half->side]; rank++)
                load_patch(at,
                           band_slots(at, block->bands_before[half->side] + rank) +
                               (panel - taken.first) * at->slot_bytes,
                           engine_pooled(at->job->engine, at->read[at->read_count++]));
        }
    return &half->programs.at[program];
}

static void run_stretch(const worker_state *at, const half_program *program, size_t first, size_t count) {
    const pass_engine *engine = at->job->engine;
    if (frontier_has_prices(&engine->planner->front))
        engine->kernel->run_priced(at->slots, program->additions + first, program->lags + first, count,
                                   engine->factors, engine->modulus);
    else
        engine->kernel->run(at->slots, program->additions + first, count, engine->modulus);
}

/* Fetches the next panel's patches between stretches of the program, so that memory works while the core
 * adds. */
static void run_program(const worker_state *at, const half_program *program) {
    const pass_engine *engine = at->job->engine;
    size_t fetches = LANES * at->slot_bytes / CACHE_LINE / LINES_PER_FETCH; /* for each patch */
    size_t done = 0, stretch = program->count / (at->next_count * fetches + 1);
    for (size_t k = 0; stretch && k < at->next_count; k++) {
        const char *patch = engine_pooled(engine, at->next_patches[k]);
        for (size_t fetch = 0; fetch < fetches; fetch++, done += stretch) {
            for (size_t line = 0; line < LINES_PER_FETCH; line++, patch += CACHE_LINE)
                __builtin_prefetch(patch, 0, 2);
            run_stretch(at, program, done, stretch);
        }
    }
    run_stretch(at, program, done, program->count - done);
}

static void store_series(const worker_state *at, char *patch, const uint32_t *rows, const uint32_t *lags) {
    uint32_t terms = (uint32_t)at->job->after->terms, zero = pass_zero_slot(at->job->half) * terms,
             shifted[LANES];
    for (uint32_t t = 0; t < terms; t++, patch += LANES * at->slot_bytes) {
        for (size_t row = 0; row < LANES; row++)
            shifted[row] = t < lags[row] ? zero : rows[row] * terms + t - lags[row];
        at->job->engine->kernel->transpose(patch, at->slots, shifted);
    }
}

/* Gives a patch of the result its place in the pool. */
static char *place_patch(worker_state *at, size_t patch) {
    const pass_engine *engine = at->job->engine;
    at->job->after->patches[patch] = at->read_count
                                         ? at->read[--at->read_count]
                                         : engine->ring->patches[at->next_free++ % engine->sizes.patches];
    return engine_patch(engine, at->job->after, patch);
}

static void store_band(worker_state *at, const half_program *program, const band *panel_band,
                       const char *slots) {
    const pass_job *job = at->job;
    const pass_engine *engine = job->engine;
    part side = job->half->side;
    const layout_block *block = &job->after->shape->blocks[panel_band->block];
    for (size_t rank = 0; rank < block->bands[side]; rank++) {
        char *patch = place_patch(at, layout_patch(block, side, rank, panel_band->rank));
        size_t row = (block->bands_before[side] + rank) * LANES;
        if (engine->series)
            store_series(at, patch, program->rows + row, program->row_lags + row);
        else
            engine->kernel->transpose(patch, slots, program->rows + row);
    }
}

/* Takes the patches that the panel lacks, or gives back those that it will not need. */
static void trade_patches(worker_state *at, size_t needed) {
    const pass_engine *engine = at->job->engine;
    if (at->job->keeps_before)
        at->read_count = 0;
    if (needed > at->read_count)
        at->next_free = atomic_fetch_add(&engine->ring->taken, needed - at->read_count);
    if (needed < at->read_count)
        for (size_t given = atomic_fetch_add(&engine->ring->given, at->read_count - needed);
             at->read_count > needed; given++)
            engine->ring->patches[given % engine->sizes.patches] = at->read[--at->read_count];
}

static void run_bundle(worker_state *at, panel_bundle taken, panel_bundle next) {
    const pass_engine *engine = at->job->engine;
    const pass *half = at->job->half;
    const half_program *program = load_bundle(at, taken);
    const axis *panels = panels_of(half, half->after);
    size_t needed = 0;
    for (size_t panel = taken.first; panel < taken.end; panel++)
        needed += layout_group_patches(half->after, other_side(half->side), panel);
    trade_patches(at, needed);
    find_patches(at, next);
    if (needed && engine->series)
        engine->kernel->run_series(at->slots, program->additions, program->lags, program->count,
                                   at->job->after->terms, engine->modulus);
    else if (needed)
        run_program(at, program);
    for (size_t panel = taken.first; panel < taken.end; panel++)
        for (size_t k = panels->first_band[panel]; k < panels->first_band[panel + 1]; k++)
            store_band(at, program, &panels->bands[k], at->slots + (panel - taken.first) * at->slot_bytes);
}

/* Points the table at the panel's patches in a layout, and at zeros for the blocks that it has no part in. */
static char **point_at_patches(worker_state *at, const layout *shape, size_t panel, bool input,
                               char **bands) {
    part side = at->job->half->side;
    const axis *panels = panels_of(at->job->half, shape);
    for (size_t b = 0; b < shape->sides[side].band_count; b++)
        bands[b] = at->slots + NEAR_SLOTS * at->slot_bytes;
    for (size_t k = panels->first_band[panel]; k < panels->first_band[panel + 1]; k++) {
        const layout_block *block = &shape->blocks[panels->bands[k].block];
        for (size_t rank = 0; rank < block->bands[side]; rank++)
            bands[block->bands_before[side] + rank] =
                input ? engine_pooled(at->job->engine, at->read[at->read_count++])
                      : place_patch(at, layout_patch(block, side, rank, panels->bands[k].rank));
    }
    return bands + shape->sides[side].band_count;
}

static void run_staged(worker_state *at, size_t panel, panel_bundle next) {
    const pass *half = at->job->half;
    const half_program *program = &half->programs.at[half->panel_programs[panel]];
    size_t needed = layout_group_patches(half->after, other_side(half->side), panel);
    SWAP(at->read, at->next_patches);
    at->read_count = 0;
    char **bands = point_at_patches(at, half->before, panel, true, at->bands);
    trade_patches(at, needed);
    find_patches(at, next);
    stage_bench bench = {at->job->engine->kernel, at->job->engine->modulus, at->bands,
                         point_at_patches(at, half->after, panel, false, bands), .transposes = true};
    stages_point_at_slots(&program->staged, &bench, at->slots, at->slot_bytes);
    if (needed)
        stages_run(&program->staged, &bench);
}

static void run_panels(void *argument, int worker, int workers) {
    pass_job *job = argument;
    const pass_engine *engine = job->engine;
    size_t bundled = lane_bundle(engine->type);
    worker_state at = {
        .job = job, .slot_bytes = lane_slot_bytes(engine->type), .row_slots = job->after->terms * bundled};
    at.slots = engine->scratch + (size_t)worker * (size_t)scratch_bytes(engine->sizes);
    at.read =
        (uint32_t *)(at.slots + (size_t)slots_bytes(engine->sizes, (double)(engine->sizes.slots * bundled)));
    at.next_patches = at.read + engine->sizes.bands * bundled;
    at.bands = (char **)(at.next_patches + engine->sizes.bands * bundled);
    size_t row_bytes = at.row_slots * at.slot_bytes;
    memset(at.slots + pass_zero_slot(job->half) * row_bytes, 0,
           job->half->staged ? LANES * row_bytes : row_bytes);
    size_t panels = panels_of(job->half, job->half->before)->groups, unpolled = 0;
    panel_bundle taken = bundle_at(job, (size_t)worker);
    find_patches(&at, taken);
    for (panel_bundle next; taken.first < panels && context_ok(engine->ctx); taken = next) {
        next = bundle_at(job, (size_t)workers + atomic_fetch_add(&job->later_bundles, 1));
        if (job->half->staged)
            run_staged(&at, taken.first, next);
        else
            run_bundle(&at, taken, next);
        unpolled += (job->half->longest + job->half->slots) * job->after->terms;
        if (worker == 0 && engine->phase && (unpolled > 1 << 18 || taken.first == 0)) {
            context_poll(engine->ctx, engine->phase,
                         engine->done + engine->share * (double)taken.first / (double)panels);
            unpolled = 0;
        }
    }
}

static float largest_float(const pass_engine *engine, const count_vector *counts) {
    float largest[LANES] = {0};
    for (size_t patch = 0; patch < counts->shape->patches; patch++) {
        const float *numbers = (const float *)engine_patch(engine, counts, patch);
        for (size_t slot = 0; slot < counts->terms * LANES; slot++, numbers += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                largest[lane] = MAX(largest[lane], numbers[lane]);
    }
    for (size_t lane = 1; lane < LANES; lane++)
        largest[0] = MAX(largest[0], largest[lane]);
    return largest[0];
}

double engine_measure(const pass_engine *engine, count_vector *counts) {
    counts->scale.top_bits = log2(fmax(largest_float(engine, counts), 1));
    return counts->scale.top_bits + counts->scale.scale_bits + 1e-6;
}

/* Divides by 2^shift, which is exact, but first raises a count that would underflow, which only loosens the
 * bound. */
static void shrink_floats(const pass_engine *engine, count_vector *counts, int shift) {
    float least = ldexpf(FLT_MIN, shift), factor = ldexpf(1, -shift);
    for (size_t patch = 0; patch < counts->shape->patches; patch++) {
        float *numbers = (float *)engine_patch(engine, counts, patch);
        for (size_t slot = 0; slot < counts->terms * LANES; slot++, numbers += LANES)
            for (size_t lane = 0; lane < LANES; lane++) {
                float floor = numbers[lane] > 0 ? least : 0;
                numbers[lane] = MAX(numbers[lane], floor) * factor;
            }
    }
    counts->scale.scale_bits += shift;
    counts->scale.top_bits -= shift;
}

/* Keeps the floats finite through the pass, and allows for its rounding: each addition of positive floats is
 * within a factor 1 + 2^-23 of the truth, and no chain of them is longer than the program. */
static void prepare_floats(const pass_engine *engine, const pass *half, count_vector *counts) {
    double rounding_bits = ldexp((double)half->longest, -22), grown_bits = half->growth_bits + rounding_bits;
    if (counts->scale.top_bits + grown_bits > TOP_FLOAT_BITS) {
        engine_measure(engine, counts);
        double aim = fmin(0, TOP_FLOAT_BITS - grown_bits);
        while (counts->scale.top_bits > aim)
            shrink_floats(engine, counts, (int)fmin(ceil(counts->scale.top_bits - aim), TOP_FLOAT_BITS));
    }
    counts->scale.top_bits += grown_bits;
    counts->scale.scale_bits += rounding_bits;
}

static lane_range lift_all(const pass_engine *engine, const count_vector *counts, uint64_t added) {
    lane_range range = {UINT64_MAX, 0};
    for (size_t patch = 0; patch < counts->shape->patches; patch++)
        engine->kernel->lift(engine_patch(engine, counts, patch), added, &range);
    return range;
}

/* The bounds on the levels only widen from pass to pass. When they leave no room, the true ones are found. */
bool engine_make_room(pass_engine *engine, count_vector *counts, double fall, double rise) {
    lane_levels levels = lane_levels_of(engine->type);
    count_scale *scale = &counts->scale;
    if (!(fall + rise < (double)levels.top)) {
        engine->outranged = true;
        return false;
    }
    int64_t bottom = 1 + (int64_t)fall, top = levels.top - (int64_t)rise;
    if (scale->low < bottom || scale->high > top) {
        lane_range found = lift_all(engine, counts, 0);
        int64_t lift = top - (int64_t)(found.most >> levels.unit_bits);
        scale->low = found.most ? (int64_t)(found.least >> levels.unit_bits) + lift : top;
        scale->high = top;
        scale->shift -= lift;
        if (scale->low < bottom) {
            engine->outranged = true;
            return false;
        }
        lift_all(engine, counts, (uint64_t)lift << levels.unit_bits);
    }
    scale->low -= (int64_t)fall;
    scale->high += (int64_t)rise;
    return true;
}

/* One more level each way allows for rounding. */
static bool prepare_numbers(pass_engine *engine, const pass *half, count_vector *counts) {
    if (engine->type == LANE_FLOAT)
        prepare_floats(engine, half, counts);
    if (engine->type == LANE_DOUBLE)
        return engine_make_room(engine, counts, ceil(half->shrink_bits) + 1, ceil(half->growth_bits) + 1);
    return engine->planner->front.gains != GAINS_LOSS ||
           engine_make_room(engine, counts, (double)half->top_gain, 0);
}

static size_t terms_after(const pass_engine *engine, const pass *half, const count_vector *before) {
    return engine->series ? MIN(before->terms + half->top_gain, engine->sizes.terms) : 1;
}

void engine_skip(pass_engine *engine, const pass *half, count_vector *counts) {
    assert(counts->shape == half->before);
    counts->terms = terms_after(engine, half, counts);
    counts->shape = half->after;
    engine->done += engine->share;
}

static bool run_pass(pass_engine *engine, pass *half, count_vector *before, count_vector *after,
                     bool keeps_before) {
    assert(before->shape == half->before && half->slots <= engine->sizes.slots);
    if (!prepare_numbers(engine, half, before))
        return false;
    *after = (count_vector){half->after, after->patches, terms_after(engine, half, before), before->scale};
    double work = (half->additions + (double)half->after->patches * 2 * LANES) * (double)after->terms /
                  (double)lane_bundle(engine->type);
    size_t panels = panels_of(half, half->before)->groups;
    double workers = fmin(fmin(engine->sizes.workers, (double)panels), sqrt(work / ADDITIONS_PER_THREAD) + 1);
    pass_job job = {engine, half, before, after, keeps_before, 0};
    bool ready = half->resident || pass_prepare(engine->planner, half);
    if (ready)
        threads_run((int)workers, run_panels, &job);
    if (!half->resident)
        pass_release(engine->ctx, half);
    engine->done += engine->share;
    return ready && context_ok(engine->ctx);
}

bool engine_pass(pass_engine *engine, pass *half, count_vector *counts) {
    count_vector before = *counts;
    counts->patches = engine->spare_table;
    engine->spare_table = before.patches;
    return run_pass(engine, half, &before, counts, false);
}

bool engine_branch(pass_engine *engine, pass *half, count_vector *counts, count_vector *branch) {
    branch->patches = table_of(engine, 2);
    return run_pass(engine, half, counts, branch, true);
}
