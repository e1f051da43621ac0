/* The split frontier under best scores and weights, against the plain sweep. */
#include "kernel/isa.h"
#include "support/notebook.h"
#include "support/random_model.h"
#include "support/split_checks.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SQUARES "piece a attacks wazir"
#define KINGS "piece a attacks king"

static measure measure_for(const problem *question, measure_kind kind, uint64_t modulus) {
    measure how = {kind, modulus, .cap = INT64_MAX, .minimizes = question->model->goal.kind == GOAL_MINIMIZE};
    how.duties.score = measure_has_best(&how);
    how.duties.weights = kind != MEASURE_BEST;
    how.forks_sums = how.duties.averaged = !how.duties.score && question->model->goal.kind == GOAL_AVERAGE;
    return how;
}

static bool split_under(ways_context *ctx, const problem *question, measure how, bool by_columns,
                        ledger *book, split_tactics *tactics, measured *found) {
    count_plan plan = {.by_columns = by_columns};
    measured_reset(found);
    return split_count_by(ctx, question, &(count_options){how.modulus, METHOD_SPLIT, book}, &how, &plan,
                          tactics, found);
}

/* Floats are held against the exact sum. */
static void sweep_under(ways_context *ctx, const problem *question, measure how, measured *expected) {
    how.kind = how.kind == MEASURE_WEIGHT_FLOAT ? MEASURE_WEIGHT_EXACT : how.kind;
    assert_done(ctx,
                count_under(ctx, question, &(count_options){how.modulus, METHOD_SWEEP, NULL}, how, expected));
}

static void assert_same_measure(const measured *found, const measured *expected, const char *what) {
    if (found->reached != expected->reached || found->best != expected->best)
        test_abandon("%s: the best is %lld, and not %lld", what, (long long)found->best,
                     (long long)expected->best);
    if (mpq_sgn(found->error) < 0)
        return;
    mpq_t gap;
    mpq_init(gap);
    mpq_set(gap, expected->sum);
    (found->exponent < 0 ? mpq_mul_2exp : mpq_div_2exp)(gap, gap,
                                                        (mp_bitcnt_t)llabs((long long)found->exponent));
    mpq_sub(gap, gap, found->sum);
    mpq_abs(gap, gap);
    if (mpq_cmp(gap, found->error) > 0)
        test_abandon("%s: the sum is %g, and not %g", what, mpq_get_d(found->sum), mpq_get_d(expected->sum));
    mpq_clear(gap);
    assert_true(mpq_get_d(found->error) <= 1e-10 * fabs(mpq_get_d(found->sum)));
}

typedef struct {
    bool done, proved, mirrored, unrolled;
    size_t score_bytes;
} findings;

/* Both ways round, with every shortcut and with none. */
static findings check_problem(ways_context *ctx, const problem *question, measure how, const char *what) {
    measured expected, found;
    measured_init(&expected);
    measured_init(&found);
    findings seen = {.done = true, .proved = true};
    for (int round = 0; seen.done && round < 4; round++) {
        split_tactics tactics = {round < 2 ? SHORTCUTS_ALL : SHORTCUTS_NONE, .keeps_no_programs = round == 3};
        seen.done = split_under(ctx, question, how, round % 2, NULL, &tactics, &found);
        assert_done(ctx, seen.done || tactics.obstacle);
        if (seen.done && round == 0)
            sweep_under(ctx, question, how, &expected);
        if (seen.done)
            assert_same_measure(&found, &expected, what);
        seen.proved &= mpq_sgn(found.error) >= 0;
        seen.mirrored |= tactics.mirrored;
        seen.unrolled |= tactics.unrolled;
        seen.score_bytes = MAX(seen.score_bytes, tactics.score_bytes);
    }
    measured_clear(&expected);
    measured_clear(&found);
    return seen;
}

static findings check_text(ways_context *ctx, const char *model_text, const char *input, measure_kind kind,
                           uint64_t modulus) {
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, model_text, NULL, input));
    findings seen =
        check_problem(ctx, opened.question, measure_for(opened.question, kind, modulus), model_text);
    sample_close(ctx, &opened);
    return seen;
}

static const struct {
    measure_kind kind;
    uint64_t modulus;
} BESTS[] = {{MEASURE_BEST, EXACT},
             {MEASURE_BEST_WEIGHT, EXACT},
             {MEASURE_BEST_WEIGHT, 1U << 31},
             {MEASURE_BEST_WEIGHT, INT64_MAX}},
  SUMS[] = {{MEASURE_WEIGHT_EXACT, EXACT},
            {MEASURE_WEIGHT_FLOAT, EXACT},
            {MEASURE_WEIGHT_RESIDUE, 1000000007},
            {MEASURE_WEIGHT_RESIDUE, 2305843009213693951}};

