/* Finds how far a condition stays the same as one variable counts up, without trying each value. Every part
 * of it is followed as a straight line, which holds until a comparison turns or a quotient changes. So
 * x * y <= 1000 has two pieces in y, and what cannot be followed has a piece for each value. */
#pragma once

#include "lower/columns/columns.h"

/* It holds of t if gcd(t - phase, period) is `common`. With common == period, that is t % period == phase. */
typedef struct {
    int64_t period, phase, common;
} periodic_test;

/* Up to `last`, the condition is `passing` where the test holds, and `otherwise` elsewhere. Without a test
 * they are equal. COLUMN_FAULT may stand where nothing really faults. */
typedef struct {
    int64_t last, passing, otherwise;
    periodic_test test;
} column_piece;

/* The piece that begins at `first`, and ends at `last` or sooner. The condition is 0 or 1, as from
 * column_and, and its other variables are bound in all lanes. Periods up to `longest_period` may become the
 * test. */
column_piece column_piece_at(column_set *set, column_id condition, unsigned variable, int64_t first,
                             int64_t last, int64_t longest_period);

/* Up to `last`, a column is `start` at the first place, and each further one adds `slope`. */
typedef struct {
    int64_t last, start, slope;
} column_line;

/* Likewise, for any column. */
column_line column_line_at(column_set *set, column_id id, unsigned variable, int64_t first, int64_t last);
