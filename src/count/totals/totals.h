#pragma once

#include "count/method.h"

bool totals_plan(count_attempt *attempt);
count_ending totals_run(count_attempt *attempt, measured *found);
void totals_release(count_attempt *attempt);
