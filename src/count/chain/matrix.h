/* A term by powers of the dense matrix. It shares no step with the recurrence, so each tests the other. */
#pragma once

#include "count/chain/step/step.h"

/* The matrix to the powers 1, 2, 4, ..., each as its columns. Starts as {0}. */
typedef LIST(vector) matrix_powers;

/* Costs states^3 for each bit of the largest k so far, and then states^2 for each bit. After a failure the
 * powers may only be freed. */
bool matrix_term(ways_context *ctx, const chain *links, matrix_powers *columns, int64_t k, mpz_t term);
void matrix_powers_free(ways_context *ctx, matrix_powers *columns);
