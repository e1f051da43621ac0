/* Boards whose rules bound `components`. The partitions stay out of the machine, and are packed into words.
 */
#pragma once

#include "count/method.h"

bool regions_plan(count_attempt *attempt);
count_ending regions_run(count_attempt *attempt, measured *found);
void regions_release(count_attempt *attempt);
