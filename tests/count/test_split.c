/* How the split frontier runs: kernels, threads, bounds, totals, snapshots and failures. */
#include "kernel/isa.h"
#include "support/notebook.h"
#include "support/sample_problem.h"
#include "support/split_checks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SQUARES "piece a attacks wazir"

static bool count_text(ways_context *ctx, const char *model_text, count_options options, mpz_t answer) {
    sample_problem opened;
    count_plan plan;
    measure how = measure_counting(options.modulus);
    if (!sample_open(ctx, &opened, model_text, NULL, NULL))
        return false;
    bool ok = options.method == METHOD_SWEEP
                  ? count_problem(ctx, opened.question, &options, answer)
                  : split_plan(ctx, opened.question, &options, &how, &plan) &&
                        split_count_with(
                            ctx, opened.question, &options, &plan,
                            &(split_tactics){.shortcuts = SHORTCUTS_ALL, .stages_all = ctx->threads % 2 == 0},
                            answer);
    sample_close(ctx, &opened);
    return ok;
}

static void assert_as_swept(ways_context *ctx, const char *model_text, count_options options) {
    mpz_t expected, found;
    mpz_inits(expected, found, NULL);
    assert_done(ctx,
                count_text(ctx, model_text, (count_options){options.modulus, METHOD_SWEEP, NULL}, expected));
    assert_done(ctx, count_text(ctx, model_text, options, found));
    assert_same_count(found, expected, model_text);
    mpz_clears(expected, found, NULL);
}

/* OEIS A006506 and A027683. The first is large enough for threads to share the strips, the second the trips.
 */
static void kernels_and_threads_agree(void **unused) {
    (void)unused;
    static const char *const known[][2] = {
        {"board 21 by 21; " SQUARES,
         "19766982580727525559447459703066410506378295841376040664015562851325369819076327"},
        {"board 15 by 15; wrap i, j; " SQUARES, "6589876632329358971395398453738256596574"}};
    CONTEXT_BEGIN();
    mpz_t expected, found;
    mpz_inits(expected, found, NULL);
    for (isa set = 0; set < ISA_COUNT; set++)
        for (size_t k = 0; isa_supported(set) && k < 3 * COUNT_OF(known); k++) {
            setenv("WAYS_KERNEL", isa_name(set), true);
            ctx->threads = 1 + (int)(k + set) % 3;
            count_options options = {SPLIT_MODULI[k % 3], METHOD_SPLIT, NULL};
            mpz_set_str(expected, known[k / 3][1], 10);
            if (options.modulus != EXACT)
                mpz_fdiv_r_ui(expected, expected, options.modulus);
            assert_done(ctx, count_text(ctx, known[k / 3][0], options, found));
            assert_same_count(found, expected, known[k / 3][0]);
        }
    unsetenv("WAYS_KERNEL");
    for (ctx->threads = 1; ctx->threads <= 4; ctx->threads += 3) {
        mpz_set(expected, found);
        assert_done(ctx, count_text(ctx, "board 19 by 18; tile 1 by 1; tile 1 by 2",
                                    (count_options){1000000007, METHOD_SPLIT, NULL}, found));
    }
    assert_same_count(found, expected, "shared strips");
    mpz_clears(expected, found, NULL);
    context_end(ctx);
}

/* The second model's outcomes are a vanishing share of those that reach the middle, so floats underflow. */
static void the_bound_survives_any_range_of_sizes(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    count_options options = {EXACT, METHOD_SPLIT, NULL};
    assert_as_swept(ctx, "board 400 by 6; " SQUARES, options);
    assert_as_swept(ctx, "board 200 by 2 of 0..9; forbid x[i,j] < 8 and x[i+1,j] >= 8; require x[200,j] >= 8",
                    options);
    assert_as_swept(ctx, "board 5 by 30 of 1..1000", options);
    context_end(ctx);
}

