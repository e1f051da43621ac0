#include "count/motzkin/pass.h"

#include "base/modular.h"

#include <string.h>

enum { POLL_SLOTS = 1 << 16, SPARE_PROGRAM_BYTES = 64 << 20 };

/* A join is a pass with a window of no vertices. */
typedef struct {
    link_engine *engine;
    const board_window *window;
    cut_counts *counts;
    /* What each pattern of the window adds to an index. They differ where the arc ends. */
    uint32_t before[WINDOW_PATTERNS], after[WINDOW_PATTERNS];
    const cut_counts *far; /* of a join */
    bool turns;
    size_t worker_bytes;
    atomic_size_t next_panel;
    uint64_t *sums; /* of a join, for each worker */
} pass_job;

bool link_engine_open(ways_context *ctx, link_engine *engine, const motzkin_board *board, lane_type type,
                      isa set) {
    *engine = (link_engine){.ctx = ctx,
                            .store = store_measure(board, type),
                            .compiler = {.ctx = ctx, .links = &engine->links, .spanning = board->spanning},
                            .most_workers = 1};
    engine->store.kernel = add_kernel_for(set, type);
    return store_lay_out(ctx, &engine->store, board) &&
           links_build(ctx, &engine->links, board->kind == STRANDS_CYCLES, store_most_strands(board));
}

void link_engine_close(link_engine *engine) {
    ways_context *ctx = engine->ctx;
    compiler_free(&engine->compiler);
    links_free(ctx, &engine->links);
    intern_free(ctx, &engine->windows);
    LIST_FREE(ctx, &engine->programs, &engine->found, &engine->lanes, &engine->panels);
    MEMORY_FREE_ALL(ctx, engine->store.starts, engine->slots);
}

static uint32_t far_index(const pass_job *job, uint32_t outside) {
    const cut_ring *ring = &job->far->ring;
    return ring_index(ring, job->turns ? reversed_bits(outside >> 1, ring->edges - 1) << 1 : outside);
}

/* Lists the patterns outside the window that are live with some pattern in it, and counts them by their ends.
 */
static bool find_lanes(const pass_job *job, size_t *by_ends) {
    link_engine *engine = job->engine;
    const cut_ring *ring = &job->counts->ring;
    uint32_t patterns = 2U << job->window->width, inside[2][WINDOW_PATTERNS / 2];
    for (uint32_t pattern = 0; pattern < patterns; pattern++)
        inside[__builtin_parity(pattern) ^ ring->arc_crosses][pattern / 2] = pattern;
    engine->found.count = 0;
    for (uint32_t outside = 0; !(outside >> ring->edges); outside += patterns) {
        int ends = __builtin_popcount(outside);
        uint32_t index = ring_index(ring, outside);
        uint64_t live = 0;
        for (const uint32_t *pattern = inside[ends % 2]; pattern < inside[ends % 2] + patterns / 2; pattern++)
            live |= (uint64_t)job->counts->live[index ^ job->before[*pattern]] << *pattern;
        if (!live || (job->far && !job->far->live[far_index(job, outside)]))
            continue;
        if (!LIST_PUSH(engine->ctx, &engine->found, (panel_lane){outside, index, live}))
            return false;
        by_ends[ends]++;
    }
    return true;
}

static const link_program *program_for(const pass_job *job, int ends) {
    link_engine *engine = job->engine;
    uint32_t words[sizeof *job->window / sizeof(uint32_t)];
    memcpy(words, job->window, sizeof words);
    uint32_t id = intern_add(engine->ctx, &engine->windows, words, COUNT_OF(words));
    if (id == NO_ID ||
        (id == engine->programs.count && !LIST_PUSH(engine->ctx, &engine->programs, (window_programs){0})))
        return NULL;
    const link_program **program = &engine->programs.at[id].by_ends[ends];
    if (!*program && context_poll(engine->ctx, "counting", engine->done))
        *program = job->far ? compile_join(&engine->compiler, ends, job->window->arc_crosses, job->turns)
                            : compile_window(&engine->compiler, job->window, ends);
    return *program;
}

