/* Sums alone follow an ordinary chain. Floats take matrix powers. Costs look for their slopes for a part of
 * the time that the powers would take, and leave the rest of the turns to those. */
#include "count/far/priced/turns.h"

#include "algebra/recurrence/recurrence.h"
#include "count/costs.h"
#include "count/far/priced/power.h"
#include "count/far/priced/slopes.h"

#include <math.h>

/* Slopes are taken to show after so many turns, and as many more as there are states. */
enum { USUAL_SETTLING = 64 };

bool turns_new(priced_sweep *run, const priced_layer *layer, const closure *found, priced_turns *made) {
    *made = (priced_turns){run, {.ring = &run->ring}, .live = layer->live.count, .taken = -1};
    mpz_init_set_ui(made->denominator, 1);
    priced_layer *start = &made->start;
    if (!priced_layer_new(run, start, layer) || !priced_turn(run, found, &made->cells, made->denominator) ||
        !LIST_APPEND(run->ring.ctx, &start->live, found->numbers.at + made->live,
                     found->states - made->live) ||
        !worths_clear(&run->ring, &start->state, found->states, &layer->state, NULL))
        return false;
    for (size_t k = 0; k < made->live; k++)
        worths_set(&start->state, k, worths_at(&layer->state, k));
    return true;
}

void turns_free(priced_turns *turn) {
    const semiring *ring = &turn->run->ring;
    sparse_free(&turn->cells);
    mpz_clear(turn->denominator);
    priced_layer_free(turn->run, &turn->start);
    worths_free(ring, &turn->finish);
    worths_free(ring, &turn->reached);
    if (turn->links)
        chain_free(ring->ctx, turn->links);
}

static bool has_plain_sums(const semiring *ring) {
    return !ring->has_costs && !ring->precision;
}

static double entry_seconds(const semiring *ring) {
    return ring->precision ? FAR_FLOAT_SECONDS : ring->has_sums ? FAR_SUM_SECONDS : FAR_COST_SECONDS;
}

double turns_seconds(const semiring *ring, size_t states, size_t entries, int64_t turns) {
    if (has_plain_sums(ring))
        return chain_seconds(states, entries, turns, ring->modulus);
    double stepped = ring->has_costs ? fmin((double)turns, USUAL_SETTLING + (double)states) : (double)turns;
    return fmin(power_seconds(ring, states, entries, turns), stepped * (double)entries * entry_seconds(ring));
}

bool turns_scale(ways_context *ctx, const mpz_t each, int64_t turns, mpz_t denominator) {
    if (mpz_cmp_ui(each, 1) == 0)
        return true;
    double bits = (double)turns * (double)mpz_sizeinbase(each, 2);
    if (!answer_fits(ctx, bits, 0) || !memory_fits(ctx, (double)product_scratch((size_t)bits)))
        return false;
    mpz_t power;
    mpz_init(power);
    mpz_pow_ui(power, each, (unsigned long)turns);
    mpz_mul(denominator, denominator, power);
    mpz_clear(power);
    return true;
}

/* With search->finish, the state may come to be its product with that. */
static bool advance(priced_steps *cells, const problem *question, chain_method method, slope_search *search,
                    worths *state) {
    const semiring *ring = cells->ring;
    double steepest = 0, entries = (double)sparse_entries(cells),
           powers = power_seconds(ring, state->costs.count, (size_t)entries, search->turns);
    for (size_t k = 0; ring->has_costs && k < cells->steps.count; k++)
        steepest += worths_largest_cost(&cells->steps.at[k].factors);
    if (ring->has_costs && worths_largest_cost(state) + steepest * (double)search->turns > MOST_COST)
        return problem_fail(ring->ctx, question, FAULT_OVERFLOW, question->model->goal.expression);
    if (method != CHAIN_MATRIX && (double)search->turns * entries * entry_seconds(ring) < powers)
        powers = INFINITY; /* plain steps are faster */
    search->most_entries =
        (method == CHAIN_RECURRENCE ? powers + LONGEST_TRIAL_SECONDS : powers * SLOPES_TRIAL_SHARE) /
        entry_seconds(ring);
    if (ring->has_costs && method != CHAIN_MATRIX && !slopes_advance(cells, steepest, search, state))
        return false;
    return isinf(powers) ? sparse_take(cells, search->turns, false, state)
                         : power_advance(cells, search->turns, state);
}

