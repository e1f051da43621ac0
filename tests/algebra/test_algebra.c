/* Primes, joining residues, fitting recurrences, growth rates and decimal printing. */
#include "algebra/recurrence/fit.h"
#include "algebra/recurrence/polynomial.h"
#include "algebra/recurrence/reeds_sloane.h"
#include "algebra/recurrence/root.h"
#include "base/text/text.h"
#include "support/testing.h"

#include <string.h>

static void random_integer(uint64_t *seed, size_t words, mpz_t number) {
    mpz_set_ui(number, 0);
    while (words--) {
        mpz_mul_2exp(number, number, 64);
        mpz_add_ui(number, number, random_word(seed));
    }
}

/* Numbers parted by spaces. */
static integers parse(ways_context *ctx, const char *numbers) {
    integers list = {0};
    mpz_t number;
    mpz_init(number);
    for (int length; gmp_sscanf(numbers, "%Zd%n", number, &length) == 1; numbers += length)
        assert_done(ctx, integers_push(ctx, &list, number));
    mpz_clear(number);
    return list;
}

static void assert_same(const integers *a, const integers *b) {
    assert_int_equal(a->count, b->count);
    for (size_t k = 0; k < a->count; k++)
        assert_int_equal(mpz_cmp(a->at[k], b->at[k]), 0);
}

static void residues_join_to_the_number_and_the_spare_catches_a_wrong_one(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    mpz_t number, joined;
    mpz_inits(number, joined, NULL);
    for (uint64_t seed = 0, bits = 20; bits <= 63; bits++) {
        residue_list primes = {0}, residues = {0};
        random_integer(&seed, bits % 11, number);
        assert_done(ctx, crt_primes(ctx, (int)bits, 64.0 * (double)(bits % 11), &primes));
        for (size_t k = 0; k < primes.count; k++) {
            assert_int_equal(primes.at[k] >> (bits - 1), 1);
            assert_done(ctx, LIST_PUSH(ctx, &residues, mpz_fdiv_ui(number, primes.at[k])));
        }
        assert_done(ctx, crt_join(ctx, primes.at, residues.at, primes.count, joined));
        assert_int_equal(mpz_cmp(joined, number), 0);
        assert_done(ctx, residues.count > 1);
        residues.at[0] = mod_add(residues.at[0], 1, primes.at[0]);
        assert_false(crt_join(ctx, primes.at, residues.at, primes.count, joined));
        assert_failure(ctx, WAYS_LIMIT, "spare");
        LIST_FREE(ctx, &primes);
        LIST_FREE(ctx, &residues);
    }
    mpz_clears(number, joined, NULL);
    context_end(ctx);
}

static void factors_multiply_back(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    const uint64_t hard[] = {1, 2, 1009 * 1009, 3825123056546413051, 614889782588491410, INT64_MAX};
    for (uint64_t round = 0, seed = 0; round < 100; round++) {
        uint64_t number = round < COUNT_OF(hard) ? hard[round] : (random_word(&seed) >> (1 + round % 60)) + 1;
        factors parts;
        assert_done(ctx, factor_word(ctx, number, &parts));
        for (size_t k = 0; k < parts.count; k++) {
            assert_true(word_is_prime(parts.at[k].prime));
            assert_int_equal(number % parts.at[k].power, 0);
            number /= parts.at[k].power;
            assert_int_not_equal(number % parts.at[k].prime, 0);
        }
        assert_int_equal(number, 1);
    }
    context_end(ctx);
}

static bool obeys(const uint64_t *terms, size_t count, const uint64_t *denominator, size_t length,
                  uint64_t modulus) {
    for (size_t n = length; n < count; n++) {
        uint64_t sum = 0;
        for (size_t k = 0; k <= length; k++)
            sum = mod_add(sum, mod_multiply(denominator[k], terms[n - k], modulus), modulus);
        if (sum)
            return false;
    }
    return true;
}

/* Tries every recurrence of this length. */
static bool obeys_any(const uint64_t *terms, size_t count, size_t length, uint64_t modulus) {
    uint64_t tried[8] = {1};
    for (size_t carry = 0; carry <= length;) {
        if (obeys(terms, count, tried, length, modulus))
            return true;
        for (carry = 1; carry <= length && ++tried[carry] == modulus; carry++)
            tried[carry] = 0;
    }
    return false;
}

