/* Counts by the lanes against the plain sweep, on models put together from the usual parts of such tasks. */
#include "count/count.h"
#include "count/lanes/counts/counts.h"
#include "support/random_model.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { TEXT_SIZE = 1 << 13 };

/* What a run may have done. The first three are the passes. */
enum {
    WINDOWS = COUNT_BY_NODES + 1,
    MULTIPLES,
    TURNS,
    UNITS,
    STRIDES,
    BACKWARDS,
    HALVES,
    BANDS,
    KINDS,
    LOOSE,
    LONG_ANSWERS,
    EVENTS
};

typedef struct {
    const char *const *at;
    int64_t count;
} part_list;

#define PARTS(parts)                                                                                         \
    { parts, COUNT_OF(parts) }

/* `a` is from -9 to 9, `b` from 1 to 6, k from 1 to 20, and `s` has n digits. */
typedef struct {
    part_list shapes, rules;
    int64_t longest;
    int most_rules;
} model_parts;

static const char *const MANY_SYMBOLS[] = {"1..40", "1..k + 12", "0..30", "-12..20", "7..45"};
static const char *const PAIR_RULES[] = {"require x[i+1] % x[i] == 0",
                                         "require x[i] % x[i+1] == 0 or x[i+1] % x[i] == 0",
                                         "require x[i] <= x[i+1] or x[i] % x[i+1] != 0",
                                         "forbid x[i] != 0 and x[i+1] % x[i] > 0",
                                         "require x[i] == 0 or x[i+1] % x[i]",
                                         "require abs(x[i] - x[i+1]) >= k / 2",
                                         "require abs(x[i] - x[i-1]) <= b[i]",
                                         "require gcd(x[i], x[i+1]) == 1",
                                         "require gcd(x[i] + 1, k - x[i+1]) >= 2",
                                         "forbid b[i] == gcd(x[i+1], x[i])",
                                         "require x[i] * x[i+1] <= 9 * k",
                                         "require (x[i] - x[i+1]) % (k + 1) != a[1]",
                                         "require (x[i] + x[i+1]) % 7 < b[1]",
                                         "require (2 * x[i] + x[i+1]) % 9 <= a[i] + 6",
                                         "require x[i] < x[i+1] if a[i] < 0 else x[i] >= x[i+1]",
                                         "require max(x[i], 2 * x[i+1]) - min(x[i] / 3, k) > 15",
                                         "require x[i] < 1 or x[i+1] / x[i] != b[2]",
                                         "require x[i+1] in {x[i] - 3..x[i] + k, 9}",
                                         "require x[i] < x[i+1] or xor(x[i], x[i+1]) > k",
                                         "require x[i] * 300000000000000000 + x[i+1] != k",
                                         "require a[i] < 5 or x[i] == a[i] + k",
                                         "require x[i] >= a[i] + b[i]",
                                         "require x[1] < x[2]",
                                         "require x[i] + x[i+1] <= 70 + 9 * a[i]",
                                         "require x[i] > 20 or x[i+1] - x[i] < 40 + 4 * a[i]",
                                         "let d[1] = x[1]; let d[i] = x[i] - x[i-1]; require d[i] % 3 != 1"};

static const char *const FEW_SYMBOLS[] = {"0..1", "0..2", "-1..1", "0..9", "-2..5", "0..k + 20"};
static const char *const TOTAL_RULES[] = {"require total(b[i] * x[i]) == 2 * k",
                                          "require total(b[i] * x[i]) <= 3 * k",
                                          "forbid total(b[i] * x[i]) < k",
                                          "require total(a[i] * x[i]) == a[1]",
                                          "require total(a[i] * x[i]) > 0",
                                          "require k <= total((7 - b[i]) * x[i]) <= 2 * k",
                                          "require total(a[i] * x[i]) % (k + 3) == 2",
                                          "require sum(x) == k",
                                          "require 2 * total(b[i] * x[i]) >= sum(b)",
                                          "require (3 * total(b[i] * x[i]) - k) ^ 2 < 90",
                                          "require count(1) >= 2",
                                          "require total(b[i] * (x[i] > 1)) != k",
                                          "require number(x, 10) % (k + 7) in {0, 3}",
                                          "require 60 / (total(b[i] * x[i]) - k) > 2",
                                          "require x[i] <= 2 * b[i]",
                                          "forbid x[i] == x[i+1]"};

