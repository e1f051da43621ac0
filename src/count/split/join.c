#include "count/split/join.h"

#include "base/modular.h"
#include "base/threads.h"

#include <assert.h>
#include <string.h>

enum { PATCH_COUNTS = LANES * LANES, PATCHES_PER_THREAD = 1000 };

static const double PRODUCT_SECONDS = 5e-10;

/* 192 bits hold 2^66 products of residues, which is more than memory does. */
typedef struct {
    uint128 low;
    uint64_t high;
    double real;
    ranged_sum ranged;
} product_sum;

typedef struct {
    pass_engine *engine;
    const count_vector *near, *far;
    term_window wanted;
    uint32_t *far_indices[2]; /* of each value on the far axes; NULL if both ends have one layout */
    char *scratch;            /* for each worker: its sums, then a patch of the far counts */
    size_t sums_bytes, worker_bytes;
    uint16_t *palindromes[2]; /* if it is folded: for each near group, a bit for each lane that has one */
    atomic_size_t next_group;
} join_job;

static void add_wide(product_sum *sum, uint128 added) {
    sum->low += added;
    sum->high += sum->low < added;
}

static void multiply_narrow(product_sum *sum, const uint32_t *a, const uint32_t *b) {
    uint128 total = 0;
    for (size_t k = 0; k < PATCH_COUNTS; k += 4) /* four products below 2^62 fit in a word */
        total += (uint64_t)a[k] * b[k] + (uint64_t)a[k + 1] * b[k + 1] + (uint64_t)a[k + 2] * b[k + 2] +
                 (uint64_t)a[k + 3] * b[k + 3];
    add_wide(sum, total);
}

static void multiply_wide(product_sum *sum, const uint64_t *a, const uint64_t *b) {
    product_sum total = *sum;
    for (size_t k = 0; k < PATCH_COUNTS; k += 2)
        add_wide(&total, (uint128)a[k] * b[k] + (uint128)a[k + 1] * b[k + 1]);
    *sum = total;
}

