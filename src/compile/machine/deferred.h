/* A rule, a weight or a goal that is a function of one total, such as (sum(x) - 7)^2, would have a state for
 * each value of that total. Instead the total can be the tally, and the function is applied after the last
 * cell. */
#pragma once

#include "compile/ground/residuals.h"

typedef struct {
    term function, total;
    duty_role role;
    bool stepwise; /* it only compares the total with constants, so it cannot fault */
    int64_t first,
        last; /* if so: the least and the greatest total at which it may differ from the one before */
} deferral;

/* False if it is no such function, or if its own states would be far fewer than the totals. */
bool deferral_find(residual_set *rules, const residual *own, deferral *found);

/* Its value at a total: a number or a fault. It is the same up to *end - 1. */
term deferral_value(residual_set *rules, const deferral *deferred, int64_t total, int64_t *end);
