/* The rows of a map that some move has reached. A row is made when it is first wanted, and is used again once
 * the pass has left it. */
#pragma once

#include "base/memory.h"

/* Starts with its first three members set. */
typedef struct {
    ways_context *ctx;
    size_t width, bytes_each; /* of a row's columns */
    size_t current;           /* the number of the row that the pass is at */
    void **rows;              /* by number, modulo `size` */
    size_t size;
    LIST(void *) spare;
} row_ring;

bool ring_widen(row_ring *ring, size_t down);

/* The place of the row so far below the current one; it holds NULL if nothing has reached that. NULL on
 * failure. */
static inline void **ring_place(row_ring *ring, size_t down) {
    return down < ring->size || ring_widen(ring, down)
               ? &ring->rows[(ring->current + down) & (ring->size - 1)]
               : NULL;
}

/* That row, which is all zeros at first. NULL on failure. */
static inline void *ring_ahead(row_ring *ring, size_t down) {
    void **row = ring_place(ring, down);
    if (row && !*row)
        *row = ring->spare.count ? ring->spare.at[--ring->spare.count]
                                 : memory_new(ring->ctx, ring->width, ring->bytes_each);
    return row ? *row : NULL;
}

/* Goes on to the next row. The caller has left the current one all zeros, or has moved it elsewhere. */
bool ring_turn(row_ring *ring);
void ring_close(row_ring *ring);
