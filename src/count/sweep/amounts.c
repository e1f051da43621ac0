/* An exact layer has one limb more than the last one used, which holds any sum of fewer than 2^64 of them. */
#include "count/sweep/amounts.h"

#include <string.h>

_Static_assert(sizeof(mp_limb_t) == sizeof(uint64_t), "limbs are 64-bit words");

enum { SHORTEST_WINDOW = 4 };

static bool extend(ways_context *ctx, amounts *layer, size_t numbers) {
    if (!LIST_RESERVE(ctx, &layer->limbs, numbers * layer->stride))
        return false;
    memset(layer->limbs.at + layer->numbers * layer->stride, 0,
           (numbers - layer->numbers) * layer->stride * sizeof(uint64_t));
    layer->numbers = numbers;
    return true;
}

bool amounts_begin(ways_context *ctx, const arithmetic *ring, amounts *next, const amounts *last,
                   size_t states) {
    next->states = next->numbers = 0;
    next->stride = next->used = last && ring->modulus == EXACT ? last->used + 1 : 1;
    if (last)
        return true;
    if (!extend(ctx, next, states) || (ring->tallied && !LIST_RESERVE(ctx, &next->extents, states)))
        return false;
    for (next->states = 0; next->states < states; next->states++) {
        next->limbs.at[next->states] = ring->modulus != 1;
        if (ring->tallied)
            next->extents.at[next->states] = (extent){0, 1, next->states};
    }
    return true;
}

static inline void add_limbs(uint64_t *sum, const uint64_t *added, size_t used, uint64_t times) {
    if (used > 2) {
        sum[used] += times == 1 ? mpn_add_n(sum, sum, added, (mp_size_t)used)
                                : mpn_addmul_1(sum, added, (mp_size_t)used, times);
        return;
    }
    uint128 carry = 0;
    for (size_t k = 0; k < used; k++, carry >>= 64) {
        carry += (uint128)added[k] * times + sum[k];
        sum[k] = (uint64_t)carry;
    }
    sum[used] += (uint64_t)carry;
}

static inline uint64_t scaled(uint64_t residue, uint32_t times, uint64_t modulus) {
    return times == 1      ? residue
           : modulus >> 32 ? mod_multiply(residue, times, modulus)
                           : residue * times % modulus;
}

static inline void add_number(uint64_t modulus, amounts *next, size_t to, const amounts *last, size_t from,
                              uint32_t times) {
    if (modulus == EXACT)
        add_limbs(next->limbs.at + to * next->stride, last->limbs.at + from * last->stride, last->used,
                  times);
    else
        next->limbs.at[to] =
            mod_add(next->limbs.at[to], scaled(last->limbs.at[from], times, modulus), modulus);
}

