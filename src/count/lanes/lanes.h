/* Best values, counts and weights where the scores, the weights, the totals or the rules read the input at
 * each cell. Those parts are left out of the machine, whose steps then repeat, and are worked out for many
 * cells or many states at once.
 *
 * A total is counted in units of the greatest common divisor of its gains. Symbols whose gains rise evenly,
 * as the copies of a coin do, are one difference of prefix sums. If some outcome might fault, the method
 * declines, and the sweep finds out. */
#pragma once

#include "count/method.h"

/* Unless it is forced, it applies only where it spares the machine something. It declines if a fault is
 * possible, and leaves the sweep to report it. */
bool lanes_plan(count_attempt *attempt);
bool lanes_foretell(count_attempt *attempt);
count_ending lanes_run(count_attempt *attempt, measured *found);
void lanes_release(count_attempt *attempt);
