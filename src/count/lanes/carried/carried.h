/* Passes for sums with no tally, in which a number is carried from cell to cell: registers, or the last of
 * many symbols. Each suits some of those far better than the passes of passes.h do, and soon gives up on the
 * others. They answer as those do. */
#pragma once

#include "count/lanes/stages.h"

/* One register, which each symbol either keeps or sets afresh: a tree over its values finds the best. */
bool kept_pass(stages *walk, int64_t *least);

/* Registers with few values in all: the lanes run over the cells. */
bool few_pass(stages *walk, int64_t *least);

/* One register that fills most of a range: the lanes run over its values. */
bool range_pass(stages *walk, int64_t *least);

/* For many consecutive symbols, where nothing reads more than two neighbours. It needs no stages, and gives
 * up unless the price of a pair has few straight pieces. */
bool neighbour_pass(ways_context *ctx, sums *parts, int64_t *least);
