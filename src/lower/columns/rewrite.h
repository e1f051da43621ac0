/* What is derived from columns. Each function gives NO_ID where those of columns.h do. */
#pragma once

#include "lower/columns/columns.h"

/* Numbers what up to MOST_NUMBERED_COLUMNS columns hold in one lane, as intern_add does. */
enum { MOST_NUMBERED_COLUMNS = 16 };
uint32_t column_number_lane(ways_context *ctx, intern_table *table, const column_values *values, size_t count,
                            size_t lane);

/* The column with `to` wherever it has `from`. What becomes constant is worked out, and what no longer
 * matters is dropped, as in 0 * a. So the two agree only where nothing faults. */
column_id column_replace(column_set *set, column_id id, column_id from, column_id to);

/* A fraction, which need not be in lowest terms. It faults if either part does, and the bottom is never 0. */
typedef struct {
    column_id top, bottom;
} column_fraction;

/* Like column_of, for a node that may be exact. */
column_fraction column_fraction_of(column_set *set, const lowered *node, const column_scope *names);