static const char *const DIGITS[] = {"0..9"};
static const char *const DIGIT_RULES[] = {"require x <= s; require sum(x) % (k + 7) == 1",
                                          "require x > s; require number(x, 10) % (k + 7) == 0",
                                          "require x <= s; require count(0) == k / 2",
                                          "require max(x) > 0",
                                          "require a[i] < 3 or x[i] == s[i]",
                                          "forbid x[i] + x[i+2] == a[i]",
                                          "require x[i] / (b[i] - x[i+1]) < 5; forbid \"00\"",
                                          "forbid \"1 2 3\"; require x[i] != b[i]"};

static const char *pick(uint64_t *seed, part_list parts) {
    return parts.at[random_between(seed, 0, parts.count - 1)];
}

#define APPEND(text, ...) snprintf((text) + strlen(text), TEXT_SIZE - strlen(text), __VA_ARGS__)

static void write_model(const model_parts *parts, uint64_t seed, char *written, char *input) {
    *written = *input = '\0';
    APPEND(written, "input n, k, (a, b)[n], s as text\nsequence n of %s\n", pick(&seed, parts->shapes));
    for (int64_t rules = random_between(&seed, 1, parts->most_rules); rules > 0; rules--) {
        const char *stated = pick(&seed, parts->rules);
        APPEND(written, "%s\n", strstr(written, stated) ? "" : stated);
    }
    int64_t n = random_between(&seed, 2, random_between(&seed, 0, 3) ? 6 : parts->longest);
    APPEND(input, "%" PRId64 " %" PRId64, n, random_between(&seed, 1, 20));
    for (int64_t k = 0; k < 2 * n; k++)
        APPEND(input, " %" PRId64, k % 2 ? random_between(&seed, 1, 6) : random_between(&seed, -9, 9));
    for (int64_t k = 0; k < n; k++)
        APPEND(input, "%s%" PRId64, k ? "" : "\n", random_between(&seed, 0, 9));
}

static void note_events(const lane_counter *counter, const mpz_t answer, uint64_t *seen) {
    seen[counter->pass]++;
    seen[WINDOWS] += counter->taken.windows > 0;
    seen[MULTIPLES] += counter->taken.multiples > 0;
    seen[TURNS] += counter->taken.turns > 0;
    seen[UNITS] += counter->route.units[0] > 1;
    seen[STRIDES] += counter->pairs.strides;
    seen[BACKWARDS] += counter->pairs.backwards;
    seen[HALVES] += counter->pairs.survey.fixing == FIX_SMALLER;
    seen[BANDS] += counter->pairs.relations.at && counter->pairs.relations.at->halves[LATER].banded;
    seen[KINDS] += intern_count(&counter->pairs.kinds) > 2;
    seen[LOOSE] += counter->pairs.all_pairs.terms > 0;
    seen[LONG_ANSWERS] += mpz_size(answer) > 1;
}

/* True also if the lanes give up. */
static bool agrees(ways_context *ctx, const problem *question, uint64_t modulus, uint64_t *seen) {
    static lane_counter counter;
    count_attempt attempt = {ctx, question, &(count_options){modulus, METHOD_LANES, NULL},
                             .measure = measure_counting(modulus)};
    mpz_t got, expected;
    mpz_inits(got, expected, NULL);
    counter = (lane_counter){0};
    counts_plan(&counter, &attempt);
    bool answered = attempt.plan.applies && counts_run(&counter, &attempt, got);
    assert_done(ctx, context_ok(ctx));
    if (answered && mpz_sgn(got))
        note_events(&counter, got, seen);
    counts_free(ctx, &counter);
    bool same =
        !answered || (count_problem(ctx, question, &(count_options){modulus, METHOD_SWEEP, NULL}, expected) &&
                      mpz_cmp(got, expected) == 0);
    mpz_clears(got, expected, NULL);
    return same;
}

