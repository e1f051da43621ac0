#include "count/choice/by_tables.h"

#include "count/choice/by_search.h"
#include "count/choice/in_order.h"
#include "count/choice/methods.h"
#include "count/choice/trials.h"
#include "count/eliminate/eliminate.h"
#include "count/eliminate/factors/suits.h"

bool plan_tables(const count_attempt *like, count_attempt *tables) {
    if (attempt_plan_by(METHOD_ELIMINATE, like, tables))
        return true;
    if (!like->ctx->out_of_memory || like->question->model->on_graph)
        return false;
    attempt_release(tables);
    tables->plan.width = 0;
    context_recover(like->ctx);
    return true;
}

/* Whether a method that goes in the order of the cells is sure enough to beat this time. The states of a
 * graph may rise again at any vertex. */
static bool ends_within(const count_attempt *attempt, double seconds) {
    const count_plan *plan = &attempt->plan;
    if (!is_open_sweep(attempt) || plan->tried > 2.0 / 3)
        return plan->finished || plan->seconds < seconds;
    return !attempt->question->model->on_graph &&
           plan->seconds < seconds * (plan->at_least ? plan->tried * plan->tried : 1);
}

/* The sweep's states may be far fewer than the entries of the tables, so it gets a share of their time.
 * Regular rules are not worth a search for a better order. */
static bool weigh_tables(count_attempt *best, count_attempt *tables) {
    const count_plan *plan = &tables->plan;
    if (!plan->width || ends_within(best, fmin(plan->seconds / SEARCH_GAIN, LONGEST_SEARCH_SECONDS)))
        return true;
    if (!weigh_search(best, fmin(plan->seconds / SEARCH_GAIN, BACKTRACK_EARLY_SECONDS)) ||
        best->plan.method == METHOD_SEARCH)
        return context_ok(best->ctx);
    if (eliminate_suits(best->question) && !eliminate_refine(tables))
        return false;
    bool refusable = best->question->model->on_graph;
    double seconds = plan->applies ? plan->seconds : INFINITY;
    if ((plan->applies || refusable) && !sweep_for(best, seconds * ELIMINATE_TRIAL_SHARE)) {
        if (!best->ctx->out_of_memory)
            return false;
        context_recover(best->ctx);
    } else if (ends_within(best, seconds)) {
        return true;
    }
    if (plan->applies)
        SWAP(*best, *tables);
    return best->plan.method != METHOD_SWEEP || !refusable || eliminate_refuse(tables);
}

/* Some of the methods that go in order would list all their states while they plan. */
static bool weigh_tables_first(count_attempt *best, count_attempt *tables) {
    double size = (double)best->question->rows + (double)duty_count(best->question);
    const count_plan *plan = &tables->plan;
    if (!plan_tables(best, tables))
        return false;
    if (!plan->width)
        return weigh_in_order(best);
    bool quick = plan->applies && plan->seconds < (size + SWEEP_SETUP_RULES) * SWEEP_RULE_SECONDS;
    if (quick || (best->question->model->on_graph && size > LARGEST_SWEPT_GRAPH)) {
        SWAP(*best, *tables);
        return eliminate_refine(best) && (best->plan.applies || eliminate_refuse(best));
    }
    return (eliminate_is_banded(tables)
                ? weigh_in_order(best)
                : context_ok(best->ctx) && attempt_plan_by(METHOD_SWEEP, tables, best)) &&
           weigh_tables(best, tables);
}

static bool blows_up(const count_attempt *attempt, double states) {
    return still_grows(attempt) && attempt->plan.states >= states;
}

/* Regular rules may tie far cells too, as x[i] == x[i+50] does. That shows when the sweep blows up. */
static bool weigh_order_first(count_attempt *best, count_attempt *tables) {
    if (!weigh_in_order(best))
        return false;
    if (!eliminate_can_hold(best->question) || best->question->rows > LONGEST_REGULAR)
        return true;
    bool jumps_blindly =
        best->plan.method == METHOD_RECURRENCE && best->plan.at_least && best->plan.states >= MANY_STATES;
    if (jumps_blindly && (double)best->question->rows * SWEEP_RULE_SECONDS < best->plan.seconds)
        return plan_tables(best, tables) && weigh_tables(best, tables);
    if (!blows_up(best, MANY_STATES))
        return true;
    return sweep_plan_further(best, (size_t)(BRIEF_SWEEP_SECONDS / SWEEP_FIND_SECONDS)) &&
           (!blows_up(best, 8 * MANY_STATES) || (plan_tables(best, tables) && weigh_tables(best, tables)));
}

bool weigh_tables_and_order(count_attempt *best) {
    count_attempt tables = {0};
    bool ok = (eliminate_suits(best->question) ? weigh_tables_first : weigh_order_first)(best, &tables);
    attempt_release(&tables);
    return ok;
}
