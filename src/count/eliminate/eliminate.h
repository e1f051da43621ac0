/* Elimination: the rules become small tables, which are joined two at a time in a searched order. It serves
 * graphs, and sequences whose rules tie cells that are far apart.
 *
 * Instances that are alike share a table. A count or a sum over around(v), and a long min, max, xor,
 * distinct, any or all, is a chain of helper variables with only the values that the rules tell apart: two
 * for `>= 1`, three for `% 3`. One total over the whole graph is the tally, in which each entry is a
 * polynomial, and further ones are chains. A sum as a weight or an average is a choice of just one of its
 * terms. With `choose`, the cells are the edges; on a forest whose rules on degrees are the same at every
 * vertex, each edge also carries a count of its parent's chosen edges, so that every table is over two edges.
 *
 * The first order is the better of least degree and breadth first. Annealing then rearranges the joins, for a
 * share of the time that they would take and a few seconds at most. If the tables would still be slow, a
 * sparse sweep is tried (sparse/course.h), in which states that differ by a renaming of the symbols are one.
 *
 * A sample goes down the kept tables, and floating point makes a choice only where its error cannot change
 * it. `list`, `rank` and `unrank` fix the vertices one by one, and redo the joins above each. They use the
 * trellis instead on a small graph, and where a count takes the sparse sweep. */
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
