/* Counts what a model with `observe` lets be seen. */
#pragma once

#include "compile/repeat/zones.h"
#include "count/chain/chain.h"
#include "count/method.h"

bool observed_count(ways_context *ctx, const problem *question, const count_options *options, mpz_t answer);

/* As zones_growth, for the observations too. Its `least` leaves room for observed_chain. */
bool observed_growth(ways_context *ctx, const problem *question, size_t parameter_index, growth *found);

/* As strip_chain, for such a growth. */
chain *observed_chain(ways_context *ctx, const problem *question, size_t parameter_index, const growth *grows,
                      int64_t n, uint64_t modulus);
