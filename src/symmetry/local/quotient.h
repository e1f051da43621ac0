/* The shorter model of fixed.c, while it is being written. */
#pragma once

#include "symmetry/group/renamings.h"
#include "symmetry/local/form.h"

/* An input table of it. */
typedef struct {
    LIST(int64_t) numbers;
    size_t columns;
} input_table;

typedef struct {
    ways_context *ctx;
    const local_form *form;
    const motion_group *group;
    motion moved;
    const renaming *renamed;
    /* For each of the form's variables: its orbit, and the moves that lead there from the first. */
    uint32_t *orbits, *phases;
    word_list lengths; /* of the orbits */
    word_list starts;  /* the shorter model's variable for the first of each orbit, from 0 */
    size_t variables, values;
    clause_table clauses; /* over those variables; the clauses of the totals all have the role 0 */
    literal_list literals;
    LIST(input_table) tables;
    text rules, statistic;
} quotient;

/* Its name is t and its number. Valid until the next is added. */
static inline input_table *quotient_add_table(quotient *self, size_t columns) {
    return LIST_PUSH(self->ctx, &self->tables, (input_table){.columns = columns})
               ? &self->tables.at[self->tables.count - 1]
               : NULL;
}

/* cover.c: for a model that asks what hangs together. Writes its graph, and the rules and totals about that.
 */
bool quotient_write_cover(quotient *self);
