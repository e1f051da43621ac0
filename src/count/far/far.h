/* Long problems: a sweep that jumps over the zones where the lines repeat. */
#ifndef WAYS_COUNT_FAR_FAR_H
#define WAYS_COUNT_FAR_FAR_H

#include "count/count.h"

/* It applies if some zone is long. If its states are too many to list quickly, plan->states is how many were
 * seen, and plan->seconds is negative. */
bool far_plan(ways_context *ctx, const problem *question, const count_options *options, bool by_columns,
              count_plan *plan);

/* Seconds for a problem with the plan's states between lines, and its edges. */
double far_seconds(const problem *question, const count_plan *wide, uint64_t modulus);

/* *declined is set, with no answer, where a plain sweep is the better way after all. */
bool far_count(ways_context *ctx, const problem *question, const count_options *options, bool by_columns,
               mpz_t answer, bool *declined);

#endif
