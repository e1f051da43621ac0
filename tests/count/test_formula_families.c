/* Formulas whose proof is a bound, or another wording, against terms that are counted far past it. */
#include "count/count.h"
#include "count/series/formula.h"
#include "count/series/weighted.h"
#include "support/formula_checks.h"

#include <stdlib.h>
#include <string.h>

static void count_at(ways_context *ctx, const model *parsed, int64_t n, uint64_t modulus, mpz_t count) {
    problem *question = problem_at_n(ctx, parsed, n);
    assert_done(ctx, parsed->weights.count
                         ? weighted_whole_sum(ctx, question, count)
                         : count_problem(ctx, question, &(count_options){.modulus = modulus}, count));
    problem_free(ctx, question);
}

/* Compares the series with the counts just past its start, and at `far`. */
static void assert_generates(ways_context *ctx, const model *parsed, const formula *found, size_t far) {
    size_t last = MAX(far, found->valid_from + 3);
    integers series = formula_series(ctx, found, last + 1);
    mpz_t count;
    mpz_init(count);
    for (size_t n = 0; n <= last; n++) {
        if (n + 1 < last && (n < found->valid_from || n > found->valid_from + 3))
            continue;
        count_at(ctx, parsed, (int64_t)n, EXACT, count);
        if (mpz_cmp(count, series.at[n]) != 0)
            test_abandon("the formula is wrong at n = %zu for: %s", n, parsed->source.text);
    }
    mpz_clear(count);
    integers_free(ctx, &series);
}

typedef void model_writer(uint64_t *seed, text *out);

/* WAYS_SEEDS multiplies the rounds. */
static void check_family(model_writer *write, size_t rounds, size_t fewest_answered, size_t far) {
    CONTEXT_BEGIN();
    const char *times = getenv("WAYS_SEEDS");
    size_t answered = 0;
    for (uint64_t round = 0, seed = 18; round < rounds * (times ? strtoul(times, NULL, 10) : 1); round++) {
        text source_text = {.ctx = ctx};
        write(&seed, &source_text);
        model *parsed = sample_parse(ctx, text_string(&source_text));
        formula *found = formula_in_n(ctx, parsed);
        if (found)
            assert_generates(ctx, parsed, found, far);
        else
            assert_failure(ctx, WAYS_LIMIT, "test:1:");
        answered += found != NULL;
        formula_free(ctx, found);
        model_free(ctx, parsed);
        text_free(&source_text);
    }
    assert_in_range(answered, fewest_answered, SIZE_MAX);
    context_end(ctx);
}

static const char *const COMPARISONS[] = {"==", "!=", "<", "<=", ">", ">="};

static void write_order_rules(uint64_t *seed, text *out) {
    const char *const symbols[] = {"0..n", "1..n", "-n..n", "2..n - 3", "n..2 * n"};
    const char *const sides[] = {"x[i]", "x[i+1]", "x[i+2]", "max(x[i..i+1])", "min(x[i+1], x[i+2])", "x[1]"};
    const char *const wholes[] = {"distinct(x) == 2", "count(x[1]) <= 2", "places(x[i] < x[i+1]) == 1",
                                  "x[1..2] < x[2..3]", "1"};
    text_format(out, "sequence 3 of %s; ", PICK(seed, symbols));
    text_format(out, "require %s ", PICK(seed, sides));
    text_format(out, "%s ", PICK(seed, COMPARISONS));
    text_format(out, "%s; ", PICK(seed, sides));
    text_format(out, "require %s", PICK(seed, wholes));
    text_add(out, random_word(seed) % 3 ? "" : "; wrap");
}