static void random_boards_agree_with_the_sweep(void **unused) {
    (void)unused;
    static const goal_kind goals[] = {GOAL_MAXIMIZE, GOAL_MINIMIZE, GOAL_NONE, GOAL_AVERAGE};
    CONTEXT_BEGIN();
    int done = 0, tried = 0;
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(300); seed++, tried++) {
        uint64_t draw = seed;
        bool best = seed % 4 < 2;
        random_options wanted = {FAMILIES_OF_BOARDS, .local = true, .wider = seed % 3 == 0, .weights = !best,
                                 .goal = goals[seed % 4]};
        wanted.rows = random_between(&draw, 2, 4);
        wanted.columns = random_between(&draw, 2, 3);
        random_model made;
        sample_problem opened = random_model_draw(ctx, &made, seed, wanted);
        size_t way = random_word(&draw) % COUNT_OF(BESTS);
        measure how =
            measure_for(opened.question, (best ? BESTS : SUMS)[way].kind, (best ? BESTS : SUMS)[way].modulus);
        done += check_problem(ctx, opened.question, how, random_model_command(&made)).done;
        sample_close(ctx, &opened);
    }
    assert_true(done > tried * 3 / 4);
    context_end(ctx);
}

static void shortcuts_are_taken_where_prices_keep_them(void **unused) {
    (void)unused;
    static const struct {
        const char *text;
        split_crossing expected;
    } cases[] = {
        {"board 9 by 10; " KINGS "; maximize count(a)", MIRRORED},
        {"board 7 by 6; " SQUARES "; piece b attacks ferz; maximize 3 * count(a) - count(b) * 2", MIRRORED},
        {"board 5 by 6 of 2..4; forbid x[i,j] == x[i+1,j]; forbid x[i,j] == x[i,j+1]; minimize sum(x)",
         MIRRORED},
        {"board 6 by 5 of 0..2; forbid x[i,j] == x[i+1,j]; maximize total(x[i,j] == 1)", MIRRORED},
        {"board 5 by 5 of 0, 1; require x[i,j] == 1 or count(1, around(wazir)) > 0; minimize sum(x)",
         MIRRORED},
        {"board 7 by 8; tile s = k by k for k in 1..3; minimize count(s)", MIRRORED},
        {"board 7 by 7; tile d = 1 by 2; maximize count(d)", MIRRORED},
        {"board 9 by 9; " SQUARES "; blocked where abs(i - 5) == abs(j - 5); maximize count(a)", MIRRORED},
        {"board 7 by 7; wrap i, j; " KINGS "; maximize count(a)", UNROLLED},
        {"board 9 by 8; " KINGS "; weight (-2/3)^count(a)", MIRRORED},
        {"board 8 by 9; " SQUARES "; weight 0.3 if x[i,j] == a else 0.7", MIRRORED},
        {"board 6 by 7; tile s = 1 by 1; tile 1 by 2; weight 5^count(s)", MIRRORED},
        {"board 7 by 6; wrap i, j; " SQUARES "; weight 3 if x[i,j] == a else 1/2", UNROLLED},
        {"board 7 by 7; " KINGS "; maximize count(a) + 5", STRAIGHT},
        {"board 6 by 6; " KINGS "; maximize count(a) % 7", STRAIGHT},
        {"board 6 by 6; " KINGS "; maximize count(a, x[1..2, 1..6])", STRAIGHT},
        {"board 8 by 8; " KINGS "; maximize total(i * (x[i,j] == a))", STRAIGHT},
        {"board 8 by 8; " KINGS "; blocked at (2, 3); minimize -count(a)", STRAIGHT},
        {"board 6 by 6; " KINGS "; require count(a) == 5; minimize total(i * j * (x[i,j] == a))", STRAIGHT},
        {"board 5 by 5; wrap i, j; " SQUARES "; maximize total(i * (x[i,j] == a))", STRAIGHT},
        {"board 6 by 6; wrap j; tile d = 1 by 2; tile 1 by 1; blocked at (1, 1); maximize count(d)",
         STRAIGHT},
        {"board 7 by 7; " SQUARES "; weight i / j if x[i,j] == a else 1", STRAIGHT},
        {"board 7 by 7; " SQUARES "; weight 2^count(a); weight 3", STRAIGHT},
        {"board 7 by 7; " SQUARES "; average count(a)", STRAIGHT},
        {"board 4 by 4 of -1, 1; wrap i, j; weight 2^(x[i,j] * x[i,j+1]); weight 2^(x[i,j] * x[i+1,j])",
         STRAIGHT},
    };
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        for (size_t way = 0; way < COUNT_OF(BESTS); way++) {
            bool best = strstr(cases[k].text, "imize");
            findings seen = check_text(ctx, cases[k].text, NULL, (best ? BESTS : SUMS)[way].kind,
                                       (best ? BESTS : SUMS)[way].modulus);
            if (!seen.done || seen.mirrored != (cases[k].expected == MIRRORED) ||
                seen.unrolled != (cases[k].expected == UNROLLED))
                test_abandon("%s: done %d, mirrored %d, unrolled %d", cases[k].text, seen.done, seen.mirrored,
                             seen.unrolled);
            assert_true(seen.proved || strstr(cases[k].text, "(-2/3)"));
        }
    context_end(ctx);
}

