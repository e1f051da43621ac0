#include "count/split/symmetry/torus.h"

#include "count/split/symmetry/clauses.h"
#include "count/split/symmetry/prices.h"

#include <assert.h>
#include <string.h>

/* With more fillings than this for each count in the patches, many symbols act alike, and it is better to
 * keep what the first lines demand in the states. */
enum { FILLINGS_PER_COUNT = 8, STEPS_PER_POLL = 1 << 12 };

typedef struct {
    pass_planner *planner;
    pass_schedule *schedule;
    uint32_t width, cells, symbols; /* `cells` of the first lines */
    uint32_t turns, symmetries; /* the rules have so many: the turns, and then perhaps those after a flip */
    const layout *last;
    uint32_t *first_indices[2], *last_indices[2];
    uint32_t filling[MOST_MARKS];
    double fillings_left;
    size_t steps;
} unroller;

static uint32_t bit_of(const unroller *work, uint32_t cell_index, uint32_t symbol) {
    return cell_index * (work->symbols - 1) + symbol - 1;
}

/* How many fillings this one stands for: all its images if it is the least of them, else none. */
static uint64_t images_of_filling(const unroller *work) {
    uint64_t fixing = 1; /* the first symmetry moves nothing */
    for (uint32_t s = 1; s < work->symmetries; s++) {
        motion symmetry = {.flips_offsets = s >= work->turns, .turn = s % work->turns};
        int difference = 0;
        for (uint32_t k = 0; !difference && k < work->cells; k++) {
            uint32_t offset = k % work->width;
            uint32_t moved = k - offset + motion_offset(symmetry, offset, work->width);
            difference = compare_words(&work->filling[moved], &work->filling[k]);
        }
        if (difference < 0)
            return 0;
        fixing += !difference;
    }
    return work->symmetries / fixing;
}

/* False if the state has no count in the layout. */
static bool find_spot(const unroller *work, const marked_state *state, const layout *shape,
                      uint32_t *const indices[2], count_spot *spot) {
    uint32_t parts[PARTS];
    frontier_find(&work->planner->front, state, parts);
    const band *bands[2];
    spot->index = 0;
    for (part side = LEFT; side <= RIGHT; side++) {
        uint32_t index = parts[side] == NO_ID ? NO_ID : indices[side][parts[side]];
        if (index == NO_ID || !(bands[side] = layout_find_band(shape, side, index / LANES, parts[MIDDLE])))
            return false;
        spot->index = spot->index * LANES + index % LANES;
    }
    spot->patch =
        layout_patch(&shape->blocks[bands[LEFT]->block], LEFT, bands[LEFT]->rank, bands[RIGHT]->rank);
    return true;
}

/* A filling with which the last lines cannot end needs no sweep. */
static bool add_sweep(unroller *work, const marked_state *state) {
    endpoints found = {.times = images_of_filling(work)};
    marked_state record = {0};
    for (uint32_t k = 0; found.times && k < work->cells; k++)
        if (work->filling[k])
            state_mark(&record, bit_of(work, k, work->filling[k]));
    bool needed = found.times &&
                  find_spot(work, state, work->schedule->first, work->first_indices, &found.from) &&
                  find_spot(work, &record, work->last, work->last_indices, &found.to);
    return --work->fillings_left >= 0 &&
           (!needed || LIST_PUSH(work->planner->front.ctx, &work->schedule->sweeps, found));
}

static bool fill_from(unroller *work, uint32_t cell_index, const marked_state *state) {
    frontier *front = &work->planner->front;
    if (++work->steps % STEPS_PER_POLL == 0 && !context_poll(front->ctx, "listing states", -1))
        return false;
    if (cell_index == work->cells)
        return add_sweep(work, state);
    uint32_t step = frontier_view(front, work->planner->line_kinds.at[cell_index / work->width])
                        .steps[cell_index % work->width];
    successors next = {.count = 1};
    /* The machine is asked again each time, since the deeper calls overwrite its answer. */
    for (size_t k = 0; k < next.count; k++) {
        if (!machine_expand(front->compiled, step, state->words + front->record_words,
                            machine_words(front->compiled), &next))
            return false;
        if (!next.count)
            break;
        marked_state after = {0};
        memcpy(after.words + front->record_words, next.states + k * next.words,
               next.words * sizeof(uint64_t));
        work->filling[cell_index] = next.moves[k].choice;
        if (!fill_from(work, cell_index + 1, &after))
            return false;
    }
    return true;
}

static bool list_sweeps(unroller *work) {
    const frontier *front = &work->planner->front;
    arena *pool = &work->planner->layouts.pool;
    for (part side = LEFT; side <= RIGHT; side++) {
        size_t values = intern_count(&front->parts[side]);
        work->first_indices[side] = layout_indices(front->ctx, pool, work->schedule->first, side, values);
        work->last_indices[side] = layout_indices(front->ctx, pool, work->last, side, values);
    }
    work->fillings_left = (double)work->schedule->first->patches * LANES * LANES * FILLINGS_PER_COUNT;
    return context_ok(front->ctx) && fill_from(work, 0, &(marked_state){0});
}

static bool add_repeat(unroller *work, int64_t line, uint32_t first_cell) {
    pass_planner *planner = work->planner;
    choice_mark marks[MOST_MARKS];
    size_t count = 0;
    assert(work->width * (work->symbols - 1) <= MOST_MARKS);
    for (uint32_t offset = 0; offset < work->width; offset++)
        for (uint32_t symbol = 1; symbol < work->symbols; symbol++)
            marks[count++] = (choice_mark){offset, symbol, bit_of(work, first_cell + offset, symbol)};
    uint32_t flags = first_cell + work->width == work->cells ? LINE_LAST : 0;
    return planner_add_line(
        planner, frontier_marked_line(&planner->front, planner->line_kinds.at[line], flags, marks, count),
        &work->last, &work->schedule->trunk);
}

