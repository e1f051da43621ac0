/* Proofs and closed forms through the library. Random recurrences are held against terms from the plain
 * sweep. */
#include "support/asking.h"

#include <stdio.h>
#include <string.h>

enum { TERMS = 150, LONGEST_CLAIM = 80 };

static bool keep_term(void *terms, const ways_term *term) {
    mpz_set(((mpz_t *)terms)[term->values[0]], term->count);
    return true;
}

static void random_model(uint64_t *seed, char *out, size_t size) {
    static const char *const rules[] = {"forbid \"012\"",        "forbid x[i] + x[i+2] == 3",
                                        "require x[7] != x[2]",  "require i % 3 != 1 or x[i] > 0",
                                        "require sum(x) <= 2",   "forbid \"2{9}\"",
                                        "require x[i] <= x[i+1]"};
    static const char *const extras[] = {"", "", "wrap", "weight x[i] - 2", "require count(1) % 2 == 0"};
    const char *rule = rules[random_word(seed) % COUNT_OF(rules)];
    const char *extra = extras[random_word(seed) % COUNT_OF(extras)];
    snprintf(out, size, "sequence n + %d of 0..2; %s; %s", (int)random_between(seed, 0, 2), rule, extra);
}

/* Writes the claim that the coefficients add the terms up to the constant, and finds where it first fails. */
static int64_t write_claim(mpz_t *coefficients, int order, int constant, int from, mpz_t *terms, char *out) {
    for (int back = 0; back <= order; back++)
        out += gmp_sprintf(out, "%+Zd*a(n-%d) ", coefficients[back], back);
    gmp_sprintf(out, "= %d for n >= %d", constant, from);
    int64_t failing = -1;
    mpz_t sum;
    mpz_init(sum);
    for (int n = from; failing < 0 && n < TERMS; n++) {
        mpz_set_si(sum, -constant);
        for (int back = 0; back <= order; back++)
            mpz_addmul(sum, coefficients[back], terms[n - back]);
        failing = mpz_sgn(sum) ? n : -1;
    }
    mpz_clear(sum);
    return failing;
}

/* The model's own recurrence, perhaps claimed too early or with something changed. */
static bool claim_is_true(ways_context *ctx, uint64_t *seed, ways_query *query, const ways_formula *found,
                          mpz_t *terms) {
    static char claimed[1 << 14];
    int order = (int)ways_formula_order(found), change = (int)random_between(seed, 0, 4);
    assert_true(order < LONGEST_CLAIM);
    mpz_t coefficients[LONGEST_CLAIM];
    for (int back = 0; back <= order; back++)
        mpz_init_set(coefficients[back], ways_formula_denominator(found, (size_t)back));
    mpz_add_ui(coefficients[order], coefficients[order], change == 0);
    int from = change == 1 ? order + (int)ways_formula_offset(found) : (int)ways_formula_valid_from(found);
    int64_t wanted = write_claim(coefficients, order, change == 2, from, terms, claimed), failing = -1;
    ways_status status = ways_prove(query, claimed, strlen(claimed), &failing);
    if (status != (wanted < 0 ? WAYS_OK : WAYS_REJECTED) || failing != wanted)
        test_abandon("%s should fail at %d: %s", claimed, (int)wanted, ways_message(ctx));
    for (int back = 0; back <= order; back++)
        mpz_clear(coefficients[back]);
    return wanted < 0;
}

