/* Holds list, rank, unrank and check against brute force, and each other, on random models of every family.
 * With a goal only the best outcomes count, and with weights each must have just its share of the ranks.
 */
#include "lang/evaluate/evaluate.h"
#include "outcome/filling/filling.h"
#include "outcome/filling/tiling.h"
#include "outcome/route/route.h"
#include "support/brute.h"
#include "support/outcome_testing.h"
#include "support/random_model.h"

#include <string.h>

enum { MOST_LISTED = 3000, MUTANTS = 60 };

typedef struct {
    trial test;
    const outcome_form *form;
    const random_model *made;
    intern_table tried; /* the keys of what brute force found, in its order */
    word_list key;
    outcome *listed;
    size_t count;
    bool has_best, goal_faults, weight_faults, negative;
    mpq_t best, scratch, total_weight;
    mpq_t weights[MOST_LISTED + 1]; /* by the number of the key */
} survey;

#define demand(run, condition)                                                                               \
    ((condition) ? (void)0                                                                                   \
                 : test_abandon("not so: %s\n%s\n%s", #condition, random_model_command((run)->made),         \
                                (run)->test.ctx->message))

static void add_to_key(survey *run, size_t word) {
    assert_done(run->test.ctx, LIST_PUSH(run->test.ctx, &run->key, (uint32_t)word));
}

/* The manual's order of tilings, written out: each tile's cells in the sweep, an end mark, and its name. */
static void add_tiles_to_key(survey *run, const uint32_t *symbols, const uint32_t *owners) {
    order sweep = order_of_outcomes(run->form->question);
    for (size_t first = 0; first < run->form->cells; first++) {
        size_t index = sweep_index(&sweep, first), start = run->key.count;
        uint32_t name = 0;
        for (size_t step = 0; symbols[index] != NO_ID && step < run->form->cells; step++)
            if (owners[sweep_index(&sweep, step)] == owners[index]) {
                add_to_key(run, step + 1);
                name = MAX(name, symbols[sweep_index(&sweep, step)]);
            }
        if (run->key.count == start || run->key.at[start] != first + 1) {
            run->key.count = start;
            continue;
        }
        add_to_key(run, 0);
        add_to_key(run, name);
    }
}

/* Outcomes are in order when their keys are in dictionary order. */
static void make_key(survey *run, const brute_outcome *found) {
    order sweep = order_of_outcomes(run->form->question);
    run->key.count = 0;
    add_to_key(run, 0);
    if (run->form->family == FAMILY_TILES)
        add_tiles_to_key(run, found->symbols, found->owners);
    for (size_t step = 0; run->form->family != FAMILY_TILES && step < run->form->cells; step++)
        add_to_key(run, found->symbols[sweep_index(&sweep, step)]);
    for (size_t k = 0; run->form->family == FAMILY_PATHS && k < found->length; k++) {
        add_to_key(run, (size_t)found->path[k].row);
        add_to_key(run, (size_t)found->path[k].column);
    }
}

/* The first pass. */
static void note_best(void *user, const brute_outcome *found) {
    survey *run = user;
    ways_context *ctx = run->test.ctx;
    const problem *question = run->form->question;
    if (question->weights.count && !evaluate_weight(ctx, question, found->symbols, run->scratch)) {
        run->weight_faults = true;
        assert_failure(ctx, WAYS_INVALID, "error");
    }
    if (!form_keeps_best(run->form))
        return;
    if (!evaluate_goal(ctx, question, found->symbols, run->scratch)) {
        run->goal_faults = true;
        assert_failure(ctx, WAYS_INVALID, "error");
        return;
    }
    int sign = mpq_cmp(run->scratch, run->best);
    if (!run->has_best || (question->model->goal.kind == GOAL_MAXIMIZE ? sign > 0 : sign < 0))
        mpq_set(run->best, run->scratch);
    run->has_best = true;
}

static void note_outcome(void *user, const brute_outcome *found) {
    survey *run = user;
    ways_context *ctx = run->test.ctx;
    const problem *question = run->form->question;
    if (form_keeps_best(run->form)) {
        demand(run, evaluate_goal(ctx, question, found->symbols, run->scratch));
        if (!mpq_equal(run->scratch, run->best))
            return;
    }
    if (run->count++ >= MOST_LISTED)
        return;
    mpq_ptr weight = run->weights[run->count - 1];
    mpq_init(weight);
    if (question->weights.count && !run->weight_faults)
        demand(run, evaluate_weight(ctx, question, found->symbols, weight));
    mpq_add(run->total_weight, run->total_weight, weight);
    run->negative |= mpq_sgn(weight) < 0;
    make_key(run, found);
    assert_int_not_equal(intern_add(run->test.ctx, &run->tried, run->key.at, run->key.count), NO_ID);
}

