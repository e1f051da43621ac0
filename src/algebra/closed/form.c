/* A sequence is a quasi-polynomial exactly when every root of its denominator is a root of unity. Its period
 * is then the least common multiple of their orders, and its degree is below their greatest multiplicity. So
 * that many terms of each residue class determine its polynomial, and nothing is fitted. */
#include "algebra/closed/form.h"

#include "algebra/flint.h"
#include "base/message.h"

#include <stdlib.h>

/* Below 30030, a root of unity whose polynomial has degree d has an order under 5d. At the degrees that are
 * factored, the remainders of its powers have far smaller coefficients than this. */
enum { ORDER_PER_DEGREE = 5, LARGEST_REMAINDER = 1 << 20 };

bool terms_extend(ways_context *ctx, const integers *denominator, integers *terms, size_t count) {
    mpz_t next;
    mpz_init(next);
    while (terms->count < count && context_poll(ctx, "counting", -1)) {
        mpz_set_ui(next, 0);
        for (size_t back = 1; back < denominator->count; back++)
            mpz_submul(next, denominator->at[back], terms->at[terms->count - back]);
        integers_push(ctx, terms, next);
    }
    mpz_clear(next);
    return context_ok(ctx);
}

static int compare_factors(const void *left, const void *right) {
    const integers *a = &((const polynomial_factor *)left)->coefficients;
    const integers *b = &((const polynomial_factor *)right)->coefficients;
    int order = (a->count > b->count) - (a->count < b->count);
    for (size_t k = 0; !order && k < a->count; k++)
        order = mpz_cmp(a->at[k], b->at[k]);
    return order;
}

/* The least m for which the factor divides 1 - z^m, or 0. It divides by z until the remainder is 1 again. */
static size_t order_of_roots(const integers *factor) {
    size_t degree = factor->count - 1;
    int64_t remainder[LONGEST_FACTORED + 1] = {1};
    if (integers_bits(factor) > 20)
        return 0;
    for (size_t m = 1; m <= ORDER_PER_DEGREE * degree; m++) {
        int64_t lowest = remainder[0];
        bool is_one = true;
        for (size_t k = 0; k < degree; k++) {
            remainder[k] = remainder[k + 1] - lowest * mpz_get_si(factor->at[k + 1]);
            is_one &= remainder[k] == (k == 0);
            if (llabs(remainder[k]) > LARGEST_REMAINDER)
                return 0;
        }
        if (is_one)
            return m;
    }
    return 0;
}

static void find_period(closed_form *found) {
    found->period = 1;
    for (size_t k = 0; found->period && k < found->factors.count; k++) {
        size_t order = order_of_roots(&found->factors.at[k].coefficients), multiple = found->period;
        while (order && multiple % order)
            multiple += found->period;
        found->period = order && multiple <= UINT32_MAX ? multiple : 0;
        found->degree = MAX(found->degree, found->factors.at[k].multiplicity - 1);
    }
}

static void put_in_lowest_terms(ways_context *ctx, integers *coefficients, mpz_t divisor, mpz_t common) {
    mpz_set(common, divisor);
    for (size_t k = 0; k < coefficients->count; k++)
        mpz_gcd(common, common, coefficients->at[k]);
    mpz_divexact(divisor, divisor, common);
    for (size_t k = 0; k < coefficients->count; k++)
        mpz_divexact(coefficients->at[k], coefficients->at[k], common);
    while (coefficients->count && !mpz_sgn(coefficients->at[coefficients->count - 1]))
        integers_resize(ctx, coefficients, coefficients->count - 1);
}

/* Newton's forward differences through n = first, first + period, ..., times degree! period^degree. */
static bool interpolate(ways_context *ctx, const closed_form *found, const integers *terms, size_t first,
                        rational_polynomial *piece) {
    size_t count = found->degree + 1;
    double bits = (double)integers_bits(terms) + 64.0 * (double)count;
    integers differences = {0}, *sum = &piece->coefficients;
    bool done = integers_resize(ctx, &differences, count) && integers_expect(ctx, &differences, bits) &&
                integers_resize(ctx, sum, count) && integers_expect(ctx, sum, bits) &&
                integers_resize(ctx, &piece->divisor, 1) && integers_expect(ctx, &piece->divisor, bits);
    if (done) {
        mpz_ptr scale = piece->divisor.at[0];
        for (size_t k = 0; k < count; k++)
            mpz_set(differences.at[k], terms->at[first + k * found->period]);
        for (size_t round = 1; round < count; round++)
            for (size_t k = count - 1; k >= round; k--)
                mpz_sub(differences.at[k], differences.at[k], differences.at[k - 1]);
        mpz_set_ui(scale, 1);
        for (size_t k = count; k-- > 0;) {
            for (size_t power = count; power-- > 0;) {
                mpz_mul_si(sum->at[power], sum->at[power], -(long)(first + k * found->period));
                if (power)
                    mpz_add(sum->at[power], sum->at[power], sum->at[power - 1]);
            }
            mpz_addmul(sum->at[0], differences.at[k], scale);
            mpz_mul_ui(scale, scale, MAX(k * found->period, 1));
        }
        put_in_lowest_terms(ctx, sum, scale, differences.at[0]);
    }
    integers_free(ctx, &differences);
    return done;
}

static bool find_pieces(ways_context *ctx, const integers *denominator, const integers *terms, size_t start,
                        closed_form *found) {
    size_t period = found->period;
    integers longer = {0};
    bool done = integers_set(ctx, &longer, terms->at, terms->count) &&
                terms_extend(ctx, denominator, &longer, start + period * (found->degree + 1));
    for (size_t residue = 0; done && residue < period; residue++)
        done = LIST_PUSH(ctx, &found->pieces, (rational_polynomial){0}) &&
               interpolate(ctx, found, &longer, start + (residue + period - start % period) % period,
                           &found->pieces.at[residue]);
    integers_free(ctx, &longer);
    return done;
}

static bool is_factored(const integers *denominator) {
    return denominator->count >= 2 && denominator->count <= LONGEST_FACTORED + 1;
}

bool closed_form_is_possible(ways_context *ctx, const integers *denominator) {
    if (!is_factored(denominator) || flint_is_present(ctx))
        return true;
    warn_at(ctx, (span){0},
            "the FLINT library would not load, so no factors or closed form are sought\n"
            "install FLINT, or raise `ulimit -v`");
    return false;
}

bool closed_form_find(ways_context *ctx, const integers *denominator, const integers *terms, size_t start,
                      closed_form *found) {
    if (!is_factored(denominator))
        return true;
    if (!flint_factor_polynomial(ctx, denominator, &found->factors))
        return false;
    qsort(found->factors.at, found->factors.count, sizeof *found->factors.at, compare_factors);
    find_period(found);
    return !found->period || found->period > LONGEST_WRITTEN_PERIOD ||
           find_pieces(ctx, denominator, terms, start, found);
}

void closed_form_free(ways_context *ctx, closed_form *found) {
    for (size_t k = 0; k < found->factors.count; k++)
        integers_free(ctx, &found->factors.at[k].coefficients);
    for (size_t k = 0; k < found->pieces.count; k++) {
        integers_free(ctx, &found->pieces.at[k].coefficients);
        integers_free(ctx, &found->pieces.at[k].divisor);
    }
    LIST_FREE(ctx, &found->factors, &found->pieces);
    *found = (closed_form){0};
}
