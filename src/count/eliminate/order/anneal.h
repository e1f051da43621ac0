/* Improves a tree of joins by simulated annealing. */
#pragma once

#include "count/eliminate/order/tree.h"

/* Searches for a share of the time that the best tree so far would take, if each of its products is made
 * `repeats` times; and for the time of `longest` products at most. That time is counted in moves, so the
 * result is the same on every machine. `better` stays empty if none is found. */
bool tree_anneal(ways_context *ctx, const hypergraph *graph, const join_tree *tree, double repeats,
                 double longest, join_tree *better);
