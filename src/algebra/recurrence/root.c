/* The rate r is the largest real root of P, the denominator read backwards, and by Pringsheim's theorem no
 * root is larger in size. So for x > r every term of P'(x) / P(x) = sum of 1 / (x - root) has a positive real
 * part, the sum is at least 1 / (x - r), and Newton's step from x never passes r. It is taken in integers, on
 * ever finer grids, and rounded so as to stay above. Once P is not positive at the grid point below, r lies
 * between the two. Repeated factors are removed first, so that P does change sign at r. */
#include "algebra/recurrence/root.h"

#include "algebra/flint.h"

#include <math.h>

typedef struct {
    ways_context *ctx;
    integers plain;  /* P, the highest coefficient first */
    integers scaled; /* the same for x counted in units of the grid */
    size_t decimals;
    mpz_t above, value, slope, spare;
} descent;

/* Cauchy: there is no root as large as x = 2^bits if the first term of P outweighs all the others there. The
 * margin is far more than the rounding. */
static bool beyond_every_root(const integers *denominator, double bits) {
    double others = 0;
    for (size_t k = 1; k < denominator->count; k++) {
        long exponent;
        double mantissa = mpz_get_d_2exp(&exponent, denominator->at[k]);
        others += fabs(mantissa) * exp2((double)exponent - bits * (double)k);
    }
    return others < 0.999;
}

double root_log2_bound(const integers *denominator) {
    double low = 0, high = (double)integers_bits(denominator) + 2;
    while (high - low > 0.1 / (double)denominator->count) {
        double middle = (low + high) / 2;
        *(beyond_every_root(denominator, middle) ? &high : &low) = middle;
    }
    return high;
}

double root_log2(const mpz_t scaled, size_t decimals) {
    mpf_t excess, unit;
    mpf_init2(excess, 256);
    mpf_init2(unit, 256);
    mpf_set_ui(unit, 10);
    mpf_pow_ui(unit, unit, decimals);
    mpf_set_z(excess, scaled);
    mpf_sub(excess, excess, unit); /* so that a rate near 1 keeps its digits */
    mpf_div(excess, excess, unit);
    long exponent;
    double mantissa = mpf_get_d_2exp(&exponent, excess);
    mpf_clears(excess, unit, NULL);
    if (exponent > 64)
        return log2(mantissa) + (double)exponent;
    return log1p(ldexp(mantissa, (int)exponent)) / M_LN2;
}

/* Leaves P without repeated factors, or 1 if it has no root but 0. */
static bool simplify(ways_context *ctx, const integers *denominator, integers *plain) {
    integers slope = {0};
    bool done = integers_set(ctx, plain, denominator->at, denominator->count) &&
                integers_set(ctx, &slope, denominator->at + 1, denominator->count - 1);
    for (size_t k = 0; done && k < slope.count; k++)
        mpz_mul_ui(slope.at[k], slope.at[k], k + 1);
    done = done && flint_cancel(ctx, &slope, plain);
    integers_free(ctx, &slope);
    return done;
}

static void start_above(descent *work, size_t decimals) {
    enum { FRACTION_BITS = 40 };
    double bits = root_log2_bound(&work->plain), whole = floor(bits);
    mpz_ui_pow_ui(work->above, 10, work->decimals = decimals);
    mpz_mul_ui(work->above, work->above, (unsigned long)exp2(bits - whole + FRACTION_BITS) + 2);
    mpz_mul_2exp(work->above, work->above, (mp_bitcnt_t)whole);
    mpz_cdiv_q_2exp(work->above, work->above, FRACTION_BITS);
}

static bool refine(descent *work, size_t decimals) {
    mpz_ui_pow_ui(work->spare, 10, decimals - work->decimals);
    mpz_mul(work->above, work->above, work->spare);
    work->decimals = decimals;
    double bits = (double)(integers_bits(&work->plain) + work->plain.count * mpz_sizeinbase(work->above, 2));
    if (!integers_resize(work->ctx, &work->scaled, work->plain.count) ||
        !integers_expect(work->ctx, &work->scaled, bits))
        return false;
    mpz_ui_pow_ui(work->spare, 10, decimals);
    mpz_set_ui(work->value, 1);
    for (size_t k = 0; k < work->plain.count; k++) {
        mpz_mul(work->scaled.at[k], work->plain.at[k], work->value);
        mpz_mul(work->value, work->value, work->spare);
    }
    return true;
}