static void no_recurrence_is_shorter_modulo_a_prime_power(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    const prime_power moduli[] = {{2, 2, 1}, {2, 4, 2}, {2, 8, 3}, {3, 9, 2}, {5, 5, 1}};
    residue_list found = {0};
    for (uint64_t round = 0, seed = 0; round < 3000; round++) {
        prime_power modulus = moduli[round % COUNT_OF(moduli)];
        uint64_t terms[6];
        size_t count = random_between(&seed, 0, COUNT_OF(terms));
        for (size_t n = 0; n < count; n++)
            terms[n] = (random_word(&seed) >> 8) * (round % 3 ? 1 : modulus.prime) % modulus.power;
        assert_done(ctx, reeds_sloane(ctx, terms, count, modulus, &found));
        assert_int_equal(found.at[0], 1);
        assert_true(obeys(terms, count, found.at, found.count - 1, modulus.power));
        assert_true(found.count == 1 || !obeys_any(terms, count, found.count - 2, modulus.power));
    }
    LIST_FREE(ctx, &found);
    context_end(ctx);
}

static void flint_fits_as_the_plain_method_does(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    residue_list plain = {0}, fast = {0};
    for (uint64_t round = 0, seed = 0; round < 2000; round++) {
        uint64_t terms[24] = {0}, prime = round % 2 ? 3 : INT64_MAX - 24;
        size_t count = random_between(&seed, 1, COUNT_OF(terms)), period = random_between(&seed, 1, 12);
        for (size_t n = random_between(&seed, 0, 3), late = random_between(&seed, 0, 12); n < count; n++)
            terms[n] = n < late ? random_word(&seed) % prime : n < period ? 0 : terms[n - period];
        assert_done(ctx, reeds_sloane(ctx, terms, count, (prime_power){prime, prime, 1}, &plain));
        assert_done(ctx, flint_fit(ctx, terms, count, prime, &fast));
        assert_int_equal(fast.count, plain.count - 1 <= count / 2 ? plain.count : 0);
        assert_memory_equal(fast.at, plain.at, fast.count * sizeof(uint64_t));
    }
    LIST_FREE(ctx, &plain);
    LIST_FREE(ctx, &fast);
    context_end(ctx);
}

/* Modulo each of the first primes that the fit tries, 1 + c * 3^n or 1 + c * c^n looks like a constant. */
static void primes_that_divide_a_coefficient_do_not_mislead(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    mpz_t unlucky, term;
    mpz_init_set_ui(unlucky, 1);
    mpz_init(term);
    for (uint64_t k = 0, prime = (uint64_t)1 << 62; k < 3; k++)
        mpz_mul_ui(unlucky, unlucky, prime = prime_below(prime));
    for (int in_ratio = 0; in_ratio < 2; in_ratio++) {
        vector terms = {.modulus = EXACT};
        integers found = {0}, wanted = parse(ctx, "1 -4 3");
        if (in_ratio) {
            mpz_set(wanted.at[2], unlucky);
            mpz_com(wanted.at[1], unlucky);
        }
        for (unsigned n = 0; n < 4; n++) {
            mpz_pow_ui(term, wanted.at[2], n);
            mpz_mul(term, term, unlucky);
            mpz_add_ui(term, term, 1);
            assert_done(ctx, vector_push(ctx, &terms, term));
        }
        assert_done(ctx, fit_recurrence(ctx, &terms, 2, &found));
        assert_same(&found, &wanted);
        integers_free(ctx, &found);
        integers_free(ctx, &wanted);
        vector_free(ctx, &terms);
    }
    mpz_clears(unlucky, term, NULL);
    context_end(ctx);
}

static void a_recurrence_with_fractions_is_not_taken(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    vector terms = {.whole = parse(ctx, "32 48 72 108 162 243")};
    integers found = {0};
    assert_done(ctx, fit_recurrence(ctx, &terms, 1, &found));
    assert_int_equal(found.count, 0);
    vector_free(ctx, &terms);
    context_end(ctx);
}

static void long_products_are_the_plain_sums(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    for (uint64_t seed = 0, size = 1; size < 200; size = 3 * size + 1) {
        integers a = {0}, product = {0}, wanted = {0};
        assert_done(ctx, integers_resize(ctx, &a, size + 1) && integers_resize(ctx, &wanted, 2 * size + 1));
        for (size_t k = 0; k < size; k++) {
            random_integer(&seed, k % 30, a.at[k]);
            mpz_mul_si(a.at[k], a.at[k], k % 3 ? 1 : -1);
        }
        for (size_t k = 0; k < size * size; k++)
            mpz_addmul(wanted.at[k / size + k % size], a.at[k / size], a.at[k % size]);
        assert_done(ctx, integers_set(ctx, &product, a.at, a.count));
        assert_done(ctx, polynomial_multiply(ctx, &a, &product, &product));
        assert_done(ctx, polynomial_multiply(ctx, &a, &a, &a));
        assert_same(&product, &wanted);
        assert_same(&a, &wanted);
        integers_free(ctx, &a);
        integers_free(ctx, &product);
        integers_free(ctx, &wanted);
    }
    context_end(ctx);
}

