#include "count/split/symmetry/trace.h"

#include "algebra/crt.h"
#include "base/threads.h"
#include "count/split/plan/schedule.h"
#include "count/split/symmetry/masks.h"

#include <math.h>
#include <string.h>

/* Raise the version when the starts or their order change. */
enum { SNAPSHOT_VERSION = 0x74726101, MOST_STATES = 1 << 22, FEWEST_LINES = 3 };

/* So many additions of slots take about a second, a thread to start, and a millisecond. */
static const double ROUND_ADDITIONS = 4e8, THREAD_ADDITIONS = 1e5, POLL_ADDITIONS = 4e5;

/* Measured: one transition for sixteen starts, on two cores. */
static const double WALK_SECONDS = 7e-10;

typedef struct {
    uint32_t state, images;
} trace_start;

typedef struct {
    ways_context *ctx;
    stencil rules;
    int64_t lines;
    size_t most_states, transitions; /* at a cell; of the line that was listed last */
    bool halved;
    uint32_t turns, flips;
    state_set states;
    LIST(trace_start) starts;
    half_program line;
    double bits;
} trace_plan;

/* Makes the dag of a line, whose outputs have their numbers in `after`. That may be `before` itself. */
static bool cross_line(trace_plan *plan, uint32_t kind, const state_set *before, half_dag *dag,
                       state_set *after) {
    const stencil *rules = &plan->rules;
    state_set crossed = {0};
    bool ok = state_set_reserve(plan->ctx, &crossed, before->count, rules->words);
    for (size_t id = 0; ok && id < before->count; id++)
        state_set_insert(&crossed, state_set_at(before, id),
                         state_hash(state_set_at(before, id), rules->words));
    *dag = (half_dag){.nodes = before->count};
    ok = ok && stencil_cross(plan->ctx, rules, kind, 0, rules->width, plan->most_states, &crossed, dag);
    plan->transitions = dag->transitions.count;
    for (size_t id = 0; ok && id < crossed.count; id++) {
        marked_state state = {0};
        memcpy(state.words, state_set_at(&crossed, id), rules->words * sizeof *state.words);
        stencil_advance(rules, UINT64_MAX, state.words);
        half_state output = {.own = state_set_add(plan->ctx, after, state.words, rules->words)};
        ok = output.own != NO_ID && LIST_PUSH(plan->ctx, &dag->outputs, output);
    }
    state_set_free(plan->ctx, &crossed);
    return ok;
}

/* Every state of a closed walk is reached by `reach` lines that have nothing before them. A further line
 * leads to none but those, and may leave some out. */
static bool find_states(trace_plan *plan, uint32_t loose_kind, uint32_t kind, uint32_t reach, bool narrows) {
    bool ok = state_set_add(plan->ctx, &plan->states, (marked_state){0}.words, plan->rules.words) != NO_ID;
    for (uint32_t line = 0; ok && line < reach + narrows; line++) {
        half_dag dag = {0};
        state_set after = {0};
        ok = cross_line(plan, line < reach ? loose_kind : kind, &plan->states, &dag, &after);
        SWAP(plan->states, after);
        state_set_free(plan->ctx, &after);
        half_dag_free(plan->ctx, &dag);
    }
    return ok;
}

static uint64_t turned(const stencil *rules, uint64_t word, uint32_t turn) {
    return turn ? (word << turn | word >> (rules->width - turn)) & stencil_offsets(rules) : word;
}

/* How many states this one stands for: all its images if it is the least of them, else none. */
static uint32_t images_of_state(const trace_plan *plan, const uint64_t *state) {
    const stencil *rules = &plan->rules;
    uint32_t fixing = 1, symmetries = plan->turns * plan->flips;
    for (uint32_t s = 1; s < symmetries; s++) {
        int difference = 0;
        for (size_t k = 0; !difference && k < rules->words; k++) {
            uint64_t word = s < plan->turns ? state[k] : stencil_flip(rules, state[k]);
            difference = compare_uint64(&(uint64_t){turned(rules, word, s % plan->turns)}, &state[k]);
        }
        if (difference < 0)
            return 0;
        fixing += !difference;
    }
    return symmetries / fixing;
}

