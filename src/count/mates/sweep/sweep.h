/* The sweep along a course, on every core. */
#pragma once

#include "base/ledger.h"
#include "count/mates/sweep/course.h"

#include <gmp.h>

typedef struct {
    bool any;       /* some set has the shape */
    int64_t score;  /* the least that one has */
    mpz_ptr amount; /* the caller's, which comes as 0: the sum of their weights */
    double states;  /* the most in a layer */
    double bytes;   /* if it gave up: what it expected to need; else 0 */
} sweep_result;

/* Gives up, with nothing recorded in the context, once the states grow far too fast for the memory. With a
 * ledger, it saves snapshots between its steps. */
bool course_sweep(ways_context *ctx, const edge_course *course, ledger *book, sweep_result *result);
