/* Connectivity on random boards and graphs, against trying every outcome with the direct evaluator. */
#include "count/count.h"
#include "lang/evaluate/evaluate.h"
#include "lang/problem/chosen.h"
#include "support/outcome_testing.h"
#include "support/solving.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CANDIDATES = 1 << 10, MOST_CELLS = 16 };

static const char *const WRAPS[] = {"", "", "wrap i\n", "wrap j\n", "wrap i, j\n"};
static const char *const LEAPS[] = {"wazir",
                                    "wazir",
                                    "king",
                                    "ferz",
                                    "knight",
                                    "(0, 2), (-1, 0)",
                                    "(1, -1), (0, 0)",
                                    "(1 - 2, 1), (0, 1), (0, 0 - 1)"};
static const char *const SHAPES[] = {"edges",
                                     "matching",
                                     "perfect matching",
                                     "forest",
                                     "tree",
                                     "path",
                                     "cycle",
                                     "cycles",
                                     "spanning tree",
                                     "spanning path",
                                     "spanning cycle",
                                     "spanning cycles",
                                     "path from P",
                                     "path from P to Q",
                                     "spanning path from P",
                                     "spanning path from P to Q",
                                     "path from P to Q",
                                     "edges"};

/* In these, P and Q stand for random points, H for the rule's own, and L for leaps. */
static const char *const ABOUT_EDGES[] = {"",
                                          "",
                                          "require components() <= 2",
                                          "forbid joined(P, Q)",
                                          "require joined(H, P) or degree(I) != 1",
                                          "weight 1 + degree(I)",
                                          "maximize sum(x) - 2 * components()",
                                          "average joined(P, Q)",
                                          "require places(degree(I) == 1) == 2",
                                          "let d[I] = degree(I) % 2\nrequire d[I] == 0 or count(1) > 2",
                                          "weight 2 ^ components()",
                                          "require sum(x) % 2 == 0",
                                          "minimize total(joined(H, Q))"};
static const char *const ABOUT_SYMBOLS[] = {"require components(1L) == 1",
                                            "require joined(P, QL)",
                                            "forbid joined(P, QL)",
                                            "require components(cL) <= 1 for c in 0..1",
                                            "weight 3 ^ components({0, 2}L)",
                                            "maximize components(1L) - count(1)",
                                            "average components(0L)",
                                            "require x[I] == 0 or joined(H, PL)",
                                            "average places(joined(P, HL))",
                                            "require components(1..2L) == components(0)",
                                            "require joined(P, QL) and count(1) % 2 == 1"};
static const char *const ON_GRAPHS[] = {"",
                                        "",
                                        "require sum(x[2..3]) != 1",
                                        "weight 2 if x[e] else e",
                                        "require number(x, 2) % 3 != 1 and sum(x[1..v]) <= 3",
                                        "require distinct(x) == 2 or x[1] == 1"};

typedef struct {
    uint64_t seed;
    bool on_graph, chooses;
    int64_t rows, columns;
    text written;
} drafting;

static void add_point(drafting *draft) {
    int64_t row = random_between(&draft->seed, 1,
                                 draft->rows + (random_between(&draft->seed, 0, 7) == 0 || !draft->rows));
    if (draft->on_graph)
        text_format(&draft->written, "%" PRId64, row);
    else
        text_format(&draft->written, "(%" PRId64 ", %" PRId64 ")", row,
                    random_between(&draft->seed, 1, draft->columns));
}

static void add_line(drafting *draft, const char *pattern) {
    for (const char *c = pattern; *c; c++)
        if (*c == 'P' || *c == 'Q')
            add_point(draft);
        else if (*c == 'H' || *c == 'I')
            text_add(&draft->written, draft->on_graph ? "v" : *c == 'H' ? "(i, j)" : "i, j");
        else if (*c == 'L' && !draft->on_graph)
            text_format(&draft->written, "%s %s", draft->chooses ? " by" : ",", PICK(&draft->seed, LEAPS));
        else if (*c != 'L')
            text_bytes(&draft->written, c, 1);
    text_add(&draft->written, "\n");
}

