/* The general ways to find the least cost. Each lowers *least as sums_end does. It returns false if it gives
 * up, or on a failure. */
#pragma once

#include "count/lanes/course.h"

/* One number for each node, for sums with no tally and no register. It gives up where a price may fault. */
bool single_pass(stages *walk, int64_t *least);

/* A box of numbers for each node, with an axis for each total but the one that the numbers hold. */
typedef struct {
    size_t held, axis_count;
    size_t axes[MOST_TALLIES]; /* the longest last */
    double numbers;            /* the most in a layer */
    double work;               /* numbers that all the moves pass over */
} dense_layout;

/* For a course that is costed and not hopeless. The numbers hold the cost, or a tally that is only capped. */
dense_layout dense_layout_holding(const course *route, size_t held);

/* The one with the least work. */
dense_layout dense_choose(const course *route);
bool dense_pass(ways_context *ctx, const course *route, const dense_layout *layout, int64_t *least);

/* A sorted list of the values of the registers and tallies that are reached, less those that another beats.
 * The course may be NULL if there is no tally. It gives up after so many moves. */
bool sparse_pass(stages *walk, const course *route, double most_moves, int64_t *least);
