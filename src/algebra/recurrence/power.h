/* Jumps along a recurrence of length L: the coefficients w with a(n + k) = w[0] a(n) + ... + w[L-1] a(n+L-1),
 * which are the coefficients of z^k modulo its characteristic polynomial. */
#pragma once

#include "algebra/recurrence/halving.h"

/* The denominator is as in fit.h, and the modulus is that of `coefficients`. Costs O(log k) products of
 * polynomials of length L. */
bool power_coefficients(ways_context *ctx, const integers *denominator, int64_t k, halving_cache *cache,
                        vector *coefficients);
