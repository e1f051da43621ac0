#pragma once

#include "count/method.h"

bool search_plan(count_attempt *attempt);
count_ending search_run(count_attempt *attempt, measured *found);
void search_release(count_attempt *attempt);
