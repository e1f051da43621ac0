/* Q = P^n satisfies P Q' = n P' Q, so each coefficient of Q follows from as many earlier ones as P has terms.
 * Multiplying that by (1 - z)^2 leaves four terms of a P such as 1 + z + ... + z^d. It divides by the index,
 * so where the modulus has a small factor, and for a P with many terms, powers go by squaring. */
#include "algebra/binomial/series.h"

#include "algebra/residues.h"

#include <math.h>
#include <string.h>

enum { PRODUCTS_PER_POLL = 1 << 20 };

/* One coefficient of the recurrence and each of its terms; one product of a short convolution, and one with a
 * binomial; and one coefficient of a long product, for each doubling of its length. */
static const double COEFFICIENT_SECONDS = 2e-8, TERM_SECONDS = 2e-9, CONVOLVE_SECONDS = 1e-9,
                    INTERLEAVE_SECONDS = 5e-9, TRANSFORM_SECONDS = 2e-8, LOADING_SECONDS = 2e-4;

bool series_zero(ways_context *ctx, residue_list *series, size_t count) {
    if (!LIST_RESERVE(ctx, series, count))
        return false;
    memset(series->at, 0, count * sizeof *series->at);
    series->count = count;
    return true;
}

void series_difference(residue_list *series, size_t step, uint64_t modulus) {
    for (size_t k = series->count; k-- > step;)
        series->at[k] = mod_add(series->at[k], mod_negate(series->at[k - step], modulus), modulus);
}

void series_accumulate(residue_list *series, size_t step, uint64_t modulus) {
    for (size_t k = step; k < series->count; k++)
        series->at[k] = mod_add(series->at[k], series->at[k - step], modulus);
}

static void trim(residue_list *series, size_t length) {
    series->count = MIN(series->count, length);
    while (series->count && !series->at[series->count - 1])
        series->count--;
}

static bool copy(ways_context *ctx, residue_list *to, const residue_list *from, size_t length) {
    bool ok = LIST_APPEND(ctx, to, from->at, MIN(from->count, length));
    trim(to, length);
    return ok;
}

static void multiply_by_factorials(const reducer *by, residue_list *series) {
    uint64_t factorial = 1;
    for (size_t k = 1; k < series->count; k++) {
        factorial = reduce_product(by, factorial, k);
        series->at[k] = reduce_product(by, series->at[k], factorial);
    }
}

static void divide_by_factorials(binomials *table, residue_list *series) {
    if (series->count < 2)
        return;
    uint64_t inverse = mod_inverse(binomials_factorial(table, series->count - 1), table->by.modulus);
    for (size_t k = series->count; k-- > 1;) {
        series->at[k] = reduce_product(&table->by, series->at[k], inverse);
        inverse = reduce_product(&table->by, inverse, k);
    }
}

/* The exponential product without a division. */
static bool interleave(binomials *table, const residue_list *a, const residue_list *b,
                       residue_list *product) {
    const reducer *by = &table->by;
    for (size_t k = 0; k < MIN(a->count, product->count) && context_poll(table->ctx, "counting", -1); k++)
        for (size_t m = k; a->at[k] && m < MIN(k + b->count, product->count); m++) {
            uint64_t both = reduce_product(by, a->at[k], b->at[m - k]);
            if (both)
                product->at[m] =
                    mod_add(product->at[m], reduce_product(by, both, binomial(table, (int64_t)m, (int64_t)k)),
                            by->modulus);
        }
    return context_ok(table->ctx);
}

/* Of trimmed factors. */
static bool convolve(binomials *table, series_kind kind, residue_list *a, const residue_list *b,
                     size_t length) {
    residue_list product = {0};
    size_t room = a->count && b->count ? a->count + b->count : 0;
    bool ok = series_zero(table->ctx, &product, room);
    product.count = ok && room ? MIN(room - 1, length) : 0;
    if (product.count)
        ok = kind == SERIES_EXPONENTIAL ? interleave(table, a, b, &product)
                                        : residues_multiply(table->ctx, (residue_span){a->at, a->count},
                                                            (residue_span){b->at, b->count}, 0, product.count,
                                                            table->by.modulus, product.at);
    trim(&product, length);
    SWAP(*a, product);
    LIST_FREE(table->ctx, &product);
    return ok && context_poll(table->ctx, "counting", -1);
}

