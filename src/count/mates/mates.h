/* The method `mates`, for `choose` on any graph: see docs/methods-mates.md. */
#pragma once

#include "count/method.h"

bool mates_plan(count_attempt *attempt);
count_ending mates_run(count_attempt *attempt, measured *found);
void mates_release(count_attempt *attempt);
