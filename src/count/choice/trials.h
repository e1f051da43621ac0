/* The states of a plain sweep cannot be foretold, so it is tried for a small share of the time that its best
 * rival would take. */
#pragma once

#include "compile/duties.h"
#include "count/costs.h"
#include "count/sweep/trial.h"

#include <math.h>

static inline bool is_open_sweep(const count_attempt *attempt) {
    return attempt->plan.method == METHOD_SWEEP && !attempt->plan.finished;
}

static inline bool still_grows(const count_attempt *attempt) {
    return is_open_sweep(attempt) && attempt->plan.at_least;
}

/* Goes on with the trial, if the attempt is an open sweep. */
static inline bool sweep_for(count_attempt *sweep, double seconds) {
    double work = fmin(seconds, LAST_TRIAL_SECONDS) / SWEEP_FIND_SECONDS /
                  (1 + (double)duty_count(sweep->question) / SWEEP_RULES_IN_A_FIND);
    return !is_open_sweep(sweep) || work <= 2 * TRIAL_WORK || sweep_plan_further(sweep, (size_t)work);
}
