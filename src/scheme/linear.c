#include "scheme/linear.h"

static bool is_factor(const lowered *node) {
    return !(node->uses & ~(unsigned)USES_LOOP);
}

static void split(ways_context *ctx, arena *pool, linear_term term, term_list *terms) {
    const lowered *node = term.node;
    bool opens = node->kind == LOWERED_OPERATION && node->uses & USES_CELLS;
    bool scales = opens && term.factor_count < MOST_FACTORS &&
                  (node->op == OP_MULTIPLY || (node->op == OP_DIVIDE && node->exact));
    if (opens && (node->op == OP_ADD || node->op == OP_SUBTRACT)) {
        term.node = node->operands[0];
        split(ctx, pool, term, terms);
        term.node = node->operands[1];
        term.negative ^= node->op == OP_SUBTRACT;
        split(ctx, pool, term, terms);
    } else if (scales &&
               (is_factor(node->operands[1]) || (node->op == OP_MULTIPLY && is_factor(node->operands[0])))) {
        bool right = is_factor(node->operands[1]);
        term.divides[term.factor_count] = node->op == OP_DIVIDE;
        term.factors[term.factor_count++] = node->operands[right];
        term.node = node->operands[!right];
        split(ctx, pool, term, terms);
    } else {
        (void)POOL_PUSH(ctx, pool, terms, term);
    }
}

void linear_split(ways_context *ctx, arena *pool, const lowered *node, bool compares, term_list *terms) {
    split(ctx, pool, (linear_term){.node = compares ? node->operands[0] : node}, terms);
    if (compares)
        split(ctx, pool, (linear_term){node->operands[1], .negative = true}, terms);
}

operation comparison_negated(operation op) {
    static const operation opposites[] = {
        [OP_EQUAL] = OP_UNEQUAL,   [OP_UNEQUAL] = OP_EQUAL,   [OP_LESS] = OP_AT_LEAST,
        [OP_AT_MOST] = OP_GREATER, [OP_GREATER] = OP_AT_MOST, [OP_AT_LEAST] = OP_LESS};
    return opposites[op];
}
