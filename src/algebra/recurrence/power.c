/* Over the integers: square and reduce, so that the long numbers meet only at the end. */
#include "algebra/recurrence/power.h"

#include "algebra/recurrence/polynomial.h"

static bool reduce_whole(ways_context *ctx, const integers *denominator, integers *power) {
    size_t length = denominator->count - 1, growth = integers_bits(denominator) + 1;
    for (size_t top = power->count; top-- > length;) {
        double bits = (double)(mpz_sizeinbase(power->at[top], 2) + growth);
        if (!integers_expect(ctx, power, bits) || !context_poll(ctx, "raising to a power", -1))
            return false;
        for (size_t k = 1; k <= length; k++)
            mpz_submul(power->at[top - k], power->at[top], denominator->at[k]);
    }
    return integers_resize(ctx, power, MIN(length, power->count));
}

static bool times_z(ways_context *ctx, integers *power) {
    if (!integers_resize(ctx, power, power->count + 1))
        return false;
    for (size_t k = power->count; --k;)
        mpz_swap(power->at[k], power->at[k - 1]);
    return true;
}

static bool whole_coefficients(ways_context *ctx, const integers *denominator, int64_t k, integers *power) {
    bool done = integers_set(ctx, power, denominator->at, 1);
    for (int bit = 63 - __builtin_clzll((uint64_t)k | 1); done && bit >= 0; bit--)
        done = polynomial_multiply(ctx, power, power, power) && (!(k >> bit & 1) || times_z(ctx, power)) &&
               reduce_whole(ctx, denominator, power);
    return done && integers_resize(ctx, power, denominator->count - 1);
}

bool power_coefficients(ways_context *ctx, const integers *denominator, int64_t k, halving_cache *cache,
                        vector *coefficients) {
    if (denominator->count == 1)
        return vector_zero(ctx, coefficients, 0);
    return coefficients->modulus ? halving_coefficients(ctx, denominator, k, cache, coefficients)
                                 : whole_coefficients(ctx, denominator, k, &coefficients->whole);
}
