/* Counts of paths: the plain pass against brute force, and chains against the plain pass. */
#include "count/count.h"
#include "count/routes/corners.h"
#include "count/routes/far.h"
#include "count/routes/paths.h"
#include "support/brute.h"
#include "support/random_model.h"
#include "support/random_paths.h"

#include <inttypes.h>
#include <string.h>

static const uint64_t moduli[] = {EXACT, 1, 6, 1000000007, (uint64_t)1 << 31, INT64_MAX};

static bool count_by(ways_context *ctx, const problem *question, count_method method, uint64_t modulus,
                     mpz_t answer) {
    return count_problem(ctx, question, &(count_options){.modulus = modulus, .method = method}, answer);
}

static void assert_count(ways_context *ctx, const problem *question, count_method method, uint64_t modulus,
                         const mpz_t exact, const char *shown) {
    mpz_t found;
    mpz_init(found);
    if (!count_by(ctx, question, method, modulus, found))
        test_abandon("%s\n%s", shown, ctx->message);
    if (modulus == EXACT ? mpz_cmp(found, exact) : mpz_cmp_ui(found, mpz_fdiv_ui(exact, modulus)))
        test_abandon("%s\nis wrong by method %d, modulo %" PRIu64, shown, method, modulus);
    mpz_clear(found);
}

static void assert_as_brute_force(ways_context *ctx, const problem *question, const char *shown) {
    uint64_t count;
    assert_done(ctx, brute_force(ctx, question, NULL, NULL, &count));
    mpz_t exact;
    mpz_init_set_ui(exact, count);
    for (size_t k = 0; k < COUNT_OF(moduli); k++)
        assert_count(ctx, question, METHOD_PATHS, moduli[k], exact, shown);
    mpz_clear(exact);
}

static void test_models_of_the_whole_grammar(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(400); seed++) {
        random_model made;
        sample_problem opened =
            random_model_draw(ctx, &made, seed, (random_options){.families = FAMILY_BIT(FAMILY_PATHS)});
        assert_as_brute_force(ctx, opened.question, random_model_command(&made));
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

static void test_corners_of_moves(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    text shown = {.ctx = ctx};
    size_t sound = 0;
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(1000); seed++) {
        sample_problem opened;
        int64_t rows = 1 + (int64_t)(seed % 5), columns = 1 + (int64_t)(seed / 5 % 5);
        if (random_paths_open(ctx, seed, rows, MIN(columns, 16 / rows), false, &shown, &opened)) {
            assert_as_brute_force(ctx, opened.question, shown.at);
            sound++;
        } else { /* what the cells refuse one by one, the rows refuse too */
            mpz_t answer;
            mpz_init(answer);
            assert_done(ctx, sample_open(ctx, &opened, shown.at, NULL, NULL));
            assert_false(count_by(ctx, opened.question, METHOD_PATHS, EXACT, answer));
            assert_failure(ctx, WAYS_INVALID, "parallel");
            mpz_clear(answer);
        }
        sample_close(ctx, &opened);
    }
    assert_true(sound > 0);
    text_free(&shown);
    context_end(ctx);
}

static void test_chains_agree_with_rows(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    text shown = {.ctx = ctx};
    mpz_t exact;
    mpz_init(exact);
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(300); seed++) {
        sample_problem opened;
        int64_t length = 90 + (int64_t)(seed % 37), width = seed % 40 < 2 ? 24 : 1 + (int64_t)(seed / 2 % 5);
        length += width * 8;
        if (!random_paths_open(ctx, seed, seed % 2 ? length : width, seed % 2 ? width : length, true, &shown,
                               &opened))
            continue;
        assert_done(ctx, count_by(ctx, opened.question, METHOD_PATHS, EXACT, exact));
        assert_count(ctx, opened.question, width > 5 || seed % 3 ? METHOD_RECURRENCE : METHOD_MATRIX,
                     width > 5 ? 1000000007 : moduli[seed / 3 % COUNT_OF(moduli)], exact, shown.at);
        sample_close(ctx, &opened);
    }
    mpz_clear(exact);
    text_free(&shown);
    context_end(ctx);
}