static void draft_graph(drafting *draft) {
    uint64_t *seed = &draft->seed;
    draft->rows = random_between(seed, 0, 6);
    text_format(&draft->written, "graph %" PRId64 "%s\n", draft->rows, draft->chooses ? "" : " of 0..2");
    for (int64_t left = draft->rows ? random_between(seed, 0, 9) : 0; left > 0; left--) {
        int64_t from = random_between(seed, 1, draft->rows);
        text_format(&draft->written, "edge (%" PRId64 ", %" PRId64 ")\n", from,
                    random_between(seed, 1, draft->rows));
    }
    add_line(draft, PICK(seed, ON_GRAPHS));
}

static void draft_board(drafting *draft) {
    uint64_t *seed = &draft->seed;
    draft->rows = random_between(seed, 1, 4);
    draft->columns = random_between(seed, 1, 9 / draft->rows);
    text_format(&draft->written, "board %" PRId64 " by %" PRId64 "%s\n%s", draft->rows, draft->columns,
                draft->chooses                     ? ""
                : draft->rows * draft->columns > 6 ? " of 0..1"
                                                   : " of 0..2",
                PICK(seed, WRAPS));
    if (!random_between(seed, 0, 2))
        add_line(draft, "blocked at P");
    if (draft->chooses && !random_between(seed, 0, 3))
        add_line(draft, "forbid link(left) + link((1, 1)) + link(down) == 2");
}

static void draft_model(drafting *draft) {
    (draft->on_graph ? draft_graph : draft_board)(draft);
    if (draft->chooses) {
        char line[64];
        snprintf(line, sizeof line, "choose %sL", PICK(&draft->seed, SHAPES));
        add_line(draft, line);
    }
    add_line(draft, draft->chooses ? PICK(&draft->seed, ABOUT_EDGES) : PICK(&draft->seed, ABOUT_SYMBOLS));
}

/* The candidates are the subsets of the listed edges, or else all the fillings. */
typedef struct {
    ways_context *ctx;
    const problem *question;
    chosen_graph graph;
    uint32_t symbols[MOST_CELLS];
    size_t count;
} candidates;

static bool is_blocked(const candidates *all, int64_t index) {
    bool blocked;
    int64_t columns = all->question->columns;
    assert_done(all->ctx, problem_blocked(all->ctx, all->question,
                                          (cell){index / columns + 1, index % columns + 1}, &blocked));
    return blocked;
}

/* Gives what is left of the number, which is 0 unless it is past the last. */
static size_t make_candidate(candidates *all, size_t number) {
    const problem *question = all->question;
    size_t base = question->links.count ? 1 : question->symbols.count;
    for (int64_t k = 0; k < question->rows * question->columns; k++) {
        all->symbols[k] = is_blocked(all, k) ? NO_ID : (uint32_t)(number % base);
        number /= all->symbols[k] == NO_ID ? 1 : base;
    }
    for (size_t k = 0; question->links.count && k < all->graph.edges.count; k++, number /= 2) {
        const uint32_t *ends = all->graph.edges.at[k].ends;
        cell owner;
        uint32_t bit =
            chosen_bit_between(question, all->graph.cells.at[ends[1]], all->graph.cells.at[ends[0]], &owner);
        assert_int_not_equal(bit, NO_ID);
        all->symbols[(owner.row - 1) * question->columns + owner.column - 1] |= (uint32_t)(number % 2) << bit;
    }
    return number;
}