bool series_multiply(binomials *table, series_kind kind, residue_list *product, const residue_list *factor,
                     size_t length) {
    bool scales = kind == SERIES_EXPONENTIAL && binomials_can_divide(table, length);
    residue_list other = {0};
    bool ok = copy(table->ctx, &other, factor, length);
    trim(product, length);
    if (scales) {
        divide_by_factorials(table, product);
        divide_by_factorials(table, &other);
    }
    ok = ok && convolve(table, scales ? SERIES_ORDINARY : kind, product, &other, length);
    if (scales)
        multiply_by_factorials(&table->by, product);
    LIST_FREE(table->ctx, &other);
    flint_forget();
    return ok;
}

static bool power_by_squares(binomials *table, series_kind kind, residue_list *series, uint64_t exponent,
                             size_t length) {
    residue_list base = {0};
    bool ok = copy(table->ctx, &base, series, length);
    for (int bit = 62 - __builtin_clzll(exponent); ok && bit >= 0; bit--)
        ok = convolve(table, kind, series, series, length) &&
             (!(exponent >> bit & 1) || convolve(table, kind, series, &base, length));
    LIST_FREE(table->ctx, &base);
    flint_forget();
    return ok;
}

/* Coefficient t of Q gets `factor` times the one `back` before it, and then the factor loses `decline`. */
typedef struct {
    size_t back;
    uint64_t factor, decline;
} recurrence_term;

typedef LIST(recurrence_term) recurrence_terms;

/* With A = D P and B = D n z P', for D = 1 or (1 - z)^2, it is t A[0] q[t] = the sum of (B[j] - (t - j) A[j])
 * q[t - j] for j from 1. */
static bool list_terms(binomials *table, const residue_list *base, uint64_t exponent, size_t differences,
                       recurrence_terms *terms) {
    const reducer *by = &table->by;
    residue_list a = {0}, b = {0};
    bool ok = series_zero(table->ctx, &a, base->count + differences) && series_zero(table->ctx, &b, a.count);
    for (size_t j = 0; ok && j < base->count; j++) {
        a.at[j] = base->at[j];
        b.at[j] =
            reduce_product(by, reduce_product(by, a.at[j], reduce_word(by, j)), reduce_word(by, exponent));
    }
    for (size_t k = 0; k < differences; k++) {
        series_difference(&a, 1, by->modulus);
        series_difference(&b, 1, by->modulus);
    }
    for (size_t j = 1; ok && j < a.count; j++)
        ok = (!a.at[j] && !b.at[j]) || LIST_PUSH(table->ctx, terms, (recurrence_term){j, b.at[j], a.at[j]});
    LIST_FREE(table->ctx, &a, &b);
    return ok;
}

/* Sets item t to the inverse of t times the unit, from 1 up, with one inversion for all. */
static void fill_inverses(const reducer *by, residue_list *series, uint64_t unit) {
    series->at[0] = 1;
    for (size_t t = 1; t < series->count; t++)
        series->at[t] = reduce_product(by, series->at[t - 1], t);
    uint64_t inverse = mod_inverse(reduce_product(by, series->at[series->count - 1], unit), by->modulus);
    for (size_t t = series->count; t-- > 1;) {
        series->at[t] = reduce_product(by, series->at[t - 1], inverse);
        inverse = reduce_product(by, inverse, t);
    }
}

static bool power_by_recurrence(binomials *table, residue_list *series, uint64_t exponent, size_t length,
                                recurrence_terms *terms) {
    const reducer by = table->by;
    uint64_t first = series->at[0];
    if (!series_zero(table->ctx, series, length))
        return false;
    fill_inverses(&by, series, first);
    series->at[0] = reduce_power(&by, first, exponent);
    for (size_t t = 1, unpolled = 0; t < length; t++) {
        uint128 sum = 0;
        for (size_t k = 0; k < terms->count && terms->at[k].back <= t; k++, unpolled++) {
            recurrence_term *term = &terms->at[k];
            sum = add_wide_product(&by, sum, term->factor, series->at[t - term->back]);
            term->factor = mod_add(term->factor, by.modulus - term->decline, by.modulus);
        }
        series->at[t] = reduce_product(&by, reduce_wide(&by, sum), series->at[t]);
        if (unpolled >= PRODUCTS_PER_POLL && !context_poll(table->ctx, "counting", -1))
            return false;
        unpolled %= PRODUCTS_PER_POLL;
    }
    return true;
}

