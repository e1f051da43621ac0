/* What can be seen in a lowered expression without the input. */
#pragma once

#include "lower/parts/parts.h"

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

/* The comparison with its sides swapped, and the one that holds just when it does not. */
operation comparison_mirrored(operation op);
operation comparison_negated(operation op);

static inline bool lowered_compares(const lowered *node) {
    return node->kind == LOWERED_OPERATION && is_comparison(node->op);
}

/* Whether they are written alike. Either may be NULL. */
bool lowered_same(const lowered *a, const lowered *b);
bool sets_same(const value_set *a, const value_set *b);

/* What is known before the input is read. `loops` may be NULL. */
typedef struct {
    const model *model;
    const binding *given;
    const int64_t *loops;
    size_t loop_count;
} knowledge;

bool known_integer(const knowledge *known, const lowered *node, int64_t *number);

/* Whether the node is `base` plus a known integer. A NULL base stands for the index along the axis. */
bool known_offset(const knowledge *known, const lowered *node, const lowered *base, board_axis along,
                  int64_t *offset);

/* Appends to a LIST that lies in an arena. False after a failure. */
#define POOL_PUSH(ctx, pool, list, ...)                                                                      \
    (((list)->at = pool_grow(ctx, pool, (list)->at, (list)->count, &(list)->room, sizeof *(list)->at)),      \
     (list)->count < (list)->room && ((list)->at[(list)->count] = (__VA_ARGS__), ++(list)->count))
void *pool_grow(ways_context *ctx, arena *pool, void *items, size_t count, size_t *room, size_t size);
