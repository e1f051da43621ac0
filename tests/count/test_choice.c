/* Which method is chosen for typical models. Any method gives the right count, so a poor choice fails no
 * other test. */
#include "count/count.h"
#include "count/solve/solve.h"
#include "support/asking.h"
#include "support/json_walk.h"
#include "support/sample_problem.h"

#include <string.h>

static const struct {
    const char *method, *model;
} CHOICES[] = {
    {"sweep", "sequence 20 of 0..1; forbid \"11\""},
    {"totals", "sequence 2000 of 1, -1; require sum(x[1..i]) >= 0; require sum(x) == 0"},
    {"sweep", "sequence 14 of 0..1; require total(i ^ 7 * x[i]) == 105413504"},
    {"sweep", "sequence 60 of 0..1; require total((1000003 + i * i % 5 / 4 * 999) * x[i]) <= 3e7; mod 1e9+7"},
    {"totals", "sequence 100 of 1..1000; require x[i] < x[i+1]; mod 1e9+7"},
    {"lanes", "sequence 100 of 1..10000; require gcd(x[i], x[i+1]) == 1; mod 1e9+7"},
    {"lanes", "sequence 200 of 0..1; require total(i * x[i]) == 10050"},
    {"sweep", "board 4 by 4; piece a attacks king"},
    {"sweep", "board 30 by 30 of 0..1; require sum(x[i, 1..30]) == 2"},
    {"sweep", "board 9 by 9 of 0..1; require count(x[i, j], around(ferz, (0, 1), (0, -1))) in {0, 2, 3}"},
    {"permutations", "sequence 18 of 1..18; require distinct(x) == 18; forbid x[i] == i"},
    {"subsets", "sequence 20 of 1..20; require distinct(x) == 20; require gcd(x[i], i) == 1; mod 1e9+7"},
    {"split", "board 22 by 22; piece a attacks wazir; mod 1e9+7"},
    {"sweep",
     "sequence 100 of 0..100; require sum(x) <= 7777; require places(x[i] != x[i+1]) > 0; mod 1e9+7"},
    {"split", "board 16 by 16; tile 1 by 2"},
    {"split", "board 12 by 12 of 1..3; forbid x[i,j] == x[i+1,j] or x[i,j] == x[i,j+1]"},
    {"split", "board 14 by 14; wrap i, j; piece a attacks wazir; mod 1e9+7"},
    {"recurrence", "sequence 1e5 of 0..1; forbid \"11\""},
    {"recurrence", "sequence 1e18 of 0..1; forbid \"1{100}\"; mod 1e9"},
    {"recurrence", "board 4 by 1e18; tile 1 by 2; mod 1e9+7"},
    {"recurrence", "board 1e18 by 12; piece a attacks wazir; mod 1e9+7"},
    {"recurrence", "paths 4 by 1e18; move right, down, (1, -1); mod 1e9+7"},
    {"totals", "paths 1e18 by 100; move right, down; mod 1e9+7"},
    {"search", "board 9 by 9; piece q attacks queen; require count(q) == 9"},
    {"search", "board 6 by 6 of 1..6; require distinct(x[i, 1..6]) == 6; require distinct(x[1..6, j]) == 6"},
    {"paths", "paths 1000 by 1000; move right, down; mod 1e9+7"},
    {"paths", "paths 100 by 100; slide right, down"},
};

static void expect_method(size_t k, const char *who, const char *named) {
    if (strcmp(named, CHOICES[k].method) != 0)
        test_abandon("%s %s, not %s, for %s", who, named, CHOICES[k].method, CHOICES[k].model);
}

static void count_takes_the_fitting_method(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(CHOICES); k++) {
        sample_problem opened;
        count_plan plan;
        assert_done(ctx, sample_open(ctx, &opened, CHOICES[k].model, NULL, NULL));
        assert_done(ctx, count_choose(ctx, opened.question,
                                      &(count_options){.modulus = opened.question->modulus}, &plan));
        expect_method(k, "count takes", count_method_name(plan.method));
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

/* Forcing the method shows that it really applies, since it then cannot hand the work to another. */
static void explain_names_it_and_it_applies(void **state) {
    (void)state;
    static transcript data;
    CONTEXT_BEGIN();
    mpz_t chosen, forced;
    mpz_inits(chosen, forced, NULL);
    for (size_t k = 0; k < COUNT_OF(CHOICES); k++) {
        asking asked;
        data.size = 0;
        assert_done(ctx, !asking_open(ctx, &asked, CHOICES[k].model, NULL, NULL) &&
                             !ways_write_explanation(asked.query, "json", transcript_write, &data));
        expect_method(k, "explain names", json_read(json_at(json_at(data.text, "method"), "name")).at);
        assert_done(ctx, !ways_count(asked.query, chosen) &&
                             !ways_query_set_method(asked.query, CHOICES[k].method) &&
                             !ways_count(asked.query, forced));
        assert_true(mpz_cmp(chosen, forced) == 0);
        asking_close(&asked);
    }
    mpz_clears(chosen, forced, NULL);
    context_end(ctx);
}

static count_plan estimate_of(ways_context *ctx, const char *model_text, const char *input) {
    sample_problem opened;
    count_plan plan;
    assert_done(ctx, sample_open(ctx, &opened, model_text, NULL, input));
    const problem *question = opened.question;
    assert_done(
        ctx, solve_choose(ctx, question, &(solve_options){{.modulus = question->modulus}, -1}, true, &plan));
    sample_close(ctx, &opened);
    return plan;
}

static void estimates_are_bounds_where_the_work_is_unknown(void **state) {
    (void)state;
    static const struct {
        bool at_least;
        const char *model, *input;
    } examples[] = {
        {false, "input t cases; input n; sequence n of 0..1; forbid \"11\"", "1 9"},
        {true, "input t cases; input n; sequence n of 0..1; forbid \"11\"", "2 9"},
        {true, "sequence 9 of 0..1; wrap; up to rotation", NULL},
        {true, "paths 90 by 90; move wazir; minimize steps()", NULL},
        {true, "board 1e18 by 18; piece a attacks wazir; mod 1e9+7", NULL},
        {false, "input a[4]; sequence 4 of 0..1; forbid \"11\"; maximize total(a[i] * x[i])", "3 1 4 1"},
        {false, "board 20 by 20; piece q attacks queen; require count(q) == 20", NULL}};
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(examples); k++) {
        count_plan plan = estimate_of(ctx, examples[k].model, examples[k].input);
        if (plan.at_least != examples[k].at_least || !(plan.seconds > 0 && plan.bytes > 0))
            test_abandon("the estimate is of the wrong kind for %s", examples[k].model);
    }
    context_end(ctx);
}

static void estimates_grow_with_the_boxes(void **state) {
    (void)state;
    static const char knapsack[] = "input room; sequence 90 of 0..1; require total(i ^ 3 * x[i]) <= room;"
                                   "maximize total((i ^ 4 + i * i % 7) * x[i])";
    CONTEXT_BEGIN();
    count_plan small = estimate_of(ctx, knapsack, "1000"), large = estimate_of(ctx, knapsack, "4000000");
    assert_true(large.method == METHOD_LANES && !large.at_least);
    assert_true(large.seconds > 5 * small.seconds && large.bytes > 5 * small.bytes);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(count_takes_the_fitting_method),
        cmocka_unit_test(explain_names_it_and_it_applies),
        cmocka_unit_test(estimates_are_bounds_where_the_work_is_unknown),
        cmocka_unit_test(estimates_grow_with_the_boxes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
