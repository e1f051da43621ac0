/* What `choose` chooses from: the vertices and edges of a board or a graph. The kind of set, and whether it
 * spans, are in model->choice. */
#pragma once

#include "lang/problem.h"

/* Vertices count from 0. On a graph they are v - 1, and on a board the free cells in reading order. */
typedef struct {
    uint32_t ends[2];
} chosen_edge;

typedef struct {
    size_t vertex_count;
    cell_list cells;         /* of a board: where each vertex is */
    LIST(chosen_edge) edges; /* of a graph: edge e is at e - 1. Of a board: sorted, the lower end first */
    /* The model->choice.end_count ends of a path. They may be equal, and a missing one is NO_ID. */
    uint32_t path_ends[2];
} chosen_graph;

/* Its cost grows with the cells, so a far length is a limit. Free it also after a failure. */
bool chosen_graph_build(ways_context *ctx, const problem *question, chosen_graph *graph);
void chosen_graph_free(ways_context *ctx, chosen_graph *graph);

/* Of a board. The vertex at a cell, which is wrapped; and the edge between two cells. NO_ID if none. */
uint32_t chosen_vertex_at(const problem *question, const chosen_graph *graph, cell at);
uint32_t chosen_edge_between(const problem *question, const chosen_graph *graph, cell one, cell other);

/* An outcome on a board holds an edge as one bit of the symbol of one of its ends. For two free cells of the
 * board, this sets that end and gives the bit; or NO_ID if no edge joins them. */
uint32_t chosen_bit_between(const problem *question, cell one, cell other, cell *owner);

typedef struct {
    cell ends[2]; /* in reading order */
    attack leap;  /* from the first to the second, perhaps over a seam */
} chosen_link;

typedef LIST(chosen_link) chosen_link_list;

/* Sets `links` to the edges of an outcome on a board, sorted. */
bool chosen_links(ways_context *ctx, const problem *question, const uint32_t *symbols,
                  chosen_link_list *links);

/* Whether the model says nothing but `choose`: no rule, weight, goal or `--by`. */
static inline bool chosen_is_plain(const model *parsed) {
    return parsed->choice.kind != CHOOSE_NOTHING && !parsed->choice.stated_rules && !parsed->weights.count &&
           parsed->goal.kind == GOAL_NONE && !parsed->statistic;
}
