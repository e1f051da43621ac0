/* The irreducible factors of a polynomial over the integers. */
#pragma once

#include "algebra/integers.h"

typedef struct {
    integers coefficients;
    size_t multiplicity;
} polynomial_factor;

typedef LIST(polynomial_factor) factor_list;

/* In flint.c. Appends them in any order. The polynomial begins with 1, and so does each factor. */
bool flint_factor_polynomial(ways_context *ctx, const integers *polynomial, factor_list *found);
