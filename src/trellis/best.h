/* A source that has only the best outcomes of a machine with a score.
 *
 * The machine's own trellis is added up backwards to the best score that can still be had from each node. A
 * transition is kept if it loses nothing against that, so every state that is entered can be finished.
 *
 * A tally stays out of those nodes. Each has its best score as a step function of the total so far, which for
 * a knapsack is the list of loads that no other beats in both weight and value. */
#pragma once

#include "trellis/cells.h"

typedef struct best_source best_source;

/* The cells outlive it. They let a faulty state into the last layer, and this fails if an outcome ends there.
 * About `allowance` bytes are kept, and the rest is worked out again when it is needed. NULL on failure. */
best_source *best_source_new(cell_source *cells, bool minimizes, size_t allowance);
void best_source_free(best_source *self);

trellis_source *best_source_unrolled(best_source *self);
