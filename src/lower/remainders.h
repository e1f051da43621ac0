/* A polynomial in an index under a remainder, as in i*i % 7, is reduced at every step. It then never
 * overflows, and its period shows in its form. */
#pragma once

#include "lower/nodes.h"

/* Changes the node's dividend, if it is such a remainder. A failure is left in the context. */
void reduce_remainder(ways_context *ctx, arena *pool, expr *node);