/* The chain of a strip of 40 lines gives the strips that are a few periods shorter or longer. */
static void test_chain_terms(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const char *const models[] = {
        "paths n by 4; move right, (1, -1), (3, 0); slide (1, 1); blocked where i % 2 == 0 and j == 2",
        "paths 4 by n; move right, down, (1, -2); slide (1, -1); start where j % 2 == 1; end where j == n",
    };
    mpz_t term, exact;
    mpz_inits(term, exact, NULL);
    for (size_t k = 0; k < COUNT_OF(models); k++) {
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, models[k], "n=40", NULL));
        order sweep = order_of_outcomes(opened.question);
        chain *links = paths_chain(ctx, opened.question, &sweep, (zone){16, 20}, 2, EXACT);
        assert_done(ctx, links);
        for (int64_t laps = 0; laps < 40; laps += 3) {
            problem *other =
                problem_with(ctx, opened.question, model_find_parameter(opened.parsed, "n"), 36 + 2 * laps);
            assert_done(ctx, other && count_by(ctx, other, METHOD_PATHS, EXACT, exact) &&
                                 chain_term(ctx, links, laps, CHAIN_BEST, term));
            assert_true(mpz_sgn(exact) > 0 && mpz_cmp(term, exact) == 0);
            problem_free(ctx, other);
        }
        chain_free(ctx, links);
        sample_close(ctx, &opened);
    }
    mpz_clears(term, exact, NULL);
    context_end(ctx);
}

static void test_corners_of_a_growing_map(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const struct {
        const char *text;
        bool shares;
    } cases[] = {
        {"paths n by n; move right, down, (1, 1); blocked where j > i", true},
        {"paths 2 * n by n + 1; slide right, down; move (1, q) where i % 3 == q for q in 1..2", true},
        {"paths 3 by 20 * n; move right, down; blocked where (i * j) % 7 == 5", true},
        {"paths n by n; move right, down, (1, -1)", false},
        {"paths n by n; move right, down, (1, j % 2 - 1)", false},
        {"paths n by n; move right, down; blocked at (n / 2, 2)", false},
        {"paths n by n; move down, (0, q) for q in 1..n / 40 + 1", false},
        {"paths n by 200 - n; move right, down", false},
    };
    enum { LAST = 150 };
    mpz_t term;
    mpz_init(term);
    for (size_t k = 0; k < 2 * COUNT_OF(cases); k++) {
        sample_problem opened;
        corner_table table = {0};
        assert_done(ctx, sample_open(ctx, &opened, cases[k / 2].text, "n=0", NULL));
        size_t index = model_find_parameter(opened.parsed, "n"), shared = 0;
        for (int64_t n = 0; n <= LAST; n += n < 8 ? 1 : 11) {
            problem *question = problem_with(ctx, opened.question, index, n);
            uint64_t modulus = k % 2 ? EXACT : 1000000007;
            bool known;
            assert_done(ctx,
                        question && corners_term(ctx, &table, question, index, LAST, modulus, term, &known));
            shared += known;
            if (known)
                assert_count(ctx, question, METHOD_PATHS, modulus, term, cases[k / 2].text);
            problem_free(ctx, question);
        }
        assert_true(cases[k / 2].shares ? shared >= 10 : shared == 0);
        corners_free(ctx, &table);
        sample_close(ctx, &opened);
    }
    mpz_clear(term);
    context_end(ctx);
}

static void assert_text_counts(ways_context *ctx, const char *model_text, uint64_t modulus,
                               const mpz_t exact) {
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, model_text, NULL, NULL));
    assert_count(ctx, opened.question, METHOD_AUTO, modulus, exact, model_text);
    sample_close(ctx, &opened);
}

