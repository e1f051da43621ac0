/* The automaton of a pattern against the direct matcher, and the number of its states. */
#include "compile/automaton/automaton.h"
#include "lang/evaluate/evaluate.h"
#include "lang/pattern/pattern.h"
#include "support/random_model.h"

#include <string.h>

enum { LONGEST = 200 };

typedef struct {
    sample_problem opened;
    const expr *node;
    automaton *reader;
} subject;

/* The model's first rule is the pattern alone. */
static bool subject_open(ways_context *ctx, subject *made, const char *model_text, const char *input) {
    assert_done(ctx, sample_open(ctx, &made->opened, model_text, NULL, input));
    made->node = made->opened.parsed->rules.at[0].condition;
    made->reader = automaton_new(ctx, made->opened.question, lowered_of(made->node), NULL);
    return made->reader;
}

static void subject_close(ways_context *ctx, subject *made) {
    automaton_free(ctx, made->reader);
    sample_close(ctx, &made->opened);
}

/* -1 on failure. */
static int64_t total_paid(ways_context *ctx, automaton *reader, const uint32_t *word, int64_t length) {
    automaton_step step = {AUTOMATON_START, 0};
    int64_t total = 0;
    for (int64_t k = 0; k < length; k++, total += step.paid)
        if (!automaton_read(ctx, reader, step.state, word[k], k + 1 == length, &step))
            return -1;
    assert_int_equal(step.state, AUTOMATON_SPENT);
    return total;
}

static int64_t direct_value(ways_context *ctx, const subject *made, const uint32_t *word) {
    verdict judged = {0};
    int64_t result = 0;
    if (lowered_of(made->node)->tracker != TRACK_WORDS)
        assert_done(ctx, pattern_evaluate(ctx, made->opened.question, made->node, NULL, word, &result));
    else
        assert_done(ctx, evaluate_outcome(ctx, made->opened.question, word, &judged));
    LIST_FREE(ctx, &judged.cells);
    return result + judged.accepted;
}

/* Words lean to one symbol by turns, so that long repeats do match. */
static void compare_on_random_words(uint64_t *seed, const char *model_text, const char *input) {
    CONTEXT_BEGIN();
    subject made;
    assert_done(ctx, subject_open(ctx, &made, model_text, input));
    int64_t length = made.opened.question->rows,
            last_symbol = (int64_t)made.opened.question->symbols.count - 1;
    for (int round = 0; round < 24; round++) {
        uint32_t word[LONGEST];
        for (int64_t k = 0; k < length; k++)
            word[k] = (uint32_t)(random_between(seed, 0, round * round / 16)
                                     ? round % (last_symbol + 1)
                                     : random_between(seed, 0, last_symbol));
        if (total_paid(ctx, made.reader, word, length) != direct_value(ctx, &made, word))
            test_abandon("%s: the automaton is wrong on word %d", model_text, round);
    }
    subject_close(ctx, &made);
    context_end(ctx);
}

static void add_random_part(uint64_t *seed, text *out, int depth, bool anchors) {
    static const char *const atoms[] = {"a", "b", "c", "a", ".", "[ab]", "[^b]", "^", "$"};
    static const char *const repeats[] = {"*", "+", "?", "{2}", "{0,3}", "{2,}", "{1,4}", "{0}", "{5}"};
    int64_t shape = depth ? random_between(seed, 0, 4) : 0;
    if (shape == 0) {
        text_add(out, atoms[random_between(seed, 0, anchors ? 8 : 6)]);
        return;
    }
    text_add(out, "(");
    add_random_part(seed, out, depth - 1, anchors);
    text_add(out, shape == 1 ? "|" : "");
    if (shape < 4)
        add_random_part(seed, out, depth - 1, anchors);
    text_add(out, ")");
    text_add(out, shape >= 3 ? repeats[random_between(seed, 0, COUNT_OF(repeats) - 1)] : "");
}

