#include "count/split/run.h"

#include "base/modular.h"
#include "base/threads.h"
#include "count/split/engine/levels.h"
#include "count/split/engine/panels.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* Raise it when the meaning of a snapshot's bytes changes in a way that snapshot_fingerprint cannot see. */
enum { SNAPSHOT_VERSION = 1 };

/* What a snapshot holds: a sweep modulo a number, the sweep in floats, the bound that it ended with, or a
 * sweep in ranged numbers. */
typedef enum { SAVED_RESIDUES, SAVED_FLOATS, SAVED_BOUND, SAVED_RANGED } snapshot_kind;

/* The ledger files each snapshot under a modulus. The floats have none, so they take one that no prime is. */
enum { FLOAT_MODULUS = 1 };

/* Up to this size each worker has counts of its own; beyond it, they would only fight for the cache. */
enum { PRIVATE_ENGINE_BYTES = 16 << 20 };

/* So much memory is left for the join and the checkpoint, when the early lines take the rest. */
enum { UNSHARED_BYTES = 4 << 20 };

/* With so few, it is not worth asking the system how many cores there are. */
enum { FEW_PATCHES = 16 };

/* The early lines may take this share of the free memory. Each of their patches is also in five tables. */
static const double SHARED_MEMORY = 0.95, SHARED_PATCH_BYTES = (LANES * LANES + 5) * sizeof(uint32_t);

/* A snapshot may be taken after each batch of sweeps. */
static const double BATCH_SECONDS = 1;

static engine_sizes sizes_for(const pass_schedule *plan, lane_type type, size_t terms) {
    pass_totals most = pass_schedule_totals(plan);
    return (engine_sizes){most.patches, most.slots, most.bands, terms, type, .workers = 1};
}

double runner_bytes(const pass_schedule *plan, lane_type type, size_t terms) {
    return engine_bytes(sizes_for(plan, type, terms));
}

bool runner_open(runner *run, pass_planner *planner, const pass_schedule *plan, lane_type type,
                 size_t terms) {
    ways_context *ctx = planner->front.ctx;
    *run = (runner){.ctx = ctx, .plan = plan};
    engine_sizes sizes = sizes_for(plan, type, terms);
    double each = engine_bytes(sizes), room = 0.9 * (double)memory_available(ctx);
    size_t count = 1;
    if (plan->sweeps.count <= 1 && sizes.patches * terms < FEW_PATCHES)
        sizes.workers = 1;
    else if (plan->sweeps.count > 1 && each <= PRIVATE_ENGINE_BYTES && pass_schedule_totals(plan).resident)
        count = (size_t)fmax(1, fmin(threads_allowed(ctx), room / each));
    else
        for (sizes.workers = threads_allowed(ctx); sizes.workers > 1 && engine_bytes(sizes) > room;)
            sizes.workers--;
    if (!isa_choose(ctx, &run->set) || !LIST_RESERVE(ctx, &run->engines, count))
        return false;
    while (run->engines.count < count)
        if (!engine_open(&run->engines.at[run->engines.count++], planner, sizes))
            return false;
    return true;
}

void runner_close(runner *run) {
    for (size_t k = 0; k < run->engines.count; k++)
        engine_close(&run->engines.at[k]);
    LIST_FREE(run->ctx, &run->engines);
    memory_free(run->ctx, run->early.tables);
    run->early.tables = NULL;
}

/* One run of the schedule. */
typedef struct {
    runner *run;
    term_window wanted;
    size_t width;
    ledger *book;
    snapshot_kind saves;
    uint64_t *residues; /* `width` for each engine */
    double *bits;       /* for each engine: of the largest sweep */
    ranged_sum *ranged; /* for each engine */
    atomic_size_t next_sweep;
    size_t end_sweep;
} schedule_job;