static bool list_starts(trace_plan *plan) {
    for (uint32_t id = 0; id < plan->states.count; id++) {
        trace_start found = {id, images_of_state(plan, state_set_at(&plan->states, id))};
        if (found.images && !LIST_PUSH(plan->ctx, &plan->starts, found))
            return false;
    }
    return context_poll(plan->ctx, "listing states", -1);
}

/* The closed walks are among all the walks, which doubles count. A number that might underflow is raised,
 * and the last term allows for the rounding of every addition. */
static bool bound_walks(trace_plan *plan, const half_dag *dag) {
    double *ways = memory_new(plan->ctx, dag->nodes + 1, sizeof *ways);
    for (size_t id = 0; ways && id < plan->states.count; id++)
        ways[id] = 1;
    for (int64_t line = 0; ways && line < plan->lines && context_poll(plan->ctx, "counting", 0); line++) {
        for (size_t k = 0; k < dag->transitions.count; k++)
            ways[dag->transitions.at[k].to] += ways[dag->transitions.at[k].from];
        const double *outputs = ways + dag->nodes - dag->outputs.count;
        double total = 0x1p-200;
        for (size_t k = 0; k < dag->outputs.count; k++)
            total += outputs[k];
        memset(ways, 0, plan->states.count * sizeof *ways);
        for (size_t k = 0; k < dag->outputs.count; k++)
            ways[dag->outputs.at[k].own] = fmax(outputs[k] / total, 0x1p-200);
        memset(ways + plan->states.count, 0, (dag->nodes - plan->states.count) * sizeof *ways);
        plan->bits += log2(total) + 1e-6;
    }
    plan->bits += 1;
    memory_free(plan->ctx, ways);
    return context_ok(plan->ctx);
}

static size_t band_count(const trace_plan *plan) {
    return plan->states.count / LANES + 1;
}

/* The program has a row for each state, both in its input and in its output. */
static bool compile_line(trace_plan *plan, uint32_t kind, bool exact) {
    size_t count = plan->states.count;
    half_dag dag = {0};
    uint32_t *slots = memory_new(plan->ctx, 2 * count + 1, sizeof *slots);
    bool ok = slots && cross_line(plan, kind, &plan->states, &dag, &plan->states) &&
              plan->states.count == count && LIST_RESERVE(plan->ctx, &dag.inputs, count) &&
              half_drop_dead_ends(plan->ctx, &dag);
    if (ok) {
        dag.inputs.count = count;
        for (size_t k = 0; k < count; k++)
            slots[k] = (uint32_t)k;
        for (size_t k = 0; k < dag.outputs.count; k++)
            slots[count + k] = dag.outputs.at[k].own;
        program_frame frame = {slots, slots + count, band_count(plan) * LANES,
                               .cached_slots = CACHED_IN_STAGES, .staged_bands = band_count(plan)};
        ok = half_program_make(plan->ctx, &dag, &frame, &plan->line) && (!exact || bound_walks(plan, &dag));
    }
    half_dag_free(plan->ctx, &dag);
    memory_free(plan->ctx, slots);
    return ok;
}

