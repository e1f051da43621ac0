#include "count/routes/network/read/rounding.h"

#include <float.h>
#include <math.h>

/* Two of these times a sum must not underflow, also where a long double is a double, as on arm64 macOS. */
enum { LARGEST_BITS = LDBL_MAX_EXP > DBL_MAX_EXP ? 400 : 200 };

long double rounding_load(const mpq_t number) {
    double bits =
        (double)mpz_sizeinbase(mpq_numref(number), 2) - (double)mpz_sizeinbase(mpq_denref(number), 2);
    if (fabs(bits) > LARGEST_BITS)
        return NAN;
    double high = mpq_get_d(number);
    mpq_t rest;
    mpq_init(rest);
    mpq_set_d(rest, high);
    mpq_sub(rest, number, rest);
    long double whole = (long double)high + mpq_get_d(rest);
    mpq_clear(rest);
    return whole;
}

/* Sets `exact` to the number times 2^-exponent, which is near 1 or far below it. */
static void set_scaled(mpq_t exact, long double number, int exponent) {
    mpq_t part;
    mpq_init(part);
    mpq_set_ui(exact, 0, 1);
    number = ldexpl(number, -exponent);
    for (int k = 0; k < 3; k++) {
        mpq_set_d(part, (double)number);
        mpq_add(exact, exact, part);
        number -= (double)number;
    }
    mpq_clear(part);
}

static void read_sum(rounding_bounds bounds, long double sum, long double size, measured *found) {
    long double error = 1.1L * bounds.relative * size + bounds.lost;
    measured_reset(found);
    if (!(bounds.relative < 0.01) || !isfinite(error) || !isfinite(sum)) {
        mpq_set_si(found->error, -1, 1);
        return;
    }
    int exponent;
    frexpl(fmaxl(fabsl(sum), error), &exponent);
    found->exponent = exponent;
    set_scaled(found->sum, sum, exponent);
    set_scaled(found->error, error, exponent);
}

void rounding_read(rounding_bounds bounds, long double weights, const long double *moments, measured *found) {
    if (moments && found->wanted_bottom) {
        read_sum(bounds, weights, weights, found->wanted_bottom);
        found->wanted_bottom = NULL;
    }
    if (moments)
        read_sum(bounds, *moments, bounds.largest_moment > 0 ? weights * bounds.largest_moment : *moments,
                 found);
    else
        read_sum(bounds, weights, weights, found);
}
