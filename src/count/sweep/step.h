/* Takes a sweep's layer across one cell. */
#ifndef WAYS_COUNT_SWEEP_STEP_H
#define WAYS_COUNT_SWEEP_STEP_H

#include "count/sweep/sweeper.h"

/* With fewer symbols or states, prefix sums cannot repay the grouping. */
enum { FEWEST_RANGED = 24 };

bool sweep_take_step(sweeper *run, uint32_t step);

#endif
