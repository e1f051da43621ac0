/* Elimination against the sweep on random graphs, and against known numbers on large ones. */
#include "count/count.h"
#include "count/eliminate/rooted/rooted.h"
#include "count/eliminate/sparse/frontier.h"
#include "lang/evaluate/evaluate.h"
#include "support/random_graph.h"
#include "support/random_model.h"
#include "support/solving.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef enum { ASK_COUNT, ASK_GOAL, ASK_BY, ASKS } question_kind;

static bool take_line(void *job, int64_t statistic, const solution *found) {
    answer_text *lines = job;
    size_t used = strlen(lines->text);
    assert_true(gmp_snprintf(lines->text + used, sizeof lines->text - used, "%" PRId64 " %Qd;", statistic,
                             found->number) < (int)(sizeof lines->text - used));
    return true;
}

static answer_text ask(ways_context *ctx, const problem *question, solve_options options, count_method method,
                       question_kind asked) {
    answer_text lines = {""};
    options.counting.method = method;
    if (asked != ASK_BY)
        return solving_answer(ctx, question, options, asked == ASK_GOAL);
    return solve_by_statistic(ctx, question, &options, take_line, &lines) ? lines
                                                                          : solving_text(ctx, false, NULL);
}

/* Returns how many answers were compared. */
static int compare_with_sweep(ways_context *ctx, uint64_t seed, const random_graph *made) {
    sample_problem opened;
    char declined[16];
    int compared = 0;
    snprintf(declined, sizeof declined, "error %d", (int)WAYS_LIMIT);
    solve_options options = solving_random_options(&seed);
    assert_done(ctx, sample_open_by(ctx, &opened, made->text, NULL, made->input, made->statistic));
    for (question_kind asked = ASK_COUNT; asked < ASKS; asked++) {
        answer_text got = ask(ctx, opened.question, options, METHOD_ELIMINATE, asked);
        if (!strcmp(got.text, declined))
            continue;
        answer_text expected = ask(ctx, opened.question, options, METHOD_SWEEP, asked);
        if (strcmp(got.text, expected.text) != 0 && strcmp(expected.text, declined) != 0)
            test_abandon("%s%s\nasked %d, --mod %" PRIu64 " --digits %" PRId64
                         " --by '%s'\ngives %.300s\nand not %.300s",
                         made->text, made->input, asked, options.counting.modulus, options.digits,
                         made->statistic, got.text, expected.text);
        compared++;
    }
    sample_close(ctx, &opened);
    return compared;
}

static void random_graphs_agree_with_the_sweep(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    uint64_t compared = 0, end = random_end_seed(400);
    for (uint64_t seed = random_first_seed(); seed < end; seed++) {
        random_graph made;
        random_graph_make(&made, seed, seed % 8 ? 6 : 9, seed % 16 == 1 ? "weight 7^(300 + x[v])" : "");
        compared += (uint64_t)compare_with_sweep(ctx, seed, &made);
    }
    print_message("%" PRIu64 " compared\n", compared);
    assert_true(compared >= 2 * (end - random_first_seed()));
    context_end(ctx);
}

typedef struct {
    const char *const *at;
    size_t count;
} wordings;

#define WORDINGS(list)                                                                                       \
    { list, COUNT_OF(list) }

/* Takes a statement from each list but the last, which has the statistics. */
static void write_model(uint64_t *seed, const wordings *lists, size_t count, random_graph *made) {
    snprintf(made->text, sizeof made->text, "input n, m, road[m, 3], w[n]; edges road\n");
    for (size_t k = 0; k < count; k++) {
        size_t used = strlen(made->text);
        made->statistic = lists[k].at[random_word(seed) % lists[k].count];
        if (k + 1 < count)
            snprintf(made->text + used, sizeof made->text - used, "%s\n", made->statistic);
    }
}

/* An edge is now and then left out, and more seldom closes a cycle. */
static void write_forest(uint64_t *seed, int64_t vertices, char *input, size_t room) {
    char edges[256] = "";
    int64_t count = 0, shift = random_between(seed, 0, vertices);
    for (int64_t child = 1; child <= vertices; child++) {
        if (child < vertices ? random_word(seed) % 8 == 0 : random_word(seed) % 32 != 0)
            continue;
        int64_t ends[] = {(child + shift) % vertices + 1,
                          (random_between(seed, 0, child - 1) + shift) % vertices + 1};
        size_t side = random_word(seed) % 2, used = strlen(edges);
        snprintf(edges + used, sizeof edges - used, " %" PRId64 " %" PRId64 " %" PRId64, ends[side],
                 ends[!side], random_between(seed, -2, 5));
        count++;
    }
    snprintf(input, room, "%" PRId64 " %" PRId64 "%s ", vertices, count, edges);
    solving_append_numbers(seed, input, room, vertices, -3, 4, 10);
}

