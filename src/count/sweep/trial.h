/* The sweep as a method. It plans by setting out, and runs by going on. It always applies. */
#pragma once

#include "count/method.h"

bool sweep_plan(count_attempt *attempt);

/* Goes on until it has done so much work in all, for a better estimate. */
bool sweep_plan_further(count_attempt *attempt, size_t work);
bool sweep_foretell(count_attempt *attempt);
count_ending sweep_run(count_attempt *attempt, measured *found);
void sweep_release(count_attempt *attempt);
