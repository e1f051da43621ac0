/* The method for paths between two cells on the border, and for cycles, on a flat board with no other rules.
 * Strands cannot cross there, so a state is a Motzkin word, which is its own index. Iwashita, Nakazawa,
 * Kawahara, Uno and Minato count so in "Efficient computation of the number of paths in a grid graph with
 * minimal perfect hash functions" (2013). docs/methods-motzkin.md tells how it runs in vectors here. */
#pragma once

#include "count/method.h"

/* Unless the method is forced, its plan applies only where no other is likely to be faster. */
bool motzkin_plan(count_attempt *attempt);
count_ending motzkin_run(count_attempt *attempt, measured *found);
void motzkin_release(count_attempt *attempt);
