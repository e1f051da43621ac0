/* The value of each form of expression on one outcome, by the direct evaluator. All were worked out by hand.
 */
#include "support/sample_problem.h"

#include "lang/evaluate/evaluate.h"
#include "lang/tree.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *shape, *input;
    uint32_t symbols[6];
} setting;

static const setting ROW = {
    "sequence 4 of 0..9; input a[3], t[3, 2], s as text, w[2] as text, p[2] as fraction",
    "5 2 7\n1 2\n3 1\n1 2\n3141\n31 abc\n1/3 0.25",
    {3, 1, 4, 1}};
static const setting RING = {"sequence 4 of 0..9; wrap", "", {3, 1, 4, 1}};
static const setting NAMES = {"sequence 3 of \"cba\"; input s as text", "abz", {2, 1, 0}};
static const setting GRID = {"board 2 by 3 of 0..9", "", {1, 2, 3, 4, 5, 6}};
static const setting HOLE = {"board 2 by 3 of 0..9; blocked at (1, 2); wrap j", "", {1, NO_ID, 3, 4, 5, 6}};

/* The goal's value, or else the weight. */
static bool measure(ways_context *ctx, const setting *on, const char *statements, mpq_t result) {
    char written[2000];
    sample_problem opened;
    snprintf(written, sizeof written, "%s; %s", on->shape, statements);
    if (!sample_open(ctx, &opened, written, "", on->input))
        return false;
    bool ok = opened.parsed->goal.expression ? evaluate_goal(ctx, opened.question, on->symbols, result)
                                             : evaluate_weight(ctx, opened.question, on->symbols, result);
    sample_close(ctx, &opened);
    return ok;
}

/* Each has its statements, and then a number or a part of the error. */
static void check_values(const setting *on, const char *const examples[][2], size_t count) {
    CONTEXT_BEGIN();
    mpq_t found;
    mpq_init(found);
    for (size_t k = 0; k < count; k++) {
        char printed[100] = "";
        bool ok = measure(ctx, on, examples[k][0], found);
        gmp_snprintf(printed, sizeof printed, "%Qd", found);
        if (ok ? strcmp(printed, examples[k][1]) != 0
               : examples[k][1][0] < 'a' || !strstr(ctx->message, examples[k][1]))
            test_abandon("%s\nis %s, not %s", examples[k][0], ok ? printed : ctx->message, examples[k][1]);
        context_recover(ctx);
    }
    mpq_clear(found);
    context_end(ctx);
}

#define CHECK_VALUES(on, examples) check_values(&(on), examples, COUNT_OF(examples))

static void a_choice_evaluates_one_side_and_names_both(void **state) {
    (void)state;
    static const char *const examples[][2] = {
        {"maximize 7 if x[1] == 3 else 1 / 0", "7"},
        {"maximize 1 if 0 else 2 if 0 else 3", "3"},
        {"maximize 1 + 1 if 0 or 0 else 2 + 3", "5"},
        {"maximize total(x[i] if i < 4 else x[i+1])", "8"},
        {"maximize x[1] if 1 else x[5]", "does not exist"},
    };
    static const char *const named[][2] = {{"maximize x[1] == (a if x[2] == b else c)", "1"},
                                           {"maximize 1 + (x[1] if 1 else 0)", "named symbol"}};
    CHECK_VALUES(ROW, examples);
    CHECK_VALUES(NAMES, named);
}

static void a_total_runs_over_the_indices_that_it_uses(void **state) {
    (void)state;
    static const char *const row[][2] = {
        {"maximize total(i * x[i])", "21"},
        {"maximize total(x[i] * x[i+1])", "11"},
        {"maximize total(2)", "8"},
        {"maximize total(x[i] * total(i))", "90"},
        {"maximize sum(total(x[i]) + i for i in 1..2)", "21"},
        {"maximize total(9e18 if i < 3 else -9e18)", "0"},
        {"maximize total(9e18)", "overflow"},
    };
    static const char *const ring[][2] = {{"maximize total(x[i] * x[i+1])", "14"}};
    static const char *const grid[][2] = {
        {"maximize total(i)", "3"}, {"maximize total(x[2, j])", "15"}, {"maximize total(1)", "6"}};
    static const char *const hole[][2] = {{"maximize total(x[i, j] * x[i, j+1])", "77"}};
    CHECK_VALUES(ROW, row);
    CHECK_VALUES(RING, ring);
    CHECK_VALUES(GRID, grid);
    CHECK_VALUES(HOLE, hole);
}

