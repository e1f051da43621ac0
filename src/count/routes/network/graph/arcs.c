/* The arcs of a graph are its edges. Those of a map are found a block of cells at a time, move by move. */
#include "count/routes/network/graph/network.h"

#include "count/routes/network/read/marks.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NODES = INT32_MAX };

/* A move from the block's cell `lane`. */
typedef struct {
    uint32_t lane, to;
} landing;

typedef struct {
    network *net;
    marker marking;
    sites *cells, *moves;
    region *places; /* of each move */
    size_t first;   /* the block's first cell */
    LIST(landing) landings;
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

/* Keeps the landings from `first` on where the move's condition holds. */
static bool filter_landings(map_reader *self, const move *origin, size_t first) {
    site_expression condition = move_expression(origin, origin->form->from.condition);
    landing *all = self->landings.at;
    size_t kept = first;
    for (size_t count; first < self->landings.count; first += count) {
        count = MIN(COLUMN_LANES, self->landings.count - first);
        for (size_t k = 0; k < count; k++) {
            cell to = network_cell(self->net, all[first + k].to);
            int64_t row = column_lane(&self->cells->bound[SITE_ROW], all[first + k].lane),
                    column = column_lane(&self->cells->bound[SITE_COLUMN], all[first + k].lane);
            self->moves->at[SITE_ROW][k] = row;
            self->moves->at[SITE_COLUMN][k] = column;
            self->moves->at[SITE_STEP][k] = to.row - row;
            self->moves->at[SITE_STEP + 1][k] = to.column - column;
        }
        sites_bind(self->moves, count, SITE_VARIABLES);
        column_values truth = sites_values(self->moves, condition);
        for (size_t k = 0; k < count; k++) {
            int64_t holds;
            if (!sites_integer(self->moves, condition, &truth, k, &holds))
                return false;
            all[kept] = all[first + k];
            kept += holds != 0;
        }
    }
    self->landings.count = kept;
    return true;
}

static bool add_landings(map_reader *self, size_t index) {
    network *net = self->net;
    const problem *question = net->question;
    const move *origin = &question->moves.at[index];
    const uint8_t *marks = net->marks + self->first;
    sites *cells = self->cells;
    uint8_t inside[COLUMN_LANES];
    memset(inside, 1, sizeof inside);
    if (!move_form_sees_step(origin->form) &&
        !marker_test(&self->marking, cells, &self->places[index], origin->form->statement->loop_count, marks,
                     inside))
        return false;
    site_expression down = move_expression(origin, origin->form->down),
                    right = move_expression(origin, origin->form->right);
    column_values downs = sites_values(cells, down), rights = sites_values(cells, right);
    const column_values rows = cells->bound[SITE_ROW], columns = cells->bound[SITE_COLUMN];
    size_t first = self->landings.count;
    for (uint32_t lane = 0; lane < cells->count; lane++) {
        path_step step;
        if (!inside[lane] || marks[lane] & MARK_BLOCKED)
            continue;
        if (!sites_integer(cells, down, &downs, lane, &step.down) ||
            !sites_integer(cells, right, &rights, lane, &step.right))
            return false;
        cell at = {column_lane(&rows, lane), column_lane(&columns, lane)};
        for (bool more = !step_is_still(&step); more && paths_advance(question, &at, &step);
             more = origin->form->slides) {
            uint32_t to = (uint32_t)((at.row - 1) * question->columns + at.column - 1);
            if (!is_free(net, to))
                break;
            if (!LIST_PUSH(net->ctx, &self->landings, (landing){lane, to}))
                return false;
        }
    }
    return !move_form_sees_step(origin->form) || filter_landings(self, origin, first);
}

static bool check_arc_count(const network *net, size_t arcs) {
    return arcs < NO_ID - net->source ||
           fail_at(net->ctx, WAYS_LIMIT, net->question->model->shape,
                   "this has more than 2^32 moves, too many to hold\ntry a smaller size");
}

/* Moves that lead from one cell to the same other cell are one arc. */
static bool add_block_arcs(map_reader *self) {
    network *net = self->net;
    uint32_t ends[COLUMN_LANES + 1] = {0};
    size_t count = net->targets.count;
    if (!check_arc_count(net, count + self->landings.count) ||
        !LIST_RESERVE(net->ctx, &net->targets, count + self->landings.count + 1))
        return false;
    uint32_t *sorted = net->targets.at + count, *targets = net->targets.at;
    for (size_t k = 0; k < self->landings.count; k++)
        ends[self->landings.at[k].lane + 1]++;
    for (size_t lane = 1; lane < self->cells->count; lane++)
        ends[lane] += ends[lane - 1];
    for (size_t k = 0; k < self->landings.count; k++)
        sorted[ends[self->landings.at[k].lane]++] = self->landings.at[k].to;
    for (size_t lane = 0, start = 0; lane < self->cells->count; start = ends[lane++]) {
        size_t own = ends[lane] - start;
        bool rising = true;
        for (size_t k = start + 1; k < ends[lane]; k++)
            rising &= sorted[k - 1] < sorted[k];
        own = rising ? own : sort_distinct_words(sorted + start, own);
        net->first_arcs.at[self->first + lane] = (uint32_t)count;
        for (size_t k = 0; k < own; k++)
            targets[count++] = sorted[start + k];
    }
    net->targets.count = count;
    return true;
}

static bool add_map_arcs(map_reader *self) {
    network *net = self->net;
    const problem *question = net->question;
    self->moves = sites_new(net->ctx, question);
    self->places = memory_new(net->ctx, question->moves.count, sizeof *self->places);
    for (size_t k = 0; context_ok(net->ctx) && k < question->moves.count; k++)
        region_open(&self->marking.view, &question->moves.at[k].form->from, question->moves.at[k].loops,
                    (cell){0}, &self->places[k]);
    for (; context_ok(net->ctx) && self->first < net->source; self->first += COLUMN_LANES) {
        sites_bind_cells(self->cells, self->first, MIN(COLUMN_LANES, net->source - self->first));
        self->landings.count = 0;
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

static int compare_pairs(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static bool sort_graph_arcs(network *net) {
    uint64_t *pairs = memory_new(net->ctx, net->targets.count, sizeof *pairs);
    if (!pairs)
        return false;
    for (size_t arc = 0; arc < net->targets.count; arc++)
        pairs[arc] = (uint64_t)net->targets.at[arc] << 32 | net->edges.at[arc];
    for (const uint32_t *first = net->first_arcs.at; first < net->first_arcs.at + net->source; first++)
        qsort(pairs + first[0], first[1] - first[0], sizeof *pairs, compare_pairs);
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
    MEMORY_FREE_ALL(ctx, reader.places, reader.landings.at);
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
