/* The text forms and the order, which never change; what the reader forgives; and what check says. */
#include "support/outcome_testing.h"

#include <string.h>

#define HOLE "board 2 by 2 of 0..1; blocked at (1, 2)"
#define DOMINOES "board 2 by 3; tile 1 by 2"
#define COLOURED "board 1 by 3; tile red = 1 by 1; tile blue = 1 by 2"
#define ROUTES "paths 2 by 2; move right, down"

/* Also that each line is read back, with its number as its rank. */
static void assert_list(const char *model_text, const char *expected) {
    CONTEXT_BEGIN();
    trial test = trial_open(ctx, model_text, NULL);
    assert_string_equal(trial_list(&test, 100, SHEET_TEXT), expected);
    char line[200], rank[] = "0";
    for (size_t size; *expected; expected += size + 1, ++*rank) {
        size = strcspn(expected, "\n");
        memcpy(line, expected, size);
        line[size] = '\0';
        assert_string_equal(trial_rank(&test, line), rank);
        assert_string_equal(trial_unrank(&test, rank), line);
    }
    trial_close(&test);
    context_end(ctx);
}

static void symbols_run_together_only_if_all_are_short(void **state) {
    (void)state;
    assert_list("sequence 2 of \"ö0\"", "öö\nö0\n0ö\n00\n");
    assert_list("sequence 2 of 9..10", "9 9\n9 10\n10 9\n10 10\n");
    assert_list("sequence 2 of -1, '-'", "-1 -1\n-1 -\n- -1\n- -\n");
    assert_list("board 2 by 2; piece a attacks king; blocked at (2, 2)",
                "empty empty/empty #\nempty empty/a #\nempty a/empty #\na empty/empty #\n");
}

static void separators_can_be_symbols(void **state) {
    (void)state;
    assert_list("sequence 2 of \" ,\"", "  \n ,\n, \n,,\n");
    assert_list("sequence 2 of ' ', up", "   \n  up\nup  \nup up\n");
    assert_list("board 2 by 1 of \"/#\"", "///\n//#\n#//\n#/#\n");
    assert_list("board 3 by 1 of '#', '/', 10; blocked at (2, 1); require x[1, 1] == x[3, 1]",
                "#/#/#\n//#//\n10/#/10\n");
}

static void no_cells_make_one_outcome_or_none(void **state) {
    (void)state;
    assert_list("sequence 0 of 0..1", "\n");
    assert_list("sequence 0 of 0..1; require count(1) == 1", "");
    assert_list("board 0 by 3; tile 1 by 2", "\n");
    assert_list("board 3 by 0 of 0..1", "//\n");
    assert_list("paths 0 by 3; move right", "");
}

static void tilings_keep_their_form_and_order(void **state) {
    (void)state;
    assert_list("board 3 by 2; tile 1 by 2", "1 1/2 2/3 3\n1 1/2 3/2 3\n1 2/1 2/3 3\n");
    assert_list(DOMINOES, "1 2 3/1 2 3\n1 2 2/1 3 3\n1 1 2/3 3 2\n");
    assert_list(COLOURED, "red:1 red:2 red:3\nred:1 blue:2 blue:2\nblue:1 blue:1 red:2\n");
    assert_list("board 1 by 1; tile z = 1 by 1; tile 1 by 1; tile a = 1 by 1", "z:1\n1\na:1\n");
    assert_list("board 1 by 4; wrap j; tile 1 by 2 fixed", "1 1 2 2\n1 2 2 1\n");
    const char *corners = "1 2/3 #\n1 1/2 #\n1 1/1 #\n1 2/1 #\n";
    assert_list("board 2 by 2; blocked at (2, 2); tile 1 by 1; tile 1 by 2; tile \"##/#.\"", corners);
    assert_list("board 2 by 2; blocked at (2, 2); tile \".#/##\"; tile 2 by 1; tile 1 by 1", corners);
}

static void the_first_of_a_vast_set_needs_no_count(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    trial test = trial_open(ctx, "board 100 by 100; tile 1 by 2", NULL);
    assert_memory_equal(trial_list(&test, 2, SHEET_TEXT), "1 1 2 2 3 3 ", 12);
    trial_close(&test);
    test = trial_open(ctx, "sequence 200 of 0..1; require \"1.{5}1$\"; require x[1] == x[200]", NULL);
    assert_memory_equal(trial_list(&test, 1, SHEET_TEXT), "1000", 4); /* after 2^199 dead ends */
    trial_close(&test);
    context_end(ctx);
}

