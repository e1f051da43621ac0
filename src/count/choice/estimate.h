/* What the user waits for: the start of the process, the input, the plan and the count. */
#pragma once

#include "count/method.h"

/* Turns the figures of a chosen attempt into those of a whole command, after which it cannot be run.
 * `planned_bytes` is the memory that its plan holds. */
bool estimate_command(count_attempt *chosen, double planned_bytes);
