/* The counters of a table. A counter shares work along one parameter, so a table needs one for each of its
 * rows or columns, and which of the two does not depend on the order in which the terms are asked for. */
#pragma once

#include "count/series/counter.h"

/* One range, as seen from a term. */
typedef struct {
    size_t parameter;    /* or SIZE_MAX, for a term that is in no range */
    int64_t least, most; /* of this value and those to come */
    double past, left;   /* how many values came before this one, and how many did not */
} table_axis;

typedef struct counter_pool counter_pool;

counter_pool *counters_new(ways_context *ctx, const model *parsed);
void counters_free(counter_pool *pool);

/* Picks the range along which this term can share the most work. A failure is left in the context. */
table_axis counters_choose(counter_pool *pool, const problem *question, const table_axis *axes, size_t count);

/* As counter_count. */
bool counters_count(counter_pool *pool, const problem *question, const count_options *options,
                    table_axis along, mpz_t answer);