static void make_forest_of_symbols(uint64_t *seed, random_graph *made) {
    static const char *const symbols[] = {"graph n of 0..1", "graph n of 0..1", "graph n of 0..2",
                                          "graph n of 1, 0, 3", "graph n of -1..1"};
    static const char *const rules[] = {"",
                                        "",
                                        "require x[v] + sum(around(v)) >= 1",
                                        "forbid x[v] == 1 and count(1, around(v)) > 1",
                                        "require (x[v] + sum(around(v))) % 2 == 1",
                                        "require count({1, 3}, around(v)) in {0, 2, 3}",
                                        "require x[v] == 0 or sum(around(v)) == 1",
                                        "require 3 / sum(around(v)) > 0",
                                        "require components(1) == 1",
                                        "require components(1) <= 2",
                                        "require components(1) == 3",
                                        "forbid components(1) % 2 == 0",
                                        "require components(1..3) >= 4",
                                        "require components(0) == 0",
                                        "require x[u] >= x[v]",
                                        "forbid x[v] > x[u] + road[e, 3]",
                                        "require x[1] == 1",
                                        "require x[v] <= w[v] + 2",
                                        "require sum(x) == 3",
                                        "require count(1) >= 2",
                                        "require total(w[v] * x[v]) % 3 == 1",
                                        "require total(w[v] * x[v]) <= 2"};
    static const char *const weights[] = {"",
                                          "",
                                          "",
                                          "weight w[v] if x[v] else 1/3",
                                          "weight 2^sum(x)",
                                          "weight 1 + x[u] * 2 + x[v] * road[e, 3]^2",
                                          "weight 7^(25 + x[v])"};
    static const char *const goals[] = {
        "",
        "",
        "minimize sum(x)",
        "maximize total(w[v] * x[v])",
        "maximize 5 - 2 * count(0) + places(x[v] > w[v])",
        "minimize total(road[e, 3] * (x[u] - 2 * x[v])) - total(x[v] * v) * 3",
        "maximize places(x[u] != x[v])",
        "maximize total(6 / (w[v] + x[v]))",
        "maximize sum(x[k] * w[k] for k in 2..n)",
        "average sum(x)"};
    static const char *const statistics[] = {"components(1)", "sum(x)", "total(w[v] * x[v])",
                                             "places(x[u] < x[v])"};
    const wordings lists[] = {WORDINGS(symbols), WORDINGS(rules), WORDINGS(rules),
                              WORDINGS(weights), WORDINGS(goals), WORDINGS(statistics)};
    write_model(seed, lists, COUNT_OF(lists), made);
}

static void make_forest_of_edges(uint64_t *seed, random_graph *made) {
    static const char *const choices[] = {"graph n; choose edges",         "graph n; choose edges",
                                          "graph n; choose matching",      "graph n; choose perfect matching",
                                          "graph n; choose forest",        "graph n; choose tree",
                                          "graph n; choose tree",          "graph n; choose path",
                                          "graph n; choose path",          "graph n; choose cycles",
                                          "graph n; choose spanning tree", "graph n; choose path from 1"};
    static const char *const rules[] = {"",
                                        "",
                                        "",
                                        "require degree(v) <= 2",
                                        "require degree(v) >= 1",
                                        "forbid degree(v) == 2",
                                        "require degree(v) % 2 == 1",
                                        "require degree(1) == 1",
                                        "require x[e] <= road[e, 3] + 1",
                                        "require sum(x) == 2",
                                        "require total(road[e, 3] * x[e]) >= 3",
                                        "require sum(x) % 2 == 0"};
    static const char *const weights[] = {"", "", "weight road[e, 3] if x[e] else 1/2", "weight 3^sum(x)"};
    static const char *const goals[] = {"", "maximize sum(x)", "minimize total(road[e, 3] * x[e]) + n",
                                        "maximize total(w[u] * x[e] - w[v] * (1 - x[e]))",
                                        "maximize places(degree(v) == 1)"};
    static const char *const statistics[] = {"sum(x)", "total(road[e, 3] * x[e])", "components()"};
    const wordings lists[] = {WORDINGS(choices), WORDINGS(rules), WORDINGS(rules),
                              WORDINGS(weights), WORDINGS(goals), WORDINGS(statistics)};
    write_model(seed, lists, COUNT_OF(lists), made);
}

typedef enum { SEEN_PLAIN, SEEN_TALLY, SEEN_REGIONS, SEEN_SCORES, SEEN_TABLES, SEEN_KINDS } rooted_part;