static size_t score_bytes(ways_context *ctx, const char *model_text, bool by_columns) {
    sample_problem opened;
    measured expected, found;
    measured_init(&expected);
    measured_init(&found);
    split_tactics tactics = {.shortcuts = SHORTCUTS_ALL};
    assert_done(ctx, sample_open(ctx, &opened, model_text, NULL, NULL));
    measure how = measure_for(opened.question, MEASURE_BEST, EXACT);
    assert_done(ctx, split_under(ctx, opened.question, how, by_columns, NULL, &tactics, &found));
    sweep_under(ctx, opened.question, how, &expected);
    assert_same_measure(&found, &expected, model_text);
    sample_close(ctx, &opened);
    measured_clear(&expected);
    measured_clear(&found);
    return tactics.score_bytes;
}

/* Here the states drift apart line by line, and the one that falls furthest behind wins in the end. */
#define DRIFTING(lines)                                                                                      \
    "board " lines " by 2 of 0, 1; require x[i,j] == x[i+1,j]; require x[" lines ",1] == 0; maximize sum(x)"

/* The first board loses far more than a byte holds, but its states stay close together. */
static void scores_take_the_narrowest_lanes_that_hold_them(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    assert_int_equal(score_bytes(ctx, "board 900 by 6; " KINGS "; maximize count(a)", false), 1);
    assert_int_equal(score_bytes(ctx, "board 6 by 900; " KINGS "; maximize count(a)", true), 1);
    assert_int_equal(score_bytes(ctx, DRIFTING("120"), false), 1);
    assert_int_equal(score_bytes(ctx, DRIFTING("300"), false), 2);
    assert_int_equal(score_bytes(ctx, DRIFTING("300") " * 1000", false), 4);
    assert_int_equal(score_bytes(ctx, "board 9 by 12; " KINGS "; minimize count(a) * -1000000000", false), 8);
    assert_int_equal(score_bytes(ctx, "board 7 by 7; wrap i, j; " KINGS "; maximize count(a) * 100", false),
                     2);
    assert_false(
        check_text(ctx, "board 4 by 4; " KINGS "; maximize count(a) * 2^30", NULL, MEASURE_BEST, EXACT).done);
    context_end(ctx);
}

static void scores_and_weights_may_come_from_the_input(void **unused) {
    (void)unused;
    static const int64_t sizes[] = {3, 40, 5000, 1000000000};
    CONTEXT_BEGIN();
    uint64_t draw = 1;
    for (size_t k = 0; k < COUNT_OF(sizes); k++) {
        char input[2000];
        for (size_t cell_index = 0, length = 0; cell_index < 8 * 9; cell_index++)
            length += (size_t)sprintf(input + length, "%lld ",
                                      (long long)random_between(&draw, -sizes[k], sizes[k]));
#define SCORED                                                                                               \
    "input s[8, 9]; board 8 by 9 of 0, 1; forbid x[i,j] + x[i+1,j] == 2; forbid x[i,j] + x[i,j+1] == 2;"
        assert_true(
            check_text(ctx, SCORED "maximize total(s[i,j] * x[i,j])", input, MEASURE_BEST, EXACT).done);
        assert_true(check_text(ctx, SCORED "blocked where s[i,j] % 5 == 0; minimize total(s[i,j] * x[i,j])",
                               input, MEASURE_BEST, EXACT)
                        .done);
        assert_true(check_text(ctx, SCORED "weight s[i,j] / 7 if x[i,j] == 1 else 1", input,
                               MEASURE_WEIGHT_EXACT, EXACT)
                        .done);
    }
    context_end(ctx);
}