static void the_reader_forgives_spacing_and_labels(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"sequence 3 of 0..1", " 0, 1\t1 \r\n", "011"},
        {"sequence 2 of up, down", "up,\n down", "up down"},
        {HOLE, "1 # / 0 1", "1#/01"},
        {HOLE, "1#\r\n01\r\n", "1#/01"},
        {DOMINOES, "aab/ccb", "1 1 2/3 3 2"},
        {DOMINOES, "70 x x\n70 9 9", "1 2 2/1 3 3"},
        {"board 1 by 2; tile bar = 1 by 2", "aa", "bar:1 bar:1"},
        {COLOURED, "red:1 blue:1 blue:1", "red:1 blue:2 blue:2"},
        {ROUTES, "( 1, 1 ),(1,2)(2,2) ", "(1,1) (1,2) (2,2)"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        CONTEXT_BEGIN();
        trial test = trial_open(ctx, cases[k][0], NULL);
        assert_done(ctx, trial_read(&test, cases[k][1]) && space_check(test.all, &test.item));
        assert_string_equal(trial_write(&test, &test.item), cases[k][2]);
        trial_close(&test);
        context_end(ctx);
    }
}

/* Each case is a model, an outcome and a part of the message. */
static void assert_refused(const char *const cases[][3], size_t count, ways_status status) {
    for (size_t k = 0; k < count; k++) {
        CONTEXT_BEGIN();
        trial test = trial_open(ctx, cases[k][0], strstr(cases[k][0], "input") ? "bb" : NULL);
        assert_false(trial_read(&test, cases[k][1]) && space_check(test.all, &test.item));
        assert_failure(ctx, status, cases[k][2]);
        trial_close(&test);
        context_end(ctx);
    }
}

static void the_reader_points_at_a_mistake(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"sequence 3 of 0..1", "01", ":1:3: error: this sequence is too short"},
        {"sequence 3 of 0..1", "0110", ":1:4: error: this sequence is too long"},
        {"sequence 3 of 0..1",
         "0\xff"
         "1",
         ":1:2: error: this is not a symbol"},
        {"sequence 2 of up, down", "up dwon", "`up`, `down`"},
        {HOLE, "1#/0", ":1:5: error: row 2 is too short"},
        {HOLE, "1#0/01", ":1:3: error: row 1 is too long"},
        {HOLE, "1#", "too few rows"},
        {HOLE, "1#/01/00", ":1:6: error: there are too many rows"},
        {HOLE, "1#/#1", ":1:4: error: this cell is not blocked"},
        {COLOURED, "red:1 2 2", ":1:7: error: this tile needs its name"},
        {COLOURED, "red:1 green:2 green:2", ":1:7: error: no tile has this name"},
        {ROUTES, "", "expected a cell"},
        {ROUTES, "(1,1) (1 2)", ":1:10: error: expected a cell"},
        {ROUTES, "(1,99999999999999999999)", "does not fit"},
    };
    assert_refused(cases, COUNT_OF(cases), WAYS_INVALID);
}

static void check_names_the_rule_and_the_cells(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"sequence 4 of a, b\n\nforbid x[i] == x[i+1]", "abba", ":3:"},
        {"sequence 4 of a, b; forbid x[i] == x[i+1]", "abba", "for i = 2: x[2] = b, x[3] = b"},
        {"sequence 4 of 0..1; forbid x[i] + x[i+d] == 2 for d in 1..2", "0101", "for d = 2, i = 2: x[2] = 1"},
        {"sequence 20 of 0..1; require sum(x[1..20]) > 0", "00000000000000000000", "x[12] = 0 and 8 more"},
        {"sequence 3 of a, b; forbid x[1] == b or x[i] == x[i+1]", "abb", "for i = 2"},
        {"sequence 3 of a, b; require count(a) == count(b)", "abb", "where count(a) = 1 and count(b) = 2\n"},
        {"sequence 7 of a, b; forbid \"ba+b\"", "abbaabb", "rule: x[3] = b, x[4] = a, x[5] = a, x[6] = b\n"},
        {"sequence 5 of a, b; forbid \"ab$\"", "abaab", "rule: x[4] = a, x[5] = b\n"},
        {"sequence 5 of a, b; wrap; forbid \"bb\"", "baaab", "rule: x[5] = b, x[1] = b\n"},
        {"sequence 4 of a, b; require \"bb\"", "abab", "rule\n"},
        {"input w as text; sequence 5 of a, b; forbid contains(w)", "ababb", "rule: x[4] = b, x[5] = b\n"},
        {"board 2 by 2; piece king attacks king", "king empty/empty king", "x[1,1] = king, x[2,2] = king"},
        {HOLE, "00/00", "fills (1,2), which is blocked"},
        {DOMINOES, "aab/abc", "no tile has the shape of these cells: (1,1), (1,2), (2,1)"},
        {DOMINOES, "abc/bac", "(1,1), (2,2)"},
        {COLOURED, "red:1 red:1 red:2", "no tile named `red`"},
        {COLOURED "; require count(blue) == 1", "red:1 red:2 red:3", "where count(blue) = 0"},
        {ROUTES, "(1,1) (2,2)", "(2,2)"},
    };
    assert_refused(cases, COUNT_OF(cases), WAYS_REJECTED);
}

