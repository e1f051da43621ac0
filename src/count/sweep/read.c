/* What is read off the last layer of a sweep. */
#include "count/sweep/sweep.h"

#include <assert.h>
#include <stdlib.h>

typedef struct {
    int64_t least, most;
} total_range;

static extent all_totals(const amounts *layer) {
    int64_t least = INT64_MAX, end = INT64_MIN;
    for (const extent *own = layer->extents.at; own < layer->extents.at + layer->states; own++) {
        least = MIN(least, own->least);
        end = MAX(end, own->least + (int64_t)own->length);
    }
    return (extent){least, layer->states ? (size_t)(end - least) : 0, 0};
}

static bool is_deferred(const sweeper *run) {
    return run->measure.tallied && machine_tally(run->compiled)->deferred;
}

static bool price_totals(sweeper *run) {
    if (!is_deferred(run) || run->total_prices.count)
        return true;
    extent totals = all_totals(&run->amount);
    if (!LIST_RESERVE(run->ctx, &run->total_prices, totals.length))
        return false;
    run->total_prices.count = totals.length;
    return machine_price_totals(run->compiled, totals.least, totals.length, run->total_prices.at);
}

bool sweep_check_faults(sweeper *run, bool *unsure) {
    *unsure = false;
    if (!price_totals(run))
        return false;
    for (size_t k = 0; k < run->total_prices.count; k++)
        *unsure |= run->total_prices.at[k] == PRICE_FAULTY;
    for (size_t k = 0, words; k < sweep_size(run) && !*unsure; k++) {
        const uint64_t *state = sweep_state(run, k, &words);
        *unsure = machine_faulty(run->compiled, state, words);
        if (*unsure && !run->measure.tallied && !run->has_unreached)
            return machine_fail(run->compiled, state, words);
    }
    return true;
}

/* Leaves each part one number, at the total 0: the sum of its totals at their prices. */
static bool settle(sweeper *run, amounts *parts) {
    if (!is_deferred(run))
        return true;
    uint32_t *labels =
        price_totals(run) ? memory_new(run->ctx, run->total_prices.count, sizeof *labels) : NULL;
    for (size_t k = 0; labels && k < run->total_prices.count; k++) {
        uint32_t price = run->total_prices.at[k];
        assert(price != PRICE_FAULTY);
        if (price != PRICE_REJECTED)
            labels[k] = run->measure.rates ? rates_label(run->measure.rates, price, 1) : 1;
    }
    bool ok = context_ok(run->ctx) &&
              amounts_settle(run->ctx, &run->measure, parts, all_totals(&run->amount).least, labels);
    memory_free(run->ctx, labels);
    return ok;
}

typedef struct {
    int64_t statistic;
    uint32_t state;
} ending;

static int compare_endings(const void *left, const void *right) {
    int64_t a = ((const ending *)left)->statistic, b = ((const ending *)right)->statistic;
    return (a > b) - (a < b);
}

/* Gives `parts` a state for each statistic that a state of the layer has, and leaves those in `endings`. */
static bool sort_states(const sweeper *run, ending *endings, amounts *parts) {
    size_t count = sweep_size(run), kept = 0;
    transition *batch = memory_new(run->ctx, count, sizeof *batch);
    if (!batch)
        return false;
    for (size_t k = 0, words; k < count; k++) {
        const uint64_t *state = sweep_state(run, k, &words);
        endings[k] = (ending){machine_statistic(run->compiled, state, words), (uint32_t)k};
    }
    qsort(endings, count, sizeof *endings, compare_endings);
    for (size_t k = 0; k < count; k++) {
        ending own = endings[k];
        if (!kept || endings[kept - 1].statistic != own.statistic)
            endings[kept++] = own;
        batch[k] = (transition){own.state, (uint32_t)kept - 1, UNIT_RATE, 0};
    }
    amounts_begin(&run->measure, parts, &run->amount);
    bool ok = amounts_add(run->ctx, &run->measure, parts, kept, &run->amount, batch, count);
    memory_free(run->ctx, batch);
    return ok;
}

/* The best score among some totals of a state, as amounts_score gives it. */
static uint128 best_among(const sweeper *run, const amounts *parts, size_t state, total_range wanted) {
    extent totals = amounts_extent(&run->measure, parts, state);
    uint128 best = 0;
    for (int128 total = MAX(wanted.least, totals.least);
         total <= wanted.most && total - totals.least < totals.length; total++)
        best = MAX(best, amounts_score(parts, totals.start + (size_t)(total - totals.least)));
    return best;
}

static total_range wanted_totals(const sweeper *run) {
    return is_deferred(run) ? (total_range){0, 0} : (total_range){run->least_total, run->most_total};
}

/* A residue or a weight of 0 does not tell whether there is an outcome, so those come with a best score. */
static bool show_parts(const sweeper *run, const ending *endings, const amounts *parts, measured *found) {
    const measure *how = &run->measure;
    bool by_totals = machine_tallies_statistic(run->compiled), scored = measure_has_best(how);
    assert((scored || how->kind == MEASURE_EXACT) && (!by_totals || parts->states <= 1));
    uint128 best = 0;
    for (size_t k = 0; scored && k < parts->states; k++)
        best = MAX(best, best_among(run, parts, k, wanted_totals(run)));
    size_t count = by_totals ? parts->numbers : parts->states;
    for (size_t k = 0; k < count; k++) {
        size_t state = by_totals ? 0 : k;
        int64_t total = by_totals ? parts->extents.at[0].least + (int64_t)k : 0;
        total_range wanted = by_totals ? (total_range){total, total} : wanted_totals(run);
        if (scored && (!best || best_among(run, parts, state, wanted) != best))
            continue;
        if (!amounts_read(run->ctx, how, parts, state, wanted.least, wanted.most, found) ||
            ((scored || mpq_sgn(found->sum)) &&
             !found->visit(found->job, endings[state].statistic + total, found)))
            return false;
    }
    return true;
}

/* The totals that an averaged condition rejects are all there too. */
static bool read_bottom(const sweeper *run, const amounts *merged, measured *found) {
    measured *bottom = found->wanted_bottom;
    if (!bottom || !run->measure.defers_average)
        return true;
    found->wanted_bottom = NULL;
    return amounts_read(run->ctx, &run->measure, merged, 0, INT64_MIN, INT64_MAX, bottom);
}

bool sweep_read(sweeper *run, measured *found) {
    amounts parts = {0};
    ending *endings = NULL;
    bool ok;
    if (run->measure.duties.statistic) {
        endings = memory_new(run->ctx, sweep_size(run), sizeof *endings);
        ok = endings && sort_states(run, endings, &parts) && settle(run, &parts) &&
             show_parts(run, endings, &parts, found);
    } else {
        ok = amounts_merge(run->ctx, &run->measure, &parts, &run->amount) &&
             read_bottom(run, &parts, found) && settle(run, &parts) &&
             amounts_read(run->ctx, &run->measure, &parts, 0, wanted_totals(run).least,
                          wanted_totals(run).most, found);
    }
    memory_free(run->ctx, endings);
    amounts_free(run->ctx, &parts);
    return ok;
}

bool sweep_answer(sweeper *run, mpz_t answer) {
    measured found;
    measured_init(&found);
    bool ok = sweep_read(run, &found);
    mpz_swap(answer, mpq_numref(found.sum));
    measured_clear(&found);
    return ok;
}