static void one_sweep_gives_every_total(void **unused) {
    (void)unused;
    enum { MOST = 9 };
    CONTEXT_BEGIN();
    mpz_t by_total[MOST + 2], expected;
    mpz_init(expected);
    for (size_t t = 0; t < COUNT_OF(by_total); t++)
        mpz_init_set_ui(by_total[t], 77);
    for (size_t m = 0; m < 3; m++) {
        sample_problem opened;
        count_options options = {SPLIT_MODULI[m], METHOD_SPLIT, NULL};
        assert_done(
            ctx, sample_open(ctx, &opened, "board 9 by 8; " SQUARES "; require count(a) == 3", NULL, NULL));
        count_plan plan = split_plan_for(ctx, opened.question, &options);
        plan.seconds = (double)m; /* with and without the mirror */
        assert_done(ctx, split_count_totals(ctx, opened.question, &options, &plan, MOST, by_total));
        sample_close(ctx, &opened);
        for (int t = 0; t <= MOST + 1; t++) {
            char one[100];
            snprintf(one, sizeof one, "board 9 by 8; " SQUARES "; require count(a) %s %d",
                     t > MOST ? ">=" : "==", t);
            assert_done(ctx,
                        count_text(ctx, one, (count_options){SPLIT_MODULI[m], METHOD_SWEEP, NULL}, expected));
            assert_same_count(by_total[t], expected, one);
        }
    }
    for (size_t t = 0; t < COUNT_OF(by_total); t++)
        mpz_clear(by_total[t]);
    mpz_clear(expected);
    context_end(ctx);
}

static void a_sweep_resumes_from_each_snapshot(void **unused) {
    (void)unused;
    static const char *const texts[] = {"board 12 by 10; " SQUARES, "board 8 by 8; wrap i, j; " SQUARES,
                                        "board 8 by 8; wrap i, j; " SQUARES "; require count(a) == 9",
                                        "board 9 by 8; " SQUARES
                                        "; blocked at (2, 3); require count(a) == 9"};
    static notebook notes;
    CONTEXT_BEGIN();
    mpz_t expected, found;
    mpz_inits(expected, found, NULL);
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        notebook_open(ctx, &notes, false);
        while (!count_text(ctx, texts[k], (count_options){998244353, METHOD_SPLIT, &notes.book}, found))
            assert_failure(ctx, WAYS_CANCELLED, "stopped");
        assert_true(notes.position > 3);
        assert_done(ctx, count_text(ctx, texts[k], (count_options){998244353, METHOD_SWEEP, NULL}, expected));
        assert_same_count(found, expected, texts[k]);
    }
    mpz_clears(expected, found, NULL);
    context_end(ctx);
}

/* The long boards outgrow a float, so a scale that was lost would leave too few primes. */
static void a_bound_resumes_from_each_snapshot(void **unused) {
    (void)unused;
    static const char *const texts[] = {
        "board 120 by 8; " SQUARES, "board 90 by 8; " SQUARES "; blocked at (2, 3)",
        "board 8 by 8; wrap i, j; " SQUARES "; require count(a) <= 9",
        "board 40 by 8; " SQUARES "; blocked at (2, 3); require count(a) == 40"};
    static notebook notes;
    CONTEXT_BEGIN();
    mpz_t expected, found;
    mpz_inits(expected, found, NULL);
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        notebook_open(ctx, &notes, true);
        while (!count_text(ctx, texts[k], (count_options){EXACT, METHOD_SPLIT, &notes.book}, found))
            assert_failure(ctx, WAYS_CANCELLED, "stopped");
        assert_true(notes.stops > 1);
        assert_int_equal(notes.size, sizeof(double));
        assert_done(ctx, count_text(ctx, texts[k], (count_options){EXACT, METHOD_SWEEP, NULL}, expected));
        assert_same_count(found, expected, texts[k]);
        assert_in_range(notes.primes, 1, mpz_sizeinbase(expected, 2) / 30 + 2);
    }
    mpz_clears(expected, found, NULL);
    context_end(ctx);
}

static void what_cannot_fit_is_refused_unlisted(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    mpz_t found;
    mpz_init(found);
    count_options options = {1000000007, METHOD_SPLIT, NULL};
    assert_false(count_text(ctx, "board 200 by 200; piece k attacks king", options, found));
    assert_failure(ctx, WAYS_LIMIT, "of memory");
    assert_true(atomic_load(&ctx->memory_peak) < 30 << 20);
    ctx->memory_limit = 10 << 20;
    assert_false(count_text(ctx, "board 32 by 32; " SQUARES, options, found));
    assert_failure(ctx, WAYS_LIMIT, "of memory");
    mpz_clear(found);
    context_end(ctx);
}

