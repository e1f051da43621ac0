/* The one place that chooses a method. Each estimates its own cost. */
#pragma once

#include "count/method.h"

/* Turns a new attempt into the one to run. Release it also after a failure. If other totals will share the
 * work, it passes over a search that only this one total makes short. */
bool choose_method(count_attempt *best, bool shared);

/* The same for a count that will be run at once. Routes that no formula counts have no rival, and are then
 * planned as their map is read. */
bool choose_to_run(count_attempt *best);
