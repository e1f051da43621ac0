/* The shortcuts for permutations against a search through all the arrangements, and at larger sizes against
 * `subsets` and each other. */
#include "count/permutations/read/recognise.h"
#include "lang/evaluate/evaluate.h"
#include "support/random_model.h"
#include "support/solving.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CELLS = 6, LEAST_STATISTIC = -100, STATISTICS = 300 };

static const uint64_t MODULI[] = {EXACT, EXACT, 1, 2, 12, 1000000007, INT64_MAX};

static const char *const WORDINGS[] = {"require distinct(x) == n",
                                       "forbid distinct(x[1..i]) < i",
                                       "require count(x[i], x[1..i-1]) == 0",
                                       "require count(x[i], x) == 1",
                                       "require count(c) <= 1 for c in s..s+m-1",
                                       "require x[p] != x[q] for p in 1..n for q in p+1..n",
                                       "forbid x[i] == x[i-d] for d in 1..n",
                                       "require all(p == q or x[p] - x[q] != 0 for p in 1..n for q in 1..n)"};

/* These let a symbol repeat, or ask for more. */
static const char *const NEAR_WORDINGS[] = {"require distinct(x) >= n - 1",
                                            "require distinct(x[2..n]) == n - 1",
                                            "require count(x[i], x[2..i-1]) == 0",
                                            "require count(x[i], x[1..i]) <= 2",
                                            "require count(c) <= 1 for c in s+1..s+m-1",
                                            "require count(c) == 1 for c in s..s+n-1",
                                            "require count(c) >= 1 for c in s..s+m-1",
                                            "require x[p] != x[q] for p in 1..n for q in p+2..n",
                                            "require x[p] < x[q] for p in 1..n for q in p+1..n",
                                            "wrap; forbid x[i] == x[i+d] for d in 1..k"};

static const char *const PLACES[] = {"x[i] == i",
                                     "x[i] != i + k",
                                     "abs(x[i] - i) == k",
                                     "abs(x[i] - i) <= 1",
                                     "(x[i] - i) % n < 2",
                                     "(i - 2 * x[i]) % 3 == 0",
                                     "x[i] > a[i]",
                                     "x[i] > i",
                                     "x[i] in {i, a[i]}",
                                     "x[i] - i in k..k + 1",
                                     "(i, x[i]) in t",
                                     "(x[i], i) in t",
                                     "i == k and x[i] in a",
                                     "(x[i] + 1) / 2 == (i + 1) / 2",
                                     "min(x[i], k) + max(i, x[i]) == 5",
                                     "x[i] * x[i] == a[i]",
                                     "x[i+1] == i",
                                     "6 / (x[i] - i) == k",
                                     "x[i+1] == x[i] + k",
                                     "abs(x[i] - x[i-1]) == 1",
                                     "abs(x[i] - x[i+1]) != k"};

static const char *const ORDERS[] = {"x[i] > x[i+1]",
                                     "x[i-1] < x[i]",
                                     "(x[i] < x[i+1]) == a[i] % 2",
                                     "x[i-1] < x[i] > x[i+1]",
                                     "x[i+1] == min(x[i..i+2])",
                                     "(x[i] - x[i-1]) * (x[i+1] - x[i]) < 0",
                                     "x[i] > x[i+1] > x[i+2]",
                                     "x[i] < x[i+2] < x[i+1]",
                                     "x[i] > max(x[i+1], x[i+3])",
                                     "i == k and any(x[i] > x[i+d] for d in 1..2)",
                                     "x[1] < x[2]"};

static const char *const FAR_TOTALS[] = {"sum(x[p] > x[q] for p in 1..n for q in p+1..n)",
                                         "sum(p < q and x[p] < x[q] for q in 1..n for p in 1..n)",
                                         "total(sum(x[p] > x[i] for p in 1..n if p < i))",
                                         "sum(places(x[i] > x[i+d]) for d in 1..n)",
                                         "sum(x[p] > x[q] for p in 1..n for q in 1..n)",
                                         "sum(x[p] > x[q] for p in 2..n for q in p+1..n)",
                                         "sum(x[p] == p for p in 1..n)",
                                         "total(2 * (x[i] < x[i+1]) - i % 2)"};

