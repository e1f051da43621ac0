/* A source whose outcomes each take as many ranks as their weight, so that a uniform rank draws by weight.
 *
 * Every outcome passes each layer once, so a layer's weights are made whole by their common denominator. Two
 * negative factors make a positive weight, so a state also holds the sign of the product so far. An outcome
 * that weighs nothing is left out, and one that weighs less is an error. */
#pragma once

#include "trellis/trellis.h"

/* Starts as {0}. */
typedef struct {
    trellis_source base;
    trellis_source *inner;
    const machine *compiled;
    LIST(struct price_facts) prices;
    node_values denominators; /* by layer; complete once all its nodes have been left */
    mpq_t weight;
    transition_list found;
} weighted_source;

/* The prices of `inner` are the machine's, and both outlive it. Close it even after a failure. */
bool weighted_source_open(trellis_source *inner, const machine *compiled, weighted_source *self);
void weighted_source_close(weighted_source *self);

/* Records that an outcome of the problem has a negative weight, and returns false. */
bool weighted_fail_negative(ways_context *ctx, const problem *question);
