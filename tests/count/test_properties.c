/* What must hold of every model, tried on random ones. A failure prints the command that shows it. Set
 * WAYS_SEEDS for a longer search, and WAYS_PATIENCE to give up on a model after so many seconds and name it.
 * An argument such as 'ranges*' picks the properties to try. */
#include "count/series/counter.h"
#include "support/brute.h"
#include "support/random_model.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A count in decimal, or the status of a failure. */
typedef struct {
    char text[MESSAGE_SIZE];
    ways_status status;
} answer;

typedef struct {
    ways_context *ctx;
    uint64_t seed;
    random_model model;
    sample_problem opened;
    bool under_way;
    int compared, interesting, failures;
    int counted_by[METHOD_COUNT];
} trial;

static answer take_answer(ways_context *ctx, bool counted, const mpz_t count) {
    answer given = {.status = (ways_status)ctx->status};
    assert_int_equal(counted, given.status == WAYS_OK);
    if (counted)
        gmp_snprintf(given.text, sizeof given.text, "%Zd", count);
    else
        snprintf(given.text, sizeof given.text, "%.*s", (int)strcspn(ctx->message, "\n"), ctx->message);
    context_recover(ctx);
    return given;
}

/* `run` may be NULL. */
static answer answer_of(ways_context *ctx, counter *run, const problem *question, count_options options) {
    mpz_t count;
    mpz_init(count);
    bool counted =
        run ? counter_count(run, question, &options, count) : count_problem(ctx, question, &options, count);
    answer given = take_answer(ctx, counted, count);
    mpz_clear(count);
    return given;
}

static answer answer_by_brute_force(ways_context *ctx, const problem *question, uint64_t modulus) {
    uint64_t found = 0;
    mpz_t count;
    bool counted = brute_force(ctx, question, NULL, NULL, &found);
    mpz_init_set_ui(count, modulus == EXACT ? found : found % modulus);
    answer given = take_answer(ctx, counted, count);
    mpz_clear(count);
    return given;
}

/* Of several faults, any may be the one that is reported. */
PRINTF_LIKE(4, 5) static void compare(trial *self, answer got, answer expected, const char *format, ...) {
    if (self->ctx->deadline && clock_seconds() > self->ctx->deadline)
        return;
    self->compared++;
    self->interesting += expected.status == WAYS_OK && strlen(expected.text) > 1;
    if (got.status == expected.status && (got.status != WAYS_OK || strcmp(got.text, expected.text) == 0))
        return;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "seed %" PRIu64 ": %s ", self->seed, random_model_command(&self->model));
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\n  gives %.200s\n  and not %.200s\n", got.text, expected.text);
    va_end(arguments);
    self->failures++;
}

static uint64_t random_modulus(uint64_t seed) {
    static const uint64_t moduli[] = {EXACT,      EXACT,    EXACT,      1,          1000,     9901,
                                      1000000007, 1U << 31, 4294967311, 1ULL << 62, INT64_MAX};
    return moduli[random_word(&seed) % COUNT_OF(moduli)];
}

static const char *modulus_option(uint64_t modulus) {
    static char option[32];
    snprintf(option, sizeof option, "--mod %" PRIu64, modulus);
    return modulus == EXACT ? "--exact" : option;
}

typedef random_options options_chooser(uint64_t seed);

/* Of a hundred seeds, how many each method must count. One that always declined would pass otherwise. */
typedef struct {
    int of[METHOD_COUNT];
} floors;

static void check_floors(const trial *self, floors least, uint64_t seeds) {
    for (count_method method = METHOD_AUTO; method < METHOD_COUNT; method++) {
        if (least.of[method])
            print_message("%d by %s\n", self->counted_by[method], count_method_name(method));
        assert_true((uint64_t)self->counted_by[method] * 100 >= (uint64_t)least.of[method] * seeds);
    }
}

/* The property must compare enough counts above 9, so that it cannot pass by comparing nothing. */
static void for_random_models(void **state, uint64_t number, options_chooser *choose,
                              void (*property)(trial *), floors least) {
    static trial self;
    CONTEXT_BEGIN();
    const char *typed = getenv("WAYS_PATIENCE");
    double patience = typed ? strtod(typed, NULL) : 0;
    *state = &self;
    self = (trial){.ctx = ctx, .under_way = true};
    for (self.seed = random_first_seed(); self.seed < random_end_seed(number); self.seed++) {
        random_model_make(&self.model, self.seed, choose(self.seed));
        random_model_open(ctx, &self.model, &self.opened);
        double start = clock_seconds();
        ctx->deadline = patience > 0 ? start + patience : 0;
        property(&self);
        if (patience > 0 && clock_seconds() > start + patience)
            fprintf(stderr, "seed %" PRIu64 " is slow: %s\n", self.seed, random_model_command(&self.model));
        sample_close(ctx, &self.opened);
        context_end(ctx);
    }
    self.under_way = false;
    print_message("%d comparisons, %d of counts above 9\n", self.compared, self.interesting);
    assert_int_equal(self.failures, 0);
    uint64_t seeds = random_end_seed(number) - random_first_seed();
    assert_true((uint64_t)self.interesting >= seeds / 10);
    if (seeds >= number) /* one seed, tried again, need not reach every method */
        check_floors(&self, least, seeds);
}

