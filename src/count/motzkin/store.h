/* Where the counts lie. A state is a pattern, which tells the edges of the cut that are used, and a linking
 * of their ends. The counts of one pattern lie together, by linking, and every pass works in place. */
#pragma once

#include "count/motzkin/program.h"

/* The cut has an edge for each column, and one from the left of the next vertex. They are a ring, of which
 * each vertex takes two neighbours, one further on each time. So nothing moves at the end of a row. */
typedef struct {
    int edges;
    int phase; /* the place in the ring of the edge from the left, which is bit 0 of a pattern */
    bool arc_crosses;
    /* The ends are even in number, so a pattern's index leaves out the first place of the ring. The arc
     * begins there. Where it ends, this bit of the ring is turned over, so that the indices stay the same. */
    uint32_t flipped;
} cut_ring;

/* The cut before the first vertex. */
cut_ring ring_begin(const motzkin_board *board);
void ring_advance(cut_ring *ring, const board_window *window);

static inline uint32_t ring_index(const cut_ring *ring, uint32_t pattern) {
    uint64_t shifted = (uint64_t)pattern << ring->phase;
    return (uint32_t)(((shifted | shifted >> ring->edges) & ((1U << ring->edges) - 1)) ^ ring->flipped) >> 1;
}

/* One block of memory, so that it is also a snapshot. */
typedef struct {
    char *numbers;
    uint8_t *live; /* by index: whether anything leads to the pattern. If not, its numbers may be anything */
    cut_ring ring;
} cut_counts;

typedef struct {
    size_t number_bytes, indices;
    size_t zeros;   /* so many numbers come first, and stand for the counts of any pattern that is not live */
    size_t numbers; /* in all */
    size_t *starts; /* by index */
    const add_kernel *kernel;
} count_store;

int store_most_strands(const motzkin_board *board);

/* All but the starts and the kernel. */
count_store store_measure(const motzkin_board *board, lane_type type);

/* The kernels find a slot's worth of numbers by an index of 32 bits. */
static inline bool store_is_addressable(const count_store *store) {
    return store->numbers / LANES <= UINT32_MAX;
}

static inline size_t store_block_bytes(const count_store *store) {
    return store->numbers * store->number_bytes + store->indices;
}

/* The caller frees store->starts, and counts->numbers. */
bool store_lay_out(ways_context *ctx, count_store *store, const motzkin_board *board);
bool store_new_counts(ways_context *ctx, const count_store *store, cut_counts *counts);

/* Leaves only the empty pattern, with this count for its first linking. */
void store_reset(const count_store *store, cut_counts *counts, uint64_t one);

static inline uint64_t store_number(const count_store *store, const void *numbers, size_t at) {
    return store->number_bytes == sizeof(uint32_t) ? ((const uint32_t *)numbers)[at]
                                                   : ((const uint64_t *)numbers)[at];
}

/* These move the counts of one port between the slots and LANES patterns, which have these starts. A lane
 * with a start of 0 reads zeros, and is not written. */
void store_read(const count_store *store, const char *numbers, const size_t *starts,
                const program_port *input, char *slots);
void store_write(const count_store *store, char *numbers, const size_t *starts, const program_port *output,
                 const char *slots);
