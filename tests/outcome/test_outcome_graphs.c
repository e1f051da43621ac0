/* The outcomes of random graphs, through the tables of an elimination, against brute force. */
#include "count/eliminate/pass/descent.h"
#include "lang/evaluate/evaluate.h"
#include "outcome/space.h"
#include "support/brute.h"
#include "support/random_graph.h"
#include "support/random_model.h"

#include <string.h>

enum { MOST_VERTICES_HERE = 5, MOST_OUTCOMES = 243, DRAWS = 2000 };

/* So many rules that the trellis is not even tried. */
static const char PADDING[] = "require a > 0 for a in 1..1100";

/* Those that remain, in order. */
typedef struct {
    ways_context *ctx;
    const problem *question;
    size_t count, bytes;
    double best;
    uint32_t symbols[MOST_OUTCOMES][MOST_VERTICES_HERE];
    double weights[MOST_OUTCOMES];
} outcome_list;

static void note_outcome(void *user, const brute_outcome *found) {
    outcome_list *all = user;
    const goal_form *goal = &all->question->model->goal;
    mpq_t number;
    mpq_init(number);
    if (goal_is_best(goal))
        evaluate_goal(all->ctx, all->question, found->symbols, number);
    double score = mpq_get_d(number) * (goal->kind == GOAL_MINIMIZE ? -1 : 1);
    evaluate_weight(all->ctx, all->question, found->symbols, number);
    if (!all->count || score > all->best) {
        all->count = 0;
        all->best = score;
    }
    if (score == all->best) {
        memcpy(all->symbols[all->count], found->symbols, all->bytes);
        all->weights[all->count++] = mpq_get_d(number);
    }
    mpq_clear(number);
}

static size_t place_of(const outcome_list *all, const outcome *item) {
    size_t k = 0;
    while (k < all->count && memcmp(all->symbols[k], item->symbols.at, all->bytes) != 0)
        k++;
    assert_true(k < all->count);
    return k;
}

static void check_order(const outcome_list *all, space *outcomes) {
    ways_context *ctx = all->ctx;
    outcome item = {0};
    mpz_t rank;
    mpz_init(rank);
    bool found;
    size_t done;
    assert_done(ctx, space_count(outcomes, rank));
    assert_int_equal(mpz_get_ui(rank), all->count);
    for (size_t k = 0; k < all->count; k++) {
        assert_done(ctx, space_next(outcomes, &item, &found) && found &&
                             space_rank(outcomes, &item, 1, rank, &done));
        assert_int_equal(place_of(all, &item), k);
        assert_int_equal(mpz_get_ui(rank), k);
        mpz_set_ui(rank, all->count - 1 - k);
        assert_done(ctx, space_unrank(outcomes, rank, 1, &item, &done));
        assert_int_equal(place_of(all, &item), all->count - 1 - k);
    }
    assert_done(ctx, space_next(outcomes, &item, &found) && !found);
    mpz_clear(rank);
    outcome_free(ctx, &item);
}

static void check_draws(const outcome_list *all, space *outcomes) {
    ways_context *ctx = all->ctx;
    outcome item = {0};
    double total = 0, seen[MOST_OUTCOMES] = {0};
    bool negative = false;
    for (size_t k = 0; k < all->count; k++) {
        total += all->weights[k];
        negative |= all->weights[k] < 0;
    }
    if (negative || total == 0) {
        assert_false(space_sample(outcomes, 1, 0, 1, &item));
        assert_failure(ctx, WAYS_LIMIT, negative ? "negative weight" : "no outcome to sample");
    }
    for (uint64_t draw = 0; !negative && total > 0 && draw < DRAWS; draw++) {
        assert_done(ctx, space_sample(outcomes, 1, draw, 1, &item));
        seen[place_of(all, &item)]++;
    }
    for (size_t k = 0; !negative && total > 0 && k < all->count; k++) {
        double expected = DRAWS * all->weights[k] / total;
        if (fabs(seen[k] - expected) > 5 * sqrt(expected) + 3 * (expected > 1e-9))
            test_abandon("%s\noutcome %zu is drawn %g times, and not about %g",
                         all->question->model->source.text, k, seen[k], expected);
    }
    outcome_free(ctx, &item);
}

