/* A route that visits at least one cell. */
#pragma once

#include "lang/problem.h"

typedef struct {
    const cell *cells;
    const uint32_t *edges; /* on a graph, the number of each move's edge */
    size_t count;          /* of the cells */
} route_path;
