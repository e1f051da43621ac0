/* The ways to finish from each state are added up backwards. Weights are made whole by their common
 * denominator, which a route takes once for each move of the longest way on from a state, however short it is
 * itself. */
#include "outcome/route/network.h"

#include "count/routes/network/routes.h"
#include "outcome/route/check.h"
#include "trellis/weighted.h"

/* How the routes on from a state may weigh. Without weights they are all positive. */
enum { SOME_POSITIVE = 1, SOME_NEGATIVE = 2 };

enum { STATES_BETWEEN_POLLS = 1 << 12 };

typedef struct {
    uint32_t state, slot; /* the next one to try */
} route_level;

typedef struct {
    outcome_family base;
    route_selection which;
    route_space all;
    best_value best;
    bool opened, listing;
    word_list stop_of; /* by state */
    uint8_t *signs;    /* likewise; 0 if no route goes on from it */
    word_list heights; /* likewise, with fractions: the most moves that are left, and one for the ending */
    node_values values;
    LIST(route_level) stack;
    mpz_t total, denominator, factor, share, rank;
    mpq_t weight;
} network_family;

static route_stop stop_of(const network_family *self, uint32_t state) {
    return stop_at(&self->all.routes, self->stop_of.at[state]);
}

/* A state's choices are its ending, and then its slots. */
typedef struct {
    uint32_t to; /* or NO_ID for the ending */
    term weight; /* TERM_FALSE if it is not open */
} route_choice;

static route_choice choice_of(const network_family *self, const route_stop *stop, uint32_t state,
                              uint32_t index) {
    const unrolled *routes = &self->all.routes;
    if (!index)
        return (route_choice){NO_ID, routes->ends.at[state]
                                         ? routes->endings.at[routes->ends.at[state] - 1].weight
                                         : TERM_FALSE};
    uint32_t to = stop_slots(routes, stop, state)[index - 1];
    return (route_choice){to, to == NO_ID || !self->signs[to] ? TERM_FALSE
                              : routes->net->weights
                                  ? routes->net->weights[stop_first_arc(routes, stop) + index - 1]
                                  : TERM_TRUE};
}

static void survey_state(network_family *self, const route_stop *stop, uint32_t state) {
    for (uint32_t index = 0; index <= stop_degree(&self->all.routes, stop); index++) {
        route_choice next = choice_of(self, stop, state, index);
        uint8_t signs = next.to == NO_ID ? SOME_POSITIVE : self->signs[next.to];
        if (next.weight == TERM_FALSE)
            continue;
        if (next.weight != TERM_TRUE) {
            term_read_fraction(&self->all.totals.store, next.weight, self->weight);
            mpz_lcm(self->denominator, self->denominator, mpq_denref(self->weight));
            signs = mpq_sgn(self->weight) > 0
                        ? signs
                        : (uint8_t)((signs << 1 | signs >> 1) & (SOME_POSITIVE | SOME_NEGATIVE));
        }
        self->signs[state] |= signs;
        self->heights.at[state] =
            MAX(self->heights.at[state], 1 + (next.to == NO_ID ? 0 : self->heights.at[next.to]));
    }
}

static uint32_t source_of(const network_family *self) {
    const unrolled *routes = &self->all.routes;
    return routes->stop_count && self->signs[stop_at(routes, 0).first_state] ? stop_at(routes, 0).first_state
                                                                             : NO_ID;
}

static bool open_routes(network_family *self) {
    const outcome_form *form = self->base.form;
    const unrolled *routes = &self->all.routes;
    if (self->opened)
        return context_ok(form->ctx);
    self->opened = true;
    duty_choice duties = {.weights = self->which == ROUTES_BY_WEIGHT, .score = form_keeps_best(form)};
    if (!route_space_open(form->ctx, form->question, duties, self->which == ROUTES_ANY_BEST, &self->all) ||
        !LIST_RESERVE(form->ctx, &self->stop_of, routes->states) ||
        !LIST_RESERVE(form->ctx, &self->heights, routes->states) ||
        !(self->signs = memory_new(form->ctx, routes->states, 1)))
        return false;
    for (size_t index = routes->stop_count; index--;) {
        const route_stop here = stop_at(routes, index), *stop = &here;
        for (uint32_t state = stop->first_state; state < stop->first_state + stop->states; state++) {
            self->stop_of.at[state] = (uint32_t)index;
            survey_state(self, stop, state);
        }
    }
    return source_of(self) == NO_ID || !(self->signs[source_of(self)] & SOME_NEGATIVE) ||
           weighted_fail_negative(form->ctx, form->question);
}

