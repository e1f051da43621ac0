/* Chains made from another. */
#ifndef WAYS_COUNT_CHAIN_REDUCE_H
#define WAYS_COUNT_CHAIN_REDUCE_H

#include "count/chain/chain.h"

/* Needs a stage. A new chain, in which every state lies on a way from start to finish, and states are joined
 * if they have the same future or the same past. */
chain *chain_reduce(ways_context *ctx, const chain *links);

/* A new chain with zero vectors, and the stages transposed, last first. Its steps carry `finish` backwards.
 */
chain *chain_transpose(ways_context *ctx, const chain *links);

#endif