static int name_the_unfinished_model(void **state) {
    const trial *self = *state;
    if (self && self->under_way)
        fprintf(stderr, "seed %" PRIu64 " did not finish: %s\n", self->seed,
                random_model_command(&self->model));
    return 0;
}

static random_options any_model(uint64_t seed) {
    return (random_options){.faults = seed % 4 == 0,
                            .local = seed % 5 == 0,
                            .free_length = seed % 7 == 0,
                            .wider = seed % 3 == 1};
}

static random_options growing_model(uint64_t seed) {
    return (random_options){
        .free_length = true, .local = seed % 2, .faults = seed % 16 == 0, .wider = seed % 3 == 1};
}

static random_options arrangement(uint64_t seed) {
    return (random_options){.families = FAMILY_BIT(FAMILY_SEQUENCE),
                            .local = seed % 4 != 0,
                            .all_different = true,
                            .rows = 4 + (int64_t)(seed % 3)};
}

static random_options larger_board(uint64_t seed) {
    return (random_options){.families = FAMILIES_OF_BOARDS,
                            .local = true,
                            .no_wrap = seed % 2,
                            .rows = random_between(&seed, 2, 7),
                            .columns = random_between(&seed, 2, 5)};
}

/* A plan's time is that of the best way to a far term, which matrix powers are only for few states. */
static bool is_quick(ways_context *ctx, const problem *question, count_options options) {
    count_plan plan;
    bool quick = count_choose(ctx, question, &options, &plan) && plan.applies && plan.seconds < 0.02 &&
                 (options.method != METHOD_MATRIX || plan.states < 100);
    context_recover(ctx);
    return quick;
}

static void agrees_with_brute_force(trial *self) {
    uint64_t modulus = self->seed % 3 ? EXACT : random_modulus(self->seed);
    answer expected = answer_by_brute_force(self->ctx, self->opened.question, modulus);
    for (count_method method = METHOD_AUTO; method < METHOD_COUNT; method++) {
        count_options options = {modulus, method, NULL};
        if ((method == METHOD_MATRIX || method == METHOD_RECURRENCE) &&
            !(self->model.length && is_quick(self->ctx, self->opened.question, options)))
            continue; /* it takes long to find that the states have no end */
        answer got = answer_of(self->ctx, NULL, self->opened.question, options);
        self->counted_by[method] += got.status == WAYS_OK;
        if (method == METHOD_AUTO || got.status != WAYS_LIMIT)
            compare(self, got, expected, "%s --method %s", modulus_option(modulus),
                    count_method_name(method));
    }
}

static void counts_agree_with_brute_force(void **state) {
    for_random_models(
        state, 300, any_model, agrees_with_brute_force,
        (floors){{[METHOD_AUTO] = 90, [METHOD_SWEEP] = 75, [METHOD_SPLIT] = 35, [METHOD_PATHS] = 8}});
}

static void arrangements_agree_with_brute_force(void **state) {
    for_random_models(state, 40, arrangement, agrees_with_brute_force,
                      (floors){{[METHOD_SWEEP] = 90, [METHOD_SUBSETS] = 70}});
}

static void compare_methods(trial *self, const problem *question) {
    count_options options = {random_modulus(self->seed), METHOD_SWEEP, NULL};
    if (question->model->family == FAMILY_PATHS)
        options.method = METHOD_PATHS;
    if (!is_quick(self->ctx, question, options))
        return;
    count_method plain = options.method;
    answer expected = answer_of(self->ctx, NULL, question, options);
    for (options.method = METHOD_AUTO; options.method < METHOD_COUNT; options.method++) {
        if (options.method == plain || !is_quick(self->ctx, question, options))
            continue;
        answer got = answer_of(self->ctx, NULL, question, options);
        self->counted_by[options.method] += got.status == WAYS_OK;
        bool declined_fault =
            options.method != METHOD_AUTO && got.status == WAYS_LIMIT && expected.status == WAYS_INVALID;
        if (!declined_fault)
            compare(self, got, expected, "%s --method %s", modulus_option(options.modulus),
                    count_method_name(options.method));
    }
}