static uint32_t find_outcome(survey *run, const outcome *item) {
    make_key(run, &(brute_outcome){item->symbols.at, item->tiles.at, item->path.at, item->path.count});
    return intern_find(&run->tried, run->key.at, run->key.count);
}

static bool comes_before(const intern_table *keys, uint32_t a, uint32_t b) {
    size_t k = 0, shorter = MIN(intern_length(keys, a), intern_length(keys, b));
    while (k < shorter && intern_words(keys, a)[k] == intern_words(keys, b)[k])
        k++;
    return k < shorter ? intern_words(keys, a)[k] < intern_words(keys, b)[k]
                       : shorter < intern_length(keys, b);
}

static void list_all(survey *run) {
    uint32_t previous = NO_ID;
    for (size_t k = 0; k <= run->count; k++) {
        bool found;
        demand(run, space_next(run->test.all, run->listed + k, &found) && found == (k < run->count));
        uint32_t id = found ? find_outcome(run, run->listed + k) : NO_ID;
        demand(run, !found || (id != NO_ID && (k == 0 || comes_before(&run->tried, previous, id))));
        previous = id;
    }
}

static bool same_words(const word_list *a, const word_list *b) {
    return a->count == b->count && (!a->count || !memcmp(a->at, b->at, a->count * sizeof *a->at));
}

static bool same_outcome(const outcome *a, const outcome *b) {
    return same_words(&a->symbols, &b->symbols) && same_words(&a->tiles, &b->tiles) &&
           a->path.count == b->path.count &&
           (!a->path.count || !memcmp(a->path.at, b->path.at, a->path.count * sizeof(cell)));
}

static void rank_all(survey *run) {
    static mpz_t ranks[MOST_LISTED + 1];
    outcome *items = outcomes_new(run->test.ctx, run->count + 1);
    size_t done;
    for (size_t k = 0; k <= run->count; k++)
        mpz_init_set_ui(ranks[k], k);
    demand(run, !space_unrank(run->test.all, ranks[0], run->count + 1, items, &done) && done == run->count);
    assert_failure(run->test.ctx, WAYS_LIMIT, "past the end");
    for (size_t k = 0; k < run->count; k++) {
        demand(run, same_outcome(items + k, run->listed + k));
        demand(run, trial_read(&run->test, trial_write(&run->test, items + k)));
        demand(run, same_outcome(&run->test.item, items + k) && space_check(run->test.all, items + k));
        mpz_set_si(ranks[k], -1);
    }
    demand(run, space_rank(run->test.all, items, run->count, ranks[0], &done) && done == run->count);
    for (size_t k = 0; k <= run->count; k++) {
        demand(run, mpz_cmp_ui(ranks[k], k) == 0);
        mpz_clear(ranks[k]);
    }
    outcomes_free(run->test.ctx, items, run->count + 1);
}

static void mutate(survey *run, outcome *item, uint64_t *seed) {
    const problem *question = run->form->question;
    if (run->form->family == FAMILY_PATHS) {
        size_t at = random_word(seed) % item->path.count;
        if (at && random_word(seed) % 2)
            memmove(item->path.at + at, item->path.at + at + 1, (--item->path.count - at) * sizeof(cell));
        else
            item->path.at[at] = (cell){random_between(seed, 0, question->rows),
                                       random_between(seed, 1, question->columns + 1)};
        return;
    }
    size_t at = random_word(seed) % run->form->cells, other = random_word(seed) % run->form->cells;
    if (run->form->family != FAMILY_TILES && question->symbols.count) {
        item->symbols.at[at] = (uint32_t)(random_word(seed) % question->symbols.count);
    } else if (item->symbols.at[other] != NO_ID) {
        item->symbols.at[at] = item->symbols.at[other];
        item->tiles.at[at] = item->tiles.at[other];
    }
}

