/* The passes over a map that store no arcs, against its network. */
#include "count/routes/network/routes.h"
#include "support/random_model.h"
#include "support/solving.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *moves[6], *duties[6];
    measure how;
} route_kind;

static bool is_direct(ways_context *ctx, const problem *question, measure how) {
    measured found;
    measured_init(&found);
    bool done = routes_run_directly(&(count_attempt){ctx, question, .measure = how}, &found);
    measured_clear(&found);
    solving_text(ctx, false, NULL);
    return done;
}

/* Returns whether a direct pass gave the answer. */
static bool compare_with_network(ways_context *ctx, uint64_t seed, const route_kind *kind) {
    static const cell sizes[] = {{1, 1}, {1, 30}, {30, 1}, {3, 70}, {7, 6}, {7, 6}, {12, 9}, {90, 6}};
    static const char *const places[] = {
        "", "blocked where a[i, j] == 4", "start where a[i, j] == 1; end where i + j > 7",
        "start at (r, c); end at (1, 1); blocked where a[i, j] == 4 and i > 1"};
    static const uint64_t moduli[] = {1, 12, 1000003, INT64_MAX};
    char stated[512], input[2048];
    const cell size = PICK(&seed, sizes);
    const char *moves = PICK(&seed, kind->moves), *duties = PICK(&seed, kind->duties);
    snprintf(stated, sizeof stated, "input r, c, a[r, c]; paths r by c; %s; %s; %s", moves, duties,
             PICK(&seed, places));
    snprintf(input, sizeof input, "%" PRId64 " %" PRId64 " ", size.row, size.column);
    solving_append_numbers(&seed, input, sizeof input, size.row * size.column, 0, 4, 0);
    sample_problem opened;
    measure how = kind->how;
    bool for_goal = how.kind == MEASURE_BEST;
    how.modulus = for_goal ? EXACT : PICK(&seed, moduli);
    assert_done(ctx, sample_open(ctx, &opened, stated, NULL, input));
    answer_text got = solving_answer(ctx, opened.question, (solve_options){{.modulus = how.modulus}, -1},
                                     for_goal),
                expected = solving_answer(ctx, opened.question,
                                          (solve_options){{how.modulus, METHOD_SWEEP, NULL}, -1}, for_goal);
    if (strcmp(got.text, expected.text) != 0)
        test_abandon("%s\n%s\nmod %" PRIu64 " gives %.100s and not %.100s", stated, input, how.modulus,
                     got.text, expected.text);
    bool direct = is_direct(ctx, opened.question, how);
    sample_close(ctx, &opened);
    return direct;
}

static void check_kind(const route_kind *kind) {
    CONTEXT_BEGIN();
    uint64_t direct = 0, end = random_end_seed(200);
    for (uint64_t seed = random_first_seed(); seed < end; seed++)
        direct += compare_with_network(ctx, seed, kind);
    assert_true(direct >= (end - random_first_seed()) / 3);
    context_end(ctx);
}

static void least_costs_and_their_counts_agree(void **state) {
    (void)state;
    route_kind kind = {{"move wazir", "move knight", "move king where a[i + di, j + dj] <= a[i, j] + 1",
                        "move left, up, (2, 1); move right where a[i, j] > 0",
                        "move (0, -3), (0, 2), (-2, 0), down", "move wazir; forbid a[i, j] == 3 and di == 1"},
                       {"minimize total(a[i, j])", "minimize total(a[i, j] * 50) + steps() * 7 - 9",
                        "minimize total(abs(a[i + di, j + dj] - a[i, j]) + 1)",
                        "maximize -steps() - total(di * di)", "minimize total(a[i, j] - (i == 5)) + steps()",
                        "minimize total(12 / a[i, j] + 70000 * (j == 5))"},
                       {MEASURE_BEST, .minimizes = true, .duties.score = true}};
    check_kind(&kind);
    kind.how.kind = MEASURE_BEST_WEIGHT;
    check_kind(&kind);
}

static void fewest_slides_agree(void **state) {
    (void)state;
    check_kind(&(route_kind){
        {"slide wazir", "slide king", "slide ferz; move left", "slide (2, 1), (0, -2); move wazir",
         "slide right, down; move right, (-1, -1)", "slide knight, up"},
        {"minimize steps()", "minimize 3 * steps() + 1", "minimize steps(); blocked where a[i, j] == 0",
         "minimize steps(); blocked where i == 2 and j > 1", "minimize steps()", "minimize total(a[i, j])"},
        {MEASURE_BEST, .minimizes = true, .duties.score = true}});
}

static void weights_of_the_cells_agree(void **state) {
    (void)state;
    check_kind(&(route_kind){
        {"move right, down", "move right, down, (1, -1)", "move (0, 2), (2, 0), (1, 1)", "move left, down",
         "move down; move right where a[i, j] > 0", "move right, (-1, 1), (1, 1)"},
        {"weight a[i, j]", "weight a[i, j]; weight j; weight 5 + di", "weight floor(a[i, j] - 2); weight 5",
         "weight floor(12 / a[i, j])", "weight floor(i * 1e17); weight a[i, j]", "weight a[i, j] / 5"},
        {MEASURE_WEIGHT_RESIDUE, .duties.weights = true}});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(least_costs_and_their_counts_agree),
        cmocka_unit_test(fewest_slides_agree),
        cmocka_unit_test(weights_of_the_cells_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
