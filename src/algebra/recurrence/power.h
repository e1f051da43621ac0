/* Jumps along a recurrence of length L: the coefficients w with a(n + k) = w[0] a(n) + ... + w[L-1] a(n+L-1),
 * which are the coefficients of z^k modulo its characteristic polynomial. */
#pragma once

#include "algebra/vector.h"

/* What all jumps along one recurrence share. Starts as {0}. */
typedef struct {
    residue_list denominators, scratch;
} halving_cache;

void halving_cache_free(ways_context *ctx, halving_cache *cache);

/* The denominator is as in fit.h, and the modulus is that of `coefficients`. Costs O(log k) products of
 * polynomials of length L. */
bool power_coefficients(ways_context *ctx, const integers *denominator, int64_t k, halving_cache *cache,
                        vector *coefficients);

/* One term modulo a number, at about half that cost. L is at least 1, and `terms` begins with L residues. */
bool halving_term(ways_context *ctx, const integers *denominator, const vector *terms, int64_t k,
                  halving_cache *cache, mpz_t term);
