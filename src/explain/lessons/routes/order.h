/* Finds the order in which `solve` will take the moves. */
#pragma once

#include "count/solve/solve.h"
#include "explain/lessons/routes/fill.h"

/* Starts as {0}, and stays so unless the user's own moves have been looked at. */
typedef struct {
    bool examined, circles, takes_powers;
} move_findings;

/* Whether it is written with a minus that might take it backwards in reading order. */
bool move_may_go_back(const move_form *form);

route_order route_order_choose(const account *asked, const solve_options *wanted, move_findings *self);

static inline bool is_written_as(const expr *node, int64_t number) {
    return lowered_of(node)->kind == LOWERED_CONSTANT && lowered_of(node)->constant.number == number;
}
