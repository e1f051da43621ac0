/* The method `mates` against a search through all sets of edges, and against known numbers. */
#include "count/mates/determinant.h"
#include "count/mates/sweep/sweep.h"
#include "support/random_model.h"
#include "support/solving.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_TEST_VERTICES = 7, MOST_TEST_EDGES = 11 };

static uint32_t root_of(const uint32_t *parents, uint32_t vertex) {
    while (parents[vertex] != vertex)
        vertex = parents[vertex];
    return vertex;
}

static bool has_shape(const edge_task *task, unsigned set) {
    uint32_t parents[MOST_TEST_VERTICES], degrees[MOST_TEST_VERTICES] = {0};
    uint32_t components = task->vertices, bare = 0, odd = 0, most = 0;
    bool cyclic = false;
    for (uint32_t v = 0; v < MOST_TEST_VERTICES; v++)
        parents[v] = v;
    for (size_t k = 0; k < task->edges.count; k++) {
        const uint32_t *ends = task->edges.at[k].ends;
        if (!(set >> k & 1))
            continue;
        uint32_t a = root_of(parents, ends[0]), b = root_of(parents, ends[1]);
        degrees[ends[0]]++;
        degrees[ends[1]]++;
        cyclic |= a == b;
        components -= a != b;
        parents[a] = b;
    }
    for (uint32_t v = 0; v < task->vertices; v++) {
        bare += !degrees[v];
        odd += degrees[v] % 2;
        most = MAX(most, degrees[v]);
    }
    bool one_piece = task->spanning ? components == 1 : components - bare == 1;
    bool rings = most <= 2 && !odd && !(task->spanning && bare);
    switch (task->shape) {
    case SHAPE_PATH:
        if (task->from != NO_VERTEX && task->from == task->to)
            return !set && (!task->spanning || one_piece);
        return one_piece && !cyclic && most <= 2 &&
               (!set || task->from == NO_VERTEX || degrees[task->from] == 1) &&
               (task->to == NO_VERTEX || degrees[task->to] == 1);
    case SHAPE_CYCLE:
        return one_piece && rings;
    case SHAPE_CYCLES:
        return rings;
    case SHAPE_FOREST:
        return !cyclic;
    case SHAPE_TREE:
        return one_piece && !cyclic;
    case SHAPE_CONNECTED:
        return components == 1;
    case SHAPE_JOINED:
        return root_of(parents, task->from) == root_of(parents, task->to);
    }
    return false;
}

static void search_all_sets(const edge_task *task, sweep_result *result) {
    mpz_t weight;
    mpz_init(weight);
    for (unsigned set = 0; set < 1U << task->edges.count; set++) {
        int64_t score = 0;
        if (!has_shape(task, set))
            continue;
        mpz_set_ui(weight, 1);
        for (size_t k = 0; k < task->edges.count; k++) {
            score += set >> k & 1 ? task->edges.at[k].score : 0;
            mpz_mul_ui(weight, weight, task->edges.at[k].weights[set >> k & 1]);
        }
        if (!result->any || score < result->score) {
            *result = (sweep_result){true, score, .amount = result->amount};
            mpz_set_ui(result->amount, 0);
        }
        if (score == result->score)
            mpz_add(result->amount, result->amount, weight);
    }
    if (task->modulus != EXACT)
        mpz_fdiv_r_ui(result->amount, result->amount, task->modulus);
    mpz_clear(weight);
}

static uint32_t random_below(uint64_t *seed, uint32_t bound) {
    return (uint32_t)random_between(seed, 0, bound - 1);
}

