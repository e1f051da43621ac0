/* The low halves of the sets. Those of one size are a row, in rising order, and adding a bit to them moves
 * their numbers to other places in the next row. */
#pragma once

#include "base/memory.h"
#include "kernel/shuffle/shuffle.h"

enum { MOST_LOW_BITS = 12, LONGEST_ROW = 924 /* 12 choose 6 */ };

typedef struct {
    uint16_t from, to;
} rank_pair;

typedef struct {
    const rank_pair *at;
    size_t count;
    const shuffle *shuffles; /* the same, for a vector kernel */
    size_t shuffle_count;
} rank_map;

/* Starts as {0}. */
typedef struct {
    unsigned bits;
    size_t shuffled_words; /* in one number; 0 if the maps need no shuffles */
    uint16_t rank[1 << MOST_LOW_BITS], by_size[1 << MOST_LOW_BITS];
    size_t size_starts[MOST_LOW_BITS + 2];
    rank_pair *pairs;
    shuffle *shuffles;
    rank_map maps[MOST_LOW_BITS + 1]
                 [MOST_LOW_BITS + 1];           /* by the target's size, and by bit; `bits` adds none */
    uint64_t mapped_closing[MOST_LOW_BITS + 1]; /* by size: one more than the bits that they close */
} low_halves;

bool halves_open(ways_context *ctx, low_halves *low, unsigned bits, size_t shuffled_words);
void halves_close(ways_context *ctx, low_halves *low);

static inline size_t halves_of_size(const low_halves *low, size_t size) {
    return low->size_starts[size + 1] - low->size_starts[size];
}

/* For each bit that a step may add, pairs the halves before it with those of this size after it. The bits in
 * `closing` must then be there, and are dropped. */
void halves_map(low_halves *low, size_t size, unsigned closing);
