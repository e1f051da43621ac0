/* The shortcuts of the method `totals` against the plain sweep, on models put together from the usual parts
 * of such tasks, and the table of binomials against GMP's. */
#include "algebra/binomial/binomials.h"
#include "count/totals/marks/form.h"
#include "count/totals/totals.h"
#include "support/asking.h"
#include "support/random_model.h"
#include "support/solving.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define PARTS(...)                                                                                           \
    (const char *const[]) {                                                                                  \
        __VA_ARGS__, NULL                                                                                    \
    }

typedef struct {
    const char *const *shapes, *const *rules;
    int64_t longest;
} model_kind;

static const model_kind KINDS[] = {
    {PARTS("sequence n of 0..1", "sequence n of 1..6", "sequence n of -2, 0, 4, 6", "sequence n of 0..k",
           "board 2 by n of 0..2", "sequence n of 0..3; weight (1 + x[i]) / 4"),
     PARTS("require sum(x) == k", "require sum(x) <= k + n", "forbid sum(x) in {k, 3..5}",
           "require sum(x) % 3 == 1", "require abs(2 * sum(x) - n) > k", "require sum(x) ^ 2 > k",
           "require 60 / (sum(x) - k) != 7", "require count(1) == m", "require total(2 - 3 * x[i]) < 0",
           "require x[1] != 0", "require x[m] == 1", "require x[i] != 2", "require places(x[i] > 0) >= m",
           "require min(sum(x), k) * 1e18 > 0"),
     30},
    {PARTS("sequence n of 1..k; require x[i] <= x[i+1]", "sequence n of 0..k; require x[i-1] > x[i]",
           "sequence n of 0, 2, 4, 6; forbid x[i+1] <= x[i]"),
     PARTS("require sum(x) == 2 * k", "require sum(x) > n + k", "require x[i] != m", "require n > 1"), 7},
    {PARTS("sequence n of 1..m + 1", "sequence n of \"abcde\""),
     PARTS("require distinct(x) == m", "require distinct(x) <= m", "require distinct(x) > 2",
           "require distinct(x) == n", "require distinct(x) % 2 == 0", "forbid x[i] == 2"),
     9},
    {PARTS("sequence n of 1..4", "sequence n of 1..3", "sequence n of 1..5; weight x[i]"),
     PARTS("require count(c) >= 1 for c in 1..3", "require count(c) <= m for c in 1..4",
           "require count(c) == c for c in 1..2", "require count(c) == c % 3 for c in 1..3",
           "require all(count(c) % 2 == 0 for c in 1..m)", "require count(1) == count(2)",
           "require count(3) > count(4)", "require count({1, 2}) <= m + count(3)", "require count(4..5) == m",
           "require x[2] == 3", "require sum(x) == n + k", "require 6 / (count(1) - count(3) + 3) > 0"),
     9},
    {PARTS("sequence n of 1, -1; require sum(x[1..i]) >= 1 - m",
           "sequence n of -1..1; require sum(x[1..i]) <= m - 1",
           "sequence n of 1, -1; require count(1, x[1..i]) * 2 > i or i == n",
           "sequence n of -1..2; let h[0] = m; let h[i] = h[i-1] + min(x[i], 1); require 0 <= h[i] <= k",
           "sequence n of 1, -1; require sum(x[1..i]) != 0; weight 2 + x[i]",
           "sequence n of -1..1; let h[i] = sum(x[1..i]); require abs(h[i]) <= m; weight 1/2 + x[i] / 3"),
     PARTS("require sum(x) == 0", "require count(1) == k", "require sum(x) >= m", "require sum(x[1..i]) < k",
           "require n > 0", "require x[c] == 1 for c in 1..m", "require i > m or x[i] == 1",
           "require sum(x[1..n]) % 3 == 0", "require x[3] == -1", "require sum(x[1..i]) <= i / 2 + 1"),
     24},
    {PARTS("paths n by k + 1; move right, down", "paths n by n; move right, down, (1, 1)",
           "paths 2 * n by 2 * n; move (1, 2), (2, 1)"),
     PARTS("blocked at (m, 3)", "blocked at (k, m + 1); blocked at (2, 2)", "blocked where j > i + m - 1",
           "blocked where abs(i - j) > m", "blocked where (i, j) in holes", "blocked where i + j == k"),
     14},
};

