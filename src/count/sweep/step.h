/* Takes a sweep's layer across one cell. */
#pragma once

#include "count/sweep/sweeper.h"

/* With fewer symbols or states, prefix sums cannot repay the grouping. */
enum { FEWEST_RANGED = 24 };

bool sweep_take_step(sweeper *run, uint32_t step);