static void note_rooted_parts(ways_context *ctx, const random_graph *made, uint64_t *seen) {
    sample_problem opened;
    schedule plan = {0};
    assert_done(ctx, sample_open(ctx, &opened, made->text, NULL, made->input));
    measure how = {MEASURE_BEST_WEIGHT,
                   .duties = {.weights = true, .score = goal_is_best(&opened.question->model->goal)}};
    rooted_forest *forest = rooted_plan(ctx, opened.question, &how, &plan);
    if (forest) {
        seen[forest->states.tallies_regions ? SEEN_REGIONS : forest->gains ? SEEN_TALLY : SEEN_PLAIN]++;
        seen[SEEN_SCORES] += forest->scores.cells.stride || forest->scores.edges.stride;
        seen[SEEN_TABLES] += forest->edge_tables != NULL;
    }
    rooted_free(forest);
    schedule_free(&plan);
    sample_close(ctx, &opened);
}

static void random_forests_agree_with_the_sweep(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    uint64_t seen[SEEN_KINDS] = {0}, end = random_end_seed(500);
    for (uint64_t first = random_first_seed(); first < end; first++) {
        random_graph made;
        uint64_t seed = first;
        (first % 3 ? make_forest_of_symbols : make_forest_of_edges)(&seed, &made);
        write_forest(&seed, random_between(&seed, 1, first % 3 ? 7 : 10), made.input, sizeof made.input);
        note_rooted_parts(ctx, &made, seen);
        compare_with_sweep(ctx, seed, &made);
    }
    for (rooted_part kind = 0; kind < SEEN_KINDS; kind++)
        assert_true(seen[kind] >= (end - random_first_seed()) / 50);
    context_end(ctx);
}

/* These rules only compare the two ends of an edge, so a leaf is folded in linear time. */
static void many_colours_agree_with_the_sweep(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const char *const rules[] = {"require x[u] != x[v]", "weight 2 + road[e, 3] * (x[u] == x[v])"};
    static const char *const goals[] = {"weight x[v] + w[v]",
                                        "minimize total(w[v] * x[v]) + places(x[u] == x[v])"};
    for (uint64_t first = random_first_seed(); first < random_end_seed(40); first++) {
        random_graph made = {.statistic = "x[1]"};
        uint64_t seed = first;
        snprintf(made.text, sizeof made.text,
                 "input n, m, road[m, 3], w[n]; graph n of 1..9; edges road; %s; %s\n", rules[first % 2],
                 goals[first / 2 % 2]);
        write_forest(&seed, 4, made.input, sizeof made.input);
        assert_int_equal(compare_with_sweep(ctx, seed, &made), ASKS);
    }
    context_end(ctx);
}

static void check_sparse_descent(const schedule *plan, const sparse_course *course, const problem *question) {
    ways_context *ctx = plan->net.ctx;
    table_pass pass;
    uint32_t symbols[10];
    verdict result = {0};
    sparse_sweep *swept = sparse_keep(plan, course, ring_of(ctx, RING_MERITS, EXACT), &pass);
    assert_non_null(swept);
    if (ring_merit(pass.total))
        assert_done(ctx, sparse_descend(swept, &(dice){0}, symbols) &&
                             evaluate_outcome(ctx, question, symbols, &result) && result.accepted);
    sparse_sweep_free(swept);
    pass_close(&pass);
}

/* Returns whether there was a sweep to compare. */
static bool compare_sparse_with_dense(ways_context *ctx, const problem *question, bool *nameless) {
    measure how = {MEASURE_BEST_WEIGHT, 1000003, .forks_sums = true,
                   .duties = {.weights = true, .score = goal_is_best(&question->model->goal)}};
    schedule plan = {0};
    sparse_course course = {0};
    table_pass dense = {0}, sparse = {0};
    ring numbers = ring_of(ctx, RING_BEST_RESIDUES, how.modulus);
    assert_done(ctx, schedule_make(ctx, question, &how, false, &plan) &&
                         (plan.net.obstacle || sparse_course_make(&plan, &course)));
    sparse_size size = {.guessed = true};
    assert_done(ctx, !course.applies || sparse_probe(&plan, &course, 1e4, &size));
    bool compared = !size.guessed && plan.work < 1e6;
    *nameless = course.nameless;
    if (compared) {
        assert_done(ctx,
                    pass_run(&plan, numbers, false, &dense) && sparse_run(&plan, &course, numbers, &sparse));
        assert_memory_equal(dense.total, sparse.total, (1 + plan.net.tally.size) * numbers.size);
        check_sparse_descent(&plan, &course, question);
    }
    pass_close(&dense);
    pass_close(&sparse);
    sparse_course_free(ctx, &course);
    schedule_free(&plan);
    return compared;
}

