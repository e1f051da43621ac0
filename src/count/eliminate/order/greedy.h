/* Two quick orders in which to sum the variables out. */
#pragma once

#include "count/eliminate/order/hypergraph.h"

/* Always takes the variable whose neighbours have the fewest values, which suits graphs that are like trees.
 * If `shallow`, a long chain is halved again and again, and not eaten from its ends. The order is left short
 * if it gets wider than WIDEST. */
bool order_by_degree(ways_context *ctx, const hypergraph *graph, bool shallow, word_list *order);

/* Breadth first from a far end, which suits grids and strips. Sets *width to the largest frontier. */
bool order_by_breadth(ways_context *ctx, const hypergraph *graph, word_list *order, size_t *width);
