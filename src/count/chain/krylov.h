/* Makes a chain's terms one by one from the vectors start, start T, start T^2, ... (a Krylov sequence), and
 * knows when they are enough to determine all the others. */
#pragma once

#include "count/chain/step/step.h"

typedef struct krylov krylov;

/* The chain must outlive it. After a failure it may only be freed. */
krylov *krylov_new(ways_context *ctx, const chain *links);
void krylov_free(krylov *iteration);

/* Goes on until it has term k. With `or_proof` it stops sooner if the chain is proved to obey a recurrence
 * whose length is at most half of the terms so far. */
bool krylov_extend(krylov *iteration, int64_t k, bool or_proof);

/* The terms so far. */
vector *krylov_terms(krylov *iteration);