static void growth_rates_are_cut_and_never_rounded(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    const char *const cases[][2] = {
        {"1", "0"},
        {"1 0 0", "0"},
        {"1 -1", "100000000000000000000"},
        {"1 -6 15 -20 15 -6 1", "100000000000000000000"}, /* (1 - z)^6 */
        {"1 0 0 0 0 0 -1", "100000000000000000000"},      /* six roots of one size */
        {"1 -6 12 -8", "200000000000000000000"},          /* (1 - 2z)^3 */
        {"1 -1 -1", "161803398874989484820"},             /* ...4820 458 */
        {"1 0 -4 0 4", "141421356237309504880"},          /* (1 - 2z^2)^2 */
        {"1 0 -3", "173205080756887729352"},              /* ...9352 744 */
        {"1 -1000000000000000000000000000000 1",          /* 1e-30 below a whole number */
         "99999999999999999999999999999999999999999999999999"},
        {"1 -1000000000000000000000000000000 -1", /* and above it */
         "100000000000000000000000000000000000000000000000000"},
    };
    mpz_t rate;
    mpz_init(rate);
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        integers denominator = parse(ctx, cases[k][0]);
        text written = {.ctx = ctx};
        assert_done(ctx, root_dominant(ctx, &denominator, 20, rate));
        text_integer(&written, rate);
        assert_string_equal(text_string(&written), cases[k][1]);
        text_free(&written);
        integers_free(ctx, &denominator);
    }
    mpz_clear(rate);
    context_end(ctx);
}

/* With 1 - z - ... - z^120 the rate is 2 - 2^-120 or so, and the factor 1 - 2z puts another at 2. */
static void two_rates_closer_than_the_digits_are_told_apart(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    integers runs = {0}, doubling = parse(ctx, "1 -2");
    assert_done(ctx, integers_resize(ctx, &runs, 121));
    for (size_t k = 0; k < runs.count; k++)
        mpz_set_si(runs.at[k], k ? -1 : 1);
    mpz_t rate;
    mpz_init(rate);
    assert_done(ctx, root_dominant(ctx, &runs, 15, rate));
    assert_int_equal(mpz_get_ui(rate), 1999999999999999);
    assert_done(ctx,
                polynomial_multiply(ctx, &runs, &doubling, &runs) && root_dominant(ctx, &runs, 15, rate));
    assert_int_equal(mpz_get_ui(rate), 2000000000000000);
    mpz_clear(rate);
    integers_free(ctx, &runs);
    integers_free(ctx, &doubling);
    context_end(ctx);
}

static void threads_print_the_same_digits(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    mpz_t number;
    mpz_init(number);
    for (int round = 0; round < 12; round++) {
        text plain = {.ctx = ctx}, shared = {.ctx = ctx};
        mpz_ui_pow_ui(number, round % 4 ? 10 : 11, 99999 + 30001 * round);
        mpz_sub_ui(number, number, 2); /* so that pieces are all nines, or all zeros */
        mpz_add_ui(number, number, round % 4);

        text_add(&plain, "7 ");
        text_add(&shared, "7 ");
        ctx->threads = 1;
        text_integer(&plain, number);
        ctx->threads = 2 + round;
        text_integer(&shared, number);
        assert_done(ctx, context_ok(ctx));
        assert_int_equal(shared.count, plain.count);
        assert_int_equal(strcmp(text_string(&shared), text_string(&plain)), 0);
        text_free(&plain);
        text_free(&shared);
    }
    mpz_clear(number);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(residues_join_to_the_number_and_the_spare_catches_a_wrong_one),
        cmocka_unit_test(factors_multiply_back),
        cmocka_unit_test(no_recurrence_is_shorter_modulo_a_prime_power),
        cmocka_unit_test(flint_fits_as_the_plain_method_does),
        cmocka_unit_test(primes_that_divide_a_coefficient_do_not_mislead),
        cmocka_unit_test(a_recurrence_with_fractions_is_not_taken),
        cmocka_unit_test(long_products_are_the_plain_sums),
        cmocka_unit_test(growth_rates_are_cut_and_never_rounded),
        cmocka_unit_test(two_rates_closer_than_the_digits_are_told_apart),
        cmocka_unit_test(threads_print_the_same_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
