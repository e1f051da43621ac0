/* Finds the cells that an instance names. It is done for each edge, so all of it is inlined. */
#pragma once

#include "count/eliminate/factors/grounding.h"

static const char TOO_MANY_CELLS[] = "a rule reads too many cells";

/* The usual indices and arguments are read without the evaluator. */
static inline bool read_leaf(const lowered *node, const scope *at, int64_t *number) {
    if (node->kind == LOWERED_LOOP)
        *number = at->loops[node->index];
    else if (node->kind == LOWERED_CONSTANT && !node->constant.named)
        *number = node->constant.number;
    else if (node->kind == LOWERED_INDEX && node->uses & USES_ROW)
        *number = at->row;
    else
        return false;
    return true;
}

/* False for a fault. */
static inline bool read_value(const grounder *self, const lowered *node, const scope *at, value *result) {
    int64_t row, column = 1;
    const expr *culprit;
    result->named = false;
    if (node->kind == LOWERED_ELEMENT && read_leaf(node->operands[0], at, &row) &&
        (node->count == 1 || read_leaf(node->operands[1], at, &column))) {
        const array *items = self->question->bindings[node->index].array;
        if (!array_has(items, row, column))
            return false;
        *result = array_at(items, row, column);
        return true;
    }
    return read_leaf(node, at, &result->number) ||
           problem_evaluate(self->ctx, self->question, node->syntax, *at, result, &culprit) == FAULT_NONE;
}

static inline bool read_index(grounder *self, const lowered *node, const scope *at, int64_t *index) {
    value found = {0};
    bool sound = read_value(self, node, at, &found) && !found.named;
    *index = found.number;
    return sound || factors_decline(self->net, "an index faults");
}

/* NO_ID if it is missing. */
static inline uint32_t cell_at(const grounder *self, int64_t index) {
    if (index >= 1 && index <= self->question->rows)
        return (uint32_t)index - 1;
    cell wrapped = {index, 1};
    return problem_wrap(self->question, &wrapped) ? (uint32_t)wrapped.row - 1 : NO_ID;
}

static inline bool find_cells(grounder *self, const ground_site *site, const scope *at, uint32_t *cells,
                              bool *exists) {
    int64_t first, last;
    *exists = true;
    for (size_t k = 0; k < site->read_count; k++) {
        cells[k] = 0;
        if (site->reads[k].kind != READ_CELL)
            continue;
        const index_column *listed = &site->reads[k].listed;
        uint64_t row = listed->rows ? (uint64_t)at->loops[listed->loop] - 1 : 0;
        if (row < listed->rows)
            first = listed->first[row * listed->stride];
        else if (!read_index(self, site->reads[k].node->area->first[AXIS_ROWS], at, &first))
            return false;
        cells[k] = cell_at(self, first);
        *exists &= cells[k] != NO_ID;
    }
    for (size_t k = 0; k < site->area_count; k++) {
        if (!read_index(self, site->areas[k]->first[AXIS_ROWS], at, &first) ||
            !read_index(self, site->areas[k]->last[AXIS_ROWS], at, &last))
            return false;
        *exists &= last < first || (cell_at(self, first) != NO_ID && cell_at(self, last) != NO_ID);
    }
    return true;
}

/* The cells of an area that exists: some neighbours, or else a run of indices. */
typedef struct {
    const uint32_t *neighbours;
    int64_t first;
    size_t count;
} cell_run;

static inline bool find_run(grounder *self, const cell_area *area, const scope *at, cell_run *run) {
    const problem *question = self->question;
    int64_t first = at->row, last;
    *run = (cell_run){NULL, 1, (size_t)question->rows};
    if (area->shape == AREA_WHOLE)
        return true;
    if (area->shape == AREA_RECTANGLE) {
        if (!read_index(self, area->first[AXIS_ROWS], at, &first) ||
            !read_index(self, area->last[AXIS_ROWS], at, &last))
            return false;
        *run = (cell_run){NULL, first, last < first ? 0 : (size_t)MIN((int128)last - first + 1, INT64_MAX)};
        return run->count <= self->most_work || factors_decline(self->net, TOO_MANY_CELLS);
    }
    if (!question->neighbours || area->leap_count)
        return factors_decline(self->net, "a rule reads `around` in a sequence");
    if (area->centre[AXIS_ROWS] && !read_index(self, area->centre[AXIS_ROWS], at, &first))
        return false;
    run->count = 0;
    if (first >= 1 && first <= question->vertices)
        *run = (cell_run){question->neighbours + question->neighbour_ends[first - 1], 0,
                          question->neighbour_ends[first] - question->neighbour_ends[first - 1]};
    return true;
}

static inline uint32_t run_cell(const grounder *self, const cell_run *run, size_t k) {
    return run->neighbours ? run->neighbours[k] - 1 : cell_at(self, run->first + (int64_t)k);
}
