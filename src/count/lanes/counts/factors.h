/* Takes weights away from the machine, as sums.h does rules. */
#pragma once

#include "count/lanes/sums.h"

/* Takes the rules and the weights that read the input at each cell, and one total that the whole is
 * multiplied by. False on a failure, or if the definitions are too many. Free the sums either way. */
bool factors_find(ways_context *ctx, sums *found, const problem *question, const duty_choice *duties);

/* Instead of a factor, takes the one tally that the rules and an averaged goal read. That goal is then the
 * ending. False also if they need more than that, or no weight reads the input. */
bool factors_find_tally(ways_context *ctx, sums *found, const problem *question, const duty_choice *duties);