/* The largest panels come first, so that the threads end together. Sets *work to the slots of them all. */
static bool make_panels(pass_job *job, double *work) {
    link_engine *engine = job->engine;
    size_t by_ends[WIDEST_BOARD + 1] = {0}, next[WIDEST_BOARD + 1], lane = 0;
    if (!find_lanes(job, by_ends) || !LIST_RESERVE(engine->ctx, &engine->lanes, engine->found.count + 1))
        return false;
    engine->panels.count = 0;
    for (int ends = WIDEST_BOARD; ends >= 0; ends--) {
        next[ends] = lane;
        if (!by_ends[ends])
            continue;
        const link_program *program = program_for(job, ends);
        if (!program)
            return false;
        job->worker_bytes = MAX(job->worker_bytes, program->slots * LANES * engine->store.number_bytes);
        for (size_t end = lane + by_ends[ends]; lane < end; lane = MIN(lane + LANES, end)) {
            if (!LIST_PUSH(engine->ctx, &engine->panels, (link_panel){program, lane, MIN(end - lane, LANES)}))
                return false;
            *work += (double)program->slots;
        }
    }
    for (size_t k = 0; k < engine->found.count; k++)
        engine->lanes.at[next[__builtin_popcount(engine->found.at[k].outside)]++] = engine->found.at[k];
    return true;
}

/* Sets the starts of the lanes that have one of these patterns live, and 0 for the others. An index is the
 * exclusive or of what the window and the outside give it. */
static inline void find_starts(const pass_job *job, const link_panel *panel, uint32_t inside,
                               uint64_t patterns, size_t *restrict starts) {
    const panel_lane *lanes = job->engine->lanes.at + panel->first_lane;
    const size_t *all = job->engine->store.starts;
    for (size_t k = 0; k < LANES; k++)
        starts[k] =
            k < panel->lanes ? all[lanes[k].index ^ inside] & -(size_t) !!(lanes[k].live & patterns) : 0;
}

static void read_panel(const pass_job *job, const link_panel *panel, char *slots) {
    const link_program *program = panel->program;
    for (const program_port *input = program->inputs; input < program->inputs + program->input_count;
         input++) {
        size_t starts[LANES];
        find_starts(job, panel, job->before[input->pattern], (uint64_t)1 << input->pattern, starts);
        store_read(&job->engine->store, job->counts->numbers, starts, input, slots);
    }
}

/* Afterwards, only what has been written is live. */
static void write_panel(const pass_job *job, const link_panel *panel, const char *slots) {
    const panel_lane *lanes = job->engine->lanes.at + panel->first_lane;
    const link_program *program = panel->program;
    uint8_t *restrict live = job->counts->live;
    for (size_t input = 0; input < program->input_count; input++)
        for (size_t k = 0, inside = job->before[program->inputs[input].pattern]; k < panel->lanes; k++)
            live[lanes[k].index ^ inside] = false;
    for (const program_port *output = program->outputs; output < program->outputs + program->output_count;
         output++) {
        size_t starts[LANES];
        uint32_t inside = job->after[output->pattern];
        find_starts(job, panel, inside, output->sources, starts);
        for (size_t k = 0; k < panel->lanes; k++)
            live[lanes[k].index ^ inside] = starts[k] != 0;
        store_write(&job->engine->store, job->counts->numbers, starts, output, slots);
    }
}

/* A product is below 2^126, so one more always fits in a sum whose top bit is clear. */
static uint64_t join_panel(const pass_job *job, const link_panel *panel, const char *slots) {
    const link_engine *engine = job->engine;
    const count_store *store = &engine->store;
    const program_port *output = panel->program->outputs;
    size_t starts[LANES];
    for (size_t lane = 0; lane < panel->lanes; lane++)
        starts[lane] = store->starts[far_index(job, engine->lanes.at[panel->first_lane + lane].outside)];
    uint128 sum = 0;
    for (size_t k = 0; k < output->count; k++)
        for (size_t lane = 0; lane < panel->lanes; lane++) {
            sum += (uint128)store_number(store, slots, (size_t)output->slots[k] * LANES + lane) *
                   store_number(store, job->far->numbers, starts[lane] + k);
            if (sum >> 127)
                sum %= engine->modulus;
        }
    return (uint64_t)(sum % engine->modulus);
}

