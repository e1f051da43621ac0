/* Values, arrays from memory, statistics and the parts of messages, through ways.h. */
#include "support/asking.h"

#include <stdio.h>
#include <string.h>

static void assert_number(mpz_srcptr number, long expected) {
    assert_true(number && mpz_cmp_si(number, expected) == 0);
}

static void assert_text(ways_context *ctx, ways_value *answer, const char *expected) {
    const char *printed = "";
    assert_done(ctx, !ways_value_text(answer, &printed));
    assert_string_equal(printed ? printed : "(none)", expected ? expected : "(none)");
}

static void assert_answer(ways_context *ctx, ways_query *query, ways_question question,
                          const char *expected) {
    ways_value *answer;
    assert_done(ctx, !ways_answer(query, question, &answer));
    assert_text(ctx, answer, expected);
    ways_value_free(answer);
}

static void a_value_has_a_kind_and_outlives_its_query(void **state) {
    static const struct {
        const char *model;
        ways_value_kind kind;
        long numerator, denominator, digits;
        const char *printed;
    } cases[] = {
        {"", WAYS_VALUE_INTEGER, 4, 1, 0, "4"},
        {"digits 2", WAYS_VALUE_DECIMAL, 400, 100, 2, "4.00"},
        {"weight 1/2", WAYS_VALUE_INTEGER, 2, 1, 0, "2"},
        {"weight -7/8", WAYS_VALUE_FRACTION, -7, 2, 0, "-7/2"},
        {"weight 1/8; mod 7", WAYS_VALUE_INTEGER, 4, 1, 0, "4"},
        {"minimize sum(x) - 20; mod 7", WAYS_VALUE_INTEGER, -20, 1, 0, "-20"},
        {"maximize sum(x); digits 3", WAYS_VALUE_INTEGER, 2, 1, 0, "2"},
        {"average sum(x) == 2; digits 3", WAYS_VALUE_DECIMAL, 250, 1000, 3, "0.250"},
        {"average -x[1] / 50; digits 4", WAYS_VALUE_DECIMAL, -100, 10000, 4, "-0.0100"},
        {"average -25 * x[1]; digits 1", WAYS_VALUE_DECIMAL, -125, 10, 1, "-12.5"},
        {"average 5 * x[1]; digits 0", WAYS_VALUE_DECIMAL, 2, 1, 0, "2"},
        {"average -x[1] / 1000; digits 2", WAYS_VALUE_DECIMAL, 0, 100, 2, "0.00"},
        {"require sum(x) == 3; maximize x[1]", WAYS_VALUE_NONE, 0, 1, 0, NULL},
        {"require sum(x) == 3; maximize x[1]; otherwise -1", WAYS_VALUE_NONE, 0, 1, 0, "-1"},
        {"weight 0; average x[1]; otherwise \"NO\"", WAYS_VALUE_NONE, 0, 1, 0, "NO"},
    };
    (void)state;
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        char written[128];
        asking asked;
        ways_value *answer = NULL;
        snprintf(written, sizeof written, "sequence 2 of 0..1; %s", cases[k].model);
        assert_done(ctx, !asking_open(ctx, &asked, written, NULL, NULL) &&
                             !ways_answer(asked.query, WAYS_SOLVE, &answer));
        asking_close(&asked);
        assert_text(ctx, answer, cases[k].printed);
        assert_int_equal(ways_value_kind_of(answer), cases[k].kind);
        assert_number(ways_value_numerator(answer), cases[k].numerator);
        assert_number(ways_value_denominator(answer), cases[k].denominator);
        assert_int_equal(ways_value_digits(answer), cases[k].digits);
        ways_value_free(answer);
    }
    context_end(ctx);
}

static void a_count_is_whole_or_refused(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    asking asked;
    mpz_t count;
    mpz_init(count);
    assert_done(ctx, !asking_open(ctx, &asked, "sequence 2 of 0..1; weight k / 8; digits 1", "k=-6", NULL) &&
                         !ways_count(asked.query, count));
    assert_number(count, -3);
    assert_answer(ctx, asked.query, WAYS_COUNT, "-3.0");
    assert_done(ctx, !ways_query_set_integer(asked.query, "k", 1));
    assert_int_equal(ways_count(asked.query, count), WAYS_LIMIT);
    assert_failure(ctx, WAYS_LIMIT, "call ways_answer");
    assert_number(count, -3);
    assert_done(ctx, !ways_query_set_modulus(asked.query, 11) && !ways_count(asked.query, count));
    assert_number(count, 6);
    assert_done(ctx, !ways_query_set_digits(asked.query, 3));
    assert_answer(ctx, asked.query, WAYS_COUNT, "0.500");
    assert_int_equal(ways_query_set_digits(asked.query, -1), WAYS_INVALID);
    assert_int_equal(ways_query_set_digits(asked.query, 1000001), WAYS_LIMIT);
    assert_done(ctx, !ways_query_set_modulus(asked.query, WAYS_EXACT));
    assert_answer(ctx, asked.query, WAYS_COUNT, "1/2");
    mpz_clear(count);
    asking_close(&asked);
    context_end(ctx);
}