static edge_task random_task(ways_context *ctx, uint64_t seed) {
    static const uint64_t moduli[] = {EXACT, EXACT, EXACT, 1, 6, 1000003, INT64_MAX};
    edge_task task = {random_below(&seed, MOST_TEST_VERTICES + 1), .from = NO_VERTEX, .to = NO_VERTEX};
    task.shape = (edge_shape)(random_below(&seed, SHAPE_JOINED + 3) % (SHAPE_JOINED + !!task.vertices));
    task.spanning = task.shape == SHAPE_CONNECTED ||
                    (task.shape != SHAPE_FOREST && task.shape != SHAPE_JOINED && random_below(&seed, 2));
    task.modulus = moduli[random_below(&seed, COUNT_OF(moduli))];
    task.weighted = !random_below(&seed, 3);
    task.scored = !random_below(&seed, 3);
    uint32_t ends = task.shape == SHAPE_JOINED ? 2 : task.shape == SHAPE_PATH ? random_below(&seed, 3) : 0;
    if (task.vertices && ends > 0)
        task.from = random_below(&seed, task.vertices);
    if (task.vertices && ends > 1)
        task.to = random_below(&seed, task.vertices);
    for (uint32_t k = task.vertices ? random_below(&seed, MOST_TEST_EDGES + 1) : 0; k > 0; k--) {
        priced_edge edge = {
            {random_below(&seed, task.vertices), random_below(&seed, task.vertices)}, {1, 1}, 0};
        edge.score = task.scored ? random_between(&seed, -1, 2) : 0;
        for (int chosen = 0; task.weighted && chosen < 2; chosen++) {
            edge.weights[chosen] = random_word(&seed) >> (random_below(&seed, 4) ? 60 : 0);
            edge.weights[chosen] %= task.modulus == EXACT ? UINT64_MAX : task.modulus;
        }
        assert_done(ctx, LIST_PUSH(ctx, &task.edges, edge));
    }
    return task;
}

/* Spreads the slots out, so that a small graph's states take several words. */
static void spread_slots(edge_course *course, uint32_t stride) {
    for (size_t k = 0; k < course->edges.count; k++)
        for (edge_end *end = course->edges.at[k].ends; end != course->edges.at[k].ends + 2; end++)
            end->slot = (uint8_t)(end->slot < 2 ? end->slot : end->slot * stride);
    course->slots *= stride;
}

/* Returns whether there was an outcome. */
static bool compare_with_search(ways_context *ctx, uint64_t seed, int *determinants) {
    edge_task task = random_task(ctx, seed);
    neighbourhood graph;
    vertex_order order;
    edge_course course;
    mpz_t wanted, found;
    mpz_inits(wanted, found, NULL);
    sweep_result searched = {.amount = wanted}, swept = {.amount = found};
    search_all_sets(&task, &searched);
    assert_done(ctx, neighbourhood_make(ctx, &task, &graph) && order_vertices(ctx, &graph, &order));
    for (uint32_t k = 1; seed % 2 && k < task.vertices; k++) {
        uint32_t other = (uint32_t)(seed / k % (k + 1));
        SWAP(order.vertices[k], order.vertices[other]);
    }
    assert_done(ctx, course_make(ctx, &task, &graph, order.vertices, &course));
    spread_slots(&course, seed % 3 ? 1 : (uint32_t)(seed % 7) + 1);
    assert_done(ctx, course_sweep(ctx, &course, NULL, &swept));
    if (swept.any != searched.any || swept.score != searched.score || mpz_cmp(wanted, found) != 0)
        test_abandon("shape %d is wrong with WAYS_FIRST_SEED=%" PRIu64, (int)task.shape, seed);
    if (determinant_seconds(ctx, &task, &graph) < INFINITY) {
        bool solved;
        assert_done(ctx, determinant_solve(ctx, &task, &graph, NULL, found, &solved) && solved);
        if (mpz_cmp(wanted, found) != 0)
            test_abandon("the determinant is wrong with WAYS_FIRST_SEED=%" PRIu64, seed);
        ++*determinants;
    }
    mpz_clears(wanted, found, NULL);
    neighbourhood_free(ctx, &graph);
    MEMORY_FREE_ALL(ctx, task.edges.at, order.vertices, course.edges.at);
    return searched.any;
}

