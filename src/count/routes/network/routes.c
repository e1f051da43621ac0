/* The network is cut down until it has no circle, unrolled, cut down to its best routes, and added up. */
#include "count/routes/network/routes.h"

#include "count/costs.h"
#include "count/routes/network/direct/direct.h"
#include "count/routes/network/powers.h"
#include "count/routes/network/rows.h"
#include "count/routes/network/sums.h"

static bool is_on_some_arc(const network *net, bool (*test)(const network *net, size_t arc), size_t *found) {
    for (*found = 0; *found < net->targets.count; ++*found)
        if (net->targets.at[*found] != NO_ID && test(net, *found))
            return true;
    return false;
}

static bool has_fault(const network *net, size_t arc) {
    return net->faults && net->faults[arc];
}

static bool upsets_dijkstra(const network *net, size_t arc) {
    return network_cost(net, arc) < 0 || has_fault(net, arc);
}

/* Looks again for a circle, among the arcs that lie on some route. */
static bool trim_and_order(network *net) {
    return network_trim(net) && network_order(net);
}

static bool open_network(route_totals *totals, bool ordered, network *net) {
    if (!network_open(totals, ordered, net) || !network_price(net) || !network_order(net))
        return false;
    size_t arc;
    if (!net->circle.count ||
        (!network_has_steps(net) && totals->may_circle && !is_on_some_arc(net, upsets_dijkstra, &arc)))
        return true;
    if (!trim_and_order(net) || !net->circle.count || network_has_steps(net))
        return context_ok(net->ctx);
    if (!totals->may_circle)
        return network_fail_circle(
            net, "a route can go round in a circle",
            totals->has_costs
                ? "add `steps`; without it, only a total can be minimized, and no rule may use one"
                : "say how many moves it makes with `steps`, or ask for `minimize steps()`");
    if (is_on_some_arc(net, has_fault, &arc))
        return totals_fail(totals, net->faults[arc] - 1);
    return !is_on_some_arc(net, upsets_dijkstra, &arc) ||
           network_fail_circle(
               net, "a route can go round in a circle",
               "add `steps`; without it, the goal must be to minimize a total with no negative term");
}

static bool needs_dijkstra(const network *net) {
    return net->circle.count && !network_has_steps(net);
}

static bool keep_shortest(network *net, bool only_one) {
    return network_shortest(net, true, &(int128){0}) && network_order(net) &&
           (!net->circle.count || trim_and_order(net)) &&
           (!net->circle.count || !only_one || (network_straighten(net) && network_order(net))) &&
           (!net->circle.count ||
            network_fail_circle(net, "a best route can go round a circle that costs nothing",
                                "`ways solve` still gives the best value, and with --show one such route"));
}

bool route_space_open(ways_context *ctx, const problem *question, duty_choice duties, bool only_one,
                      route_space *self) {
    return totals_open(ctx, question, &duties, false, &self->totals) &&
           open_network(&self->totals, true, &self->net) &&
           (!needs_dijkstra(&self->net) || keep_shortest(&self->net, only_one)) &&
           unrolled_open(&self->net, &self->routes) &&
           (!duties.score || unrolled_cheapest(&self->routes, true, &(bool){false}, &(int128){0}));
}

void route_space_close(route_space *self) {
    unrolled_close(&self->routes);
    if (self->net.ctx)
        network_close(&self->net);
    if (self->totals.ctx)
        totals_close(&self->totals);
}

static bool set_best(const count_attempt *attempt, bool reached, int128 cost, measured *found) {
    return !reached ||
           measured_set_cost(attempt->ctx, attempt->question, found, cost, attempt->measure.minimizes);
}