static uint64_t hash_layout(uint64_t hash, const layout *shape) {
    for (part side = LEFT; side <= RIGHT; side++)
        for (size_t k = 0; k < shape->sides[side].count; k++)
            hash = hash_mix(hash, (uint64_t)shape->sides[side].entries[k].value << 32 |
                                      shape->sides[side].entries[k].middles);
    return hash_mix(hash, shape->patches);
}

/* Values are numbered as they are met, so the hash takes in what each number stands for. */
static uint64_t snapshot_fingerprint(const schedule_job *job) {
    const pass_engine *engine = job->run->engines.at;
    const pass_planner *planner = engine->planner;
    const uint64_t facts[] = {SNAPSHOT_VERSION,
                              machine_order(planner->front.compiled)->by_columns,
                              engine->sizes.patches,
                              engine->sizes.terms,
                              engine->series,
                              job->wanted.first,
                              job->wanted.end,
                              job->run->plan->trunk.count,
                              job->run->plan->sweeps.count};
    uint64_t hash = (uint64_t)job->saves << 32;
    for (size_t k = 0; k < COUNT_OF(facts); k++)
        hash = hash_mix(hash + 1, facts[k]);
    const measure *how = planner->front.how;
    const uint64_t priced[] = {
        how->kind,   how->minimizes, how->duties.weights, how->duties.averaged, how->duties.left_out_count,
        engine->type};
    for (size_t k = 0; frontier_has_prices(&planner->front) && k < COUNT_OF(priced); k++)
        hash = hash_mix(hash + 1, priced[k]);
    for (const intern_table *table = planner->front.parts; table < planner->front.parts + PARTS; table++)
        for (uint32_t id = 0; id < intern_count(table); id++)
            for (size_t k = 0; k < intern_length(table, id); k++)
                hash = hash_mix(hash + id, intern_words(table, id)[k]);
    for (size_t k = 0; k < planner->layouts.made.count; k++)
        hash = hash_layout(hash, planner->layouts.made.at[k]);
    return hash;
}

/* Sets *reached to 0 if there is no snapshot; the bytes may then hold anything. */
static bool restore(const schedule_job *job, void *bytes, size_t size, size_t limit, size_t *reached) {
    int64_t saved = -1;
    size_t loaded = size;
    if (job->book && !job->book->load_snapshot(job->book, job->run->engines.at->modulus,
                                               snapshot_fingerprint(job), &saved, bytes, &loaded))
        return false;
    *reached = saved > 0 && (size_t)saved <= limit && loaded == size ? (size_t)saved : 0;
    return true;
}

static bool save(const schedule_job *job, const void *bytes, size_t size, size_t reached) {
    return !job->book || job->book->save_snapshot(job->book, job->run->engines.at->modulus,
                                                  snapshot_fingerprint(job), (int64_t)reached, bytes, size);
}

static bool save_if_due(const schedule_job *job, const void *bytes, size_t size, size_t reached) {
    return !job->book || !job->book->snapshot_due(job->book) || save(job, bytes, size, reached);
}

static bool run_passes(pass_engine *engine, const pass_list *passes, size_t first, count_vector *counts) {
    for (size_t k = first; k < passes->count; k++)
        if (!engine_pass(engine, passes->at[k], counts))
            return false;
    return true;
}

/* The only sweep, with snapshots between its lines. Floats and ranged numbers need their scale too. It goes
 * just after the engine's block, into scratch memory that is idle between passes, so the block need not be
 * copied. */