/* Sets all->count to the outcomes that remain, and `answer` to what `solve` should print. */
static void try_all(candidates *all, answer_text *answer) {
    const goal_form *goal = &all->question->model->goal;
    verdict result = {0};
    mpq_t weight, number, sum, best;
    mpq_inits(weight, number, sum, best, NULL);
    for (size_t k = 0; !make_candidate(all, k); k++) {
        assert_done(all->ctx, evaluate_outcome(all->ctx, all->question, all->symbols, &result));
        if (!result.accepted)
            continue;
        assert_done(all->ctx,
                    evaluate_weight(all->ctx, all->question, all->symbols, weight) &&
                        (!goal->kind || evaluate_goal(all->ctx, all->question, all->symbols, number)));
        mpq_add(sum, sum, weight);
        int gain = !goal_is_best(goal) ? 0
                   : !all->count       ? 1
                                       : mpq_cmp(number, best) * (goal->kind == GOAL_MINIMIZE ? -1 : 1);
        all->count = gain > 0 ? 1 : all->count + (gain == 0);
        mpq_mul(weight, weight, number);
        if (gain > 0)
            mpq_set(best, number);
        else if (goal->kind == GOAL_AVERAGE)
            mpq_add(best, best, weight);
    }
    if (goal->kind == GOAL_AVERAGE && all->count)
        mpq_div(best, best, sum);
    gmp_snprintf(answer->text, sizeof answer->text, goal->kind && !all->count ? "none" : "%Qd",
                 goal->kind ? best : sum);
    mpq_clears(weight, number, sum, best, NULL);
    LIST_FREE(all->ctx, &result.cells);
}

static void check_outcomes(trial *test, size_t count) {
    ways_context *ctx = test->ctx;
    char rank[32], written[512];
    for (size_t k = 0; k < count; k += 1 + count / 4) {
        snprintf(rank, sizeof rank, "%zu", k);
        snprintf(written, sizeof written, "%s", trial_unrank(test, rank));
        assert_string_equal(trial_rank(test, written), rank);
        assert_done(ctx, space_check(test->all, &test->item));
    }
    mpz_t total;
    mpz_init(total);
    assert_done(ctx, space_count(test->all, total));
    assert_int_equal(mpz_get_ui(total), count);
    mpz_clear(total);
    if (count) {
        trial_sample(test, 1, 0);
        assert_done(ctx, space_check(test->all, &test->item));
    }
}

static bool check_model(ways_context *ctx, const char *written) {
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, written, NULL, NULL));
    candidates all = {.ctx = ctx, .question = opened.question};
    assert_done(ctx, !opened.parsed->choice.kind || chosen_graph_build(ctx, opened.question, &all.graph));
    bool fair = make_candidate(&all, MOST_CANDIDATES) && evaluate_goal_cells(ctx, opened.question);
    context_recover(ctx);
    static answer_text expected;
    if (fair)
        try_all(&all, &expected);
    for (count_method method = METHOD_AUTO; fair && method <= METHOD_SWEEP; method++) {
        answer_text found =
            solving_answer(ctx, opened.question, (solve_options){{EXACT, method, NULL}, -1}, true);
        if (strcmp(found.text, expected.text) != 0)
            test_abandon("%s\n%s gives %s, not %s", written, count_method_name(method), found.text,
                         expected.text);
    }
    chosen_graph_free(ctx, &all.graph);
    if (!fair) {
        sample_close(ctx, &opened);
        return false;
    }
    trial test = trial_of(ctx, opened);
    check_outcomes(&test, all.count);
    trial_close(&test);
    return true;
}

static void answers_agree_with_brute_force(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    size_t checked = 0, models = 1600;
    for (uint64_t seed = 1; seed <= models; seed++) {
        drafting draft = {seed, seed % 2, seed % 8 > 1, .written.ctx = ctx};
        draft_model(&draft);
        checked += check_model(ctx, text_string(&draft.written));
        text_free(&draft.written);
    }
    assert_true(checked > models / 2);
    context_end(ctx);
}