/* Sets `factor` to the ranks that each way on from an open choice takes, and `share` to those of the choice.
 */
static bool weigh_choice(network_family *self, uint32_t state, route_choice next) {
    mpz_t view;
    mpz_set_ui(self->factor, 1);
    if (self->which == ROUTES_BY_WEIGHT) {
        uint32_t turns = self->heights.at[state] - (next.to == NO_ID ? 0 : self->heights.at[next.to]);
        if (!memory_fits(self->base.form->ctx,
                         (double)self->heights.at[state] * (double)mpz_sizeinbase(self->denominator, 2)))
            return false;
        term_read_fraction(&self->all.totals.store, next.weight, self->weight);
        mpz_pow_ui(self->factor, self->denominator, turns);
        mpz_divexact(self->factor, self->factor, mpq_denref(self->weight));
        mpz_mul(self->factor, self->factor, mpq_numref(self->weight));
        mpz_abs(self->factor, self->factor);
    }
    if (next.to == NO_ID)
        mpz_set(self->share, self->factor);
    else
        mpz_mul(self->share, self->factor, natural_view(values_at(&self->values, next.to), view));
    return true;
}

static bool add_up_state(network_family *self, const route_stop *stop, uint32_t state) {
    mpz_set_ui(self->total, 0);
    for (uint32_t index = 0; index <= stop_degree(&self->all.routes, stop); index++) {
        route_choice next = choice_of(self, stop, state, index);
        if (next.weight != TERM_FALSE && weigh_choice(self, state, next))
            mpz_add(self->total, self->total, self->share);
    }
    return values_set(&self->values, state, natural_of(self->total)) &&
           (state % STATES_BETWEEN_POLLS ? context_ok(self->values.ctx)
                                         : context_poll(self->values.ctx, "counting the routes", -1));
}

/* The source comes last, and leaves its sum in `total`. */
static mpz_srcptr count_routes(outcome_family *base, size_t allowance) {
    network_family *self = (network_family *)base;
    const unrolled *routes = &self->all.routes;
    (void)allowance;
    bool ok = open_routes(self) && values_reset(&self->values, routes->states);
    for (size_t index = routes->stop_count; ok && index--;) {
        const route_stop here = stop_at(routes, index), *stop = &here;
        for (uint32_t state = stop->first_state; ok && state < stop->first_state + stop->states; state++)
            ok = add_up_state(self, stop, state);
    }
    return ok ? self->total : NULL;
}

/* Adds the move along a slot of the state, which may be the source. */
static bool extend_route(const network_family *self, uint32_t state, uint32_t slot, outcome *item) {
    const network *net = &self->all.net;
    const route_stop here = stop_of(self, state), *stop = &here;
    uint32_t arc = stop_first_arc(&self->all.routes, stop) + slot;
    return LIST_PUSH(
               net->ctx, &item->path,
               network_cell(net, stop_of(self, stop_slots(&self->all.routes, stop, state)[slot]).node)) &&
           (!net->question->model->on_graph || stop->node == net->source ||
            LIST_PUSH(net->ctx, &item->edges, net->edges.at[arc]));
}

static bool next_route(outcome_family *base, outcome *item, bool *found) {
    network_family *self = (network_family *)base;
    ways_context *ctx = base->form->ctx;
    if (!open_routes(self) || (!self->listing && source_of(self) != NO_ID &&
                               !LIST_PUSH(ctx, &self->stack, (route_level){source_of(self), 0})))
        return false;
    self->listing = true;
    for (*found = false; !*found && self->stack.count;) {
        route_level *top = &self->stack.at[self->stack.count - 1];
        const route_stop here = stop_of(self, top->state), *stop = &here;
        if (top->slot == stop_degree(&self->all.routes, stop)) {
            self->stack.count--;
            continue;
        }
        route_choice next = choice_of(self, stop, top->state, ++top->slot);
        if (next.weight != TERM_FALSE && !LIST_PUSH(ctx, &self->stack, (route_level){next.to, 0}))
            return false;
        *found = next.weight != TERM_FALSE && self->all.routes.ends.at[next.to];
    }
    item->path.count = item->edges.count = 0;
    for (size_t k = 0; k + 1 < self->stack.count; k++)
        if (!extend_route(self, self->stack.at[k].state, self->stack.at[k].slot - 1, item))
            return false;
    return true;
}

