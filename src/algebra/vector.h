/* A list of numbers that are either all whole or all residues, so that one algorithm serves both. */
#pragma once

#include "algebra/integers.h"

/* Starts as {.modulus = m}, where m may be EXACT. Vectors that meet in a call have one modulus. */
typedef struct {
    uint64_t modulus;
    residue_list residues;
    integers whole;
} vector;

static inline size_t vector_size(const vector *items) {
    return items->modulus ? items->residues.count : items->whole.count;
}

/* Makes it `count` zeros. */
bool vector_zero(ways_context *ctx, vector *items, size_t count);

/* These two reduce what they are given. */
bool vector_set(ways_context *ctx, vector *items, mpz_t *numbers, size_t count);
bool vector_push(ways_context *ctx, vector *items, const mpz_t number);

/* Makes `to`, which is another vector, a copy of `count` items from `first` on. */
bool vector_slice(ways_context *ctx, vector *to, const vector *from, size_t first, size_t count);

void vector_get(const vector *items, size_t index, mpz_t number);
void vector_free(ways_context *ctx, vector *items);

bool vector_is_zero(const vector *items);

/* The sum of a[k] * b[first + k] over all of a. */
bool vector_dot(ways_context *ctx, const vector *a, const vector *b, size_t first, mpz_t sum);

/* to += factor * from, which are as long as each other. */
bool vector_add_multiple(ways_context *ctx, vector *to, const vector *from, const mpz_t factor);
