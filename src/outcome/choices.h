/* A sequence, a board or a tiling as one choice at each cell of the sweep, so that outcomes are ordered as
 * their choices are in a dictionary. A choice is a symbol's place in the list, or one of tiling.h. */
#ifndef WAYS_OUTCOME_CHOICES_H
#define WAYS_OUTCOME_CHOICES_H

#include "compile/diagram.h"
#include "outcome/tiling.h"

typedef struct {
    const outcome_form *form;
    tiler *tiles; /* or NULL */
    order sweep;
    machine *rules;
    diagram *states;
    bool has_totals;
    uint32_t *kinds; /* of each step, plus 1; 0 until it is met */
    transition_list sorted;
} choice_graph;

/* The form has at least one cell. It and the tiler outlive the graph. */
choice_graph *choices_new(const outcome_form *form, tiler *tiles);
void choices_free(choice_graph *choices);

/* The choices that a state has at the sweep's cell number `step`, in order. Valid until the next call. */
bool choices_from(choice_graph *choices, size_t step, uint32_t state, transitions *out);

/* Sets *open to false if the state surely cannot be finished from cell number `step` on. Past the last cell
 * it is finished, and the call fails if it carries a fault. */
bool choices_enter(choice_graph *choices, size_t step, uint32_t state, bool *open);

/* If memory ran out, and for the number of states rather than the length, names the rule to blame. */
void choices_blame(const choice_graph *choices);

#endif
