/* Least costs over many turns, without a dense matrix: they soon rise by the same amounts in every period.
 * The minimum of straight lines is concave, so checking a jump at its two ends proves it. */
#pragma once

#include "count/far/priced/sparse.h"

typedef struct {
    int64_t turns;        /* that are left */
    double most_entries;  /* it gives up, leaving some turns, once it has followed so many */
    const worths *finish; /* or NULL */
    bool finished;        /* the state has become one worth: its product with the finish */
} slope_search;

/* The semiring has costs, and none on the way passes MOST_COST. One turn changes a cost by at most
 * `steepest`.
 */
bool slopes_advance(priced_steps *turn, double steepest, slope_search *search, worths *state);
