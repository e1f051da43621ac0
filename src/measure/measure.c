/* The loops over a batch are written once, and each measure inlines its own arithmetic into them. A new
 * measure needs that arithmetic, and a row in the table at the end. */
#include "measure/measure.h"

#include <assert.h>

#define INLINED static inline __attribute__((always_inline))

/* A sliding window pays from so many transitions. */
enum { SHORTEST_WINDOW = 4 };

/* The limbs that a sum has room for, and that its term has. */
typedef struct {
    size_t room, used;
} limb_counts;

/* Adds to the sum, or takes from it, what `term` becomes along the transition. */
typedef void combiner(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs,
                      transition along);

typedef struct {
    combiner *add, *subtract; /* subtract may be NULL */
    bool one_limb;
} arithmetic;

static const transition ONCE = {.label = 1};

/* Adds `count` numbers from index `from` on. The sums move on by `step` numbers: 1, or 0 to gather them. */
INLINED void add_run(arithmetic uses, const measure *how, amounts *next, size_t to, size_t step,
                     const amounts *last, size_t from, size_t count, transition along) {
    limb_counts limbs = uses.one_limb ? (limb_counts){1, 1} : (limb_counts){next->stride, last->used};
    size_t stride = uses.one_limb ? 1 : last->stride;
    uint64_t *sums = next->limbs.at;
    const uint64_t *terms = last->limbs.at;
    for (size_t k = 0; k < count; k++)
        uses.add(how, sums + (to + k * step) * limbs.room, terms + (from + k) * stride, limbs, along);
}

INLINED void add_shifted(arithmetic uses, const measure *how, amounts *next, const amounts *last,
                         transition along) {
    extent from = last->extents.at[along.from], to = next->extents.at[along.to];
    size_t shift = (size_t)(from.least + along.gain - to.least),
           fitting = shift < to.length ? MIN(from.length, to.length - shift) : 0;
    if (along.label == 1) /* the usual case gets a loop of its own, with no product */
        add_run(uses, how, next, to.start + shift, 1, last, from.start, fitting,
                (transition){along.from, along.to, 1, along.gain});
    else
        add_run(uses, how, next, to.start + shift, 1, last, from.start, fitting, along);
    if (how->saturates)
        add_run(uses, how, next, to.start + to.length - 1, 0, last, from.start + fitting,
                from.length - fitting, along);
}

/* How many transitions, from the first on, differ only in having consecutive gains. */
static size_t window_width(const transition *batch, size_t count) {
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
    size_t shift = (size_t)(from.least + first.gain - to.least);
    uint64_t window = 0, *sums = next->limbs.at + to.start;
    for (size_t k = 0; k < from.length + width - 1 && (how->saturates || shift + k < to.length); k++) {
        if (k < from.length)
            uses.add(how, &window, terms + k, one, ONCE);
        if (k >= width)
            uses.subtract(how, &window, terms + k - width, one, ONCE);
        uses.add(how, sums + MIN(shift + k, to.length - 1), &window, one, first);
    }
}

/* The measure comes by value, so that the compiler knows that no sum overwrites it. */
INLINED void add_batch(arithmetic uses, measure how, amounts *next, const amounts *last,
                       const transition *batch, size_t count) {
    for (size_t k = 0; !how.tallied && k < count; k++)
        add_run(uses, &how, next, batch[k].to, 1, last, batch[k].from, 1, batch[k]);
    for (size_t k = 0, width; how.tallied && k < count; k += width) {
        width = uses.one_limb && uses.subtract ? window_width(batch + k, count - k) : 1;
        if (width > 1)
            add_window(uses, &how, next, last, batch[k], width);
        else
            add_shifted(uses, &how, next, last, batch[k]);
    }
}

/* A difference may wrap round below zero, and the running sum undoes that. */
INLINED void spread_ranges(arithmetic uses, measure how, amounts *by_symbol, const amounts *last,
                           const symbol_range *ranges, size_t count) {
    const size_t stride = uses.one_limb ? 1 : by_symbol->stride;
    const limb_counts limbs = {stride, last->used};
    uint64_t *sums = by_symbol->limbs.at, *end = sums + by_symbol->states * stride;
    for (size_t k = 0; k < count; k++) {
        const uint64_t *term = last->limbs.at + ranges[k].from * last->stride;
        uses.add(&how, sums + ranges[k].first * stride, term, limbs, ONCE);
        uses.subtract(&how, sums + ranges[k].end * stride, term, limbs, ONCE);
    }
    for (uint64_t *sum = sums + stride; sum < end; sum += stride)
        uses.add(&how, sum, sum - stride, (limb_counts){stride, stride}, ONCE);
}

static void count_one(const measure *how, uint64_t *number) {
    *number = how->modulus != 1;
}

_Static_assert(sizeof(mp_limb_t) == sizeof(uint64_t), "limbs are 64-bit words");

/* One spare limb holds the carries of any sum of fewer than 2^64 terms. */
INLINED void exact_add(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs,
                       transition along) {
    (void)how;
    uint128 carry = 0;
    if (limbs.used > 2)
        carry = along.label == 1 ? mpn_add_n(sum, sum, term, (mp_size_t)limbs.used)
                                 : mpn_addmul_1(sum, term, (mp_size_t)limbs.used, along.label);
    else
        for (size_t k = 0; k < limbs.used; k++, carry >>= 64) {
            carry += (uint128)term[k] * along.label + sum[k];
            sum[k] = (uint64_t)carry;
        }
    if (limbs.room > limbs.used)
        sum[limbs.used] += (uint64_t)carry;
}

INLINED void exact_subtract(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs,
                            transition along) {
    (void)how;
    sum[limbs.used] -= mpn_submul_1(sum, term, (mp_size_t)limbs.used, along.label);
}

INLINED uint64_t residue_along(uint64_t residue, transition along, uint64_t modulus) {
    return along.label == 1 ? residue
           : modulus >> 32  ? mod_multiply(residue, along.label, modulus)
                            : residue * along.label % modulus;
}

INLINED void residue_add(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs,
                         transition along) {
    (void)limbs;
    *sum = mod_add(*sum, residue_along(*term, along, how->modulus), how->modulus);
}

INLINED void residue_subtract(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs,
                              transition along) {
    (void)limbs;
    *sum = mod_add(*sum, how->modulus - residue_along(*term, along, how->modulus), how->modulus);
}

/* Defines NAME_batch and NAME_spread for the table, from the members of an `arithmetic`. */
#define DEFINE_LOOPS(name, ...)                                                                              \
    static void name##_batch(const measure *how, amounts *next, const amounts *last,                         \
                             const transition *batch, size_t count) {                                        \
        add_batch((arithmetic){__VA_ARGS__}, *how, next, last, batch, count);                                \
    }                                                                                                        \
    static inline void name##_spread(const measure *how, amounts *by_symbol, const amounts *last,            \
                                     const symbol_range *ranges, size_t count) {                             \
        spread_ranges((arithmetic){__VA_ARGS__}, *how, by_symbol, last, ranges, count);                      \
    }

DEFINE_LOOPS(exact, exact_add, exact_subtract, .one_limb = false)
DEFINE_LOOPS(residue, residue_add, residue_subtract, .one_limb = true)

const measure_traits *measure_traits_of(const measure *how) {
    static const measure_traits table[MEASURE_KINDS] = {
        [MEASURE_EXACT] = {.grows = true, count_one, exact_batch, exact_spread},
        [MEASURE_RESIDUE] = {.grows = false, count_one, residue_batch, residue_spread},
    };
    assert(table[how->kind].add);
    return &table[how->kind];
}