static void functions_run_over_for(void **state) {
    (void)state;
    static const char *const examples[][2] = {
        {"maximize sum(x[k] for k in -5..9)", "9"},
        {"maximize sum(x[b] > x[c] for b in 1..4 for c in 1..4 if b < c)", "3"},
        {"maximize total(sum(x[i] for i in 1..i))", "24"},
        {"maximize total(max(x[j] for j in i..4 if j != 3))", "6"},
        {"maximize min(x[k] + k for k in 1..4)", "3"},
        {"maximize product(x[k] + 1 for k in 1..4)", "80"},
        {"maximize xor(x[k] for k in 1..3)", "6"},
        {"maximize distinct(x[k] % 2 for k in 1..4)", "2"},
        {"maximize all(x[k] for k in 1..9) + 2 * any(x[k] == 2 for k in 1..9)", "1"},
        {"maximize any(6 / (2 - k) for k in 1..2)", "1"},
        {"maximize sum(k for k in 1..0) + 2 * product(k for k in 1..0) + 4 * all(0 for k in 1..0)", "6"},
        {"maximize max(x[k] for k in 5..6)", "no terms"},
        {"maximize sum(sum(k * m for m in 1..k) for k in 1..3)", "25"},
        {"maximize sum(c * c for c in a)", "78"},
        {"maximize sum(c for c in a[2..3] if c > 2)", "7"},
        {"maximize total(sum(total(c) for c in t[min(i, 3), 1..2]))", "52"},
        {"maximize sum(x[b] * x[c] for b, c in t)", "18"},
        {"maximize sum(b for b in t)", "5"},
        {"maximize sum(len(u) + (u[2] == 'b') for u in w)", "6"},
        {"maximize sum(count(c, w[2]) for c in 'b'..'z')", "2"},
        {"maximize sum(x[c] for c in {1, 3}) + sum(c for c in s)", "16"},
        {"maximize sum(sum(around(wazir)) for i in 1..2)", "8"},
        {"maximize sum(matches(\"<d>1\") for d in 3..4)", "2"},
        {"let k = sum(c for c in a); maximize k", "14"},
        {"weight c for c in a if c > 2", "35"},
        {"weight x[b] + c for b, c in t", "125"},
    };
    CHECK_VALUES(ROW, examples);
}

static void products_and_xors_fold_slices(void **state) {
    (void)state;
    static const char *const examples[][2] = {
        {"maximize product(x)", "12"},
        {"maximize product(x[3..2]) + product(2, 3, 4)", "25"},
        {"maximize xor(x)", "7"},
        {"maximize xor(1, 2, -1)", "-4"},
        {"maximize product(k for k in 1..100) % 101", "100"},
        {"maximize product(k for k in 1..100) % (100 + x[2])", "overflow"},
        {"maximize product(100 - k for k in 1..100)", "0"},
        {"maximize sum(product(k for k in 1..m - 1) % m for m in {29, 31})", "58"},
        {"maximize product(a) % -9", "-2"},
        {"maximize product(x) % 0", "division by zero"},
    };
    static const char *const ring[][2] = {{"maximize product(x[1..400]) % 11", "1"}};
    CHECK_VALUES(ROW, examples);
    CHECK_VALUES(RING, ring);
}