/* Both are written out as sums of bits, and round a short side several leaps make one edge. */
static void degrees_and_links_are_those_of_the_listed_edges(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    for (uint64_t seed = 1; seed <= 400; seed++) {
        drafting draft = {seed, false, true, .written.ctx = ctx};
        draft_board(&draft);
        add_line(&draft, "choose edgesL");
        int64_t down = random_between(&draft.seed, -2, 2), right = random_between(&draft.seed, -2, 2), found,
                expected = 0;
        char statistic[128];
        snprintf(statistic, sizeof statistic,
                 "total((degree(i, j) + 99 * link((%" PRId64 ", %" PRId64 "))) * 2 ^ (3 * i + j)) + count(1)",
                 down, right);
        sample_problem opened;
        assert_done(ctx, sample_open_by(ctx, &opened, text_string(&draft.written), NULL, NULL, statistic));
        candidates all = {.ctx = ctx, .question = opened.question};
        assert_done(ctx, chosen_graph_build(ctx, opened.question, &all.graph));
        size_t subset = random_word(&draft.seed);
        make_candidate(&all, subset);
        for (size_t k = 0; k < 2 * all.graph.edges.count; k++) {
            cell at = all.graph.cells.at[all.graph.edges.at[k / 2].ends[k % 2]];
            bool linked = chosen_edge_between(opened.question, &all.graph, at,
                                              (cell){at.row + down, at.column + right}) == k / 2;
            expected += subset >> k / 2 & 1
                            ? ((int64_t)(1 + 99 * linked) << (3 * at.row + at.column)) + (int64_t)(k % 2)
                            : 0;
        }
        assert_done(ctx, evaluate_statistic(ctx, opened.question, all.symbols, &found));
        assert_int_equal(found, expected);
        chosen_graph_free(ctx, &all.graph);
        sample_close(ctx, &opened);
        text_free(&draft.written);
    }
    context_end(ctx);
}

static answer_text answer_of(ways_context *ctx, const char *written, count_method method) {
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, written, NULL, NULL));
    answer_text found =
        solving_answer(ctx, opened.question, (solve_options){{1000000007, method, NULL}, -1}, true);
    sample_close(ctx, &opened);
    return found;
}

/* The graph is numbered at random, and has no lines that could be taken to repeat. */
static void check_strip(ways_context *ctx, uint64_t seed, const char *board, const char *shape) {
    text strip = {.ctx = ctx}, listed = {.ctx = ctx};
    text_format(&strip, "%s\nchoose %s by %s", board, shape, seed % 4 ? "wazir" : "(1, 0), (1, -1), (0, 1)");
    sample_problem opened;
    chosen_graph graph;
    assert_done(ctx, sample_open(ctx, &opened, text_string(&strip), NULL, NULL) &&
                         chosen_graph_build(ctx, opened.question, &graph));
    uint32_t names[128] = {0};
    for (uint32_t k = 0; k < graph.vertex_count; k++) {
        int64_t other = random_between(&seed, 0, k);
        names[k] = names[other];
        names[other] = k + 1;
    }
    text_format(&listed, "graph %zu\nchoose %.*s", graph.vertex_count, (int)strcspn(shape, "("), shape);
    if (opened.parsed->choice.end_count)
        text_format(&listed, "%" PRIu32, names[graph.path_ends[0]]);
    for (size_t k = 0; k < graph.edges.count; k++)
        text_format(&listed, "\nedge (%" PRIu32 ", %" PRIu32 ")", names[graph.edges.at[k].ends[0]],
                    names[graph.edges.at[k].ends[1]]);
    answer_text expected =
        answer_of(ctx, text_string(&listed), opened.parsed->connects ? METHOD_SWEEP : METHOD_ELIMINATE);
    assert_null(strstr(expected.text, "error"));
    assert_string_equal(answer_of(ctx, text_string(&strip), METHOD_SWEEP).text, expected.text);
    assert_string_equal(answer_of(ctx, text_string(&strip), METHOD_RECURRENCE).text, expected.text);
    chosen_graph_free(ctx, &graph);
    sample_close(ctx, &opened);
    text_free(&strip);
    text_free(&listed);
}

static void long_strips_agree_with_their_graphs(void **state) {
    (void)state;
    static const char *const boards[] = {"board 40 by 3", "board 2 by 50\nwrap j", "board 3 by 40\nwrap i",
                                         "board 60 by 2\nwrap i, j", "board 3 by 42\nblocked at (2, 5)"};
    static const char *const shapes[] = {"forest",           "tree",  "spanning cycle", "path",
                                         "path from (2, 2)", "cycles"};
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(boards) * COUNT_OF(shapes); k++)
        check_strip(ctx, k, boards[k % COUNT_OF(boards)], shapes[k / COUNT_OF(boards)]);
    context_end(ctx);
}

