#include "count/choice/in_order.h"

#include "count/choice/by_search.h"
#include "count/choice/methods.h"
#include "count/choice/trials.h"
#include "count/eliminate/factors/suits.h"
#include "count/far/far.h"
#include "count/search/search.h"
#include "count/split/split.h"
#include "lower/segments/distinct.h"

/* What is left of a sweep that has gone far enough for its estimate to be trusted. */
static double trusted_seconds(const count_attempt *sweep) {
    const count_plan *plan = &sweep->plan;
    double gain = sweep->question->model->family == FAMILY_SEQUENCE ? 1 : SWEEP_BOARD_GAIN;
    return plan->tried > (plan->at_least ? 1.0 / 3 : 1.0 / 4) ? plan->seconds * (1 - plan->tried) / gain
                                                              : INFINITY;
}

/* Takes the rival, unless a trial of the sweep shows that it is slower. */
static bool weigh_rival(count_attempt *best, count_attempt *rival) {
    double seconds = rival->plan.seconds;
    double share = rival->plan.method == METHOD_SPLIT ? SPLIT_TRIAL_SHARE : SUBSETS_TRIAL_SHARE;
    double work = fmin(seconds * share, LONGEST_TRIAL_SECONDS) / SWEEP_FIND_SECONDS;
    if (best->plan.seconds < seconds && work > 2 * TRIAL_WORK && !sweep_plan_further(best, (size_t)work))
        return false;
    if (!best->plan.finished && trusted_seconds(best) >= seconds)
        SWAP(*best, *rival);
    return true;
}

/* The first rival that applies is weighed. It may have been planned already. */
static bool weigh_rivals(count_attempt *best, count_attempt *rival) {
    static const count_method RIVALS[] = {METHOD_SUBSETS, METHOD_SPLIT};
    for (size_t k = 0; k < COUNT_OF(RIVALS) && is_open_sweep(best); k++) {
        bool planned = rival->plan.method == RIVALS[k] && rival->plan.by_columns == best->plan.by_columns;
        if (!planned && !attempt_plan_by(RIVALS[k], best, rival))
            return false;
        if (rival->plan.applies)
            return weigh_rival(best, rival);
    }
    return true;
}

/* Where the states are likely to hardly merge, the rivals' plans and trials would outlast a short search. */
static bool weigh_sweep(count_attempt *best, const count_attempt *like, count_attempt *rival) {
    return attempt_plan_by(METHOD_SWEEP, like, best) &&
           (best->plan.finished || !search_suits(best->question) ||
            weigh_search(best, BACKTRACK_EARLY_SECONDS)) &&
           weigh_rivals(best, rival);
}

static bool is_quick(const count_plan *plan) {
    return plan->finished || (plan->applies && plan->seconds < UNTRIED_SUBSETS_SECONDS);
}

/* Under prices even a trial of the sweep is slow, so a rival that is sure to end soon goes without one. */
static bool plan_quick_rival(const count_attempt *like, count_attempt *rival) {
    if (measure_is_count(&like->measure) || method_is_ruled_out(METHOD_SPLIT, like->question))
        return true;
    attempt_turn_to(METHOD_SPLIT, like, rival);
    return split_try(rival) && (rival->plan.finished || attempt_plan_by(METHOD_SUBSETS, like, rival));
}

/* A jump over repeating lines wins outright if its states could be listed. Otherwise it comes last, and takes
 * the winner's estimate of them. */
static bool weigh_machines(count_attempt *best, count_attempt *far, count_attempt *rival) {
    if (!attempt_plan_by(METHOD_RECURRENCE, best, far))
        return false;
    if (far->plan.applies && far->plan.seconds >= 0) {
        SWAP(*best, *far);
        return true;
    }
    if (!plan_quick_rival(far, rival))
        return false;
    if (is_quick(&rival->plan)) {
        SWAP(*best, *rival);
        return true;
    }
    if (!weigh_sweep(best, far, rival))
        return false;
    if (far->plan.applies && !best->plan.finished && best->plan.method != METHOD_SEARCH &&
        far_beats(far, &best->plan))
        SWAP(*best, *far);
    return true;
}

bool weigh_in_order(count_attempt *best) {
    count_attempt far = {0}, rival = {0};
    attempt_turn_to(METHOD_AUTO, best, &far);
    bool ok = attempt_plan_by(METHOD_LANES, &far, best) &&
              (best->plan.applies || weigh_machines(best, &far, &rival));
    attempt_release(&far);
    attempt_release(&rival);
    return ok;
}

/* A trial of the sweep is slow here, so quick subsets go without one. */
bool weigh_arrangements(count_attempt *best) {
    distinct_rules distinct;
    if (!distinct_rules_find(best->ctx, best->question, &distinct) || !distinct.count)
        return context_ok(best->ctx);
    count_attempt rival = {0};
    bool ok = attempt_plan_by(METHOD_SUBSETS, best, &rival);
    if (ok && is_quick(&rival.plan))
        SWAP(*best, rival);
    else if (ok && rival.plan.applies)
        ok = attempt_plan_by(METHOD_SWEEP, &rival, best) && weigh_rivals(best, &rival);
    else if (ok && !eliminate_suits(best->question))
        ok = weigh_in_order(best);
    attempt_release(&rival);
    return ok;
}