/* All the lines must be alike, so theirs is kind 0. */
static bool plan_walks(trace_plan *plan, const problem *question, clause_set *clauses) {
    mask_maker maker;
    bool ok = masks_open(&maker, question, clauses, 0, &plan->rules);
    for (int64_t line = 0; ok && line < plan->lines; line++)
        ok = masks_line(&maker, line, INT64_MAX, NO_ID) == 0;
    plan->halved = ok && masks_line_is_its_state(&maker) &&
                   clauses_map_onto(clauses, (motion){.flips_lines = true}, clauses);
    plan->turns =
        ok && clauses_map_onto(clauses, (motion){.turn = 1}, clauses) ? (uint32_t)plan->rules.width : 1;
    plan->flips = ok && clauses_map_onto(clauses, (motion){.flips_offsets = true}, clauses) ? 2 : 1;
    uint32_t loose_kind = ok && context_ok(plan->ctx) ? masks_loosen_line(&maker) : NO_ID;
    ok = loose_kind != NO_ID && find_states(plan, loose_kind, 0, maker.reach, maker.tiled);
    masks_close(&maker);
    return ok && list_starts(plan);
}

typedef struct {
    const trace_plan *plan;
    ledger *book;
    const add_kernel *kernel;
    size_t slot_bytes, vector_bytes, worker_bytes;
    int workers;
    char *scratch; /* for each worker: the counts, those at the middle, the slots, and the table of bands */
    uint64_t modulus, sums[MOST_THREADS];
    atomic_size_t next_start;
    size_t end_start;
    double done, share;
} trace_job;

static uint64_t lane_at(const trace_job *job, const char *vector, size_t state, size_t lane) {
    const void *slot = vector + state * job->slot_bytes;
    return job->modulus > (uint64_t)1 << 31 ? ((const uint64_t *)slot)[lane] : ((const uint32_t *)slot)[lane];
}

/* A line's results take the place of its inputs. */
static stage_bench set_bench(const trace_job *job, char *counts) {
    const half_program *line = &job->plan->line;
    size_t bands = band_count(job->plan);
    char *slots = counts + 2 * job->vector_bytes;
    stage_bench bench = {job->kernel, job->modulus,
                         .bands = (char **)(slots + line->slots * job->slot_bytes)};
    bench.slot_bands = bench.bands + 2 * bands;
    for (size_t b = 0; b < bands; b++)
        bench.bands[b] = bench.bands[bands + b] = counts + b * LANES * job->slot_bytes;
    stages_point_at_slots(&line->staged, &bench, slots, job->slot_bytes);
    return bench;
}

/* A sum stays below modulus * 2^64, which is more than any product. */
static void join_halves(const trace_job *job, const char *near, const char *far, uint64_t walks[LANES]) {
    uint128 sums[LANES] = {0}, limit = (uint128)job->modulus << 64;
    for (size_t state = 0; state < job->plan->states.count; state++)
        for (size_t lane = 0; lane < LANES; lane++) {
            sums[lane] += (uint128)lane_at(job, near, state, lane) * lane_at(job, far, state, lane);
            sums[lane] -= sums[lane] >= limit ? limit : 0;
        }
    for (size_t lane = 0; lane < LANES; lane++)
        walks[lane] = (uint64_t)(sums[lane] % job->modulus);
}

static void set_starts(const trace_job *job, char *vector, const trace_start *starts, size_t count) {
    memset(vector, 0, job->vector_bytes);
    for (size_t lane = 0; lane < count; lane++) {
        void *slot = vector + starts[lane].state * job->slot_bytes;
        if (lane_type_for(job->modulus) == LANE_WIDE)
            ((uint64_t *)slot)[lane] = 1;
        else
            ((uint32_t *)slot)[lane] = job->modulus > 1;
    }
}