static void packed_regions_agree_with_the_sweep(void **state) {
    (void)state;
    static const char *const bounds[] = {
        "require components(1L) == 1", "require components(cL) <= 2 for c in 0..1",
        "forbid components({0, 2}L) == 2", "require components(0L) > 1 and components(1) < 3",
        "require components(1L) == 0"};
    static const char *const extras[] = {"",
                                         "",
                                         "require x[I] == 0 or count(1, around(wazir)) == 2",
                                         "weight 1/3 if x[I] else i - j",
                                         "maximize total(x[I] * (i - j))",
                                         "average count(1)",
                                         "require count(1) % 3 == 1",
                                         "forbid joined(P, Q)",
                                         "require 1 / (count(1) - 4) < 2"};
    CONTEXT_BEGIN();
    size_t answered = 0, models = 300;
    for (uint64_t seed = 1; seed <= models; seed++) {
        drafting draft = {seed, .written.ctx = ctx};
        draft.columns = random_between(&draft.seed, 2, 3);
        draft.rows = random_between(&draft.seed, 2, seed % 3 ? 4 : 12);
        text_format(&draft.written, "board %" PRId64 " by %" PRId64 " of 0..1\n%s", draft.rows, draft.columns,
                    draft.rows > 4 ? "" : PICK(&draft.seed, WRAPS));
        add_line(&draft, seed % 4 ? "" : "blocked at P");
        add_line(&draft, PICK(&draft.seed, bounds));
        add_line(&draft, PICK(&draft.seed, extras));
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, text_string(&draft.written), NULL, NULL));
        solve_options options = solving_random_options(&draft.seed);
        bool for_goal = seed % 5;
        options.counting.method = METHOD_REGIONS;
        answer_text found = solving_answer(ctx, opened.question, options, for_goal);
        options.counting.method = METHOD_SWEEP;
        if (strcmp(found.text, "error 3") != 0 && ++answered &&
            strcmp(found.text, solving_answer(ctx, opened.question, options, for_goal).text) != 0)
            test_abandon("%s\nis not %s", text_string(&draft.written), found.text);
        sample_close(ctx, &opened);
        text_free(&draft.written);
    }
    assert_true(answered > models * 3 / 4);
    /* A border of more than 15 cells takes two words. */
    static const char wide[] = "board 17 by 17 of 0..1; blocked where i > 3; require components(1) == 2; "
                               "forbid x[i, j] != x[i, j + 1] and j % 3 > 0";
    assert_string_equal(answer_of(ctx, wide, METHOD_REGIONS).text, answer_of(ctx, wide, METHOD_SWEEP).text);
    context_end(ctx);
}

/* Nearly every one is a forest, whose edges carry the counts of their parents. */
static void degree_rules_on_forests_agree_with_the_sweep(void **state) {
    (void)state;
    static const char *const shapes[] = {"matching", "perfect matching", "edges\nrequire degree(v) <= 2",
                                         "edges\nrequire degree(v) >= 1",
                                         "edges\nforbid degree(v) in {1, 3}"};
    static const char *const extras[] = {"",
                                         "maximize sum(x)",
                                         "weight e / 3 if x[e] else 2",
                                         "require sum(x) == 2",
                                         "minimize total((e % 3 - 1) * x[e])",
                                         "average x[1] + x[2]",
                                         "require x[1] != x[2]",
                                         "require 1 / degree(v) >= 0"};
    CONTEXT_BEGIN();
    for (uint64_t model_number = 1; model_number <= 400; model_number++) {
        uint64_t seed = model_number;
        text written = {.ctx = ctx};
        int64_t vertices = random_between(&seed, 2, 12);
        text_format(&written, "graph %" PRId64 "\nchoose %s", vertices, PICK(&seed, shapes));
        text_format(&written, "\n%s\nedge (1, 2)", PICK(&seed, extras));
        for (int64_t vertex = 3; vertex <= vertices; vertex++)
            if (random_between(&seed, 0, 9))
                text_format(&written, "\nedge (%" PRId64 ", %" PRId64 ")", vertex,
                            random_between(&seed, 1, vertex - (model_number % 8 != 0)));
        answer_text found = answer_of(ctx, text_string(&written), METHOD_ELIMINATE);
        if (!strstr(found.text, "error"))
            assert_string_equal(found.text, answer_of(ctx, text_string(&written), METHOD_SWEEP).text);
        else
            assert_true(strstr(text_string(&written), "1 / degree") ||
                        strstr(text_string(&written), "average"));
        text_free(&written);
    }
    context_end(ctx);
}