/* True if no partial sum is negative, and then no real root is larger (Laguerre's rule). */
static bool evaluate(descent *work, const mpz_t at) {
    bool bounds_roots = true;
    mpz_set_ui(work->value, 0);
    mpz_set_ui(work->slope, 0);
    for (size_t k = 0; k < work->scaled.count; k++) {
        mpz_mul(work->slope, work->slope, at);
        mpz_add(work->slope, work->slope, work->value);
        mpz_mul(work->value, work->value, at);
        mpz_add(work->value, work->value, work->scaled.at[k]);
        bounds_roots &= mpz_sgn(work->value) >= 0;
    }
    return bounds_roots;
}

/* Goes as far down as the grid allows. If the root is then caught, `above` becomes its floor. */
static bool descend(descent *work, bool last, bool *caught) {
    do {
        if (!context_poll(work->ctx, "finding the growth rate", -1))
            return false;
        evaluate(work, work->above);
        mpz_fdiv_q(work->spare, work->value, work->slope);
        mpz_sub(work->above, work->above, work->spare);
    } while (mpz_sgn(work->spare) > 0);
    *caught = last && mpz_sgn(work->value) == 0;
    for (bool lower = last; lower && !*caught;) {
        mpz_sub_ui(work->spare, work->above, 1);
        lower = evaluate(work, work->spare); /* spares the finer grids for a rate such as 2 - 2^-1000 */
        *caught = mpz_sgn(work->value) <= 0;
        mpz_sub_ui(work->above, work->above, lower || *caught);
    }
    return true;
}

bool root_dominant(ways_context *ctx, const integers *denominator, size_t decimals, mpz_t scaled) {
    descent work = {.ctx = ctx};
    mpz_inits(work.above, work.value, work.slope, work.spare, NULL);
    bool done = simplify(ctx, denominator, &work.plain), caught = work.plain.count <= 1;
    /* Far from the root, a step is about 1 / degree of the way, and the first grid must be finer. */
    size_t grid = (size_t)log10((double)work.plain.count + 1) + 3;
    if (done && !caught)
        start_above(&work, grid);
    for (; done && !caught; grid *= 2)
        done = refine(&work, grid) && descend(&work, grid >= decimals, &caught);
    mpz_ui_pow_ui(work.spare, 10, MAX(work.decimals, decimals) - decimals);
    mpz_fdiv_q(scaled, work.above, work.spare);
    mpz_clears(work.above, work.value, work.slope, work.spare, NULL);
    integers_free(ctx, &work.plain);
    integers_free(ctx, &work.scaled);
    return done;
}

/* Newton's identities say that k c[k] + the sum of c[k - m] p[m], for m from 1 to k, is 0. Here c is a
 * denominator, and p[m] is the sum of the m-th powers of P's roots. This sets `sum` to the part with m < k.
 */
static void newton_sum(const integers *c, const integers *p, size_t k, mpz_t sum) {
    mpz_set_ui(sum, 0);
    for (size_t m = k < c->count ? 1 : k + 1 - c->count; m < k; m++)
        mpz_addmul(sum, c->at[k - m], p->at[m]);
}

/* The products of two roots, which may be the same, include the square of the largest one's size, as its
 * product with its conjugate. No other is larger, so their polynomial suits root_dominant. */
bool root_largest(ways_context *ctx, const integers *denominator, size_t decimals, mpz_t scaled) {
    size_t order = denominator->count - 1, pairs = order * (order + 1) / 2;
    double bits = 2 * (root_log2_bound(denominator) + 1) * (double)pairs + 64;
    integers powers = {0}, products = {0};
    bool done = integers_resize(ctx, &powers, 2 * pairs + 1) && integers_expect(ctx, &powers, bits) &&
                integers_resize(ctx, &products, pairs + 1) && integers_expect(ctx, &products, bits);
    for (size_t k = 1; done && k <= 2 * pairs; k++) {
        newton_sum(denominator, &powers, k, scaled);
        if (k <= order)
            mpz_addmul_ui(scaled, denominator->at[k], k);
        mpz_neg(powers.at[k], scaled);
    }
    if (done)
        mpz_set_ui(products.at[0], 1);
    for (size_t k = 1; done && k <= pairs; k++) {
        mpz_mul(powers.at[k], powers.at[k], powers.at[k]); /* it becomes the products' own sum of powers */
        mpz_add(powers.at[k], powers.at[k], powers.at[2 * k]);
        mpz_divexact_ui(powers.at[k], powers.at[k], 2);
        newton_sum(&products, &powers, k, scaled);
        mpz_add(scaled, scaled, powers.at[k]);
        mpz_divexact_ui(scaled, scaled, k);
        mpz_neg(products.at[k], scaled);
        done = context_poll(ctx, "finding the growth rate", -1);
    }
    done = done && root_dominant(ctx, &products, 2 * decimals, scaled);
    if (done)
        mpz_sqrt(scaled, scaled);
    integers_free(ctx, &powers);
    integers_free(ctx, &products);
    return done;
}
