/* Goes through the values of a query's ranges: row by row, or by antidiagonals. */
#pragma once

#include "api/range/range.h"
#include "count/series/table/counters.h"

typedef struct {
    ways_context *ctx;
    const model *parsed;
    const range_list *ranges;
    bool by_antidiagonals;
    binding *given; /* where it puts the values */
    bool begun;
    uint64_t *places; /* in each range, from 0 */
    table_axis *axes; /* what is still to come of each */
} range_walk;

/* Takes the members up to `given`. Fails if the ranges cannot be gone through. Close it even then. */
bool walk_open(range_walk *walk);
void walk_close(range_walk *walk);

/* False on a failure and after the last values; it then starts again. Without ranges, it is true once. */
bool walk_next(range_walk *walk);
