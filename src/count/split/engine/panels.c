#include "count/split/engine/panels.h"

#include "base/threads.h"
#include "count/split/engine/levels.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { CACHE_LINE = 64, LINES_PER_FETCH = 4 };

/* Starting a thread costs about as much as so many additions of slots. */
enum { ADDITIONS_PER_THREAD = 60000 };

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
    at.slots = engine->scratch + (size_t)worker * (size_t)engine_scratch_bytes(engine->sizes);
    at.read = (uint32_t *)(at.slots + (size_t)engine_slots_bytes(engine->sizes,
                                                                 (double)(engine->sizes.slots * bundled)));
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
    if (!engine_prepare_numbers(engine, half, before))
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
    branch->patches = engine_table(engine, 2);
    return run_pass(engine, half, counts, branch, true);
}
