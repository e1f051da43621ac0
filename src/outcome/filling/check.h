/* Tells why a sequence, a board or a tiling is not an outcome, by the direct evaluator and not the machine.
 */
#ifndef WAYS_OUTCOME_FILLING_CHECK_H
#define WAYS_OUTCOME_FILLING_CHECK_H

#include "outcome/filling/tiling.h"

/* As space_check. `tiles` is NULL unless it is a tiling. */
bool check_filling(const outcome_form *form, tiler *tiles, const outcome *item);

#endif
