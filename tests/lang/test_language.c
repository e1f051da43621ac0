/* What models mean, judged by the direct evaluator on every outcome. The counts are small enough to work out
 * by hand. */
#include "support/brute.h"
#include "support/sample_problem.h"

#include "lang/evaluate/evaluate.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    uint64_t count;
    const char *model, *arguments, *input;
} example;

static void check_examples(const example *examples, size_t count) {
    CONTEXT_BEGIN();
    for (const example *next = examples; next < examples + count; next++) {
        sample_problem opened;
        uint64_t found;
        if (!sample_open(ctx, &opened, next->model, next->arguments, next->input) ||
            !brute_force(ctx, opened.question, NULL, NULL, &found))
            test_abandon("%s\n%s", next->model, ctx->message);
        if (found != next->count)
            test_abandon("%s\nhas %" PRIu64 " outcomes, not %" PRIu64, next->model, found, next->count);
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

static void text_is_read_as_people_write_it(void **state) {
    (void)state;
    static const example examples[] = {
        {9, "\n;; sequence 2 of a,  # one\n\n b, c;\n", "", ""},
        {3,
         "\xEF\xBB\xBFsequence\xC2\xA0"
         "2 of 0..1\r\nforbid x[1] == 1 and\r  x[2] == 1\r\n\x1A",
         "", ""},
        {2, "sequence 1 of \"#;'\"; forbid x[1] == '''", "", ""},
        {2, "sequence 1 of \"/\\\", '\"'; require x[1] in \"/\\\" and x[1] in {\"\\\", '/'}", "", ""},
        {1, "sequence 1 of \"a\\\", '\"'; forbid \"\\\"|\\\\\"", "", ""},
        {3, "sequence 2 of 쉼, été; forbid x[i] == été and x[i+1] == 쉼", "", ""},
        {2, "sequence 1 of in, out, for, of; require x[1] in {in, for}", "", ""},
        {2, "let max = 1; let let = 2; sequence let of min, sum; require count(sum) == max(max, 0)", "", ""},
        {8, "require top > 0; let top = 2 * k - 1; sequence top of 0, 1; input k", "", "2"},
        {3,
         "let total = 1; let digits = 2; sequence digits of weight, if; require total(x[i] == if) <= total",
         "", ""},
        {4, "sequence 3 of if, else; require (if if x[1] == else else else) == x[2]", "", ""},
        {0, "sequence 1 of", "", ""},
        {1, "sequence 0 of \"\"", "", ""},
    };
    check_examples(examples, COUNT_OF(examples));
}

static void names_resolve_in_their_order(void **state) {
    (void)state;
    static const example examples[] = {
        {3, "let k = 9; sequence 1 of 0..4; forbid x[1] == k for k in 1..2", "", ""},
        {4, "sequence 1 of 0..4; forbid x[1] == k for k in 1..1 for k in k+1..k+1", "", ""},
        {1, "let a = 1; sequence 1 of \"ab\", 1; require x[1] == a", "", ""},
        {1, "sequence 1 of x, i, j; forbid x[1] in {'x', 'i'}", "", ""},
        {50, "sequence n of 'a'..'z'; require count(a) == k", "n=2 k=1", ""},
        {51, "sequence 2 of 'a'..'z'; require count(a) in {k, m}", "k=1 m=2", ""},
        {1, "sequence 1 of \"k\", 5..7; require x[1] == k; require k > 0", "k=6", ""},
        {50, "sequence 2 of 'a'..'z'; let h[0] = 0; let h[i] = h[i-1] + (x[i] == a); require h[2] == k",
         "k=1", ""},
        {17, "let top = 2 * k; let k = 1 / 0; sequence 1 of 0..top", "k=8", ""},
    };
    check_examples(examples, COUNT_OF(examples));
}

static void a_rule_applies_where_its_cells_exist(void **state) {
    (void)state;
    static const example examples[] = {
        {1, "sequence 2 of 0, 1; forbid x[i] == 1 or x[i+2] == 1", "", ""},
        {4, "sequence 2 of 0, 1; require not (x[i] == 1 or x[i+2] == 1)", "", ""},
        {1, "sequence 2 of 0, 1; require (x[i] == 0 and x[i+2] == 0) and x[1] == 0", "", ""},
        {4, "sequence 2 of 0, 1; require x[1] < x[2] < x[3]", "", ""},
        {4, "sequence 2 of 0, 1; require x[i+2] == 1 / (i - i)", "", ""},
        {4, "sequence 2 of 0, 1; require x[1 / (i - 2)] + x[i+1] == 5", "", ""},
        {0, "sequence 2 of 0, 1; require sum(x[7..6]) == 1", "", ""},
        {0, "sequence 0 of 0, 1; require 0", "", ""},
        {1, "sequence 0 of 0, 1; require i < 0", "", ""},
        {2, "sequence 2 of 0, 1; wrap; require sum(x[1..5]) in {2, 3}", "", ""},
        {8, "board 2 by 2 of 0, 1; blocked at (1, 1); require x[1, 1] == 1", "", ""},
        {3, "board 2 by 2 of 0, 1; blocked at (1, 1); require sum(x[1..2, 1..2]) == 2", "", ""},
        {2,
         "board 2 by 2 of 0, 1; blocked at (2, 1); blocked where i == j; blocked at (2, 1); blocked at (3, "
         "2)",
         "", ""},
        {1, "board 0 by 2 of 0, 1; blocked at (1 / 0, 1)", "", ""},
        {8, "board 2 by 2 of 0, 1; require places(x[i, 1] == 1) == 1", "", ""},
        {16, "board 2 by 2 of 0, 1; require places(1) == 4", "", ""},
        {2, "board 2 by 2 of 0, 1; require count(x[i, j], around(wazir)) == 0", "", ""},
        {4, "sequence 2 of 0..2; require 2 / x[i]; forbid x[i] == 0", "", ""},
    };
    check_examples(examples, COUNT_OF(examples));
}

static void totals_are_exact(void **state) {
    (void)state;
    static const example examples[] = {
        {6, "sequence 4 of -9e18, 9e18; require count(9e18) == 2 and sum(x) == 0", "", ""},
        {90, "sequence 2 of 0..9; require 10 <= number(x, 10)", "", ""},
        {11, "sequence 2 of 0..9; require 20 <= number(x, 10) <= 30", "", ""},
        {88, "sequence 2 of 0..9; require number(x, 10) not in {5, 20..30}", "", ""},
        {100, "sequence 2 of 0..9; forbid number(x, 10) in {}", "", ""},
        {14, "sequence 2 of 0..9; require number(x, 10) % -7 == -1", "", ""},
        {1, "sequence 1 of 9, 0; wrap; require number(x[1..60], 10) > 9223372036854775807", "", ""},
        {1, "sequence 1 of 9, 0; wrap; require number(x[1..60], -10) < -9223372036854775808", "", ""},
        {1, "sequence 1 of 1..3; wrap; require number(x[1..61], 10) % 1001 == 2", "", ""},
        {1, "sequence 3 of 9e18, -9e18; require x[1] > 0 and x[2] > 0 and number(x, 1) == 9e18", "", ""},
        {6, "sequence 3 of a, b, c; require distinct(x) == 3", "", ""},
        {2, "sequence 1 of rest, 1..4; require x[1] in 2..3", "", ""},
        {3, "sequence 1 of 'a'..'f'; require x[1] in {'b'..'c', \"ce\"}", "", ""},
    };
    check_examples(examples, COUNT_OF(examples));
}

static void rules_read_the_input(void **state) {
    (void)state;
    static const example examples[] = {
        {2, "input a[3]; sequence 1 of -5..5, b; require x[1] in a", "", "-2 98 3"},
        {2, "input s as text; sequence 1 of 0..60, a, b; require x[1] in s", "", "1a"},
        {2, "input a[3, 2]; sequence 2 of 1..3; require (x[1], x[2]) in a", "", "3 1 1 2 3 1"},
        {3, "input s as text; sequence len(s) of c, b, a; require x < s", "", "bc"},
        {4, "input s as text, t as text; sequence 2 of 0..2; require s <= x < t", "", "02 20"},
        {4, "input w as text; sequence 4 of a, b; require contains(w)", "", "aab"},
        {2, "input w as text; sequence 2 of a, b; wrap; require contains(w)", "", "ababa"},
        {2, "input w[2] as text; sequence 5 of a, b; forbid contains(w)", "", "aa bb"},
        {2, "input m[2, 2]; board 2 by 2 of 0, 1; blocked on \"12\"", "", "1 2 12 1"},
    };
    check_examples(examples, COUNT_OF(examples));
}

static void pieces_and_tiles_fill_boards(void **state) {
    (void)state;
    static const example examples[] = {
        {9, "board 2 by 2; piece a attacks king; piece b attacks queen", "", ""},
        {4, "board 1 by 2; piece pawn", "", ""},
        {3, "board 1 by 3; piece r attacks rook; blocked at (1, 2)", "", ""},
        {1, "board 1 by 2; piece p attacks (0, 9223372036854775806); wrap j", "", ""},
        {3, "board 1 by 2; piece p attacks rook; wrap i, j", "", ""},
        {5, "board 2 by 2; tile \"..#/.##\"; tile 1 by 1; tile 9e18 by 9e18", "", ""},
        {1, "board 1 by 1; tile 1 by 1; tile a = 1 by k for k in 1..0; require count(a) == 0", "", ""},
        {2, "board 2 by 2; tile a = 1 by 2; tile b = 2 by 1; require count(a) == 2", "", ""},
    };
    check_examples(examples, COUNT_OF(examples));
}

static void assert_cells(const cell_list *cells, const char *expected) {
    char listed[200] = "";
    for (size_t k = 0, used = 0; k < cells->count; k++)
        used += (size_t)snprintf(listed + used, sizeof listed - used, "(%" PRId64 ",%" PRId64 ")",
                                 cells->at[k].row, cells->at[k].column);
    assert_string_equal(listed, expected);
}

static void a_verdict_names_the_rule_and_its_cells(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    sample_problem opened;
    verdict result = {0};
    const uint32_t symbols[] = {0, NO_ID, 1, 1, 0, 1};
    assert_done(ctx, sample_open(ctx, &opened,
                                 "board 2 by 3 of 0, 1; wrap j; blocked at (1, 2)\n"
                                 "forbid x[i, j] + sum(x[i+1, j..j+1]) == 3",
                                 "", ""));
    assert_done(ctx, evaluate_outcome(ctx, opened.question, symbols, &result));
    assert_false(result.accepted);
    assert_int_equal(span_line(result.broken), 2);
    assert_cells(&result.cells, "(1,3)(2,1)(2,3)");

    bool applies, holds, faulted;
    const rule *only = result.tested;
    int64_t left_side;
    assert_done(ctx,
                evaluate_part(ctx, opened.question, lowered_of(only->form->condition)->operands[0]->syntax,
                              result.at, symbols, &left_side, &faulted));
    assert_true(left_side == 3 && !faulted);
    for (int64_t column = 1; column <= 3; column++) {
        assert_done(ctx, evaluate_rule_cells(ctx, opened.question, only, 1, column, &applies, &result.cells));
        assert_done(ctx, evaluate_rule_at(ctx, opened.question, only, 1, column, symbols, &holds, &faulted));
        assert_true(applies == (column != 2) && holds == (column != 3) && !faulted);
    }
    sample_close(ctx, &opened);
    LIST_FREE(ctx, &result.cells);
    context_end(ctx);
}

/* evaluate_rule_at keeps nothing from one place to the next. */
static bool holds_everywhere(ways_context *ctx, const problem *question, const uint32_t *symbols) {
    bool holds = true, faulted;
    for (size_t r = 0; r < question->rules.count; r++)
        for (int64_t k = 0; holds && k < question->rows * question->columns; k++)
            assert_done(ctx,
                        evaluate_rule_at(ctx, question, &question->rules.at[r], k / question->columns + 1,
                                         k % question->columns + 1, symbols, &holds, &faulted));
    return holds;
}

static void totals_carried_along_a_long_outcome_are_the_same(void **state) {
    (void)state;
    static const char *const totals[] = {"sum(x[1..i, 1])",
                                         "count(k, x[1..i, 1..2])",
                                         "count(i % 3, x[1..i, 2])",
                                         "distinct(x[1..i, 1..j])",
                                         "max(x[1..i, j]) - min(x[i..40, 1])",
                                         "number(x[1..i, 1..2], 3) % 1009",
                                         "number(x[1..i, 1], i) % 97",
                                         "sum(x[i, 1..j]) + sum(x)",
                                         "places(x[i, j] > places(x[i, 1] == k))",
                                         "sum(x[1..41-i, 1])",
                                         "sum(x[2..i-1, 1..2])",
                                         "count(max(x[1..2, 1]), x[1..i, 1])"};
    enum { CELLS = 80, ROUNDS = 10 };
    CONTEXT_BEGIN();
    verdict result = {0};
    uint64_t seed = 1;
    size_t accepted = 0;
    for (size_t round = 0; round < ROUNDS * COUNT_OF(totals); round++) {
        char written[200];
        uint32_t symbols[CELLS];
        for (size_t k = 0; k < CELLS; k++)
            symbols[k] = k == 9 ? NO_ID : (uint32_t)random_between(&seed, 0, 19);
        snprintf(written, sizeof written,
                 "board 40 by 2 of 0..19; blocked at (5, 2)\n"
                 "forbid (%s + k) %% 4 == 0 and i + j == %d for k in 1..2",
                 totals[round % COUNT_OF(totals)], (int)random_between(&seed, 2, 42));
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, written, "", ""));
        assert_done(ctx, evaluate_outcome(ctx, opened.question, symbols, &result));
        if (result.accepted != holds_everywhere(ctx, opened.question, symbols))
            test_abandon("%s", written);
        accepted += result.accepted;
        sample_close(ctx, &opened);
    }
    assert_in_range(accepted, ROUNDS, ROUNDS * (COUNT_OF(totals) - 1));
    LIST_FREE(ctx, &result.cells);
    context_end(ctx);
}

