#include "count/routes/rows/ring.h"

bool ring_widen(row_ring *ring, size_t down) {
    size_t size = MAX(ring->size, 1);
    while (size <= down)
        size *= 2;
    void **rows = memory_new(ring->ctx, size, sizeof *rows);
    if (!rows)
        return false;
    for (size_t k = 0, row = ring->current; k < ring->size; k++, row++)
        rows[row & (size - 1)] = ring->rows[row & (ring->size - 1)];
    memory_free(ring->ctx, ring->rows);
    ring->rows = rows;
    ring->size = size;
    return true;
}

bool ring_turn(row_ring *ring) {
    void **row = ring_place(ring, 0);
    if (!row || (*row && !LIST_PUSH(ring->ctx, &ring->spare, *row)))
        return false;
    *row = NULL;
    ring->current++;
    return true;
}

void ring_close(row_ring *ring) {
    memory_free_each(ring->ctx, ring->rows, ring->size);
    memory_free_each(ring->ctx, ring->spare.at, ring->spare.count);
    MEMORY_FREE_ALL(ring->ctx, ring->rows, ring->spare.at);
}
