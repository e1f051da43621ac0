/* What is known of a model before its input is read. */
#pragma once

#include "lower/lowered.h"

/* Whether the expression reads no parameter that lacks a value. */
bool expr_is_known(const model *parsed, const binding *given, const expr *node);

/* The values that are given, and those of the outermost `for` variables. `loops` may be NULL. */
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

/* Whether it has no weight and no goal. */
static inline bool model_only_counts(const model *parsed) {
    return !parsed->weights.count && parsed->goal.kind == GOAL_NONE;
}

/* Whether it lists the symbols of its cells, and has no pieces, tiles or routes. */
static inline bool model_lists_symbols(const model *parsed) {
    return parsed->family == FAMILY_SEQUENCE || parsed->family == FAMILY_BOARD;
}
