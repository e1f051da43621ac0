/* The shortest recurrence modulo a prime power, which FLINT lacks. */
#pragma once

#include "algebra/residues.h"

/* Replaces `denominator` with one as in fit.h. Costs exponent * count * length products. */
bool reeds_sloane(ways_context *ctx, const uint64_t *terms, size_t count, prime_power modulus,
                  residue_list *denominator);
