#include "measure/amounts.h"

#include "base/message.h"
#include "measure/gather.h"

#include <assert.h>
#include <string.h>

static bool extend(ways_context *ctx, amounts *layer, size_t numbers) {
    if (!LIST_RESERVE(ctx, &layer->limbs, numbers * layer->stride))
        return false;
    memset(layer->limbs.at + layer->numbers * layer->stride, 0,
           (numbers - layer->numbers) * layer->stride * sizeof(uint64_t));
    layer->numbers = numbers;
    return true;
}

static void empty(amounts *layer, size_t states, size_t limbs) {
    layer->states = states;
    layer->numbers = layer->denominator.count = 0;
    layer->stride = layer->used = limbs;
    layer->begun = false;
    layer->scale = (float_scale){0};
}

bool amounts_start(ways_context *ctx, const measure *how, amounts *layer, size_t states) {
    bool floats = how->kind == MEASURE_WEIGHT_FLOAT;
    empty(layer, states, measure_score_limbs(how) + (how->kind != MEASURE_BEST));
    if (!extend(ctx, layer, states) || (how->tallied && !LIST_RESERVE(ctx, &layer->extents, states)) ||
        (floats && !LIST_RESERVE(ctx, &layer->doubts, states)))
        return false;
    for (size_t k = 0; k < states; k++) {
        measure_traits_of(how)->set_one(how, layer->limbs.at + k * layer->stride);
        if (floats)
            layer->doubts.at[k] = (doubt){.magnitude = 1};
        if (how->tallied)
            layer->extents.at[k] = (extent){0, 1, k};
    }
    return true;
}

void amounts_begin(const measure *how, amounts *next, const amounts *last) {
    empty(next, 0, last->used + measure_traits_of(how)->grows);
    next->scale = last->scale;
}

static bool lay_out_totals(ways_context *ctx, int64_t cap, amounts *next, const amounts *last,
                           const transition *batch, size_t count) {
    assert(next->numbers == 0);
    if (!LIST_RESERVE(ctx, &next->extents, next->states))
        return false;
    memset(next->extents.at, 0, next->states * sizeof(extent));
    for (size_t k = 0; k < count; k++) {
        extent from = last->extents.at[batch[k].from], *to = &next->extents.at[batch[k].to];
        int64_t least = MIN(from.least + batch[k].gain, cap);
        int64_t most = MIN(from.least + batch[k].gain + (int64_t)from.length - 1, cap);
        if (to->length) {
            most = MAX(most, to->least + (int64_t)to->length - 1);
            least = MIN(least, to->least);
        }
        *to = (extent){least, (size_t)(most - least + 1), 0};
    }
    size_t numbers = 0;
    for (size_t k = 0; k < next->states; numbers += next->extents.at[k++].length)
        next->extents.at[k].start = numbers;
    return extend(ctx, next, numbers);
}

bool amounts_add(ways_context *ctx, const measure *how, amounts *next, size_t states, const amounts *last,
                 const transition *batch, size_t count) {
    const measure_traits *traits = measure_traits_of(how);
    next->states = states;
    if ((traits->prepare && !traits->prepare(ctx, how, next, last, batch, count)) ||
        !(how->tallied ? lay_out_totals(ctx, how->cap, next, last, batch, count) : extend(ctx, next, states)))
        return false;
    next->begun = true;
    traits->add(how, next, last, batch, count);
    return true;
}

bool amounts_add_gathered(ways_context *ctx, const measure *how, amounts *next, const amounts *last,
                          gather *sorted) {
    next->states = next->numbers = sorted->ends.count;
    if (!LIST_RESERVE(ctx, &next->limbs, next->states) ||
        (how->kind == MEASURE_WEIGHT_FLOAT && !LIST_RESERVE(ctx, &next->doubts, next->states)))
        return false;
    measure_traits_of(how)->add_gathered(how, next, last, sorted);
    return true;
}

void amounts_end(const measure *how, amounts *next) {
    if (measure_traits_of(how)->finish)
        measure_traits_of(how)->finish(how, next);
}

bool amounts_spread(ways_context *ctx, const measure *how, amounts *by_symbol, size_t symbols,
                    const amounts *last, const symbol_range *ranges, size_t count) {
    assert(measure_subtracts(how) && !how->tallied);
    amounts_begin(how, by_symbol, last);
    by_symbol->states = symbols;
    if (!extend(ctx, by_symbol, symbols + 1) ||
        (last->denominator.count &&
         !LIST_APPEND(ctx, &by_symbol->denominator, last->denominator.at, last->denominator.count)))
        return false;
    measure_traits_of(how)->spread(how, by_symbol, last, ranges, count);
    return true;
}