/* False if no direct pass applies, or on a failure. */
static bool answer_directly(const count_attempt *attempt, route_totals *totals, measured *found) {
    const problem *question = attempt->question;
    const measure *how = &attempt->measure;
    route_ending ending;
    bool accepted, reached;
    int128 least;
    uint64_t count;
    if (question->model->on_graph || question->model->steps[0] || !question->rows || !question->columns ||
        how->duties.statistic || !ending_is_plain(totals) ||
        !ending_find(totals, NULL, NULL, NO_TERM, &accepted, &ending) || !accepted)
        return false;
    if (!measure_has_best(how))
        return (how->modulus != EXACT || how->kind == MEASURE_WEIGHT_FLOAT) &&
               direct_sum(totals, ending, how, found);
    if (how->kind == MEASURE_BEST)
        return (direct_cheapest(totals, &reached, &least) ||
                (context_ok(attempt->ctx) && direct_nearest(totals, &reached, &least)) ||
                (context_ok(attempt->ctx) && direct_lightest(totals, EXACT, &reached, &least, &count))) &&
               set_best(attempt, reached, least + ending.cost, found);
    if (how->modulus == EXACT || question->weights.count ||
        !direct_lightest(totals, how->modulus, &reached, &least, &count))
        return false;
    mpq_set_ui(found->sum, count, 1);
    return set_best(attempt, reached, least + ending.cost, found);
}

bool routes_run_directly(const count_attempt *attempt, measured *found) {
    route_totals totals = {0};
    bool done = totals_open(attempt->ctx, attempt->question, &attempt->measure.duties, true, &totals) &&
                answer_directly(attempt, &totals, found);
    totals_close(&totals);
    return done;
}

static bool answer_shortest(const count_attempt *attempt, network *net, measured *found) {
    route_ending ending = {0};
    int128 least;
    return network_shortest(net, false, &least) &&
           (least < 0 || ending_find(net->totals, NULL, NULL, NO_TERM, &(bool){false}, &ending)) &&
           set_best(attempt, least >= 0, least + ending.cost, found);
}

static bool answer_unrolled(const count_attempt *attempt, route_space *all, measured *found) {
    const measure *how = &attempt->measure;
    bool reached = false;
    int128 least = 0;
    return (!needs_dijkstra(&all->net) || keep_shortest(&all->net, false)) &&
           unrolled_open(&all->net, &all->routes) &&
           (!measure_has_best(how) ||
            unrolled_cheapest(&all->routes, how->kind != MEASURE_BEST, &reached, &least)) &&
           set_best(attempt, reached, least, found) &&
           (how->kind == MEASURE_BEST || sums_of_routes(&all->routes, how, found));
}

static bool takes_powers(count_method method) {
    return method == METHOD_MATRIX || method == METHOD_RECURRENCE;
}

static count_ending answer(count_attempt *attempt, route_space *all, measured *found) {
    const problem *question = attempt->question;
    const measure *how = &attempt->measure;
    count_method method = attempt->options->method;
    bool chooses = method == METHOD_AUTO || method == METHOD_PATHS;
    network *net = &all->net;
    if (!totals_open(attempt->ctx, question, &how->duties, true, &all->totals) ||
        (chooses && answer_directly(attempt, &all->totals, found)) || !context_ok(attempt->ctx))
        return RUN_DONE;
    measured_reset(found);
    if (!open_network(&all->totals, false, net) || question->steps[0] > question->steps[1])
        return RUN_DONE;
    if (network_has_steps(net) && (takes_powers(method) || (chooses && powers_pay(net, how))) &&
        network_trim(net) && powers_apply(net))
        powers_run(net, how, method, found);
    else if (takes_powers(method))
        return RUN_DECLINED;
    else if (needs_dijkstra(net) && how->kind == MEASURE_BEST)
        answer_shortest(attempt, net, found);
    else if (!(chooses && rows_answer(net, how, found)) && context_ok(attempt->ctx))
        answer_unrolled(attempt, all, found);
    return RUN_DONE;
}

bool routes_plan(count_attempt *attempt) {
    const problem *question = attempt->question;
    count_method method = attempt->options->method;
    count_plan *plan = &attempt->plan;
    plan->applies = method == METHOD_AUTO || method == METHOD_PATHS || method == METHOD_SWEEP ||
                    (takes_powers(method) && question->model->steps[0]);
    plan->states = (double)question->rows * (double)question->columns;
    plan->seconds = plan->states * PATHS_ADD_SECONDS;
    plan->bytes = (double)MIN(question->rows, question->columns) * sizeof(uint32_t); /* a line may do */
    plan->at_least = true;
    return true;
}

count_ending routes_run(count_attempt *attempt, measured *found) {
    route_space all = {0};
    count_ending ending =
        routes_plan(attempt) && attempt->plan.applies ? answer(attempt, &all, found) : RUN_DECLINED;
    route_space_close(&all);
    return context_ok(attempt->ctx) ? ending : RUN_FAILED;
}
