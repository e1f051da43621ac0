/* Weights in floating point, with a proved bound on the error.
 *
 * Each operation multiplies its result by 1 + d, where |d| <= u = 2^-53. So a number is the sum of its
 * partial outcomes' weights, each changed by at most K such factors, and K is counted. The error is then
 * about K u times the sum of the weights' sizes (Higham, Accuracy and Stability of Numerical Algorithms,
 * lemma 3.1). Without negative weights that sum is the number itself. Otherwise it is a state's `magnitude`.
 *
 * Nothing overflows or underflows. Whenever the numbers may have left a safe range, a power of 2 brings the
 * largest back, and those that are far smaller become 0. Their sizes go to the state's `lost`, which is swept
 * like a weight. */
#include "measure/gather.h"
#include "measure/kinds.h"
#include "measure/loops.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(FLT_RADIX == 2 && DBL_MANT_DIG == 53 && FLT_EVAL_METHOD == 0, "doubles are IEEE 754's");

/* A step begins with numbers in the safe range. With REAL_RATE_BITS, every product and every sum of
 * them is then between 2^-1000 and 2^1000. A review leaves them between 2^FLOOR_BITS and 2^(PEAK_BITS + 1).
 */
static const double SAFE_LEAST = 0x1p-500, SAFE_MOST = 0x1p500;
enum { PEAK_BITS = 400, FLOOR_BITS = -400, LONGEST_SHIFT = 600 };

/* A total is dropped if it is so many bits below the last printed digit of a probability. */
enum { NEGLIGIBLE_BITS = 48 };

/* Reading a weight is as two roundings. A product is one more, and a sum of n products n - 1. */
enum { RATE_ROUNDINGS = 2 };

static void float_one(const measure *how, uint64_t *number) {
    (void)how;
    *(real *)number = 1;
}

INLINED void float_add(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs, rate by) {
    (void)how, (void)limbs;
    *(real *)sum += *(const real *)term * by.real;
}

INLINED void float_add_many(const measure *how, uint64_t *sums, const uint64_t *terms, size_t count,
                            rate by) {
    how->rates->kernel->add_reals((real *)sums, (const real *)terms, count, by.real);
}

/* Rounding moves these bounds by far less than the margins of the safe range. Sums of both signs may cancel,
 * down to one unit in the last place. */
static void widen_scale(float_scale *next, const float_scale *last, double terms, double least_rate,
                        double most_rate) {
    next->roundings =
        MAX(next->roundings, isinf(most_rate) ? INFINITY : last->roundings + RATE_ROUNDINGS + terms);
    next->most = MAX(next->most, last->most * most_rate * terms);
    next->least = MIN(next->least, last->least * least_rate * (next->has_negatives ? 0x1p-53 : 1));
}

static bool float_prepare(ways_context *ctx, const measure *how, amounts *next, const amounts *last,
                          const transition *batch, size_t count) {
    size_t known = next->begun ? next->doubts.count : 0;
    if (!LIST_RESERVE(ctx, &next->doubts, next->states))
        return false;
    memset(next->doubts.at + known, 0, (next->states - known) * sizeof(doubt));
    next->doubts.count = next->states;
    double terms = 0, largest = 0, least = 1;
    for (size_t k = 0; k < count; k++) {
        double weight = how->rates->rates.at[batch[k].label].real, size = fabs(weight);
        doubt from = last->doubts.at[batch[k].from], *to = &next->doubts.at[batch[k].to];
        to->magnitude += size * from.magnitude;
        to->lost += size * from.lost;
        to->terms++;
        if (how->saturates) { /* the totals past the cap all go to one number */
            extent totals = last->extents.at[batch[k].from];
            int128 beyond = (int128)totals.least + (int64_t)totals.length - 1 + batch[k].gain - how->cap;
            to->terms += (double)(int64_t)MAX(MIN(beyond, (int128)totals.length), 0);
        }
        terms = MAX(terms, to->terms);
        largest = MAX(largest, size);
        least = size > 0 ? MIN(least, size) : least;
        next->scale.has_negatives |= weight < 0;
    }
    widen_scale(&next->scale, &last->scale, terms, least, largest);
    return true;
}

