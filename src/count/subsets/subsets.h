/* Outcomes in which no symbol repeats: a sweep that takes the set of used symbols as a direct index. */
#ifndef WAYS_COUNT_SUBSETS_SUBSETS_H
#define WAYS_COUNT_SUBSETS_SUBSETS_H

#include "count/count.h"

bool subsets_plan(ways_context *ctx, const problem *question, const count_options *options, bool by_columns,
                  count_plan *plan);

/* The plan applies. */
bool subsets_count(ways_context *ctx, const problem *question, const count_options *options, bool by_columns,
                   mpz_t answer);

#endif