static void proofs_agree_with_the_terms(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    mpz_t terms[TERMS];
    for (int n = 0; n < TERMS; n++)
        mpz_init(terms[n]);
    int verdicts[2] = {0};
    for (uint64_t round = 0, seed = 18; round < 12; round++) {
        char source_text[200];
        random_model(&seed, source_text, sizeof source_text);
        asking counted, asked;
        ways_formula *found;
        assert_done(ctx, !asking_open(ctx, &counted, source_text, "n=0..149", NULL) &&
                             !ways_query_set_method(counted.query, "sweep") &&
                             !ways_count_each(counted.query, keep_term, (void *)terms));
        assert_done(ctx, !asking_open(ctx, &asked, source_text, NULL, NULL) &&
                             !ways_query_set_offset(asked.query, random_between(&seed, 0, 3)) &&
                             !ways_formula_new(asked.query, &found));
        for (int k = 0; k < 6; k++)
            verdicts[claim_is_true(ctx, &seed, asked.query, found, terms)]++;
        ways_formula_free(found);
        asking_close(&counted);
        asking_close(&asked);
    }
    assert_true(verdicts[false] >= 20 && verdicts[true] >= 20);
    for (int n = 0; n < TERMS; n++)
        mpz_clear(terms[n]);
    context_end(ctx);
}

/* 1/((1 - z)^2 (1 + z)) has the terms (n + 2)/2 and (n + 1)/2. */
static void a_closed_form_comes_as_numbers(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    asking asked;
    ways_formula *found;
    assert_done(ctx, !asking_open(ctx, &asked, "sequence n of a, b; require \"^a*(bb)*$\"", NULL, NULL) &&
                         !ways_formula_new(asked.query, &found));
    assert_null(ways_formula_factor(found, 0, 0));
    assert_done(ctx, !ways_formula_factorise(found) && !ways_formula_factorise(found));
    for (size_t k = 0; k < 2; k++) {
        assert_int_equal(mpz_get_si(ways_formula_factor(found, k, 1)), k ? 1 : -1);
        assert_int_equal(ways_formula_multiplicity(found, k), 2 - k);
        assert_int_equal(mpz_get_si(ways_formula_polynomial(found, k, 0)), 2 - k);
        assert_int_equal(mpz_get_si(ways_formula_polynomial(found, k, 1)), 1);
        assert_null(ways_formula_polynomial(found, k, 2));
        assert_int_equal(mpz_get_si(ways_formula_divisor(found, k)), 2);
    }
    assert_true(ways_formula_period(found) == 2 && !ways_formula_multiplicity(found, 2) &&
                !ways_formula_divisor(found, 2));
    ways_formula_free(found);
    asking_close(&asked);
    context_end(ctx);
}

static ways_status do_an_entry(ways_context *ctx) {
    static const char claimed[] = "Empirical: a(n) = a(n-1) + 1, a(1) = 1";
    static transcript out;
    out.size = 0;
    asking asked;
    ways_status status = asking_open(ctx, &asked, "sequence n of 0..1; require sum(x) == k", "k=1", NULL);
    status = status ? status : ways_query_set_offset(asked.query, 1);
    status = status ? status
                    : ways_write_proof(asked.query, claimed, strlen(claimed), NULL, transcript_write, &out);
    status = status ? status : ways_write_formula(asked.query, "oeis", transcript_write, &out);
    status = status ? status : ways_query_set(asked.query, "n", "1,2");
    status = status ? status : ways_query_set(asked.query, "k", "0..n");
    status = status ? status : ways_write_counts(asked.query, "oeis", transcript_write, &out);
    asking_close(&asked);
    out.text[out.size] = '\0';
    assert_true(status || strstr(out.text, "a(n) = n for n >= 1.\n1, 1, 1, 2, 1\n"));
    return status;
}

static void each_allocation_may_fail(void **unused) {
    (void)unused;
    bool reached = true;
    for (long failing = 1; reached; failing++) {
        CONTEXT_BEGIN();
        ctx->threads = 1;
        ctx->allocations_to_failure = failing;
        ways_status status = do_an_entry(ctx);
        reached = ctx->allocations_to_failure <= 0;
        if (ctx->memory_used || (status && (!reached || !strstr(ctx->message, "memory"))))
            test_abandon("allocation %ld: %zu bytes leak: %s", failing, atomic_load(&ctx->memory_used),
                         ctx->message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(proofs_agree_with_the_terms),
                                       cmocka_unit_test(a_closed_form_comes_as_numbers),
                                       cmocka_unit_test(each_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
