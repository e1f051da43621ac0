#include "count/choice/choice.h"

#include "count/choice/by_search.h"
#include "count/choice/by_tables.h"
#include "count/choice/in_order.h"
#include "count/choice/methods.h"
#include "count/costs.h"

#include <math.h>

/* Leaves the attempt as it is unless the method applies. */
static bool prefer(count_method method, count_attempt *best) {
    count_attempt preferred = {0};
    bool ok = attempt_plan_by(method, best, &preferred);
    if (preferred.plan.applies)
        SWAP(*best, preferred);
    attempt_release(&preferred);
    return ok;
}

/* Mates go first for `choose`, but for a strip that is long enough to be jumped along. `cycles` needs only
 * degrees, so tables may do better on a graph, and the split frontier on a board. */
static bool weigh_mates(count_attempt *best) {
    const problem *question = best->question;
    bool on_graph = question->model->on_graph;
    if (!question->model->choice.kind ||
        (!on_graph && MAX(question->rows, question->columns) > LONGEST_MATES_STRIP))
        return true;
    if (!prefer(METHOD_MATES, best))
        return false;
    if (!best->plan.applies || question->model->connects || best->plan.seconds < BRIEF_SWEEP_SECONDS)
        return true;
    count_attempt rival = {0};
    bool ok = on_graph ? plan_tables(best, &rival) : attempt_plan_by(METHOD_SPLIT, best, &rival);
    if (ok && rival.plan.applies && rival.plan.seconds < best->plan.seconds)
        SWAP(*best, rival);
    attempt_release(&rival);
    return ok;
}

/* On a forest, regions and paths need no frontier. */
static bool weigh_forest(count_attempt *best) {
    return !best->question->model->connects || prefer(METHOD_ELIMINATE, best);
}

/* Each step may leave the attempt without a method, but for the last. */
static bool hold_contest(count_attempt *best) {
    static bool (*const STEPS[])(count_attempt *) = {weigh_search_first, weigh_forest, weigh_mates,
                                                     weigh_arrangements, weigh_tables_and_order};
    for (size_t k = 0; k < COUNT_OF(STEPS) && !best->plan.applies; k++)
        if (!STEPS[k](best))
            return false;
    return true;
}

bool choose_method(count_attempt *best, bool shared) {
    /* These are taken wherever they say that they apply. */
    static const count_method UNRIVALLED[] = {METHOD_MOTZKIN, METHOD_REGIONS, METHOD_TOTALS,
                                              METHOD_PERMUTATIONS};
    const problem *question = best->question;
    const count_attempt blank = *best;
    count_method wanted = best->options->method;
    for (size_t k = 0; wanted == METHOD_AUTO && k < COUNT_OF(UNRIVALLED); k++)
        if (!prefer(UNRIVALLED[k], best) || best->plan.applies)
            return context_ok(best->ctx);
    if (question->model->family == FAMILY_PATHS && wanted != METHOD_TOTALS)
        return attempt_plan_by(METHOD_PATHS, &blank, best);
    if (!question->rows || !question->columns)
        return attempt_plan_by(METHOD_SWEEP, &blank, best);
    if (wanted != METHOD_AUTO)
        return attempt_plan_by(wanted, &blank, best) && (best->plan.applies || attempt_refuse(best));
    return hold_contest(best) && (shared || weigh_search(best, INFINITY));
}

bool choose_to_run(count_attempt *best) {
    if (best->question->model->family != FAMILY_PATHS)
        return choose_method(best, false);
    count_method wanted = best->options->method;
    best->plan.method = METHOD_PATHS;
    return (wanted != METHOD_AUTO && wanted != METHOD_TOTALS) || prefer(METHOD_TOTALS, best);
}
