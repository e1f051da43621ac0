#include "lower/remainders.h"

/* A modulus times the divisors under it fits in 30 bits, so a product of two remainders fits in 64. */
enum { LARGEST_MODULUS = 1 << 20, LARGEST_SCALE = 1 << 10, HIGHEST_POWER = 16, MOST_NODES = 200 };

/* The index of a remainder that was made here, and is not to be reduced again. */
enum { REDUCED = 1 };

static bool is_ring_operation(const expr *node) {
    return node->op == OP_ADD || node->op == OP_SUBTRACT || node->op == OP_MULTIPLY;
}

/* 2 stands for more. A remainder counts as a constant, and so does a cell. */
static int degree_in(const expr *node, unsigned index) {
    if (!(node->uses & index) || node->kind != EXPR_OPERATION)
        return node->uses & index && !(node->uses & USES_CELLS);
    int left = degree_in(node->operands[0], index);
    if (is_ring_operation(node)) {
        int right = degree_in(node->operands[1], index);
        return MIN(node->op == OP_MULTIPLY ? left + right : MAX(left, right), 2);
    }
    if (node->op == OP_POWER)
        return left || degree_in(node->operands[1], index) ? 2 : 0;
    return node->op == OP_DIVIDE ? left : node->op != OP_REMAINDER;
}

/* The modulus is `stated` times `scale`. */
typedef struct {
    node_maker maker;
    expr *stated;
    int64_t scale;
} reduction;

static expr *remainder_of(const reduction *by, expr *node) {
    expr *modulus = by->scale == 1 ? by->stated
                                   : graft_operation(&by->maker, OP_MULTIPLY, by->stated,
                                                     graft_integer(&by->maker, by->scale));
    expr *made = graft_operation(&by->maker, OP_REMAINDER, node, modulus);
    if (made)
        made->index = REDUCED;
    return made;
}

static expr *reduced_power(const reduction *by, expr *base, expr *exponent) {
    return remainder_of(by, graft_operation(&by->maker, OP_POWER, base, exponent));
}

/* The powers of a written base repeat. If they do before they overflow, the exponent is brought back. */
static expr *reduce_exponent(const reduction *by, expr *base, expr *exponent) {
    const node_maker *maker = &by->maker;
    if (by->stated->kind != EXPR_VALUE || !is_integer_within(base, -INT64_MAX, INT64_MAX))
        return reduced_power(by, base, exponent);
    value modulus = value_of_integer(by->stated->constant.number * by->scale), power = value_of_integer(1),
          seen[64];
    for (int64_t last = 0; last < (int64_t)COUNT_OF(seen); last++) {
        value_apply(OP_REMAINDER, power, modulus, &seen[last]);
        for (int64_t first = 0; first < last; first++) {
            if (!value_equal(seen[first], seen[last]))
                continue;
            expr *start = graft_integer(maker, first),
                 *past = graft_operation(maker, OP_REMAINDER,
                                         graft_operation(maker, OP_SUBTRACT, exponent, start),
                                         graft_integer(maker, last - first));
            return reduced_power(
                by, base,
                graft_operation(maker, OP_MIN, exponent, graft_operation(maker, OP_ADD, start, past)));
        }
        if (value_apply(OP_MULTIPLY, power, base->constant, &power))
            break;
    }
    return reduced_power(by, base, exponent);
}

/* The node's remainder. */
static expr *reduce(reduction by, expr *node) {
    by.maker.where = node->where;
    if (node->kind != EXPR_OPERATION || !(node->uses & (USES_ROW | USES_COLUMN)))
        return remainder_of(&by, node);
    expr *left = node->operands[0], *right = node->operands[node->count - 1];
    if (is_ring_operation(node))
        return remainder_of(&by, graft_operation(&by.maker, node->op, reduce(by, left), reduce(by, right)));
    if (node->op == OP_DIVIDE && is_integer_within(right, 1, LARGEST_SCALE / by.scale)) {
        reduction wider = {by.maker, by.stated, by.scale * right->constant.number};
        return graft_operation(&by.maker, OP_DIVIDE, reduce(wider, left), right);
    }
    if (node->op != OP_POWER)
        return remainder_of(&by, node);
    if (!is_integer_within(right, 1, HIGHEST_POWER) || left->terms * right->constant.number > MOST_NODES)
        return reduce_exponent(&by, left, right);
    expr *base = reduce(by, left), *power = base;
    for (int64_t k = 1; k < right->constant.number; k++)
        power = remainder_of(&by, graft_operation(&by.maker, OP_MULTIPLY, power, base));
    return power;
}

void reduce_remainder(ways_context *ctx, arena *pool, expr *node) {
    if (node->kind != EXPR_OPERATION || node->op != OP_REMAINDER || node->index == REDUCED ||
        node->terms > MOST_NODES)
        return;
    expr *dividend = node->operands[0], *modulus = node->operands[1];
    bool written = modulus->kind == EXPR_VALUE;
    if (modulus->uses & ~(unsigned)USES_LOOP ||
        (written && !is_integer_within(modulus, 1, LARGEST_MODULUS)) ||
        MAX(degree_in(dividend, USES_ROW), degree_in(dividend, USES_COLUMN)) < 2)
        return;
    node_maker maker = {ctx, pool, node->where};
    expr *reduced = reduce((reduction){maker, modulus, 1}, dividend);
    if (!written) {
        expr *small = GRAFT_NODE(
            &maker, EXPR_AND, graft_operation(&maker, OP_GREATER, modulus, graft_integer(&maker, 0)),
            graft_operation(&maker, OP_AT_MOST, modulus, graft_integer(&maker, LARGEST_MODULUS)));
        reduced = GRAFT_NODE(&maker, EXPR_IF, small, reduced, dividend);
    }
    expr *whole = graft_operation(&maker, OP_REMAINDER, reduced, modulus);
    if (!whole)
        return;
    node->operands = whole->operands;
    node->index = REDUCED;
}