/* The mutant is ranked after a sound outcome, so that the counts must reject it, and not only the check. */
static void judge_mutant(survey *run, const outcome *mutant) {
    bool listed = find_outcome(run, mutant) != NO_ID;
    demand(run, space_check(run->test.all, mutant) == listed);
    if (!listed)
        assert_failure(run->test.ctx, WAYS_REJECTED, "error");
    mpz_t ranks[2];
    size_t done;
    mpz_inits(ranks[0], ranks[1], NULL);
    demand(run, space_rank(run->test.all, (outcome[]){*run->listed, *mutant}, 2, ranks[0], &done) == listed);
    demand(run, done == 1U + listed && (!listed || same_outcome(run->listed + mpz_get_ui(ranks[1]), mutant)));
    if (!listed)
        assert_failure(run->test.ctx, WAYS_REJECTED, "error");
    mpz_clears(ranks[0], ranks[1], NULL);
}

static void try_mutants(survey *run, uint64_t seed) {
    trial *test = &run->test;
    for (int k = 0; run->count && (run->form->cells || run->listed->path.count) && k < MUTANTS; k++) {
        demand(run, trial_read(test, trial_write(test, run->listed + random_word(&seed) % run->count)));
        for (int changes = 0; changes <= k % 3; changes++)
            mutate(run, &test->item, &seed);
        demand(run, trial_read(test, trial_write(test, &test->item)));
        judge_mutant(run, &test->item);
    }
}

/* With no allowance only the first layer of each stretch is kept, and the rest is added up again. */
static void descend_by_stretches(survey *run, uint64_t seed) {
    outcome_family *direct =
        (run->form->family == FAMILY_PATHS ? route_family_new : filling_family_new)(run->form);
    mpz_srcptr total = direct ? direct->count(direct, 0) : NULL;
    demand(run, total && mpz_cmp_ui(total, run->count) == 0);
    outcome *item = &run->test.item;
    for (int k = 0; run->count && k < 10; k++) {
        mp_limb_t wanted = random_word(&seed) % run->count, rank = wanted;
        descent one = {.rank = &rank, .size = rank != 0};
        demand(run, direct->unrank(direct, &(descent_batch){.at = &one, .count = 1}, item) && rank == 0);
        demand(run, same_outcome(item, run->listed + wanted));
        one = (descent){.rank = &rank, .size = 1};
        descent_batch batch = {.at = &one, .count = 1, .ranks = true};
        demand(run, direct->rank(direct, &batch, item) && batch.count == 1 && rank == wanted);
    }
    direct->free(direct);
}

static void expect_at_rank(survey *run, outcome_family *direct, mpz_srcptr rank, const outcome *expected) {
    mpz_t left;
    mpz_init_set(left, rank);
    descent one = {.rank = mpz_limbs_modify(left, (mp_size_t)mpz_size(rank) + 1),
                   .size = (mp_size_t)mpz_size(rank)};
    demand(run, direct->unrank(direct, &(descent_batch){.at = &one, .count = 1}, &run->test.item));
    demand(run, same_outcome(&run->test.item, expected));
    mpz_clear(left);
}

/* Ranks keep the order of the outcomes, so it is enough to try the first and the last of each share. */
static void check_shares(survey *run, size_t allowance) {
    outcome_family *direct = filling_family_by_weight(run->form);
    mpz_srcptr total = direct ? direct->count(direct, allowance) : NULL;
    demand(run, total && mpz_sgn(total) == mpq_sgn(run->total_weight));
    mpz_t first;
    mpz_init(first);
    mpq_ptr share = run->scratch;
    for (size_t k = 0; mpz_sgn(total) && k < run->count; k++) {
        mpq_div(share, run->weights[find_outcome(run, run->listed + k)], run->total_weight);
        demand(run, mpz_divisible_p(total, mpq_denref(share)));
        bool tried = mpq_sgn(share) && (allowance || k % (1 + run->count / 10) == 0);
        if (tried)
            expect_at_rank(run, direct, first, run->listed + k);
        mpz_divexact(mpq_denref(share), total, mpq_denref(share));
        mpz_addmul(first, mpq_numref(share), mpq_denref(share));
        mpz_sub_ui(mpq_numref(share), first, 1);
        if (tried)
            expect_at_rank(run, direct, mpq_numref(share), run->listed + k);
    }
    mpz_clear(first);
    direct->free(direct);
}