static void tiles_have_their_ways_round(void **state) {
    (void)state;
    static const example shapes[] = {{8, "\"#./#./##\"", "", ""},
                                     {4, "\"#./#./##\" rotated", "", ""},
                                     {1, "\"#./#./##\" fixed", "", ""},
                                     {4, "\".##/##\"", "", ""},
                                     {2, "\".##/##\" rotated", "", ""},
                                     {1, "\".#/###/.#\"", "", ""},
                                     {2, "2 by 3", "", ""},
                                     {1, "2 by 2", "", ""},
                                     {2, "1 by 2; tile \"./#/#\"", "", ""}};
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(shapes); k++) {
        char written[100];
        sample_problem opened;
        snprintf(written, sizeof written, "board 1e18 by 5; tile %s", shapes[k].model);
        assert_done(ctx, sample_open(ctx, &opened, written, "", ""));
        assert_int_equal(opened.question->tiles.count, shapes[k].count);
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

static void lets_follow_a_changed_parameter(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    sample_problem opened;
    assert_done(ctx,
                sample_open(ctx, &opened, "let b = a + 1; let a = 2 * n; input v[b]; board b by m of 0..a",
                            "n=1 m=4", "7 8 9"));
    const model *parsed = opened.parsed;
    size_t n = model_find_parameter(parsed, "n");
    problem *changed = problem_with(ctx, opened.question, n, 5);
    assert_done(ctx, changed);
    assert_true(changed->rows == 11 && changed->columns == 4 && changed->symbols.count == 11);
    assert_true(model_depends_on(parsed, parsed->rows, n) && !model_depends_on(parsed, parsed->columns, n));
    problem_free(ctx, changed);
    sample_close(ctx, &opened);
    context_end(ctx);
}

static void a_typed_value_is_an_integer_expression(void **state) {
    (void)state;
    static const struct {
        const char *typed;
        int64_t number;
    } values[] = {
        {"1e18", 1000000000000000000},       {"2^3^2", 512},  {"-2^2", -4}, {"1,000,000 + 1_0", 1000010},
        {"-9223372036854775808", INT64_MIN}, {" -7 / 2", -4}, {"0e99", 0},  {"2^63-1", INT64_MAX},
        {"2^63 - 2^3 - 1", INT64_MAX - 8},   {"007", 7}};
    static const char *const refused[] = {"",     "four", "4.5", "1,00", "1,0000",
                                          "1e19", "2^63", "1 2", "1..2", "4#"};
    CONTEXT_BEGIN();
    int64_t number;
    for (size_t k = 0; k < COUNT_OF(values); k++) {
        assert_done(ctx, model_parse_integer(ctx, "n", values[k].typed, &number));
        assert_int_equal(number, values[k].number);
    }
    for (size_t k = 0; k < COUNT_OF(refused); k++) {
        assert_false(model_parse_integer(ctx, "n", refused[k], &number));
        assert_failure(ctx, WAYS_INVALID, "n:1:");
    }
    context_end(ctx);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    static const example examples[] = {
        {3,
         "input a[1, 2]; let k = n; input w[k] as text; sequence 2 of one, \"ab\"; forbid (x[1], x[2]) in a "
         "or "
         "contains(w) or count({one}, around(rook)) == d or \"<'a'>{3}\" for d in 1..1",
         "n=1", "1 2 aa"},
        {2, "board 2 by 2; tile d = 1 by k for k in 2..2; tile \"##/#\"; require count(d) > 0", "", ""},
        {4, "board 2 by 2; piece k attacks king; blocked at (1, 1)", "", ""},
        {2, "input m[2, 2] of \".#\"; paths 2 by 2; move right, down on \".\"", "", "..\n.."}};
    CONTEXT_BEGIN();
    for (const example *next = examples; next < examples + COUNT_OF(examples); next++) {
        uint64_t found = 0;
        for (long failing = 1;; failing++) {
            sample_problem opened;
            ctx->allocations_to_failure = failing;
            bool done = sample_open(ctx, &opened, next->model, next->arguments, next->input) &&
                        brute_force(ctx, opened.question, NULL, NULL, &found);
            sample_close(ctx, &opened);
            context_end(ctx);
            if (done)
                break;
            assert_failure(ctx, WAYS_LIMIT, "memory");
        }
        assert_true(ctx->allocations_to_failure > 0);
        assert_int_equal(found, next->count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(text_is_read_as_people_write_it),
                                       cmocka_unit_test(names_resolve_in_their_order),
                                       cmocka_unit_test(a_rule_applies_where_its_cells_exist),
                                       cmocka_unit_test(totals_are_exact),
                                       cmocka_unit_test(rules_read_the_input),
                                       cmocka_unit_test(pieces_and_tiles_fill_boards),
                                       cmocka_unit_test(a_verdict_names_the_rule_and_its_cells),
                                       cmocka_unit_test(totals_carried_along_a_long_outcome_are_the_same),
                                       cmocka_unit_test(tiles_have_their_ways_round),
                                       cmocka_unit_test(lets_follow_a_changed_parameter),
                                       cmocka_unit_test(a_typed_value_is_an_integer_expression),
                                       cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
