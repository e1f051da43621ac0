/* What is read off a sweep: its faults, its sums, and whether it can end at all. */
#include "count/sweep/sweep.h"

bool sweep_check_faults(sweeper *run, bool *unsure) {
    *unsure = false;
    for (size_t k = 0, words; k < sweep_size(run) && !*unsure; k++) {
        const uint64_t *state = sweep_state(run, k, &words);
        *unsure = machine_faulty(run->rules, state, words);
        if (*unsure && !run->measure.tallied)
            return machine_fail(run->rules, state, words);
    }
    return true;
}

bool sweep_answer(const sweeper *run, mpz_t answer) {
    amounts merged = {0};
    bool ok = amounts_merge(run->ctx, &run->measure, &merged, &run->amount) &&
              amounts_sum(run->ctx, &run->measure, &merged, run->least_total, run->most_total, answer);
    amounts_free(run->ctx, &merged);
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
