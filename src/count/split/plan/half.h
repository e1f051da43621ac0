/* Runs half a line on the states of its side and the middle. */
#ifndef WAYS_COUNT_SPLIT_PLAN_HALF_H
#define WAYS_COUNT_SPLIT_PLAN_HALF_H

#include "count/split/plan/frontier.h"

typedef struct {
    uint32_t middle, own;
} half_state;

typedef LIST(half_state) half_states;

typedef struct {
    uint32_t from, to, weight;
} half_edge;

/* The ways through one half of a line. The nodes are numbered cell by cell: the inputs come first and the
 * outputs last. Starts as {0}. */
typedef struct {
    size_t nodes, widest;
    half_states inputs, outputs;
    LIST(half_edge) edges;  /* cell by cell; each leads on to some output */
    LIST(size_t) cell_ends; /* where each cell's edges end */
    int64_t base_weight;    /* taken out of every way through, so that no edge's weight is negative */
} half_graph;

/* Measured: listing and compiling a half takes about this long for each edge. */
#define EDGE_SECONDS 6e-8

/* Fills in a graph that has only its inputs, which all differ. */
bool half_explore(frontier *front, uint32_t kind, part side, half_graph *graph);
void half_graph_free(ways_context *ctx, half_graph *graph);

#endif
