/* A range over a total's target, as in `count(king) == k`, from one sweep that keeps every total. */
#pragma once

#include "count/count.h"
#include "measure/amounts.h"

typedef struct {
    bool known; /* the rule is bounds on the total, for this value of the parameter */
    int64_t least, most;
} target;

/* Starts as {0}; it has no targets if the parameter is not one. */
typedef struct {
    int64_t first; /* the parameter's value for targets.at[0] */
    LIST(target) targets;
    measure measure;
    amounts by_total; /* one state */
} target_table;

bool targets_count(ways_context *ctx, const problem *question, const count_options *options,
                   size_t parameter_index, int64_t first, int64_t last, target_table *table);

/* *known is false if the table does not have it. */
bool targets_answer(ways_context *ctx, const target_table *table, int64_t number, mpz_t answer, bool *known);
void targets_free(ways_context *ctx, target_table *table);
