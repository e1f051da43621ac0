/* What is proved of a quasi-polynomial: from where it holds, and the poles of its generating function. */
#pragma once

#include "lower/linear/walls.h"

enum { LONGEST_QUASI_PERIOD = 2520 };

typedef struct {
    bool has_least, has_orders;
    int64_t least; /* from this n on, the walls keep their shape inside the box */
    /* At each primitive k-th root of unity, the pole of an unweighted count has at most the order orders[k].
     */
    uint16_t orders[LONGEST_QUASI_PERIOD + 1];
} pole_bound;

/* Allows for a polynomial with so many coefficients, each with this period. */
static inline void poles_allow(pole_bound *bound, int64_t period, size_t coefficients) {
    for (int64_t k = 1; k <= period; k++)
        if (period % k == 0)
            bound->orders[k] = (uint16_t)MAX(bound->orders[k], coefficients);
}
