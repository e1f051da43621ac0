/* The growth rate of a sequence, from the denominator of its generating function. */
#pragma once

#include "algebra/integers.h"

/* Sets `scaled` to the rate times 10^decimals, rounded down, with proof. No term is negative, the fraction is
 * in lowest terms, and the denominator begins with 1. The rate is 0 if the sequence ends, and otherwise at
 * least 1. */
bool root_dominant(ways_context *ctx, const integers *denominator, size_t decimals, mpz_t scaled);

/* The same for a sequence of any signs. It works on a polynomial whose degree is half the square of this
 * one's, so this one's may be at most LONGEST_SIGNED_ROOT. */
enum { LONGEST_SIGNED_ROOT = 40 };
bool root_largest(ways_context *ctx, const integers *denominator, size_t decimals, mpz_t scaled);

/* log2 of a rate that was scaled so. */
double root_log2(const mpz_t scaled, size_t decimals);

/* An upper bound on that log2, which costs next to nothing. */
double root_log2_bound(const integers *denominator);
