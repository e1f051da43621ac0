/* What can be observed: the sets against brute force, and their chains against their sweep. */
#include "count/observe/observe.h"
#include "lang/evaluate/evaluate.h"
#include "lower/named_cells.h"
#include "support/brute.h"
#include "support/random_model.h"

#include <stdio.h>

enum { TEXT_SIZE = 2 * RANDOM_TEXT_SIZE };

/* The first few of each list move with the rows. */
enum { MOVING = 6 };
static const char *const IN_LINE[] = {"max(x[i], x[i+1])",
                                      "x[i] == x[i+2]",
                                      "x[i] if i % 3 == 0 else 0",
                                      "sum(around(wazir)) > 1",
                                      "x[i] < x[i+d] for d in 1..2",
                                      "any(x[i+d] == 1 for d in 0..2)",
                                      "sum(x)",
                                      "total(i * x[i])",
                                      "x[1] + x[i]",
                                      "sum(x[1..i]) % 2",
                                      "x[2]",
                                      "count(x[i])",
                                      "x[1] + x[9]",
                                      "\"11\"",
                                      "4 / (x[i] + x[i+1])"};
static const char *const ON_BOARD[] = {"max(x[i, j], x[i+1, j])",
                                       "sum(x[i, 1..2])",
                                       "x[i, j] == x[i+1, j+1]",
                                       "count(1, around(wazir)) > 1",
                                       "x[i, 1]",
                                       "x[i, j] if (i + j) % 2 == 0 else 0",
                                       "sum(x[1..2, j])",
                                       "sum(x)",
                                       "places(x[i, j] == x[i, j+1])",
                                       "x[1, 1]"};
static const char *const LINE_RULES[] = {
    "",    "", "forbid x[i] == x[i+1]", "forbid \"10*1\"", "require sum(x) % 3 == 1", "require x[n] == 1",
    "wrap"};
static const char *const BOARD_RULES[] = {
    "",      "", "forbid x[i, j] + x[i+1, j] == 2", "blocked at (2, 1)", "wrap j", "require count(1) <= 30",
    "wrap i"};

static void draw_model(uint64_t *seed, bool moving, char *made) {
    bool on_board = random_between(seed, 0, 1);
    const char *const *seen = on_board ? ON_BOARD : IN_LINE;
    int64_t last = moving ? MOVING - 1 : (int64_t)(on_board ? COUNT_OF(ON_BOARD) : COUNT_OF(IN_LINE)) - 1;
    const char *stated = (on_board ? BOARD_RULES : LINE_RULES)[random_between(seed, 0, 6 - moving)];
    int size =
        snprintf(made, TEXT_SIZE, "%s; %s", on_board ? "board n by 2 of 0..1" : "sequence n of 0..2", stated);
    for (int64_t left = random_between(seed, 1, 2); left > 0; left--)
        size += snprintf(made + size, (size_t)(TEXT_SIZE - size), "; observe %s",
                         seen[random_between(seed, 0, last)]);
}

typedef struct {
    ways_context *ctx;
    const problem *question;
    intern_table sights;
    word_list sight;
    cell_list cells;
    bool faulted;
} reference;

static void keep_sight(void *user, const brute_outcome *found) {
    reference *self = user;
    const rule_list *observed = &self->question->observed;
    self->sight.count = 0;
    assert_done(self->ctx, LIST_PUSH(self->ctx, &self->sight, 0));
    for (const rule *own = observed->at; own < observed->at + observed->count; own++)
        for (scope at = {.loops = own->loops};
             rule_next_place(self->question, rule_lowered(own->form)->indices, &at);) {
            bool applies, faulted = false;
            int64_t number = 0;
            assert_done(self->ctx,
                        evaluate_rule_cells(self->ctx, self->question, own, at.row, at.column, &applies,
                                            &self->cells) &&
                            (!applies || evaluate_part(self->ctx, self->question, own->form->condition, at,
                                                       found->symbols, &number, &faulted)) &&
                            LIST_PUSH(self->ctx, &self->sight, (uint32_t)number));
            self->faulted |= faulted;
        }
    assert_done(self->ctx, intern_add(self->ctx, &self->sights, self->sight.at, self->sight.count) != NO_ID);
}

static void counts_agree_with_brute_force(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    mpz_t answer;
    mpz_init(answer);
    for (uint64_t first = random_first_seed(); first < random_end_seed(300); first++) {
        uint64_t seed = first, count;
        char made[TEXT_SIZE], length[16];
        sample_problem opened;
        draw_model(&seed, false, made);
        snprintf(length, sizeof length, "n=%d", (int)random_between(&seed, 0, 5));
        assert_done(ctx, sample_open(ctx, &opened, made, length, NULL));
        reference self = {.ctx = ctx, .question = opened.question};
        assert_done(ctx, brute_force(ctx, opened.question, keep_sight, &self, &count));
        bool done = observed_count(ctx, opened.question, &(count_options){.modulus = EXACT}, answer);
        if (done == self.faulted || (done && mpz_cmp_ui(answer, intern_count(&self.sights)) != 0))
            test_abandon("ways count -e '%s' %s", made, length);
        context_recover(ctx);
        intern_free(ctx, &self.sights);
        LIST_FREE(ctx, &self.sight, &self.cells);
        sample_close(ctx, &opened);
    }
    mpz_clear(answer);
    context_end(ctx);
}

static void compare_chain(ways_context *ctx, const problem *question, uint64_t modulus, const char *made) {
    size_t length = model_find_parameter(question->model, "n");
    growth grows;
    mpz_t term, swept;
    mpz_inits(term, swept, NULL);
    if (!observed_growth(ctx, question, length, &grows) || !grows.found)
        test_abandon("its lines are not proved to repeat: %s", made);
    chain *links = observed_chain(ctx, question, length, &grows, grows.least, modulus);
    if (!links)
        test_abandon("%s: %s", made, ctx->message);
    for (int64_t turns = 0; turns <= 10; turns += 5) {
        problem *member = problem_with(ctx, question, length, grows.least + turns * grows.step);
        assert_done(ctx,
                    member && chain_term(ctx, links, turns, CHAIN_BEST, term) &&
                        observed_count(ctx, member, &(count_options){modulus, METHOD_SWEEP, NULL}, swept));
        if (mpz_cmp(term, swept) != 0)
            test_abandon("ways count -e '%s' n=%d", made, (int)member->rows);
        problem_free(ctx, member);
    }
    chain_free(ctx, links);
    mpz_clears(term, swept, NULL);
}

static void chains_agree_with_the_sweep(void **state) {
    static const uint64_t moduli[] = {EXACT, 1, 1000};
    (void)state;
    CONTEXT_BEGIN();
    for (uint64_t first = random_first_seed(); first < random_end_seed(40); first++) {
        uint64_t seed = first;
        char made[TEXT_SIZE];
        sample_problem opened;
        draw_model(&seed, true, made);
        assert_done(ctx, sample_open(ctx, &opened, made, "n=3", NULL));
        compare_chain(ctx, opened.question, PICK(&seed, moduli), made);
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(counts_agree_with_brute_force),
                                       cmocka_unit_test(chains_agree_with_the_sweep)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
