#include "count/solve/solve.h"

#include "count/count.h"

static bool refuse(ways_context *ctx) {
    return fail_with(ctx, WAYS_LIMIT, "weights, goals and statistics are not supported");
}

static bool check_plain(ways_context *ctx, const problem *question, const solve_options *options) {
    const model *parsed = question->model;
    return (!parsed->weights.count && parsed->goal.kind == GOAL_NONE && options->digits < 0) || refuse(ctx);
}

bool solve_count(ways_context *ctx, const problem *question, const solve_options *options, solution *found) {
    found->kind = ANSWER_FRACTION;
    mpq_set_ui(found->number, 0, 1);
    return check_plain(ctx, question, options) &&
           count_problem(ctx, question, &options->counting, mpq_numref(found->number));
}

bool solve_goal(ways_context *ctx, const problem *question, const solve_options *options, solution *found) {
    return solve_count(ctx, question, options, found);
}

bool solve_by_statistic(ways_context *ctx, const problem *question, const solve_options *options,
                        statistic_visitor *visit, void *job) {
    (void)question, (void)options, (void)visit, (void)job;
    return refuse(ctx);
}

bool solve_choose(ways_context *ctx, const problem *question, const solve_options *options, bool for_goal,
                  count_plan *plan) {
    (void)for_goal;
    return check_plain(ctx, question, options) && count_choose(ctx, question, &options->counting, plan);
}