static void the_input_has_slices(void **state) {
    (void)state;
    static const char *const examples[][2] = {
        {"maximize 1000 * sum(a) + 100 * min(a) + 10 * max(a) + distinct(t)", "14273"},
        {"maximize 100 * len(t) + 10 * len(w[2]) + len(a[2..3])", "332"},
        {"maximize sum(t[2, 1..2]) + 10 * sum(t[1..3, 2])", "54"},
        {"maximize sum(a[9..8]) + sum(a[1..x[1]])", "14"},
        {"maximize sum(a[2..4])", "outside the array"},
        {"maximize w[1, 3] == 1", "outside the array"},
        {"maximize min(a[2..1])", "empty slice"},
        {"maximize w[1, 1] + (w[2, 3] == 'c')", "4"},
        {"maximize 100 * count(1, s) + 10 * count(2..5, a) + count((x[2], 2), t)", "222"},
        {"maximize (2 in a[1..2]) + 2 * (7 in a[1..2])", "1"},
        {"maximize len(p)", "2"},
    };
    CHECK_VALUES(ROW, examples);
}

static void slices_compare_in_dictionary_order(void **state) {
    (void)state;
    static const char *const row[][2] = {
        {"maximize x[1..2] < x[3..4]", "1"},        {"maximize x[4..4] < x[2..3]", "1"},
        {"maximize x[1..2] == w[1]", "1"},          {"maximize x[1..2] != w[2]", "1"},
        {"maximize x[1..2] < w[2]", "no order"},    {"maximize w[1] < s <= x", "1"},
        {"maximize t[1, 1..2] >= t[3, 1..2]", "1"}, {"maximize a < x", "0"},
    };
    static const char *const named[][2] = {{"maximize x[1..1] > x[2..2]", "1"},
                                           {"maximize x[2..3] < s", "1"},
                                           {"maximize s[2..2] < s[1..1]", "0"}};
    static const char *const grid[][2] = {{"maximize total(x[1..2, j] < x[1..2, j+1])", "2"}};
    CHECK_VALUES(ROW, row);
    CHECK_VALUES(NAMES, named);
    CHECK_VALUES(GRID, grid);
}

static void definitions_exist_where_their_cells_do(void **state) {
    (void)state;
    static const char *const row[][2] = {
        {"let d[i] = x[i+1] - x[i]; maximize total(d[i] * d[i+1])", "-15"},
        {"let d[i] = x[i+1] - x[i]; maximize d[4]", "does not exist"},
        {"let c[i] = 1; maximize total(c[i+2])", "2"},
        {"let up[i] = (i + 1) / 2; maximize total(x[up[i]])", "8"},
        {"let h[0] = 2; let h[i] = 10 * h[i-1] + x[i]; maximize h[4]", "23141"},
        {"let h[2] = 7; let h[i] = h[i-1] + x[i]; maximize total(h[i])", "30"},
        {"let f[-1] = 0; let f[0] = 1; let f[i] = f[i-1] + f[i-2] * x[i]; maximize f[4]", "8"},
        {"let e[0] = 1; let e[i] = o[i] + 1; let o[i] = e[i-1] * x[i]; maximize o[4]", "21"},
        {"let h[i] = x[i] + sum(h[k] for k in 1..i - 1); maximize h[4]", "19"},
        {"let h[5] = 9; let h[i] = x[i]; maximize total(h[i+1])", "15"},
        {"let q[0] = 0; let q[i] = q[i-1] + 12 / (x[i] - 4); maximize q[2]", "-16"},
        {"let q[0] = 0; let q[i] = q[i-1] + 12 / (x[i] - 4); maximize q[4]", "division by zero"},
        {"let k = 5; let d[i] = k + x[i]; maximize sum(d[k] for k in 1..2)", "14"},
        {"let d[i] = sum(m * x[i] for m in 1..2); maximize sum(m * d[m] for m in 1..2)", "15"},
        {"let whole = sum(x); let twice = 2 * whole; maximize twice - whole", "9"},
        {"let d = x[i+1] - x[i]; maximize total(abs(d)) + 10 * sum(d for i in 1..2)", "18"},
        {"let ends = x[3..4]; maximize sum(ends)", "5"},
    };
    static const char *const named[][2] = {
        {"let last[0] = c; let last[i] = x[i] if i < 3 else last[i-1]; maximize last[3] == b", "1"}};
    static const char *const ring[][2] = {{"let d[i] = i * x[i+1]; maximize d[4] + 100 * d[6]", "812"}};
    static const char *const grid[][2] = {
        {"let near[i, j] = sum(around(wazir)); maximize near[1, 2] + 100 * total(near[i, j+2])", "1609"}};
    static const char *const hole[][2] = {
        {"let d[i, j] = 10 * i + j; maximize total(d[i, j]) + d[1, 4]", "101"}};
    CHECK_VALUES(ROW, row);
    CHECK_VALUES(NAMES, named);
    CHECK_VALUES(RING, ring);
    CHECK_VALUES(GRID, grid);
    CHECK_VALUES(HOLE, hole);
}