static void methods_agree(trial *self) {
    compare_methods(self, self->opened.question);
}

static void methods_agree_on_larger_boards(void **state) {
    for_random_models(state, 100, larger_board, methods_agree,
                      (floors){{[METHOD_AUTO] = 90, [METHOD_SPLIT] = 85}});
}

static problem *problem_at(const trial *self, size_t parameter_index, int64_t number) {
    problem *question = problem_with(self->ctx, self->opened.question, parameter_index, number);
    assert_done(self->ctx, question);
    return question;
}

static void methods_agree_when_long(trial *self) {
    uint64_t seed = self->seed;
    int64_t length = random_between(&seed, 20, 90);
    problem *question = problem_at(self, model_find_parameter(self->opened.parsed, "n"), length);
    snprintf(self->model.arguments, sizeof self->model.arguments, "n=%" PRId64, length);
    compare_methods(self, question);
    problem_free(self->ctx, question);
}

static void methods_agree_on_long_lengths(void **state) {
    for_random_models(
        state, 60, growing_model, methods_agree_when_long,
        (floors){{[METHOD_AUTO] = 85, [METHOD_SPLIT] = 35, [METHOD_MATRIX] = 70, [METHOD_RECURRENCE] = 75}});
}

static void compare_range(trial *self, const char *name, int64_t first, int64_t last) {
    size_t index = model_find_parameter(self->opened.parsed, name);
    count_options options = {random_modulus(self->seed), METHOD_AUTO, NULL};
    counter *run = counter_new(self->ctx, self->opened.parsed);
    assert_done(self->ctx, run);
    counter_expect(run, index, first, last);
    self->model.arguments[0] = '\0';
    int failures = self->failures;
    for (bool going = true; going && first <= last; first++) {
        problem *question = problem_at(self, index, first);
        answer expected = answer_of(self->ctx, NULL, question, options);
        compare(self, answer_of(self->ctx, run, question, options), expected,
                "%s=0..%" PRId64 " %s # at %" PRId64, name, last, modulus_option(options.modulus), first);
        going = expected.status == WAYS_OK && self->failures == failures;
        problem_free(self->ctx, question);
    }
    counter_free(run);
}

static void range_agrees(trial *self) {
    if (!*self->model.arguments) {
        if (model_find_parameter(self->opened.parsed, "k") != SIZE_MAX)
            compare_range(self, "k", 0, 6);
        return;
    }
    problem *longest = problem_at(self, model_find_parameter(self->opened.parsed, "n"), 20);
    bool quick = is_quick(self->ctx, longest, (count_options){EXACT, METHOD_AUTO, NULL});
    problem_free(self->ctx, longest);
    compare_range(self, "n", 0, quick ? 20 : self->model.length);
}

static random_options model_with_a_range(uint64_t seed) {
    return seed % 8 ? (random_options){.faults = seed % 8 == 1} : growing_model(seed / 8);
}

static void ranges_agree_with_single_counts(void **state) {
    for_random_models(state, 200, model_with_a_range, range_agrees, (floors){{0}});
}

static void wordings_agree(trial *self) {
    const random_model *made = &self->model;
    const char *const wordings[] = {made->transposed, made->renamed, made->reordered, made->pieces_as_rules};
    count_options options = {EXACT, METHOD_AUTO, NULL};
    answer expected = answer_of(self->ctx, NULL, self->opened.question, options);
    for (size_t k = 0; k < COUNT_OF(wordings); k++) {
        sample_problem other;
        if (!*wordings[k])
            continue;
        assert_done(self->ctx,
                    sample_open(self->ctx, &other, wordings[k], made->arguments,
                                wordings[k] == made->transposed ? made->transposed_input : made->input));
        compare(self, answer_of(self->ctx, NULL, other.question, options), expected, "# as: %s", wordings[k]);
        sample_close(self->ctx, &other);
    }
}

static void the_wording_does_not_matter(void **state) {
    for_random_models(state, 200, any_model, wordings_agree, (floors){{0}});
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(counts_agree_with_brute_force, name_the_unfinished_model),
        cmocka_unit_test_teardown(arrangements_agree_with_brute_force, name_the_unfinished_model),
        cmocka_unit_test_teardown(methods_agree_on_larger_boards, name_the_unfinished_model),
        cmocka_unit_test_teardown(methods_agree_on_long_lengths, name_the_unfinished_model),
        cmocka_unit_test_teardown(ranges_agree_with_single_counts, name_the_unfinished_model),
        cmocka_unit_test_teardown(the_wording_does_not_matter, name_the_unfinished_model),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