static bool advance_sums(priced_steps *cells, int64_t turns, worths *state) {
    ways_context *ctx = cells->ring->ctx;
    chain *links = sparse_chain(cells, 1, state);
    if (!links)
        return false;
    bool ok =
        chain_advance(ctx, links, turns) && integers_set(ctx, &state->sums, links->start, links->states);
    chain_free(ctx, links);
    return ok;
}

bool turns_advance(priced_steps *cells, const problem *question, chain_method method, int64_t turns,
                   worths *state) {
    return has_plain_sums(cells->ring)
               ? advance_sums(cells, turns, state)
               : advance(cells, question, method, &(slope_search){.turns = turns}, state);
}

bool turns_jump(priced_turns *turn, const closure *found, int64_t turns, chain_method method,
                priced_layer *layer) {
    const semiring *ring = &turn->run->ring;
    worths *state = &turn->reached;
    uint8_t *present = NULL;
    bool ok = turns_scale(turn->run->ring.ctx, turn->denominator, turns, layer->denominator) &&
              worths_copy(ring, state, &turn->start.state) &&
              turns_advance(&turn->cells, turn->run->question, method, turns, state) &&
              (ring->has_costs ||
               (present = closure_presence(ring->ctx, turn->run->compiled, found, turn->live, turns)));
    turn->taken = -1;
    size_t count = 0;
    ok = ok && LIST_RESERVE(ring->ctx, &layer->live, found->states);
    for (size_t k = 0; ok && k < found->states; k++)
        if (present ? present[k] : state->costs.at[k] != NEVER)
            layer->live.at[count++] = (uint32_t)k;
    layer->live.count = count;
    ok = ok && worths_clear(ring, &layer->state, count, state, NULL);
    for (size_t k = 0; ok && k < count; k++) {
        worths_set(&layer->state, k, worths_at(state, layer->live.at[k]));
        layer->live.at[k] = found->numbers.at[layer->live.at[k]];
    }
    memory_free(ring->ctx, present);
    return ok;
}

bool turns_end_at(priced_turns *turn, int64_t line, uint32_t *fault_state) {
    turn->start.line = line;
    return priced_finish(turn->run, &turn->start, &turn->finish, fault_state);
}

chain *turns_chain(priced_turns *turn) {
    if (!turn->links && (turn->links = sparse_chain(&turn->cells, 1, &turn->start.state)))
        for (size_t k = 0; k < turn->links->states; k++)
            mpz_swap(turn->links->finish[k], turn->finish.sums.at[k]);
    return turn->links;
}

/* Goes on from the last term's state, if that is not past this one. */
static bool find_total(priced_turns *turn, int64_t turns, chain_method method, worths *total) {
    const semiring *ring = &turn->run->ring;
    if (has_plain_sums(ring))
        return turns_chain(turn) && worths_ones(ring, total, 1) &&
               chain_term(ring->ctx, turn->links, turns, method, total->sums.at[0]);
    bool again = turn->taken >= 0 && turn->taken <= turns;
    slope_search search = {turns - (again ? turn->taken : 0), .finish = ring->modulus ? NULL : &turn->finish};
    turn->taken = -1;
    if (!(again || worths_copy(ring, &turn->reached, &turn->start.state)) ||
        !advance(&turn->cells, turn->run->question, method, &search, &turn->reached))
        return false;
    turn->taken = search.finished ? -1 : turns;
    return worths_dot(ring, total, &turn->reached, search.finished ? NULL : &turn->finish);
}

bool turns_term(priced_turns *turn, int64_t turns, chain_method method, measured *found) {
    worths total = {0};
    mpz_t denominator;
    mpz_init_set(denominator, turn->start.denominator);
    bool ok = turns_scale(turn->run->ring.ctx, turn->denominator, turns, denominator) &&
              find_total(turn, turns, method, &total) && priced_read(turn->run, &total, denominator, found);
    mpz_clear(denominator);
    worths_free(&turn->run->ring, &total);
    return ok;
}
