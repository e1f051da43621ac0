/* The arcs of a graph are its edges. Those of a map are found a block of cells at a time, move by move. */
#include "count/routes/network/graph/network.h"

#include "count/routes/network/read/marks.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NODES = INT32_MAX, NARROW_ROW = 64, AMPLE_ARCS = 1 << 20 };

/* Where one move leads from each cell of the block, or NO_ID. A slide has one for each of its lengths. */
typedef struct {
    uint32_t to[COLUMN_LANES];
} landings;

typedef struct {
    network *net;
    marker marking;
    sites *cells, *moves;
    region *places; /* of each move */
    size_t first;   /* the block's first cell */
    LIST(landings) found;
} map_reader;

static bool mark_nodes(map_reader *self) {
    network *net = self->net;
    for (size_t first = 0; first < net->source; first += COLUMN_LANES) {
        sites_bind_cells(self->cells, first, MIN(COLUMN_LANES, net->source - first));
        if (!marker_fill(&self->marking, self->cells, net->marks + first, &(unsigned){0}) ||
            (first % (1 << 16) == 0 &&
             !context_poll(net->ctx, "reading the map", (double)first / net->source)))
            return false;
    }
    marker_warn(&self->marking);
    return true;
}

static bool is_free(const network *net, size_t node) {
    return !(net->marks[node] & MARK_BLOCKED);
}

/* The offsets of one move from the block's cells. */
typedef struct {
    column_values down, right;
    int64_t settled[AXES][COLUMN_LANES]; /* where the direct evaluator was asked */
} offsets;

static bool settle(sites *cells, site_expression asked, const uint8_t *moving, int64_t *room,
                   column_values *values) {
    *values = sites_values(cells, asked);
    if (values->least >= COLUMN_LEAST_INTEGER)
        return true;
    for (size_t lane = 0; lane < cells->count; lane++) {
        room[lane] = 0;
        if (moving[lane] && !sites_integer(cells, asked, values, lane, &room[lane]))
            return false;
    }
    *values = column_values_of(room, cells->count);
    return true;
}

/* Takes the `length`th step from each moving cell, and stops those that leave the map or meet a blocked cell.
 * Gives whether any is left. Those that have made a step are on the map, so nothing overflows. */
static bool land(const map_reader *self, const offsets *step, int64_t length, uint8_t *moving, uint32_t *to) {
    const column_values rows = self->cells->bound[SITE_ROW], columns = self->cells->bound[SITE_COLUMN],
                        downs = step->down, rights = step->right;
    const uint64_t height = (uint64_t)self->net->question->rows,
                   width = (uint64_t)self->net->question->columns;
    const uint8_t *marks = self->net->marks;
    const size_t count = self->cells->count;
    bool any = false;
    for (size_t lane = 0; lane < count; lane++) {
        uint64_t down = (uint64_t)column_lane(&downs, lane) * (uint64_t)length,
                 right = (uint64_t)column_lane(&rights, lane) * (uint64_t)length,
                 row = (uint64_t)column_lane(&rows, lane) - 1 + down,
                 column = (uint64_t)column_lane(&columns, lane) - 1 + right;
        bool lands = moving[lane] && (down || right) && row < height && column < width &&
                     !(marks[row * width + column] & MARK_BLOCKED);
        any |= moving[lane] = lands;
        to[lane] = lands ? (uint32_t)(row * width + column) : NO_ID;
    }
    return any;
}

