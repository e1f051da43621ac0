/* Refuses a sweep that cannot fit in memory, long before it has filled it.
 *
 * States that multiply may level off or die out, so no rate of growth is ever carried forward. A scout with a
 * machine of its own goes ahead of the sweep, through states that are really reached, and finds a lower bound
 * on a layer there. If it finds none above the limit, the sweep simply goes on. */
#pragma once

#include "compile/machine/machine.h"

/* The caller fills in the first part, with figures that are never too high, and zeroes the rest. */
typedef struct {
    const problem *question;
    machine_options shape;
    double layers;          /* how many consecutive ones are held at once */
    double state_bytes;     /* in each of them */
    bool packed;            /* each of them also holds its states' words */
    bool exact;             /* and the exact number of ways to reach each state */
    double most_at_end;     /* states that the last layer may have; 0 for any number */
    int64_t line, end_line; /* where the sweep is, and where it is bound for; the caller may move them on */

    int64_t sampled_to;
    size_t sampled_at, work;
    bool followed;
} forecast;

/* Call it every few milliseconds, with the transitions followed since the last call. It returns at once,
 * except for a few times after the sweep has become costly. A hopeless sweep is WAYS_LIMIT, with the estimate
 * and the rule to blame. */
bool forecast_check(ways_context *ctx, forecast *ahead, size_t work);