/* The passes of the first lines only give the layout that the sweeps begin in. The gains of those lines are
 * counted in the last lines, which repeat them. */
static bool lay_trunk(unroller *work, int64_t lines) {
    pass_planner *planner = work->planner;
    int64_t depth = work->cells / work->width;
    for (uint32_t cell_index = 0; cell_index < work->cells; cell_index++)
        for (uint32_t symbol = 1; symbol < work->symbols; symbol++)
            frontier_add_mark(&planner->front, bit_of(work, cell_index, symbol),
                              cell_index % work->width < planner->front.cut ? LEFT : RIGHT);
    work->last = planner->start;
    if (!planner_add_lines(planner, 0, depth, &work->last, &work->schedule->trunk) ||
        !prices_ignore_position(&planner->front))
        return false;
    work->schedule->first = work->last;
    work->schedule->trunk.count = 0;
    planner->sweeps *= (double)work->last->patches * LANES * LANES / (double)work->symmetries;
    bool ok = planner_add_lines(planner, depth, lines, &work->last, &work->schedule->trunk);
    for (int64_t k = 0; ok && k < depth; k++)
        ok = add_repeat(work, lines + k, (uint32_t)k * work->width);
    return ok;
}

static bool same_tally(const tally *a, const tally *b) {
    return a && b ? a->rule == b->rule && a->least == b->least && a->most == b->most : a == b;
}

/* The longer problem is not the user's, so an error in it, such as a slice off its end, is only an obstacle.
 */
static bool open_longer(unroller *work, const machine *wrapped, clause_set *clauses, const problem *longer,
                        const measure *how, double sweeps) {
    ways_context *ctx = clauses->ctx;
    clause_set unrolled = {.ctx = ctx};
    bool ok = planner_open(ctx, work->planner, longer, how,
                           frontier_options(longer, how, clauses->sweep.by_columns), sweeps) &&
              prices_ignore_position(&work->planner->front) &&
              same_tally(machine_tally(wrapped), machine_tally(work->planner->front.compiled)) &&
              clauses_find(ctx, work->planner->front.compiled, &unrolled) &&
              clauses_map_onto(&unrolled, (motion){0}, clauses);
    clauses_free(&unrolled);
    if (atomic_load(&ctx->status) == WAYS_INVALID)
        context_recover(ctx);
    return ok;
}

/* The most lines that a clause spans, less one, going round the board whichever way is shorter. */
static uint32_t reach_round(const clause_set *clauses) {
    uint32_t lines = (uint32_t)clauses->sweep.lines, reach = 1;
    for (uint32_t id = 0; id < intern_count(&clauses->found); id++) {
        const clause_cell *cells = (const clause_cell *)intern_words(&clauses->found, id);
        size_t count = intern_length(&clauses->found, id) / 3;
        uint32_t widest_gap = cells[0].line + lines - cells[count - 1].line;
        for (size_t k = 1; k < count; k++)
            widest_gap = MAX(widest_gap, cells[k].line - cells[k - 1].line);
        reach = MAX(reach, lines - widest_gap);
    }
    return reach;
}

/* At the ends of the longer board, `around` would make rules of the cells that it has left. */
bool torus_may_unroll(const problem *question, bool by_columns) {
    for (size_t k = 0; k < question->rules.count; k++)
        if (rule_lowered(question->rules.at[k].form)->names & NAMES_AROUND)
            return false;
    return order_of(question, by_columns).lines_wrap && question->model->family != FAMILY_TILES &&
           question->symbols.count > 1 && !question->model->blocked.count;
}

bool torus_plan(ways_context *ctx, const problem *question, const measure *how, bool by_columns,
                double sweeps, unrolled_problem *longer, pass_planner *planner, pass_schedule *schedule) {
    order sweep = order_of(question, by_columns);
    machine *wrapped = torus_may_unroll(question, by_columns)
                           ? machine_new(ctx, question, frontier_options(question, how, by_columns))
                           : NULL;
    if (!wrapped)
        return false;
    clause_set clauses;
    bool ok = clauses_find(ctx, wrapped, &clauses);
    int64_t depth = ok ? reach_round(&clauses) : 0;
    unroller work = {planner, schedule, (uint32_t)sweep.width, .symbols = (uint32_t)question->symbols.count};
    work.cells = (uint32_t)(depth * sweep.width);
    *longer = (unrolled_problem){*question->model, *question};
    longer->question.model = &longer->parsed;
    *(by_columns ? &longer->parsed.wrap_columns : &longer->parsed.wrap_rows) = false;
    *(by_columns ? &longer->question.columns : &longer->question.rows) += depth;
    ok = ok && sweep.lines > 2 * depth && depth * sweep.width * (work.symbols - 1) <= MOST_MARKS &&
         open_longer(&work, wrapped, &clauses, &longer->question, how, sweeps);
    work.turns = ok && clauses_map_onto(&clauses, (motion){.turn = 1}, &clauses) ? work.width : 1;
    bool flips = ok && clauses_map_onto(&clauses, (motion){.flips_offsets = true}, &clauses);
    work.symmetries = flips ? 2 * work.turns : work.turns;
    ok = ok && context_ok(ctx) && lay_trunk(&work, sweep.lines) && list_sweeps(&work);
    clauses_free(&clauses);
    machine_free(wrapped);
    return ok;
}