static void walk_from(trace_job *job, int worker, size_t first, double *unpolled) {
    const trace_plan *plan = job->plan;
    const trace_start *starts = plan->starts.at + first;
    size_t count = MIN(plan->starts.count - first, LANES);
    char *now = job->scratch + (size_t)worker * job->worker_bytes, *middle = now + job->vector_bytes;
    stage_bench bench = set_bench(job, now);
    set_starts(job, now, starts, count);
    int64_t lines = plan->halved ? (plan->lines + 1) / 2 : plan->lines;
    for (int64_t line = 0; line < lines && context_ok(plan->ctx); line++) {
        if (plan->halved && 2 * line + 1 == plan->lines)
            memcpy(middle, now, job->vector_bytes);
        stages_run(&plan->line.staged, &bench);
        if (worker == 0 && (*unpolled += (double)(plan->line.count + plan->states.count)) > POLL_ADDITIONS) {
            context_poll(plan->ctx, "counting",
                         job->done + job->share * (double)first / (double)plan->starts.count);
            *unpolled = 0;
        }
    }
    uint64_t walks[LANES] = {0};
    if (plan->halved)
        join_halves(job, plan->lines % 2 ? middle : now, now, walks);
    for (size_t lane = 0; lane < count; lane++) {
        uint64_t closed = plan->halved ? walks[lane] : lane_at(job, now, starts[lane].state, lane);
        job->sums[worker] =
            mod_add(job->sums[worker], mod_multiply(closed, starts[lane].images, job->modulus), job->modulus);
    }
}

static void take_starts(void *argument, int worker, int workers) {
    (void)workers;
    trace_job *job = argument;
    double unpolled = POLL_ADDITIONS;
    for (size_t first;
         context_ok(job->plan->ctx) && (first = atomic_fetch_add(&job->next_start, LANES)) < job->end_start;)
        walk_from(job, worker, first, &unpolled);
}

static double batch_additions(const trace_plan *plan) {
    return (double)plan->lines * (double)(plan->line.count + plan->states.count + 1);
}

/* A snapshot is the sum so far, and its position the number of starts that are in it. */
static uint64_t snapshot_fingerprint(const trace_plan *plan) {
    uint64_t hash = hash_mix(SNAPSHOT_VERSION, (uint64_t)plan->lines << 8 | plan->rules.width);
    for (uint32_t k = 0; k < intern_length(&plan->rules.kinds, 0); k++)
        hash = hash_mix(hash + 1, intern_words(&plan->rules.kinds, 0)[k]);
    for (size_t k = 0; k < plan->starts.count; k++)
        hash = hash_mix(hash + plan->starts.at[k].images,
                        state_hash(state_set_at(&plan->states, plan->starts.at[k].state), plan->rules.words));
    return hash;
}

static bool count_modulo(void *argument, uint64_t modulus, size_t index, size_t count, uint64_t *residue) {
    trace_job *job = argument;
    const trace_plan *plan = job->plan;
    ledger *book = job->book;
    uint64_t fingerprint = snapshot_fingerprint(plan);
    int64_t saved = -1;
    size_t size = sizeof *residue;
    job->modulus = modulus;
    job->share = 1 / (double)count;
    job->done = job->share * (double)index;
    if (book && !book->load_snapshot(book, modulus, fingerprint, &saved, residue, &size))
        return false;
    job->end_start =
        saved > 0 && (size_t)saved <= plan->starts.count && size == sizeof *residue ? (size_t)saved : 0;
    *residue = job->end_start ? *residue : 0;
    size_t round = LANES * (size_t)job->workers * (size_t)(ROUND_ADDITIONS / batch_additions(plan) + 1);
    while (job->end_start < plan->starts.count) {
        atomic_store(&job->next_start, job->end_start);
        job->end_start = MIN(job->end_start + round, plan->starts.count);
        memset(job->sums, 0, sizeof job->sums);
        threads_run(job->workers, take_starts, job);
        for (int worker = 0; worker < job->workers; worker++)
            *residue = mod_add(*residue, job->sums[worker], modulus);
        if (!context_ok(plan->ctx) ||
            (book && book->snapshot_due(book) &&
             !book->save_snapshot(book, modulus, fingerprint, (int64_t)job->end_start, residue,
                                  sizeof *residue)))
            return false;
    }
    return true;
}