static bool note_term(void *notes, const ways_term *term) {
    char line[128];
    const char *printed = NULL;
    assert_int_equal(ways_value_text(term->value, &printed), WAYS_OK);
    assert_int_equal(term->count != NULL, ways_value_kind_of(term->value) == WAYS_VALUE_INTEGER);
    int size = snprintf(line, sizeof line, "%ld %s %s;",
                        (long)(term->statistic ? *term->statistic : term->values[0]), printed ? printed : "-",
                        term->outcome ? term->outcome : "-");
    return transcript_write(notes, line, (size_t)size);
}

static void terms_carry_their_outcomes_and_statistics(void **state) {
    static transcript notes;
    (void)state;
    CONTEXT_BEGIN();
    asking asked, sorted;
    assert_done(ctx,
                !asking_open(ctx, &asked, "sequence 3 of 0..1; require sum(x) == k; maximize total(x[i] / i)",
                             "k=3..4", NULL) &&
                    !ways_answer_each(asked.query, WAYS_SHOW, note_term, &notes));
    assert_string_equal(notes.text, "3 1 111;4 - -;");
    asking_close(&asked);

    assert_done(ctx, !asking_open(ctx, &asked, "sequence 2 of 0..1; weight 1/2", NULL, NULL) &&
                         !ways_model_by(ctx, &sorted.model, asked.model, "sum(x) - k"));
    asking_close(&asked);
    notes.size = 0;
    assert_done(ctx, !ways_query_new(ctx, &sorted.query, sorted.model) &&
                         !ways_query_set_integer(sorted.query, "k", 1) &&
                         !ways_answer_each(sorted.query, WAYS_COUNT, note_term, &notes));
    assert_string_equal(notes.text, "-1 1/2 -;0 1 -;1 1/2 -;");
    ways_value *answer;
    assert_int_equal(ways_answer(sorted.query, WAYS_COUNT, &answer), WAYS_INVALID);
    assert_null(answer);
    assert_int_equal(ways_answer_each(sorted.query, WAYS_SOLVE, note_term, &notes), WAYS_INVALID);
    assert_int_equal(ways_count_each(sorted.query, note_term, &notes), WAYS_LIMIT);
    asking_close(&sorted);
    context_end(ctx);
}

static void arrays_come_from_memory(void **state) {
    const int64_t numbers[] = {1, -2, 3, 4, 0, 6}, below[] = {2, -6, 0};
    (void)state;
    CONTEXT_BEGIN();
    asking asked;
    ways_value *answer;
    assert_done(ctx,
                !asking_open(ctx, &asked,
                             "input a[n, 2], p[n] as fraction; sequence n of 1..2; weight a[i, x[i]] * p[i]",
                             NULL, NULL));
    ways_query *query = asked.query;
    assert_done(ctx, !ways_query_set(query, "a", "9 9") && !ways_query_set_array(query, "a", numbers, 2, 2) &&
                         !ways_query_set_fractions(query, "p", numbers, below, 2, 1));
    assert_false(ways_query_needs_input(query));
    assert_answer(ctx, query, WAYS_COUNT, "-7/6");
    assert_done(ctx, !ways_query_set(query, "a", "1 1/2 3"));
    assert_answer(ctx, query, WAYS_COUNT, "5/3");
    assert_done(ctx, !ways_query_set_array(query, "a", numbers, 3, 2));
    assert_int_equal(ways_answer(query, WAYS_COUNT, &answer), WAYS_INVALID);
    assert_failure(ctx, WAYS_INVALID, "this size is 3, but the array given for `p` has 2 values");
    assert_done(ctx, !ways_query_set_array(query, "p", numbers, 3, 1));
    assert_int_equal(ways_query_set_fractions(query, "p", numbers, below, 3, 1), WAYS_INVALID);
    assert_int_equal(ways_query_set_fractions(query, "a", numbers, below, 1, 2), WAYS_INVALID);
    assert_int_equal(ways_query_set_array(query, "p", numbers, 3, 2), WAYS_INVALID);
    assert_int_equal(ways_query_set_array(query, "n", numbers, 1, 1), WAYS_INVALID);
    assert_int_equal(ways_query_set_array(query, "p", numbers, SIZE_MAX / 2, 1), WAYS_LIMIT);
    assert_answer(ctx, query, WAYS_COUNT, "252");
    assert_done(ctx, !ways_query_set_array(query, "a", numbers, 2, 3));
    assert_int_equal(ways_answer(query, WAYS_COUNT, &answer), WAYS_INVALID);
    assert_failure(ctx, WAYS_INVALID, "has 3 columns");
    assert_done(ctx, !ways_query_set_array(query, "a", NULL, 0, 2) &&
                         !ways_query_set_array(query, "p", NULL, 0, 1));
    assert_answer(ctx, query, WAYS_COUNT, "1");
    asking_close(&asked);
    context_end(ctx);
}