static double recurrence_seconds(double terms, double length) {
    return length * (COEFFICIENT_SECONDS + terms * TERM_SECONDS);
}

/* The first squares are short, and those that double the length add up to about one more. */
static double squares_seconds(const binomials *table, series_kind kind, double terms, double exponent,
                              double length) {
    double whole_squares = fmax(log2(exponent * fmin(terms, length) / length), 0);
    return (1.5 * whole_squares + 2) * series_multiply_seconds(table, kind, length, length);
}

/* The base begins with something other than 0. */
static bool ordinary_power(binomials *table, residue_list *series, uint64_t exponent, size_t length) {
    recurrence_terms terms = {0}, sparse = {0};
    bool divides = binomials_can_divide(table, length - 1) && wide_gcd(series->at[0], table->by.modulus) == 1;
    bool ok = !divides || (list_terms(table, series, exponent, 0, &terms) &&
                           list_terms(table, series, exponent, 2, &sparse));
    if (sparse.count < terms.count)
        SWAP(terms, sparse);
    bool recurs = divides && recurrence_seconds((double)terms.count, (double)length) <
                                 squares_seconds(table, SERIES_ORDINARY, (double)series->count,
                                                 (double)exponent, (double)length);
    ok = ok && (recurs ? power_by_recurrence(table, series, exponent, length, &terms)
                       : power_by_squares(table, SERIES_ORDINARY, series, exponent, length));
    LIST_FREE(table->ctx, &terms, &sparse);
    return ok;
}

/* Takes the leading power of z out, and puts its own power back afterwards. */
static bool shifted_power(binomials *table, residue_list *series, uint64_t exponent, size_t length) {
    size_t zeros = 0;
    while (zeros < series->count && !series->at[zeros])
        zeros++;
    if (zeros == series->count || (uint128)zeros * exponent >= length) {
        series->count = 0;
        return true;
    }
    size_t shift = zeros * exponent;
    series->count -= zeros;
    memmove(series->at, series->at + zeros, series->count * sizeof *series->at);
    length = (size_t)MIN((uint128)(series->count - 1) * exponent + 1, length - shift);
    trim(series, length);
    if (!ordinary_power(table, series, exponent, length) ||
        !LIST_RESERVE(table->ctx, series, series->count + shift))
        return false;
    memmove(series->at + shift, series->at, series->count * sizeof *series->at);
    memset(series->at, 0, shift * sizeof *series->at);
    series->count += shift;
    return true;
}

bool series_power(binomials *table, series_kind kind, residue_list *series, uint64_t exponent,
                  size_t length) {
    if (!exponent) {
        series->count = 0;
        return LIST_PUSH(table->ctx, series, table->by.modulus > 1);
    }
    trim(series, length);
    if (exponent == 1)
        return true;
    if (kind == SERIES_ORDINARY)
        return shifted_power(table, series, exponent, length);
    if (!binomials_can_divide(table, length))
        return power_by_squares(table, kind, series, exponent, length);
    divide_by_factorials(table, series);
    bool ok = shifted_power(table, series, exponent, length);
    multiply_by_factorials(&table->by, series);
    return ok;
}

double series_multiply_seconds(const binomials *table, series_kind kind, double shorter, double longer) {
    if (kind == SERIES_EXPONENTIAL && longer >= (double)table->least_prime)
        return shorter * longer * INTERLEAVE_SECONDS +
               binomials_seconds(table,
                                 (binomial_demand){shorter * longer / 2, (int64_t)fmin(longer, 0x1p62),
                                                   (int64_t)fmin(shorter, 0x1p62), false},
                                 false);
    if (shorter < FLINT_FROM_COEFFICIENTS)
        return longer * (COEFFICIENT_SECONDS + shorter * CONVOLVE_SECONDS);
    return LOADING_SECONDS + longer * log2(longer) * TRANSFORM_SECONDS * (table->by.modulus >> 32 ? 2 : 1);
}

double series_power_seconds(const binomials *table, series_kind kind, double terms, double exponent,
                            double length) {
    double by_recurrence = recurrence_seconds(fmin(terms, length), length);
    return exponent <= 1 ? 0
                         : fmin(length < (double)table->least_prime ? by_recurrence : INFINITY,
                                squares_seconds(table, kind, terms, exponent, length));
}