static void small_boards_are_solved_by_their_plan(void **unused) {
    (void)unused;
    static const char *const pieces[] = {KINGS,
                                         "piece a attacks (0, 1), (-1, -1), (-1, 1)",
                                         (SQUARES "; piece b attacks (0, 2)"),
                                         ("wrap j; " SQUARES),
                                         "tile a = 1 by 2; tile 1 by 1",
                                         "piece a attacks rook"};
    static const char *const goals[] = {"maximize count(a)", "weight (2/3)^count(a)",
                                        "minimize count(a) * -700"};
    CONTEXT_BEGIN();
    measured expected, found;
    measured_init(&expected);
    measured_init(&found);
    size_t finished = 0, tried = 0;
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(36); seed++, tried++) {
        char model_text[200];
        uint64_t draw = seed;
        snprintf(model_text, sizeof model_text,
                 "board %d by 8; %s; blocked where (i * i * %d + j * j * j) %% 11 < %d; %s",
                 (int)random_between(&draw, 8, 10), pieces[seed % COUNT_OF(pieces)],
                 (int)random_between(&draw, 1, 10), (int)random_between(&draw, 0, 6),
                 goals[seed / COUNT_OF(pieces) % COUNT_OF(goals)]);
        sample_problem opened;
        count_plan plan;
        count_options options = {EXACT, METHOD_AUTO, NULL};
        assert_done(ctx, sample_open(ctx, &opened, model_text, NULL, NULL));
        measure how = measure_for(
            opened.question, strstr(model_text, "imize") ? MEASURE_BEST_WEIGHT : MEASURE_WEIGHT_EXACT, EXACT);
        assert_done(ctx, count_choose_under(ctx, opened.question, &options, how, &plan) &&
                             count_under(ctx, opened.question, &options, how, &found));
        sweep_under(ctx, opened.question, how, &expected);
        assert_same_measure(&found, &expected, model_text);
        finished += plan.method == METHOD_SPLIT && plan.finished;
        sample_close(ctx, &opened);
    }
    assert_true(finished > tried / 2);
    measured_clear(&expected);
    measured_clear(&found);
    context_end(ctx);
}

/* The first two sums lie far outside the range of a double. In the third, two states are that far apart. */
static void doubles_keep_their_bound_or_give_none(void **unused) {
    (void)unused;
    sample_problem opened;
    measured expected, found;
    measured_init(&expected);
    measured_init(&found);
    static const char *const texts[] = {
        "board 90 by 4; " SQUARES "; weight 1000^count(a)",
        "board 90 by 4; " SQUARES "; blocked at (1, 1); weight 1/1000 if x[i,j] == a else 1/999",
        "board 200 by 2 of 0, 1; require x[i,j] == x[i+1,j]; require x[200,j] == 0; weight 1000^sum(x)"};
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        assert_done(ctx, sample_open(ctx, &opened, texts[k], NULL, NULL));
        measure how = measure_for(opened.question, MEASURE_WEIGHT_FLOAT, EXACT);
        assert_done(ctx, split_under(ctx, opened.question, how, false, NULL,
                                     &(split_tactics){.shortcuts = SHORTCUTS_ALL}, &found));
        sweep_under(ctx, opened.question, how, &expected);
        assert_same_measure(&found, &expected, texts[k]);
        assert_int_equal(mpq_sgn(found.error), k < 2 ? 1 : -1);
        sample_close(ctx, &opened);
    }
    assert_false(
        check_text(ctx, "board 4 by 4; " SQUARES "; weight (1/2)^count(a)", NULL, MEASURE_WEIGHT_RESIDUE, 6)
            .done);
    measured_clear(&expected);
    measured_clear(&found);
    context_end(ctx);
}

