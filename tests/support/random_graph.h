/* Seeded models of graphs of symbols, with loops, repeated edges, or no edges. */
#pragma once

#include "support/sample_problem.h"

typedef struct {
    char text[2048], input[1024];
    const char *statistic;
} random_graph;

/* It has at most `most_vertices`, and two or three symbols. `more` is added to the model. */
void random_graph_make(random_graph *made, uint64_t seed, int most_vertices, const char *more);
