/* A list of big integers whose limbs count against the budget: terms, a vector, or the coefficients of a
 * polynomial from z^0 up. */
#pragma once

#include "algebra/crt.h"

/* Starts as {0}. */
typedef struct {
    mpz_t *at;
    size_t count, room;
    size_t reserved; /* bytes, for the limbs */
} integers;

/* The bytes that GMP needs to make a product of so many bits and add it to a sum. */
static inline size_t product_scratch(size_t bits) {
    return bits / 8 * 7 + 64;
}

/* How many threads should share so many products, each of this size. Fewer do if memory is short. */
int product_threads(ways_context *ctx, size_t products, size_t bits);

/* Added numbers are 0. Shrinking cannot fail. */
bool integers_resize(ways_context *ctx, integers *list, size_t count);

/* Reserves for every number to reach this size. Call it before they grow. */
bool integers_expect(ways_context *ctx, integers *list, double bits);

bool integers_push(ways_context *ctx, integers *list, const mpz_t number);

/* Replaces the list's numbers with copies of `count` others. */
bool integers_set(ways_context *ctx, integers *list, mpz_t *numbers, size_t count);
void integers_free(ways_context *ctx, integers *list);

/* The bits of the number that is largest in size; 0 if all are 0. */
size_t integers_bits(const integers *list);

/* Replaces the residues with those of the list. */
bool integers_reduce(ways_context *ctx, const integers *list, uint64_t modulus, residue_list *residues);
