/* What the files that read a model for the rooted pass share. Their functions return false, with no failure,
 * if the model is not of that kind after all. */
#pragma once

#include "lower/columns/columns.h"

enum { MOST_ROOTED_SYMBOLS = 8 };

/* Names under which nothing but constants has a value. */
static inline column_scope scope_of_constants(void) {
    return (column_scope){{NO_ID, NO_ID}, .next_loop = NO_ID, .step = {NO_ID, NO_ID}};
}

static inline column_id column_of_symbol(column_set *columns, const problem *question, size_t symbol) {
    return column_constant(columns, column_encode(question->symbols.at[symbol]));
}

/* What a cell with each symbol adds to a sum, to a count, or to the cells of `components`. */
static inline bool find_shares(column_set *columns, const problem *question, const lowered *read,
                               int64_t *shares) {
    const column_scope names = scope_of_constants();
    if (read->set && (read->set->array != SIZE_MAX || read->set->uses))
        return false;
    for (size_t k = 0; k < question->symbols.count; k++) {
        column_id share = column_of_symbol(columns, question, k);
        share = read->set ? column_member(columns, share, read->set, &names) : share;
        if (share == NO_ID || (shares[k] = column_evaluate(columns, share, 1).at[0]) < COLUMN_LEAST_INTEGER)
            return false;
    }
    return true;
}
