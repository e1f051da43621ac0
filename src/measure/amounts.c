#include "measure/amounts.h"

#include "base/message.h"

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

bool amounts_start(ways_context *ctx, const measure *how, amounts *layer, size_t states) {
    *layer = (amounts){states, 0, 1, 1, layer->limbs, layer->extents};
    if (!extend(ctx, layer, states) || (how->tallied && !LIST_RESERVE(ctx, &layer->extents, states)))
        return false;
    for (size_t k = 0; k < states; k++) {
        measure_traits_of(how)->set_one(how, layer->limbs.at + k);
        if (how->tallied)
            layer->extents.at[k] = (extent){0, 1, k};
    }
    return true;
}

void amounts_begin(const measure *how, amounts *next, const amounts *last) {
    next->states = next->numbers = 0;
    next->stride = next->used = last->used + measure_traits_of(how)->grows;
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
    next->states = states;
    if (!(how->tallied ? lay_out_totals(ctx, how->cap, next, last, batch, count) : extend(ctx, next, states)))
        return false;
    measure_traits_of(how)->add(how, next, last, batch, count);
    return true;
}

static bool top_limbs_are_zero(const amounts *layer) {
    for (size_t k = 0; k < layer->numbers; k++)
        if (layer->limbs.at[k * layer->stride + layer->used - 1])
            return false;
    return true;
}

void amounts_end(amounts *next) {
    while (next->used > 1 && top_limbs_are_zero(next))
        next->used--;
}

bool amounts_spread(ways_context *ctx, const measure *how, amounts *by_symbol, size_t symbols,
                    const amounts *last, const symbol_range *ranges, size_t count) {
    assert(measure_subtracts(how) && !how->tallied);
    amounts_begin(how, by_symbol, last);
    by_symbol->states = symbols;
    if (!extend(ctx, by_symbol, symbols + 1))
        return false;
    measure_traits_of(how)->spread(how, by_symbol, last, ranges, count);
    return true;
}

void amounts_free(ways_context *ctx, amounts *layer) {
    LIST_FREE(ctx, &layer->limbs, &layer->extents);
}

bool amounts_load(ways_context *ctx, const measure *how, amounts *layer, mpz_t *numbers, size_t count) {
    *layer = (amounts){how->tallied ? 1 : count, 0, 1, 1, layer->limbs, layer->extents};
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

/* Makes `sum` one state, which the states from first to end - 1 lead to. */
static bool gather(ways_context *ctx, const measure *how, amounts *sum, const amounts *layer, size_t first,
                   size_t end) {
    if (end > UINT32_MAX)
        return fail_with(ctx, WAYS_LIMIT, "a total has more than 2^32 values\ntry smaller sizes");
    transition *batch = memory_new(ctx, end - first, sizeof *batch);
    for (size_t k = first; batch && k < end; k++)
        batch[k - first] = (transition){.from = (uint32_t)k, .label = 1};
    amounts_begin(how, sum, layer);
    bool ok = batch && amounts_add(ctx, how, sum, 1, layer, batch, end - first);
    memory_free(ctx, batch);
    return ok;
}

bool amounts_merge(ways_context *ctx, const measure *how, amounts *merged, const amounts *layer) {
    return gather(ctx, how, merged, layer, 0, layer->states);
}

bool amounts_sum(ways_context *ctx, const measure *how, const amounts *merged, int64_t least, int64_t most,
                 mpz_t sum) {
    extent totals = amounts_extent(how, merged, 0);
    assert(merged->states == 1 && totals.start == 0);
    int128 end = MAX(MIN((int128)most - totals.least + 1, (int128)totals.length), 0),
           first = MIN(MAX((int128)least - totals.least, 0), end);
    measure plain = *how;
    plain.tallied = false;
    amounts all = {0};
    mpz_t view;
    bool ok = gather(ctx, &plain, &all, merged, (size_t)first, (size_t)end) &&
              memory_fits(ctx, (double)all.used * sizeof(uint64_t));
    if (ok)
        mpz_set(sum, amounts_number(&all, 0, view));
    amounts_free(ctx, &all);
    return ok;
}
