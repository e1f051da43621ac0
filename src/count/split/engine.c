#include "count/split/engine.h"

#include "base/threads.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { TABLES = 3, CACHE_LINE = 64, LINES_PER_FETCH = 4, PAGE = 4096, TOP_FLOAT_BITS = 125 };

/* Starting a thread costs about as much as so many additions of slots. */
enum { ADDITIONS_PER_THREAD = 60000 };

/* A pass takes only patches that were free when it began, so those who take and those who give never meet. */
struct free_ring {
    atomic_size_t taken, given;
    uint32_t patches[];
};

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

/* A worker's slots, then its two lists of patches. */
static double scratch_bytes(engine_sizes sizes) {
    return rounded_up(
        slots_bytes(sizes, (double)sizes.slots) + 2 * sizeof(uint32_t) * (double)sizes.bands + 1, PAGE);
}

static double block_bytes(engine_sizes sizes) {
    return tables_bytes(sizes) + slots_bytes(sizes, (double)sizes.patches * LANES);
}

double engine_bytes(engine_sizes sizes) {
    return block_bytes(sizes) + sizes.workers * scratch_bytes(sizes);
}

bool engine_open(engine *motor, route *way, engine_sizes sizes) {
    ways_context *ctx = way->front.ctx;
    *motor = (engine){.ctx = ctx, .way = way, .sizes = sizes};
    if (sizes.patches >= NO_ID || (double)sizes.slots * (double)sizes.terms >= NO_ID)
        return memory_fits(ctx, engine_bytes(sizes)) &&
               frontier_give_up(&way->front, "it has too many states");
    motor->ring =
        memory_fits(ctx, engine_bytes(sizes)) ? memory_new(ctx, (size_t)engine_bytes(sizes), 1) : NULL;
    if (!motor->ring)
        return false;
    motor->block_bytes = (size_t)block_bytes(sizes);
    motor->pool = (char *)motor->ring + (size_t)tables_bytes(sizes);
    motor->scratch = (char *)motor->ring + motor->block_bytes;
    return true;
}

void engine_close(engine *motor) {
    memory_free(motor->ctx, motor->ring);
    motor->ring = NULL;
}

static uint32_t *table_of(const engine *motor, size_t number) {
    return motor->ring->patches + (1 + number) * motor->sizes.patches;
}

count_vector engine_begin(engine *motor, const layout *shape, count_spot one) {
    count_vector counts = {.shape = shape, .patches = table_of(motor, 0), .terms = 1};
    motor->spare_table = table_of(motor, 1);
    for (uint32_t k = 0; k < motor->sizes.patches; k++)
        motor->ring->patches[k] = counts.patches[k] = k;
    atomic_store(&motor->ring->taken, shape->patches);
    atomic_store(&motor->ring->given, motor->sizes.patches);
    for (size_t k = 0; k < shape->patches; k++)
        memset(engine_patch(motor, &counts, k), 0, engine_patch_bytes(motor));
    void *patch = engine_patch(motor, &counts, one.patch);
    if (motor->type == LANE_FLOAT)
        ((float *)patch)[one.seat] = 1;
    else if (motor->type == LANE_WIDE)
        ((uint64_t *)patch)[one.seat] = 1;
    else
        ((uint32_t *)patch)[one.seat] = motor->modulus > 1;
    return counts;
}

typedef struct {
    engine *motor;
    const pass *half;
    const count_vector *before, *after;
    bool keeps_before;
    atomic_size_t later_strips; /* taken so far; each worker begins with the strip of its own number */
} pass_job;

/* What one worker holds. */
typedef struct {
    const pass_job *job;
    char *slots;
    size_t slot_bytes;
    uint32_t *read; /* the strip's patches, which may be written again */
    size_t read_count;
    uint32_t *coming; /* those of its next strip */
    size_t coming_count;
    size_t next_free; /* in the ring */
} bench;

static void load_patch(const bench *at, char *slots, const char *patch) {
    size_t terms = at->job->after->terms, known = at->job->before->terms, size = at->slot_bytes;
    for (size_t t = 0; t < known; t++)
        at->job->motor->kernel->spread(slots + t * size, patch + t * LANES * size, terms);
    for (size_t row = 0; known < terms && row < LANES; row++)
        memset(slots + (row * terms + known) * size, 0, (terms - known) * size);
}

static char *band_slots(const bench *at, size_t number) {
    return at->slots + row_slot(number * LANES) * at->job->after->terms * at->slot_bytes;
}

/* Lists the patches of the strip that will be run next. */
static void find_patches(bench *at, size_t strip) {
    const count_vector *before = at->job->before;
    part side = at->job->half->side;
    const roster *strips = &before->shape->sides[other_side(side)];
    at->coming_count = 0;
    if (strip >= strips->groups)
        return;
    for (size_t k = strips->first_band[strip]; k < strips->first_band[strip + 1]; k++) {
        const layout_block *block = &before->shape->blocks[strips->bands[k].block];
        for (size_t rank = 0; rank < block->bands[side]; rank++)
            at->coming[at->coming_count++] =
                before->patches[layout_patch(block, side, rank, strips->bands[k].rank)];
    }
}

