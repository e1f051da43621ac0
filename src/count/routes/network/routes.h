/* Routes in any direction and along any graph, with their rules, weights and goals.
 *
 * Without a circle, the nodes go in topological order. With circles, least costs come from Dijkstra's method
 * with a radix heap, and the tight arcs are the best routes. A map with no tally and no `steps` may need no
 * arcs at all (direct/direct.h): for least costs if all moves lead onwards, for sums if the moves and their
 * weights are fixed too, and breadth first from both ends if all moves are fixed, allowed everywhere and
 * equal in cost. `--method sweep` takes none of these shortcuts, and `--method matrix` asks for powers. */
#pragma once

#include "count/method.h"
#include "count/routes/network/unrolled.h"

/* Any measure. The method `sweep` takes no shortcut, and `matrix` and `recurrence` take powers. */
bool routes_plan(count_attempt *attempt);
count_ending routes_run(count_attempt *attempt, measured *found);

/* Only by a pass that stores no arcs. False if none applies, or on a failure. */
bool routes_run_directly(const count_attempt *attempt, measured *found);

/* The outcomes themselves, in order. Starts as {0}. */
typedef struct {
    route_totals totals;
    network net;
    unrolled routes;
} route_space;

/* With a score, only the best routes are left. `only_one` lets it drop some of those, if they are endlessly
 * many. Close it even after a failure. */
bool route_space_open(ways_context *ctx, const problem *question, duty_choice duties, bool only_one,
                      route_space *self);
void route_space_close(route_space *self);
