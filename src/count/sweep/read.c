/* What is read off the last layer of a sweep. */
#include "count/sweep/sweep.h"

#include <assert.h>
#include <stdlib.h>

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
static uint128 best_among(const sweeper *run, const amounts *parts, size_t state, int64_t least,
                          int64_t most) {
    extent totals = amounts_extent(&run->measure, parts, state);
    uint128 best = 0;
    for (int128 total = MAX(least, totals.least); total <= most && total - totals.least < totals.length;
         total++)
        best = MAX(best, amounts_score(parts, totals.start + (size_t)(total - totals.least)));
    return best;
}

/* A residue or a weight of 0 does not tell whether there is an outcome, so those come with a best score. */
static bool show_parts(const sweeper *run, const ending *endings, const amounts *parts, measured *found) {
    const measure *how = &run->measure;
    bool by_totals = machine_tallies_statistic(run->compiled), scored = measure_has_best(how);
    assert((scored || how->kind == MEASURE_EXACT) && (!by_totals || parts->states <= 1));
    uint128 best = 0;
    for (size_t k = 0; scored && k < parts->states; k++)
        best = MAX(best, best_among(run, parts, k, run->least_total, run->most_total));
    size_t count = by_totals ? parts->numbers : parts->states;
    for (size_t k = 0; k < count; k++) {
        size_t state = by_totals ? 0 : k;
        int64_t total = by_totals ? parts->extents.at[0].least + (int64_t)k : 0;
        int64_t least = by_totals ? total : run->least_total, most = by_totals ? total : run->most_total;
        if (scored && (!best || best_among(run, parts, state, least, most) != best))
            continue;
        if (!amounts_read(run->ctx, how, parts, state, least, most, found) ||
            ((scored || mpq_sgn(found->sum)) &&
             !found->visit(found->job, endings[state].statistic + total, found)))
            return false;
    }
    return true;
}

bool sweep_read(const sweeper *run, measured *found) {
    amounts parts = {0};
    ending *endings = NULL;
    bool ok;
    if (run->measure.duties.statistic) {
        endings = memory_new(run->ctx, sweep_size(run), sizeof *endings);
        ok = endings && sort_states(run, endings, &parts) && show_parts(run, endings, &parts, found);
    } else {
        ok = amounts_merge(run->ctx, &run->measure, &parts, &run->amount) &&
             amounts_read(run->ctx, &run->measure, &parts, 0, run->least_total, run->most_total, found);
    }
    memory_free(run->ctx, endings);
    amounts_free(run->ctx, &parts);
    return ok;
}

bool sweep_answer(const sweeper *run, mpz_t answer) {
    measured found;
    measured_init(&found);
    bool ok = sweep_read(run, &found);
    mpz_swap(answer, mpq_numref(found.sum));
    measured_clear(&found);
    return ok;
}
