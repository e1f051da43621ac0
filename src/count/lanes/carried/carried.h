/* Passes for sums with registers and no tally. Each suits some registers far better than the lists of the
 * sparse pass do, and soon gives up on the others. They answer as the passes of passes.h do. */
#pragma once

#include "count/lanes/stages.h"

/* One register, which each symbol either keeps or sets afresh: a tree over its values finds the best. */
bool kept_pass(stages *walk, int64_t *least);

/* Registers with few values in all: the lanes run over the cells. */
bool few_pass(stages *walk, int64_t *least);

/* One register that fills most of a range: the lanes run over its values. */
bool range_pass(stages *walk, int64_t *least);