static bool run_trunk(const schedule_job *job, count_spot from, count_vector *counts) {
    pass_engine *engine = job->run->engines.at;
    const pass_schedule *plan = job->run->plan;
    assert(engine->scratch == (char *)engine->ring + engine->block_bytes);
    size_t scale_bytes = job->saves == SAVED_RANGED   ? sizeof(count_scale)
                         : job->saves == SAVED_FLOATS ? offsetof(count_scale, shift)
                                                      : 0;
    size_t line, bytes = engine->block_bytes + scale_bytes;
    early_lines *early = &job->run->early;
    if (early->count)
        return early_begin(early, engine, job->run->set, counts) &&
               run_passes(engine, &plan->trunk, 2 * early->lines, counts);
    *counts = engine_begin(engine, plan->first, from);
    if (!restore(job, engine->ring, bytes, plan->trunk.count / 2, &line))
        return false;
    if (!line && job->book)
        *counts = engine_begin(engine, plan->first, from);
    if (line)
        memcpy(&counts->scale, engine->scratch, scale_bytes);
    for (size_t k = 0; k < 2 * line; k++)
        engine_skip(engine, plan->trunk.at[k], counts);
    for (; 2 * line < plan->trunk.count; line++) {
        if (!engine_pass(engine, plan->trunk.at[2 * line], counts) ||
            !engine_pass(engine, plan->trunk.at[2 * line + 1], counts))
            return false;
        if (job->saves == SAVED_FLOATS && !engine->series && line < MOST_EARLY_LINES)
            early->bits[line + 1] = engine_measure(engine, counts);
        memcpy(engine->scratch, &counts->scale, scale_bytes);
        if (!save_if_due(job, engine->ring, bytes, line + 1))
            return false;
    }
    return true;
}

static bool run_mirrored(schedule_job *job) {
    pass_engine *engine = job->run->engines.at;
    const pass_schedule *plan = job->run->plan;
    count_vector far, near;
    if (!run_trunk(job, (count_spot){0}, &far))
        return false;
    bool forks = plan->trunk_is_far_end ? plan->near_end.count : plan->far_end.count;
    if (forks && !(engine_branch(engine, plan->near_end.at[0], &far, &near) &&
                   run_passes(engine, &plan->near_end, 1, &near)))
        return false;
    if (!run_passes(engine, forks ? &plan->far_end : &plan->near_end, 0, &far))
        return false;
    if (!ranged_prepare_join(engine, &far) || (forks && !ranged_prepare_join(engine, &near)))
        return false;
    if (!forks)
        near = far;
    double total = 0;
    bool ok = join_counts(engine, &near, &far, job->wanted, job->residues, &total, job->ranged);
    job->bits[0] = log2(total) + near.scale.scale_bits + far.scale.scale_bits;
    engine_drop(engine, &far);
    if (forks)
        engine_drop(engine, &near);
    return ok;
}

static void read_sweep(const schedule_job *job, size_t worker, const endpoints *taken,
                       const count_vector *counts) {
    const pass_engine *engine = &job->run->engines.at[worker];
    if (job->saves == SAVED_RANGED) {
        ranged_add_count(engine, &job->ranged[worker], counts, taken->to, taken->times);
        return;
    }
    uint64_t *residues = job->residues + worker * job->width;
    double total = 0;
    for (size_t t = job->wanted.first; t < MIN(job->wanted.end, counts->terms); t++, residues++) {
        const void *patch = engine_patch(engine, counts, taken->to.patch) + t * engine_patch_bytes(engine);
        if (engine->type == LANE_FLOAT) {
            total += ((const float *)patch)[taken->to.index];
            continue;
        }
        uint64_t count = engine->type == LANE_WIDE ? ((const uint64_t *)patch)[taken->to.index]
                                                   : ((const uint32_t *)patch)[taken->to.index];
        *residues = mod_add(*residues, mod_multiply(count, taken->times, engine->modulus), engine->modulus);
    }
    job->bits[worker] =
        fmax(job->bits[worker], log2(total * (double)taken->times) + counts->scale.scale_bits);
}

static void take_sweeps(void *argument, int worker, int workers) {
    (void)workers;
    schedule_job *job = argument;
    const pass_schedule *plan = job->run->plan;
    pass_engine *engine = &job->run->engines.at[worker];
    for (size_t k; (k = atomic_fetch_add(&job->next_sweep, 1)) < job->end_sweep;) {
        engine->done = job->run->done + job->run->share * (double)k / (double)plan->sweeps.count;
        count_vector counts = engine_begin(engine, plan->first, plan->sweeps.at[k].from);
        if (!run_passes(engine, &plan->trunk, 0, &counts))
            return;
        read_sweep(job, (size_t)worker, &plan->sweeps.at[k], &counts);
    }
}