/* OEIS A018807, and the most kings on a torus. The first is large enough for threads to share the panels. */
static void kernels_and_threads_agree(void **unused) {
    (void)unused;
    static const struct {
        const char *text;
        measure_kind kind;
        int64_t best;
        const char *ways;
    } known[] = {{"board 23 by 23; " KINGS "; maximize count(a)", MEASURE_BEST, 144, "0"},
                 {"board 12 by 12; " KINGS "; maximize count(a)", MEASURE_BEST_WEIGHT, 36, "5109144543"},
                 {"board 11 by 11; wrap i, j; " KINGS "; maximize count(a)", MEASURE_BEST, 27, "0"}};
    CONTEXT_BEGIN();
    measured expected, found;
    measured_init(&expected);
    measured_init(&found);
    for (isa set = 0; set < ISA_COUNT; set++)
        for (size_t k = 0; isa_supported(set) && k < COUNT_OF(known); k++) {
            sample_problem opened;
            setenv("WAYS_KERNEL", isa_name(set), true);
            ctx->threads = 2 + (int)(k + set) % 2;
            assert_done(ctx, sample_open(ctx, &opened, known[k].text, NULL, NULL) &&
                                 split_under(ctx, opened.question,
                                             measure_for(opened.question, known[k].kind, EXACT), false, NULL,
                                             &(split_tactics){.shortcuts = SHORTCUTS_ALL}, &found));
            expected.reached = true;
            expected.best = known[k].best;
            mpq_set_str(expected.sum, known[k].ways, 10);
            assert_same_measure(&found, &expected, known[k].text);
            sample_close(ctx, &opened);
        }
    unsetenv("WAYS_KERNEL");
    measured_clear(&expected);
    measured_clear(&found);
    context_end(ctx);
}

/* The long boards move their levels on the way, so a shift that was lost would change the answer. */
static void a_sweep_resumes_from_each_snapshot(void **unused) {
    (void)unused;
    static const struct {
        const char *text;
        measure_kind kind;
        uint64_t modulus;
    } cases[] = {
        {"board 150 by 6; " KINGS "; maximize count(a)", MEASURE_BEST, EXACT},
        {"board 7 by 7; wrap i, j; " KINGS "; maximize count(a)", MEASURE_BEST, EXACT},
        {"board 120 by 4; " KINGS "; blocked at (1, 2); weight 1000^count(a)", MEASURE_WEIGHT_FLOAT, EXACT},
        {"board 12 by 6; " KINGS "; weight (2/3)^count(a)", MEASURE_WEIGHT_RESIDUE, 998244353}};
    static notebook notes;
    CONTEXT_BEGIN();
    measured expected, found;
    measured_init(&expected);
    measured_init(&found);
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, cases[k].text, NULL, NULL));
        measure how = measure_for(opened.question, cases[k].kind, cases[k].modulus);
        notebook_open(ctx, &notes, false);
        while (!split_under(ctx, opened.question, how, false, &notes.book,
                            &(split_tactics){.shortcuts = SHORTCUTS_ALL}, &found))
            assert_failure(ctx, WAYS_CANCELLED, "stopped");
        assert_true(notes.position > 3);
        sweep_under(ctx, opened.question, how, &expected);
        assert_same_measure(&found, &expected, cases[k].text);
        sample_close(ctx, &opened);
    }
    measured_clear(&expected);
    measured_clear(&found);
    context_end(ctx);
}

static void any_allocation_may_fail(void **unused) {
    (void)unused;
    static const char *const texts[] = {"board 3 by 2; " SQUARES "; maximize count(a) * 300",
                                        "board 3 by 2; " SQUARES "; weight (1/2)^count(a)"};
    CONTEXT_BEGIN();
    measured expected, found;
    measured_init(&expected);
    measured_init(&found);
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, texts[k], NULL, NULL));
        measure how = measure_for(opened.question, k ? MEASURE_WEIGHT_EXACT : MEASURE_BEST_WEIGHT, EXACT);
        sweep_under(ctx, opened.question, how, &expected);
        for (long doomed = 1; atomic_load(&ctx->allocations_to_failure) == 0; doomed++) {
            atomic_store(&ctx->allocations_to_failure, doomed);
            if (split_under(ctx, opened.question, how, false, NULL,
                            &(split_tactics){.shortcuts = SHORTCUTS_ALL}, &found))
                assert_same_measure(&found, &expected, texts[k]);
            else
                assert_failure(ctx, WAYS_LIMIT, "memory");
        }
        atomic_store(&ctx->allocations_to_failure, 0);
        sample_close(ctx, &opened);
    }
    measured_clear(&expected);
    measured_clear(&found);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_boards_agree_with_the_sweep),
        cmocka_unit_test(shortcuts_are_taken_where_prices_keep_them),
        cmocka_unit_test(scores_take_the_narrowest_lanes_that_hold_them),
        cmocka_unit_test(scores_and_weights_may_come_from_the_input),
        cmocka_unit_test(small_boards_are_solved_by_their_plan),
        cmocka_unit_test(doubles_keep_their_bound_or_give_none),
        cmocka_unit_test(kernels_and_threads_agree),
        cmocka_unit_test(a_sweep_resumes_from_each_snapshot),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
