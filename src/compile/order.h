/* The order in which a sweep visits the cells: line by line, where a line is a row or a column. Lines and
 * offsets count from 0. A sequence has lines of one cell. */
#pragma once

#include "lower/lowered.h"

typedef struct {
    bool by_columns;
    int64_t lines, width;
    bool lines_wrap, offsets_wrap;
    /* A graph's cells may be visited in another order than that of their lines. Then these are the line of
     * each visit and the visit of each line, and the positions of steps and of terms count visits. */
    const uint32_t *visited, *visits;
} order;

typedef struct {
    int64_t line, offset;
} position;

static inline order order_of(const problem *question, bool by_columns) {
    const model *parsed = question->model;
    return by_columns ? (order){true, question->columns, question->rows, parsed->wrap_columns,
                                .offsets_wrap = parsed->wrap_rows}
                      : (order){false, question->rows, question->columns, parsed->wrap_rows,
                                .offsets_wrap = parsed->wrap_columns};
}

/* The order that ranks follow: along the long side. */
static inline order order_of_outcomes(const problem *question) {
    return order_of(question,
                    question->model->family != FAMILY_SEQUENCE && question->rows < question->columns);
}

static inline int64_t order_visit_of(const order *sweep, int64_t line) {
    return sweep->visits ? sweep->visits[line] : line;
}

static inline int64_t order_visited_at(const order *sweep, int64_t visit_index) {
    return sweep->visited ? sweep->visited[visit_index] : visit_index;
}

static inline cell order_cell(const order *sweep, position at) {
    return sweep->by_columns ? (cell){at.offset + 1, at.line + 1} : (cell){at.line + 1, at.offset + 1};
}

/* Where the sweep stands after so many cells. */
static inline position order_after(const order *sweep, int64_t cells) {
    return (position){cells / sweep->width, cells % sweep->width};
}

static inline position order_position(const order *sweep, cell at) {
    return sweep->by_columns ? (position){at.column - 1, at.row - 1} : (position){at.row - 1, at.column - 1};
}

static inline position order_leap(const order *sweep, attack leap) {
    return sweep->by_columns ? (position){leap.right, leap.down} : (position){leap.down, leap.right};
}

static inline bool position_before(position a, position b) {
    return a.line != b.line ? a.line < b.line : a.offset < b.offset;
}

/* For qsort: of positions, or of structures that begin with one. */
static inline int compare_positions(const void *left, const void *right) {
    position a = *(const position *)left, b = *(const position *)right;
    return position_before(b, a) - position_before(a, b);
}