static void the_sparse_sweep_agrees_with_the_tables(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    uint64_t compared = 0, renamed = 0, end = random_end_seed(300);
    for (uint64_t seed = random_first_seed(); seed < end; seed++) {
        random_graph made;
        sample_problem opened;
        bool nameless;
        random_graph_make(&made, seed, 10, "");
        if (seed % 4 == 0)
            snprintf(made.text, sizeof made.text,
                     "input n, m, w[n], road[m, 3]; graph n of 1..%d; edges road; require x[u] != x[v] or "
                     "road[e, 3] < 2;"
                     "weight 3 if road[e, 3] == 1 and x[u] == x[v] else 1",
                     2 + (int)(seed / 4 % 3));
        assert_done(ctx, sample_open(ctx, &opened, made.text, NULL, made.input));
        compared += compare_sparse_with_dense(ctx, opened.question, &nameless);
        renamed += nameless;
        sample_close(ctx, &opened);
    }
    assert_true(compared >= (end - random_first_seed()) / 2 && renamed >= compared / 8);
    context_end(ctx);
}

static void assert_answer(ways_context *ctx, const char *stated, uint64_t modulus, const char *expected) {
    sample_problem opened;
    count_plan plan;
    solve_options options = {{.modulus = modulus}, -1};
    assert_done(ctx, sample_open(ctx, &opened, stated, NULL, NULL));
    assert_done(ctx, solve_choose(ctx, opened.question, &options, true, &plan));
    assert_int_equal(plan.method, METHOD_ELIMINATE);
    assert_string_equal(solving_answer(ctx, opened.question, options, true).text, expected);
    sample_close(ctx, &opened);
}

static void large_trees_and_far_ties_cost_their_size(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    assert_answer(
        ctx,
        "graph 30001 of 0..1; edge (a * 7919 % 30001 + 1, (a + 1) * 7919 % 30001 + 1) for a in 0..29999;"
        "require x[u] + x[v] >= 1; minimize sum(x)",
        EXACT, "15000");
    assert_answer(ctx,
                  "graph 3000 of 0..1; edge (a, 3000) for a in 1..2999; require x[v] + sum(around(v)) >= 1",
                  7, "5"); /* 2^2999 + 1 */
    assert_answer(
        ctx, "graph 5000 of 1..3; edge (a / 2, a) for a in 2..5000; require x[u] != x[v]; average count(2)",
        EXACT, "5000/3");
    assert_answer(ctx, "sequence 3001 of 1..3; require x[i] == x[3002 - i]; forbid x[i] == x[i+1]", 1023,
                  "3");
    assert_answer(ctx,
                  "graph 200 of 0..1; edge (a, b) for a in 1..200 for b in 1..a - 1 if a - b != 100; require "
                  "x[u] + x[v] < 2",
                  EXACT, "301");
    assert_answer(ctx, "sequence 2000 of 0..1; forbid x[i] != x[i+100]", 1023, "1");
    context_end(ctx);
}

/* The independent sets of a 10 by 10 grid (OEIS A006506), numbered badly, need a searched order, and joins
 * that threads share. */
static void a_wide_graph_is_the_same_on_any_threads(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    for (ctx->threads = 1; ctx->threads <= 3; ctx->threads += 2)
        assert_answer(
            ctx,
            "graph 100 of 0..1; edge (a * 37 % 101, (a + 1) * 37 % 101) for a in 1..99 if a % 10 != 0;"
            "edge (a * 37 % 101, (a + 10) * 37 % 101) for a in 1..90; forbid x[u] + x[v] == 2",
            EXACT, "2030049051145980050");
    context_end(ctx);
}

static void a_graph_that_is_too_wide_is_refused(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    sample_problem opened;
    count_plan plan;
    assert_done(ctx, sample_open(ctx, &opened,
                                 "graph 400 of 0..1; edge (a, b) for a in 1..400 for b in 1..a - 1;"
                                 "weight 1 + x[u] * x[v]",
                                 NULL, NULL));
    assert_false(solve_choose(ctx, opened.question, &(solve_options){{.modulus = 7}, -1}, false, &plan));
    assert_failure(ctx, WAYS_LIMIT, "width 399");
    sample_close(ctx, &opened);
    context_end(ctx);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_agree_with_the_sweep),
        cmocka_unit_test(random_forests_agree_with_the_sweep),
        cmocka_unit_test(many_colours_agree_with_the_sweep),
        cmocka_unit_test(the_sparse_sweep_agrees_with_the_tables),
        cmocka_unit_test(large_trees_and_far_ties_cost_their_size),
        cmocka_unit_test(a_wide_graph_is_the_same_on_any_threads),
        cmocka_unit_test(a_graph_that_is_too_wide_is_refused),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
