/* Depth-first search over bit sets, for states that hardly merge; docs/methods.md says what it takes.
 *
 * The rules become an exact cover with conflicts (form/form.h). The members of a count are put in groups in
 * which any two conflict, so for n queens the items turn out to be the rows. A choice that no rule sees, such
 * as `empty` or a 1 by 1 filler, is left out, and its cell need not be covered.
 *
 * Probes estimate four fixed orders of the items (packed.h), and branching on the item with the fewest
 * options (walk.h), which costs more for each step but suits a sudoku. The fastest is taken.
 *
 * When `list` is stuck in the trellis for a few milliseconds, the search takes turns with it. At each cell it
 * tries the symbols or tiles in order, and keeps one only if the outcome can still be finished. */
#pragma once

#include "count/method.h"

bool search_plan(count_attempt *attempt);

/* The same, but it applies only if it would end within `ceiling` seconds, and reads the rules for about
 * `allowance` at most. If that was too little, it sets plan.at_least. */
bool search_plan_within(count_attempt *attempt, double ceiling, double allowance);

/* Whether pieces slide along diagonals. Those leave the most states, so a search may be over before a sweep
 * has set out. */
bool search_goes_first(const problem *question);

/* Whether the rules look as if their states would hardly merge: it goes first, several totals are kept at
 * once, or most cells are tied to each other. It takes microseconds, and only decides when the search is
 * weighed. */
bool search_suits(const problem *question);

count_ending search_run(count_attempt *attempt, measured *found);
void search_release(count_attempt *attempt);
