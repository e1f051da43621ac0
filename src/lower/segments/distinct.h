/* Finds that no symbol may come twice in a sequence, in whatever words the rules say it: with `distinct`,
 * with the count of each symbol, with the count of a cell's symbol among other cells, or pair by pair. */
#pragma once

#include "lower/lowered.h"

enum { MOST_DISTINCT_RULES = 64 };

/* Rules that together ask just that, in all their repeats. There are none if it was not found. */
typedef struct {
    const lowered_rule *at[MOST_DISTINCT_RULES];
    size_t count;
} distinct_rules;

/* Finds nothing if there are fewer symbols than cells. False only on a failure. */
bool distinct_rules_find(ways_context *ctx, const problem *question, distinct_rules *found);
