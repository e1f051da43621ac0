/* Outcomes in which no symbol repeats: a sweep that takes the set of used symbols as a direct index. */
#pragma once

#include "count/method.h"

/* Unless it is forced, it applies only if it fits in memory. */
bool subsets_plan(count_attempt *attempt);
count_ending subsets_run(count_attempt *attempt, measured *found);
void subsets_release(count_attempt *attempt);
