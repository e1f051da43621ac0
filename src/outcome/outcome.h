/* One outcome of a problem: a sequence, a board, a tiling or a path. */
#pragma once

#include "lang/problem.h"

/* Starts as {0}, and can be filled again. Only the lists of its family are used. */
typedef struct {
    /* Row by row: each cell's place in the symbol list, or NO_ID if it is blocked. In a tiling, every cell of
     * a tile holds the tile's name. With `choose`, the symbols hold the edges: see lang/problem/chosen.h. */
    word_list symbols;
    /* Row by row: each cell's tile, or NO_ID. Tiles are numbered from 0 as they are met in reading order. */
    word_list tiles;
    cell_list path;  /* on a graph, a vertex is the row of a cell in column 1 */
    word_list edges; /* on a graph: the number of the edge of each move, from 1 */
} outcome;

static inline void outcome_free(ways_context *ctx, outcome *item) {
    LIST_FREE(ctx, &item->symbols);
    LIST_FREE(ctx, &item->tiles);
    LIST_FREE(ctx, &item->path);
    LIST_FREE(ctx, &item->edges);
}
