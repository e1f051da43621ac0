/* The shortest recurrence modulo a prime power, which FLINT lacks. */
#ifndef WAYS_ALGEBRA_RECURRENCE_REEDS_SLOANE_H
#define WAYS_ALGEBRA_RECURRENCE_REEDS_SLOANE_H

#include "algebra/residues.h"

/* Replaces `denominator` with one as in fit.h. Costs exponent * count * length products. */
bool reeds_sloane(ways_context *ctx, const uint64_t *terms, size_t count, prime_power modulus,
                  residue_list *denominator);

#endif
