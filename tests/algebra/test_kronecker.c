/* What stands in for FLINT, against FLINT. */
#include "algebra/flint.h"
#include "algebra/kronecker.h"
#include "support/testing.h"

enum { LONGEST = 12 };

/* Coefficients next to a power of two strain the carries between digits. */
static integers random_polynomial(ways_context *ctx, uint64_t *seed, bool begins_with_one) {
    integers made = {0};
    int64_t bits = random_between(seed, 0, 3) ? random_between(seed, 0, 66) : random_between(seed, 120, 200);
    mpz_t number;
    mpz_init(number);
    for (int64_t k = 0, count = random_between(seed, begins_with_one, LONGEST); k < count; k++) {
        mpz_set_ui(number, random_between(seed, 0, 3) > 0);
        mpz_mul_2exp(number, number, (mp_bitcnt_t)bits);
        mpz_sub_ui(number, number, random_word(seed) % 2 ? random_word(seed) % 2 : random_word(seed) >> 50);
        if (random_word(seed) % 2)
            mpz_neg(number, number);
        if (begins_with_one && !k)
            mpz_set_ui(number, 1);
        assert_done(ctx, integers_push(ctx, &made, number));
    }
    mpz_clear(number);
    return made;
}

static void assert_same_and_free(ways_context *ctx, integers *a, integers *b) {
    assert_int_equal(a->count, b->count);
    for (size_t k = 0; k < a->count; k++)
        assert_int_equal(mpz_cmp(a->at[k], b->at[k]), 0);
    integers_free(ctx, a);
    integers_free(ctx, b);
}

static void products_of_residues_agree(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    assert_true(flint_is_present(ctx));
    for (uint64_t round = 0, seed = 0; round < 1000; round++) {
        uint64_t modulus = MAX(((uint64_t)INT64_MAX >> round % 63) - round % 2, 2);
        uint64_t both[2 * LONGEST], packed[2 * LONGEST], wanted[2 * LONGEST];
        for (size_t k = 0; k < COUNT_OF(both); k++)
            both[k] = round % 5 == 0 ? modulus - 1 : k % 7 == round % 7 ? 0 : random_word(&seed) % modulus;
        const uint64_t *b = round % 3 ? both + LONGEST : both;
        size_t a_count = random_between(&seed, 1, LONGEST), b_count = random_between(&seed, 1, LONGEST);
        assert_done(ctx, kronecker_multiply_residues(ctx, both, a_count, b, b_count, modulus, packed));
        assert_done(ctx, flint_multiply_residues(ctx, both, a_count, b, b_count, modulus, wanted));
        assert_memory_equal(packed, wanted, (a_count + b_count - 1) * sizeof *packed);
    }
    flint_forget();
    context_end(ctx);
}

static void whole_products_agree(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    for (uint64_t round = 0, seed = 0; round < 1000; round++) {
        integers a = random_polynomial(ctx, &seed, false), b = random_polynomial(ctx, &seed, false);
        integers wanted = {0};
        assert_done(ctx, flint_multiply(ctx, &a, round % 3 ? &b : &a, &wanted));
        assert_done(ctx, kronecker_multiply(ctx, &a, round % 3 ? &b : &a, &a));
        assert_same_and_free(ctx, &a, &wanted);
        integers_free(ctx, &b);
    }
    context_end(ctx);
}

static void fractions_cancel_alike(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    int shortened = 0;
    for (uint64_t round = 0, seed = 0; round < 1000; round++) {
        integers a = random_polynomial(ctx, &seed, false), b = random_polynomial(ctx, &seed, true);
        integers common = random_polynomial(ctx, &seed, true), above = {0}, below = {0};
        for (uint64_t times = round % 3; times; times--)
            assert_done(ctx, flint_multiply(ctx, &a, &common, &a) && flint_multiply(ctx, &b, &common, &b));
        size_t before = b.count;
        assert_done(ctx,
                    integers_set(ctx, &above, a.at, a.count) && integers_set(ctx, &below, b.at, b.count));
        assert_done(ctx, kronecker_cancel(ctx, &a, &b) && flint_cancel(ctx, &above, &below));
        shortened += b.count < before;
        assert_same_and_free(ctx, &a, &above);
        assert_same_and_free(ctx, &b, &below);
        integers_free(ctx, &common);
    }
    assert_true(shortened > 500);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_of_residues_agree),
        cmocka_unit_test(whole_products_agree),
        cmocka_unit_test(fractions_cancel_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