static void a_chain_of_definitions_does_not_multiply_in_size(void **state) {
    (void)state;
    char chain[1800] = "let d0[i] = x[i]; maximize d40[1]";
    for (int k = 1; k <= 40; k++)
        snprintf(chain + strlen(chain), sizeof chain - strlen(chain), "; let d%d[i] = d%d[i] + d%d[i]", k,
                 k - 1, k - 1);
    check_values(&ROW, (const char *const[][2]){{chain, "3298534883328"}}, 1);
}

static void weights_and_averages_are_exact(void **state) {
    (void)state;
    static const char *const examples[][2] = {
        {"", "1"},
        {"weight x[i] / 2; weight 0.1", "3/40"},
        {"weight x[i] + x[i+1]", "100"},
        {"weight x[i] > 1 or x[i+3] == 0", "1"},
        {"weight -sum(x)", "-9"},
        {"average 2^-2 + (1/2)^-3 - 1_0.50", "-9/4"},
        {"average 2^(1/2)", "must be whole"},
        {"average 0^-1", "division by zero"},
        {"average 10^20 * total(9e18)", "3600000000000000000000000000000000000000"},
        {"average abs(min(-1/3, 1/4)) + max(1 / k for k in 2..3)", "5/6"},
        {"average 1/2 if 1/2 else 1/3", "1/3"},
        {"average floor(7 / 2) + 7 / 2 % 2 + gcd(9 / 2, 8) + x[3 / 2] / 2", "19/2"},
        {"average number(x, 1/2)", "29/8"},
        {"average number(x, 10^7)", "3000000100000040000001"},
        {"average p[1] + sum(p) + product(1 - q for q in p)", "17/12"},
        {"average total(1 / x[i]) + places(1 / x[i])", "55/12"},
        {"let h[i] = x[i] / 2; average h[1] + h[3] / 4", "3/2"},
        {"let h[i] = i / 2; average total(h[i])", "4"},
        {"let half = sum(x) / 2; average half + floor(half)", "17/2"},
        {"let half = sum(1 / k for k in 1..2) + x[1]; average half + floor(half)", "17/2"},
        {"maximize sum(x) / 2", "4"},
    };
    CHECK_VALUES(ROW, examples);
}

static void running_sums_agree_with_plain_ones(void **state) {
    (void)state;
    char input[2000] = "";
    for (int k = 0; k < 160; k++)
        snprintf(input + strlen(input), sizeof input - strlen(input), "%d ", k * k % 101 - 50);
    static const char *const examples[][2] = {
        {"maximize sum(sum(a[b..c]) != sum(a[k] for k in b..c) for b in 1..80 for c in 0..80)", "0"},
        {"average sum(abs(sum(a[b..80]) / 3 - sum(a[k] / 3 for k in b..80)) for b in 1..80)", "0"},
        {"maximize sum(sum(t[1..2, b..38]) != sum(t[r, k] for r in 1..2 for k in b..38) for b in 1..40)",
         "0"}};
    check_values(&(setting){"sequence 1 of 0..1; input a[80], t[2, 40]", input, {0}}, examples,
                 COUNT_OF(examples));
}

