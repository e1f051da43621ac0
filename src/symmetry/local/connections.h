/* The part of a local form that tells what hangs together: its graph, and the totals that ask about it. Each
 * function returns false after a failure, and also once the form is unfit. */
#pragma once

#include "symmetry/local/form.h"

/* With `choose`: makes the board's edges the variables. */
bool connections_list_edges(local_form *form);

/* Whether it is the rule that makes the edges a forest, a tree, a path or a cycle. */
bool connections_is_shape(const problem *question, const rule *stated);
bool connections_add_shape(local_form *form);

/* Fills in the last total, whose read is `components` or `joined`. */
bool connections_add_total(local_form *form);

/* Lowers the bounds of such totals to what the rules allow. */
bool connections_tighten(local_form *form);
