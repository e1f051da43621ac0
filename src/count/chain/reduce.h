/* Chains made from another. */
#pragma once

#include "count/chain/stages.h"

/* Makes a chain with the same terms and fewer states. It drops the states that no outcome passes through, and
 * joins those with the same future or the same past. There must be a stage, and no list of weights. */
chain *chain_reduce(ways_context *ctx, const chain *links);

/* A new chain with zero vectors, and the stages transposed, last first. Its steps carry `finish` backwards.
 */
chain *chain_transpose(ways_context *ctx, const chain *links);