static void take_panels(void *argument, int worker, int workers) {
    (void)workers;
    pass_job *job = argument;
    link_engine *engine = job->engine;
    char *slots = engine->slots + (size_t)worker * job->worker_bytes;
    memset(slots, 0, LANES * engine->store.number_bytes);
    size_t unpolled = 0;
    for (size_t k;
         context_ok(engine->ctx) && (k = atomic_fetch_add(&job->next_panel, 1)) < engine->panels.count;) {
        const link_panel *panel = &engine->panels.at[k];
        read_panel(job, panel, slots);
        engine->store.kernel->run(slots, panel->program->additions, panel->program->count, engine->modulus);
        if (job->far)
            job->sums[worker] = mod_add(job->sums[worker], join_panel(job, panel, slots), engine->modulus);
        else
            write_panel(job, panel, slots);
        unpolled += panel->program->slots;
        if (!worker && unpolled > POLL_SLOTS && context_poll(engine->ctx, "counting", engine->done))
            unpolled = 0;
    }
}

/* Blocked cells make many kinds of window, whose programs together could outgrow the counts. */
static void limit_programs(link_engine *engine) {
    size_t bytes = engine->compiler.program_bytes;
    if (bytes <= store_block_bytes(&engine->store) / 2 + SPARE_PROGRAM_BYTES &&
        bytes <= memory_available(engine->ctx) / 2)
        return;
    compiler_free(&engine->compiler);
    for (size_t k = 0; k < engine->programs.count; k++)
        engine->programs.at[k] = (window_programs){0};
}

static void index_window(pass_job *job) {
    const cut_ring *ring = &job->counts->ring;
    cut_ring next = *ring;
    ring_advance(&next, job->window);
    next.phase = ring->phase;
    for (uint32_t pattern = 0; pattern < 2U << job->window->width; pattern++) {
        job->before[pattern] = ring_index(ring, pattern) ^ ring_index(ring, 0);
        job->after[pattern] = ring_index(&next, pattern) ^ ring_index(ring, 0);
    }
}

static bool run_pass(pass_job *job) {
    link_engine *engine = job->engine;
    double work = 0;
    limit_programs(engine);
    index_window(job);
    if (!make_panels(job, &work))
        return false;
    if (!engine->panels.count)
        return true;
    size_t room = (memory_available(engine->ctx) / 2 + engine->slots_bytes) / MAX(job->worker_bytes, 1);
    size_t wanted = MIN((size_t)(work / engine->least_shared), engine->panels.count);
    size_t workers = MAX(1, MIN(MIN(wanted, room), (size_t)engine->most_workers));
    if (workers * job->worker_bytes > engine->slots_bytes) {
        memory_free(engine->ctx, engine->slots);
        engine->slots = memory_new(engine->ctx, workers, job->worker_bytes);
        engine->slots_bytes = engine->slots ? workers * job->worker_bytes : 0;
        if (!engine->slots)
            return false;
    }
    threads_run((int)workers, take_panels, job);
    return context_ok(engine->ctx);
}

bool link_engine_pass(link_engine *engine, cut_counts *counts, const board_window *window) {
    pass_job job = {.engine = engine, .window = window, .counts = counts};
    bool ok = run_pass(&job);
    ring_advance(&counts->ring, window);
    return ok;
}

bool link_engine_join(link_engine *engine, cut_counts *near, const cut_counts *far, bool turns,
                      uint64_t *residue) {
    uint64_t sums[MOST_THREADS] = {0};
    board_window window = {.arc_crosses = near->ring.arc_crosses};
    pass_job job = {
        .engine = engine, .window = &window, .counts = near, .far = far, .turns = turns, .sums = sums};
    bool ok = run_pass(&job);
    *residue = 0;
    for (int worker = 0; worker < engine->most_workers; worker++)
        *residue = mod_add(*residue, sums[worker], engine->modulus);
    return ok;
}
