/* Counts with tallies: each node has a box of counts, and a move adds one box to another, shifted. */
#pragma once

#include "count/lanes/course.h"

/* How often each shortcut was taken. */
typedef struct {
    size_t windows, multiples, turns;
} box_shortcuts;

/* For a course that is costed and not hopeless: about how many numbers the pass will add, and the most in a
 * layer. Also how many of those additions can be of numbers that are not 0. */
typedef struct {
    double work, numbers, reached_work;
} box_costs;

box_costs boxes_estimate(const course *route);

/* False if the rules on the tallies may fault, or the memory is too short; or on a failure. */
bool boxes_count(ways_context *ctx, const course *route, uint64_t modulus, box_shortcuts *taken,
                 mpz_t answer);