static const uint64_t MODULI[] = {
    EXACT, EXACT, 1000000007, 1, 2, 7, 720, 142857, (uint64_t)1 << 62, INT64_MAX, 9223372036854775783};

static const char *pick(uint64_t *seed, const char *const *parts) {
    int64_t count = 0;
    while (parts[count])
        count++;
    return parts[random_between(seed, 0, count - 1)];
}

/* Gives the shortcut that has answered, or SHORTCUT_KINDS. */
static totals_shortcut compare_with_sweep(ways_context *ctx, const problem *question, uint64_t modulus,
                                          const char *shown) {
    static answer_text found, expected;
    found = solving_answer(ctx, question, (solve_options){{modulus, METHOD_TOTALS, NULL}, -1}, true);
    totals_session *session = totals_session_new(ctx, question->model);
    measure how = measure_counting(modulus);
    totals_quote quote = {0};
    how.duties.weights = question->weights.count > 0;
    assert_done(ctx, !session || totals_consider(session, question, &how, true, &quote));
    totals_shortcut kind =
        quote.applies && !strstr(found.text, "error") ? totals_form_of(session)->kind : SHORTCUT_KINDS;
    totals_session_free(session);
    if (kind == SHORTCUT_KINDS)
        return kind;
    expected = solving_answer(ctx, question, (solve_options){{modulus, METHOD_SWEEP, NULL}, -1}, true);
    if (strcmp(found.text, expected.text) != 0)
        test_abandon("%s\nmodulo %" PRIu64 " gives %s, not %s", shown, modulus, found.text, expected.text);
    return strcmp(found.text, "0") != 0 ? kind : SHORTCUT_NOTHING;
}

static void shortcuts_agree_with_the_sweep(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    uint64_t ran[SHORTCUT_KINDS + 1] = {0}, seeds = random_end_seed(1800) - random_first_seed();
    for (uint64_t number = random_first_seed(); number < random_first_seed() + seeds; number++) {
        uint64_t seed = number;
        const model_kind *kind = &KINDS[number % COUNT_OF(KINDS)];
        const char *shape = pick(&seed, kind->shapes), *first = pick(&seed, kind->rules),
                   *second = pick(&seed, kind->rules);
        int64_t n = random_between(&seed, 1, kind->longest), k = random_between(&seed, 1, 12),
                m = random_between(&seed, 1, 4);
        bool averages = number % 5 == 0 && kind == KINDS;
        char written[1024];
        snprintf(written, sizeof written,
                 "input holes[3, 2]; let n = %" PRId64 "; let k = %" PRId64 "; let m = %" PRId64
                 "; %s; %s; %s",
                 n, k, m, shape, first,
                 averages                 ? "average sum(x) > k"
                 : random_word(&seed) % 2 ? second
                                          : first);
        sample_problem opened;
        if (!sample_open(ctx, &opened, written, NULL, "3 2  2 4  5 5")) {
            context_recover(ctx); /* such as x[1] on a board */
            continue;
        }
        ran[compare_with_sweep(ctx, opened.question, MODULI[random_word(&seed) % COUNT_OF(MODULI)],
                               written)]++;
        sample_close(ctx, &opened);
    }
    for (totals_shortcut kind = 0; kind < SHORTCUT_KINDS; kind++) {
        print_message("%" PRIu64 " by shortcut %d\n", ran[kind], (int)kind);
        assert_true(ran[kind] >= seeds / 40);
    }
    context_end(ctx);
}