static void write_linear(uint64_t *seed, text *out) {
    const char *const parts[] = {"x[i]",
                                 "x[i+1]",
                                 "x[i] + x[i+1]",
                                 "2 * x[i]",
                                 "x[1] - 3 * x[2]",
                                 "abs(x[i] - x[i+1])",
                                 "x[i] / 2",
                                 "max(x[i], n - x[i+1])",
                                 "min(x[i], 4)",
                                 "(x[i] + n) % 3",
                                 "max(x[i], 2 * x[i+1]) % 2",
                                 "sum(x)",
                                 "(x[i] + x[i+1] + 1) % (n + 1)",
                                 "count(0..2)",
                                 "(x[i] if x[i] < x[i+1] else n - x[i])",
                                 "(x[1] > 2) * x[2]",
                                 "abs(x[1] - x[2]) + abs(n - 2 * x[2])",
                                 "i * x[i]",
                                 "n / 2",
                                 "(x[i] in {1, n - 2..n})"};
    const char *const rests[] = {"", "", " + 1", " - 3", " + n", " - n + 5", " + 7"};
    text_format(out, "%s ", PICK(seed, parts));
    text_format(out, "%s ", PICK(seed, COMPARISONS));
    text_add(out, random_word(seed) % 3 ? PICK(seed, parts) : "n");
    text_add(out, PICK(seed, rests));
}

static void write_linear_rules(uint64_t *seed, text *out) {
    const char *const symbols[] = {"0..n",     "0..n",         "1..n",    "-2..n - 3",
                                   "0..n / 2", "-3..-1, 1..n", "n..n + 4"};
    const char *const joins[] = {" or ", " and ", "; require ", "; forbid "};
    const char *const weights[] = {"x[i]", "max(x) - n", "abs(x[1] - 2 * x[2] + 3)", "2 if x[1] > 4 else -1"};
    text_format(out, "sequence %d of ", random_word(seed) % 4 ? 2 : 3);
    text_format(out, "%s; require ", PICK(seed, symbols));
    write_linear(seed, out);
    if (random_word(seed) % 2) {
        text_add(out, PICK(seed, joins));
        write_linear(seed, out);
    }
    if (random_word(seed) % 5 == 0)
        text_format(out, "; weight %s", PICK(seed, weights));
}

static const char *const LOCAL_RULES[] = {"require 1",
                                          "forbid x[i] + x[i+1] == 2",
                                          "require x[1] != x[3]",
                                          "require i % 3 != 1 or x[i] != 1",
                                          "forbid \"11\"",
                                          "wrap"};

static void write_middles(uint64_t *seed, text *out) {
    const char *const lengths[] = {"2 * n", "2 * n + 3", "3 * n - 2"};
    const char *const rules[] = {"require x[n] == 1",
                                 "require x[n + 4] != x[2]",
                                 "require i <= n or x[i] >= x[i+1]",
                                 "require sum(x[1..n]) % 2 == 0",
                                 "require i < n - 2 or i < 19 or x[i] == 0",
                                 "require i > n + 9 or i % 2 == 0 or x[i] == 1",
                                 "require x[n / 2] + x[n] == 1",
                                 "weight 1 + x[n]"};
    text_format(out, "sequence %s of 0..1; ", PICK(seed, lengths));
    text_format(out, "%s; ", PICK(seed, rules));
    text_add(out, PICK(seed, LOCAL_RULES));
}

static void write_totals_against_n(uint64_t *seed, text *out) {
    const char *const totals[] = {"count(1) - n",    "sum(x) - 2 * n",          "count(1) + count(2) - n",
                                  "n - count(0..1)", "count(2) - count(0) - n", "places(x[i] != x[i+1]) - n"};
    text_format(out, "sequence n of 0..2; require %s ", PICK(seed, totals));
    text_format(out, "%s ", PICK(seed, COMPARISONS));
    text_format(out, "%d; ", (int)random_between(seed, -3, 1));
    text_add(out, PICK(seed, LOCAL_RULES));
}