static const char *const RECORDS[] = {"places(x[i] == max(x[1..i]))",
                                      "places(x[i] >= max(x[i..n]))",
                                      "places(i > 1 and x[i] < min(x[1..i-1]))",
                                      "places(all(x[p] < x[i] for p in i+1..n))",
                                      "places(all(x[i] <= x[p] for p in 1..i))",
                                      "places(x[i] == min(x[i..n]))"};

static const char *const PINS[] = {"require x[1] == a[1]", "require a[i] > 2 or x[i] == a[i]",
                                   "forbid x[p] == q for p, q in t", "require all(x[p] != p for p in 2..n)"};

static const char *const CLOSINGS[] = {"",
                                       "require f == k",
                                       "require 1 <= f <= k + g",
                                       "forbid (f + g) % 2",
                                       "require f in {0, 2..3}; weight (-1/5)^g",
                                       "weight f - k",
                                       "weight 1 / (g - 3)"};

static void draw_total(uint64_t *seed, int64_t kind, text *out, char name) {
    text_format(out, "let %c = %s(%s)\n", name, kind < 2 ? "places" : "",
                kind == 0   ? PICK(seed, PLACES)
                : kind == 1 ? PICK(seed, ORDERS)
                : kind == 2 ? PICK(seed, FAR_TOTALS)
                            : PICK(seed, RECORDS));
}

static void draw_problem(ways_context *ctx, uint64_t seed, text *written, char *input,
                         const char **statistic) {
    int64_t n = random_between(&seed, 0, 9) ? random_between(&seed, 4, 5)
                                            : random_between(&seed, 1, MOST_CELLS),
            m = n + (n < MOST_CELLS && !random_between(&seed, 0, 3)), kind = random_between(&seed, 0, 6) % 4;
    bool near = !random_between(&seed, 0, 9), counts = kind > 1 || random_between(&seed, 0, 1);
    n = near ? MIN(n, 4) : n;
    *written = (text){.ctx = ctx};
    text_format(written, "input n, m, s, k, a[n], t[5, 2]; sequence n of s..s+m-1\n%s\n",
                near ? PICK(&seed, NEAR_WORDINGS) : PICK(&seed, WORDINGS));
    for (int64_t rules = counts ? kind == 1 && !random_between(&seed, 0, 3)
                                : 1 + !random_between(&seed, 0, 2);
         rules; rules--)
        text_format(written, "%s %s\n", random_between(&seed, 0, 5) ? "forbid" : "require",
                    kind ? PICK(&seed, ORDERS) : PICK(&seed, PLACES));
    if (!kind && !random_between(&seed, 0, 3))
        text_format(written, "%s\n", PICK(&seed, PINS));
    uint64_t again = seed;
    if (counts) {
        draw_total(&seed, kind, written, 'f');
        draw_total(kind % 2 && random_between(&seed, 0, 1) ? &seed : &again, kind, written, 'g');
        text_add(written, PICK(&seed, CLOSINGS));
    }
    static const char *const statistics[] = {NULL, "f", "g", "abs(f - 2)"};
    *statistic = counts ? PICK(&seed, statistics) : NULL;
    snprintf(input, RANDOM_TEXT_SIZE, "%" PRId64 " %" PRId64 " %d %" PRId64, n, m,
             random_between(&seed, 0, 4) > 0, random_between(&seed, 1, 3));
    solving_append_numbers(&seed, input, RANDOM_TEXT_SIZE, n + 10, 1, m, 0);
}

/* Sums by the statistic, or all under 0. */
typedef struct {
    mpq_t sums[STATISTICS];
    bool reached[STATISTICS];
} table;

static void table_init(table *own) {
    for (size_t k = 0; k < STATISTICS; k++) {
        mpq_init(own->sums[k]);
        own->reached[k] = false;
    }
}

static bool note_part(void *job, int64_t statistic, const solution *found) {
    table *own = job;
    assert_in_range(statistic - LEAST_STATISTIC, 0, STATISTICS - 1);
    own->reached[statistic - LEAST_STATISTIC] = true;
    mpq_add(own->sums[statistic - LEAST_STATISTIC], own->sums[statistic - LEAST_STATISTIC], found->number);
    return true;
}