/* The same for the first step of one that is alike for all the cells of a stretch of a row. */
static bool land_in_row(const map_reader *self, const offsets *step, uint8_t *restrict moving,
                        uint32_t *restrict to) {
    const problem *question = self->net->question;
    const cell first = network_cell(self->net, (uint32_t)self->first);
    const int64_t down = step->down.least, right = step->right.least, count = (int64_t)self->cells->count;
    const bool lands = (down || right) && down >= 1 - first.row && down <= question->rows - first.row &&
                       right > -question->columns && right < question->columns;
    const int64_t start = lands ? MIN(MAX(1 - first.column - right, 0), count) : 0,
                  end = lands ? MIN(question->columns + 1 - first.column - right, count) : 0,
                  target = lands ? (int64_t)self->first + down * question->columns + right : 0;
    uint8_t open[COLUMN_LANES], any = 0;
    memset(open, MARK_BLOCKED, sizeof open);
    if (start < end)
        memcpy(open + start, self->net->marks + target + start, (size_t)(end - start));
    /* With a fixed length, and `open` between the two arrays, the compiler can use vectors. */
    for (uint32_t lane = 0; lane < COLUMN_LANES; lane++)
        any |= open[lane] = moving[lane] & !(open[lane] & MARK_BLOCKED);
    memcpy(moving, open, sizeof open);
    for (uint32_t lane = 0; lane < COLUMN_LANES; lane++)
        to[lane] = ((uint32_t)target + lane) | ((uint32_t)open[lane] - 1);
    return any;
}

/* Keeps the landings where the move's condition holds. There is at least one. */
static bool filter_landings(map_reader *self, const move *origin, const offsets *step, int64_t length,
                            uint32_t *to) {
    site_expression condition = move_expression(origin, origin->form->from.condition);
    sites *moves = self->moves;
    size_t first = 0, end = self->cells->count;
    while (to[first] == NO_ID)
        first++;
    while (to[end - 1] == NO_ID)
        end--;
    sites_bind_part(moves, self->cells, first, end - first);
    for (unsigned along = 0; along < AXES; along++) {
        const column_values *own = along ? &step->right : &step->down;
        int64_t *room = moves->at[SITE_STEP + along];
        size_t count = own->mask ? end - first : 1;
        for (size_t k = 0; k < count; k++)
            room[k] = to[first + k] == NO_ID ? 0 : column_lane(own, first + k) * length;
        column_bind(moves->columns, SITE_STEP + along,
                    moves->bound[SITE_STEP + along] = column_values_of(room, count));
    }
    const column_values truth = sites_values(moves, condition);
    for (size_t k = 0; k < end - first; k++) {
        int64_t holds = column_lane(&truth, k);
        if (holds < COLUMN_LEAST_INTEGER && to[first + k] != NO_ID &&
            !sites_integer(moves, condition, &truth, k, &holds))
            return false;
        to[first + k] |= -(uint32_t)!holds;
    }
    return true;
}

static bool add_landings(map_reader *self, size_t index) {
    network *net = self->net;
    const move *origin = &net->question->moves.at[index];
    const uint8_t *marks = net->marks + self->first;
    const bool asks_last = move_form_asks_last(origin->form);
    sites *cells = self->cells;
    uint8_t moving[COLUMN_LANES], blocked[COLUMN_LANES] = {0};
    memset(moving, 1, sizeof moving);
    if (!asks_last && !marker_test(&self->marking, cells, &self->places[index],
                                   origin->form->statement->loop_count, marks, moving))
        return false;
    memcpy(blocked, marks, cells->count);
    for (size_t lane = 0; lane < COLUMN_LANES; lane++)
        moving[lane] &= !(blocked[lane] & MARK_BLOCKED);
    offsets step;
    if (!settle(cells, move_expression(origin, origin->form->down), moving, step.settled[0], &step.down) ||
        !settle(cells, move_expression(origin, origin->form->right), moving, step.settled[1], &step.right))
        return false;
    const bool alike = !step.down.mask && !step.right.mask && !cells->bound[SITE_ROW].mask;
    for (int64_t length = 1; length == 1 || origin->form->slides; length++) {
        if (!LIST_RESERVE(net->ctx, &self->found, self->found.count + 1))
            return false;
        uint32_t *to = self->found.at[self->found.count].to;
        if (!(alike && length == 1 ? land_in_row(self, &step, moving, to)
                                   : land(self, &step, length, moving, to)))
            break;
        self->found.count++;
        if (asks_last && !filter_landings(self, origin, &step, length, to))
            return false;
    }
    return true;
}

