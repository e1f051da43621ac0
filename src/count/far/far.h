/* Long problems: a sweep that jumps over the zones where the lines repeat. */
#pragma once

#include "count/method.h"

/* It applies if some zone is long. If its states are too many to list quickly, the plan has as many as were
 * seen, and its seconds are negative. */
bool far_plan(count_attempt *attempt);

/* Completes such a plan with a rival's estimate of the states, and tells whether it is then the better. */
bool far_beats(count_attempt *attempt, const count_plan *rival);

bool far_foretell(count_attempt *attempt);

/* It declines where a plain sweep is the better way after all. */
count_ending far_run(count_attempt *attempt, measured *found);
void far_release(count_attempt *attempt);
