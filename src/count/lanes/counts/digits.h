/* A layer of counts, exact or modular, that steps can add up with plain sums of words. Each count is cut into
 * digits, and a plane holds the same digit of all of them. A step treats the planes alike, and nothing is
 * carried or reduced until the next step might overflow. */
#pragma once

#include "base/memory.h"

/* The most terms that a step may have in one sum. */
enum { MOST_DIGIT_TERMS = 1 << 23 };

typedef struct {
    ways_context *ctx;
    uint64_t modulus;
    size_t planes, count, next_count;
    double largest; /* bounds the words */
    LIST(uint64_t) words, next;
} digit_layer;

/* So many counts of 1. Close it even after a failure. */
bool digits_open(ways_context *ctx, digit_layer *layer, uint64_t modulus, size_t count);
void digits_close(digit_layer *layer);

/* Makes `next` so many zeros in each plane, for a step that adds at most `terms` counts to each. */
bool digits_begin(digit_layer *layer, size_t count, size_t terms);

static inline void digits_end(digit_layer *layer) {
    SWAP(layer->words, layer->next);
    layer->count = layer->next_count;
}

/* Whether no outcome is left, which a residue of 0 would not tell. */
bool digits_are_zero(const digit_layer *layer);

bool digits_sum(digit_layer *layer, mpz_t sum);
