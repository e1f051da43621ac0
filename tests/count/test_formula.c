/* Formulas of whole models: known ones, and random ones against counting term by term. */
#include "count/count.h"
#include "explain/format/formula.h"
#include "support/formula_checks.h"

#include <string.h>

static formula *find(ways_context *ctx, const char *source_text) {
    model *parsed = sample_parse(ctx, source_text);
    formula *found = formula_in_n(ctx, parsed);
    model_free(ctx, parsed);
    return found;
}

static void assert_written(ways_context *ctx, const char *source_text, formula_format format,
                           const char *part) {
    formula *found = find(ctx, source_text);
    assert_done(ctx, found);
    text out = {.ctx = ctx};
    formula_write(found, format, &out);
    if (!strstr(text_string(&out), part))
        test_abandon("%s\nlacks: %s\nin: %s", source_text, part, text_string(&out));
    text_free(&out);
    formula_free(ctx, found);
}

static void known_formulas(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    const char *const cases[][2] = {
        {"sequence n of 0..1; forbid \"11\"; mod 2", "function: (1 + z)/(1 - z - z^2)\n"},
        {"sequence n of 0..1; forbid \"11\"", "growth:      1.61803398874989484820458683436\n"},
        {"sequence n of 0..1", "growth:      2.00000000000000000000000000000\ncapacity:    1.000000000000"},
        {"sequence n of 1..1000", "growth:      1000.00000000000000000000000000\n"},
        {"sequence 40 * n of 0..9", "growth:      10000000000000000000000000000000000000000\n"},
        {"sequence 64 * n of 1..3", "growth:      3433683820292512484657849089280\n"},
        /* It looks like 2^n for a long time, and its rate is just below 2. */
        {"sequence n of 0..1; forbid \"1{110}\"", "for n >= 110\norder:       110\n"},
        {"sequence n of 0..1; forbid \"1{110}\"", "growth:      1.99999999999999999999999999999\n"},
        {"sequence n of 0..1; require count(1) == 2", "function: z^2/(1 - 3*z + 3*z^2 - z^3)\n"
                                                      "growth:      1.00000000000000000000000000000\n"},
        {"sequence n of a, b; require \"^a{90}(b b b)*$\"", "a(n) = a(n-3) for n >= 91\n"},
        {"sequence n of 1..3; require x[i] < x[i+1]", "a(n) = 0 for n >= 4\n"},
        {"sequence n of 1..3; require x[i] < x[i+1]", "function: 1 + 3*z + 3*z^2 + z^3\ngrowth:      0\n"},
        {"sequence n + 1 of 0..1; require x[1] + x[1] == 1", "function: 0\n"},
        {"sequence n of 0..1; require x[40] == 1", "a(n) = 2*a(n-1) for n >= 41\n"},
        {"sequence n of 0..1; require i % 2 == 0 or x[i] == 0", "function: (1 + z)/(1 - 2*z^2)\n"},
        {"sequence n - 3 of 0..1", "for n >= 4\norder:       1\nfirst terms: a(3..12) = 1, 2, 4,"},
        {"let k = 7 - 2 * n; sequence k of 0..1", "function: 128 + 32*z + 8*z^2 + 2*z^3\n"},
        {"board n by 3 - n of 0..1", "function: 1 + 4*z + 4*z^2 + z^3\n"},
        {"board 2 by n; tile 1 by 2", "function: 1/(1 - z - z^2)\n"},
        {"paths n by 2; move right, down", "function: z/(1 - 2*z + z^2)\n"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_written(ctx, cases[k][0], FORMULA_TEXT, cases[k][1]);
    context_end(ctx);
}

static void every_format(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    const char *ring = "sequence n of 1..3; wrap; forbid x[i] == x[i+1]";
    assert_written(ctx, ring, FORMULA_JSON,
                   "\"numerator\": [\"1\", \"-1\", \"4\"],\n  \"denominator\": [\"1\", \"-1\", \"-2\"],\n"
                   "  \"order\": 2,\n  \"valid_from\": 3,\n");
    assert_written(ctx, ring, FORMULA_LATEX, "a_{n} &= a_{n-1} + 2a_{n-2} \\qquad (n \\ge 3) \\\\\n");
    assert_written(ctx, ring, FORMULA_LATEX, "\\frac{1 - z + 4z^{2}}{1 - z - 2z^{2}}");
    assert_written(ctx, ring, FORMULA_MATHEMATICA,
                   "If[n < 3, {1, 0, 6}[[n + 1]], First[LinearRecurrence[{1, 2}, {0, 6}, {n, n} + 1 - 1]]]");
    assert_written(ctx, ring, FORMULA_OEIS, "Offset: 0\nG.f.: (1 - x + 4*x^2)/(1 - x - 2*x^2).\n");
    assert_written(ctx, ring, FORMULA_OEIS, "</a>, signature (1,2).\n");
    assert_written(ctx, "sequence n + 1 of 1..0", FORMULA_JSON,
                   "\"growth\": \"0\",\n  \"capacity\": null\n}");
    context_end(ctx);
}

static void models_without_a_formula_name_the_cause(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    const char *const cases[][2] = {
        {"sequence n of a, b; require count(a) == count(b)", "count(a)"},
        {"sequence n of 0..1; require 2 * count(1) == n", "count(1)"},
        {"sequence n of 0..1; require i * i % n != 1 or x[i] == 0", "test:1:"},
        {"board n by n; tile 1 by 2", "test:1:"},
        {"sequence n of 1..n", "test:1:"},
        {"sequence n of 0..1; require x[1e9] == 1", "test:1:"},
        {"sequence n of 0..1; require x[i] == x[n + 1 - i]", "x[n + 1 - i]"},
        {"sequence 5e6 - n of 0..1", "too long"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        assert_null(find(ctx, cases[k][0]));
        assert_failure(ctx, WAYS_LIMIT, cases[k][1]);
    }
    context_end(ctx);
}

static void random_strip(uint64_t *seed, text *out) {
    const char *const lengths[] = {"n", "n", "n + 2", "2 * n - 3", "3 * n"};
    const char *const shapes[] = {"sequence last of 0..2", "board 2 by last of 0..1",
                                  "board last by 2 of 0..1"};
    const char *const rules[][10] = {
        {"forbid \"012\"", "require \"2 0+ 2\"", "wrap", "forbid x[i] + x[i+2] == 3", "require x[7] != x[2]",
         "require x[last] >= x[1]", "require i % 3 != 1 or x[i] > 0", "require count(1) % 3 == n % 2",
         "require sum(x) <= 4", "require distinct(x) == 2"},
        {"forbid x[i, j] + x[i, j+1] == 2", "wrap j", "wrap i", "blocked where i == 1 and j % 4 == 0",
         "blocked where j == 5", "require count(1) <= 3", "require count(1, around(king)) < 4",
         "forbid x[i, j] > x[i+1, j+1]", "require x[1, last] == 1", "require sum(x) % 2 == 0"},
        {"forbid x[i, j] + x[i+1, j] == 2", "wrap i", "wrap j", "blocked where i % 2 == j % 2 and i > 3",
         "blocked where i == last - 1 and j == 1", "require count(0) >= 5", "require x[3, 2] == x[last, 1]",
         "require count(1, around(wazir)) + x[i, j] > 0", "forbid x[i, 1] < x[i+2, 2]",
         "require sum(x) != 2"}};
    size_t shape = random_word(seed) % COUNT_OF(shapes), first = random_word(seed) % 10;
    size_t second = (first + 1 + random_word(seed) % 9) % 10;
    text_format(out, "let last = %s; %s; %s; %s", lengths[random_word(seed) % COUNT_OF(lengths)],
                shapes[shape], rules[shape][first], rules[shape][second]);
}

/* The series must have the counts of the plain sweep, well past the terms that start it. */
static void assert_generates(ways_context *ctx, const char *source_text, const formula *found) {
    model *parsed = sample_parse(ctx, source_text);
    integers series = formula_series(ctx, found, MIN(found->valid_from, 25) + 12);
    mpz_t count;
    mpz_init(count);
    for (size_t n = 0; n < series.count; n++) {
        problem *question = n < found->first ? NULL : problem_at_n(ctx, parsed, (int64_t)n);
        assert_done(ctx, !question ||
                             count_problem(ctx, question, &(count_options){.method = METHOD_SWEEP}, count));
        if (mpz_cmp(count, series.at[n]) != 0)
            test_abandon("the formula is wrong at n = %zu for: %s", n, source_text);
        problem_free(ctx, question);
    }
    mpz_clear(count);
    integers_free(ctx, &series);
    model_free(ctx, parsed);
}

static void formulas_of_random_strips_generate_their_counts(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    for (uint64_t round = 0, seed = 5; round < 150; round++) {
        text source_text = {.ctx = ctx};
        random_strip(&seed, &source_text);
        formula *found = find(ctx, text_string(&source_text));
        if (!found)
            test_abandon("%s", ctx->message);
        assert_generates(ctx, text_string(&source_text), found);
        formula_free(ctx, found);
        text_free(&source_text);
    }
    context_end(ctx);
}

static void any_allocation_may_fail(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    const char source_text[] = "sequence n - 1 of 0..1; forbid \"11\"; require i % 2 == 0 or x[i] >= x[i+2]";
    model *parsed = model_parse(ctx, "test", source_text, sizeof source_text - 1);
    assert_done(ctx, parsed);
    for (long failing = 1, done = false; !done; failing += 1 + failing / 300) {
        ctx->allocations_to_failure = failing;
        formula *found = formula_find(ctx, parsed, &(binding){0}, 0);
        done = ctx->allocations_to_failure > 0;
        ctx->allocations_to_failure = 0;
        if (found)
            assert_generates(ctx, source_text, found);
        else
            assert_failure(ctx, WAYS_LIMIT, "memory");
        formula_free(ctx, found);
    }
    model_free(ctx, parsed);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_formulas),
        cmocka_unit_test(every_format),
        cmocka_unit_test(models_without_a_formula_name_the_cause),
        cmocka_unit_test(formulas_of_random_strips_generate_their_counts),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
