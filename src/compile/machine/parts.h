/* The inside of a machine. */
#pragma once

#include "compile/machine/deferred.h"
#include "compile/machine/step/choices.h"

typedef struct expander expander;

struct machine {
    residual_set rules;
    field_table fields;
    step_table steps;
    deriver *deriver;
    expander *expander;

    intern_table prices;
    size_t statistic_field; /* or 0 */
    tally total;
    deferral deferred;
    size_t tally_field;     /* or 0 */
    word_list total_fields; /* those whose totals may go out of reach */
    bool all_different;
};

/* tally.c: if a total is worth keeping out of the states, leaves its residual only what the cells add. */
void tally_choose(machine *self, const machine_options *options);

/* expand.c */
expander *expander_new(ways_context *ctx);
void expander_free(ways_context *ctx, expander *self);