static bool check_arc_count(const network *net, size_t arcs) {
    return arcs < NO_ID - net->source ||
           fail_at(net->ctx, WAYS_LIMIT, net->question->model->shape,
                   "this has more than 2^32 moves, too many to hold\ntry a smaller size");
}

/* Moves that lead from one cell to the same other cell are one arc. */
static bool add_block_arcs(map_reader *self) {
    network *net = self->net;
    const landings *first = self->found.at, *end = self->found.count ? first + self->found.count : first;
    size_t count = net->targets.count, most = count + self->found.count * self->cells->count;
    if (!check_arc_count(net, most) || !LIST_RESERVE(net->ctx, &net->targets, most + 1))
        return false;
    uint32_t *targets = net->targets.at, *first_arcs = net->first_arcs.at + self->first;
    for (size_t lane = 0, lanes = self->cells->count; lane < lanes; lane++) {
        const size_t start = first_arcs[lane] = (uint32_t)count;
        for (const landings *own = first; own != end; own++) {
            targets[count] = own->to[lane];
            count += own->to[lane] != NO_ID;
        }
        bool rising = true;
        for (size_t k = start + 1; k < count; k++)
            rising &= targets[k - 1] < targets[k];
        count = rising ? count : start + sort_distinct_words(targets + start, count - start);
    }
    net->targets.count = count;
    return true;
}

/* A short list is copied each time that it grows, while room that is never used costs no time. */
static void reserve_arcs(network *net) {
    size_t likely = MIN((size_t)net->source * MIN(net->question->moves.count, AMPLE_ARCS), AMPLE_ARCS);
    if (likely >= AMPLE_ARCS / 8 && memory_available(net->ctx) / 64 > likely * sizeof *net->targets.at)
        (void)LIST_RESERVE(net->ctx, &net->targets, likely);
}

static bool add_map_arcs(map_reader *self) {
    network *net = self->net;
    const problem *question = net->question;
    reserve_arcs(net);
    self->moves = sites_new(net->ctx, question);
    self->places = memory_new(net->ctx, question->moves.count, sizeof *self->places);
    for (size_t k = 0; context_ok(net->ctx) && k < question->moves.count; k++)
        region_open(&self->marking.view, &question->moves.at[k].form->from, question->moves.at[k].loops,
                    (cell){0}, &self->places[k]);
    for (; context_ok(net->ctx) && self->first < net->source; self->first += self->cells->count) {
        size_t columns = (size_t)question->columns,
               left = columns < NARROW_ROW ? net->source - self->first : columns - self->first % columns;
        sites_bind_cells(self->cells, self->first, MIN(COLUMN_LANES, left));
        self->found.count = 0;
        for (size_t k = 0; k < question->moves.count && add_landings(self, k); k++)
            continue;
        (void)(context_ok(net->ctx) && add_block_arcs(self) &&
               context_poll(net->ctx, "finding the moves", (double)self->first / net->source));
    }
    for (size_t k = 0; self->places && k < question->moves.count; k++)
        region_close(net->ctx, &self->places[k]);
    net->first_arcs.at[net->source] = (uint32_t)net->targets.count;
    return context_ok(net->ctx);
}

/* The first pass counts each vertex's arcs, and the second fills them in. */
static inline __attribute__((always_inline)) void pass_edges(network *net, bool fills) {
    const problem *question = net->question;
    const array *table = problem_edges(question);
    uint32_t *next = net->first_arcs.at + 1 + !fills;
    bool blocks = question->model->blocked.count > 0;
    int64_t edge = 1;
    for (size_t form = 0; form < question->last_edges.count; form++)
        for (bool both = question->model->edges.at[form].both_ways; edge <= question->last_edges.at[form];
             edge++) {
            const int64_t *ends = table->integers + array_row_start(table, edge);
            if (blocks && !(is_free(net, (size_t)ends[0] - 1) && is_free(net, (size_t)ends[1] - 1)))
                continue;
            for (size_t side = 0; side < 1U + (both && ends[0] != ends[1]); side++) {
                uint32_t arc = next[ends[side] - 1]++;
                if (fills) {
                    net->targets.at[arc] = (uint32_t)ends[!side] - 1;
                    net->edges.at[arc] = (uint32_t)edge;
                }
            }
        }
}

