/* Polynomials over the integers. */
#pragma once

#include "algebra/flint.h"

/* The product may be one of the factors. It has a->count + b->count - 1 coefficients, or none. */
bool polynomial_multiply(ways_context *ctx, const integers *a, const integers *b, integers *product);

/* The memory that squaring so many long coefficients reserves at most, counted in coefficients of the square.
 */
double polynomial_square_copies(size_t count);

/* Replaces z by z^step. */
bool polynomial_spread(ways_context *ctx, integers *coefficients, size_t step);