/* Program 0 also reads the blocks that the strip does not meet. */
static void load_strip(bench *at, size_t strip) {
    const pass *half = at->job->half;
    const roster *strips = &half->before->sides[other_side(half->side)];
    const band *next = strips->bands + strips->first_band[strip];
    const band *end = strips->bands + strips->first_band[strip + 1];
    SWAP(at->read, at->coming);
    at->read_count = 0;
    for (size_t b = 0; b < half->before->block_count; b++) {
        size_t first = half->before->blocks[b].bands_before[half->side];
        size_t count = half->before->blocks[b].bands[half->side];
        if (next < end && next->block == b) {
            for (size_t k = first; k < first + count; k++)
                load_patch(at, band_slots(at, k), engine_pooled(at->job->motor, at->read[at->read_count++]));
            next++;
        } else if (half->strip_programs[strip] == 0) {
            memset(band_slots(at, first), 0, (size_t)(band_slots(at, first + count) - band_slots(at, first)));
        }
    }
}

/* Fetches the coming patches between stretches of the program, so that memory works while the core adds. */
static void run_program(const bench *at, const half_program *program) {
    const engine *motor = at->job->motor;
    size_t fetches = LANES * at->slot_bytes / CACHE_LINE / LINES_PER_FETCH; /* for each patch */
    size_t done = 0, stretch = program->count / (at->coming_count * fetches + 1);
    for (size_t k = 0; stretch && k < at->coming_count; k++) {
        const char *patch = engine_pooled(motor, at->coming[k]);
        for (size_t fetch = 0; fetch < fetches; fetch++, done += stretch) {
            for (size_t line = 0; line < LINES_PER_FETCH; line++, patch += CACHE_LINE)
                __builtin_prefetch(patch, 0, 2);
            motor->kernel->run(at->slots, program->additions + done, stretch, motor->modulus);
        }
    }
    motor->kernel->run(at->slots, program->additions + done, program->count - done, motor->modulus);
}

static void store_series(const bench *at, char *patch, const uint32_t *rows, const uint32_t *lags) {
    uint32_t terms = (uint32_t)at->job->after->terms, zero = pass_zero_slot(at->job->half) * terms,
             shifted[LANES];
    for (uint32_t t = 0; t < terms; t++, patch += LANES * at->slot_bytes) {
        for (size_t row = 0; row < LANES; row++)
            shifted[row] = t < lags[row] ? zero : rows[row] * terms + t - lags[row];
        at->job->motor->kernel->transpose(patch, at->slots, shifted);
    }
}

static void store_band(bench *at, const half_program *program, const band *strip_band) {
    const pass_job *job = at->job;
    const engine *motor = job->motor;
    part side = job->half->side;
    const layout_block *block = &job->after->shape->blocks[strip_band->block];
    for (size_t rank = 0; rank < block->bands[side]; rank++) {
        size_t patch = layout_patch(block, side, rank, strip_band->rank);
        size_t row = (block->bands_before[side] + rank) * LANES;
        job->after->patches[patch] = at->read_count
                                         ? at->read[--at->read_count]
                                         : motor->ring->patches[at->next_free++ % motor->sizes.patches];
        if (motor->series)
            store_series(at, engine_patch(motor, job->after, patch), program->rows + row,
                         program->row_lags + row);
        else
            motor->kernel->transpose(engine_patch(motor, job->after, patch), at->slots, program->rows + row);
    }
}

/* Takes the patches that the strip lacks, or gives back those that it will not need. */
static void trade_patches(bench *at, size_t needed) {
    const engine *motor = at->job->motor;
    if (at->job->keeps_before)
        at->read_count = 0;
    if (needed > at->read_count)
        at->next_free = atomic_fetch_add(&motor->ring->taken, needed - at->read_count);
    if (needed < at->read_count)
        for (size_t given = atomic_fetch_add(&motor->ring->given, at->read_count - needed);
             at->read_count > needed; given++)
            motor->ring->patches[given % motor->sizes.patches] = at->read[--at->read_count];
}

static void run_strip(bench *at, size_t strip, size_t next_strip) {
    const engine *motor = at->job->motor;
    const pass *half = at->job->half;
    const half_program *program = &half->programs.at[half->strip_programs[strip]];
    const roster *strips = &half->after->sides[other_side(half->side)];
    size_t needed = layout_group_patches(half->after, other_side(half->side), strip);
    load_strip(at, strip);
    trade_patches(at, needed);
    find_patches(at, next_strip);
    if (needed && motor->series)
        motor->kernel->run_series(at->slots, program->additions, program->lags, program->count,
                                  at->job->after->terms, motor->modulus);
    else if (needed)
        run_program(at, program);
    for (size_t k = strips->first_band[strip]; k < strips->first_band[strip + 1]; k++)
        store_band(at, program, &strips->bands[k]);
}