static void float_gather(const measure *how, amounts *next, const amounts *last, gather *sorted) {
    (void)how;
    const real *terms = (const real *)last->limbs.at;
    const row_entry *entry = sorted->entries.at;
    for (size_t row = 0; row < next->states; row++) {
        double sum = 0;
        doubt own = {0};
        for (const row_entry *end = sorted->entries.at + sorted->ends.at[row]; entry < end; entry++) {
            sum += entry->real * terms[entry->first];
            own.magnitude += fabs(entry->real) * last->doubts.at[entry->first].magnitude;
            own.lost += fabs(entry->real) * last->doubts.at[entry->first].lost;
        }
        ((real *)next->limbs.at)[row] = sum;
        next->doubts.at[row] = own;
    }
    next->scale.has_negatives |= sorted->has_negatives;
    widen_scale(&next->scale, &last->scale, sorted->longest, sorted->least_rate, sorted->most_rate);
}

/* Drops the totals at either end that are at most this large, and returns the sum of their sizes. */
static double drop_ends(const real *numbers, extent *totals, double negligible) {
    double dropped = 0;
    for (; totals->length > 1 && fabs(numbers[totals->start + totals->length - 1]) <= negligible;
         totals->length--)
        dropped += fabs(numbers[totals->start + totals->length - 1]);
    for (; totals->length > 1 && fabs(numbers[totals->start]) <= negligible;
         totals->length--, totals->least++)
        dropped += fabs(numbers[totals->start++]);
    return dropped;
}

/* A bound that is not 0 is raised to the floor, so it cannot underflow either. */
static void review(const measure *how, amounts *layer) {
    real *numbers = (real *)layer->limbs.at;
    double largest = 0;
    for (size_t k = 0; k < layer->numbers; k++)
        largest = MAX(largest, fabs(numbers[k]));
    int shift = isnormal(largest) ? MIN(PEAK_BITS - ilogb(largest), LONGEST_SHIFT) : 0;
    double factor = ldexp(1, shift), floor_size = ldexp(1, FLOOR_BITS - shift);
    for (size_t state = 0; state < layer->states; state++) {
        extent totals = how->tallied ? layer->extents.at[state] : (extent){0, 1, state};
        doubt *own = &layer->doubts.at[state];
        double lost = own->lost;
        for (size_t k = totals.start; k < totals.start + totals.length; k++) {
            bool small = fabs(numbers[k]) < floor_size;
            lost += small ? fabs(numbers[k]) : 0;
            numbers[k] = small ? 0 : numbers[k] * factor;
        }
        own->lost = lost > 0 ? MAX(lost, floor_size) * factor : lost;
        own->magnitude = own->magnitude > 0 ? MAX(own->magnitude, floor_size) * factor : own->magnitude;
    }
    layer->scale.exponent -= shift;
    layer->scale.least = ldexp(1, FLOOR_BITS);
    layer->scale.most = largest * factor;
}

/* A sweep that gives both parts of a probability has a known whole, beside which its tails may be nothing. */
static void float_finish(const measure *how, amounts *next) {
    if (!(next->scale.least >= SAFE_LEAST && next->scale.most <= SAFE_MOST))
        review(how, next);
    if (!how->tallied || how->weighs_totals)
        return;
    double share = how->defers_average ? ldexp(1, -NEGLIGIBLE_BITS - (int)(how->digits * 10 / 3)) : 0;
    for (size_t state = 0; state < next->states; state++) {
        doubt *own = &next->doubts.at[state];
        own->lost += drop_ends((real *)next->limbs.at, &next->extents.at[state], share * own->magnitude);
    }
}

/* While K u <= 2^-10, the error of the sums is below 1.01 K u of the sizes as they were computed, and `lost`
 * is more than half of what it would be in exact arithmetic. */
static bool float_read(ways_context *ctx, const measure *how, const amounts *layer, size_t state,
                       extent totals, measured *found) {
    (void)ctx, (void)how;
    const real *numbers = (const real *)layer->limbs.at + totals.start;
    doubt own = layer->doubts.at[state];
    double sum = 0, relative = (layer->scale.roundings + (double)totals.length) * 0x1p-53;
    for (size_t k = 0; k < totals.length; k++)
        sum += numbers[k];
    double error = 1.01 * relative * (layer->scale.has_negatives ? own.magnitude : sum) + 2 * own.lost;
    bool proved = relative <= 0x1p-10 && isfinite(error) && isfinite(sum);
    mpq_set_d(found->sum, proved ? sum : 0);
    mpq_set_d(found->error, proved ? error : -1);
    found->exponent = layer->scale.exponent;
    return true;
}

DEFINE_BATCH(float, float_add, .width = 1, .priced = true, .add_many = float_add_many)

const measure_traits FLOAT_WEIGHTS = {false,         float_one,    float_batch, NULL,
                                      float_prepare, float_finish, float_read,  float_gather};
