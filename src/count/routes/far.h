/* The count of paths on a very long map whose lines repeat. */
#pragma once

#include "compile/repeat/zones.h"
#include "count/chain/chain.h"
#include "count/method.h"
#include "count/routes/map/view.h"

/* The problem has cells. If the plan does not apply, *obstacle may tell what keeps the lines from repeating.
 */
bool paths_far_plan(const paths_view *view, const count_options *options, count_plan *plan, span *obstacle);

/* The plan applies. *seen gets the marks of all the cells. */
bool paths_count_far(const paths_view *view, const count_options *options, mpz_t answer, unsigned *seen);

/* Term k is the count when lines first to end - 1 of `body`, which lie in a repeating zone, are replaced by
 * k times the `lines` lines that begin there; `lines` is a whole number of periods, and divides the body.
 * By columns, moves that go left slant the lines: the zone must then go on past the body for
 * rows - 1 times the furthest that a move goes left. It warns of a missing start or end. */
chain *paths_chain(ways_context *ctx, const problem *question, const order *sweep, zone body, int64_t lines,
                   uint64_t modulus);
