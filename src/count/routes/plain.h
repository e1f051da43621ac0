/* The count of paths for any moves and any modulus, cell by cell in reading order. Each cell adds its count
 * to the cells that it can move to. A slide is a running sum along its direction, which a blocked cell
 * resets, and slides whose offsets vary share one sum wherever they have the same step. */
#pragma once

#include "algebra/integers.h"
#include "count/routes/map/map.h"
#include "count/routes/map/row.h"

/* A problem that has cells, made ready for a pass from top to bottom. */
typedef struct {
    paths_view view;
    place_set places;
    map_source map;
    const uint32_t *first_row; /* already taken from the map */
    uint64_t modulus;
    unsigned seen; /* the marks that the pass met */
} paths_pass;

/* Close it even after a failure. */
bool paths_pass_open(ways_context *ctx, const problem *question, uint64_t modulus, map_source map,
                     paths_pass *pass);
void paths_pass_close(paths_pass *pass);

/* Costs one addition for each move from each cell, a slide being one move. */
bool paths_count_plain(paths_pass *pass, mpz_t answer);

/* The same by whole rows, if rowwise_serves. */
bool paths_count_rowwise(paths_pass *pass, mpz_t answer);

/* Appends to `counts` the number of paths from the starts to each of these cells, which are in reading order.
 */
bool paths_count_each_cell(paths_pass *pass, const cell_list *cells, integers *counts);
