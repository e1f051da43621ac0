/* The loops over a batch are written once, and each measure inlines its own arithmetic into them. */
#pragma once

#include "measure/rates.h"

_Static_assert(sizeof(mp_limb_t) == sizeof(uint64_t), "limbs are 64-bit words");

#define INLINED static inline __attribute__((always_inline))

/* A sliding window pays from so many transitions. */
enum { SHORTEST_WINDOW = 4 };

/* The limbs that a sum has room for, and that its term has. */
typedef struct {
    size_t room, used;
} limb_counts;

/* Adds to the sum, or takes from it, `term` at this rate. */
typedef void combiner(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs, rate by);

typedef struct {
    combiner *add, *subtract; /* subtract may be NULL */
    size_t width;             /* the limbs of every number, or 0 if they grow */
    bool priced;              /* labels are the numbers of rates */
    /* Or NULL: a faster way to add so many consecutive numbers to as many others. */
    void (*add_many)(const measure *how, uint64_t *sums, const uint64_t *terms, size_t count, rate by);
    rate once; /* the rate that changes nothing */
} arithmetic;

INLINED rate rate_of(arithmetic uses, const measure *how, uint32_t label) {
    return uses.priced ? how->rates->rates.at[label] : (rate){.times = label};
}

/* Adds `count` numbers from index `from` on. The sums move on by `step` numbers: 1, or 0 to gather them. */
INLINED void add_run(arithmetic uses, const measure *how, amounts *next, size_t to, size_t step,
                     const amounts *last, size_t from, size_t count, rate by) {
    limb_counts limbs =
        uses.width ? (limb_counts){uses.width, uses.width} : (limb_counts){next->stride, last->used};
    size_t stride = uses.width ? uses.width : last->stride;
    uint64_t *sums = next->limbs.at;
    const uint64_t *terms = last->limbs.at;
    for (size_t k = 0; k < count; k++)
        uses.add(how, sums + (to + k * step) * limbs.room, terms + (from + k) * stride, limbs, by);
}

INLINED void add_shifted(arithmetic uses, const measure *how, amounts *next, const amounts *last,
                         transition along) {
    extent from = last->extents.at[along.from], to = next->extents.at[along.to];
    size_t shift = (size_t)(from.least + along.gain - to.least),
           fitting = shift < to.length ? MIN(from.length, to.length - shift) : 0;
    rate by = rate_of(uses, how, along.label);
    if (uses.add_many)
        uses.add_many(how, next->limbs.at + to.start + shift, last->limbs.at + from.start, fitting, by);
    else if (along.label == 1 && !uses.priced) /* the usual case gets a loop of its own, with no product */
        add_run(uses, how, next, to.start + shift, 1, last, from.start, fitting, uses.once);
    else
        add_run(uses, how, next, to.start + shift, 1, last, from.start, fitting, by);
    if (how->saturates)
        add_run(uses, how, next, to.start + to.length - 1, 0, last, from.start + fitting,
                from.length - fitting, by);
}

/* How many transitions, from the first on, differ only in having consecutive gains. */
static inline size_t window_width(const transition *batch, size_t count) {
    size_t width = 1;
    while (width < count && batch[width].from == batch->from && batch[width].to == batch->to &&
           batch[width].label == batch->label && batch[width].gain == batch->gain + (int64_t)width)
        width++;
    return width < SHORTEST_WINDOW ? 1 : width;
}

/* Such transitions add the sum of a sliding window to each total. */
INLINED void add_window(arithmetic uses, const measure *how, amounts *next, const amounts *last,
                        transition first, size_t width) {
    extent from = last->extents.at[first.from], to = next->extents.at[first.to];
    const uint64_t *terms = last->limbs.at + from.start;
    const limb_counts one = {1, 1};
    const rate by = rate_of(uses, how, first.label);
    size_t shift = (size_t)(from.least + first.gain - to.least);
    uint64_t window = 0, *sums = next->limbs.at + to.start;
    for (size_t k = 0; k < from.length + width - 1 && (how->saturates || shift + k < to.length); k++) {
        if (k < from.length)
            uses.add(how, &window, terms + k, one, uses.once);
        if (k >= width)
            uses.subtract(how, &window, terms + k - width, one, uses.once);
        uses.add(how, sums + MIN(shift + k, to.length - 1), &window, one, by);
    }
}

/* The measure comes by value, so that the compiler knows that no sum overwrites it. */
INLINED void add_batch(arithmetic uses, measure how, amounts *next, const amounts *last,
                       const transition *batch, size_t count) {
    for (size_t k = 0; !how.tallied && k < count; k++)
        add_run(uses, &how, next, batch[k].to, 1, last, batch[k].from, 1,
                rate_of(uses, &how, batch[k].label));
    for (size_t k = 0, width; how.tallied && k < count; k += width) {
        width = uses.width == 1 && uses.subtract ? window_width(batch + k, count - k) : 1;
        if (width > 1)
            add_window(uses, &how, next, last, batch[k], width);
        else
            add_shifted(uses, &how, next, last, batch[k]);
    }
}

/* A difference may wrap round below zero, and the running sum undoes that. */
INLINED void spread_ranges(arithmetic uses, measure how, amounts *by_symbol, const amounts *last,
                           const symbol_range *ranges, size_t count) {
    const size_t stride = uses.width ? uses.width : by_symbol->stride;
    const limb_counts limbs = {stride, last->used};
    uint64_t *sums = by_symbol->limbs.at, *end = sums + by_symbol->states * stride;
    for (size_t k = 0; k < count; k++) {
        const uint64_t *term = last->limbs.at + ranges[k].from * last->stride;
        uses.add(&how, sums + ranges[k].first * stride, term, limbs, uses.once);
        uses.subtract(&how, sums + ranges[k].end * stride, term, limbs, uses.once);
    }
    for (uint64_t *sum = sums + stride; sum < end; sum += stride)
        uses.add(&how, sum, sum - stride, (limb_counts){stride, stride}, uses.once);
}

/* These define NAME_batch, and also NAME_spread, for the table, from the members of an `arithmetic`. */
#define DEFINE_BATCH(name, ...)                                                                              \
    static void name##_batch(const measure *how, amounts *next, const amounts *last,                         \
                             const transition *batch, size_t count) {                                        \
        add_batch((arithmetic){__VA_ARGS__}, *how, next, last, batch, count);                                \
    }
#define DEFINE_LOOPS(name, ...)                                                                              \
    DEFINE_BATCH(name, __VA_ARGS__)                                                                          \
    static void name##_spread(const measure *how, amounts *by_symbol, const amounts *last,                   \
                              const symbol_range *ranges, size_t count) {                                    \
        spread_ranges((arithmetic){__VA_ARGS__}, *how, by_symbol, last, ranges, count);                      \
    }
