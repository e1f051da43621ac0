#include "count/split/torus.h"

#include "count/split/patterns.h"

#include <string.h>

/* With more fillings than this for each seat in the patches, many symbols act alike, and it is better to keep
 * what the first lines demand in the states. */
enum { FILLINGS_PER_SEAT = 8, STEPS_PER_POLL = 1 << 12 };

typedef struct {
    route *way;
    itinerary *plan;
    uint32_t width, cells, symbols; /* `cells` of the first lines */
    LIST(motion) symmetries;        /* a group */
    const layout *last;
    uint32_t *first_seats[2], *last_seats[2];
    uint32_t filling[MOST_MARKS];
    double fillings_left;
    size_t steps;
} unroller;

static uint32_t bit_of(const unroller *work, uint32_t seat, uint32_t symbol) {
    return seat * (work->symbols - 1) + symbol - 1;
}

static bool find_symmetries(unroller *work, pattern_set *patterns) {
    uint32_t turns = patterns_map_onto(patterns, (motion){.turn = 1}, patterns) ? work->width : 1;
    uint32_t flips = patterns_map_onto(patterns, (motion){.flips_offsets = true}, patterns) ? 2 : 1;
    for (uint32_t k = 0; k < turns * flips; k++)
        if (!LIST_PUSH(patterns->ctx, &work->symmetries,
                       (motion){.flips_offsets = k >= turns, .turn = k % turns}))
            return false;
    return context_ok(patterns->ctx);
}

/* How many fillings this one stands for: all its images if it is the least of them, else none. */
static uint64_t images_of_filling(const unroller *work) {
    uint64_t fixing = 1; /* the first symmetry moves nothing */
    for (size_t s = 1; s < work->symmetries.count; s++) {
        int difference = 0;
        for (uint32_t k = 0; !difference && k < work->cells; k++) {
            uint32_t offset = k % work->width;
            uint32_t moved = k - offset + motion_offset(work->symmetries.at[s], offset, work->width);
            difference = compare_words(&work->filling[moved], &work->filling[k]);
        }
        if (difference < 0)
            return 0;
        fixing += !difference;
    }
    return work->symmetries.count / fixing;
}

static bool find_spot(const unroller *work, const marked_state *state, const layout *shape,
                      uint32_t *const seats[2], count_spot *spot) {
    uint32_t parts[PARTS];
    frontier_find(&work->way->front, state, parts);
    return parts[LEFT] != NO_ID && parts[RIGHT] != NO_ID &&
           layout_spot(shape, parts[MIDDLE], seats[LEFT][parts[LEFT]], seats[RIGHT][parts[RIGHT]], spot);
}

/* A filling with which the last lines cannot end needs no trip. */
static bool add_trip(unroller *work, const marked_state *state) {
    trip found = {.times = images_of_filling(work)};
    marked_state record = {0};
    for (uint32_t k = 0; found.times && k < work->cells; k++)
        if (work->filling[k])
            state_mark(&record, bit_of(work, k, work->filling[k]));
    bool needed = found.times && find_spot(work, state, work->plan->first, work->first_seats, &found.from) &&
                  find_spot(work, &record, work->last, work->last_seats, &found.to);
    return --work->fillings_left >= 0 &&
           (!needed || LIST_PUSH(work->way->front.ctx, &work->plan->trips, found));
}

static bool fill_from(unroller *work, uint32_t seat, const marked_state *state) {
    frontier *front = &work->way->front;
    if (++work->steps % STEPS_PER_POLL == 0 && !context_poll(front->ctx, "listing states", -1))
        return false;
    if (seat == work->cells)
        return add_trip(work, state);
    uint32_t step =
        frontier_view(front, work->way->line_kinds.at[seat / work->width]).steps[seat % work->width];
    successors next = {.count = 1};
    for (size_t k = 0; k < next.count;
         k++) { /* the machine is asked again, as deeper calls spoil its answer */
        if (!machine_expand(front->rules, step, state->words + front->record_words,
                            machine_words(front->rules), &next))
            return false;
        if (!next.count)
            break;
        marked_state after = {0};
        memcpy(after.words + front->record_words, next.states + k * next.words,
               next.words * sizeof(uint64_t));
        work->filling[seat] = next.moves[k].choice;
        if (!fill_from(work, seat + 1, &after))
            return false;
    }
    return true;
}

static bool list_trips(unroller *work) {
    const frontier *front = &work->way->front;
    for (part side = LEFT; side <= RIGHT; side++) {
        size_t values = intern_count(&front->parts[side]);
        work->first_seats[side] = layout_seats(front->ctx, work->plan->first, side, values);
        work->last_seats[side] = layout_seats(front->ctx, work->last, side, values);
    }
    work->fillings_left = (double)work->plan->first->patches * LANES * LANES * FILLINGS_PER_SEAT;
    bool ok = context_ok(front->ctx) && fill_from(work, 0, &(marked_state){0});
    for (part side = LEFT; side <= RIGHT; side++) {
        memory_free(front->ctx, work->first_seats[side]);
        memory_free(front->ctx, work->last_seats[side]);
    }
    return ok;
}

