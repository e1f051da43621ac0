/* A lowered expression as a sum of terms, and a comparison as the difference of its sides. */
#pragma once

#include "lower/parts/parts.h"
#include "scheme/pool.h"

enum { MOST_FACTORS = 4 };

/* One term of a sum. Its factors read no cell and no index, and only in exact arithmetic does one divide. */
typedef struct {
    const lowered *node;
    bool negative;
    size_t factor_count;
    const lowered *factors[MOST_FACTORS];
    bool divides[MOST_FACTORS];
} linear_term;

typedef LIST(linear_term) term_list;

/* Appends the node's terms; for a comparison, those of its left side minus its right, if `compares`. What
 * reads no cell stays whole. The list lies in `pool`. */
void linear_split(ways_context *ctx, arena *pool, const lowered *node, bool compares, term_list *terms);

/* The comparison that holds just when this one does not. */
operation comparison_negated(operation op);

static inline bool lowered_compares(const lowered *node) {
    return node->kind == LOWERED_OPERATION && is_comparison(node->op);
}

/* Whether it is +, - or *. */
static inline bool is_ring_operation(operation op) {
    return op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY;
}

/* Whether it is written between its operands and is no comparison. */
static inline bool is_arithmetic(operation op) {
    return is_ring_operation(op) || op == OP_DIVIDE || op == OP_REMAINDER || op == OP_POWER;
}