/* False without a failure if one worker's vectors do not fit, as the split frontier needs far less. */
static bool count_walks(const trace_plan *plan, const count_options *options, lane_type type, mpz_t answer) {
    ways_context *ctx = plan->ctx;
    trace_job job = {plan, options->ledger, .slot_bytes = lane_slot_bytes(type)};
    size_t table_bytes = (2 * band_count(plan) + plan->line.slots / LANES + 1) * sizeof(char *);
    job.vector_bytes = band_count(plan) * LANES * job.slot_bytes;
    job.worker_bytes =
        2 * job.vector_bytes + (plan->line.slots + table_bytes / job.slot_bytes + 1) * job.slot_bytes;
    double batches = ceil((double)plan->starts.count / LANES), each = (double)job.worker_bytes;
    double useful = fmax(1, fmin(batches, batches * batch_additions(plan) / THREAD_ADDITIONS));
    job.workers = (int)fmin(useful > 1 ? fmin(useful, threads_allowed(ctx)) : 1,
                            0.9 * (double)memory_available(ctx) / each);
    isa set;
    if (!job.workers || !isa_choose(ctx, &set))
        return false;
    job.kernel = add_kernel_for(set, type);
    job.scratch = memory_new(ctx, (size_t)job.workers, job.worker_bytes);
    crt_task task = {options->modulus, PRIME_BITS, plan->bits, 1, options->ledger, count_modulo, &job};
    bool ok = job.scratch && crt_solve(ctx, &task, answer);
    memory_free(ctx, job.scratch);
    return ok;
}

bool trace_may_serve(const problem *question, const measure *how, bool by_columns) {
    order sweep = order_of(question, by_columns);
    return sweep.lines_wrap && sweep.lines >= FEWEST_LINES && !question->model->blocked.count &&
           masks_may_serve(question, how, by_columns);
}

/* Close it in any case. */
static bool plan_open(trace_plan *plan, const problem *question, const measure *how, bool by_columns) {
    machine *wrapped = trace_may_serve(question, how, by_columns)
                           ? machine_new(plan->ctx, question, frontier_options(question, how, by_columns))
                           : NULL;
    if (!wrapped)
        return false;
    clause_set clauses = {.ctx = plan->ctx};
    plan->lines = machine_order(wrapped)->lines;
    bool ok = !machine_tally(wrapped) && clauses_find(plan->ctx, wrapped, &clauses) &&
              plan_walks(plan, question, &clauses);
    clauses_free(&clauses);
    machine_free(wrapped);
    return ok;
}

static void plan_close(trace_plan *plan) {
    intern_free(plan->ctx, &plan->rules.kinds);
    state_set_free(plan->ctx, &plan->states);
    half_program_free(plan->ctx, &plan->line);
    LIST_FREE(plan->ctx, &plan->starts);
}

bool trace_estimate(ways_context *ctx, const problem *question, const measure *how, double sweeps,
                    size_t most, count_plan *plan) {
    trace_plan listed = {.ctx = ctx, .most_states = most};
    if (plan_open(&listed, question, how, plan->by_columns)) {
        double batches = ceil((double)listed.starts.count / LANES), transitions = (double)listed.transitions;
        double lines = (double)listed.lines / (listed.halved ? 2 : 1);
        plan->states = (double)listed.states.count;
        plan->bytes = transitions * TRANSITION_BYTES;
        plan->seconds = transitions * (2 * TRANSITION_SECONDS + sweeps * batches * lines * WALK_SECONDS);
    }
    plan_close(&listed);
    return context_ok(ctx);
}

bool trace_count(ways_context *ctx, const problem *question, const count_options *options, const measure *how,
                 bool by_columns, bool *halved, mpz_t answer) {
    trace_plan plan = {.ctx = ctx, .most_states = MOST_STATES};
    bool ok = plan_open(&plan, question, how, by_columns) &&
              compile_line(&plan, 0, options->modulus == EXACT) &&
              count_walks(&plan, options, measure_lanes(how), answer);
    *halved = plan.halved;
    plan_close(&plan);
    return ok;
}
