/* The source of a filling's trellis: the machine's choices at each cell, in the order that ranks follow. */
#pragma once

#include "outcome/filling/tiling.h"
#include "trellis/cells.h"

typedef struct {
    cell_source cells; /* it owns the machine and the diagram; a problem without cells has neither */
    const outcome_form *form;
    tiler *tiles; /* or NULL */
    order sweep;
    bool has_totals;
    transition_list sorted;
    forecast ahead;
} choice_source;

/* The form and the tiler outlive the source. Close it even after a failure. */
bool choices_open(const outcome_form *form, tiler *tiles, choice_source *choices);
void choices_close(choice_source *choices);

/* If memory ran out, and for the number of states rather than the length, names the rule to blame. Returns
 * false. */
bool choices_blame(const choice_source *choices);