static void assert_part(const char *message, ways_part part, const char *expected) {
    size_t size = SIZE_MAX;
    const char *start = ways_message_part(message, part, &size);
    assert_int_equal(size, strlen(expected));
    assert_true(start ? size && memcmp(start, expected, size) == 0 : !size);
}

static void a_message_comes_apart(void **state) {
    static const char written[] = "sequence 2 of 0..1 # é\nrequire summ(x) > 0";
    (void)state;
    CONTEXT_BEGIN();
    ways_model *parsed;
    assert_int_equal(ways_model_parse(ctx, &parsed, "c:1:2:odd", written, strlen(written)), WAYS_INVALID);
    const char *message = ways_message(ctx);
    assert_true(ways_message_line(message) == 2 && ways_message_column(message) == 9);
    assert_part(message, WAYS_PART_FILE, "c:1:2:odd");
    assert_part(message, WAYS_PART_MESSAGE, "there is no function `summ`");
    assert_part(message, WAYS_PART_EXCERPT, "  require summ(x) > 0\n          ^~~~");
    assert_part(message, WAYS_PART_HINT, "did you mean `sum`?");

    message = "error: a:1:2: error: b\n";
    assert_true(ways_message_line(message) == 0 && ways_message_column(message) == 0);
    assert_part(message, WAYS_PART_MESSAGE, "a:1:2: error: b");
    assert_part(message, WAYS_PART_FILE, "");
    assert_part(message, WAYS_PART_HINT, "");
    assert_part("", WAYS_PART_MESSAGE, "");
    context_recover(ctx);
    context_end(ctx);
}

static bool note_count(void *notes, const ways_term *term) {
    char line[64];
    int size = gmp_snprintf(line, sizeof line, "%Zd ", term->count);
    return transcript_write(notes, line, (size_t)size);
}

static void note_counts(ways_context *ctx, const char *written, const char *input, transcript *notes) {
    asking asked;
    assert_done(ctx, !asking_open(ctx, &asked, written, NULL, input) &&
                         !ways_count_each(asked.query, note_count, notes));
    asking_close(&asked);
}

/* One problem serves all the cases, while its symbols grow, shrink, move and vanish. */
static void cases_over_changing_symbols_agree_with_each_alone(void **state) {
    static const char *const ranges[] = {"1..b", "a..b", "a..3", "-b..b"}, *const rules[] = {
                                                                               "require x[i] < x[i+1]",
                                                                               "require sum(x) == a + b",
                                                                               "require distinct(x) == n",
                                                                               "require count(2) == 1",
                                                                               "require max(x) == b - 1",
                                                                               "forbid x[i] % 3 == x[i+1]"};
    static const int cases[][3] = {{2, 1, 0}, {3, 1, 4}, {2, 1, 2}, {3, 1, 6},  {2, 1, 30}, {2, 1, -1},
                                   {3, 1, 5}, {2, 2, 4}, {2, 2, 9}, {3, -2, 1}, {2, 5, 4},  {2, -2, 7},
                                   {2, 1, 1}, {2, 1, 8}, {1, 4, 4}, {3, 1, 4}};
    static transcript all, together, alone;
    (void)state;
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(ranges) * COUNT_OF(rules); k++) {
        char written[128], input[32];
        snprintf(written, sizeof written, "input cases until end; input n, a, b; sequence n of %s; %s",
                 ranges[k % COUNT_OF(ranges)], rules[k / COUNT_OF(ranges)]);
        all.size = together.size = alone.size = 0;
        for (size_t c = 0; c < COUNT_OF(cases); c++) {
            int size = snprintf(input, sizeof input, "%d %d %d\n", cases[c][0], cases[c][1], cases[c][2]);
            assert_true(transcript_write(&all, input, (size_t)size));
            note_counts(ctx, written, input, &alone);
        }
        note_counts(ctx, written, all.text, &together);
        assert_string_equal(together.text, alone.text);
    }
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_has_a_kind_and_outlives_its_query),
        cmocka_unit_test(a_count_is_whole_or_refused),
        cmocka_unit_test(terms_carry_their_outcomes_and_statistics),
        cmocka_unit_test(arrays_come_from_memory),
        cmocka_unit_test(a_message_comes_apart),
        cmocka_unit_test(cases_over_changing_symbols_agree_with_each_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
