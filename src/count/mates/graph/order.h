/* The order in which a sweep finishes the vertices, each with all the edges that it has left. The frontier is
 * the vertices that have had some of their edges, but not all. */
#pragma once

#include "count/mates/graph/neighbours.h"

/* A search gives up on a wider frontier. */
enum { WIDEST_FRONTIER = 56 };

typedef struct {
    uint32_t *vertices;
    double cost; /* a guess at the states of all the steps together; infinite if it is too wide */
} vertex_order;

/* What a vertex adds to the logarithm of the states. It has fewer cases when it has had just one edge, or has
 * just one left. */
static inline uint32_t vertex_load(uint32_t had, uint32_t degree) {
    return had == 0 || had == degree ? 0 : had == 1 || had + 1 == degree ? 3 : 4;
}

/* The states multiply by about this for each unit of load. */
static const double LOAD_GROWTH = 1.35;

/* Searches for a share of the time that the sweep would take. The order is the same on every machine. The
 * caller frees order->vertices, also after a failure. */
bool order_vertices(ways_context *ctx, const neighbourhood *graph, vertex_order *order);
