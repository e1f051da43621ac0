/* What is read off a sweep: its faults, its sums, and whether it can end at all. */
#include "count/sweep/sweep.h"

bool sweep_check_faults(sweeper *run, bool *unsure) {
    *unsure = false;
    for (size_t k = 0, words; k < sweep_size(run) && !*unsure; k++) {
        const uint64_t *state = sweep_state(run, k, &words);
        *unsure = machine_faulty(run->rules, state, words);
        if (*unsure && !run->ring.tallied)
            return machine_fail(run->rules, state, words);
    }
    return true;
}

bool sweep_by_total(const sweeper *run, int64_t *least, integers *sums) {
    int64_t end = INT64_MIN;
    *least = INT64_MAX;
    for (size_t k = 0; k < sweep_size(run); k++) {
        extent own = amounts_extent(&run->ring, &run->amount, k);
        *least = MIN(*least, own.least);
        end = MAX(end, own.least + (int64_t)own.length);
    }
    *least = sweep_size(run) ? *least : 0;
    if (!integers_resize(run->ctx, sums, 0) ||
        !integers_resize(run->ctx, sums, sweep_size(run) ? (size_t)(end - *least) : 0) ||
        !integers_expect(run->ctx, sums, 64 * ((double)run->amount.used + 1)))
        return false;
    for (size_t k = 0; k < sweep_size(run); k++) {
        extent own = amounts_extent(&run->ring, &run->amount, k);
        mpz_t view, *sum = sums->at + (own.least - *least);
        for (size_t t = 0; t < own.length; t++)
            mpz_add(sum[t], sum[t], amounts_number(&run->amount, own.start + t, view));
    }
    return true;
}

void totals_add_up(const integers *sums, int64_t first, int64_t least, int64_t most, uint64_t modulus,
                   mpz_t sum) {
    mpz_set_ui(sum, 0);
    for (int64_t total = MAX(first, least); total <= most && total - first < (int64_t)sums->count; total++)
        mpz_add(sum, sum, sums->at[total - first]);
    if (modulus != EXACT)
        mpz_fdiv_r_ui(sum, sum, modulus);
}

bool sweep_answer(const sweeper *run, mpz_t answer) {
    integers sums = {0};
    int64_t first;
    bool ok = sweep_by_total(run, &first, &sums);
    if (ok)
        totals_add_up(&sums, first, run->least_total, run->most_total, run->ring.modulus, answer);
    integers_free(run->ctx, &sums);
    return ok;
}

bool sweep_check_length(const sweeper *run, bool skips_zones) {
    const zones *repeats = machine_zones(run->rules);
    int64_t lines = machine_order(run->rules)->lines;
    for (size_t k = 0; skips_zones && k < repeats->repeating.count; k++)
        lines -= repeats->repeating.at[k].end - repeats->repeating.at[k].first;
    if (lines <= (int64_t)1 << 40)
        return true;
    if (!repeats->irregular.source)
        return fail_at(run->ctx, WAYS_LIMIT, machine_problem(run->rules)->model->shape,
                       "this is too long to visit cell by cell");
    return fail_at(run->ctx, WAYS_LIMIT, repeats->irregular,
                   "this is different at every place, and there are too many places to visit each\n"
                   "very long sizes need rules that repeat, such as those on `i %% 3` or on fixed cells");
}