/* Symbols may repeat only in short sequences, which is enough to catch a wording that allows it. */
static void search(ways_context *ctx, const problem *question, uint32_t *symbols, size_t filled,
                   table *found) {
    enum { LONGEST_WITH_REPEATS = 4 };
    for (uint32_t symbol = 0; filled < (size_t)question->rows && symbol < question->symbols.count; symbol++) {
        bool used = false;
        for (size_t k = 0; question->rows > LONGEST_WITH_REPEATS && k < filled; k++)
            used |= symbols[k] == symbol;
        symbols[filled] = symbol;
        if (!used)
            search(ctx, question, symbols, filled + 1, found);
    }
    if (filled < (size_t)question->rows)
        return;
    verdict result = {0};
    solution weight;
    int64_t statistic = 0;
    mpq_init(weight.number);
    assert_done(ctx, evaluate_outcome(ctx, question, symbols, &result));
    if (result.accepted)
        assert_done(ctx, evaluate_weight(ctx, question, symbols, weight.number) &&
                             (!question->model->statistic ||
                              evaluate_statistic(ctx, question, symbols, &statistic)) &&
                             note_part(found, statistic, &weight));
    mpq_clear(weight.number);
    LIST_FREE(ctx, &result.cells);
}

static bool tables_agree(ways_context *ctx, table *expected, table *given, uint64_t modulus,
                         bool by_statistic) {
    bool agree = true;
    for (size_t k = 0; k < STATISTICS; k++) {
        uint64_t residue;
        if (modulus != EXACT && fraction_residue(ctx, expected->sums[k], modulus, &residue))
            mpq_set_ui(expected->sums[k], residue, 1);
        agree &= mpq_equal(expected->sums[k], given->sums[k]) &&
                 (!by_statistic || expected->reached[k] == given->reached[k]);
        mpq_clears(expected->sums[k], given->sums[k], NULL);
    }
    return agree;
}

typedef struct {
    int shortcuts[SHORTCUTS], parts[PART_KINDS], inserted[INSERTED_KINDS];
} uses;

static void note_use(ways_context *ctx, const problem *question, uses *seen) {
    permutation_form form = {0};
    bool found;
    assert_done(ctx, permutation_recognise(ctx, question, &(duty_choice){.weights = true, .statistic = true},
                                           &form, &found) &&
                         found);
    seen->shortcuts[form.shortcut]++;
    seen->inserted[form.inserted] += form.shortcut == SHORTCUT_INSERTION;
    for (size_t k = 0; k < form.parts.count; k++)
        seen->parts[form.parts.at[k].kind]++;
    form_free(ctx, &form);
}

static void assert_all_used(const char *name, const int *counts, size_t kinds, int least) {
    for (size_t k = 0; k < kinds; k++)
        if (counts[k] < least)
            test_abandon("%s %zu ran only %d times", name, k, counts[k]);
}

static void shortcuts_agree_with_a_search(void **state) {
    (void)state;
    uses seen = {0};
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(1500); seed++) {
        CONTEXT_BEGIN();
        text written;
        char input[RANDOM_TEXT_SIZE];
        const char *statistic;
        sample_problem opened;
        draw_problem(ctx, seed << 20, &written, input, &statistic);
        assert_done(ctx, sample_open_by(ctx, &opened, text_string(&written), NULL, input, statistic));
        solve_options options = {{MODULI[seed % COUNT_OF(MODULI)], METHOD_PERMUTATIONS, NULL}, -1};
        table expected, given;
        solution found;
        table_init(&expected);
        table_init(&given);
        mpq_init(found.number);
        if (statistic ? solve_by_statistic(ctx, opened.question, &options, note_part, &given)
                      : solve_count(ctx, opened.question, &options, &found) && note_part(&given, 0, &found)) {
            search(ctx, opened.question, (uint32_t[MOST_CELLS]){0}, 0, &expected);
            note_use(ctx, opened.question, &seen);
        } else {
            assert_failure(ctx, WAYS_LIMIT, "does not apply");
        }
        if (!tables_agree(ctx, &expected, &given, options.counting.modulus, statistic))
            test_abandon("seed %" PRIu64 ", by %s\n%s\n%s", seed, statistic ? statistic : "nothing",
                         text_string(&written), input);
        mpq_clear(found.number);
        sample_close(ctx, &opened);
        text_free(&written);
        context_end(ctx);
    }
    assert_all_used("shortcut", seen.shortcuts, SHORTCUT_SLIDERS, 40);
    assert_all_used("part", seen.parts, PART_KINDS, 5);
    assert_all_used("insertion", seen.inserted, INSERTED_KINDS, 3);
}

