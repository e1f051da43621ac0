#include "count/routes/map/place.h"

#include "base/table/search.h"
#include "lower/columns/pieces.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS_PER_POLL = 1 << 16 };

/* A condition is worth columns of its own from so many cells, in rows of this length. */
enum { FEWEST_CELLS_IN_LANES = 1 << 10, SHORTEST_ROW_IN_LANES = 16 };

static bool list_cell(const paths_view *view, region *area, cell at) {
    return !paths_on_map(view->question, at) || LIST_PUSH(view->ctx, &area->cells, at);
}

/* The array of `(i, j) in ARRAY`, or NULL. */
static const array *pairs_of(const problem *question, const lowered *condition) {
    if (condition->kind != LOWERED_MEMBER || condition->count != AXES || condition->set->array == SIZE_MAX)
        return NULL;
    for (board_axis along = 0; along < AXES; along++)
        if (condition->operands[along]->kind != LOWERED_INDEX ||
            condition->operands[along]->uses != axis_flag(along))
            return NULL;
    const array *pairs = question->bindings[condition->set->array].array;
    return pairs && pairs->integers && pairs->columns == 2 ? pairs : NULL;
}

static bool list_pairs(const paths_view *view, region *area, const array *pairs) {
    for (int64_t k = 0; k < pairs->rows; k++)
        if (!list_cell(view, area, (cell){pairs->integers[2 * k], pairs->integers[2 * k + 1]}))
            return false;
    if (area->cells.count)
        qsort(area->cells.at, area->cells.count, sizeof(cell), compare_cells);
    return true;
}

bool region_open(const paths_view *view, const place *where, const int64_t *loops, cell otherwise,
                 region *area) {
    *area = (region){.kind = REGION_CELLS, .where = where, .loops = loops};
    if (!where)
        return list_cell(view, area, otherwise);
    cell at;
    scope nowhere = {.loops = loops, .row = 0, .column = 0};
    if (where->kind == PLACE_AT && paths_try_integer(view, where->row, nowhere, &at.row) &&
        paths_try_integer(view, where->column, nowhere, &at.column))
        return list_cell(view, area, at);
    if (where->kind != PLACE_WHERE) {
        /* A table of integers has no rows of characters, so `on` tests it a cell at a time. */
        const model *parsed = view->question->model;
        bool by_rows =
            where->kind == PLACE_ON && parsed->parameters.at[parsed->map].kind == PARAMETER_CHARACTERS;
        area->kind = where->kind == PLACE_ANYWHERE ? REGION_ALL : by_rows ? REGION_CHARACTERS : REGION_ANY;
        return context_ok(view->ctx);
    }
    const array *pairs = pairs_of(view->question, lowered_of(where->condition));
    if (pairs)
        return list_pairs(view, area, pairs);
    unsigned uses = lowered_of(where->condition)->uses;
    area->kind = !(uses & USES_COLUMN) ? REGION_ROWS : !(uses & USES_ROW) ? REGION_COLUMNS : REGION_ANY;
    return true;
}

void region_close(ways_context *ctx, region *area) {
    LIST_FREE(ctx, &area->cells);
    memory_free(ctx, area->columns);
    columns_free(area->set);
    area->columns = NULL;
    area->set = NULL;
}

size_t region_first_from(const region *area, int64_t row) {
    return LOWER_BOUND(k, area->cells.count, area->cells.at[k].row < row);
}

static bool fill_characters(const paths_view *view, const region *area, const region_query *query,
                            uint8_t *inside) {
    uint8_t table[ASCII_SIZE] = {0};
    const character_list *list = &area->where->characters;
    for (size_t k = 0; k < list->count; k++)
        if (list->codes[k] < ASCII_SIZE)
            table[list->codes[k]] = 1;
    size_t width = (size_t)view->question->columns, known = MIN(width, query->code_count);
    const uint32_t *codes = query->codes;
    for (size_t k = 0; k < known; k++)
        inside[k] =
            codes[k] < ASCII_SIZE ? table[codes[k]] : characters_have(&area->where->characters, codes[k]);
    for (size_t k = known; k < width; k++) {
        inside[k] = 0;
        if (!(query->marks[k] & query->excused))
            return fail_at(view->ctx, WAYS_INVALID, area->where->where,
                           "this reads outside the map, at (%" PRId64 ", %zu)\n"
                           "give `paths` the same sizes as the map",
                           query->row, k + 1);
    }
    return true;
}

