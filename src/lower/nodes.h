/* Nodes that are added to a syntax tree before it is lowered. None is exact. After a failure, or for an
 * operand that is NULL, each function gives NULL. */
#pragma once

#include "lang/tree.h"

typedef struct {
    ways_context *ctx;
    arena *pool;
    span where; /* that the new nodes are blamed on */
} node_maker;

expr *graft_node(const node_maker *maker, expr_kind kind, size_t count, expr *const *operands);
expr *graft_value(const node_maker *maker, value constant);
expr *graft_operation(const node_maker *maker, operation op, expr *left, expr *right);

#define GRAFT_NODE(maker, kind, ...)                                                                         \
    graft_node(maker, kind, COUNT_OF(((expr *[]){__VA_ARGS__})), (expr *[]){__VA_ARGS__})

static inline expr *graft_integer(const node_maker *maker, int64_t number) {
    return graft_value(maker, value_of_integer(number));
}

/* Whether it is written as an integer from `least` to `most`. */
static inline bool is_integer_within(const expr *node, int64_t least, int64_t most) {
    return node->kind == EXPR_VALUE && !node->constant.named && node->constant.number >= least &&
           node->constant.number <= most;
}