static void outcomes_agree_with_brute_force(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static outcome_list all;
    uint64_t compared = 0, end = random_end_seed(80), count;
    for (uint64_t seed = random_first_seed(); seed < end; seed++) {
        random_graph made;
        sample_problem opened;
        outcome item = {0};
        bool found;
        random_graph_make(&made, seed, MOST_VERTICES_HERE, PADDING);
        assert_done(ctx, sample_open(ctx, &opened, made.text, NULL, made.input));
        all = (outcome_list){ctx, opened.question, .bytes = (size_t)opened.question->rows * sizeof(uint32_t)};
        if (brute_force(ctx, opened.question, note_outcome, &all, &count) && context_ok(ctx)) {
            space *outcomes = space_new(ctx, opened.question), *shown = space_new(ctx, opened.question);
            assert_done(ctx, outcomes && shown && space_show(shown, &item, &found));
            assert_true(found ? place_of(&all, &item) < all.count : !all.count);
            check_order(&all, outcomes);
            check_draws(&all, outcomes);
            compared += all.count > 1;
            space_free(outcomes);
            space_free(shown);
        }
        context_recover(ctx);
        outcome_free(ctx, &item);
        sample_close(ctx, &opened);
    }
    assert_true(compared >= (end - random_first_seed()) / 3);
    context_end(ctx);
}

/* All but five pairs are joined, so only the sparse sweep is narrow. There are 96 outcomes. */
static void a_dense_graph_is_drawn_by_weight(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    enum { CELLS = 90 };
    sample_problem opened;
    outcome item = {0};
    double seen[3] = {0};
    const double weights[] = {1, 2 * CELLS, 4 * 5};
    assert_done(ctx,
                sample_open(ctx, &opened,
                            "graph 90 of 0..1; edge (a, b) for a in 1..90 for b in 1..a - 1 if a - b != 85;"
                            "forbid x[u] + x[v] == 2; weight -1 - x[v]",
                            NULL, NULL));
    space *outcomes = space_new(ctx, opened.question);
    for (uint64_t draw = 0; draw < DRAWS / 4; draw++) {
        size_t ones = 0;
        assert_done(ctx, space_sample(outcomes, 1, draw, 1, &item) && space_check(outcomes, &item));
        for (size_t k = 0; k < CELLS; k++)
            ones += item.symbols.at[k];
        seen[MIN(ones, 2)]++;
    }
    for (size_t k = 0; k < COUNT_OF(seen); k++) {
        double expected = DRAWS / 4.0 * weights[k] / (weights[0] + weights[1] + weights[2]);
        assert_true(fabs(seen[k] - expected) <= 4 * sqrt(expected));
    }
    outcome_free(ctx, &item);
    space_free(outcomes);
    sample_close(ctx, &opened);
    context_end(ctx);
}

static uint64_t hashed_word(void *job, uint64_t choice, uint32_t depth) {
    return hash_mix(hash_mix(*(const uint64_t *)job, choice), depth + 0x9E3779B9U);
}

/* One third, for as many words as the job says, and then a little more. */
static uint64_t third_word(void *job, uint64_t choice, uint32_t depth) {
    (void)choice;
    return UINT64_MAX / 3 + (depth == *(const uint64_t *)job);
}

static void reals_choose_as_whole_numbers_do(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    enum { CELLS = 600 };
    sample_problem opened;
    schedule plan = {0};
    table_pass reals, wholes;
    uint32_t symbols[2][CELLS];
    assert_done(
        ctx, sample_open(ctx, &opened,
                         "graph 600 of 1..3; edge (a / 2, a) for a in 2..600; edge (a, a + 1) for a in 1..20;"
                         "require x[u] != x[v]; weight 10^30 if x[u] == x[v] % 3 + 1 else e",
                         NULL, NULL));
    assert_done(ctx, schedule_make(ctx, opened.question, &(measure){.duties.weights = true}, false, &plan) &&
                         pass_run(&plan, ring_of(ctx, RING_REALS, EXACT), true, &reals) &&
                         pass_run(&plan, ring_of(ctx, RING_WHOLES, EXACT), true, &wholes));
    for (uint64_t seed = 1; seed <= 10; seed++) {
        dice thrown = {hashed_word, &seed, false};
        assert_done(ctx, pass_descend(&reals, &thrown, symbols[0]) && !thrown.unsure &&
                             pass_descend(&wholes, &thrown, symbols[1]));
        assert_memory_equal(symbols[0], symbols[1], sizeof *symbols);
    }
    /* The symbols are alike, so the first choice has a boundary at one third. */
    dice thrown = {third_word, &(uint64_t){3}, false};
    assert_done(ctx, pass_descend(&reals, &thrown, symbols[0]) && thrown.unsure &&
                         pass_descend(&wholes, &thrown, symbols[1]) && !thrown.unsure);
    verdict result = {0};
    assert_done(ctx, evaluate_outcome(ctx, opened.question, symbols[1], &result) && result.accepted);
    pass_close(&reals);
    pass_close(&wholes);
    schedule_free(&plan);
    sample_close(ctx, &opened);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outcomes_agree_with_brute_force),
        cmocka_unit_test(a_dense_graph_is_drawn_by_weight),
        cmocka_unit_test(reals_choose_as_whole_numbers_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
