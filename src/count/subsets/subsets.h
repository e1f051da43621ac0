/* Outcomes in which no symbol repeats: a sweep that takes the set of used symbols as a direct index.
 *
 * The sets of one size lie in rows, one for each value of their high bits. Taking a high bit adds a whole row
 * to another. Taking a low bit moves the numbers within a row, which counts without weights do by vector
 * shuffles where the CPU has AVX2. Threads share the rows. */
#pragma once

#include "count/method.h"

/* Unless it is forced, it applies only if it fits in memory. */
bool subsets_plan(count_attempt *attempt);
count_ending subsets_run(count_attempt *attempt, measured *found);
void subsets_release(count_attempt *attempt);
