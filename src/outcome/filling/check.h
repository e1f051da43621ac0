/* Tells why a sequence, a board or a tiling is not an outcome, by the direct evaluator and not the machine.
 */
#pragma once

#include "outcome/best.h"
#include "outcome/filling/tiling.h"

/* As space_check. `tiles` is NULL unless it is a tiling. */
bool check_filling(const outcome_form *form, tiler *tiles, best_value *best, const outcome *item);
