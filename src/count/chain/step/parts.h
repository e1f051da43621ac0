/* Cuts a run of stages into parts that do not touch each other, and finds which parts are alike. */
#pragma once

#include "base/table/intern.h"
#include "count/chain/stages.h"

/* The parts that do the same additions. Their values are numbered: the inputs, then each addition's result.
 */
typedef struct {
    size_t parts, inputs, additions, outputs;
    const uint32_t *operands; /* two for each addition */
    const uint32_t *results;  /* the value of each output */
    word_list states;         /* part by part: its inputs, then its outputs */
} part_shape;

/* Starts as {0}. */
typedef struct {
    size_t end; /* the stage after the run */
    LIST(part_shape) shapes;
    intern_table keys; /* of the shapes: how many inputs and additions, then the operands and the results */
} partition;

/* Takes stages from `first` on, at least one, for as long as they leave `wanted` parts. A state after the run
 * that is no part's output is 0. The chain has a modulus. */
bool partition_find(ways_context *ctx, const chain *links, size_t first, size_t wanted, partition *found);
void partition_free(ways_context *ctx, partition *found);
