/* The sums of whole weights over a family of problems that a parameter only stretches. */
#pragma once

#include "count/chain/chain.h"
#include "lower/lowered.h"

/* As `count` prints it, without a modulus. A fraction is WAYS_LIMIT. */
bool weighted_whole_sum(ways_context *ctx, const problem *question, mpz_t sum);

/* Whether their form shows that every weight is whole; if not, that is WAYS_LIMIT. *is_signed tells that it
 * does not show them to be 0 or more. */
bool weights_check_form(ways_context *ctx, const model *parsed, bool *is_signed);

/* The exact chain of a long member of the family, whose lines from `first` to `end` are so many whole turns.
 * Term k is the sum with only k of those turns. */
chain *weighted_chain(ways_context *ctx, const problem *member, bool by_columns, int64_t first, int64_t end,
                      int64_t turn_lines);