static bool add_repeat(unroller *work, int64_t line, uint32_t first_seat) {
    route *way = work->way;
    choice_mark marks[MOST_MARKS];
    size_t count = 0;
    for (uint32_t offset = 0; offset < work->width; offset++)
        for (uint32_t symbol = 1; symbol < work->symbols; symbol++)
            marks[count++] = (choice_mark){offset, symbol, bit_of(work, first_seat + offset, symbol)};
    uint32_t flags = first_seat + work->width == work->cells ? LINE_LAST : 0;
    return route_add_line(way,
                          frontier_marked_line(&way->front, way->line_kinds.at[line], flags, marks, count),
                          &work->last, &work->plan->trunk);
}

/* The first lines' passes only give the layout that the trips begin in. Their weights are those of the last.
 */
static bool lay_trunk(unroller *work, int64_t lines) {
    route *way = work->way;
    int64_t depth = work->cells / work->width;
    for (uint32_t seat = 0; seat < work->cells; seat++)
        for (uint32_t symbol = 1; symbol < work->symbols; symbol++)
            frontier_add_mark(&way->front, bit_of(work, seat, symbol),
                              seat % work->width < way->front.cut ? LEFT : RIGHT);
    work->last = way->start;
    if (!route_add_lines(way, 0, depth, &work->last, &work->plan->trunk))
        return false;
    work->plan->first = work->last;
    work->plan->trunk.count = 0;
    way->sweeps *= (double)work->last->patches * LANES * LANES / (double)work->symmetries.count;
    bool ok = route_add_lines(way, depth, lines, &work->last, &work->plan->trunk);
    for (int64_t k = 0; ok && k < depth; k++)
        ok = add_repeat(work, lines + k, (uint32_t)k * work->width);
    return ok;
}

static void unroll(const problem *question, bool by_columns, int64_t added, unrolled_problem *longer) {
    *longer = (unrolled_problem){*question->model, *question};
    longer->question.model = &longer->parsed;
    *(by_columns ? &longer->parsed.wrap_columns : &longer->parsed.wrap_rows) = false;
    *(by_columns ? &longer->question.columns : &longer->question.rows) += added;
}

static bool same_tally(const tally *a, const tally *b) {
    return a && b ? a->rule == b->rule && a->least == b->least && a->most == b->most : a == b;
}

/* The longer problem is not the user's, so an error in it, such as a slice off its end, is only an obstacle.
 */
static bool open_longer(unroller *work, const machine *wrapped, pattern_set *patterns, const problem *longer,
                        double sweeps) {
    ways_context *ctx = patterns->ctx;
    pattern_set unrolled = {.ctx = ctx};
    bool ok = route_open(ctx, work->way, longer, patterns->sweep.by_columns, sweeps) &&
              same_tally(machine_tally(wrapped), machine_tally(work->way->front.rules)) &&
              patterns_find(ctx, work->way->front.rules, &unrolled) &&
              patterns_map_onto(&unrolled, (motion){0}, patterns);
    patterns_free(&unrolled);
    if (atomic_load(&ctx->status) == WAYS_INVALID)
        context_recover(ctx);
    return ok;
}

/* The most lines that a pattern spans, less one, going round the board whichever way is shorter. */
static uint32_t reach_round(const pattern_set *patterns) {
    uint32_t lines = (uint32_t)patterns->sweep.lines, reach = 1;
    for (uint32_t id = 0; id < intern_count(&patterns->found); id++) {
        const pattern_cell *cells = (const pattern_cell *)intern_words(&patterns->found, id);
        size_t count = intern_length(&patterns->found, id) / 3;
        uint32_t widest_gap = cells[0].line + lines - cells[count - 1].line;
        for (size_t k = 1; k < count; k++)
            widest_gap = MAX(widest_gap, cells[k].line - cells[k - 1].line);
        reach = MAX(reach, lines - widest_gap);
    }
    return reach;
}

/* At the ends of the longer board, `around` would make rules of the cells that it has left. */
static bool looks_around(const expr *node) {
    bool found = node->kind == EXPR_AROUND;
    for (size_t k = 0; !found && k < node->count; k++)
        found = looks_around(node->operands[k]);
    return found;
}

bool torus_may_unroll(const problem *question, bool by_columns) {
    for (size_t k = 0; k < question->rules.count; k++)
        if (looks_around(question->rules.at[k].form->condition))
            return false;
    return order_of(question, by_columns).lines_wrap && question->model->family != FAMILY_TILES &&
           question->symbols.count > 1 && !question->model->blocked.count;
}

bool torus_plan(ways_context *ctx, const problem *question, bool by_columns, double sweeps,
                unrolled_problem *longer, route *way, itinerary *plan) {
    order sweep = order_of(question, by_columns);
    if (!torus_may_unroll(question, by_columns))
        return false;
    machine *wrapped = frontier_machine(ctx, question, by_columns);
    if (!wrapped)
        return false;
    pattern_set patterns;
    bool ok = patterns_find(ctx, wrapped, &patterns);
    int64_t depth = ok ? reach_round(&patterns) : 0;
    unroller work = {way, plan, (uint32_t)sweep.width, .symbols = (uint32_t)question->symbols.count};
    work.cells = (uint32_t)(depth * sweep.width);
    unroll(question, by_columns, depth, longer);
    ok = ok && sweep.lines > 2 * depth && depth * sweep.width * (work.symbols - 1) <= MOST_MARKS &&
         open_longer(&work, wrapped, &patterns, &longer->question, sweeps) &&
         find_symmetries(&work, &patterns) && lay_trunk(&work, sweep.lines) && list_trips(&work);
    LIST_FREE(ctx, &work.symmetries);
    patterns_free(&patterns);
    machine_free(wrapped);
    return ok;
}
