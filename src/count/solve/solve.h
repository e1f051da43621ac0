/* Answers a problem that may have weights, a goal or a statistic, by counting it under the right measures.
 *
 * A weight that is a product over places, or c^total(...), is a factor on each step. For one that is a sum,
 * the state forks: one branch takes the summand as a factor and forgets the rest, and the other goes on
 * waiting. Any other function of one total is applied to the tally after the last cell, and whatever is left
 * stays in the state until it is known. Exact weights are whole numbers over a common denominator for each
 * step.
 *
 * With `digits`, doubles come first. Their error is at most the number of roundings, times 2^-53, times the
 * sum without signs. If both ends of that interval round to the same decimal, it is the answer. */
#pragma once

#include "count/method.h"

typedef enum {
    ANSWER_NONE,     /* there is no outcome, or no weight to divide by */
    ANSWER_FRACTION, /* in lowest terms; a whole number, a residue and a best value have the denominator 1 */
    ANSWER_DECIMAL,  /* the whole number `number`, over 10^digits */
} answer_kind;

/* The caller calls mpq_init and mpq_clear on `number`. */
typedef struct {
    answer_kind kind;
    mpq_t number;
} solution;

typedef struct {
    count_options counting;
    int64_t digits; /* or -1. With digits, the modulus is EXACT; a best value heeds neither */
} solve_options;

/* What `count` prints: the sum of the weights of the outcomes, or of the best ones. Never ANSWER_NONE. */
bool solve_count(ways_context *ctx, const problem *question, const solve_options *options, solution *found);

/* What `solve` prints: the best value or the average, and without a goal the count. */
bool solve_goal(ways_context *ctx, const problem *question, const solve_options *options, solution *found);

/* As solve_count, for each value of the model's statistic that some such outcome has, in rising order. The
 * visitor may return false to stop, after recording why. */
typedef bool statistic_visitor(void *job, int64_t statistic, const solution *found);
bool solve_by_statistic(ways_context *ctx, const problem *question, const solve_options *options,
                        statistic_visitor *visit, void *job);

/* The plan for the first measure that solve_goal, or else solve_count, would take, with the time and the
 * memory of the whole command. */
bool solve_choose(ways_context *ctx, const problem *question, const solve_options *options, bool for_goal,
                  count_plan *plan);