void amounts_free(ways_context *ctx, amounts *layer) {
    LIST_FREE(ctx, &layer->limbs, &layer->extents, &layer->denominator, &layer->doubts);
}

bool amounts_load(ways_context *ctx, const measure *how, amounts *layer, mpz_t *numbers, size_t count) {
    assert(measure_is_count(how) || how->kind == MEASURE_WEIGHT_RESIDUE);
    empty(layer, how->tallied ? 1 : count, 1);
    layer->extents.count = 0;
    for (size_t k = 0; k < count; k++)
        layer->used = layer->stride = MAX(layer->stride, mpz_size(numbers[k]));
    if (!extend(ctx, layer, count) ||
        (how->tallied && !LIST_PUSH(ctx, &layer->extents, (extent){0, count, 0})))
        return false;
    for (size_t k = 0; k < count; k++)
        mpz_export(layer->limbs.at + k * layer->stride, NULL, -1, sizeof(uint64_t), 0, 0, numbers[k]);
    return true;
}

bool amounts_merge(ways_context *ctx, const measure *how, amounts *merged, const amounts *layer) {
    transition *batch = memory_new(ctx, layer->states, sizeof *batch);
    for (size_t k = 0; batch && k < layer->states; k++)
        batch[k] = (transition){.from = (uint32_t)k, .label = 1};
    amounts_begin(how, merged, layer);
    bool ok = batch && amounts_add(ctx, how, merged, 1, layer, batch, layer->states);
    memory_free(ctx, batch);
    return ok;
}

/* Each number is taken for a state, and shares the doubts of the one that it belongs to. */
bool amounts_settle(ways_context *ctx, const measure *how, amounts *layer, int64_t least,
                    const uint32_t *labels) {
    if (layer->numbers > UINT32_MAX)
        return fail_with(ctx, WAYS_LIMIT, "a total has more than 2^32 values\ntry smaller sizes");
    measure plain = *how;
    plain.tallied = plain.saturates = false;
    amounts numbers = *layer, settled = {0};
    transition_list batch = {0};
    bool floats = how->kind == MEASURE_WEIGHT_FLOAT;
    numbers.doubts.at = memory_new(ctx, floats ? layer->numbers : 0, sizeof(doubt));
    bool ok = numbers.doubts.at && LIST_RESERVE(ctx, &batch, layer->numbers);
    for (uint32_t state = 0; ok && state < layer->states; state++) {
        extent own = layer->extents.at[state];
        for (size_t k = 0; k < own.length; k++) {
            uint32_t label = labels[own.least + (int64_t)k - least], index = (uint32_t)(own.start + k);
            if (label)
                batch.at[batch.count++] = (transition){index, state, label, 0};
            if (floats && how->weighs_totals)
                numbers.doubts.at[index] = layer->doubts.at[state];
        }
        layer->extents.at[state] = (extent){0, 1, state};
    }
    amounts_begin(how, &settled, layer);
    ok = ok && amounts_add(ctx, &plain, &settled, layer->states, &numbers, batch.at, batch.count);
    MEMORY_FREE_ALL(ctx, numbers.doubts.at, batch.at);
    SWAP(settled.extents, layer->extents);
    if (!how->weighs_totals) /* they also cover the totals that have been dropped */
        SWAP(settled.doubts, layer->doubts);
    SWAP(settled, *layer);
    amounts_free(ctx, &settled);
    return ok;
}

bool amounts_read(ways_context *ctx, const measure *how, const amounts *layer, size_t state, int64_t least,
                  int64_t most, measured *found) {
    extent totals = amounts_extent(how, layer, state);
    int128 end = MAX(MIN((int128)most - totals.least + 1, (int128)totals.length), 0),
           first = MIN(MAX((int128)least - totals.least, 0), end);
    totals = (extent){totals.least + (int64_t)first, (size_t)(end - first), totals.start + (size_t)first};
    measured_reset(found);
    return measure_traits_of(how)->read(ctx, how, layer, state, totals, found);
}

bool amounts_sum(ways_context *ctx, const measure *how, const amounts *merged, int64_t least, int64_t most,
                 mpz_t sum) {
    measured found;
    measured_init(&found);
    bool ok = amounts_read(ctx, how, merged, 0, least, most, &found);
    mpz_swap(sum, mpq_numref(found.sum));
    measured_clear(&found);
    return ok;
}
