/* The tables of an elimination, kept for one purpose; or the finding that the trellis serves it better. */
#pragma once

#include "count/eliminate/sparse/choice.h"
#include "outcome/form.h"

typedef enum { TO_LIST, TO_RANK, TO_SHOW, TO_DRAW, PURPOSES } purpose;

/* Starts as {0}. */
typedef struct {
    enum { UNDECIDED, BY_TRELLIS, BY_TABLES } way;
    schedule plan;
    sparse_choice sparse;
    bool sweeps;
    table_pass passes[2]; /* the second is exact, for the draws that reals leave in doubt */
    sparse_sweep *swept[2];
} kept_tables;

/* The pass: of merits, but of whole numbers to rank, and of reals to draw. It is pinned to list or to rank.
 * NULL if the trellis is to be used, or on a failure, after which it may be asked again. */
table_pass *kept_tables_open(const outcome_form *form, purpose aim, kept_tables *self);
void kept_tables_close(ways_context *ctx, kept_tables *self);

/* As pass_descend, but never unsure. */
bool kept_tables_descend(kept_tables *self, dice *thrown, uint32_t *symbols);
