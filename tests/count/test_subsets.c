/* Best values and weights of outcomes in which no symbol repeats, against the plain sweep. */
#include "kernel/tropical/tropical.h"
#include "support/random_model.h"
#include "support/solving.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *const RULES[] = {"",
                                    "require a[i, x[i]] != 0",
                                    "require a[x[i], x[i+1]] != 0",
                                    "require abs(x[i] - i) <= 3",
                                    "require x[i] - i in -1..2; require a[x[i], x[i+1]] != 0",
                                    "require x[i] != i; require x[i] < x[i+1] or i % 2 == 0",
                                    "wrap; require x[1] == 1; require a[x[i], x[i+1]] != 0"};

static const char *const PRICES[] = {"minimize total(a[i, x[i]])",
                                     "maximize total(a[i, x[i]]); weight b[i, x[i]] / 2",
                                     "minimize total(a[x[i], x[i+1]])",
                                     "maximize total(a[x[i], x[i+1]] + b[i, x[i]])",
                                     "minimize total(b[x[i], x[i+1]]); weight b[i, x[i]]",
                                     "weight a[i, x[i]]",
                                     "weight b[x[i], x[i+1]] / (1 + i % 2)",
                                     "weight 1 + b[i, x[i]]^2; average total(b[x[i], i])"};

static void subsets_agree_with_the_sweep(void **state) {
    (void)state;
    static const int64_t ranges[] = {2, 1000, 100000000, 1000000000000000};
    int telling = 0;
    for (uint64_t first = random_first_seed(); first < random_end_seed(150); first++) {
        CONTEXT_BEGIN();
        uint64_t seed = first;
        int64_t m = first % 8 ? random_between(&seed, 2, 7) : random_between(&seed, 9, 10),
                n = m - (random_between(&seed, 0, 3) ? 0 : random_between(&seed, 0, m - 1)),
                range = PICK(&seed, ranges);
        char written[400], input[4096];
        const char *rules = PICK(&seed, RULES);
        snprintf(written, sizeof written,
                 "input n, m, a[m, m], b[m, m]; sequence n of 1..m; require distinct(x) == n; %s\n%s", rules,
                 PICK(&seed, PRICES));
        snprintf(input, sizeof input, "%" PRId64 " %" PRId64, n, m);
        solving_append_numbers(&seed, input, sizeof input, m * m, -range, range, 25);
        solving_append_numbers(&seed, input, sizeof input, m * m, -1, 3, 0);
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, written, NULL, input));
        solve_options options = solving_random_options(&seed);
        for (int for_goal = 0; for_goal < 2 && n > 1; for_goal++) {
            options.counting.method = METHOD_SWEEP;
            answer_text expected = solving_answer(ctx, opened.question, options, for_goal);
            options.counting.method = METHOD_SUBSETS;
            answer_text given = solving_answer(ctx, opened.question, options, for_goal);
            if (strcmp(expected.text, given.text) != 0)
                test_abandon("seed %" PRIu64 ", goal %d: %s, not %s\n%s\n%s", first, for_goal, expected.text,
                             given.text, written, input);
            telling += strlen(given.text) > 1 && given.text[0] <= '9';
        }
        sample_close(ctx, &opened);
        context_end(ctx);
    }
    assert_true(telling > 100);
}

static void expect(const char *written, const char *settings, bool for_goal, const char *expected) {
    CONTEXT_BEGIN();
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, written, settings, NULL));
    solve_options options = {{.method = METHOD_SUBSETS}, -1};
    assert_string_equal(solving_answer(ctx, opened.question, options, for_goal).text, expected);
    sample_close(ctx, &opened);
    context_end(ctx);
}

