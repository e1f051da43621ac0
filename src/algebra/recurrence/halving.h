/* Far terms of a recurrence modulo any number, by halving the index. */
#pragma once

#include "algebra/vector.h"

/* What all jumps along one recurrence share. Starts as {0}. */
typedef struct {
    residue_list denominators, scratch;
} halving_cache;

/* The denominator is as in fit.h, of a length of at least 1, and `terms` begins with so many residues. */
bool halving_term(ways_context *ctx, const integers *denominator, const vector *terms, int64_t k,
                  halving_cache *cache, mpz_t term);

/* As power_coefficients, at about twice the cost of a term. */
bool halving_coefficients(ways_context *ctx, const integers *denominator, int64_t k, halving_cache *cache,
                          vector *coefficients);
void halving_cache_free(ways_context *ctx, halving_cache *cache);
