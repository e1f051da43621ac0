/* Let P be a period of some turns, x the costs, and d = P(x) - x. Each part of P(x + j d) is a minimum of
 * straight lines in j, so it is concave. If it equals x + (j + 1) d at j = 0, 1 and J, it therefore does so
 * everywhere between, and J periods are a jump. A hash only suggests the period.
 *
 * A way through the period that is cheapest at one j strictly inside that range is cheapest at all of them.
 * So the sums of the cheapest outcomes follow an ordinary chain, which has just those ways. */
#include "count/far/priced/slopes.h"

#include "base/table/intern.h"
#include "base/table/search.h"
#include "count/chain/chain.h"

#include <math.h>

enum { FIRST_WINDOW = 12, LONGEST_WINDOW = 12 << 13, FEWEST_PERIODS = 8 };

typedef struct {
    priced_steps *turn;
    const semiring *ring;
    semiring costs_only;
    slope_search *search;
    double entries, steepest;
    int64_t period;
    worths *state, base, slopes, trial;
    LIST(uint64_t) hashes;
} climb;

static bool take_turns(climb *work, int64_t turns) {
    work->search->turns -= turns;
    work->search->most_entries -= work->entries * (double)turns;
    return sparse_take(work->turn, turns, false, work->state);
}

/* It is linear in the costs, so costs that rise evenly have hashes that do. */
static uint64_t hash_costs(const worths *state) {
    uint64_t sum = 0;
    for (size_t k = 0; k < state->costs.count; k++) {
        uint64_t odd = hash_mix(hash_mix(k, 1), 2) | 1;
        sum += state->costs.at[k] == NEVER ? hash_mix(odd, 3) : odd * (uint64_t)state->costs.at[k];
    }
    return sum;
}

/* The least period by which the later two thirds of the hashes rise evenly, or 0. */
static size_t guess_period(const uint64_t *hashes, size_t count) {
    for (size_t period = 1; 4 * period <= count; period++) {
        size_t k = count - 1, first = count / 3 + 2 * period;
        while (k >= first && hashes[k] - hashes[k - period] == hashes[k - period] - hashes[k - 2 * period])
            k--;
        if (k < first)
            return period;
    }
    return 0;
}

static int128 cost_after(const climb *work, size_t state, int64_t periods) {
    int128 cost = work->base.costs.at[state];
    return cost == NEVER ? NEVER : cost + periods * work->slopes.costs.at[state];
}

static void set_costs(const climb *work, worths *state, int64_t periods) {
    for (size_t k = 0; k < state->costs.count; k++)
        state->costs.at[k] = cost_after(work, k, periods);
}

/* Whether the costs still rise by the slopes in the period that follows so many. */
static bool holds_after(climb *work, int64_t periods) {
    set_costs(work, &work->trial, periods);
    work->search->most_entries -= work->entries * (double)work->period;
    bool holds = sparse_take(work->turn, work->period, false, &work->trial);
    for (size_t k = 0; holds && k < work->trial.costs.count; k++)
        holds = work->trial.costs.at[k] == cost_after(work, k, periods + 1);
    return holds;
}

/* Takes one period. *periods is how many from the base on are proved to rise as that one did. */
static bool prove_periods(climb *work, int64_t *periods) {
    int64_t most = work->search->turns / work->period;
    *periods = 0;
    if (!worths_copy(&work->costs_only, &work->base, work->state) || !take_turns(work, work->period) ||
        !worths_copy(&work->costs_only, &work->slopes, work->state) ||
        !worths_copy(&work->costs_only, &work->trial, work->state))
        return false;
    for (size_t k = 0; k < work->base.costs.count; k++) {
        int128 before = work->base.costs.at[k], *slope = &work->slopes.costs.at[k];
        if ((before == NEVER) != (*slope == NEVER))
            return true;
        *slope -= before;
        if (fabs((double)*slope) > 1.001 * work->steepest * (double)work->period)
            return true;
    }
    /* Once it fails it fails for good, being concave. */
    if (holds_after(work, 1))
        *periods = holds_after(work, most - 1)
                       ? most
                       : (int64_t)LOWER_BOUND(j, (size_t)most, holds_after(work, (int64_t)j));
    return context_ok(work->ring->ctx);
}

/* Only the states that the cheapest outcomes end in count, so sums that outgrow the answer are never made. */
static bool finish_by_chain(climb *work, chain *links, int64_t periods) {
    const semiring *ring = work->ring;
    worths finish = {0}, total = {0};
    bool ok = worths_copy(ring, &finish, work->search->finish) &&
              sparse_take(work->turn, work->search->turns, true, &finish) &&
              worths_dot(ring, &total, work->state, &finish);
    for (size_t k = 0; ok && k < links->states; k++)
        if (work->state->costs.at[k] != NEVER && finish.costs.at[k] != NEVER &&
            work->state->costs.at[k] + finish.costs.at[k] == total.costs.at[0])
            mpz_swap(links->finish[k], finish.sums.at[k]);
    ok = ok && chain_term(ring->ctx, links, periods, CHAIN_BEST, total.sums.at[0]);
    SWAP(*work->state, total);
    work->search->turns = 0;
    work->search->finished = true;
    worths_free(ring, &finish);
    worths_free(ring, &total);
    return ok;
}

/* The state is one period past the base. The last period may have ties of its own, so it is left. */
static bool jump(climb *work, int64_t proved) {
    const semiring *ring = work->ring;
    int64_t periods = proved - 2;
    chain *links = ring->has_sums ? sparse_chain(work->turn, (size_t)work->period, work->state) : NULL;
    set_costs(work, work->state, 1 + periods);
    work->search->turns -= periods * work->period;
    if (!links)
        return !ring->has_sums;
    bool ends = work->search->finish && work->search->turns < 2 * work->period,
         ok = ends ? finish_by_chain(work, links, periods) : chain_advance(ring->ctx, links, periods);
    for (size_t k = 0; ok && !ends && k < links->states; k++)
        mpz_swap(work->state->sums.at[k], links->start[k]);
    chain_free(ring->ctx, links);
    return ok;
}

static bool watch_window(climb *work, size_t window) {
    slope_search *search = work->search;
    if (!LIST_RESERVE(work->ring->ctx, &work->hashes, window))
        return false;
    for (size_t k = 0; k < window; k++) {
        if (!search->turns || search->most_entries < 0)
            return true;
        if (!take_turns(work, 1))
            return false;
        work->hashes.at[k] = hash_costs(work->state);
    }
    work->period = (int64_t)guess_period(work->hashes.at, window);
    int64_t proved;
    if (!work->period || search->turns / work->period < FEWEST_PERIODS)
        return true;
    return prove_periods(work, &proved) && (proved < FEWEST_PERIODS || jump(work, proved));
}

bool slopes_advance(priced_steps *turn, double steepest, slope_search *search, worths *state) {
    const semiring *ring = turn->ring;
    climb work = {turn,
                  ring,
                  {ring->ctx, .has_costs = true},
                  search,
                  (double)(sparse_entries(turn) + state->costs.count + 1),
                  steepest,
                  .state = state};
    bool ok = true;
    for (size_t window = FIRST_WINDOW; ok && search->turns && search->most_entries >= 0;
         window = MIN(window + window / 2, LONGEST_WINDOW))
        ok = watch_window(&work, window);
    worths_free(ring, &work.base);
    worths_free(ring, &work.slopes);
    worths_free(ring, &work.trial);
    LIST_FREE(ring->ctx, &work.hashes);
    return ok;
}