/* By the rearrangement inequality, the least sum of i * x[i] is n (n + 1) (n + 2) / 6. */
static void an_assignment_needs_no_sets(void **state) {
    (void)state;
    expect("sequence n of 1..n; require distinct(x) == n; minimize total(i * x[i])", "n=100", true, "171700");
    expect("sequence n of 1..2*n; require distinct(x) == n; maximize total(x[i])", "n=50", true, "3775");
    expect(
        "sequence n of 1..n; require distinct(x) == n; require i > 3 or x[i] < 3; minimize total(i * x[i])",
        "n=60", true, "none");
}

/* A round trip along a line goes to the far end and back, and each city between is met on either way. */
static void a_round_trip_is_shared_among_threads(void **state) {
    (void)state;
    const char *trip = "sequence n of 1..n; wrap; require x[1] == 1; require distinct(x) == n\n"
                       "minimize total(abs(x[i] - x[i+1]))";
    expect(trip, "n=18", true, "34");
    expect(trip, "n=15", false, "8192");
}

/* Without its lapses, each of these would need a bit for every symbol. */
static void spare_symbols_lapse(void **state) {
    (void)state;
    static const char *const bands[] = {
        "sequence 20 of 1..72; require x[i] - 3 * i in {-2, 1, 4, 5, 9, 10, 12}",

        "sequence 45 of 1..46; require abs(x[i] - i) <= 2",
        "sequence 30 of 1..60; require abs(x[i] - 2 * i) <= 4; require x[9] == 17"};
    for (size_t k = 0; k < COUNT_OF(bands); k++) {
        char local[200], whole[200];
        snprintf(local, sizeof local, "%s; forbid x[i] == x[i+d] for d in 1..4", bands[k]);
        snprintf(whole, sizeof whole, "%s; require count(x[i], x) == 1", bands[k]);
        CONTEXT_BEGIN();
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, local, NULL, NULL));
        expect(
            whole, NULL, false,
            solving_answer(ctx, opened.question, (solve_options){{.method = METHOD_SWEEP}, -1}, false).text);
        sample_close(ctx, &opened);
        context_end(ctx);
    }
}

static void check_kernel(tropical_kernel *lower, bool wide, uint64_t *seed) {
    enum { ROWS = 5, MOST_WORDS = 15 * TROPICAL_BLOCK_BYTES / sizeof(int64_t) };
    union {
        int64_t wide[MOST_WORDS];
        int32_t narrow[2 * MOST_WORDS];
    } rows[ROWS + 1];
    int64_t never = wide ? WIDE_NEVER : NARROW_NEVER, least[2 * MOST_WORDS];
    size_t bytes = TROPICAL_BLOCK_BYTES * (size_t)random_between(seed, 1, 15), count = bytes / (wide ? 8 : 4);
    costed_row terms[ROWS + 1];
    for (size_t r = 0; r <= ROWS; r++) {
        terms[r] = (costed_row){&rows[r], r ? random_between(seed, 0, never) : 0};
        for (size_t k = 0; k < count; k++) {
            int64_t cost = random_word(seed) % 2 ? never : random_between(seed, 0, never);
            least[k] = r ? MIN(least[k], cost + terms[r].cost) : cost;
            if (wide)
                rows[r].wide[k] = cost;
            else
                rows[r].narrow[k] = (int32_t)cost;
        }
    }
    lower(rows, terms + 1, ROWS, bytes);
    for (size_t k = 0; k < count; k++)
        assert_int_equal(wide ? rows->wide[k] : rows->narrow[k], least[k]);
}

static void every_kernel_finds_the_least(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int set = 0; set < ISA_COUNT; set++)
        for (int round = 0; round < 200 && isa_supported((isa)set); round++)
            check_kernel(tropical_kernel_for((isa)set, round % 2), round % 2, &seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subsets_agree_with_the_sweep),         cmocka_unit_test(an_assignment_needs_no_sets),
        cmocka_unit_test(a_round_trip_is_shared_among_threads), cmocka_unit_test(spare_symbols_lapse),
        cmocka_unit_test(every_kernel_finds_the_least),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
