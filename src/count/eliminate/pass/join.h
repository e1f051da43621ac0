/* One join of a tree: which numbers of two tables meet in each entry of a third, and the sums of those. */
#pragma once

#include "count/eliminate/pass/ring.h"
#include "count/eliminate/pass/schedule.h"

typedef LIST(offsets) offset_list;

/* Scratch for laying joins out. Starts as {0}. Offsets count numbers, so they allow for the tally. */
typedef struct {
    offsets *strides; /* for each variable of the core; all 0 between calls */
    size_t lengths[2];
    variable_span kept;
    offsets kept_strides[WIDEST];
    size_t summed_count;
    uint32_t summed[2 * WIDEST]; /* the variables that it sums out; the first varies fastest in `terms` */
    offset_list terms;
    offset_list entries; /* those of the fastest of the kept variables, which make one block of the table */
    size_t fast_count;
} join_layout;

bool join_lay_out(const schedule *plan, uint32_t node, join_layout *layout);
void join_layout_free(ways_context *ctx, join_layout *layout);

/* Fills a table of zeros, after join_lay_out; on several threads if it is large. */
bool join_run(const schedule *plan, const ring *numbers, uint32_t node, join_layout *layout, const void *left,
              const void *right, void *out);

/* The numbers in a node's table. */
size_t node_size(const schedule *plan, uint32_t node);
