/* Turns the duties of a sequence or a graph into factors. */
#pragma once

#include "count/eliminate/factors/factors.h"

/* The problem has a cell and a symbol. False only on a failure; net->obstacle tells if there is no factor
 * graph. Free it in any case. */
bool factors_ground(ways_context *ctx, const problem *question, const measure *how, factor_graph *net);

/* The same, but the cells may get more symbols than the problem has, if that makes the factor graph simpler.
 */
bool factors_ground_widened(ways_context *ctx, const problem *question, const measure *how,
                            factor_graph *net);