static void a_large_tree_is_sampled(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    trial test =
        trial_open(ctx, "graph 3000; edge (a / 3 + 1, a + 1) for a in 1..2999; choose matching", NULL);
    assert_done(ctx, space_sample(test.all, 1, 0, 1, &test.item) && space_check(test.all, &test.item));
    trial_close(&test);
    context_end(ctx);
}

static void misplaced_words_are_errors(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"board 2 by 2 of 0..1; choose cycle", "there are no symbols"},
        {"board 2 by 2; piece K; choose cycle", "has no `choose`"},
        {"board 2 by 2; choose cycle; choose path", "already has a `choose`"},
        {"board 2 by 2; choose spanning forest", "what to choose"},
        {"board 2 by 2; choose cycle from (1, 1)", "only a path has ends"},
        {"board 2 by 2; choose cycle by rook", "slides"},
        {"board 2 by 2; choose cycle; require x[1, 1] == 1", "hold no symbols"},
        {"board 2 by 2; choose cycle; require count(0) == 1", "hold no symbols"},
        {"board 2 by 2; choose cycle; require components(1) == 1", "takes no argument"},
        {"let d = degree(1, 1); board d by 2; choose cycle", "cannot depend on the chosen edges"},
        {"board 2 by 2 of 0..1; require components() == 1", "needs the symbols"},
        {"board 2 by 2 of 0..1; require degree(i, j) == 1", "belongs with `choose`"},
        {"board 2 by 2; tile 1 by 2; require components(1) == 1", "needs a board of symbols"},
        {"sequence 3 of 0..1; require components(1) == 1", "board 1 by N"},
        {"graph 2; choose tree by king", "takes no leaps"},
        {"graph 2; choose tree; require link(right)", "no directions"},
        {"graph 2; choose tree; require sum(around(v)) > 0", "no `around`"},
        {"graph 2; choose tree; require joined(1, \"Rome\")", "no vertex called"},
    };
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        sample_problem opened;
        assert_false(sample_open(ctx, &opened, cases[k][0], NULL, NULL));
        assert_failure(ctx, WAYS_INVALID, cases[k][1]);
    }
    context_end(ctx);
}

static void misread_edges_are_errors(void **state) {
    (void)state;
    static const char board[] = "board 2 by 2; blocked at (2, 2); choose edges",
                      graph[] = "graph 3; edge (1, 2); edge (2, 1); edge (2, 3); choose edges";
    static const char *const cases[][3] = {
        {board, "(1,2)-(2,2)", "no such edge"},     {board, "(1,2)-(2,1)", "no such edge"},
        {board, "(1,1)-(0,1)", "no such edge"},     {board, "(1,1)-(1,2) (1,2)-(1,1)", "listed twice"},
        {board, "(1,1) (1,2)", "expected a cell"},  {board, "none (1,1)-(1,2)", "nothing may follow"},
        {graph, "(1 2)", "several edges"},          {graph, "(1 [3] 2)", "no such edge"},
        {graph, "(1 [4] 2)", "no such edge"},       {graph, "(1 3)", "no such edge"},
        {graph, "(2 3", "the two ends of an edge"}, {graph, "(2 4)", "expected a vertex"}};
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        trial test = trial_open(ctx, cases[k][0], NULL);
        assert_false(trial_read(&test, cases[k][1]));
        assert_failure(ctx, WAYS_INVALID, cases[k][2]);
        trial_close(&test);
    }
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_agree_with_brute_force),
        cmocka_unit_test(degrees_and_links_are_those_of_the_listed_edges),
        cmocka_unit_test(long_strips_agree_with_their_graphs),
        cmocka_unit_test(packed_regions_agree_with_the_sweep),
        cmocka_unit_test(degree_rules_on_forests_agree_with_the_sweep),
        cmocka_unit_test(a_large_tree_is_sampled),
        cmocka_unit_test(misplaced_words_are_errors),
        cmocka_unit_test(misread_edges_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
