/* Weights in floating point, with a proved bound on the error.
 *
 * Each operation multiplies its result by 1 + d, where |d| <= u = 2^-53. So a number is the sum of its
 * partial outcomes' weights, each changed by at most K such factors, and K is counted. The error is then
 * about K u times the sum of the weights' sizes (Higham, Accuracy and Stability of Numerical Algorithms,
 * lemma 3.1). Without negative weights that sum is the number itself. Otherwise it is a state's `magnitude`.
 *
 * Nothing overflows or underflows: after each step, a power of 2 brings the largest number near 2^PEAK_BITS,
 * and numbers that are far smaller become 0. Their sizes go to the state's `lost`, which is swept like a
 * weight. */
#include "measure/kinds.h"
#include "measure/loops.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(FLT_RADIX == 2 && DBL_MANT_DIG == 53 && FLT_EVAL_METHOD == 0, "doubles are IEEE 754's");

typedef double __attribute__((may_alias)) real;

/* With REAL_RATE_BITS, these keep every product and every sum of them between 2^-1000 and 2^1000. */
enum { PEAK_BITS = 300, PEAK_LEEWAY = 200, FLOOR_BITS = -500 };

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

static bool float_prepare(ways_context *ctx, const measure *how, amounts *next, const amounts *last,
                          const transition *batch, size_t count) {
    size_t known = next->begun ? next->doubts.count : 0;
    if (!LIST_RESERVE(ctx, &next->doubts, next->states))
        return false;
    memset(next->doubts.at + known, 0, (next->states - known) * sizeof(doubt));
    next->doubts.count = next->states;
    double terms = 0, largest = 0, least = 0;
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
        least = MIN(least, weight);
    }
    next->scale.has_negatives |= least < 0;
    terms = isinf(largest) ? INFINITY : terms;
    next->scale.roundings = MAX(next->scale.roundings, last->scale.roundings + RATE_ROUNDINGS + terms);
    return true;
}

/* Scales a bound. One that is not 0 never gets so small that it could underflow. */
static double scaled_bound(double bound, double factor, double floor_size) {
    return bound > 0 ? MAX(bound, floor_size) * factor : bound;
}

static void drop_zero_ends(const real *numbers, extent *totals) {
    while (totals->length > 1 && numbers[totals->start + totals->length - 1] == 0)
        totals->length--;
    while (totals->length > 1 && numbers[totals->start] == 0)
        *totals = (extent){totals->least + 1, totals->length - 1, totals->start + 1};
}

static void float_finish(const measure *how, amounts *next) {
    real *numbers = (real *)next->limbs.at;
    double largest = 0;
    for (size_t k = 0; k < next->numbers; k++)
        largest = MAX(largest, fabs(numbers[k]));
    int bits = isnormal(largest) ? ilogb(largest) : PEAK_BITS;
    int shift = abs(bits - PEAK_BITS) > PEAK_LEEWAY ? MIN(PEAK_BITS - bits, -FLOOR_BITS) : 0;
    double factor = shift ? ldexp(1, shift) : 1, floor_size = ldexp(1, FLOOR_BITS - shift);
    next->scale.exponent -= shift;
    for (size_t state = 0; state < next->states; state++) {
        extent totals = how->tallied ? next->extents.at[state] : (extent){0, 1, state};
        doubt *own = &next->doubts.at[state];
        double lost = own->lost;
        for (size_t k = totals.start; k < totals.start + totals.length; k++) {
            bool small = fabs(numbers[k]) < floor_size;
            lost += small ? fabs(numbers[k]) : 0;
            numbers[k] = small ? 0 : numbers[k] * factor;
        }
        own->lost = scaled_bound(lost, factor, floor_size);
        own->magnitude = scaled_bound(own->magnitude, factor, floor_size);
        if (how->tallied)
            drop_zero_ends(numbers, &next->extents.at[state]);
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

DEFINE_LOOPS(float, float_add, .width = 1, .priced = true)

const measure_traits FLOAT_WEIGHTS = {false,         float_one,    float_batch, NULL,
                                      float_prepare, float_finish, float_read};
