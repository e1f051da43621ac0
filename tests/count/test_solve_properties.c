/* Weights, goals and statistics of random models, by every method, against brute force through the direct
 * evaluator. A failure prints the command that shows it. */
#include "count/count.h"
#include "count/solve/solve.h"
#include "lang/evaluate/evaluate.h"
#include "support/brute.h"
#include "support/random_model.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_OUTCOMES = 1 << 14, ANSWER_SIZE = 1 << 16, PRIME = 1000000007, DIGITS_ASKED = 7 };

typedef enum { ASK_COUNT, ASK_GOAL, ASK_BY, ASKS } question_kind;

typedef struct {
    ways_context *ctx;
    const problem *question;
    bool wants_statistic, overflowed;
    size_t count;
    struct {
        mpq_t weight, goal;
        int64_t statistic;
    } at[MOST_OUTCOMES];
} outcome_table;

/* An answer as text, or only that there is an error. */
typedef struct {
    char text[ANSWER_SIZE];
} answer;

static void note_outcome(void *user, const brute_outcome *outcome) {
    outcome_table *all = user;
    all->overflowed |= all->count == MOST_OUTCOMES;
    if (all->overflowed)
        return;
    size_t k = all->count++;
    mpq_inits(all->at[k].weight, all->at[k].goal, NULL);
    evaluate_weight(all->ctx, all->question, outcome->symbols, all->at[k].weight);
    if (all->question->model->goal.kind != GOAL_NONE && context_ok(all->ctx))
        evaluate_goal(all->ctx, all->question, outcome->symbols, all->at[k].goal);
    if (all->wants_statistic && context_ok(all->ctx))
        evaluate_statistic(all->ctx, all->question, outcome->symbols, &all->at[k].statistic);
}

static void append_fraction(answer *out, const mpq_t number) {
    size_t used = strlen(out->text);
    assert_true(gmp_snprintf(out->text + used, ANSWER_SIZE - used, "%Qd;", number) <
                (int)(ANSWER_SIZE - used));
}

/* Rounds half to even, or reduces modulo the prime, as the options ask. */
static void append_as_asked(answer *out, mpq_t number, const solve_options *options) {
    mpz_ptr above = mpq_numref(number), below = mpq_denref(number);
    mpz_t other;
    mpz_init_set_ui(other, PRIME);
    if (options->counting.modulus != EXACT) {
        assert_true(mpz_invert(below, below, other));
        mpz_mul(above, above, below);
        mpz_mod(above, above, other);
        mpz_set_ui(below, 1);
    } else if (options->digits >= 0) {
        mpz_ui_pow_ui(other, 10, (unsigned long)options->digits);
        mpz_mul(above, above, other);
        mpz_fdiv_qr(above, other, above, below);
        mpz_mul_2exp(other, other, 1);
        mpz_add_ui(above, above,
                   mpz_cmp(other, below) > 0 || (mpz_cmp(other, below) == 0 && mpz_odd_p(above)));
        mpz_set_ui(below, 1);
    }
    mpz_clear(other);
    append_fraction(out, number);
}

/* The first best outcome, or SIZE_MAX. Without such a goal, all are best. */
static size_t find_best(const outcome_table *all, bool *is_best) {
    goal_kind kind = all->question->model->goal.kind;
    int sense = kind == GOAL_MAXIMIZE ? 1 : kind == GOAL_MINIMIZE ? -1 : 0;
    size_t best = all->count ? 0 : SIZE_MAX;
    for (size_t k = 1; k < all->count; k++)
        best = sense * mpq_cmp(all->at[k].goal, all->at[best].goal) > 0 ? k : best;
    for (size_t k = 0; k < all->count; k++)
        is_best[k] = !sense || mpq_equal(all->at[k].goal, all->at[best].goal);
    return best;
}

static void expect_by_statistic(const outcome_table *all, const bool *is_best, const solve_options *options,
                                answer *out) {
    for (int128 last = (int128)INT64_MIN - 1;;) {
        int128 next = (int128)INT64_MAX + 1;
        for (size_t k = 0; k < all->count; k++)
            next = is_best[k] && all->at[k].statistic > last ? MIN(next, all->at[k].statistic) : next;
        if (next > INT64_MAX)
            return;
        mpq_t sum;
        mpq_init(sum);
        mpq_set_si(sum, (int64_t)next, 1);
        append_fraction(out, sum);
        mpq_set_si(sum, 0, 1);
        for (size_t k = 0; k < all->count; k++)
            if (is_best[k] && all->at[k].statistic == next)
                mpq_add(sum, sum, all->at[k].weight);
        append_as_asked(out, sum, options);
        mpq_clear(sum);
        last = next;
    }
}

static void expect(const outcome_table *all, question_kind asked, const solve_options *options, answer *out) {
    static bool is_best[MOST_OUTCOMES];
    goal_kind kind = asked == ASK_GOAL ? all->question->model->goal.kind : GOAL_NONE;
    size_t best = find_best(all, is_best);
    mpq_t sum, moment, product;
    mpq_inits(sum, moment, product, NULL);
    for (size_t k = 0; k < all->count; k++)
        if (is_best[k]) {
            mpq_add(sum, sum, all->at[k].weight);
            mpq_mul(product, all->at[k].weight, all->at[k].goal);
            mpq_add(moment, moment, product);
        }
    *out->text = '\0';
    if (asked == ASK_BY) {
        expect_by_statistic(all, is_best, options, out);
    } else if (kind == GOAL_NONE) {
        append_as_asked(out, sum, options);
    } else if (kind == GOAL_AVERAGE ? mpq_sgn(sum) == 0 : best == SIZE_MAX) {
        snprintf(out->text, ANSWER_SIZE, "none");
    } else if (kind == GOAL_AVERAGE) {
        mpq_div(moment, moment, sum);
        append_as_asked(out, moment, options);
    } else {
        append_fraction(out, all->at[best].goal);
    }
    mpq_clears(sum, moment, product, NULL);
}

