/* The source of a filling's trellis: the machine's choices at each cell, in the order that ranks follow. */
#pragma once

#include "outcome/filling/tiling.h"
#include "trellis/best.h"
#include "trellis/weighted.h"

typedef struct {
    cell_source cells; /* it owns the machine and the diagram; a problem without cells has neither */
    const outcome_form *form;
    tiler *tiles; /* or NULL */
    order sweep;
    word_list visited;
    bool has_totals, by_weight;
    transition_list sorted;
    word_list sorted_prices;
    forecast ahead;
    best_source *best; /* with a goal, it stands between the cells and the outcomes */
    weighted_source weighted;
    trellis_source *outermost; /* NULL until it is open */
} choice_source;

/* The form and the tiler outlive the source. With a goal it has only the best outcomes, and keeps about
 * `allowance` bytes of their scores. With `any_order`, that of the outcomes need not be the ranks'. Close it
 * even after a failure. */
bool choices_open(const outcome_form *form, tiler *tiles, bool by_weight, bool any_order, size_t allowance,
                  choice_source *choices);
void choices_close(choice_source *choices);

/* If memory ran out, and for the number of states rather than the length, names the rule to blame. Returns
 * false. */
bool choices_blame(const choice_source *choices);