/* Sessions do not serve these, so the forced method tells whether it has applied. */
static void extremes_and_changes_agree_with_the_sweep(void **state) {
    (void)state;
    const model_kind kinds[] = {
        {PARTS("sequence n of 1..k", "sequence n of -m..k - 3", "board 2 by n of 0..m",
               "sequence n of 1..m; average max(x)", "sequence n of 0..k; average (max(x) - min(x)) / m",
               "sequence n of 0..k; average min(x) > m"),
         PARTS("require max(x) - min(x) <= m", "require max(x) == k - m", "forbid min(x) in {1, m}",
               "weight min(x) - 2", "weight 1 / (max(x) + 9)", "require 6 / (max(x) - m) > min(x)",
               "require max(x) != c for c in 2..m"),
         6},
        {PARTS("sequence n of 1..m", "sequence n of 1..m; wrap i", "sequence n of a, b, c"),
         PARTS("require x[i] != x[i+1]", "forbid x[i-1] != x[i]", "require places(x[i] == x[i+1]) <= k",
               "forbid total(x[i] != x[i-1]) % 3 == m",
               "require places(x[i+1] != x[i]) == 2 * places(x[i] == x[i-1])",
               "require 6 / (places(x[i] != x[i+1]) - k) < m", "require x[i+1] != x[i+2]",
               "require places(x[i-1] == x[i+1]) < k"),
         14},
    };
    static answer_text found, expected;
    CONTEXT_BEGIN();
    uint64_t ran[2] = {0}, seeds = random_end_seed(800) - random_first_seed();
    for (uint64_t number = random_first_seed(); number < random_first_seed() + seeds; number++) {
        uint64_t seed = number, modulus = MODULI[random_word(&seed) % COUNT_OF(MODULI)];
        const model_kind *kind = &kinds[number % 2];
        const char *shape = pick(&seed, kind->shapes), *first = pick(&seed, kind->rules),
                   *second = pick(&seed, kind->rules);
        int64_t n = random_between(&seed, 1, kind->longest), k = random_between(&seed, 1, 8),
                m = random_between(&seed, 1, 4);
        char written[1024];
        snprintf(written, sizeof written,
                 "let n = %" PRId64 "; let k = %" PRId64 "; let m = %" PRId64 "; %s; %s; %s", n, k, m, shape,
                 first, random_word(&seed) % 2 ? second : first);
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, written, NULL, NULL));
        found =
            solving_answer(ctx, opened.question, (solve_options){{modulus, METHOD_TOTALS, NULL}, -1}, true);
        expected =
            solving_answer(ctx, opened.question, (solve_options){{modulus, METHOD_SWEEP, NULL}, -1}, true);
        bool answered = !strstr(found.text, "error");
        if (answered && strcmp(found.text, expected.text) != 0)
            test_abandon("%s\nmodulo %" PRIu64 " gives %s, not %s", written, modulus, found.text,
                         expected.text);
        ran[number % 2] += answered && strcmp(found.text, "0") != 0;
        sample_close(ctx, &opened);
    }
    print_message("%" PRIu64 " by extremes, %" PRIu64 " by changes\n", ran[0], ran[1]);
    assert_true(ran[0] >= seeds / 10 && ran[1] >= seeds / 10);
    context_end(ctx);
}

/* The board is only a little larger than those that are swept, so a side that is not yet on the polynomial
 * would show. */
