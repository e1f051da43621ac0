/* The edges at each vertex, and an order of the vertices in which neighbours stay close. */
#pragma once

#include "count/mates/graph/task.h"

typedef struct {
    uint32_t vertex, edge;
} neighbour;

typedef struct {
    uint32_t vertices;
    uint32_t *starts; /* in `all`, of each vertex and then of the end */
    neighbour *all;   /* by vertex, so that repeated edges are together; a loop is listed once */
    /* Breadth first from a far vertex, a component at a time; and each vertex's place in that. */
    uint32_t *by_distance, *ranks;
    uint32_t components;
} neighbourhood;

/* Free it also after a failure. */
bool neighbourhood_make(ways_context *ctx, const edge_task *task, neighbourhood *graph);
void neighbourhood_free(ways_context *ctx, neighbourhood *graph);

/* Lists each vertex of the breadth-first forest after its subtrees, the largest of them first. If the graph
 * is a tree, no more than log2(vertices) are then waiting at once. */
bool neighbourhood_list_subtrees(ways_context *ctx, const neighbourhood *graph, uint32_t *order);

static inline const neighbour *neighbours_of(const neighbourhood *graph, uint32_t vertex) {
    return graph->all + graph->starts[vertex];
}

static inline uint32_t neighbour_count(const neighbourhood *graph, uint32_t vertex) {
    return graph->starts[vertex + 1] - graph->starts[vertex];
}
