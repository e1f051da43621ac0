/* Counts any problem, by the method that looks cheapest. */
#pragma once

#include "count/method.h"

/* As `--method` takes it. */
const char *count_method_name(count_method method);

/* The measure has the options' modulus. */
bool count_under(ways_context *ctx, const problem *question, const count_options *options, measure how,
                 measured *found);

/* The plan that count_under would follow. It looks at a bounded part of the work, so it is quick. */
bool count_choose_under(ways_context *ctx, const problem *question, const count_options *options, measure how,
                        count_plan *plan);

/* The same plan, with the time and the memory of a whole command that follows it. */
bool count_estimate(ways_context *ctx, const problem *question, const count_options *options, measure how,
                    count_plan *plan);

/* The first two for the number of outcomes, whatever their weights and scores. A map that is streamed goes to
 * paths.h instead. */
bool count_problem(ways_context *ctx, const problem *question, const count_options *options, mpz_t answer);
bool count_choose(ways_context *ctx, const problem *question, const count_options *options, count_plan *plan);

/* For work that a range of totals will share. It passes over a search that only this one total makes short.
 */
bool count_choose_shared(ways_context *ctx, const problem *question, const count_options *options,
                         count_plan *plan);
