/* Elimination: the rules become small tables, which are joined two at a time in a searched order. It serves
 * graphs, and sequences whose rules tie cells that are far apart. */
#pragma once

#include "count/method.h"

/* The plan follows a greedy order, unless the method is forced; eliminate_refine searches for a better one.
 * One that is too wide for the memory does not apply, but has its width. */
bool eliminate_plan(count_attempt *attempt);
bool eliminate_refine(count_attempt *attempt);
count_ending eliminate_run(count_attempt *attempt, measured *found);
void eliminate_release(count_attempt *attempt);

/* For a plan that has a width: whether it is also narrow in the order of the cells. False on a failure too.
 */
bool eliminate_is_banded(const count_attempt *attempt);

/* Records that a plan which has a width is too wide, and returns false. */
bool eliminate_refuse(const count_attempt *attempt);
