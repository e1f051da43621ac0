/* Far terms and recurrences of a chain. Both machines and paths reduce to one. */
#pragma once

#include "count/chain/stages.h"

void chain_free(ways_context *ctx, chain *links);

typedef enum { CHAIN_BEST, CHAIN_STEPS, CHAIN_MATRIX, CHAIN_RECURRENCE } chain_method;

/* Terms may be asked for in any order, and a run of consecutive ones is cheap. An exact term that is too
 * large to hold is refused at once, with its number of digits. */
bool chain_term(ways_context *ctx, chain *links, int64_t k, chain_method method, mpz_t term);

/* Sets `denominator` to the shortest recurrence of all the terms, as in algebra/recurrence/fit.h, with proof.
 */
bool chain_recurrence(ways_context *ctx, chain *links, integers *denominator);

/* Replaces start by start * (stages)^k. */
bool chain_advance(ways_context *ctx, chain *links, int64_t k);

/* Estimated seconds for term k by the best method. */
double chain_seconds(size_t states, size_t entries, int64_t k, uint64_t modulus);