/* A word is tallied once if it is long and all ASCII, so the second is not. */
static void counts_in_a_long_word_agree_with_plain_ones(void **state) {
    (void)state;
    static const char *const examples[][2] = {
        {"maximize sum(count(c, s) != sum(s[k] == c for k in 1..len(s)) for c in '!'..'~')", "0"},
        {"maximize count('b', s) + 1000 * count('c', s)", "60060"},
        {"maximize count({'a'..'b', 'b', 'z'}, s)", "180"},
        {"maximize count('b', s[1..5]) + count(98, s)", "1"},
        {"maximize count('b', s) - count('b', w)", "59"}};
    for (size_t k = 0; k < 2; k++) {
        char input[400] = "";
        for (size_t length = 0; length < 300; length++)
            input[length] = "abca7"[length % 5];
        snprintf(input + 300, sizeof input - 300, "%s b", k ? "\xC3\xA9" : "");
        check_values(&(setting){"sequence 1 of 0..1; input s as text, w as text", input, {0}}, examples,
                     COUNT_OF(examples));
    }
}

static void a_statistic_is_read_with_the_model(void **state) {
    (void)state;
    static const char model_text[] = "sequence 4 of 0..9; let h[0] = 0; let h[i] = h[i-1] + x[i]";
    static const char *const errors[][2] = {
        {"x[i]", "total(x[i])"}, {"1 +", "--by:1:4"}, {"0.5", "only integers"}};
    CONTEXT_BEGIN();
    sample_problem opened;
    int64_t found;
    assert_done(ctx, sample_open_by(ctx, &opened, model_text, "k=2", "", "h[4] / k + 10 * matches(\"1\")"));
    assert_done(ctx, evaluate_statistic(ctx, opened.question, ROW.symbols, &found));
    assert_int_equal(found, 24);
    sample_close(ctx, &opened);
    for (size_t k = 0; k < COUNT_OF(errors); k++) {
        assert_false(sample_open_by(ctx, &opened, model_text, "", "", errors[k][0]));
        assert_failure(ctx, WAYS_INVALID, errors[k][1]);
    }
    context_end(ctx);
}

static void a_substitution_may_stand_for_i(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    sample_problem opened;
    assert_done(
        ctx, sample_open(ctx, &opened, "input a[3]; sequence 3 of 0..1; require sum(a[2..i])", "", "5 2 7"));
    const expr *sum = opened.parsed->rules.at[0].condition, *culprit;
    substitution row = {sum->operands[0]->operands[1], .stands_for = value_of_integer(3)};
    value found;
    assert_int_equal(problem_evaluate_with(ctx, opened.question, sum, (scope){0}, &row, 1, &found, &culprit),
                     FAULT_NONE);
    assert_int_equal(found.number, 9);
    sample_close(ctx, &opened);
    context_end(ctx);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    static const char statements[] = "let h[0] = 0; let h[i] = h[i-1] + d[i]; let d[i] = x[i]; let m = h[4]; "
                                     "average m * 0.5 + distinct(c for c in a) + (x < a) + sum(p)";
    CONTEXT_BEGIN();
    mpq_t found;
    mpq_init(found);
    for (long failing = 1;; failing++) {
        ctx->allocations_to_failure = failing;
        if (measure(ctx, &ROW, statements, found))
            break;
        assert_failure(ctx, WAYS_LIMIT, "memory");
    }
    assert_int_equal(mpq_cmp_si(found, 109, 12), 0);
    mpq_clear(found);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_choice_evaluates_one_side_and_names_both),
                                       cmocka_unit_test(a_total_runs_over_the_indices_that_it_uses),
                                       cmocka_unit_test(functions_run_over_for),
                                       cmocka_unit_test(products_and_xors_fold_slices),
                                       cmocka_unit_test(the_input_has_slices),
                                       cmocka_unit_test(slices_compare_in_dictionary_order),
                                       cmocka_unit_test(definitions_exist_where_their_cells_do),
                                       cmocka_unit_test(a_chain_of_definitions_does_not_multiply_in_size),
                                       cmocka_unit_test(weights_and_averages_are_exact),
                                       cmocka_unit_test(running_sums_agree_with_plain_ones),
                                       cmocka_unit_test(counts_in_a_long_word_agree_with_plain_ones),
                                       cmocka_unit_test(a_statistic_is_read_with_the_model),
                                       cmocka_unit_test(a_substitution_may_stand_for_i),
                                       cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
