/* The ways to lay a tile so that a given cell is the first of its cells that the sweep visits. */
#pragma once

#include "compile/order.h"

typedef struct {
    uint32_t symbol;
    size_t first, count; /* in `cells`, in the sweep's order */
} placement;

/* Starts as {0}, and can be used again. */
typedef struct {
    LIST(placement) tiles;
    LIST(position) cells;
} placements;

/* In the order of the problem's tiles. None leaves the board, covers a blocked cell or overlaps itself, and
 * no two have the same symbol and cells. */
bool placements_at(ways_context *ctx, const problem *question, const order *sweep, position at,
                   placements *found);
void placements_free(ways_context *ctx, placements *found);