/* Two routes go round the middle of 3 by 3. */
static void test_on_a_table_of_integers(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    mpz_t two;
    mpz_init_set_ui(two, 2);
    const char *written = "input t[3, 3]; paths 3 by 3; move right, down; blocked on \"1\"";
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, written, NULL, "0 0 0  0 1 0  0 11 0"));
    for (size_t k = 0; k < COUNT_OF(moduli); k++)
        assert_count(ctx, opened.question, METHOD_AUTO, moduli[k], two, written);
    sample_close(ctx, &opened);
    mpz_clear(two);
    context_end(ctx);
}

static void test_closed_forms(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    mpz_t exact, length;
    mpz_inits(exact, length, NULL);
    mpz_bin_uiui(exact, 299 + 199, 199);
    for (size_t k = 0; k < COUNT_OF(moduli); k++)
        assert_text_counts(ctx, "paths 300 by 200; move right, down", moduli[k], exact);
    ctx->threads = 3;
    mpz_bin_uiui(exact, 1099 + 3299, 1099);
    assert_text_counts(ctx, "paths 1100 by 3300; move right, down", 1000000007, exact);
    mpz_bin_uiui(exact, 2999 + 2, 2);
    assert_text_counts(ctx, "paths 3 by 3000; move right, down", INT64_MAX, exact);
    mpz_ui_pow_ui(exact, 2, 998);
    assert_text_counts(ctx, "paths 1 by 1000; slide (0, 1 + j - j)", EXACT, exact);
    mpz_set_si(length, INT64_MAX);
    mpz_add_ui(length, length, 2);
    mpz_bin_ui(exact, length, 3);
    assert_text_counts(ctx, "paths 9223372036854775807 by 4; move right, down", 1000000007, exact);
    assert_text_counts(ctx, "paths 4 by 9223372036854775807; move right, down", EXACT, exact);
    /* The one step down is taken from any column but the first. */
    mpz_set_si(exact, INT64_MAX - 1);
    assert_text_counts(ctx, "paths 2 by 9223372036854775807; move right, (1, -1)", EXACT, exact);
    mpz_set_ui(exact, 1);
    assert_text_counts(ctx, "paths 1 by 1e18; move right, (0, 1e18), (1e18, -1e18)", EXACT, exact);
    assert_text_counts(ctx, "paths 3 by 1; move down, (2^62, 0), (1, -2^62); slide (1, 2^62)", EXACT, exact);
    mpz_clears(exact, length, NULL);
    context_end(ctx);
}

/* A long exact count holds only the numbers that are on their way: all of them would take 100 MB. */
static void test_exact_counts_are_dropped(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    sample_problem opened;
    mpz_t exact;
    mpz_init(exact);
    mpz_fib_ui(exact, 50000);
    assert_done(ctx, sample_open(ctx, &opened, "paths 1 by 50000; move right, (0, 2)", NULL, NULL));
    ctx->memory_limit = 2 << 20;
    assert_count(ctx, opened.question, METHOD_PATHS, EXACT, exact, "stairs");
    sample_close(ctx, &opened);
    mpz_clear(exact);
    context_end(ctx);
}

static void keep_warning(void *user, const char *message) {
    text_add(user, message);
}

