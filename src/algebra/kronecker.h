/* What stands in for FLINT where it is not installed. The contracts are those in flint.h. */
#pragma once

#include "algebra/integers.h"

bool kronecker_multiply_residues(ways_context *ctx, const uint64_t *a, size_t a_count, const uint64_t *b,
                                 size_t b_count, uint64_t modulus, uint64_t *product);
bool kronecker_multiply(ways_context *ctx, const integers *a, const integers *b, integers *product);
bool kronecker_cancel(ways_context *ctx, integers *a, integers *b);
