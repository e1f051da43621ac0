/* Weights and best values over repeating lines: against the plain sweep, and at far lengths against a matrix
 * power that is built here. Ranges and cases are compared with each problem on its own. */
#include "support/random_model.h"
#include "support/solving.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_STATES = 7, PRIME = 1000000007 };

static const count_method JUMPS[] = {METHOD_AUTO, METHOD_MATRIX, METHOD_RECURRENCE};

static const char *const SHAPES[] = {"",
                                     "",
                                     "wrap",
                                     "require x[1] == 1 and x[n] == m",
                                     "require count(1) % 3 == 1",
                                     "require x[i] != 2 or i % 3 != 0",
                                     "require count(1) <= 2"};

static const char *const PRICES[] = {"minimize total(a[x[i], x[i+1]])",
                                     "maximize total(a[x[i], x[i+1]] * (i % 2) + b[x[i], 1])",
                                     "minimize total(b[x[i], x[i+1]]); weight a[x[i], x[i+1]] / 2",
                                     "maximize count(1)",
                                     "weight a[x[i], x[i+1]]",
                                     "weight b[x[i], x[i+1]] / 4",
                                     "weight 2^70 if x[i] == 1 else 1/5",
                                     "weight 1 / b[x[n], 1]",
                                     "average total(a[x[i], x[i+1]])",
                                     "weight 1 + b[x[i], x[i+1]]^2 / 2; average x[n] == 1"};

typedef struct {
    char text[400], input[4096];
    sample_problem opened;
} walk_model;

static void open_random_walks(ways_context *ctx, uint64_t *seed, const char *shape, int64_t n,
                              walk_model *made) {
    static const int64_t ranges[] = {2, 30, 100000};
    int64_t m = random_between(seed, 2, 4), range = PICK(seed, ranges);
    char settings[40];
    snprintf(made->text, sizeof made->text,
             "input m, a[m, m], b[m, m]; sequence n of 1..m; require a[x[i], x[i+1]] != 0; %s\n%s", shape,
             PICK(seed, PRICES));
    snprintf(made->input, sizeof made->input, "%" PRId64, m);
    snprintf(settings, sizeof settings, "n=%" PRId64, n);
    solving_append_numbers(seed, made->input, sizeof made->input, m * m, -range, range, 20);
    solving_append_numbers(seed, made->input, sizeof made->input, m * m, -1, 3, 0);
    assert_done(ctx, sample_open(ctx, &made->opened, made->text, settings, made->input));
}

static bool compare(const walk_model *walks, uint64_t seed, const char *expected, const char *given) {
    if (strcmp(expected, given) != 0)
        test_abandon("seed %" PRIu64 ": %.60s, not %.60s\n%s\n%s", seed, expected, given, walks->text,
                     walks->input);
    return strlen(given) > 1 && given[0] <= '9';
}

/* A rule on a cell in the middle makes two zones. */
static void jumps_agree_with_the_sweep(void **state) {
    (void)state;
    int telling = 0;
    for (uint64_t first = random_first_seed(); first < random_end_seed(120); first++) {
        CONTEXT_BEGIN();
        uint64_t seed = first;
        bool two_zones = first % 10 == 0;
        walk_model walks;
        open_random_walks(ctx, &seed, two_zones ? "require x[200] != 1" : PICK(&seed, SHAPES),
                          random_between(&seed, 40, 300) + (two_zones ? 4400 : 0), &walks);
        solve_options options = solving_random_options(&seed);
        if (two_zones)
            options = (solve_options){{.modulus = PRIME}, -1};
        for (int for_goal = 0; for_goal < 2; for_goal++) {
            options.counting.method = METHOD_SWEEP;
            answer_text expected = solving_answer(ctx, walks.opened.question, options, for_goal);
            for (size_t k = 0; k < COUNT_OF(JUMPS); k++) {
                options.counting.method = JUMPS[k];
                telling += compare(&walks, first, expected.text,
                                   solving_answer(ctx, walks.opened.question, options, for_goal).text);
            }
        }
        sample_close(ctx, &walks.opened);
        context_end(ctx);
    }
    assert_true(telling > 300);
}

/* The least cost, and the weight of the walks that have it. */
typedef struct {
    bool exists;
    int128 cost;
    uint64_t weight;
} walk_sum;

typedef struct {
    walk_sum at[MOST_STATES][MOST_STATES];
} walk_matrix;

static void add_walks(walk_sum *sum, walk_sum a, walk_sum b) {
    walk_sum both = {true, a.cost + b.cost, a.weight * b.weight % PRIME};
    if (!a.exists || !b.exists)
        return;
    if (!sum->exists || both.cost < sum->cost)
        *sum = both;
    else if (both.cost == sum->cost)
        sum->weight = (sum->weight + both.weight) % PRIME;
}

static walk_matrix product(const walk_matrix *a, const walk_matrix *b) {
    walk_matrix c = {0};
    for (int from = 0; from < MOST_STATES; from++)
        for (int via = 0; via < MOST_STATES; via++)
            for (int to = 0; to < MOST_STATES; to++)
                add_walks(&c.at[from][to], a->at[from][via], b->at[via][to]);
    return c;
}

static walk_matrix power(const walk_matrix *one, int64_t steps) {
    if (steps == 1)
        return *one;
    walk_matrix half = power(one, steps / 2), even = product(&half, &half);
    return steps % 2 ? product(&even, one) : even;
}