static bool take_line(void *job, int64_t statistic, const solution *found) {
    answer *out = job;
    size_t used = strlen(out->text);
    snprintf(out->text + used, ANSWER_SIZE - used, "%" PRId64 ";", statistic);
    append_fraction(out, found->number);
    return true;
}

static ways_status ask(ways_context *ctx, const problem *question, question_kind asked,
                       const solve_options *options, answer *out) {
    solution found;
    mpq_init(found.number);
    *out->text = '\0';
    if (asked == ASK_BY)
        solve_by_statistic(ctx, question, options, take_line, out);
    else if ((asked == ASK_GOAL ? solve_goal : solve_count)(ctx, question, options, &found))
        found.kind == ANSWER_NONE ? (void)snprintf(out->text, ANSWER_SIZE, "none")
                                  : append_fraction(out, found.number);
    mpq_clear(found.number);
    ways_status status = (ways_status)ctx->status;
    if (status != WAYS_OK)
        snprintf(out->text, ANSWER_SIZE, "%s", ctx->message);
    context_recover(ctx);
    return status;
}

typedef struct {
    int failures, faults, answered[METHOD_COUNT];
} tally_of_trials;

/* A fault need not be met by a question that does not ask for the faulty part, so it only must not be
 * invented. */
static void compare_methods(const outcome_table *all, bool faulty, const random_model *made,
                            question_kind asked, solve_options options, tally_of_trials *score) {
    static answer expected, got;
    goal_kind kind = all->question->model->goal.kind;
    bool needs_all = kind == GOAL_NONE || (kind == GOAL_AVERAGE) == (asked == ASK_GOAL);
    if (!faulty)
        expect(all, asked, &options, &expected);
    for (count_method method = METHOD_AUTO; method < METHOD_COUNT; method++) {
        options.counting.method = method;
        ways_status status = ask(all->ctx, all->question, asked, &options, &got);
        bool declined = status == WAYS_LIMIT && method != METHOD_AUTO && method != METHOD_SWEEP;
        bool right = faulty ? status == WAYS_INVALID || !needs_all
                            : status == WAYS_OK && !strcmp(got.text, expected.text);
        score->answered[method] += !faulty && right;
        score->faults += faulty && status == WAYS_INVALID;
        if (right || declined)
            continue;
        fprintf(stderr,
                "%s\n  asked %d by %s, --mod %" PRIu64 " --digits %" PRId64
                " --by '%s'\n  gives %.300s\n  and not %.300s\n",
                random_model_command(made), asked, count_method_name(method), options.counting.modulus,
                options.digits, made->statistic, got.text, faulty ? "a fault" : expected.text);
        score->failures++;
        return;
    }
}

static void try_model(ways_context *ctx, uint64_t seed, bool by, tally_of_trials *score) {
    static random_model made;
    static outcome_table all;
    goal_kind goal = (goal_kind)(seed % 4);
    random_model_make(&made, seed,
                      (random_options){.families = FAMILIES_OF_CELLS,
                                       .wider = seed % 3 == 0,
                                       .local = seed % 5 < 2,
                                       .free_length = seed % 7 == 0,
                                       .faults = seed % 11 == 0,
                                       .weights = goal == GOAL_NONE || seed % 8 < 4,
                                       .goal = goal});
    sample_problem opened;
    if (!sample_open_by(ctx, &opened, made.text, made.arguments, made.input, by ? made.statistic : NULL))
        test_abandon("%s --by '%s'\nis refused: %s", random_model_command(&made), made.statistic,
                     ctx->message);
    all.ctx = ctx;
    all.question = opened.question;
    all.wants_statistic = by;
    all.count = 0;
    all.overflowed = false;
    uint64_t count;
    bool faulty = !brute_force(ctx, opened.question, note_outcome, &all, &count) || !context_ok(ctx);
    context_recover(ctx);
    const solve_options ways[] = {{{.modulus = EXACT}, .digits = -1},
                                  {{.modulus = PRIME}, .digits = -1},
                                  {{.modulus = EXACT}, .digits = DIGITS_ASKED}};
    for (question_kind asked = by ? ASK_BY : ASK_COUNT; !all.overflowed && asked < (by ? ASKS : ASK_BY);
         asked++)
        compare_methods(&all, faulty, &made, asked, ways[seed / 4 % COUNT_OF(ways)], score);
    while (all.count--)
        mpq_clears(all.at[all.count].weight, all.at[all.count].goal, NULL);
    sample_close(ctx, &opened);
}

static void try_models(uint64_t usual_number, bool by) {
    CONTEXT_BEGIN();
    tally_of_trials score = {0};
    int seeds = (int)(random_end_seed(usual_number) - random_first_seed());
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(usual_number); seed++)
        try_model(ctx, seed, by, &score);
    for (count_method method = METHOD_AUTO; method < METHOD_COUNT; method++)
        print_message("%d by %s\n", score.answered[method], count_method_name(method));
    assert_int_equal(score.failures, 0);
    assert_true(score.answered[METHOD_AUTO] >= seeds * 3 / 4 &&
                score.answered[METHOD_SWEEP] >= seeds * 3 / 4);
    assert_true(score.faults >= seeds / 100);
    context_end(ctx);
}

static void counts_and_goals_agree_with_brute_force(void **state) {
    (void)state;
    try_models(400, false);
}

static void statistics_agree_with_brute_force(void **state) {
    (void)state;
    try_models(200, true);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_and_goals_agree_with_brute_force),
        cmocka_unit_test(statistics_agree_with_brute_force),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
