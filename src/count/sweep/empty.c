#include "count/sweep/empty.h"

#include "lang/evaluate/evaluate.h"

static bool weigh(ways_context *ctx, const problem *question, const measure *how, mpq_t goal,
                  measured *found) {
    mpq_set_ui(found->sum, how->kind != MEASURE_BEST, 1);
    if ((how->duties.weights && !evaluate_weight(ctx, question, NULL, found->sum)) ||
        ((how->duties.score || how->duties.averaged) && !evaluate_goal(ctx, question, NULL, goal)))
        return false;
    if (how->duties.averaged)
        mpq_mul(found->sum, found->sum, goal);
    found->reached = measure_has_best(how);
    found->best = how->duties.score ? mpz_get_si(mpq_numref(goal)) : 0;
    if (how->modulus == EXACT)
        return true;
    uint64_t residue;
    bool ok = fraction_residue(ctx, found->sum, how->modulus, &residue);
    mpq_set_ui(found->sum, residue, 1);
    return ok;
}

bool measure_empty(ways_context *ctx, const problem *question, const measure *how, measured *found) {
    verdict result = {0};
    bool ok = evaluate_outcome(ctx, question, NULL, &result);
    LIST_FREE(ctx, &result.cells);
    if (!ok || !result.accepted)
        return ok;
    mpq_t goal;
    mpq_init(goal);
    int64_t statistic;
    ok = weigh(ctx, question, how, goal, found) &&
         (!how->duties.statistic || (evaluate_statistic(ctx, question, NULL, &statistic) &&
                                     found->visit(found->job, statistic, found)));
    mpq_clear(goal);
    return ok;
}
