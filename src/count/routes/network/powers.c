/* A route goes through four matrices: one that starts it, one for each move that it must make, one for each
 * that it may make, and one that ends it. Where it may stop, it waits in one more state. With moments, every
 * state has a twin that holds the sum of the weights times the moments so far. */
#include "count/routes/network/powers.h"

#include "count/far/priced/turns.h"

#include <math.h>

/* Up to so many arcs in all, unrolling takes no time; and floats are so much faster there that it pays for
 * more. */
static const double BRIEF_UNROLLING = 1e5, UNROLLING_IN_FLOATS = 3e7;

typedef struct {
    uint32_t from, to;
    term weight;
    int128 cost;
} matrix_entry;

typedef struct {
    network *net;
    const measure *how;
    priced_sweep run;    /* only for its semiring, and to read the sum */
    word_list places;    /* by node, plus 1 */
    size_t size, planes; /* the nodes on some route, and the state that waits */
    LIST(matrix_entry) entries;
    mpz_t denominator;
} powering;

bool powers_apply(const network *net) {
    bool sound = true;
    for (size_t arc = 0; net->faults && arc < net->targets.count; arc++)
        sound &= !net->faults[arc] || net->targets.at[arc] == NO_ID;
    return sound && !net->totals->statistic && ending_is_plain(net->totals);
}

bool powers_pay(const network *net, const measure *how) {
    double unrolled = (double)net->targets.count * (double)net->question->steps[1];
    return net->circle.count &&
           unrolled > (how->kind == MEASURE_WEIGHT_FLOAT ? UNROLLING_IN_FLOATS : BRIEF_UNROLLING);
}

static bool place_nodes(powering *self) {
    const network *net = self->net;
    if (!LIST_RESERVE(net->ctx, &self->places, (size_t)net->source + 1))
        return false;
    for (size_t arc = 0; arc < net->targets.count; arc++)
        if (net->targets.at[arc] != NO_ID && !self->places.at[net->targets.at[arc]])
            self->places.at[net->targets.at[arc]] = (uint32_t)++self->size;
    self->size++;
    return true;
}

/* From a state of a layer of `sources` to one of a layer of `targets`, and between their twins. */
static void add_entries(powering *self, const priced_step *step, uint32_t from, uint32_t to,
                        route_ending price) {
    route_totals *totals = self->net->totals;
    uint32_t from_twin = from + (uint32_t)(step->sources / self->planes),
             to_twin = to + (uint32_t)(step->targets / self->planes);
    term both = totals_combine(totals, OP_MULTIPLY, price.weight, price.moment,
                               lowered_of(totals->question->model->rows));
    (void)(LIST_PUSH(totals->ctx, &self->entries, (matrix_entry){from, to, price.weight, price.cost}) &&
           self->planes > 1 &&
           LIST_PUSH(totals->ctx, &self->entries,
                     (matrix_entry){from_twin, to_twin, price.weight, price.cost}) &&
           (term_kind_of(&totals->store, both) != TERM_FAULT || totals_fail(totals, both)) &&
           LIST_PUSH(totals->ctx, &self->entries, (matrix_entry){from, to_twin, both, price.cost}));
}

static void add_arcs(powering *self, const priced_step *step, uint32_t node, uint32_t from) {
    const network *net = self->net;
    for (uint32_t arc = net->first_arcs.at[node]; arc < net->first_arcs.at[node + 1]; arc++)
        if (net->targets.at[arc] != NO_ID)
            add_entries(self, step, from, self->places.at[net->targets.at[arc]] - 1,
                        (route_ending){network_cost(net, arc), net->weights ? net->weights[arc] : TERM_TRUE,
                                       .moment = net->moments ? net->moments[arc] : TERM_FALSE});
}

/* Sets the step's entries and factors, and `common` to the denominator of its exact weights. */
static bool fill_step(powering *self, priced_step *step, mpz_t common) {
    const semiring *ring = &self->run.ring;
    const terms *store = &self->net->totals->store;
    mpq_ptr weight = self->run.weight;
    size_t count = self->entries.count;
    bool ok = context_ok(ring->ctx) && LIST_RESERVE(ring->ctx, &step->entries, count) &&
              worths_clear(ring, &step->factors, count, NULL, NULL);
    mpz_set_ui(common, 1);
    for (size_t k = 0; ok && ring->has_sums && !ring->modulus && !ring->precision && k < count; k++) {
        term_read_fraction(store, self->entries.at[k].weight, weight);
        mpz_lcm(common, common, mpq_denref(weight));
    }
    for (size_t k = 0; ok && k < count; k++) {
        matrix_entry own = self->entries.at[k];
        step->entries.at[step->entries.count++] = (priced_entry){own.from, own.to, (uint32_t)k, 1};
        step->factors.costs.at[k] = own.cost;
        if (!ring->has_sums)
            continue;
        term_read_fraction(store, own.weight, weight);
        mpz_mul(mpq_numref(weight), mpq_numref(weight), common);
        ok = priced_round_weight(&self->run, &step->factors.costs.at[k]) &&
             integers_expect(ring->ctx, &step->factors.sums, (double)mpz_sizeinbase(mpq_numref(weight), 2));
        if (ok)
            mpz_divexact(step->factors.sums.at[k], mpq_numref(weight), mpq_denref(weight));
    }
    self->entries.count = 0;
    return ok;
}

