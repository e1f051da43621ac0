/* Refuses a hopeless exact term before its recurrence is worked out, which could take long. */
#pragma once

#include "count/chain/stages.h"

/* Fails, with the number of digits, only if a lower bound on term k is already too large to hold. With no
 * `finish`, the term is the sum of the whole vector. */
bool chain_may_fit(ways_context *ctx, const chain *links, mpz_t *finish, int64_t k);
