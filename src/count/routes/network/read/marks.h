/* What view.h says of one cell's marks and places, for all the cells of some sites. */
#pragma once

#include "count/routes/map/place.h"
#include "count/routes/network/read/sites.h"

typedef struct {
    region area;
    unsigned mark;
} marked_place;

typedef struct {
    paths_view view;           /* it has no moves */
    LIST(marked_place) places; /* those that block come first */
    unsigned seen;             /* the marks of all the cells so far */
} marker;

/* Close it even after a failure. */
bool marker_open(ways_context *ctx, const problem *question, marker *self);
void marker_close(marker *self);

/* Sets a byte for each site, and *found to all their marks together. */
bool marker_fill(marker *self, sites *cells, uint8_t *marks, unsigned *found);

/* Sets inside[k] to 0 or 1. A fault is an error, except where marks[k] is MARK_BLOCKED. */
bool marker_test(const marker *self, sites *cells, const region *area, size_t loop_count,
                 const uint8_t *marks, uint8_t *inside);

/* Once every cell has been filled. */
void marker_warn(const marker *self);