static bool unrank_route(network_family *self, outcome *item) {
    item->path.count = item->edges.count = 0;
    for (uint32_t state = source_of(self), index = 0;; index++) {
        const route_stop here = stop_of(self, state);
        route_choice next = choice_of(self, &here, state, index);
        if (next.weight == TERM_FALSE)
            continue;
        if (!weigh_choice(self, state, next))
            return false;
        if (mpz_cmp(self->rank, self->share) >= 0) {
            mpz_sub(self->rank, self->rank, self->share);
            continue;
        }
        if (!index || !extend_route(self, state, index - 1, item))
            return !index;
        mpz_tdiv_q(self->rank, self->rank, self->factor);
        state = next.to;
        index = NO_ID; /* so that the next is 0 */
    }
}

static bool unrank_routes(outcome_family *base, descent_batch *batch, outcome *items) {
    network_family *self = (network_family *)base;
    mpz_t view;
    for (size_t k = 0; k < batch->count; k++) {
        mpz_set(self->rank, mpz_roinit_n(view, batch->at[k].rank, batch->at[k].size));
        if (!unrank_route(self, items + k) || !context_poll(base->form->ctx, "unranking", -1))
            return false;
    }
    return true;
}

/* False if it is not an outcome. */
static bool rank_route(network_family *self, const outcome *item) {
    const network *net = &self->all.net;
    uint32_t state = source_of(self);
    mpz_set_ui(self->rank, 0);
    for (size_t k = 0; state != NO_ID && k < item->path.count; k++) {
        const route_stop here = stop_of(self, state), *stop = &here;
        uint32_t from = state, first_arc = stop_first_arc(&self->all.routes, stop);
        state = NO_ID;
        for (uint32_t index = 0; state == NO_ID && index <= stop_degree(&self->all.routes, stop); index++) {
            route_choice next = choice_of(self, stop, from, index);
            if (next.weight == TERM_FALSE)
                continue;
            if (index && cell_equal(network_cell(net, stop_of(self, next.to).node), item->path.at[k]) &&
                (!k || !net->question->model->on_graph ||
                 net->edges.at[first_arc + index - 1] == item->edges.at[k - 1]))
                state = next.to;
            else if (weigh_choice(self, from, next))
                mpz_add(self->rank, self->rank, self->share);
        }
    }
    return state != NO_ID && self->all.routes.ends.at[state];
}

static bool rank_routes(outcome_family *base, descent_batch *batch, const outcome *items) {
    network_family *self = (network_family *)base;
    for (size_t k = 0; k < batch->count; k++) {
        batch->count = rank_route(self, items + k) ? batch->count : k;
        if (k < batch->count)
            mpz_export(batch->at[k].rank, NULL, -1, sizeof(mp_limb_t), 0, 0, self->rank);
    }
    return context_ok(base->form->ctx);
}

static bool check_item(outcome_family *base, const outcome *item) {
    return check_any_route(base->form, &((network_family *)base)->best, item);
}

static void free_routes(outcome_family *base) {
    network_family *self = (network_family *)base;
    ways_context *ctx = base->form->ctx;
    route_space_close(&self->all);
    values_free(&self->values);
    mpz_clears(self->total, self->denominator, self->factor, self->share, self->rank, NULL);
    mpq_clear(self->weight);
    MEMORY_FREE_ALL(ctx, self->stop_of.at, self->signs, self->heights.at, self->stack.at, self);
}

outcome_family *network_family_new(const outcome_form *form, route_selection which) {
    network_family *self = memory_new(form->ctx, 1, sizeof *self);
    if (!self)
        return NULL;
    const problem *question = form->question;
    double cells = question->model->steps[0] ? (double)question->steps[1]
                                             : (double)question->rows + (double)question->columns;
    self->base = (outcome_family){.form = form,
                                  .outcome_size = 2 * sizeof(cell) * cells,
                                  .next = next_route,
                                  .check = check_item,
                                  .count = count_routes,
                                  .unrank = unrank_routes,
                                  .rank = rank_routes,
                                  .free = free_routes};
    self->which = which;
    self->values.ctx = form->ctx;
    mpz_inits(self->total, self->factor, self->share, self->rank, NULL);
    mpz_init_set_ui(self->denominator, 1);
    mpq_init(self->weight);
    return &self->base;
}
