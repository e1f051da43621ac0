/* The pass over the cells, with an amount for each set of used symbols and each state of the other rules. */
#pragma once

#include "algebra/residues.h"
#include "count/subsets/schedule.h"

typedef enum {
    SETS_ADD_RESIDUES,
    SETS_LOWER_NARROW, /* the least cost, where all costs are below NARROW_NEVER */
    SETS_LOWER_WIDE,
    SETS_ADD_CHEAPEST, /* the least cost, and the sum of the residues that have it */
} set_arithmetic;

typedef struct {
    int64_t cost; /* WIDE_NEVER if there is no outcome */
    uint64_t residue;
} cheapest_sum;

typedef struct {
    const subset_schedule *plan; /* indexed, and not hopeless */
    set_arithmetic arithmetic;
    uint64_t modulus;
    const int64_t *costs;      /* by move, none negative; or NULL for 0 */
    const multiplier *weights; /* by move; or NULL for 1 */
    double done, share;        /* of the whole work: before this pass, and in it */
} set_pass;

/* The arithmetic fills in only its own parts of the total. */
bool layers_pass(ways_context *ctx, const set_pass *pass, cheapest_sum *total);

/* Adds up what a pass would take. */
typedef struct {
    double states, seconds, bytes;
} set_estimate;

set_estimate layers_estimate(const set_pass *pass);
