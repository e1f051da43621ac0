/* The edges of a graph in a program. */
#pragma once

#include "emit/input.h"

typedef struct {
    snippet vertices, count;
    snippet edge;     /* the variable e, which runs from 1 to the count */
    snippet ends[2];  /* of edge e */
    snippet two_ways; /* whether a route may take edge e backwards */
} edge_list;

/* Gathers the edges once the input is read, and checks their ends. */
edge_list emit_edges(program *code);