static void run_strips(void *argument, int worker, int workers) {
    pass_job *job = argument;
    const engine *motor = job->motor;
    bench at = {.job = job, .slot_bytes = lane_slot_bytes(motor->type)};
    at.slots = motor->scratch + (size_t)worker * (size_t)scratch_bytes(motor->sizes);
    at.read = (uint32_t *)(at.slots + (size_t)slots_bytes(motor->sizes, (double)motor->sizes.slots));
    size_t series_bytes = job->after->terms * at.slot_bytes;
    memset(at.slots + pass_zero_slot(job->half) * series_bytes, 0, series_bytes);
    size_t strips = job->before->shape->sides[other_side(job->half->side)].groups, unpolled = 0;
    size_t strip = (size_t)worker;
    at.coming = at.read + motor->sizes.bands;
    find_patches(&at, strip);
    for (size_t next; strip < strips && context_ok(motor->ctx); strip = next) {
        next = (size_t)workers + atomic_fetch_add(&job->later_strips, 1);
        run_strip(&at, strip, next);
        unpolled += (job->half->longest + job->half->slots) * job->after->terms;
        if (worker == 0 && motor->phase && (unpolled > 1 << 18 || strip == 0)) {
            context_poll(motor->ctx, motor->phase,
                         motor->done + motor->share * (double)strip / (double)strips);
            unpolled = 0;
        }
    }
}

static float largest_float(const engine *motor, const count_vector *counts) {
    float largest[LANES] = {0};
    for (size_t patch = 0; patch < counts->shape->patches; patch++) {
        const float *numbers = (const float *)engine_patch(motor, counts, patch);
        for (size_t slot = 0; slot < counts->terms * LANES; slot++, numbers += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                largest[lane] = MAX(largest[lane], numbers[lane]);
    }
    for (size_t lane = 1; lane < LANES; lane++)
        largest[0] = MAX(largest[0], largest[lane]);
    return largest[0];
}

/* Divides by 2^shift, which is exact, but first raises a count that would underflow, which only loosens the
 * bound. */
static void shrink_floats(const engine *motor, count_vector *counts, int shift) {
    float least = ldexpf(FLT_MIN, shift), factor = ldexpf(1, -shift);
    for (size_t patch = 0; patch < counts->shape->patches; patch++) {
        float *numbers = (float *)engine_patch(motor, counts, patch);
        for (size_t slot = 0; slot < counts->terms * LANES; slot++, numbers += LANES)
            for (size_t lane = 0; lane < LANES; lane++) {
                float floor = numbers[lane] > 0 ? least : 0;
                numbers[lane] = MAX(numbers[lane], floor) * factor;
            }
    }
    counts->scale_bits += shift;
    counts->top_bits -= shift;
}

/* Keeps the floats finite through the pass, and allows for its rounding: each addition of positive floats is
 * within a factor 1 + 2^-23 of the truth, and no chain of them is longer than the program. */
static void prepare_floats(const engine *motor, const pass *half, count_vector *counts) {
    double rounding_bits = ldexp((double)half->longest, -22), gain = half->gain_bits + rounding_bits;
    if (counts->top_bits + gain > TOP_FLOAT_BITS) {
        counts->top_bits = log2(fmax(largest_float(motor, counts), 1));
        double aim = fmin(0, TOP_FLOAT_BITS - gain);
        while (counts->top_bits > aim)
            shrink_floats(motor, counts, (int)fmin(ceil(counts->top_bits - aim), TOP_FLOAT_BITS));
    }
    counts->top_bits += gain;
    counts->scale_bits += rounding_bits;
}

static size_t terms_after(const engine *motor, const pass *half, const count_vector *before) {
    return motor->series ? MIN(before->terms + half->top_weight, motor->sizes.terms) : 1;
}

void engine_skip(engine *motor, const pass *half, count_vector *counts) {
    counts->terms = terms_after(motor, half, counts);
    counts->shape = half->after;
    motor->done += motor->share;
}

static bool run_pass(engine *motor, pass *half, count_vector *before, count_vector *after,
                     bool keeps_before) {
    if (motor->type == LANE_FLOAT)
        prepare_floats(motor, half, before);
    *after = (count_vector){half->after, after->patches, terms_after(motor, half, before), before->scale_bits,
                            before->top_bits};
    double work = (half->additions + (double)half->after->patches * 2 * LANES) * (double)after->terms;
    size_t strips = half->before->sides[other_side(half->side)].groups;
    double workers = fmin(fmin(motor->sizes.workers, (double)strips), sqrt(work / ADDITIONS_PER_THREAD) + 1);
    pass_job job = {motor, half, before, after, keeps_before, 0};
    bool ready = half->resident || pass_prepare(motor->way, half);
    if (ready)
        threads_run((int)workers, run_strips, &job);
    if (!half->resident)
        pass_release(motor->ctx, half);
    motor->done += motor->share;
    return ready && context_ok(motor->ctx);
}

bool engine_pass(engine *motor, pass *half, count_vector *counts) {
    count_vector before = *counts;
    counts->patches = motor->spare_table;
    motor->spare_table = before.patches;
    return run_pass(motor, half, &before, counts, false);
}

bool engine_branch(engine *motor, pass *half, count_vector *counts, count_vector *branch) {
    branch->patches = table_of(motor, 2);
    return run_pass(motor, half, counts, branch, true);
}
