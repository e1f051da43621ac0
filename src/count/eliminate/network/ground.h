/* Turns the duties of a sequence or a graph into factors. */
#pragma once

#include "count/eliminate/network/network.h"

/* The problem has a cell and a symbol. False only on a failure; net->obstacle tells if there is no network.
 * Free it in any case. */
bool network_ground(ways_context *ctx, const problem *question, const measure *how, network *net);

/* The same, but the cells may get more symbols than the problem has, if that makes the network simpler. */
bool network_ground_widened(ways_context *ctx, const problem *question, const measure *how, network *net);