/* False if an engine's lanes were too narrow. */
static bool collect_sweeps(schedule_job *job) {
    uint64_t modulus = job->run->engines.at->modulus;
    bool outranged = job->run->engines.at->outranged;
    for (size_t k = 1; k < job->run->engines.count; k++) {
        outranged |= job->run->engines.at[k].outranged;
        ranged_add(job->run->engines.at, job->ranged, job->ranged[k]);
        job->ranged[k] = (ranged_sum){0};
    }
    for (size_t k = job->width; k < job->run->engines.count * job->width; k++) {
        job->residues[k % job->width] = mod_add(job->residues[k % job->width], job->residues[k], modulus);
        job->residues[k] = 0;
        job->bits[0] = fmax(job->bits[0], job->bits[k / job->width]);
    }
    return !outranged;
}

static bool run_sweeps(schedule_job *job) {
    const pass_schedule *plan = job->run->plan;
    bool floats = job->saves == SAVED_FLOATS;
    void *so_far = floats ? (void *)job->bits : job->residues;
    size_t engines = job->run->engines.count,
           bytes = floats ? sizeof *job->bits : job->width * sizeof *job->residues;
    if (job->saves == SAVED_RANGED) {
        so_far = job->ranged;
        bytes = sizeof *job->ranged;
    }
    double each = passes_seconds(&plan->trunk) * (double)job->wanted.end;
    size_t batch = engines * (size_t)fmin(BATCH_SECONDS / each + 1, 1e9);
    if (!restore(job, so_far, bytes, plan->sweeps.count, &job->end_sweep))
        return false;
    if (!job->end_sweep)
        memset(so_far, 0, bytes);
    while (job->end_sweep < plan->sweeps.count) {
        atomic_store(&job->next_sweep, job->end_sweep);
        job->end_sweep = MIN(job->end_sweep + batch, plan->sweeps.count);
        threads_run((int)engines, take_sweeps, job);
        if (!collect_sweeps(job) || !context_ok(job->run->ctx) ||
            !save_if_due(job, so_far, bytes, job->end_sweep))
            return false;
    }
    job->bits[0] += log2((double)plan->sweeps.count + 1);
    return true;
}

static bool run_schedule(schedule_job *job) {
    const pass_schedule *plan = job->run->plan;
    if (plan->mirrored)
        return run_mirrored(job);
    if (plan->sweeps.count != 1)
        return run_sweeps(job);
    count_vector counts;
    if (!run_trunk(job, plan->sweeps.at->from, &counts))
        return false;
    read_sweep(job, 0, plan->sweeps.at, &counts);
    engine_drop(job->run->engines.at, &counts);
    return true;
}

/* The finished bound takes the place of its sweep's snapshot, so that a count that is stopped later on goes
 * straight to its residues. */
static bool find_bound(schedule_job *job) {
    double bits = 0;
    size_t known;
    job->saves = SAVED_BOUND;
    if (!restore(job, &bits, sizeof bits, 1, &known))
        return false;
    if (known) {
        *job->bits = bits;
        return true;
    }
    job->saves = SAVED_FLOATS;
    if (!run_schedule(job))
        return false;
    job->saves = SAVED_BOUND;
    return save(job, job->bits, sizeof *job->bits, 1);
}

static void set_lanes(const runner *run, pass_engine *engine, lane_type type, bool series) {
    engine->type = type;
    engine->kernel = add_kernel_for(run->set, type);
    engine->factors = run->factors;
    engine->series = series;
    engine->phase = engine == run->engines.at ? "counting" : NULL;
    engine->done = run->done;
}

