/* The shortcuts that are closed forms. They work on whole numbers directly, or modulo any number. */
#pragma once

#include "algebra/integers.h"
#include "count/permutations/form.h"

/* Adds the count of each wanted tally to one of `counts` in turn, or to the only one. No count has more bits
 * than `bits`. */
bool products_count(ways_context *ctx, const permutation_form *form, uint64_t modulus, double bits,
                    integers *counts);