static void sizes_and_ranks_out_of_range_are_refused(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, "board 1e18 by 1e18 of 0..1", NULL, NULL));
    assert_null(space_new(ctx, opened.question));
    assert_failure(ctx, WAYS_LIMIT, "too large");
    sample_close(ctx, &opened);
    trial test = trial_open(ctx, "sequence 100 of 0..9", NULL);
    mpz_t rank;
    size_t done;
    mpz_init_set_si(rank, -1);
    assert_false(space_unrank(test.all, rank, 1, &test.item, &done));
    assert_failure(ctx, WAYS_INVALID, "negative");
    mpz_ui_pow_ui(rank, 10, 100);
    assert_false(space_unrank(test.all, rank, 1, &test.item, &done));
    assert_failure(ctx, WAYS_LIMIT, "(101 digits)");
    mpz_sub_ui(rank, rank, 1);
    assert_done(ctx, space_unrank(test.all, rank, 1, &test.item, &done));
    assert_int_equal(strspn(trial_write(&test, &test.item), "9"), 100);
    mpz_clear(rank);
    trial_close(&test);
    context_end(ctx);
}

/* The quotient by a count is guessed from the leading limbs, which is hardest next to a multiple. */
static void free_digits_spell_their_rank(void **state) {
    (void)state;
    enum { LENGTH = 70 };
    CONTEXT_BEGIN();
    trial test = trial_open(ctx, "sequence 70 of 0..9", NULL);
    char digits[LENGTH + 1] = "";
    for (size_t at = 0; at < LENGTH; at++)
        for (int variant = 0; variant < 20; variant++) {
            memset(digits, '0', at);
            memset(digits + at, variant < 10 ? '0' : '9', LENGTH - at);
            digits[at] = (char)('0' + variant % 10);
            assert_string_equal(trial_unrank(&test, digits), digits);
        }
    trial_close(&test);
    context_end(ctx);
}

static void a_drawing_holds_no_control_character(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    trial test = trial_open(ctx, "sequence 2 of \"\t<\"", NULL);
    assert_non_null(strstr(trial_draw(&test, "\t<", SHEET_GRID), "│ ␉  < │"));
    assert_non_null(strstr(trial_draw(&test, "\t<", SHEET_SVG), ">␉</text>"));
    trial_close(&test);
    context_end(ctx);
}

static bool draw_in_every_format(space *all, const outcome *item, text *out) {
    bool done = true;
    for (sheet_format format = SHEET_TEXT; done && format <= SHEET_SVG; format++) {
        sheet *page = sheet_new(all, format, out);
        done = page && sheet_add(page, item) && sheet_end(page);
        sheet_free(page);
    }
    return done;
}

static bool do_everything(ways_context *ctx, const problem *question) {
    space *all = space_new(ctx, question);
    outcome item = {0};
    text out = {.ctx = ctx};
    mpz_t rank;
    size_t ranked;
    bool found;
    mpz_init(rank);
    bool done = all && space_next(all, &item, &found) && space_sample(all, 1, 0, 1, &item) &&
                space_write(all, &item, &out) &&
                space_read(all, &(source){.name = "", .text = out.at, .size = out.count}, &item) &&
                space_check(all, &item) && space_rank(all, &item, 1, rank, &ranked) &&
                draw_in_every_format(all, &item, &out);
    mpz_clear(rank);
    text_free(&out);
    outcome_free(ctx, &item);
    space_free(all);
    return done;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    static const char *const models[] = {"sequence 5 of up, down; require x[1] != x[5]; require x[5] == up",
                                         HOLE,
                                         "board 3 by 3; piece king attacks king",
                                         COLOURED,
                                         DOMINOES,
                                         ROUTES};
    for (size_t k = 0; k < COUNT_OF(models); k++) {
        CONTEXT_BEGIN();
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, models[k], NULL, NULL));
        for (long failing = 1;; failing++) {
            ctx->allocations_to_failure = failing;
            if (do_everything(ctx, opened.question))
                break;
            assert_failure(ctx, WAYS_LIMIT, "memory");
        }
        assert_true(ctx->allocations_to_failure > 0);
        sample_close(ctx, &opened);
        context_end(ctx);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symbols_run_together_only_if_all_are_short),
        cmocka_unit_test(separators_can_be_symbols),
        cmocka_unit_test(no_cells_make_one_outcome_or_none),
        cmocka_unit_test(tilings_keep_their_form_and_order),
        cmocka_unit_test(the_first_of_a_vast_set_needs_no_count),
        cmocka_unit_test(the_reader_forgives_spacing_and_labels),
        cmocka_unit_test(the_reader_points_at_a_mistake),
        cmocka_unit_test(check_names_the_rule_and_the_cells),
        cmocka_unit_test(sizes_and_ranks_out_of_range_are_refused),
        cmocka_unit_test(free_digits_spell_their_rank),
        cmocka_unit_test(a_drawing_holds_no_control_character),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
