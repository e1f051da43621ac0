/* The shortest linear recurrence that some terms obey. Whether it holds after them is the caller's to prove.
 *
 * A recurrence of length L is kept as its denominator q: L + 1 coefficients, the first being 1, such that
 * q[0] a(n) + ... + q[L] a(n-L) = 0 for n >= L. The last ones are 0 if it starts late. */
#pragma once

#include "algebra/vector.h"

/* Leaves the denominator empty if the length would be above `most`, which is at most half of the terms. For
 * whole terms it has whole coefficients; for residues it has residues, and the modulus need not be prime. */
bool fit_recurrence(ways_context *ctx, const vector *terms, size_t most, integers *denominator);