static bool run_in_lanes(runner *run, lane_type type, uint64_t modulus, term_window wanted,
                         uint64_t *residues, double *bits, ranged_sum *ranged) {
    const pass_schedule *plan = run->plan;
    schedule_job job = {.run = run, .book = run->book, .wanted = wanted.end ? wanted : (term_window){0, 1}};
    job.width = job.wanted.end - job.wanted.first;
    job.residues = memory_new(run->ctx, run->engines.count * job.width, sizeof *job.residues);
    double sweep_bits[MOST_THREADS] = {0};
    ranged_sum sweep_sums[MOST_THREADS] = {0};
    job.bits = sweep_bits;
    job.ranged = sweep_sums;
    job.saves = ranged ? SAVED_RANGED : SAVED_RESIDUES;
    size_t passes = plan->trunk.count + plan->near_end.count + plan->far_end.count;
    for (pass_engine *engine = run->engines.at; engine < LIST_END(&run->engines); engine++) {
        set_lanes(run, engine, type, wanted.end > 0);
        engine->modulus = modulus;
        engine->share =
            run->share / (double)MAX(passes - 2 * run->early.lines, 1) / (double)MAX(plan->sweeps.count, 1);
    }
    bool ok = job.residues && (bits ? find_bound(&job) : run_schedule(&job));
    if (ok && residues)
        memcpy(residues, job.residues, job.width * sizeof *residues);
    if (ranged)
        *ranged = sweep_sums[0];
    if (bits) /* the last bit allows for the rounding of doubles */
        *bits = fmax(sweep_bits[0], 0) + 1;
    memory_free(run->ctx, job.residues);
    run->done += run->share;
    return ok;
}

bool runner_residues(runner *run, uint64_t modulus, term_window wanted, uint64_t *residues) {
    return run_in_lanes(run, run->engines.at->sizes.type, modulus, wanted, residues, NULL, NULL);
}

bool runner_bound(runner *run, term_window wanted, double *bits) {
    return run_in_lanes(run, LANE_FLOAT, FLOAT_MODULUS, wanted, NULL, bits, NULL);
}

/* The shared lines are not saved, so they are not begun if the time would be up before they are of use. */
bool runner_share_lines(runner *run, double sweeps, double processes, bool forced) {
    const pass_schedule *plan = run->plan;
    pass_engine *engine = run->engines.at;
    pass_planner *planner = engine->planner;
    engine_sizes sizes = engine->sizes;
    if (!plan->mirrored && plan->sweeps.count != 1)
        return true;
    double for_others = (double)memory_limit(run->ctx) * (1 - 1 / processes);
    double spare = SHARED_MEMORY * ((double)memory_available(run->ctx) - for_others) - UNSHARED_BYTES;
    if (!pass_schedule_totals(plan).resident) /* the programs are still to be made */
        spare = 0;
    double seconds =
        early_choose(&run->early, plan, sweeps, fmin(spare / SHARED_PATCH_BYTES, NO_ID / 2), forced);
    if (run->ctx->deadline != 0 && clock_seconds() + 2 * seconds / sizes.workers > run->ctx->deadline)
        run->early.lines = 0;
    if (!run->early.lines)
        return true;
    sizes.patches += run->early.patches;
    engine_close(engine);
    if (!engine_open(engine, planner, sizes))
        return false;
    set_lanes(run, engine, LANE_NARROW, false);
    return early_sweep(&run->early, engine, run->set, plan,
                       plan->mirrored ? (count_spot){0} : plan->sweeps.at->from);
}

/* Each type that has no modulus files its snapshots under its own number. So a count that has gone on to
 * wider lanes does not lose their snapshot when it is resumed in the narrow ones. */
bool runner_ranged(runner *run, uint64_t modulus, ranged_sum *sum) {
    lane_type type = run->engines.at->sizes.type;
    return run_in_lanes(run, type, type == LANE_BEST_COUNT ? modulus : type, ALL_GAINS, NULL, NULL, sum);
}
