/* Modulo a number, the recurrences of its prime powers are joined. Over the integers, those of as many primes
 * as it takes are joined, and the result is checked on the whole terms. */
#include "algebra/recurrence/fit.h"

#include "algebra/recurrence/polynomial.h"
#include "algebra/recurrence/reeds_sloane.h"

#include <assert.h>
#include <math.h>

/* Below this, the quadratic method ends before FLINT has loaded. */
enum { FLINT_FROM_TERMS = 1500 };

enum { PRIME_BITS = 62 };

typedef struct {
    ways_context *ctx;
    integers *joined; /* each coefficient is the one nearest to 0 */
    mpz_t product;    /* of the moduli so far */
    residue_list terms, found;
    bool too_long;
} joining;

static bool fit_part(joining *work, prime_power part, size_t most) {
    const residue_list *terms = &work->terms;
    bool done = part.exponent == 1 && terms->count >= FLINT_FROM_TERMS && flint_is_present(work->ctx)
                    ? flint_fit(work->ctx, terms->at, terms->count, part.prime, &work->found)
                    : reeds_sloane(work->ctx, terms->at, terms->count, part, &work->found);
    work->too_long = !work->found.count || work->found.count - 1 > most;
    return done;
}

/* A shorter recurrence is also a longer one that ends in zeros. */
static bool join_part(joining *work, uint64_t modulus, bool *changed) {
    integers *joined = work->joined;
    if (!integers_resize(work->ctx, joined, MAX(joined->count, work->found.count)) ||
        !integers_expect(work->ctx, joined, (double)mpz_sizeinbase(work->product, 2) + 64))
        return false;
    uint64_t inverse = mod_inverse(mpz_fdiv_ui(work->product, modulus), modulus);
    *changed = false;
    for (size_t k = 0; k < joined->count; k++) {
        uint64_t residue = k < work->found.count ? work->found.at[k] : 0;
        uint64_t correction = crt_correction(joined->at[k], residue, inverse, modulus);
        if (correction <= modulus / 2)
            mpz_addmul_ui(joined->at[k], work->product, correction);
        else
            mpz_submul_ui(joined->at[k], work->product, modulus - correction);
        *changed |= correction != 0;
    }
    mpz_mul_ui(work->product, work->product, modulus);
    return true;
}

static bool fit_modular(joining *work, const vector *terms, size_t most) {
    factors parts;
    size_t count = terms->residues.count;
    if (!factor_word(work->ctx, terms->modulus, &parts) || !LIST_RESERVE(work->ctx, &work->terms, count) ||
        !integers_push(work->ctx, work->joined, work->product))
        return false;
    work->terms.count = count;
    for (size_t k = 0; k < parts.count && !work->too_long; k++) {
        for (size_t n = 0; n < count; n++)
            work->terms.at[n] = terms->residues.at[n] % parts.at[k].power;
        bool changed;
        if (!fit_part(work, parts.at[k], most) || !join_part(work, parts.at[k].power, &changed))
            return false;
    }
    return true;
}

static bool check_whole(ways_context *ctx, const integers *terms, const integers *denominator, bool *holds) {
    integers product = {0};
    bool done = polynomial_multiply(ctx, terms, denominator, &product);
    *holds = done;
    for (size_t n = denominator->count - 1; *holds && n < terms->count; n++)
        *holds = mpz_sgn(product.at[n]) == 0;
    integers_free(ctx, &product);
    return done;
}

/* A whole recurrence is one modulo every prime, so none is shorter than the longest of theirs: one of that
 * length that passes the check is the shortest. A prime that gives a shorter one divides a Hankel determinant
 * of the terms, and the coefficients are quotients of such determinants. So Hadamard's bound limits both the
 * primes that are passed over and those that are needed. */
static bool fit_whole(joining *work, const integers *terms, size_t most) {
    ways_context *ctx = work->ctx;
    double hadamard_bits = (double)most * ((double)integers_bits(terms) + log2((double)most + 1));
    size_t primes = (size_t)(2 * hadamard_bits / (PRIME_BITS - 1)) + 3;
    bool holds = false, changed;
    for (uint64_t prime = (uint64_t)1 << PRIME_BITS; !holds && primes; primes--) {
        prime = prime_below(prime);
        if (!context_poll(ctx, "finding the recurrence", -1) ||
            !integers_reduce(ctx, terms, prime, &work->terms) ||
            !fit_part(work, (prime_power){prime, prime, 1}, most))
            return false;
        if (work->too_long)
            return true;
        if (work->found.count < work->joined->count)
            continue;
        if (work->found.count > work->joined->count) {
            integers_free(ctx, work->joined);
            mpz_set_ui(work->product, 1);
        }
        if (!join_part(work, prime, &changed) || (!changed && !check_whole(ctx, terms, work->joined, &holds)))
            return false;
    }
    work->too_long = !holds;
    return true;
}

bool fit_recurrence(ways_context *ctx, const vector *terms, size_t most, integers *denominator) {
    assert(2 * most <= vector_size(terms));
    joining work = {.ctx = ctx, .joined = denominator};
    mpz_init_set_ui(work.product, 1);
    integers_free(ctx, denominator);
    bool done = terms->modulus ? fit_modular(&work, terms, most) : fit_whole(&work, &terms->whole, most);
    if (work.too_long)
        integers_free(ctx, denominator);
    mpz_clear(work.product);
    LIST_FREE(ctx, &work.terms, &work.found);
    return done;
}