static void rooks_and_bishops_agree_with_the_sweep(void **state) {
    (void)state;
    static const char *const pieces[] = {"rook", "bishop", "rook", "bishop", "rook, bishop", "rook, knight"};
    static const char *const holes[] = {"",
                                        "",
                                        "; blocked where j > i + 1",
                                        "; blocked at (2, 2)",
                                        "; blocked where abs(2 * i - 2 * j + 1) > 1",
                                        "; blocked where (i + j) % 2 == 0",
                                        "; wrap j"};
    static const char *const rules[] = {"",
                                        "; require count(P) == k",
                                        "; forbid k < count(P) < 2 * k",
                                        "; require count(P) <= k; weight (1/3)^count(P)",
                                        "; average count(P) * count(P)",
                                        "; require 6 / (count(P) - k) > 0",
                                        "; require count(empty) % 2 == 0",
                                        "; forbid x[1, 2] == P"};
    static answer_text found, expected;
    CONTEXT_BEGIN();
    uint64_t ran = 0, seeds = random_end_seed(600) - random_first_seed();
    for (uint64_t number = random_first_seed(); number < random_first_seed() + seeds; number++) {
        uint64_t seed = number, modulus = PICK(&seed, MODULI);
        const char *slider = PICK(&seed, pieces), *holed = PICK(&seed, holes), *asked = PICK(&seed, rules);
        int64_t rows = random_between(&seed, 3, 5), columns = rows + random_between(&seed, -1, 2);
        char written[256];
        snprintf(written, sizeof written,
                 "let k = %" PRId64 "; board %" PRId64 " by %" PRId64 "; piece P attacks %s%s%s",
                 random_between(&seed, 0, 5), rows, columns, slider, holed, asked);
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, written, NULL, NULL));
        found = solving_answer(ctx, opened.question,
                               (solve_options){{modulus, METHOD_PERMUTATIONS, NULL}, -1}, true);
        if (!strstr(found.text, "error")) {
            expected = solving_answer(ctx, opened.question,
                                      (solve_options){{modulus, METHOD_SWEEP, NULL}, -1}, true);
            if (strcmp(found.text, expected.text) != 0)
                test_abandon("%s\nmodulo %" PRIu64 " gives %s, not %s", written, modulus, found.text,
                             expected.text);
            ran += strcmp(found.text, "0") != 0;
        }
        sample_close(ctx, &opened);
    }
    print_message("%" PRIu64 " by rook numbers\n", ran);
    assert_true(ran >= seeds / 8);
    context_end(ctx);
}

static answer_text count_by(const char *rules, int cells, int symbols, uint64_t modulus,
                            count_method method) {
    CONTEXT_BEGIN();
    char written[512];
    sample_problem opened;
    snprintf(written, sizeof written, "let n = %d; let m = %d; let s = 1; sequence n of 1..m; %s", cells,
             symbols, rules);
    assert_done(ctx, sample_open(ctx, &opened, written, NULL, NULL));
    answer_text given =
        solving_answer(ctx, opened.question, (solve_options){{modulus, method, NULL}, -1}, true);
    sample_close(ctx, &opened);
    context_end(ctx);
    return given;
}

static void subsets_agree_in_every_wording(void **state) {
    (void)state;
    static const char *const rules[] = {"require x[i] != i", "forbid abs(x[i] - i) <= 2",
                                        "forbid (x[i] - i) % n < 2", "forbid abs(x[i] - x[i+1]) == 1",
                                        "forbid x[i] < x[i+2] < x[i+1]"};
    for (size_t k = 0; k < 2 * COUNT_OF(WORDINGS); k++) {
        char written[256];
        snprintf(written, sizeof written, "%s; %s", WORDINGS[k / 2], rules[k % COUNT_OF(rules)]);
        int cells = k % COUNT_OF(rules) < 3 ? 17 : 11, symbols = cells + (int)k % 3;
        uint64_t modulus = MODULI[k % COUNT_OF(MODULI)];
        answer_text expected = count_by(written, cells, symbols, modulus, METHOD_SUBSETS);
        assert_true(expected.text[0] <= '9');
        assert_string_equal(count_by(written, cells, symbols, modulus, METHOD_PERMUTATIONS).text,
                            expected.text);
    }
}