static void try_weights(survey *run) {
    ways_context *ctx = run->test.ctx;
    bool drawn = space_sample(run->test.all, 1, 0, 1, &run->test.item);
    demand(run, drawn == (!run->weight_faults && !run->negative && mpq_sgn(run->total_weight)));
    if (drawn)
        demand(run, mpq_sgn(run->weights[find_outcome(run, &run->test.item)]) > 0);
    else if (run->weight_faults && !strstr(ctx->message, "negative weight"))
        assert_failure(ctx, WAYS_INVALID, "error");
    else
        assert_failure(ctx, WAYS_LIMIT,
                       run->negative || run->weight_faults ? "negative weight" : "no outcome");
    for (size_t allowance = 0; !run->weight_faults && !run->negative && allowance < 2; allowance++)
        check_shares(run, allowance << 24);
}

static void examine(survey *run, uint64_t seed) {
    run->listed = outcomes_new(run->test.ctx, run->count + 1);
    list_all(run);
    rank_all(run);
    try_mutants(run, seed);
    descend_by_stretches(run, seed);
    if (run->form->question->weights.count)
        try_weights(run);
    outcomes_free(run->test.ctx, run->listed, run->count + 1);
}

static void expect_fault(survey *run) {
    ways_context *ctx = run->test.ctx;
    if (!run->goal_faults || !context_ok(ctx))
        assert_failure(ctx, WAYS_INVALID, "error");
    for (bool found = true; space_next(run->test.all, &run->test.item, &found);)
        demand(run, found);
    assert_failure(ctx, WAYS_INVALID, "error");
    space *fresh = space_new(ctx, run->form->question);
    demand(run, fresh && !space_sample(fresh, 1, 0, 1, &run->test.item));
    assert_failure(ctx, strstr(ctx->message, "negative weight") ? WAYS_LIMIT : WAYS_INVALID, "error");
    space_free(fresh);
}

/* Returns how many of the models had from two outcomes to as many as are listed. */
static size_t survey_models(random_options options, uint64_t usual_number) {
    size_t telling = 0;
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(usual_number); seed++) {
        CONTEXT_BEGIN();
        random_model made;
        sample_problem opened;
        random_model_make(&made, seed, options);
        random_model_open(ctx, &made, &opened);
        if (!evaluate_goal_cells(ctx, opened.question)) {
            assert_failure(ctx, WAYS_INVALID, "error");
            sample_close(ctx, &opened);
            context_end(ctx);
            continue;
        }
        survey run = {.test = trial_of(ctx, opened), .made = &made};
        run.form = space_form(run.test.all);
        mpq_inits(run.best, run.scratch, run.total_weight, NULL);
        uint64_t count = 0;
        bool counted = (!(options.goal || options.weights) ||
                        brute_force(ctx, opened.question, note_best, &run, &count)) &&
                       !run.goal_faults && brute_force(ctx, opened.question, note_outcome, &run, &count);
        if (!counted)
            expect_fault(&run);
        else if (run.count <= MOST_LISTED)
            examine(&run, seed);
        telling += counted && run.count >= 2 && run.count <= MOST_LISTED;
        for (size_t k = 0; k < MIN(run.count, (size_t)MOST_LISTED); k++)
            mpq_clear(run.weights[k]);
        mpq_clears(run.best, run.scratch, run.total_weight, NULL);
        intern_free(ctx, &run.tried);
        LIST_FREE(ctx, &run.key);
        trial_close(&run.test);
        context_end(ctx);
    }
    return telling;
}

static void every_family_agrees_with_brute_force(void **state) {
    (void)state;
    for (family kind = FAMILY_SEQUENCE; kind <= FAMILY_PATHS; kind++)
        assert_true(survey_models((random_options){.families = FAMILY_BIT(kind)}, 50) > 0);
}

static void faults_are_errors_only_in_outcomes(void **state) {
    (void)state;
    assert_true(survey_models((random_options){.families = FAMILIES_OF_CELLS, .faults = true}, 80) > 0);
}

static void goals_and_weights_agree_with_brute_force(void **state) {
    (void)state;
    static const random_options kinds[] = {{.goal = GOAL_MAXIMIZE},
                                           {.goal = GOAL_MINIMIZE, .wider = true, .faults = true},
                                           {.weights = true},
                                           {.weights = true, .goal = GOAL_AVERAGE, .faults = true},
                                           {.weights = true, .goal = GOAL_MAXIMIZE, .wider = true}};
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        random_options options = kinds[k];
        options.families = FAMILIES_OF_CELLS;
        assert_true(survey_models(options, 40) > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_family_agrees_with_brute_force),
        cmocka_unit_test(goals_and_weights_agree_with_brute_force),
        cmocka_unit_test(faults_are_errors_only_in_outcomes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