typedef enum { STARTING, MOVING, MAY_STOP, ENDING } route_phase;

static bool take_phase(powering *self, route_phase phase, route_ending ending, int64_t turns,
                       chain_method method, worths *state) {
    const network *net = self->net;
    priced_steps matrix = {.ring = &self->run.ring};
    priced_step *step = turns ? sparse_add(&matrix, state->costs.count) : NULL;
    if (!step)
        return context_ok(net->ctx);
    uint32_t waiting = (uint32_t)self->size - 1, ended = phase == ENDING ? 0 : waiting;
    step->targets = (phase == ENDING ? 1 : self->size) * self->planes;
    if (phase == STARTING)
        add_arcs(self, step, net->source, 0);
    for (uint32_t node = 0; phase != STARTING && node < net->source; node++) {
        uint32_t own = self->places.at[node];
        if (own && phase != ENDING)
            add_arcs(self, step, node, own - 1);
        if (own && phase != MOVING && network_is_end(net, node))
            add_entries(self, step, own - 1, ended, ending);
    }
    if (phase == MAY_STOP || phase == ENDING)
        add_entries(self, step, waiting, ended, ending);
    mpz_t common;
    mpz_init(common);
    bool ok = fill_step(self, step, common) && turns_scale(net->ctx, common, turns, self->denominator) &&
              (turns == 1 ? sparse_take_one(&matrix, 0, false, state)
                          : turns_advance(&matrix, net->question, method, turns, state));
    mpz_clear(common);
    sparse_free(&matrix);
    return ok;
}

static bool read_plane(powering *self, const worths *state, size_t plane, measured *found) {
    worths total = {0};
    bool ok = worths_clear(&self->run.ring, &total, 1, state, NULL);
    if (ok)
        worths_set(&total, 0, worths_at(state, plane));
    ok = ok && priced_read(&self->run, &total, self->denominator, found);
    if (self->run.ring.precision && self->run.met_negative)
        mpq_set_si(found->error, -1, 1);
    worths_free(&self->run.ring, &total);
    return ok;
}

bool powers_run(network *net, const measure *how, count_method method, measured *found) {
    const int64_t *steps = net->question->steps;
    route_ending ending, unit = {.weight = TERM_TRUE, .moment = TERM_FALSE};
    bool accepted;
    if (!ending_find(net->totals, NULL, NULL, NO_TERM, &accepted, &ending) || !accepted)
        return context_ok(net->ctx);
    powering self = {net, how, .planes = 1 + (net->totals->has_moments && how->kind != MEASURE_BEST)};
    chain_method chosen = method == METHOD_MATRIX       ? CHAIN_MATRIX
                          : method == METHOD_RECURRENCE ? CHAIN_RECURRENCE
                                                        : CHAIN_BEST;
    priced_open_plain(net->ctx, &self.run, net->question, how,
                      ((double)steps[1] + 2) * ((double)net->source + 2));
    mpz_init_set_ui(self.denominator, 1);
    worths state = {0};
    bool ok = place_nodes(&self) && worths_clear(&self.run.ring, &state, self.planes, NULL, NULL);
    if (ok) {
        state.costs.at[0] = 0;
        if (self.run.ring.has_sums)
            mpz_set_ui(state.sums.at[0], how->modulus != 1);
    }
    ok = ok && take_phase(&self, STARTING, unit, 1, chosen, &state) &&
         take_phase(&self, MOVING, unit, steps[0], chosen, &state) &&
         take_phase(&self, MAY_STOP, unit, steps[1] - steps[0], chosen, &state) &&
         take_phase(&self, ENDING, ending, 1, chosen, &state) &&
         read_plane(&self, &state, self.planes - 1, found) &&
         (!how->duties.averaged || !found->wanted_bottom ||
          read_plane(&self, &state, 0, found->wanted_bottom));
    found->wanted_bottom = NULL;
    worths_free(&self.run.ring, &state);
    priced_close(&self.run);
    mpz_clear(self.denominator);
    LIST_FREE(net->ctx, &self.places, &self.entries);
    return ok;
}