static bool lay_out_totals(ways_context *ctx, const arithmetic *ring, amounts *next, const amounts *last,
                           const transition *flows, size_t count) {
    if (!LIST_RESERVE(ctx, &next->extents, next->states))
        return false;
    memset(next->extents.at, 0, next->states * sizeof(extent));
    for (size_t k = 0; k < count; k++) {
        extent from = last->extents.at[flows[k].from], *to = &next->extents.at[flows[k].to];
        int64_t least = MIN(from.least + flows[k].gain, ring->cap);
        int64_t most = MIN(from.least + flows[k].gain + (int64_t)from.length - 1, ring->cap);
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

/* Flows that differ only in having consecutive weights add a sliding window's sum to each total. */
static void add_window(const arithmetic *ring, amounts *next, const amounts *last, transition first,
                       size_t width) {
    extent from = last->extents.at[first.from], to = next->extents.at[first.to];
    const uint64_t modulus = ring->modulus, *added = last->limbs.at + from.start;
    size_t shift = (size_t)(from.least + first.gain - to.least);
    uint64_t window = 0, *sums = next->limbs.at + to.start;
    for (size_t k = 0; k < from.length + width - 1 && (ring->saturates || shift + k < to.length); k++) {
        if (k < from.length)
            window = mod_add(window, added[k], modulus);
        if (k >= width)
            window = mod_add(window, modulus - added[k - width], modulus);
        uint64_t *sum = &sums[MIN(shift + k, to.length - 1)];
        *sum = mod_add(*sum, scaled(window, first.label, modulus), modulus);
    }
}

static void add_shifted(const arithmetic *ring, amounts *next, const amounts *last, transition along) {
    extent from = last->extents.at[along.from], to = next->extents.at[along.to];
    size_t shift = (size_t)(from.least + along.gain - to.least),
           fitting = shift < to.length ? MIN(from.length, to.length - shift) : 0;
    const uint64_t modulus = ring->modulus;
    if (modulus != EXACT && along.label == 1) {
        uint64_t *restrict sums = next->limbs.at + to.start + (fitting ? shift : 0);
        const uint64_t *restrict added = last->limbs.at + from.start;
        for (size_t k = 0; k < fitting; k++)
            sums[k] = mod_add(sums[k], added[k], modulus);
    } else {
        for (size_t k = 0; k < fitting; k++)
            add_number(modulus, next, to.start + shift + k, last, from.start + k, along.label);
    }
    for (size_t k = fitting; ring->saturates && k < from.length; k++)
        add_number(modulus, next, to.start + to.length - 1, last, from.start + k, along.label);
}

static size_t window_width(const transition *flows, size_t count) {
    size_t width = 1;
    while (width < count && flows[width].from == flows->from && flows[width].to == flows->to &&
           flows[width].label == flows->label && flows[width].gain == flows->gain + (int64_t)width)
        width++;
    return width;
}

bool amounts_add(ways_context *ctx, const arithmetic *ring, amounts *next, size_t states, const amounts *last,
                 const transition *flows, size_t count) {
    const uint64_t modulus = ring->modulus;
    next->states = states;
    if (!(ring->tallied ? lay_out_totals(ctx, ring, next, last, flows, count) : extend(ctx, next, states)))
        return false;
    for (size_t k = 0; !ring->tallied && k < count; k++)
        add_number(modulus, next, flows[k].to, last, flows[k].from, flows[k].label);
    for (size_t k = 0, width; ring->tallied && k < count; k += width) {
        width = modulus == EXACT ? 1 : window_width(flows + k, count - k);
        width = width < SHORTEST_WINDOW ? 1 : width;
        if (width > 1)
            add_window(ring, next, last, flows[k], width);
        else
            add_shifted(ring, next, last, flows[k]);
    }
    return true;
}

/* Exact differences wrap round below zero, and the running sum undoes that. */
bool amounts_spread(ways_context *ctx, const arithmetic *ring, amounts *by_symbol, size_t symbols,
                    const amounts *last, const symbol_range *ranges, size_t count) {
    if (!amounts_begin(ctx, ring, by_symbol, last, 0) || !extend(ctx, by_symbol, symbols + 1))
        return false;
    const uint64_t modulus = ring->modulus;
    const size_t stride = by_symbol->stride;
    uint64_t *sums = by_symbol->limbs.at;
    for (size_t k = 0; k < count; k++) {
        const uint64_t *added = last->limbs.at + ranges[k].from * last->stride;
        uint64_t *begun = sums + ranges[k].first * stride, *ended = sums + ranges[k].end * stride;
        if (modulus == EXACT) {
            mpn_add(begun, begun, (mp_size_t)stride, added, (mp_size_t)last->used);
            mpn_sub(ended, ended, (mp_size_t)stride, added, (mp_size_t)last->used);
        } else {
            *begun = mod_add(*begun, *added, modulus);
            *ended = mod_add(*ended, modulus - *added, modulus);
        }
    }
    for (uint64_t *sum = sums + stride; sum < sums + symbols * stride; sum += stride) {
        if (modulus == EXACT)
            mpn_add_n(sum, sum, sum - stride, (mp_size_t)stride);
        else
            *sum = mod_add(*sum, sum[-1], modulus);
    }
    by_symbol->states = symbols;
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

void amounts_free(ways_context *ctx, amounts *layer) {
    LIST_FREE(ctx, &layer->limbs);
    LIST_FREE(ctx, &layer->extents);
}

mpz_srcptr amounts_number(const amounts *layer, size_t index, mpz_t view) {
    return mpz_roinit_n(view, layer->limbs.at + index * layer->stride, (mp_size_t)layer->used);
}

bool amounts_load(ways_context *ctx, amounts *layer, mpz_t *numbers, size_t count) {
    *layer = (amounts){.states = count, .stride = 1, .limbs = layer->limbs, .extents = layer->extents};
    for (size_t k = 0; k < count; k++)
        layer->stride = MAX(layer->stride, mpz_size(numbers[k]));
    layer->used = layer->stride;
    if (!extend(ctx, layer, count))
        return false;
    for (size_t k = 0; k < count; k++)
        mpz_export(layer->limbs.at + k * layer->stride, NULL, -1, sizeof(uint64_t), 0, 0, numbers[k]);
    return true;
}
