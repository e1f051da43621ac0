/* Weighs the methods that visit the cells in their order. */
#pragma once

#include "count/method.h"

/* Makes `best` the best of them. One always applies. */
bool weigh_in_order(count_attempt *best);

/* The same where no symbol repeats, as such rules tie all the cells, and tables are then of little use. It
 * leaves any other problem without a method. */
bool weigh_arrangements(count_attempt *best);