static void random_tasks_agree_with_a_search(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    int with_outcomes = 0, determinants = 0;
    uint64_t end = random_end_seed(6000), tasks = end - random_first_seed();
    for (uint64_t seed = random_first_seed(); seed < end; seed++)
        with_outcomes += compare_with_search(ctx, seed, &determinants);
    assert_true((uint64_t)with_outcomes >= tasks / 2 && (uint64_t)determinants >= tasks / 50);
    context_end(ctx);
}

static answer_text ask(ways_context *ctx, const char *stated, const char *input, solve_options options,
                       bool for_goal) {
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, stated, NULL, input));
    answer_text answer = solving_answer(ctx, opened.question, options, for_goal);
    sample_close(ctx, &opened);
    return answer;
}

/* OEIS A007764, A003763, A140517 and A007341, and the closed knight's tours of a 6 by 6 board. */
static void boards_have_their_known_numbers_on_any_threads(void **state) {
    (void)state;
    static const char *const known[][2] = {
        {"board 11 by 11; choose path from (1, 1) to (11, 11)", "1568758030464750013214100"},
        {"board 10 by 10; choose spanning cycle", "467260456608"},
        {"board 8 by 8; choose cycle", "603841648931"},
        {"board 8 by 8; choose spanning tree", "126231322912498539682594816"},
        {"board 8 by 8; choose spanning tree; maximize sum(x)", "126231322912498539682594816"},
        {"board 6 by 6; choose spanning cycle by knight", "9862"}};
    CONTEXT_BEGIN();
    for (size_t k = 0; k < 2 * COUNT_OF(known); k++) {
        ctx->threads = k % 2 ? 3 : 1;
        solve_options options = {{EXACT, METHOD_MATES, NULL}, -1};
        assert_string_equal(ask(ctx, known[k / 2][0], NULL, options, false).text, known[k / 2][1]);
    }
    context_end(ctx);
}

