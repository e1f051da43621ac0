/* The weight of a finished outcome, and the value of its goal and its statistic. */
#include "lang/evaluate/evaluate.h"

#include "lang/evaluate/evaluator.h"

static fault multiply_by_weight(evaluator *walk, const rule *weight, mpq_t product, mpq_t factor) {
    const expr *node = weight->form->condition;
    scope at = {.loops = weight->loops};
    fault kind = FAULT_NONE;
    for (size_t passed = 0; kind == FAULT_NONE && evaluator_next_place(walk, node->uses, passed, &at);
         passed++) {
        bool applies;
        kind = evaluator_applies(walk, node, &at, &applies);
        if (kind == FAULT_NONE && applies &&
            (kind = evaluator_fraction(walk, node, &at, factor)) == FAULT_NONE)
            kind =
                evaluator_blame(walk, fraction_apply(walk->ctx, OP_MULTIPLY, product, factor, product), node);
    }
    return kind;
}

bool evaluate_weight(ways_context *ctx, const problem *question, const uint32_t *symbols, mpq_t weight) {
    outcome_view outcome = {.symbols = symbols};
    evaluator walk = {.ctx = ctx, .question = question, .outcome = &outcome};
    fault kind = evaluator_keep_totals(&walk) ? FAULT_NONE : FAULT_STOPPED;
    mpq_t factor;
    mpq_init(factor);
    mpq_set_ui(weight, 1, 1);
    for (size_t k = 0; kind == FAULT_NONE && k < question->weights.count; k++) {
        kind = multiply_by_weight(&walk, &question->weights.at[k], weight, factor);
        evaluator_forget(&walk);
    }
    mpq_clear(factor);
    outcome_view_free(ctx, &outcome);
    return kind == FAULT_NONE || problem_fail(ctx, question, kind, walk.culprit);
}

/* Without a `result`, it only asks whether the cells exist. */
static bool evaluate_whole(ways_context *ctx, const problem *question, const expr *node, outcome_view outcome,
                           mpq_ptr result) {
    outcome.shape_only = !result;
    evaluator walk = {.ctx = ctx, .question = question, .outcome = &outcome};
    scope at = {.row = 1, .column = 1};
    bool applies = true;
    fault kind = !result || evaluator_keep_totals(&walk) ? evaluator_applies(&walk, node, &at, &applies)
                                                         : FAULT_STOPPED;
    if (kind == FAULT_NONE && applies && result)
        kind = evaluator_fraction(&walk, node, &at, result);
    evaluator_forget(&walk);
    outcome_view_free(ctx, &outcome);
    if (kind == FAULT_NONE && !applies)
        return fail_at(ctx, WAYS_INVALID, walk.culprit->where,
                       "`" SPAN_FORMAT "` does not exist at this size, so %s has no value\n"
                       "`total`, and `sum` with a `for`, leave out the terms that name a missing cell",
                       SPAN_TEXT(walk.culprit->where),
                       node == question->model->statistic ? "--by" : "the goal");
    return kind == FAULT_NONE || (!result && kind != FAULT_STOPPED) ||
           problem_fail(ctx, question, kind, walk.culprit);
}

bool evaluate_goal(ways_context *ctx, const problem *question, const uint32_t *symbols, mpq_t result) {
    return evaluate_whole(ctx, question, question->model->goal.expression, (outcome_view){.symbols = symbols},
                          result);
}

bool evaluate_route_value(ways_context *ctx, const problem *question, const route_path *route,
                          const expr *goal_or_statistic, mpq_t result) {
    return evaluate_whole(ctx, question, goal_or_statistic, (outcome_view){.route = route}, result);
}

bool evaluate_statistic(ways_context *ctx, const problem *question, const uint32_t *symbols,
                        int64_t *result) {
    mpq_t found;
    mpq_init(found);
    bool ok =
        evaluate_whole(ctx, question, question->model->statistic, (outcome_view){.symbols = symbols}, found);
    *result = mpz_get_si(mpq_numref(found));
    mpq_clear(found);
    return ok;
}

bool evaluate_goal_cells(ways_context *ctx, const problem *question) {
    const expr *goal = question->model->goal.expression, *statistic = question->model->statistic;
    return (!goal || evaluate_whole(ctx, question, goal, (outcome_view){0}, NULL)) &&
           (!statistic || evaluate_whole(ctx, question, statistic, (outcome_view){0}, NULL));
}