static bool sort_graph_arcs(network *net) {
    uint64_t *pairs = memory_new(net->ctx, net->targets.count, sizeof *pairs);
    if (!pairs)
        return false;
    for (size_t arc = 0; arc < net->targets.count; arc++)
        pairs[arc] = (uint64_t)net->targets.at[arc] << 32 | net->edges.at[arc];
    for (const uint32_t *first = net->first_arcs.at; first < net->first_arcs.at + net->source; first++)
        qsort(pairs + first[0], first[1] - first[0], sizeof *pairs, compare_uint64);
    for (size_t arc = 0; arc < net->targets.count; arc++) {
        net->targets.at[arc] = (uint32_t)(pairs[arc] >> 32);
        net->edges.at[arc] = (uint32_t)pairs[arc];
    }
    memory_free(net->ctx, pairs);
    return true;
}

static bool add_graph_arcs(network *net, bool ordered) {
    if (!check_arc_count(net, 2 * (size_t)problem_edges(net->question)->rows))
        return false;
    pass_edges(net, false);
    for (size_t node = 1; node <= (size_t)net->source + 1; node++)
        net->first_arcs.at[node] += net->first_arcs.at[node - 1];
    size_t arcs = net->first_arcs.at[net->source + 1];
    if (!LIST_RESERVE(net->ctx, &net->targets, arcs + 1) || !LIST_RESERVE(net->ctx, &net->edges, arcs + 1))
        return false;
    pass_edges(net, true);
    net->targets.count = net->edges.count = arcs;
    return !ordered || sort_graph_arcs(net);
}

static bool add_starts(network *net) {
    for (uint32_t node = 0; node < net->source; node++)
        if (net->marks[node] & MARK_START && is_free(net, node) && !LIST_PUSH(net->ctx, &net->targets, node))
            return false;
    net->first_arcs.at[net->source + 1] = (uint32_t)net->targets.count;
    return true;
}

bool network_open(route_totals *totals, bool ordered, network *self) {
    ways_context *ctx = totals->ctx;
    const problem *question = totals->question;
    *self = (network){.ctx = ctx, .question = question, .totals = totals};
    double nodes = (double)question->rows * (double)question->columns;
    if (nodes > MOST_NODES)
        return fail_at(ctx, WAYS_LIMIT, question->model->shape,
                       "the map has too many cells to hold\n"
                       "a larger one is only counted, with no rules and with moves that go down or right");
    self->source = (uint32_t)nodes;
    map_reader reader = {self, .cells = sites_new(ctx, question)};
    bool ok = marker_open(ctx, question, &reader.marking) && reader.cells &&
              memory_fits(ctx, nodes * (1 + 2 * sizeof(uint32_t))) &&
              (self->marks = memory_new(ctx, (size_t)self->source + 1, 1)) &&
              LIST_RESERVE(ctx, &self->first_arcs, (size_t)self->source + 2) && mark_nodes(&reader) &&
              (question->model->on_graph ? add_graph_arcs(self, ordered) : add_map_arcs(&reader)) &&
              add_starts(self);
    marker_close(&reader.marking);
    sites_free(reader.cells);
    sites_free(reader.moves);
    MEMORY_FREE_ALL(ctx, reader.places, reader.found.at);
    return ok;
}

void network_close(network *self) {
    ways_context *ctx = self->ctx;
    for (size_t k = 0; self->gains && k < self->totals->tallies.count; k++)
        memory_free(ctx, self->gains[k]);
    LIST_FREE(ctx, &self->first_arcs, &self->targets, &self->edges, &self->order, &self->circle);
    MEMORY_FREE_ALL(ctx, self->marks, self->costs, self->weights, self->moments, self->faults, self->gains,
                    self->gain_faults, self->first_incoming, self->incoming);
}