static const char *random_of(uint64_t *seed, const char *const *choices, size_t count) {
    return choices[random_below(seed, (uint32_t)count)];
}
#define RANDOM_OF(seed, ...)                                                                                 \
    random_of(seed, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

static void write_board(uint64_t *seed, char *stated, size_t room) {
    const char *size = RANDOM_OF(seed, "1 by 1", "1 by 4", "2 by 2", "2 by 4", "3 by 2", "3 by 3");
    const char *form = RANDOM_OF(seed, "", "", "wrap j", "wrap i, j", "blocked at (2, 2)");
    const char *kind = RANDOM_OF(seed, "forest", "tree", "spanning tree", "path", "cycles", "cycle by king",
                                 "spanning path from (1, 1)", "path from (2, 2) to (1, 3)", "spanning cycles",
                                 "edges; require components() == 1", "edges; require joined((1, 1), (2, 2))");
    snprintf(stated, room, "board %s\n%s\nchoose %s\n%s", size, form, kind,
             RANDOM_OF(seed, "", "", "maximize sum(x)", "minimize count(1)", "weight 2/5",
                       "maximize total(link(right))"));
}

static void write_graph(uint64_t *seed, char *stated, size_t room) {
    const char *kind = RANDOM_OF(seed, "forest", "tree", "spanning tree", "spanning path", "cycles", "cycle",
                                 "spanning cycle", "path from 2", "spanning path from 1 to n",
                                 "path from 1 to 4", "edges; require 1 == components()",
                                 "edges; require joined(1, 3)", "edges; forbid joined(1, n)",
                                 "edges; average joined(n, 1)", "edges; average components() == 1");
    const char *weight = RANDOM_OF(seed, "", "", "weight 1/3 if x[e] == 1 else 2/3", "weight road[e, 3]^x[e]",
                                   "weight 1 + x[e] / 7; weight e + x[e]", "weight 1 + x[k] for k in 2..4",
                                   "weight 2 - 3 * x[e]", "weight v", "weight 1 / (1 - x[e])");
    const char *goal =
        RANDOM_OF(seed, "", "", "minimize total(road[e, 3] * x[e])", "maximize sum(x)",
                  "maximize total(u if x[e] == 1 else v)", "minimize count(1)", "minimize count(0)");
    snprintf(stated, room, "input n, m, road[m, 3]\ngraph n\nedges road\nchoose %s\n%s\n%s", kind, weight,
             strstr(kind, "average") ? "" : goal);
}

static void random_models_agree_with_the_sweep(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    uint64_t compared = 0, end = random_end_seed(400);
    for (uint64_t first = random_first_seed(); first < end; first++) {
        char stated[400], input[400], declined[16];
        uint64_t seed = first;
        int64_t vertices = random_between(&seed, 1, 5), edges = random_between(&seed, 0, 9);
        snprintf(declined, sizeof declined, "error %d", (int)WAYS_LIMIT);
        snprintf(input, sizeof input, "%" PRId64 " %" PRId64 " ", vertices, edges);
        solving_append_numbers(&seed, input, sizeof input, 3 * edges, 1, vertices, 0);
        (first % 3 ? write_graph : write_board)(&seed, stated, sizeof stated);
        solve_options options = solving_random_options(&seed);
        for (int for_goal = 0; for_goal < 2; for_goal++) {
            /* The bottom of an average is not for this method, so it is not forced. */
            options.counting.method = strstr(stated, "average") ? METHOD_AUTO : METHOD_MATES;
            answer_text got = ask(ctx, stated, first % 3 ? input : NULL, options, for_goal);
            if (!strcmp(got.text, declined))
                continue;
            options.counting.method = METHOD_SWEEP;
            answer_text expected = ask(ctx, stated, first % 3 ? input : NULL, options, for_goal);
            if (strcmp(got.text, expected.text) != 0)
                test_abandon("%s\n%s\nWAYS_FIRST_SEED=%" PRIu64 " gives %.300s and not %.300s", stated, input,
                             first, got.text, expected.text);
            compared++;
        }
    }
    print_message("%" PRIu64 " compared\n", compared);
    assert_true(compared >= end - random_first_seed());
    context_end(ctx);
}

static void a_wide_graph_is_refused_with_its_width(void **state) {
    (void)state;
    static const char *const wide[][2] = {{"board 30 by 30; choose forest", "has width 3"},
                                          {"board 70 by 70; choose cycle", "a width above"}};
    CONTEXT_BEGIN();
    memory_set_limit(ctx, 1 << 20);
    for (size_t k = 0; k < COUNT_OF(wide); k++) {
        sample_problem opened;
        solution found;
        mpq_init(found.number);
        assert_done(ctx, sample_open(ctx, &opened, wide[k][0], NULL, NULL));
        assert_false(
            solve_count(ctx, opened.question, &(solve_options){{7, METHOD_MATES, NULL}, -1}, &found));
        assert_failure(ctx, WAYS_LIMIT, wide[k][1]);
        sample_close(ctx, &opened);
        mpq_clear(found.number);
    }
    context_end(ctx);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    static const char *const models[] = {
        "board 3 by 3; choose path", "board 3 by 3; choose spanning tree",
        "graph 3; edge (k, k % 3 + 1) for k in 1..3; choose tree; weight 2^x[e]"};
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(models); k++) {
        sample_problem opened;
        solve_options options = {{EXACT, METHOD_MATES, NULL}, -1};
        assert_done(ctx, sample_open(ctx, &opened, models[k], NULL, NULL));
        answer_text expected = solving_answer(ctx, opened.question, options, false);
        for (long failing = 1; ctx->allocations_to_failure <= 0; failing++) {
            ctx->allocations_to_failure = failing;
            answer_text got = solving_answer(ctx, opened.question, options, false);
            assert_string_equal(got.text, ctx->allocations_to_failure > 0 ? expected.text : "error 3");
        }
        ctx->allocations_to_failure = 0;
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_tasks_agree_with_a_search),
                                       cmocka_unit_test(boards_have_their_known_numbers_on_any_threads),
                                       cmocka_unit_test(random_models_agree_with_the_sweep),
                                       cmocka_unit_test(each_allocation_may_fail),
                                       cmocka_unit_test(a_wide_graph_is_refused_with_its_width)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
