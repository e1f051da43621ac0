#include "count/far/priced/sparse.h"

enum { ENTRIES_BETWEEN_POLLS = 1 << 16 };

priced_step *sparse_add(priced_steps *cells, size_t sources) {
    if (!LIST_RESERVE(cells->ring->ctx, &cells->steps, cells->steps.count + 1))
        return NULL;
    priced_step *added = &cells->steps.at[cells->steps.count++];
    added->sources = sources;
    added->entries.count = 0;
    return added;
}

void sparse_free(priced_steps *cells) {
    for (size_t k = 0; k < cells->steps.room; k++) {
        LIST_FREE(cells->ring->ctx, &cells->steps.at[k].entries);
        worths_free(cells->ring, &cells->steps.at[k].factors);
    }
    LIST_FREE(cells->ring->ctx, &cells->steps);
    worths_free(cells->ring, &cells->spare);
}

size_t sparse_entries(const priced_steps *cells) {
    size_t entries = 0;
    for (size_t k = 0; k < cells->steps.count; k++)
        entries += cells->steps.at[k].entries.count;
    return entries;
}

/* Sets `to` to the costs after the step. */
static void lower_costs(const priced_step *step, const int128 *from, int128 *to) {
    const int128 *factors = step->factors.costs.at;
    for (size_t k = 0; k < step->targets; k++)
        to[k] = NEVER;
    /* The entries from one state mostly stand together. */
    for (const priced_entry *entry = step->entries.at, *end = LIST_END(&step->entries); entry != end;) {
        uint32_t source = entry->from;
        int128 cost = from[source];
        if (cost == NEVER) {
            entry++;
            continue;
        }
        for (; entry != end && entry->from == source; entry++)
            if (cost + factors[entry->factor] < to[entry->to])
                to[entry->to] = cost + factors[entry->factor];
    }
}

bool sparse_take_one(priced_steps *cells, size_t index, bool backwards, worths *state) {
    const semiring *ring = cells->ring;
    const priced_step *step = &cells->steps.at[index];
    if (!worths_clear(ring, &cells->spare, backwards ? step->sources : step->targets, state, &step->factors))
        return false;
    /* A state without sums is one whose costs alone are wanted. */
    if (!backwards && (!ring->has_sums || state->sums.count < state->costs.count)) {
        lower_costs(step, state->costs.at, cells->spare.costs.at);
        SWAP(state->costs, cells->spare.costs);
    } else {
        mpz_t scratch;
        mpz_init(scratch);
        for (size_t k = 0; k < step->entries.count; k++) {
            priced_entry entry = step->entries.at[k];
            worths_add_product(ring, &cells->spare, backwards ? entry.from : entry.to,
                               worths_at(state, backwards ? entry.to : entry.from),
                               worths_at(&step->factors, entry.factor), entry.times, scratch);
        }
        mpz_clear(scratch);
        worths_reduce(ring, &cells->spare);
        SWAP(*state, cells->spare);
    }
    cells->since_poll +=
        (step->entries.count + 1) * (1 + (state->sums.count ? mpz_size(*state->sums.at) : 0));
    if (cells->since_poll < ENTRIES_BETWEEN_POLLS)
        return true;
    cells->since_poll = 0;
    return context_poll(ring->ctx, "following the repeating part", -1);
}

bool sparse_take(priced_steps *cells, int64_t turns, bool backwards, worths *state) {
    for (size_t count = cells->steps.count; turns > 0; turns--)
        for (size_t k = 0; k < count; k++)
            if (!sparse_take_one(cells, backwards ? count - 1 - k : k, backwards, state))
                return false;
    return true;
}

/* Whether every entry's weight is a word that is not negative. */
static bool has_plain_weights(const priced_steps *cells) {
    for (const priced_step *step = cells->steps.at; step < LIST_END(&cells->steps); step++)
        for (size_t k = 0; !cells->ring->modulus && k < step->entries.count; k++) {
            priced_entry entry = step->entries.at[k];
            mpz_srcptr factor = step->factors.sums.at[entry.factor];
            if (!mpz_fits_ulong_p(factor) || mpz_get_ui(factor) > UINT64_MAX / entry.times)
                return false;
        }
    return true;
}

/* `before` and `after` are the costs on both sides of the step. */
static bool add_stage(const semiring *ring, const priced_step *step, const int128 *before,
                      const int128 *after, bool plain, chain *links) {
    if (!LIST_PUSH(ring->ctx, &links->stages, (chain_stage){.sources = step->sources, step->targets}))
        return false;
    chain_stage *stage = &links->stages.at[links->stages.count - 1];
    mpz_t weight;
    mpz_init(weight);
    bool ok = true;
    for (size_t k = 0; ok && k < step->entries.count; k++) {
        priced_entry entry = step->entries.at[k];
        worth factor = worths_at(&step->factors, entry.factor);
        if (ring->has_costs &&
            (before[entry.from] == NEVER || before[entry.from] + factor.cost != after[entry.to]))
            continue;
        mpz_mul_ui(weight, factor.sum, entry.times);
        uint64_t times = !plain          ? links->weights.count
                         : ring->modulus ? mpz_fdiv_ui(weight, ring->modulus)
                                         : mpz_get_ui(weight);
        ok = (plain || integers_push(ring->ctx, &links->weights, weight)) &&
             LIST_PUSH(ring->ctx, &stage->entries, (chain_entry){entry.from, entry.to, times});
    }
    mpz_clear(weight);
    return ok;
}

chain *sparse_chain(priced_steps *cells, size_t turns, const worths *state) {
    const semiring *ring = cells->ring, costs_only = {ring->ctx, .has_costs = true};
    chain *links = chain_new(ring->ctx, state->costs.count, ring->modulus);
    worths before = {0}, after = {0};
    bool plain = has_plain_weights(cells),
         ok = links && worths_copy(&costs_only, &after, state) &&
              memory_fits(ring->ctx, (double)links->states * (double)integers_bits(&state->sums) / 8);
    for (size_t k = 0; ok && k < links->states; k++)
        mpz_set(links->start[k], state->sums.at[k]);
    for (size_t k = 0; ok && k < turns * cells->steps.count; k++) {
        size_t index = k % cells->steps.count;
        ok = (!ring->has_costs ||
              (worths_copy(&costs_only, &before, &after) && sparse_take_one(cells, index, false, &after))) &&
             add_stage(ring, &cells->steps.at[index], before.costs.at, after.costs.at, plain, links);
    }
    worths_free(ring, &before);
    worths_free(ring, &after);
    if (!ok)
        chain_free_stages(ring->ctx, links);
    return ok ? links : NULL;
}