/* Sparse moves give long periods, and parts that are never left. Costs of two scales give long waits. */
static walk_matrix random_moves(uint64_t *seed, int64_t m, int sign, walk_model *walks) {
    walk_matrix one = {0};
    int64_t density = random_between(seed, 20, 70), scale = (int64_t)1 << random_between(seed, 0, 24);
    int used = snprintf(walks->input, sizeof walks->input, "%" PRId64, m);
    for (int64_t k = 0; k < m * m; k++) {
        int64_t weight = random_between(seed, 0, 99) < density ? random_between(seed, -2, 5) : 0,
                score = random_between(seed, -2, 2) * (random_word(seed) % 3 ? 1 : scale);
        one.at[k / m][k % m] =
            (walk_sum){weight != 0, (int128)sign * score, (uint64_t)(weight + PRIME) % PRIME};
        used += snprintf(walks->input + used, sizeof walks->input - (size_t)used, " %" PRId64 " %" PRId64,
                         weight, score);
    }
    return one;
}

static void far_lengths_agree_with_a_matrix_power(void **state) {
    (void)state;
    static const char *const goals[] = {"maximize", "#", "minimize"};
    int telling = 0, overflows = 0;
    for (uint64_t first = random_first_seed(); first < random_end_seed(150); first++) {
        CONTEXT_BEGIN();
        uint64_t seed = first;
        int sign = (int)random_between(&seed, -1, 1);
        int64_t m = random_between(&seed, 2, MOST_STATES),
                n = 1000 + random_between(&seed, 0, (int64_t)1 << random_between(&seed, 10, 62));
        walk_model walks;
        walk_matrix one = random_moves(&seed, m, sign, &walks);
        walk_sum all = power(&one, n - 1).at[0][m - 1];
        snprintf(walks.text, sizeof walks.text,
                 "input m, (w, c)[m * m]; sequence %" PRId64 " of 0..m-1; require x[1] == 0 and x[%" PRId64
                 "] == m - 1\n"
                 "require w[m * x[i] + x[i+1] + 1] != 0; weight w[m * x[i] + x[i+1] + 1]\n"
                 "%s total(c[m * x[i] + x[i+1] + 1])",
                 n, n, goals[sign + 1]);
        assert_done(ctx, sample_open(ctx, &walks.opened, walks.text, NULL, walks.input));
        char count[40], best[40];
        snprintf(count, sizeof count, "%" PRIu64, all.weight);
        snprintf(best, sizeof best, all.exists ? "%" PRId64 : "none", (int64_t)(sign * all.cost));
        if (sign * all.cost != (int64_t)(sign * all.cost) && ++overflows)
            snprintf(count, sizeof count, "error %d", WAYS_INVALID);
        for (size_t k = 0; k < COUNT_OF(JUMPS); k++) {
            solve_options options = {{PRIME, JUMPS[k], NULL}, -1};
            telling += compare(&walks, first, count,
                               solving_answer(ctx, walks.opened.question, options, false).text);
            compare(&walks, first, sign && count[0] != 'e' ? best : count,
                    solving_answer(ctx, walks.opened.question, options, true).text);
        }
        sample_close(ctx, &walks.opened);
        context_end(ctx);
    }
    assert_true(telling > 100 && overflows > 0);
}

static void expect(const char *written, bool for_goal, int64_t digits, const char *expected) {
    CONTEXT_BEGIN();
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, written, "n=1000000000000000000", NULL));
    assert_string_equal(
        solving_answer(ctx, opened.question, (solve_options){.digits = digits}, for_goal).text, expected);
    sample_close(ctx, &opened);
    context_end(ctx);
}

static void exact_answers_at_a_far_length(void **state) {
    (void)state;
    const char *apart = "sequence n of 0..1; forbid \"11\"; maximize count(1)";
    expect(apart, true, -1, "500000000000000000");
    expect(apart, false, -1, "500000000000000001");
    expect("sequence n of 0..1; require x[i] <= x[i+1]; weight 1 - 2 * x[i]", false, -1, "1");
    expect("sequence n of 0..1; require count(1) == 2; weight 1 - 4 * x[i]", false, -1,
           "4499999999999999995500000000000000000");
    expect("sequence n of 0..1; require count(1) == 1; average sum(x) + x[1]", true, -1,
           "1000000000000000001/1000000000000000000");
    expect("sequence n of 0..1; weight 1/2 + x[i]", false, -1, "error 3");
}

/* The answers are whole numbers over 10^digits. (1 - 1/n)^n is within 1/n of 1/e. */
static void digits_at_a_far_length(void **state) {
    (void)state;
    expect("sequence n of 1..6; average sum(x)", true, 3, "3500000000000000000000");
    expect("sequence n of 0..1; forbid \"11\"; average x[n]", true, 30, "381966011250105151795413165634");
    expect("sequence n of 0..1; weight 1/n if x[i] == 1 else 1 - 1/n; average count(1) == 0", true, 15,
           "367879441171442");
    expect("sequence n of 0..1; weight -1/n if x[i] == 1 else 1", false, 15, "367879441171442");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jumps_agree_with_the_sweep),
        cmocka_unit_test(far_lengths_agree_with_a_matrix_power),
        cmocka_unit_test(exact_answers_at_a_far_length),
        cmocka_unit_test(digits_at_a_far_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
