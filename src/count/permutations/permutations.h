/* Sequences in which no symbol repeats, counted without the set of used symbols. form.h lists the shortcuts.
 */
#pragma once

#include "count/method.h"

/* Unless it is forced, it applies only if it fits in memory and should beat `subsets`. */
bool permutations_plan(count_attempt *attempt);
count_ending permutations_run(count_attempt *attempt, measured *found);
void permutations_release(count_attempt *attempt);
