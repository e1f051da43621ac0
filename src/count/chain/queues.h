/* Steps a chain whose states mostly just count, such as the length of a run, without visiting them all. */
#pragma once

#include "algebra/vector.h"
#include "count/chain/stages.h"

typedef struct queues queues;

/* NULL on failure, and also if a step would not be much shorter than the chain's own. The chain must outlive
 * it. */
queues *queues_new(ways_context *ctx, const chain *links);
void queues_free(queues *self);

/* Whether stepping to term k, with all the steps so far, is sooner done than a proof and a jump. */
bool queues_reach(const queues *self, int64_t k);

/* Estimated seconds for term k, by the better of the two ways, if the numbers stay short. */
double queues_seconds(const queues *self, int64_t k);

/* After a failure, it may only be freed. */
bool queues_term(queues *self, int64_t k, mpz_t term);

/* At least twice as many terms as there are states. NULL on failure. */
vector *queues_first_terms(queues *self);
