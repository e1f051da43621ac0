#include "count/choice/by_search.h"

#include "compile/order.h"
#include "count/choice/methods.h"
#include "count/choice/trials.h"
#include "count/search/search.h"

/* Whatever stops the plan of a search, but for the caller, is left for the other methods to meet. */
static bool plan_search(const count_attempt *like, double ceiling, double allowance, count_attempt *search) {
    ways_context *ctx = like->ctx;
    attempt_turn_to(METHOD_SEARCH, like, search);
    search->plan.by_columns = false;
    if (!search_plan_within(search, ceiling, allowance) &&
        (ctx->out_of_memory || ctx->status == WAYS_INVALID))
        context_recover(ctx);
    return context_ok(ctx);
}

bool weigh_search_first(count_attempt *best) {
    count_attempt search = {0};
    if (!search_goes_first(best->question))
        return true;
    bool ok =
        plan_search(best, BACKTRACK_FIRST_SECONDS, BACKTRACK_FIRST_SECONDS * BACKTRACK_PLAN_SHARE, &search);
    if (search.plan.applies)
        SWAP(*best, search);
    attempt_release(&search);
    return ok;
}

/* Diagonal slides add states until the middle line, or until they have crossed the board. A few lines show
 * how fast, though the pace slackens. */
static bool is_hopeless(const count_attempt *attempt) {
    if (!still_grows(attempt) || !search_goes_first(attempt->question))
        return false;
    order sweep = order_of(attempt->question, attempt->plan.by_columns);
    double done = attempt->plan.tried * (double)sweep.lines,
           growing = fmin((double)sweep.lines / 2, (double)sweep.width);
    return done >= TELLING_LINES &&
           pow(attempt->plan.states, pow(growing / done, GROWTH_PACE)) > HOPELESS_STATES;
}

/* The less a growing sweep has done, the further it is likely to outgrow its estimate. */
static double seconds_to_beat(const count_attempt *attempt) {
    const count_plan *plan = &attempt->plan;
    if (is_hopeless(attempt))
        return BACKTRACK_LONGEST_SECONDS;
    double seconds = still_grows(attempt) ? plan->seconds / pow(plan->tried, 4) : plan->seconds;
    return plan->finished || seconds < BRIEF_SWEEP_SECONDS ? 0 : fmin(seconds, BACKTRACK_LONGEST_SECONDS);
}

/* Whether it still looks slower than a search after a trial, which goes on only while that is in doubt. A
 * sweep that runs out of memory loses. */
static bool outlasts(count_attempt *best, double seconds) {
    double longest = fmin(seconds * BACKTRACK_TRIAL_SHARE, LONGEST_TRIAL_SECONDS);
    bool ok = true;
    for (int halvings = 8;
         ok && halvings >= 0 && !is_hopeless(best) && (still_grows(best) || seconds < seconds_to_beat(best));)
        ok = sweep_for(best, ldexp(longest, -halvings--));
    if (ok || !best->ctx->out_of_memory)
        return ok && seconds < seconds_to_beat(best);
    context_recover(best->ctx);
    return true;
}

/* If the rules take long to read, a sweep must first show that it keeps growing. */
bool weigh_search(count_attempt *best, double ceiling) {
    if (best->plan.method == METHOD_SEARCH)
        return true;
    count_attempt search = {0};
    bool suits = search_suits(best->question), ok = true;
    for (double trial = TRIAL_WORK * SWEEP_FIND_SECONDS; ok && seconds_to_beat(best) > 0; trial *= 4) {
        double allowance = fmax(fmin(best->plan.seconds, ceiling) * BACKTRACK_PLAN_SHARE,
                                suits * BACKTRACK_SUITED_SECONDS + trial / 4);
        double longest = suits && still_grows(best) ? BACKTRACK_LONGEST_SECONDS : seconds_to_beat(best);
        ok = plan_search(best, fmin(longest, ceiling), fmin(allowance, BACKTRACK_READING_SECONDS), &search);
        if (!search.plan.at_least || !still_grows(best) || trial > fmin(ceiling, LAST_TRIAL_SECONDS))
            break;
        ok = ok && sweep_for(best, 4 * trial);
    }
    if (ok && search.plan.applies && outlasts(best, search.plan.seconds))
        SWAP(*best, search);
    attempt_release(&search);
    return context_ok(best->ctx);
}
