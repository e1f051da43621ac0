/* Finds the order in which `solve` will take the moves. */
#pragma once

#include "count/solve/solve.h"
#include "explain/lessons/routes/journeys.h"

/* Starts as {0}, and stays so unless the user's own moves have been looked at. */
typedef struct {
    bool surveyed, circles, takes_powers;
} route_survey;

route_order survey_order(const account *asked, const solve_options *wanted, route_survey *self);

static inline bool is_constant(const expr *node, int64_t number) {
    return lowered_of(node)->kind == LOWERED_CONSTANT && lowered_of(node)->constant.number == number;
}
