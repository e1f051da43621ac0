#pragma once

#include "count/method.h"

bool permutations_plan(count_attempt *attempt);
count_ending permutations_run(count_attempt *attempt, measured *found);
void permutations_release(count_attempt *attempt);
