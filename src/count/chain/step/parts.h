/* Cuts a run of stages into parts that do not touch each other, and finds which parts are alike. */
#pragma once

#include "base/table/intern.h"
#include "count/chain/stages.h"

/* What a part does, as additions. Its values are numbered: the inputs, then the result of each addition. */
typedef struct {
    size_t inputs, additions, outputs;
    const uint32_t *operands; /* two for each addition */
    const uint32_t *results;  /* the value of each output */
} part_shape;

typedef struct {
    uint32_t shape;
    size_t first_state; /* in `states`: its inputs, then its outputs */
} part;

/* Starts as {0}. */
typedef struct {
    size_t end; /* the stage after the run */
    LIST(part) parts;
    word_list states;
    intern_table shapes;
} partition;

/* Takes stages from `first` on, at least one, for as long as they leave `wanted` parts. A state after the run
 * that is no part's output is 0. The chain has a modulus. */
bool partition_find(ways_context *ctx, const chain *links, size_t first, size_t wanted, partition *found);
void partition_free(ways_context *ctx, partition *found);

part_shape partition_shape(const partition *found, uint32_t shape);