static void multiply_floats(product_sum *sum, const float *a, const float *b) {
    double totals[LANES] = {0};
    for (size_t k = 0; k < PATCH_COUNTS; k += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            totals[lane] += (double)a[k + lane] * b[k + lane];
    for (size_t lane = 0; lane < LANES; lane++)
        sum->real += totals[lane];
}

static void multiply_patches(const join_job *job, const char *near, const char *far, product_sum *sums) {
    size_t size = engine_patch_bytes(job->engine), first = job->wanted.first, end = job->wanted.end;
    for (size_t t = 0; t < MIN(job->near->terms, end); t++)
        for (size_t u = first > t ? first - t : 0; u < MIN(job->far->terms, end - t); u++) {
            const void *a = near + t * size, *b = far + u * size;
            if (job->engine->type == LANE_NARROW)
                multiply_narrow(&sums[t + u - first], a, b);
            else if (job->engine->type == LANE_WIDE)
                multiply_wide(&sums[t + u - first], a, b);
            else if (job->engine->type == LANE_FLOAT)
                multiply_floats(&sums[t + u - first], a, b);
            else
                ranged_add_products(job->engine, &sums->ranged, a, b,
                                    job->near->scale.shift + job->far->scale.shift);
        }
}

/* A folded count stands for two states, and the sum is doubled in the end. This adds up what is then too
 * much: a palindrome's count is held twice, and that of two palindromes four times over. */
static void multiply_palindromes(const join_job *job, const void *near, const void *far, unsigned lefts,
                                 unsigned rights, bool twisted, product_sum *excess) {
    size_t size = lane_slot_bytes(job->engine->type) / LANES;
    for (size_t left = 0; left < LANES; left++)
        for (unsigned lanes = lefts >> left & 1 ? UINT16_MAX : rights; lanes; lanes &= lanes - 1) {
            size_t right = (size_t)__builtin_ctz(lanes), k = left * LANES + right;
            uint128 product = (uint128)patch_number(near, size, k) * patch_number(far, size, k);
            add_wide(excess, twisted && lefts >> left & rights >> right & 1 ? 2 * product : product);
        }
}

/* Where a value of the near layout lies in the far one, for one middle. */
typedef struct {
    const band *found; /* or NULL */
    size_t lane;
} far_lane;

static void find_lanes(const join_job *job, part side, size_t group, uint32_t middle, far_lane *lanes) {
    const axis *near = &job->near->shape->sides[side];
    for (size_t lane = 0, index = group * LANES; lane < LANES; lane++, index++) {
        uint32_t far = index < near->count ? job->far_indices[side][near->entries[index].value] : NO_ID;
        lanes[lane].found =
            far == NO_ID ? NULL : layout_find_band(job->far->shape, side, far / LANES, middle);
        lanes[lane].lane = far % LANES;
    }
}

static inline __attribute__((always_inline)) void gather_numbers(const join_job *job, const far_lane *lefts,
                                                                 const far_lane *rights, char *gathered,
                                                                 size_t size) {
    size_t patch_bytes = PATCH_COUNTS * size;
    memset(gathered, 0, job->far->terms * patch_bytes);
    for (size_t k = 0; k < PATCH_COUNTS; k++) {
        far_lane left = lefts[k / LANES], right = rights[k % LANES];
        if (!left.found || !right.found)
            continue;
        const layout_block *block = &job->far->shape->blocks[left.found->block];
        const char *from = engine_patch(job->engine, job->far,
                                        layout_patch(block, LEFT, left.found->rank, right.found->rank)) +
                           (left.lane * LANES + right.lane) * size;
        for (size_t at = 0; at < job->far->terms * patch_bytes; at += patch_bytes)
            memcpy(gathered + k * size + at, from + at, size);
    }
}

static void gather_patch(const join_job *job, const far_lane *lefts, const far_lane *rights, char *gathered) {
    size_t size = lane_slot_bytes(job->engine->type) / LANES;
    if (size == 1)
        gather_numbers(job, lefts, rights, gathered, 1);
    else if (size == 2)
        gather_numbers(job, lefts, rights, gathered, 2);
    else if (size == 4)
        gather_numbers(job, lefts, rights, gathered, 4);
    else
        gather_numbers(job, lefts, rights, gathered, 8);
}

static void join_band(const join_job *job, size_t right_group, band right, char *own) {
    const layout *shape = job->near->shape;
    const layout_block *block = &shape->blocks[right.block];
    const pass_planner *planner = job->engine->planner;
    bool twisted =
        job->palindromes[RIGHT] && folded_is_twisted(&planner->front, &planner->folded, block->middle);
    far_lane lefts[LANES], rights[LANES];
    if (job->far_indices[RIGHT])
        find_lanes(job, RIGHT, right_group, block->middle, rights);
    for (size_t group = 0; group < shape->sides[LEFT].groups; group++) {
        const band *left = layout_find_band(shape, LEFT, group, block->middle);
        if (!left)
            continue;
        size_t patch = layout_patch(block, LEFT, left->rank, right.rank);
        char *far = own + job->sums_bytes;
        if (job->far_indices[RIGHT]) {
            find_lanes(job, LEFT, group, block->middle, lefts);
            gather_patch(job, lefts, rights, far);
        } else {
            far = engine_patch(job->engine, job->far, patch);
        }
        const char *near = engine_patch(job->engine, job->near, patch);
        multiply_patches(job, near, far, (product_sum *)own);
        if (job->palindromes[RIGHT] &&
            (job->palindromes[LEFT][group] || job->palindromes[RIGHT][right_group]))
            multiply_palindromes(job, near, far, job->palindromes[LEFT][group],
                                 job->palindromes[RIGHT][right_group], twisted, (product_sum *)own + 1);
    }
}

static void join_groups(void *argument, int worker, int workers) {
    (void)workers;
    join_job *job = argument;
    const pass_engine *engine = job->engine;
    const axis *rights = &job->near->shape->sides[RIGHT];
    for (size_t g; context_ok(engine->ctx) && (g = atomic_fetch_add(&job->next_group, 1)) < rights->groups;) {
        for (size_t k = rights->first_band[g]; k < rights->first_band[g + 1]; k++)
            join_band(job, g, rights->bands[k], job->scratch + (size_t)worker * job->worker_bytes);
        if (worker == 0)
            context_poll(engine->ctx, engine->phase, engine->done);
    }
}

static uint64_t reduced(product_sum sum, uint64_t modulus) {
    uint128 upper = ((uint128)(sum.high % modulus) << 64 | sum.low >> 64) % modulus;
    return (uint64_t)((upper << 64 | (uint64_t)sum.low) % modulus);
}

static uint16_t *find_palindromes(const pass_planner *planner, arena *pool, const layout *shape, part side) {
    const axis *values = &shape->sides[side];
    uint16_t *lanes = arena_new(planner->front.ctx, pool, values->groups + 1, sizeof *lanes);
    for (size_t k = 0; lanes && k < values->count; k++)
        if (folded_is_palindrome(&planner->front, &planner->folded, side, values->entries[k].value))
            lanes[k / LANES] |= 1U << k % LANES;
    return lanes;
}

/* A folded sum is followed by its excess. */
static uint64_t residue_of(const product_sum *sum, bool folded, uint64_t modulus) {
    uint64_t once = reduced(sum[0], modulus);
    return folded ? mod_add(mod_add(once, once, modulus), (modulus - reduced(sum[1], modulus)) % modulus,
                            modulus)
                  : once;
}

bool join_counts(pass_engine *engine, const count_vector *near, const count_vector *far, term_window wanted,
                 uint64_t *residues, double *total, ranged_sum *ranged) {
    assert(wanted.first < wanted.end);
    ways_context *ctx = engine->ctx;
    size_t width = wanted.end - wanted.first, patch_bytes = engine_patch_bytes(engine);
    size_t workers =
        MIN((size_t)engine->sizes.workers, 1 + near->shape->patches * near->terms / PATCHES_PER_THREAD);
    join_job job = {.engine = engine, .near = near, .far = far, .wanted = wanted};
    bool folded = engine->planner->folded.words;
    job.sums_bytes = (width + folded) * sizeof(product_sum);
    job.worker_bytes = job.sums_bytes + far->terms * patch_bytes;
    job.scratch = memory_new(ctx, workers, job.worker_bytes);
    arena pool = {0};
    for (part side = LEFT; side <= RIGHT && near->shape != far->shape; side++)
        job.far_indices[side] =
            layout_indices(ctx, &pool, far->shape, side, intern_count(&engine->planner->front.parts[side]));
    for (part side = LEFT; side <= RIGHT && folded && engine->type != LANE_FLOAT; side++)
        job.palindromes[side] = find_palindromes(engine->planner, &pool, near->shape, side);
    if (context_ok(ctx))
        threads_run((int)workers, join_groups, &job);
    for (size_t k = 0; context_ok(ctx) && k < workers * width; k++) {
        const product_sum *sum = (product_sum *)(job.scratch + k / width * job.worker_bytes) + k % width;
        if (engine->type == LANE_FLOAT)
            *total += folded ? 2 * sum->real : sum->real;
        else if (lane_levels_of(engine->type).top)
            ranged_add(engine, ranged, sum->ranged);
        else
            residues[k % width] =
                mod_add(residues[k % width], residue_of(sum, folded, engine->modulus), engine->modulus);
    }
    arena_free(ctx, &pool);
    memory_free(ctx, job.scratch);
    return context_ok(ctx);
}

double join_seconds(const layout *shape, size_t terms, term_window wanted) {
    double pairs = (double)terms * (double)MIN(wanted.end - wanted.first, (terms + 1) / 2);
    return (double)shape->patches * PATCH_COUNTS * pairs * PRODUCT_SECONDS;
}