static void write_slides_and_suffixes(uint64_t *seed, text *out) {
    const char *const boards[] = {"n by 2", "2 by n", "n + 1 by 1"};
    const char *const slides[] = {"; piece R attacks rook; piece K attacks wazir; wrap i",
                                  "; piece Q attacks queen; wrap j",
                                  "; piece R attacks rook; piece P; wrap i, j",
                                  " of 0..1; require x[i, j] == 0 or count(1, around(queen)) <= 1",
                                  " of 0..1; require sum(around(rook, ferz)) >= 1",
                                  " of 0..1; wrap i, j; require count(1, around(rook)) != 2"};
    const char *const slices[] = {"x[i..n]", "x[i+2..n]", "x[i-2..n]", "x[i..n-2]", "x[i-1..n-1]"};
    const char *const cells[] = {"x[i]", "x[i+1]", "x[i-1]", "x[i+2]"};
    if (random_word(seed) % 2) {
        text_format(out, "board %s", PICK(seed, boards));
        text_add(out, PICK(seed, slides));
        return;
    }
    text_format(out, "sequence n of 0..1; wrap; require %s == 0 or ", PICK(seed, cells));
    const char *slice = PICK(seed, slices);
    size_t fold = random_word(seed) % 3;
    text_format(out, "%s%s) %s", fold == 2 ? "count(0, " : "sum(", slice,
                fold == 0   ? "% 3 == 1"
                : fold == 1 ? "<= 2"
                            : ">= 2");
}

static void write_ring_matches(uint64_t *seed, text *out) {
    const char *const patterns[] = {"01+", "0.*1", "(01)+1*", "2[01]*", "1 0{2,}"};
    const char *const tests[] = {"== 2", "<= 1", "> 2", "% 2 == 1", "% 3 != 0", "== 0"};
    text_format(out, "sequence n of 0..2; wrap; require matches(\"%s\") ", PICK(seed, patterns));
    text_add(out, PICK(seed, tests));
}

static void write_routes(uint64_t *seed, text *out) {
    const char *const maps[] = {"n by 3; move right, down, (2, -1)",
                                "2 by n; move right, down, (0, 3)",
                                "2 * n by 2; move right, down; blocked at (n, 1)",
                                "3 by 3; move king; steps n",
                                "2 by 3; move wazir; steps n - 3..2 * n - 9",
                                "3 by 2; move right, down; steps 2..n"};
    const char *const rules[] = {"weight 1 + abs(di)", "forbid dj == 1 and i % 3 == 0", "weight j - 2",
                                 "forbid di == 1 and i == 11 and j == 1",
                                 "forbid (i + j) % 4 == 3 and j == 2"};
    text_format(out, "paths %s; ", PICK(seed, maps));
    text_add(out, PICK(seed, rules));
}

static void order_rules(void **unused) {
    (void)unused;
    check_family(write_order_rules, 25, 25, 16);
}

static void linear_rules(void **unused) {
    (void)unused;
    check_family(write_linear_rules, 150, 145, 61);
}

static void cells_that_leave_both_ends(void **unused) {
    (void)unused;
    check_family(write_middles, 40, 38, 1201);
}

static void totals_against_n(void **unused) {
    (void)unused;
    check_family(write_totals_against_n, 25, 25, 90);
}

static void slides_and_suffixes(void **unused) {
    (void)unused;
    check_family(write_slides_and_suffixes, 30, 30, 0);
}

static void matches_on_a_ring(void **unused) {
    (void)unused;
    check_family(write_ring_matches, 12, 12, 40);
}

static void routes(void **unused) {
    (void)unused;
    check_family(write_routes, 40, 32, 300);
}

static void known_orders(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    const struct {
        const char *source_text;
        size_t order, valid_from, far;
    } cases[] = {
        {"sequence 7 of 0..n; forbid x[i] + x[i+1] == n", 8, 8, 50},
        {"sequence 12 of -n..n; require sum(x) == 0", 12, 12, 30},
        {"sequence 8 of 0..n; require abs(x[i] - x[i+1]) <= 2", 2, 15, 60},
        {"sequence 5 of 0..n; require x[i] - 2 * x[i+1] + x[i+2] >= 0", 15, 15, 30},
        {"sequence 6 of -n..n; require x[i] <= x[i+1]; require sum(x) == 0", 13, 13, 25},
        {"sequence 4 of 0..n; require total(abs(x[i] - x[i+1])) == n", 6, 7, 20},
        {"board 2 by 2 of 1..n; blocked at (1, 1); forbid count(x[i, j], around(wazir)) > 0", 4, 4, 15},
        {"graph 5 of 1..n; edge (k, k % 5 + 1) for k in 1..5; forbid x[u] == x[v]", 6, 6, 20},
        {"sequence 3 of gap, 1..n; require x[i] == gap or x[i+1] == gap or x[i] + 2 < x[i+1]", 4, 8, 30},
        {"sequence 3 of -n..n; let h[0] = 0; let h[i] = max(h[i-1] + x[i], 0); require h[i] <= n", 4, 4, 15},
        {"sequence 2 of 1..n; require x[2] - x[1] != 70", 3, 73, 150},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        model *parsed = sample_parse(ctx, cases[k].source_text);
        formula *found = formula_in_n(ctx, parsed);
        assert_done(ctx, found);
        assert_generates(ctx, parsed, found, cases[k].far);
        if (found->order != cases[k].order || found->valid_from != cases[k].valid_from)
            test_abandon("order %zu from %zu for: %s\n", found->order, found->valid_from,
                         cases[k].source_text);
        formula_free(ctx, found);
        model_free(ctx, parsed);
    }
    context_end(ctx);
}

