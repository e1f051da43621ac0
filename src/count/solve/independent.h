/* The mean of a sum over all pairs of cells, as of the inversions, where the rules and the weights each read
 * one cell. The cells are then independent, and the mean is the sum of the terms' means. */
#pragma once

#include "lang/problem.h"

/* Whether the goal and the sizes of an average are of that kind. It does not look at the rules. */
bool independent_may_suit(const problem *question);

/* Sets the exact mean of the goal. False if the problem has another form, or has no weight, or may fault; or
 * on a failure. */
bool independent_mean(ways_context *ctx, const problem *question, mpq_t mean);