/* Whether the condition has columns, which are then bound to the row. */
static bool bind_row(const paths_view *view, region *area, int64_t row) {
    const problem *question = view->question;
    if (!area->set) {
        if (area->where->kind != PLACE_WHERE || lowered_of(area->where->condition)->uses & USES_LOOP ||
            question->columns < SHORTEST_ROW_IN_LANES ||
            question->rows < FEWEST_CELLS_IN_LANES / question->columns ||
            !(area->set = columns_new(view->ctx, question)))
            return false;
        column_scope names = {
            {column_variable(area->set, AXIS_ROWS), column_variable(area->set, AXIS_COLUMNS)},
            .next_loop = NO_ID};
        area->holds = column_and(area->set, column_constant(area->set, 1),
                                 column_of(area->set, lowered_of(area->where->condition), &names));
    }
    column_bind_all(area->set, AXIS_ROWS, row);
    return area->holds != NO_ID;
}

/* False if a cell may fault. */
static bool fill_lanes(region *area, int64_t first, size_t lanes, uint8_t *inside) {
    column_bind(area->set, AXIS_COLUMNS, column_counting_up(first + 1, lanes));
    column_values held = column_evaluate(area->set, area->holds, lanes);
    for (size_t k = 0; k < lanes; k++)
        inside[k] = column_lane(&held, k) == 1;
    return held.least >= 0;
}

/* *sound is cleared if a cell faults, even an excused one. */
static bool fill_cell_by_cell(const paths_view *view, const region *area, const region_query *query,
                              int64_t first, int64_t end, uint8_t *inside, bool *sound) {
    for (int64_t k = first; k < end; k++) {
        scope at = {.loops = area->loops, .row = query->row, .column = k + 1};
        int64_t truth;
        bool holds;
        if (area->where->kind == PLACE_WHERE && paths_try_integer(view, area->where->condition, at, &truth)) {
            holds = truth;
        } else {
            *sound = false;
            if (!paths_in_place(view, area->where, at, query->marks[k] & query->excused, &holds))
                return false;
        }
        inside[k] = holds;
    }
    return true;
}

static bool fill_by_blocks(const paths_view *view, region *area, const region_query *query, uint8_t *inside,
                           bool *sound) {
    bool in_lanes = bind_row(view, area, query->row);
    *sound = true;
    for (int64_t first = 0, end; first < view->question->columns; first = end) {
        end = MIN(first + COLUMN_LANES, view->question->columns);
        if (!(in_lanes && fill_lanes(area, first, (size_t)(end - first), inside + first)) &&
            !fill_cell_by_cell(view, area, query, first, end, inside, sound))
            return false;
        if (end % COLUMNS_PER_POLL == 0 && !context_poll(view->ctx, "reading the moves", -1))
            return false;
    }
    return context_ok(view->ctx);
}

static bool fill_row(const paths_view *view, region *area, const region_query *query, uint8_t **buffer) {
    if (area->kind == REGION_CHARACTERS)
        return fill_characters(view, area, query, *buffer);
    if (area->kind == REGION_CELLS) {
        memset(*buffer, 0, (size_t)view->question->columns);
        for (size_t k = region_first_from(area, query->row);
             k < area->cells.count && area->cells.at[k].row == query->row; k++)
            (*buffer)[area->cells.at[k].column - 1] = 1;
        return true;
    }
    bool sound;
    if (!fill_by_blocks(view, area, query, *buffer, &sound))
        return false;
    if (area->kind == REGION_COLUMNS && sound) {
        area->columns = *buffer;
        *buffer = NULL;
    }
    return true;
}

/* Whether the whole row is known to be inside, or known to be outside. */
static bool is_uniform(const paths_view *view, region *area, int64_t row, bool *holds) {
    *holds = area->kind == REGION_ALL;
    if (area->kind == REGION_ROWS) {
        int64_t truth;
        bool sound = paths_try_integer(view, area->where->condition,
                                       (scope){.loops = area->loops, .row = row, .column = 1}, &truth);
        *holds = truth;
        return sound;
    }
    if (area->kind == REGION_ANY && bind_row(view, area, row)) {
        int64_t width = view->question->columns;
        column_piece whole = column_piece_at(area->set, area->holds, AXIS_COLUMNS, 1, width, 0);
        *holds = whole.otherwise;
        return whole.last == width && whole.otherwise >= 0;
    }
    if (area->kind != REGION_CELLS)
        return *holds;
    size_t first = region_first_from(area, row);
    return first == area->cells.count || area->cells.at[first].row != row;
}

bool region_row(const paths_view *view, region *area, const region_query *query, uint8_t **buffer,
                const uint8_t **inside) {
    bool holds;
    if (is_uniform(view, area, query->row, &holds)) {
        *inside = holds ? query->everywhere : NULL;
        return context_ok(view->ctx);
    }
    if (!area->columns) {
        if (!*buffer)
            *buffer = memory_new(view->ctx, (size_t)view->question->columns, 1);
        if (!*buffer || !fill_row(view, area, query, buffer))
            return false;
    }
    *inside = area->columns ? area->columns : *buffer;
    return true;
}