static void test_errors_and_warnings(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const struct {
        const char *text;
        ways_status status;
        const char *message; /* NULL for none */
    } cases[] = {
        {"paths 1 by 3; move (0, -1), right", WAYS_INVALID, "circle"},
        {"paths 3 by 3; move (2 - i, 0); end at (1, 1)", WAYS_OK, NULL},
        {"paths 3 by 3; move (0, 2 - j) where j < 3; move down", WAYS_OK, NULL},
        {"paths 3 by 3; slide (1, 1); move (2, 2)", WAYS_INVALID, "parallel to the move (2, 2)"},
        {"paths 3 by 3; slide down; move (j, 0)", WAYS_INVALID, "parallel"},
        {"paths 3 by 3; move right where 1 / (j - 2) > 0", WAYS_INVALID, "zero"},
        {"paths 3 by 3; move right where 1 / (j - 2) > 0; blocked where j == 2", WAYS_OK, NULL},
        {"paths 9 by 9; move right, down; start at (10, 1)", WAYS_OK, "no cell is a start"},
        {"paths 9 by 9; move right, down; end where i > 9", WAYS_OK, "no cell is an end"},
        {"paths 1e18 by 3; move right, down; end where j > 3", WAYS_OK, "no cell is an end"},
        {"paths 9 by 9; move right, down; blocked at (1, 1)", WAYS_OK, NULL},
        {"paths 0 by 9; move right, down", WAYS_OK, NULL},
        {"paths 1e18 by 1e18; move right, down, (1, 2)", WAYS_LIMIT, "too many cells"},
        {"paths 1e18 by 3; move right, down; blocked where gcd(i, j + i / 7 * i) == 9", WAYS_LIMIT,
         "repeating"},
    };
    text warnings = {.ctx = ctx};
    mpz_t answer;
    mpz_init(answer);
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, cases[k].text, NULL, NULL));
        text_clear(&warnings);
        ctx->on_warning = keep_warning;
        ctx->warning_user = &warnings;
        if (count_by(ctx, opened.question, METHOD_AUTO, 97, answer) != (cases[k].status == WAYS_OK))
            test_abandon("%s\n%s", cases[k].text, ctx->message);
        if (cases[k].status != WAYS_OK)
            assert_failure(ctx, cases[k].status, cases[k].message);
        else if (cases[k].message ? !strstr(text_string(&warnings), cases[k].message) : warnings.count > 0)
            test_abandon("%s\nwarns: %s", cases[k].text, text_string(&warnings));
        sample_close(ctx, &opened);
    }
    mpz_clear(answer);
    text_free(&warnings);
    context_end(ctx);
}

static void test_each_allocation_may_fail(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const struct {
        const char *text;
        uint64_t modulus;
    } cases[] = {
        {"paths 24 by 3; move right, down where j % 2 == 0; move down, (i % 3, 1) where i > j; slide (1, j % "
         "2 - 2)",
         97},
        {"paths 3 by 70; slide right; move down; end anywhere", EXACT},
        {"paths 40 by 40; move right, down; blocked at (3, 3)", 97},
        {"paths 2 by 1e18; slide right; move (1, j % 2 - 1); blocked at (1, 1e9)", 97},
    };
    mpz_t exact, answer;
    mpz_inits(exact, answer, NULL);
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, cases[k].text, NULL, NULL));
        assert_done(ctx, count_by(ctx, opened.question, METHOD_AUTO, cases[k].modulus, exact));
        for (long failing = 1, left = 0; !left; failing++) {
            atomic_store(&ctx->allocations_to_failure, failing);
            bool done = count_by(ctx, opened.question, METHOD_AUTO, cases[k].modulus, answer);
            left = atomic_exchange(&ctx->allocations_to_failure, 0);
            if (done)
                assert_true(context_ok(ctx) && mpz_cmp(answer, exact) == 0);
            else
                assert_failure(ctx, WAYS_LIMIT, "memory");
        }
        sample_close(ctx, &opened);
    }
    mpz_clears(exact, answer, NULL);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_models_of_the_whole_grammar), cmocka_unit_test(test_corners_of_moves),
        cmocka_unit_test(test_chains_agree_with_rows),      cmocka_unit_test(test_chain_terms),
        cmocka_unit_test(test_corners_of_a_growing_map),    cmocka_unit_test(test_closed_forms),
        cmocka_unit_test(test_exact_counts_are_dropped),    cmocka_unit_test(test_errors_and_warnings),
        cmocka_unit_test(test_each_allocation_may_fail),    cmocka_unit_test(test_on_a_table_of_integers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