static void random_patterns_pay_their_matches(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    for (uint64_t number = random_first_seed(); number < random_end_seed(600); number++) {
        uint64_t seed = number;
        bool ring = number % 3 == 0, anchored = !ring && number % 5 == 0;
        text model_text = {.ctx = ctx};
        text_format(&model_text, "sequence %d of a, b, c; %srequire %s(\"%s",
                    (int)random_between(&seed, 1, 14), ring ? "wrap; " : "", number % 2 ? "matches" : "",
                    anchored ? "^" : "");
        add_random_part(&seed, &model_text, (int)random_between(&seed, 0, 3), !ring);
        text_add(&model_text, anchored ? "" : number % 7 < 2 ? "b.{9}" : "[ac]"); /* too large for a table */
        add_random_part(&seed, &model_text, (int)random_between(&seed, 0, 2), !ring);
        text_add(&model_text, "\")");
        compare_on_random_words(&seed, text_string(&model_text), NULL);
        text_free(&model_text);
    }
    context_end(ctx);
}

static void large_patterns_pay_their_matches(void **state) {
    (void)state;
    static const char *const models[] = {
        "sequence 200 of a, b, c; require \"a.{36}b|b.{59}c|c.{82}a\"",
        "sequence 200 of a, b, c; require matches(\"a.{0,40}b[^c]{3,30}c|(a.{0,9}){4,}c\")",
        "sequence 200 of a, b; require matches(\"a{90}|b a{80}\")",
        "sequence 7 of a, b, c; wrap; require matches(\"a.{36}b\")",
        "sequence 60 of a, b; wrap; require matches(\"a{70}|b.{0,20}b\")",
        "sequence 60 of a, b; wrap; require \"a{50}b\"",
        "sequence 50 of 0..99999; require matches(\"[0-9]{2}[^<5>-<500>]\")",
    };
    uint64_t seed = 1;
    for (size_t k = 0; k < COUNT_OF(models); k++)
        compare_on_random_words(&seed, models[k], NULL);
}

static void add_random_words(uint64_t *seed, text *out, int count, int64_t shortest, int64_t longest) {
    for (int w = 0; w < count; w++) {
        for (int64_t left = random_between(seed, shortest, longest); left > 0; left--)
            text_format(out, "%c", random_between(seed, 0, 99) ? (char)random_between(seed, 'a', 'c') : 'z');
        text_add(out, "\n");
    }
}

static void words_are_found(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    for (uint64_t number = 0; number < 100; number++) {
        uint64_t seed = number;
        int count = number < 2 ? 2000 : (int)random_between(&seed, 0, 5);
        text model_text = {.ctx = ctx}, input = {.ctx = ctx};
        text_format(&model_text, "input w[%d] as text; sequence %d of a, b, c; %srequire contains(w)", count,
                    number < 2 ? 12 : (int)random_between(&seed, 1, 12), number % 2 ? "wrap; " : "");
        add_random_words(&seed, &input, count, number < 2 ? 9 : 1, number < 2 ? 14 : 5);
        compare_on_random_words(&seed, text_string(&model_text), text_string(&input));
        text_free(&model_text);
        text_free(&input);
    }
    context_end(ctx);
}

/* Those that are reached from the start, without AUTOMATON_SPENT. */
static size_t states_of(const char *model_text, const char *input) {
    CONTEXT_BEGIN();
    subject made;
    intern_table seen = {0};
    assert_done(ctx, subject_open(ctx, &made, model_text, input));
    intern_add(ctx, &seen, (uint32_t[]){AUTOMATON_START}, 1);
    for (uint32_t id = 0; id < intern_count(&seen); id++)
        for (uint32_t symbol = 0; symbol < made.opened.question->symbols.count; symbol++) {
            automaton_step step;
            assert_done(ctx,
                        automaton_read(ctx, made.reader, *intern_words(&seen, id), symbol, false, &step));
            if (step.state != AUTOMATON_SPENT)
                assert_true(intern_add(ctx, &seen, &step.state, 1) < 200000);
        }
    size_t count = intern_count(&seen);
    intern_free(ctx, &seen);
    subject_close(ctx, &made);
    context_end(ctx);
    return count;
}

