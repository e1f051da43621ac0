/* The cells on which a rule's value at one place can depend. */
#pragma once

#include "lower/lowered.h"

/* Whether it reads cells only by naming them, also inside functions with a `for`. A rule that reads all of
 * `x`, a `total`, a pattern or a carried definition does not. */
bool rule_names_its_cells(const lowered_rule *checked);

/* As evaluate_rule_cells, but with the cells of the terms of those functions too. */
bool rule_named_cells(ways_context *ctx, const problem *question, const lowered_rule *checked, scope at,
                      bool *applies, cell_list *cells);

/* Moves `at`, which starts at row 0, on to the next place of a rule over these axes. False after the last. */
static inline bool rule_next_place(const problem *question, unsigned indices, scope *at) {
    int64_t rows = indices & USES_ROW ? question->rows : 1;
    int64_t columns = indices & USES_COLUMN ? question->columns : 1;
    if (at->row && at->column < columns) {
        at->column++;
    } else {
        at->row++;
        at->column = 1;
    }
    return at->row <= rows && columns > 0;
}