/* `floors` are percentages of the models. Only answers other than 0 count. */
static void agree_with_the_sweep(model_parts parts, uint64_t models, const int floors[EVENTS]) {
    static const uint64_t moduli[] = {EXACT,      EXACT,      EXACT,         1,        6, 1000000007,
                                      2147483648, 2147483649, 1099511627776, INT64_MAX};
    static char written[TEXT_SIZE], input[TEXT_SIZE];
    CONTEXT_BEGIN();
    uint64_t seen[EVENTS] = {0}, first = random_first_seed(), end = random_end_seed(models);
    for (uint64_t seed = first; seed < end; seed++) {
        sample_problem opened;
        uint64_t modulus = moduli[seed % COUNT_OF(moduli)];
        write_model(&parts, seed, written, input);
        if (!sample_open(ctx, &opened, written, NULL, input) || !agrees(ctx, opened.question, modulus, seen))
            test_abandon("modulo %" PRIu64 ": %s\n%s%s", modulus, ctx->message, written, input);
        sample_close(ctx, &opened);
    }
    for (size_t event = 0; event < EVENTS; event++)
        if (floors[event]) {
            print_message("%" PRIu64 "%% with event %zu\n", seen[event] * 100 / (end - first), event);
            assert_true(seen[event] * 100 >= (uint64_t)floors[event] * (end - first));
        }
    context_end(ctx);
}

static void pairs_agree_with_the_sweep(void **state) {
    (void)state;
    agree_with_the_sweep((model_parts){PARTS(MANY_SYMBOLS), PARTS(PAIR_RULES), 24, 2}, 400,
                         (int[EVENTS]){[COUNT_BY_PAIRS] = 50,
                                       [STRIDES] = 12,
                                       [BACKWARDS] = 3,
                                       [HALVES] = 1,
                                       [BANDS] = 1,
                                       [KINDS] = 3,
                                       [LOOSE] = 3,
                                       [LONG_ANSWERS] = 1});
}

static void totals_agree_with_the_sweep(void **state) {
    (void)state;
    agree_with_the_sweep(
        (model_parts){PARTS(FEW_SYMBOLS), PARTS(TOTAL_RULES), 9, 3}, 400,
        (int[EVENTS]){[COUNT_BY_BOXES] = 40, [WINDOWS] = 10, [MULTIPLES] = 1, [TURNS] = 1, [UNITS] = 4});
}

static void digits_agree_with_the_sweep(void **state) {
    (void)state;
    agree_with_the_sweep((model_parts){PARTS(DIGITS), PARTS(DIGIT_RULES), 60, 2}, 200,
                         (int[EVENTS]){[COUNT_BY_BOXES] = 20, [COUNT_BY_NODES] = 15, [LONG_ANSWERS] = 1});
}

static void assert_lanes_agree(const char *written, const char *input) {
    CONTEXT_BEGIN();
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, written, NULL, input));
    assert_true(agrees(ctx, opened.question, EXACT, (uint64_t[EVENTS]){0}));
    sample_close(ctx, &opened);
    context_end(ctx);
}

/* The middle cell is surveyed first. Both counts are 2199040000. */
static void a_tight_middle_is_not_taken_for_loose(void **state) {
    (void)state;
    assert_lanes_agree("input a[6]; sequence 6 of 1..40; require x[i] - x[i-1] <= a[i]",
                       "100 100 100 1 100 100");
}

/* The sweep reports the division by zero, so the lanes must give up. */
static void a_later_bound_hides_no_fault(void **state) {
    (void)state;
    assert_lanes_agree("sequence 40 of 0..2; require 6 / sum(x) <= sum(x) >= 3", NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_agree_with_the_sweep),
        cmocka_unit_test(totals_agree_with_the_sweep),
        cmocka_unit_test(digits_agree_with_the_sweep),
        cmocka_unit_test(a_tight_middle_is_not_taken_for_loose),
        cmocka_unit_test(a_later_bound_hides_no_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
