/* A machine as the source of a trellis: each cell of its sweep is one step, and a label is a choice there. */
#pragma once

#include "trellis/trellis.h"

typedef struct {
    trellis_source source;
    machine *compiled;
    diagram *states;
    int64_t first_line;
    uint32_t *kinds; /* one more than the kind of each step; 0 until it is met */
} cell_source;

/* For so many lines from `first_line` on. `merged` is as it was for the diagram. Close it even after a
 * failure.
 */
bool cells_open(ways_context *ctx, machine *compiled, diagram *states, bool merged, int64_t first_line,
                int64_t lines, cell_source *cells);
void cells_close(cell_source *cells);

position cells_position(const cell_source *cells, size_t step);

/* The source's `leave`, for a source that wraps it. */
bool cells_leave(trellis_source *unrolled, size_t step, uint32_t state, transitions *out);

/* Sets ways[k] to what the ways to fill all the cells from states[k] add up to, and faults[k] to a faulty
 * state that it can end in, or NO_ID. The states are distinct. Returns false, without a failure, if the cells
 * have more than `most_nodes` states before them in all. */
bool cells_finish(cell_source *cells, const uint32_t *states, size_t count, const measure *how,
                  size_t most_nodes, mpz_t *ways, uint32_t *faults);
