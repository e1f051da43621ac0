/* The cheapest outcome when the cells ask nothing of each other but to differ: an assignment problem. */
#pragma once

#include "count/subsets/schedule.h"

/* Every cell leaves one state. `costs` are by move, none is negative, and no outcome costs WIDE_NEVER, which
 * *least is set to if there is none. Takes O(cells^2 * symbols) steps at most. */
bool assignment_solve(ways_context *ctx, const subset_schedule *plan, size_t symbols, const int64_t *costs,
                      int64_t *least);
