/* Sequences whose rules see only whether neighbours are equal. Both functions are as in method.h, and keep
 * nothing. */
#pragma once

#include "count/method.h"

/* Whether it applies. The measure has no best score. */
bool changes_plan(count_attempt *attempt);

/* It declines a problem of another kind. */
count_ending changes_run(const count_attempt *attempt, measured *found);
