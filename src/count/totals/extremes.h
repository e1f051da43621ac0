/* Rules, weights and averages that see only the least and the greatest symbol. Both functions are as in
 * method.h, and keep nothing. */
#pragma once

#include "count/method.h"

/* Whether it applies. The model is one of interchangeable cells, and the measure has no best score. */
bool extremes_plan(count_attempt *attempt);
count_ending extremes_run(const count_attempt *attempt, measured *found);
