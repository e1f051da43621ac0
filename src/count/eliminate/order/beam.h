/* An order for a sweep, in which few variables that are still to come have a neighbour that is done. */
#pragma once

#include "count/eliminate/order/hypergraph.h"

enum { MOST_SWEPT_VARIABLES = 1 << 11 };

/* It takes some tens of milliseconds, and is the same on every machine. */
bool order_by_beam(ways_context *ctx, const hypergraph *graph, word_list *order);
