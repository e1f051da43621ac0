/* Makes a chain's terms one by one, and knows when they are enough to determine all the others. */
#ifndef WAYS_COUNT_CHAIN_WALK_H
#define WAYS_COUNT_CHAIN_WALK_H

#include "count/chain/step/step.h"

typedef struct walk walk;

/* The chain must outlive it. After a failure it may only be freed. */
walk *walk_new(ways_context *ctx, const chain *links);
void walk_free(walk *trip);

/* Goes on until it has term k; if `or_proof`, only until it has enough, should that come first. */
bool walk_on(walk *trip, int64_t k, bool or_proof);

/* The terms so far. */
vector *walk_terms(walk *trip);

/* Whether the chain is proved to obey a recurrence whose length is at most half of the terms so far. */
bool walk_has_enough(const walk *trip);

#endif
