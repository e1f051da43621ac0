/* Works the recurrence of routes through on a small map or graph. */
#pragma once

#include "explain/lessons/account/account.h"

/* In which order the cells hand their values on. */
typedef enum { IN_READING_ORDER, IN_TOPOLOGICAL_ORDER, NEAREST_FIRST, BY_MOVES_MADE } route_order;

typedef struct {
    account asked;
    route_order order;
    bool one_row; /* the model's map has just that, so the row is no subscript */
} route_recipe;

/* As worked_recipe.fill, for a route_recipe. */
bool routes_fill(worksheet *sheet, const void *job);

/* Whether the part is taken at each move, rather than at each cell. */
static inline bool route_part_is_on_moves(const lowered *node) {
    return (node->kind == LOWERED_PLACES ? node->inner->indices : node->uses) & USES_STEP;
}
