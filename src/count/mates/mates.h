/* The method `mates`, for `choose` on any graph; docs/methods.md says what it takes.
 *
 * The edges are decided one at a time, and a state gives each vertex of the frontier a slot of 2 to 6 bits.
 * For paths and cycles, a slot says that the vertex has no edge yet, or can take no more, or names its mate:
 * the other end of its strand. An edge then flips bits that are looked up from the slots at its two ends.
 * `cycles` needs only the degrees. For trees, forests and connected sets, a slot names the vertex of its
 * component that leaves the frontier last, and an edge renames one component, a word at a time. An exact
 * count gains a word when it needs one, so it takes a single sweep.
 *
 * The vertices are finished in the cheapest of these orders, which is the same on every machine: as numbered,
 * breadth first, subtree by subtree, and those of a beam search. The beam widens while the search costs a
 * small share of the sweep.
 *
 * The determinant for spanning trees factors the Laplacian within its band. A modulus that shares a factor
 * with a pivot costs as much as an exact answer. */
#pragma once

#include "count/method.h"

bool mates_plan(count_attempt *attempt);
count_ending mates_run(count_attempt *attempt, measured *found);
void mates_release(count_attempt *attempt);