static void refusals_name_the_cause(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    const char *const cases[][2] = {
        {"sequence 2 of 1..n; require x[1] * x[2] <= n", "`x[1] * x[2] <= n` is not linear"},
        {"sequence 2 of 1..n; require x[1] % x[2] == 0", "`x[1] % x[2]` is not linear"},
        {"sequence 2 of 1..n; require gcd(x[1], x[2]) == 1", "is not linear"},
        {"sequence 2 of 1..n; weight 2^x[1]", "is not linear"},
        {"sequence 2 of 1..n * n", "`1..n * n`"},
        {"sequence 2 of 1..n; require x[n - 50] == 1", "`x[n - 50]` changes which cells"},
        {"sequence 2 of 1..n; require any(x[1] == k * k for k in 1..n)", "changes which cells or terms"},
        {"sequence 2 of 1..n; forbid x[1] == k * k for k in 1..n", "changes which cells or rules"},
        {"sequence 2 of 1..n; forbid x[1] == 1 for k in 1..1 if n > 50", "changes which cells or rules"},
        {"board 2 by 2 of 1..n; blocked where i == n - 50", "changes which cells or rules"},
        {"sequence 2 of 1..n; observe x[1] * x[2]", "several outcomes as one"},
        {"sequence 2 of 1..n; require x[1] != 5000", "at most 2000 terms"},
        {"sequence 2 of 1..n; weight x[1] / 2", "whole weights"},
        {"paths n by 2; move right, down; require places(j == 1) % 7 == 0", "adds something up"},
        {"paths n by 2; move right, down; weight 1 / 2", "whole weights"},
        {"paths n by 2; move right, down; forbid di == 1 and i * i == 900", "`i * i`"},
        {"paths n by 2; move wazir; steps n", "grows together"},
        {"paths 2 by 2; move wazir; steps n * n", "is not linear"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        model *parsed = sample_parse(ctx, cases[k][0]);
        assert_null(formula_in_n(ctx, parsed));
        assert_failure(ctx, WAYS_LIMIT, cases[k][1]);
        model_free(ctx, parsed);
    }
    context_end(ctx);
}

/* The twin divides instead, which is not reduced. */
static void polynomials_under_a_remainder(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    const char *const dividends[] = {
        "i * i",    "i * (i + 1) / 2", "(3 - i)^3 / 4 - 5 * i", "2^i + i * i * x[i]", "(i * i / 2) * (i / 3)",
        "3^(i / 2)"};
    const char *const moduli[] = {"7", "12", "m"};
    mpz_t reduced, plain;
    mpz_inits(reduced, plain, NULL);
    for (size_t k = 0; k < COUNT_OF(dividends) * COUNT_OF(moduli); k++) {
        const char *dividend = dividends[k / COUNT_OF(moduli)], *modulus = moduli[k % COUNT_OF(moduli)];
        const char *start = "let m = 5; sequence n of 0..1; forbid \"11\"; forbid x[i] == 0 and";
        text one = {.ctx = ctx}, other = {.ctx = ctx};
        text_format(&one, "%s (%s) %% %s == 1", start, dividend, modulus);
        text_format(&other, "%s (%s) - (%s) / %s * %s == 1", start, dividend, dividend, modulus, modulus);
        model *parsed = sample_parse(ctx, text_string(&one)), *twin = sample_parse(ctx, text_string(&other));
        for (int64_t n = 5; n <= 60; n += 11) {
            count_at(ctx, parsed, n, EXACT, reduced);
            count_at(ctx, twin, n, EXACT, plain);
            assert_int_equal(mpz_cmp(reduced, plain), 0);
        }
        if (*modulus == '7') {
            formula *found = formula_in_n(ctx, parsed);
            assert_done(ctx, found);
            assert_generates(ctx, parsed, found, 500);
            formula_free(ctx, found);
        }
        model_free(ctx, parsed);
        model_free(ctx, twin);
        text_free(&one);
        text_free(&other);
    }
    model *far = sample_parse(ctx, "sequence n of 0..1; forbid i * i % 7 == 0 and x[i] == 1");
    count_at(ctx, far, 7000000000000, 1000003, reduced);
    mpz_set_ui(plain, 1000003);
    mpz_powm_ui(plain, (mpz_t)MPZ_ROINIT_N((mp_limb_t[]){2}, 1), 6000000000000, plain);
    assert_int_equal(mpz_cmp(reduced, plain), 0);
    model_free(ctx, far);
    mpz_clears(reduced, plain, NULL);
    context_end(ctx);
}

/* The second cell takes back some of what the first has added, so the total must not be cut off early. */
static void totals_of_differences_keep_every_outcome(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    model *parsed = sample_parse(ctx, "sequence 4 of 0..n; require total(abs(x[i] - x[i+1])) == n");
    mpz_t count;
    mpz_init(count);
    count_at(ctx, parsed, 12, EXACT, count);
    assert_int_equal(mpz_get_ui(count), 2014); /* by brute force */
    mpz_clear(count);
    model_free(ctx, parsed);
    context_end(ctx);
}

static void write_few_marks(uint64_t *seed, text *out) {
    const char *const sides[] = {"n", "n + 2", "n - 3", "2 * n"};
    const char *const marks[] = {"piece P attacks knight", "piece P attacks king; wrap j",
                                 "tile P = 1 by 3; tile 1 by 1", "piece P attacks (1, n)"};
    text_format(out, "board %s by ", PICK(seed, sides));
    text_format(out, "%s; ", PICK(seed, sides));
    text_format(out, "%s; require count(P) == 2", PICK(seed, marks));
}

static void few_marks_on_a_growing_board(void **unused) {
    (void)unused;
    check_family(write_few_marks, 8, 4, 24);
}

static void any_allocation_may_fail(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    const char *const sources[] = {"sequence 2 of 0..n; require max(x) % 2 == 0 or 2 * x[1] < n + 1",
                                   "sequence 2 * n of 0..1; require x[n] == 1",
                                   "sequence n of 0..1; require count(1) >= n - 1",
                                   "board n by n; piece K attacks king; require count(K) == 1"};
    for (size_t k = 0; k < COUNT_OF(sources); k++) {
        model *parsed = sample_parse(ctx, sources[k]);
        for (long failing = 1, done = false; !done; failing += 1 + failing / 12) {
            ctx->allocations_to_failure = failing;
            formula *found = formula_in_n(ctx, parsed);
            done = ctx->allocations_to_failure > 0;
            ctx->allocations_to_failure = 0;
            if (found)
                assert_generates(ctx, parsed, found, 0);
            else
                assert_failure(ctx, WAYS_LIMIT, "memory");
            formula_free(ctx, found);
        }
        model_free(ctx, parsed);
    }
    context_end(ctx);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_orders),
        cmocka_unit_test(refusals_name_the_cause),
        cmocka_unit_test(order_rules),
        cmocka_unit_test(linear_rules),
        cmocka_unit_test(cells_that_leave_both_ends),
        cmocka_unit_test(totals_against_n),
        cmocka_unit_test(slides_and_suffixes),
        cmocka_unit_test(matches_on_a_ring),
        cmocka_unit_test(routes),
        cmocka_unit_test(few_marks_on_a_growing_board),
        cmocka_unit_test(polynomials_under_a_remainder),
        cmocka_unit_test(totals_of_differences_keep_every_outcome),
        cmocka_unit_test(any_allocation_may_fail),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