static void a_few_pieces_are_left_to_the_sweep(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    for (int pieces = 3; pieces <= 30; pieces *= 10) {
        char one[100];
        sample_problem opened;
        snprintf(one, sizeof one, "board 34 by 34; piece k attacks king; require count(k) == %d", pieces);
        assert_done(ctx, sample_open(ctx, &opened, one, NULL, NULL));
        assert_int_equal(split_plan_for(ctx, opened.question, &(count_options){7, METHOD_AUTO, NULL}).applies,
                         pieces > 3);
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

static bool count_as_split(ways_context *ctx, const char *model_text, count_method method, mpz_t answer) {
    sample_problem opened;
    count_plan plan;
    count_options options = {EXACT, method, NULL};
    assert_done(ctx, sample_open(ctx, &opened, model_text, NULL, NULL) &&
                         count_choose(ctx, opened.question, &options, &plan));
    assert_int_equal(plan.method, METHOD_SPLIT);
    bool ok = count_problem(ctx, opened.question, &options, answer);
    sample_close(ctx, &opened);
    return ok;
}

/* The fault lies beyond the lines that the plan looks at. In the first model no outcome keeps it. */
static void a_fault_is_left_to_the_sweep(void **unused) {
    (void)unused;
#define LATE_FAULT                                                                                           \
    "board 20 by 14 of 0, 1; forbid x[i,j] + x[i+1,j] == 2; forbid x[i,j] + x[i,j+1] == 2;"                  \
    "forbid i == 15 and j == 1 and 1 / x[i,j] == 2;"
    const char *harmless =
        LATE_FAULT "forbid x[15,1] == 0 and x[17,1] == x[18,1]; forbid x[15,1] == 0 and x[17,1] != x[18,1]";
    CONTEXT_BEGIN();
    mpz_t expected, found;
    mpz_inits(expected, found, NULL);
    assert_done(ctx, count_text(ctx, harmless, (count_options){EXACT, METHOD_SWEEP, NULL}, expected) &&
                         count_as_split(ctx, harmless, METHOD_AUTO, found));
    assert_same_count(found, expected, harmless);
    assert_false(count_as_split(ctx, harmless, METHOD_SPLIT, found));
    assert_failure(ctx, WAYS_LIMIT, "does not apply: ");
    assert_false(count_as_split(ctx, LATE_FAULT, METHOD_AUTO, found));
    assert_failure(ctx, WAYS_INVALID, "zero");
    mpz_clears(expected, found, NULL);
    context_end(ctx);
}

static void any_allocation_may_fail(void **unused) {
    (void)unused;
    static const char *const texts[] = {"board 4 by 2; " SQUARES "; require count(a) == 2",
                                        ("board 3 by 2; wrap i, j; " SQUARES), "board 4 by 2; tile \"#./##\"",
                                        "board 4 by 4; tile 1 by 2"};
    CONTEXT_BEGIN();
    mpz_t expected, found;
    mpz_inits(expected, found, NULL);
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        assert_done(ctx, count_text(ctx, texts[k], (count_options){EXACT, METHOD_SWEEP, NULL}, expected));
        for (long doomed = 1; atomic_load(&ctx->allocations_to_failure) == 0; doomed++) {
            atomic_store(&ctx->allocations_to_failure, doomed);
            if (count_text(ctx, texts[k], (count_options){EXACT, METHOD_SPLIT, NULL}, found))
                assert_same_count(found, expected, texts[k]);
            else
                assert_failure(ctx, WAYS_LIMIT, "memory");
            assert_int_equal(atomic_load(&ctx->memory_used), 0);
        }
        atomic_store(&ctx->allocations_to_failure, 0);
    }
    mpz_clears(expected, found, NULL);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_and_threads_agree),
        cmocka_unit_test(the_bound_survives_any_range_of_sizes),
        cmocka_unit_test(one_sweep_gives_every_total),
        cmocka_unit_test(a_sweep_resumes_from_each_snapshot),
        cmocka_unit_test(a_bound_resumes_from_each_snapshot),
        cmocka_unit_test(what_cannot_fit_is_refused_unlisted),
        cmocka_unit_test(a_few_pieces_are_left_to_the_sweep),
        cmocka_unit_test(a_fault_is_left_to_the_sweep),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
