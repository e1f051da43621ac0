/* Tells why a sequence, a board or a tiling is not an outcome, by the direct evaluator and not the machine.
 */
#pragma once

#include "outcome/filling/tiling.h"

/* The goal's best value, once a check has needed it. Starts as {0}. */
typedef struct {
    bool known;
    int64_t number;
} best_value;

/* As space_check. `tiles` is NULL unless it is a tiling. */
bool check_filling(const outcome_form *form, tiler *tiles, best_value *best, const outcome *item);