static void few_marks_agree_with_the_sweep(void **state) {
    (void)state;
    const model_kind kinds[] = {
        {PARTS("; piece P attacks knight", "; piece P attacks (0, 3), (1, -1)",
               "; piece P attacks wazir; wrap j", "; piece P attacks king; wrap i, j",
               "; piece P attacks (2, 0); wrap i",
               "; piece P attacks ferz; piece Q attacks (1, 0); require count(Q) == 1",
               "; piece P attacks king; forbid x[i, j] == P == x[i, j+2]", "; piece P attacks rook",
               "; piece P attacks king; blocked at (2, 2)"),
         PARTS("require count(P) == k", "require k >= count(P)", "forbid count(P) > k",
               "require 0 < count(P) < k + 1", "require count(P) <= k; require count(empty) % 2 == 0",
               "require count(P) <= k; require 4 / (count(P) - 2) != 0",
               "require count(P) == k; forbid x[i, j] == P and i == j"),
         2},
        {PARTS(" of 0..1; forbid x[i, j] + x[i+1, j] == 2",
               " of 0..2; require x[i, j] <= x[i, j+1] + 1; wrap j",
               " of 0..1; require x[i, j] == 0 or count(1, around(wazir)) == 1",
               " of 0..1; require x[i, j] == 0 or count(0, around(king)) < 8",
               " of 0..1; require sum(x[i..i+1, j-1..j]) != 1 or sum(x) == 1",
               " of 0..1; forbid x[i+1, j+d] > x[i+1, j] for d in 1..2", " of 0..1; forbid x[i, j] > x[j, i]",
               " of 0..1; forbid x[i, j] > x[i, 1]", " of -1..1; require x[i, j] != x[i-1, j] + 1"),
         PARTS("require sum(x) == k", "require not (sum(x) > k)", "require count(1..2) <= k",
               "require count(c) <= 1 for c in 1..2"),
         2},
        {PARTS("; tile P = 1 by 2; tile 1 by 1; wrap i", "; tile P = \"#./##\"; tile E = 1 by 1",
               "; tile P = \".#./#.#\"; tile 1 by 1; wrap j", "; tile P = 2 by 2; tile 1 by 1; tile 1 by 2",
               "; tile P = 1 by 2; tile Q = 2 by 2; tile 1 by 1; require count(Q) == 1"),
         PARTS("require count(P) == k", "require count(P) <= k"), 2},
    };
    static answer_text found, expected;
    CONTEXT_BEGIN();
    uint64_t ran[COUNT_OF(kinds)] = {0}, seeds = random_end_seed(150) - random_first_seed();
    for (uint64_t number = random_first_seed(); number < random_first_seed() + seeds; number++) {
        uint64_t seed = number, modulus = MODULI[random_word(&seed) % COUNT_OF(MODULI)];
        const model_kind *kind = &kinds[number % COUNT_OF(kinds)];
        const char *shape = pick(&seed, kind->shapes), *bound = pick(&seed, kind->rules);
        char written[1024];
        snprintf(written, sizeof written, "let k = %" PRId64 "; board 40 by 40%s; %s",
                 random_between(&seed, 0, kind->longest), shape, bound);
        sample_problem opened;
        marks_form form;
        assert_done(ctx, sample_open(ctx, &opened, written, NULL, NULL));
        if (marks_read(ctx, opened.question, &form)) {
            problem small = problem_cropped(
                opened.question, form.least[AXIS_ROWS] + form.marks + random_between(&seed, 1, 3),
                form.least[AXIS_COLUMNS] + form.marks + random_between(&seed, 1, 3));
            found = solving_answer(ctx, &small, (solve_options){{modulus, METHOD_TOTALS, NULL}, -1}, true);
            expected = solving_answer(ctx, &small, (solve_options){{modulus, METHOD_SWEEP, NULL}, -1}, true);
            if (strcmp(found.text, expected.text) != 0)
                test_abandon("%s\nmodulo %" PRIu64 " gives %s, not %s", written, modulus, found.text,
                             expected.text);
            ran[number % COUNT_OF(kinds)] += strcmp(found.text, "0") != 0;
        }
        sample_close(ctx, &opened);
    }
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        print_message("%" PRIu64 " by few marks of kind %zu\n", ran[k], k);
        assert_true(ran[k] >= seeds / 20);
    }
    context_end(ctx);
}

static void write_answers(ways_context *ctx, const char *const asked_for[3], const char *method,
                          transcript *out) {
    asking asked;
    out->size = 0;
    assert_done(ctx, !asking_open(ctx, &asked, asked_for[0], asked_for[1], asked_for[2]) &&
                         !ways_query_set_method(asked.query, method) &&
                         !ways_write_counts(asked.query, "text", transcript_write, out));
    asking_close(&asked);
}