/* Each pair is the same number, by two shortcuts. */
static void long_permutations_agree_between_shortcuts(void **state) {
    (void)state;
    static const struct {
        int cells;
        uint64_t modulus;
        const char *one, *other;
    } pairs[] = {
        {60, EXACT, "require places(x[i] > x[i+1]) == 25", "require places(x[i] > i) == 25"},
        {60, EXACT, "require places(x[i] > x[i+1]) == 25", "require total(2 * (x[i] > x[i+1])) == 50"},
        {61, EXACT, "require (x[i] < x[i+1]) == i % 2", "require places(x[i-1] < x[i] > x[i+1]) == 30"},
        {90, 1000000007, "require places(x[i] > x[i+1]) == 25", "require total(2 * (x[i] > x[i+1])) == 50"},
        {200, EXACT, "forbid x[i] == i", "require places(x[i] == 1 + i % n) == 0"},
        {300, EXACT, "require x[i] <= i + 3", "require places(x[i] > i + 3) == 0"},
    };
    for (size_t k = 0; k < COUNT_OF(pairs); k++) {
        answer_text found[2];
        for (size_t side = 0; side < 2; side++) {
            char written[256];
            snprintf(written, sizeof written, "%s; %s", WORDINGS[0], side ? pairs[k].other : pairs[k].one);
            found[side] =
                count_by(written, pairs[k].cells, pairs[k].cells, pairs[k].modulus, METHOD_PERMUTATIONS);
        }
        assert_true(found[0].text[0] <= '9');
        assert_string_equal(found[0].text, found[1].text);
    }
    assert_string_equal(
        count_by("require distinct(x) == n; average places(x[i] == i)", 500, 500, EXACT, METHOD_AUTO).text,
        "1");
}

/* Short residues are reduced late, and long ones at each step. */
static void any_modulus_gives_the_same_number(void **state) {
    (void)state;
    static const char *const rules[] = {"require sum(x[p] > x[q] for q in 1..n for p in 1..q) >= 900",
                                        "forbid x[i] > x[i+1] > x[i+2]",
                                        "require places(x[i] == i) % 3 == 1"};
    static const uint64_t moduli[] = {6, 1000000007, (uint64_t)1 << 50, ((uint64_t)1 << 57) + 9};
    mpz_t whole;
    mpz_init(whole);
    for (size_t k = 0; k < COUNT_OF(rules); k++) {
        char written[256];
        snprintf(written, sizeof written, "%s; %s", WORDINGS[0], rules[k]);
        assert_int_equal(mpz_set_str(whole, count_by(written, 63, 70, EXACT, METHOD_PERMUTATIONS).text, 10),
                         0);
        for (size_t pick = 0; pick < COUNT_OF(moduli); pick++)
            assert_int_equal(
                strtoull(count_by(written, 63, 70, moduli[pick], METHOD_PERMUTATIONS).text, NULL, 10),
                mpz_fdiv_ui(whole, moduli[pick]));
    }
    mpz_clear(whole);
}

/* The menage numbers have (n - 2) a(n) = n (n - 2) a(n - 1) + n a(n - 2) - 4 (-1)^n. So long a cycle needs
 * FLINT. */
static void menage_numbers_follow_their_recurrence(void **state) {
    (void)state;
    enum { COUPLES = 9000, PRIME = 1000000007 };
    int64_t a[3];
    for (int k = 0; k < 3; k++)
        a[k] = strtoll(count_by("require distinct(x) == n; forbid (x[i] - i) % n < 2", COUPLES - k,
                                COUPLES - k, PRIME, METHOD_PERMUTATIONS)
                           .text,
                       NULL, 10);
    assert_int_equal(((COUPLES - 2) * (a[0] - COUPLES * a[1]) - COUPLES * a[2] + 4) % PRIME, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shortcuts_agree_with_a_search),
        cmocka_unit_test(rooks_and_bishops_agree_with_the_sweep),
        cmocka_unit_test(subsets_agree_in_every_wording),
        cmocka_unit_test(long_permutations_agree_between_shortcuts),
        cmocka_unit_test(any_modulus_gives_the_same_number),
        cmocka_unit_test(menage_numbers_follow_their_recurrence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