static void states_are_as_few_as_by_hand(void **state) {
    (void)state;
    assert_int_equal(states_of("sequence 9 of a, b, c; forbid \"a.{0,60}b\"", NULL), 62);
    assert_int_equal(states_of("sequence 9 of a, b, c; forbid \"a.{0,20000}b\"", NULL), 20002);
    assert_int_equal(states_of("sequence 9 of a, b, c; forbid \"a.{2000,}b\"", NULL), 2002);
    assert_int_equal(states_of("sequence 9 of a, b, c; forbid \"a(..){0,40}b\"", NULL) < 2000, true);
    assert_int_equal(states_of("sequence 9 of a, b, c; forbid \"a.{60}[abc]\"", NULL), 61);
    assert_int_equal(states_of("sequence 9 of a, b; forbid \"a{20000}\"", NULL), 20000);
    assert_int_equal(states_of("sequence 9 of a, b; require matches(\"a{5000}\")", NULL), 5000);
    assert_int_equal(states_of("sequence 9 of a, b, c; forbid \"ac|bc\"", NULL), 2);
    assert_int_equal(states_of("sequence 9 of a, b, c; forbid \"^.*a.*$\"", NULL), 1);
    assert_int_equal(states_of("sequence 9 of a, b, c; forbid \"^ab\"", NULL), 2);
    assert_int_equal(states_of("sequence 9 of a, b; wrap; forbid \"aa\"", NULL), 5);
    assert_int_equal(states_of("sequence 1e9 of a, b; wrap; forbid \"a{100}\"", NULL) <= 100 * 101, true);
    assert_int_equal(states_of("input w[2] as text; sequence 9 of a, b, c; forbid contains(w)", "abc cc"), 3);
}

static void a_long_word_has_a_state_for_each_letter(void **state) {
    (void)state;
    static char word[100001];
    memset(word, 'a', sizeof word - 1);
    word[sizeof word / 2] = 'b';
    assert_int_equal(states_of("input w as text; sequence 9 of a, b, c; forbid contains(w)", word), 100000);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    static const char *const models[] = {"sequence 5 of a, bb; wrap; require matches(\"(a|[^a]bb){1,3}a+\")",
                                         "sequence 5 of a, b; wrap; require \"a.{11}b\"",
                                         "input w as text; sequence 5 of a, b; require contains(w)"};
    static const uint32_t word[] = {0, 1, 1, 0, 0};
    for (size_t k = 0; k < COUNT_OF(models); k++) {
        CONTEXT_BEGIN();
        subject made;
        assert_done(ctx, subject_open(ctx, &made, models[k], k == 2 ? "bba" : NULL));
        int64_t expected = direct_value(ctx, &made, word), paid = -1;
        for (long allocation = 1; paid < 0; allocation++) {
            ctx->allocations_to_failure = allocation;
            automaton *reader = automaton_new(ctx, made.opened.question, lowered_of(made.node), NULL);
            if (!reader || (paid = total_paid(ctx, reader, word, COUNT_OF(word))) < 0)
                assert_failure(ctx, WAYS_LIMIT, "memory");
            automaton_free(ctx, reader);
        }
        assert_true(context_ok(ctx));
        assert_int_equal(paid, expected);
        subject_close(ctx, &made);
        context_end(ctx);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_patterns_pay_their_matches),
        cmocka_unit_test(large_patterns_pay_their_matches),
        cmocka_unit_test(words_are_found),
        cmocka_unit_test(states_are_as_few_as_by_hand),
        cmocka_unit_test(a_long_word_has_a_state_for_each_letter),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
