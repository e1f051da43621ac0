/* Counts a model with `up to`: proves the symmetry, and averages the fixed outcomes by Burnside's lemma. */
#pragma once

#include "count/solve/solve.h"

/* Fails, with WAYS_INVALID and an example, unless the rules, the goal and the statistic have the symmetry. */
bool classes_check(ways_context *ctx, const problem *question);

/* Checks that too. Then as solve_by_statistic, for the classes; without a statistic, it shows one number. A
 * forced method is used where nothing is moved. */
bool classes_count(ways_context *ctx, const problem *question, const solve_options *options,
                   statistic_visitor *visit, void *job);