static void ranges_and_cases_share_their_work(void **state) {
    (void)state;
    static const char *const RUNS[][3] = {
        {"sequence 40 of 0, 1, 3, 7; require sum(x) == k; mod 1e9+7", "k=0..290", NULL},
        {"sequence 30 of 0, 1, 3; require sum(x) <= k; mod 1000", "k=0..95", NULL},
        {"sequence 12 of 0..9; require x[i] <= x[i+1]; require sum(x) == k", "k=0..110", NULL},
        {"sequence n of -1..1; require sum(x[1..i]) >= 0; require sum(x) == 0; mod 97", "n=2..120", NULL},
        {"input t cases, a, b, m; sequence a of 0..1; require sum(x) == b; mod m", NULL,
         "4  9 3 7  300 100 7  300 150 1000  20 21 13"},
    };
    static transcript found, expected;
    CONTEXT_BEGIN();
    for (size_t k = 0; k < 2 * COUNT_OF(RUNS); k++) {
        write_answers(ctx, RUNS[k / 2], k % 2 ? "totals" : "auto", &found);
        write_answers(ctx, RUNS[k / 2], "sweep", &expected);
        assert_string_equal(found.text, expected.text);
    }
    context_end(ctx);
}

static void ranges_of_boards_share_their_table(void **state) {
    (void)state;
    static const char *const RUNS[][3] = {
        {"board n by n + 1; piece P attacks wazir; require count(P) == 2; mod 1000", "n=0..40", NULL},
        {"board n by n; piece K attacks king; require count(K) == n % 2", "n=1..30", NULL},
        {"board n by n; piece P attacks (0, 1 + n / 20); require count(P) == 2", "n=1..45", NULL},
        {"board n by n; piece K attacks king; require count(K) <= k", "k=0..1 n=1..30", NULL},
    };
    static const char *const FAR[] = {"board n by n; piece N attacks knight; require count(N) == 2", "n=1e9",
                                      NULL};
    static transcript found, expected;
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(RUNS); k++) {
        write_answers(ctx, RUNS[k], "auto", &found);
        write_answers(ctx, RUNS[k], "sweep", &expected);
        assert_string_equal(found.text, expected.text);
    }
    write_answers(ctx, FAR, "auto", &found); /* C(n^2, 2) - 4 (n - 1) (n - 2) */
    assert_string_equal(found.text, "499999999999999995500000011999999992\n");
    context_end(ctx);
}

static void each_case_has_its_own_symbols(void **state) {
    (void)state;
    static const char *const CASES[] = {"input t cases, a, b; sequence 1 of a..b; require x[1] * x[1] > 8",
                                        NULL, "7  -4 -2  -4 5  -4 0  0 9  0 -1  0 20  1 4"};
    static transcript found;
    CONTEXT_BEGIN();
    write_answers(ctx, CASES, "sweep", &found);
    assert_string_equal(found.text, "2\n5\n2\n7\n0\n18\n2\n");
    context_end(ctx);
}

static void binomials_agree_with_whole_numbers(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    mpz_t whole;
    mpz_init(whole);
    uint64_t seed = 1;
    for (size_t at = 2; at < COUNT_OF(MODULI); at++) {
        binomials table;
        assert_done(ctx, binomials_open(ctx, &table, MODULI[at]));
        for (int round = 0; round < 400; round++) {
            int64_t n = round % 4 ? random_between(&seed, 0, 10 * round) : (int64_t)1e18 + round / 40;
            int64_t k = random_between(&seed, 0, MIN(n, round % 4 ? n : 200));
            mpz_bin_uiui(whole, (unsigned long)n, (unsigned long)k);
            assert_int_equal(binomial(&table, n, k), mpz_fdiv_ui(whole, MODULI[at]));
            mpz_fac_ui(whole, (unsigned long)round);
            assert_int_equal(binomials_factorial(&table, (uint64_t)round), mpz_fdiv_ui(whole, MODULI[at]));
        }
        binomials_close(&table);
    }
    mpz_clear(whole);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binomials_agree_with_whole_numbers),
        cmocka_unit_test(shortcuts_agree_with_the_sweep),
        cmocka_unit_test(extremes_and_changes_agree_with_the_sweep),
        cmocka_unit_test(few_marks_agree_with_the_sweep),
        cmocka_unit_test(ranges_of_boards_share_their_table),
        cmocka_unit_test(each_case_has_its_own_symbols),
        cmocka_unit_test(ranges_and_cases_share_their_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
