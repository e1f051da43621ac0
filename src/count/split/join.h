/* Joins the two ends of a mirrored sweep: the sum, over the states that they share, of one's count times the
 * other's. */
#pragma once

#include "count/split/ranged.h"

/* The terms from first to end - 1 of a series. */
typedef struct {
    size_t first, end;
} term_window;

/* Adds each term in the window to its place in `residues`; for floats, adds them all to *total, unscaled.
 * Ranged numbers go to *ranged instead. */
bool join_counts(pass_engine *engine, const count_vector *near, const count_vector *far, term_window wanted,
                 uint64_t *residues, double *total, ranged_sum *ranged);

/* Estimated seconds on one core, for series of so many terms. */
double join_seconds(const layout *shape, size_t terms, term_window wanted);
