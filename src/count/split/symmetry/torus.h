/* Lines that wrap, without keeping the first lines in every state.
 *
 * Unroll the board, and add as many lines as a rule reaches over. An outcome is then a filling whose last
 * lines repeat its first. So there is a sweep for each filling of the first lines, and fillings that a
 * symmetry of the rules takes to each other share one. */
#pragma once

#include "count/split/plan/schedule.h"

/* The longer problem, which borrows all else from the one that wraps. */
typedef struct {
    model parsed;
    problem question;
} unrolled_problem;

/* What can be told without the proof. */
bool torus_may_unroll(const problem *question, bool by_columns);

/* Opens the planner, which must be closed in any case and which `longer` must outlive. False without a
 * failure if the longer problem cannot be proved to have the same rules. */
bool torus_plan(ways_context *ctx, const problem *question, const measure *how, bool by_columns,
                double sweeps, unrolled_problem *longer, pass_planner *planner, pass_schedule *schedule);
