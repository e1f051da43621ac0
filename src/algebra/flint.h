/* The calls that FLINT makes for us, in our own types. It is opened by the first of them, which takes a few
 * milliseconds, so callers do small work by themselves. Each call reserves FLINT's memory first. */
#pragma once

#include "algebra/integers.h"

/* Scratch, as a multiple of the result's size: packed operands, their transforms and the unpacked product. */
enum { FLINT_SCRATCH_FACTOR = 16 };

/* Tries to open it, and never fails. Without it, the products and flint_cancel are made by GMP, more slowly;
 * flint_fit and flint_factor_polynomial fail. */
bool flint_is_present(ways_context *ctx);

/* Writes a_count + b_count - 1 residues, apart from a and b. Neither count is 0; the modulus is above 1. */
bool flint_multiply_residues(ways_context *ctx, const uint64_t *a, size_t a_count, const uint64_t *b,
                             size_t b_count, uint64_t modulus, uint64_t *product);

/* Frees the tables that FLINT keeps for this thread. Call it after the last of a series of those products. */
void flint_forget(void);

/* Finds the shortest recurrence of the terms, as in recurrence/fit.h. It leaves the list empty if the length
 * is above count / 2. */
bool flint_fit(ways_context *ctx, const uint64_t *terms, size_t count, uint64_t prime,
               residue_list *denominator);

/* The product may be one of the factors. It is trimmed. */
bool flint_multiply(ways_context *ctx, const integers *a, const integers *b, integers *product);

/* Puts the fraction a / b in lowest terms, trimmed. The denominator begins with 1, before and after. */
bool flint_cancel(ways_context *ctx, integers *a, integers *b);
