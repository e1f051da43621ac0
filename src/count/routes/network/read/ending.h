/* What a route comes to once its tallies are known. */
#pragma once

#include "count/routes/network/read/totals.h"

/* The value of a tally after one of its parts has faulted. */
#define TALLY_FAULT INT64_MIN

typedef struct {
    int128 cost;
    term weight, moment;
    int64_t statistic;
} route_ending;

/* `faults` has the TERM_FAULT that TALLY_FAULT stands for in each tally, and `met` is one that the route has
 * passed, or NO_TERM. A fault is an error if the rules accept the route. */
bool ending_find(route_totals *totals, const int64_t *tallies, const term *faults, term met, bool *accepted,
                 route_ending *found);

/* Whether there is no tally, and the one ending has no fault. */
bool ending_is_plain(route_totals *totals);
