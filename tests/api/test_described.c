/* Parameters' forms, strings as data and the pictures of given outcomes, through ways.h. */
#include "support/asking.h"

#include <stdio.h>
#include <string.h>

static void note_parameter(void *user, const ways_parameter *found) {
    char line[128];
    int size = snprintf(line, sizeof line, "%s %c%zu [%s,%s]%s%s%s; ", found->name, "ifcwg"[found->holds],
                        found -> dimensions, found -> sizes[0] ? found -> sizes[0] : "",
                        found->sizes[1] ? found->sizes[1] : "", found->has_default ? " let" : "",
                        found->ragged ? " ragged" : "", found->one_way ? " one way" : "");
    assert_true(transcript_write(user, line, (size_t)size));
}

static void parameters_are_described(void **state) {
    static const char *const cases[][2] = {
        {"input a[n, i]; let k = 2; sequence n of 1..k", "a i2 [n,i] ragged; "},
        {"let k = 2; sequence n of 1..k", "k i0 [,] let; "},
        {"input n, p[n + 1] as fraction; sequence n of 0..1", "p f1 [n + 1,]; "},
        {"input s as text, w[2] as text; sequence 2 of 0..1", "s w0 [,]; w w1 [2,]; "},
        {"input m[2, 3] of \".#\"; paths 2 by 3; move right", "m c2 [2,3]; "},
        {"input g as graph; paths g", "g g0 [,] one way; "},
        {"input g as graph; paths g both ways", "g g0 [,]; "},
    };
    (void)state;
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        asking asked;
        transcript noted = {0};
        assert_done(ctx, !asking_open(ctx, &asked, cases[k][0], NULL, NULL));
        ways_model_parameters(asked.model, note_parameter, &noted);
        assert_non_null(strstr(noted.text, cases[k][1]));
        asking_close(&asked);
    }
    context_end(ctx);
}

static void note_origin(void *user, const ways_parameter *found) {
    const char *origin = found->is_input ? "input " : found->is_idle ? "idle " : "other ";
    assert_true(transcript_write(user, origin, strlen(origin)));
}

static void goals_and_origins_are_told(void **state) {
    static const struct {
        const char *model, *origins;
        ways_goal goal;
    } cases[] = {
        {"let unused = 1; input g as graph; graph g of 0..1", "idle input ", WAYS_GOAL_NONE},
        {"input n; let k = 2; sequence n of k..top; maximize sum(x)", "input other other ",
         WAYS_GOAL_MAXIMIZE},
        {"input a[n]; sequence n of 0..1; minimize total(a[i] * x[i])", "input input ", WAYS_GOAL_MINIMIZE},
        {"sequence n of 0..1; average sum(x)", "other ", WAYS_GOAL_AVERAGE},
    };
    (void)state;
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        asking asked;
        transcript noted = {0};
        assert_done(ctx, !asking_open(ctx, &asked, cases[k].model, NULL, NULL));
        ways_model_parameters(asked.model, note_origin, &noted);
        assert_string_equal(noted.text, cases[k].origins);
        assert_int_equal(ways_model_goal(asked.model), cases[k].goal);
        asking_close(&asked);
    }
    context_end(ctx);
}

static void strings_are_data(void **state) {
    static const char words[] = "input s[m] as text; sequence 0 of 0..1; maximize 10 * m + len(s[m])",
                      row[] = "input s[m] of \"a#\"; sequence m of 0..1",
                      map[] = "input s[r, c] of \"a#\"; sequence r * c of 0..1",
                      ragged[] = "input s[r, i] of \"a#\"; sequence r of 0..1";
    static const struct {
        const char *model, *strings[2];
        size_t count;
        const char *printed; /* or NULL for a refusal */
    } cases[] = {
        {words, {"", "a, b/#"}, 2, "26\n"},
        {words, {"\xff"}, 1, NULL},
        {"input s as text; sequence len(s) of 0..1", {"a b"}, 1, "8\n"},
        {row, {"#a#"}, 1, "8\n"},
        {row, {"a", "a"}, 2, NULL},
        {row, {"A"}, 1, NULL},
        {map, {"#a", "aa"}, 2, "16\n"},
        {map, {NULL}, 0, "1\n"},
        {map, {"#a", "a"}, 2, NULL},
        {map, {"a a"}, 1, NULL},
        {ragged, {"#", "aa"}, 2, "4\n"},
        {ragged, {"a", "a"}, 2, NULL},
        {"input s as graph; graph s of 0..1", {"a/b c", "c d"}, 2, "8\n"},
        {"sequence s of 0..1", {"3"}, 1, NULL},
        {"sequence 3 of 0..1", {"3"}, 1, NULL},
    };
    (void)state;
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        asking asked;
        transcript printed = {0};
        assert_done(ctx, !asking_open(ctx, &asked, cases[k].model, NULL, NULL));
        ways_status status = WAYS_OK;
        for (int time = 0; time < 2; time++) /* the second value replaces the first */
            status = ways_query_set_strings(asked.query, "s", cases[k].strings, cases[k].count);
        if (status == WAYS_OK)
            status = ways_write_answers(asked.query, WAYS_SOLVE, NULL, transcript_write, &printed);
        assert_int_equal(status, cases[k].printed ? WAYS_OK : WAYS_INVALID);
        assert_string_equal(printed.text, cases[k].printed ? cases[k].printed : "");
        asking_close(&asked);
    }
    context_recover(ctx);
    context_end(ctx);
}

static void given_outcomes_are_drawn_as_listed_ones(void **state) {
    static const char *const formats[] = {"text", "json", "grid", "svg"};
    static const char *const typed[] = {"aa/bb", "ab/ab", "too short"};
    (void)state;
    CONTEXT_BEGIN();
    asking asked;
    ways_outcomes *all = NULL;
    assert_done(ctx, !asking_open(ctx, &asked, "board 2 by 2; tile 1 by 2", NULL, NULL) &&
                         !ways_outcomes_new(asked.query, &all));
    for (size_t k = 0; k < COUNT_OF(formats); k++) {
        transcript listed = {0}, given = {0};
        assert_done(ctx, !ways_write_list(asked.query, -1, formats[k], transcript_write, &listed) &&
                             !ways_write_outcomes(all, typed, 2, formats[k], transcript_write, &given));
        assert_string_equal(given.text, listed.text);
        assert_int_equal(ways_write_outcomes(all, typed, 3, formats[k], transcript_write, &given),
                         WAYS_INVALID);
    }
    ways_outcomes_free(all);
    asking_close(&asked);
    context_recover(ctx);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_are_described),
        cmocka_unit_test(goals_and_origins_are_told),
        cmocka_unit_test(strings_are_data),
        cmocka_unit_test(given_outcomes_are_drawn_as_listed_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
