/* A machine with its states numbered, and each state's successors worked out once for each kind of step.
 * State 0 is the start. */
#ifndef WAYS_COMPILE_DIAGRAM_H
#define WAYS_COMPILE_DIAGRAM_H

#include "compile/machine/machine.h"

typedef struct graph graph;

typedef struct {
    uint32_t to;
    uint32_t label; /* the choice; in a merged graph, how many choices */
    int32_t weight;
} edge;

typedef struct {
    const edge *at; /* valid until the graph is freed */
    size_t count;
} edges;

/* A merged graph joins the edges that have the same ends and weight. The machine must outlive it. */
graph *graph_new(ways_context *ctx, machine *rules, bool merged);
void graph_free(graph *states);

size_t graph_size(const graph *states);

/* How often graph_edges has not found its answer ready. */
size_t graph_expanded(const graph *states);
bool graph_edges(graph *states, uint32_t step, uint32_t from, edges *out);

/* The packed state, valid until the graph next grows. */
const uint64_t *graph_state(const graph *states, uint32_t id, size_t *words);

/* The number of a packed state, which is added if it is new. NO_ID on failure. */
uint32_t graph_add(graph *states, const uint64_t *state, size_t words);

bool graph_faulty(const graph *states, uint32_t id);
bool graph_fail(graph *states, uint32_t id);
bool graph_viable(graph *states, uint32_t id, position next);

#endif
