/* Weighs the methods that visit the cells in their order. */
#pragma once

#include "count/method.h"

/* Makes `best` the best of them. One always applies. */
bool weigh_in_order(count_attempt *best);

/* The same where no symbol repeats, but only if the method `subsets` applies. */
bool weigh_arrangements(count_attempt *best);
