/* The counts of a family of problems that a parameter only stretches, from one machine. */
#pragma once

#include "compile/machine/machine.h"
#include "count/chain/chain.h"
#include "count/method.h"

/* For any family. Term k of the chain is the count for parameter n + k * grows->step, where n is at least
 * grows->least; `question` may have any value for it. A model without finitely many states is WAYS_LIMIT,
 * with the rule to blame. With weights, the terms are their sums, and there is no modulus. */
chain *strip_chain(ways_context *ctx, const problem *question, size_t parameter_index, const growth *grows,
                   int64_t n, uint64_t modulus);

/* The same terms, also where the states never stop growing: they then come from one sweep that goes on. */
typedef struct strip_series strip_series;

strip_series *strip_series_new(ways_context *ctx, const problem *question, size_t parameter_index,
                               const growth *grows, int64_t n, uint64_t modulus);
void strip_series_free(strip_series *series);

/* The same for a range that is `width` from end to end, of which `question` is term k. If the series is
 * slower to get there than the terms are one by one, it counts the question on its own. Cases have the width
 * 0. */
bool strip_series_race(strip_series *series, const problem *question, const count_options *options,
                       double width, int64_t k, mpz_t term, bool *known);
