/* Whether an outcome that obeys the rules is one of the best. */
#pragma once

#include "outcome/form.h"

/* The goal's best value, once a check has needed it. Starts as {0}. */
typedef struct {
    bool known;
    int64_t number;
} best_value;

/* Fails with WAYS_REJECTED, giving both values, unless `own` is the best. */
bool best_check(const outcome_form *form, best_value *best, const mpq_t own);
