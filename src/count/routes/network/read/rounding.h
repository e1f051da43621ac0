/* Sums over routes in floating point, with a proved bound on their error. If no weight is negative and each
 * route's product goes through at most K roundings, the error is at most about K times the unit, times the
 * sum without signs. */
#pragma once

#include "measure/measured.h"

typedef struct {
    double
        relative; /* K times the greatest relative error of one rounding; infinite if nothing can be proved */
    /* If a moment may be negative: no route's is larger in size than this. Else 0. */
    long double largest_moment;
    long double lost; /* bounds what numbers that were taken for 0 would have added to either sum */
} rounding_bounds;

/* To within 2^-63 of itself; or NAN if it is too large or too small for that. */
long double rounding_load(const mpq_t number);

/* Sets `found` to the sum of the moments, or else of the weights, and *found->wanted_bottom to the latter. */
void rounding_read(rounding_bounds bounds, long double weights, const long double *moments, measured *found);
