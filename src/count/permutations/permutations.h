/* Sequences in which no symbol repeats, and boards of rooks or bishops, counted without the set of used
 * symbols or lines. form.h lists the shortcuts.
 *
 * Forbidden places are listed a run of symbols at a time, and once for all cells if the rule sees only x[i] -
 * i. A cell with one symbol left is taken out, with that symbol. The other places fall into parts that share
 * no cell and no symbol. The rook numbers of a path or a cycle come from doubling, those of nested sets from
 * a recurrence, and any others from a sweep over the sets of open symbols. */
#pragma once

#include "count/method.h"

/* Unless it is forced, it applies only if it fits in memory and should beat `subsets`. */
bool permutations_plan(count_attempt *attempt);
count_ending permutations_run(count_attempt *attempt, measured *found);
void permutations_release(count_attempt *attempt);
