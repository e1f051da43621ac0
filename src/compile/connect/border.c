#include "compile/connect/border.h"

#include "base/modular.h"

#include <stdlib.h>

enum { MOST_NEARBY_CELLS = 1 << 22 };

static bool chooses(const sweep_border *self) {
    return self->question->model->choice.kind != CHOOSE_NOTHING;
}

static uint32_t place_of(const sweep_border *self, cell at) {
    uint32_t found = 0;
    while (found < self->vertices.count && compare_cells(&self->vertices.at[found].at, &at) != 0)
        found++;
    return found;
}

/* A neighbour that is still to come is not in the border, and joins this one in its turn. */
static bool add_pair(sweep_border *self, cell one, cell other, size_t bit) {
    border_pair pair = {{place_of(self, one), place_of(self, other)}, (uint32_t)bit};
    return MAX(pair.ends[0], pair.ends[1]) == self->vertices.count ||
           LIST_PUSH(self->ctx, &self->pairs, pair);
}

static bool add_pairs(sweep_border *self, cell from, const attack *leaps, size_t count, size_t bit) {
    bool ok = problem_attacked(self->ctx, self->question, leaps, count, from, &self->reached);
    for (size_t k = 0; ok && k < self->reached.count; k++)
        ok = add_pair(self, from, self->reached.at[k], bit);
    return ok;
}

static bool consider_cell(sweep_border *self, position own, position at) {
    cell vertex = order_cell(self->sweep, own);
    position first = own, last = own;
    bool blocked;
    if (!problem_blocked(self->ctx, self->question, vertex, &blocked) || blocked ||
        !problem_attacked(self->ctx, self->question, self->leaps.at, self->leaps.count, vertex,
                          &self->reached))
        return context_ok(self->ctx);
    for (size_t k = 0; k < self->reached.count; k++) {
        position other = order_position(self->sweep, self->reached.at[k]);
        first = chooses(self) && position_before(other, first) ? other : first;
        last = position_before(last, other) ? other : last;
    }
    return position_before(at, first) || position_before(last, at) ||
           LIST_PUSH(self->ctx, &self->vertices,
                     ((border_vertex){vertex, !position_before(first, at), !position_before(at, last)}));
}

/* The most lines that a leap crosses, the short way round. */
static int64_t lines_crossed(const sweep_border *self) {
    int64_t lines = self->sweep->lines, most = 0;
    for (size_t k = 0; k < self->leaps.count; k++) {
        int64_t leap = order_leap(self->sweep, self->leaps.at[k]).line, rest = llabs(leap % lines);
        if (self->sweep->lines_wrap || (leap > -lines && leap < lines))
            most = MAX(most, self->sweep->lines_wrap ? MIN(rest, lines - rest) : rest);
    }
    return most;
}

/* Only the lines near the cell, and those at a seam, can be in the border. */
static bool visit_board(sweep_border *self, position at) {
    const problem *question = self->question;
    int64_t lines = self->sweep->lines, reach = lines_crossed(self),
            seam = self->sweep->lines_wrap ? reach : 0;
    if ((double)reach * (double)self->sweep->width > MOST_NEARBY_CELLS)
        return fail_at(self->ctx, WAYS_LIMIT, question->model->shape,
                       "too many cells lie between two neighbours to be remembered\nuse shorter leaps");
    const int64_t stretches[][2] = {{0, seam},
                                    {at.line - reach, (int64_t)MIN((int128)at.line + reach + 1, lines)},
                                    {lines - seam, lines}};
    position own = {0, 0};
    self->vertices.count = 0;
    for (size_t k = 0; k < COUNT_OF(stretches); k++)
        for (own.line = MAX(own.line, MIN(stretches[k][0], lines - seam)); own.line < stretches[k][1];
             own.line++)
            for (own.offset = 0; own.offset < self->sweep->width; own.offset++)
                if (!consider_cell(self, own, at))
                    return false;
    cell here = order_cell(self->sweep, at);
    bool ok = chooses(self) || add_pairs(self, here, self->leaps.at, self->leaps.count, 0);
    for (size_t bit = 0; ok && bit < question->links.count; bit++)
        ok = add_pairs(self, here, &question->links.at[bit], 1, bit);
    return ok;
}

/* A vertex with no edge to be chosen comes and goes on the first line. */
static bool survey_graph(sweep_border *self) {
    const problem *question = self->question;
    size_t count = (size_t)question->vertices;
    uint32_t *last = self->last_lines = memory_new(self->ctx, count, sizeof *last);
    uint64_t *first = self->arrivals = memory_new(self->ctx, count, sizeof *first);
    if (!last || !first)
        return false;
    for (size_t k = 0; k < count; k++) {
        last[k] = chooses(self) ? 0 : (uint32_t)order_visit_of(self->sweep, (int64_t)k);
        first[k] = chooses(self) ? UINT32_MAX : last[k];
    }
    for (int64_t edge = 1; edge <= problem_edges(question)->rows; edge++) {
        const int64_t *ends = problem_edge_ends(question, edge);
        for (size_t side = 0; side < 2; side++) {
            uint32_t line = (uint32_t)order_visit_of(self->sweep, (chooses(self) ? edge : ends[!side]) - 1);
            last[ends[side] - 1] = MAX(last[ends[side] - 1], line);
            if (chooses(self))
                first[ends[side] - 1] = MIN(first[ends[side] - 1], line);
        }
    }
    for (size_t k = 0; k < count; k++)
        first[k] = MIN(first[k], last[k]) << 32 | k;
    qsort(first, count, sizeof *first, compare_uint64);
    return true;
}

static bool pass_line(sweep_border *self) {
    uint64_t line = (uint64_t)self->next_line++;
    size_t kept = 0;
    for (size_t k = 0; k < self->vertices.count; k++) {
        border_vertex own = self->vertices.at[k];
        if (!own.leaves)
            self->vertices.at[kept++] =
                (border_vertex){own.at, false, self->last_lines[own.at.row - 1] == line};
    }
    self->vertices.count = kept;
    while (self->arrived < (size_t)self->question->vertices && self->arrivals[self->arrived] >> 32 == line) {
        uint32_t vertex = (uint32_t)self->arrivals[self->arrived++];
        if (!LIST_PUSH(self->ctx, &self->vertices,
                       ((border_vertex){{vertex + 1, 1}, true, self->last_lines[vertex] == line})))
            return false;
    }
    return true;
}

static bool visit_graph(sweep_border *self, int64_t line) {
    if (!self->arrivals && !survey_graph(self))
        return false;
    if (line + 1 < self->next_line) {
        self->vertices.count = self->arrived = 0;
        self->next_line = 0;
    }
    while (self->next_line <= line)
        if (!pass_line(self))
            return false;
    int64_t row = order_visited_at(self->sweep, line) + 1;
    if (!chooses(self))
        return add_pairs(self, (cell){row, 1}, NULL, 0, 0);
    const int64_t *ends = problem_edge_ends(self->question, row);
    return add_pair(self, (cell){ends[0], 1}, (cell){ends[1], 1}, 0);
}

bool border_visit(sweep_border *self, position at) {
    self->pairs.count = 0;
    return context_ok(self->ctx) &&
           (self->question->model->on_graph ? visit_graph(self, at.line) : visit_board(self, at));
}

void border_free(sweep_border *self) {
    MEMORY_FREE_ALL(self->ctx, self->leaps.at, self->vertices.at, self->pairs.at, self->reached.at,
                    self->last_lines, self->arrivals);
}
