#include "lower/nodes.h"

expr *graft_node(const node_maker *maker, expr_kind kind, size_t count, expr *const *operands) {
    expr *node = arena_new(maker->ctx, maker->pool, 1, sizeof *node + count * sizeof *operands);
    if (!node)
        return NULL;
    *node = (expr){.kind = kind,
                   .uses = expr_traits_of(kind)->uses,
                   .height = 1,
                   .terms = 1,
                   .count = count,
                   .operands = (expr **)(node + 1),
                   .where = maker->where};
    for (size_t k = 0; k < count; k++) {
        if (!(node->operands[k] = operands[k]))
            return NULL;
        node->uses |= operands[k]->uses;
        node->slots |= operands[k]->slots;
        node->height = MAX(node->height, operands[k]->height + 1);
        node->terms += operands[k]->terms;
    }
    if (expr_traits_of(kind)->binds_indices)
        node->uses &= ~(unsigned)(USES_ROW | USES_COLUMN | USES_STEP);
    return node;
}

expr *graft_value(const node_maker *maker, value constant) {
    expr *node = graft_node(maker, EXPR_VALUE, 0, NULL);
    if (node)
        node->constant = constant;
    return node;
}

expr *graft_operation(const node_maker *maker, operation op, expr *left, expr *right) {
    expr *node = GRAFT_NODE(maker, EXPR_OPERATION, left, right);
    if (node)
        node->op = op;
    return node;
}
