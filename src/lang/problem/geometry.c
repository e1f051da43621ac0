/* Where things are on a board: places, wrapping and attacks. */
#include "base/modular.h"
#include "lang/problem/builder.h"

#include <inttypes.h>
#include <stdlib.h>

int compare_cells(const void *left, const void *right) {
    const cell *a = left, *b = right;
    return a->row != b->row ? (a->row > b->row) - (a->row < b->row)
                            : (a->column > b->column) - (a->column < b->column);
}

void cells_sort(cell_list *cells) {
    if (cells->count < 2)
        return;
    qsort(cells->at, cells->count, sizeof *cells->at, compare_cells);
    size_t kept = 1;
    for (size_t k = 1; k < cells->count; k++)
        if (compare_cells(&cells->at[k], &cells->at[kept - 1]) != 0)
            cells->at[kept++] = cells->at[k];
    cells->count = kept;
}

static bool on_characters(ways_context *ctx, const problem *question, const place *where, scope at,
                          bool *inside) {
    const model *parsed = question->model;
    const array *map = question->bindings[parsed->map].array;
    if (!map)
        return model_fail_unset(ctx, parsed, parsed->map);
    if (at.row < 1 || at.row > map->rows || at.column < 1 || at.column > map->columns)
        return fail_at(ctx, WAYS_INVALID, where->where,
                       "this reads outside the map `%s`, which is %" PRId64 " by %" PRId64
                       "\nit must cover all %" PRId64 " by %" PRId64 " cells",
                       parsed->parameters.at[parsed->map].name, map->rows, map->columns, question->rows,
                       question->columns);
    value shown = array_at(map, at.row, at.column);
    *inside = false;
    for (size_t k = 0; k < where->characters.count; k++)
        *inside |= value_equal(shown, value_of_character(where->characters.codes[k]));
    return true;
}

bool problem_in_place(ways_context *ctx, const problem *question, const place *where, scope at,
                      bool *inside) {
    int64_t row, column, truth;
    switch (where->kind) {
    case PLACE_AT:
        if (!problem_integer(ctx, question, where->row, at, &row) ||
            !problem_integer(ctx, question, where->column, at, &column))
            return false;
        *inside = row == at.row && column == at.column;
        return true;
    case PLACE_WHERE:
        if (!problem_integer(ctx, question, where->condition, at, &truth))
            return false;
        *inside = truth != 0;
        return true;
    case PLACE_ON:
        return on_characters(ctx, question, where, at, inside);
    case PLACE_ANYWHERE:
        break;
    }
    *inside = true;
    return true;
}

/* A cell that faults is left to be tested, since a board without cells never asks. */
bool build_blocked(builder *build) {
    problem *question = build->question;
    for (size_t k = 0; k < question->model->blocked.count; k++) {
        const place *line = &question->model->blocked.at[k];
        cell at = {0};
        bool fixed = line->kind == PLACE_AT &&
                     problem_try_integer(build->ctx, build->question, line->row, (scope){0}, &at.row) &&
                     problem_try_integer(build->ctx, build->question, line->column, (scope){0}, &at.column);
        if (fixed ? !LIST_PUSH(build->ctx, &question->blocked_cells, at)
                  : !LIST_PUSH(build->ctx, &question->blocked_tests, line))
            return false;
    }
    cells_sort(&question->blocked_cells);
    return true;
}

/* Every line is evaluated, so that whether a fault is seen does not depend on their order. */
bool problem_blocked(ways_context *ctx, const problem *question, cell at, bool *blocked) {
    const cell_list *fixed = &question->blocked_cells;
    *blocked = fixed->count > 0 && bsearch(&at, fixed->at, fixed->count, sizeof at, compare_cells);
    for (size_t k = 0; k < question->blocked_tests.count; k++) {
        bool inside = false;
        if (!problem_in_place(ctx, question, question->blocked_tests.at[k],
                              (scope){.row = at.row, .column = at.column}, &inside))
            return false;
        *blocked |= inside;
    }
    return true;
}

static bool wrap_index(int128 index, int64_t size, bool wraps, int64_t *wrapped) {
    if (index < 1 || index > size) {
        if (!wraps || size == 0)
            return false;
        index %= size;
        index += index < 1 ? size : 0;
    }
    *wrapped = (int64_t)index;
    return true;
}

static bool step_from(const problem *question, cell *at, int64_t down, int64_t right) {
    const model *parsed = question->model;
    return wrap_index((int128)at->row + down, question->rows, parsed->wrap_rows, &at->row) &&
           wrap_index((int128)at->column + right, question->columns, parsed->wrap_columns, &at->column);
}

bool problem_wrap(const problem *question, cell *at) {
    return step_from(question, at, 0, 0);
}

bool problem_attacked(ways_context *ctx, const problem *question, const attack *attacks, size_t count,
                      cell from, cell_list *reached) {
    reached->count = 0;
    if (question->neighbours && from.row >= 1 && from.row <= question->vertices)
        for (size_t k = question->neighbour_ends[from.row - 1]; k < question->neighbour_ends[from.row]; k++)
            if (!LIST_PUSH(ctx, reached, (cell){question->neighbours[k], 1}))
                return false;
    for (const attack *next = attacks; count > 0; next++, count--) {
        for (cell at = from; step_from(question, &at, next->down, next->right);) {
            bool blocked;
            if (next->slides && compare_cells(&at, &from) == 0)
                break;
            if (!problem_blocked(ctx, question, at, &blocked) || (!blocked && !LIST_PUSH(ctx, reached, at)))
                return false;
            if (!next->slides)
                break;
        }
    }
    if (!question->neighbours)
        cells_sort(reached);
    return true;
}
