/* Programs for random models, which are run; and explain and emit with each allocation failing in turn. */
#include "emit/emit.h"
#include "explain/explain.h"
#include "lower/lowered.h"
#include "support/random_model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SCRATCH WAYS_BINARY_DIR "/emitted"

static void write_file(const char *path, const char *contents) {
    FILE *file = fopen(path, "w");
    if (!file || fputs(contents, file) < 0 || fclose(file))
        test_abandon("cannot write %s", path);
}

static bool render(ways_context *ctx, const model *parsed, int form, uint64_t modulus, text *out) {
    binding none[16] = {0};
    assert_true(parsed->parameters.count <= COUNT_OF(none));
    text_clear(out);
    if (form <= EXPLAIN_DOT)
        return explain_model(ctx, parsed, none, &(explain_options){.format = (explain_format)form}, out);
    return emit_program(ctx, parsed, none, &(emit_options){(emit_language)(form - EXPLAIN_DOT - 1), &modulus},
                        out);
}

enum { AS_C = EXPLAIN_DOT + 1 + EMIT_C, AS_PYTHON = EXPLAIN_DOT + 1 + EMIT_PYTHON };

static void check_programs(ways_context *ctx, const char *written, uint64_t modulus, const char *input,
                           const char *expected) {
    static const char *const commands[] = {"${CC:-cc} -std=c11 -Wall -Wextra -Werror '" SCRATCH
                                           ".c' -o '" SCRATCH "' && '" SCRATCH "' <'" SCRATCH ".txt'",
                                           "python3 -S '" SCRATCH ".py' <'" SCRATCH ".txt'"};
    model *parsed = sample_parse(ctx, written);
    text program = {.ctx = ctx};
    write_file(SCRATCH ".txt", input);
    for (int form = AS_C; form <= AS_PYTHON; form++) {
        if (!render(ctx, parsed, form, modulus, &program))
            test_abandon("%s\n%s", written, ctx->message);
        write_file(form == AS_C ? SCRATCH ".c" : SCRATCH ".py", text_string(&program));
        char printed[4096] = {0};
        FILE *pipe = popen(commands[form - AS_C], "r");
        if (!pipe || !fread(printed, 1, sizeof printed - 1, pipe) || pclose(pipe) ||
            strcmp(printed, expected) != 0)
            test_abandon("%s\n%s modulo %lu on %s\nprinted %s\nexpected %s", commands[form - AS_C], written,
                         modulus, input, printed, expected);
    }
    text_free(&program);
    model_free(ctx, parsed);
}

static void add_count(ways_context *ctx, const problem *question, uint64_t modulus, text *out) {
    mpz_t answer;
    mpz_init(answer);
    assert_done(ctx, count_problem(ctx, question, &(count_options){.modulus = modulus}, answer));
    text_integer(out, answer);
    text_add(out, "\n");
    mpz_clear(answer);
}

static uint64_t modulus_for(uint64_t seed) {
    static const uint64_t moduli[] = {1000000007, INT64_MAX, 1024, 1000000000000000000};
    return moduli[seed % COUNT_OF(moduli)];
}

static void test_programs_for_lengths(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const int64_t lengths[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 41, 1000000000000};
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(16); seed++) {
        random_model made;
        sample_problem opened = random_model_draw(
            ctx, &made, seed, (random_options){.free_length = true, .length_is_input = true});
        text written = {.ctx = ctx}, input = {.ctx = ctx}, expected = {.ctx = ctx};
        text_format(&written, "input cases cases; %s", made.text);
        text_format(&input, "%zu", COUNT_OF(lengths));
        for (size_t k = 0; k < COUNT_OF(lengths); k++) {
            problem *question =
                problem_with(ctx, opened.question, model_find_parameter(opened.parsed, "n"), lengths[k]);
            assert_done(ctx, question);
            text_format(&input, " %ld", lengths[k]);
            add_count(ctx, question, modulus_for(seed), &expected);
            problem_free(ctx, question);
        }
        check_programs(ctx, text_string(&written), modulus_for(seed), text_string(&input),
                       text_string(&expected));
        text_free(&written);
        text_free(&input);
        text_free(&expected);
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

static void test_programs_for_paths(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(12); seed++) {
        random_model made;
        sample_problem opened =
            random_model_draw(ctx, &made, seed, (random_options){.families = FAMILY_BIT(FAMILY_PATHS)});
        text expected = {.ctx = ctx};
        uint64_t modulus = seed % 3 ? EXACT : 7;
        add_count(ctx, opened.question, modulus, &expected);
        check_programs(ctx, made.text, modulus, made.input, text_string(&expected));
        text_free(&expected);
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

static void test_each_allocation_may_fail(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const struct {
        const char *written;
        int form;
    } cases[] = {
        {"board 2 by n; piece lion attacks wazir", EXPLAIN_TEXT},
        {"board 2 by n; tile 1 by 2", EXPLAIN_DOT},
        {"sequence n of 0, 1; forbid \"11\"; require count(1) <= 1", EXPLAIN_MARKDOWN},
        {"sequence 3 of 1..3; require distinct(x) == 3", EXPLAIN_JSON},
        {"paths n by n; slide right; move down", EXPLAIN_TEXT},
        {"sequence n of 0, 1; forbid \"11\" or i % 2 == 0 and x[i] == 1", AS_C},
        {"paths n by 2; move right, down", AS_PYTHON},
        {"input n; input a[n]; let k = n + 1; paths n by k; move (0, a[i]); slide down", AS_C},
        {"sequence n of 0, 1; require matches(\"01\") == n / 3", AS_PYTHON},
        {"input n, a[n]; sequence n of 0..9; let d[0] = 0; let d[i] = d[i-1] + x[i]; require d[i] <= a[i]; "
         "require x[i] <= x[i+1]; maximize sum(x)",
         AS_C},
        {"input n, k; board n by k; tile 1 by 2", AS_C},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        model *parsed = sample_parse(ctx, cases[k].written);
        text whole = {.ctx = ctx};
        assert_done(ctx, render(ctx, parsed, cases[k].form, 7, &whole));
        for (long failing = 1, left = 0; !left; failing++) {
            text again = {.ctx = ctx};
            atomic_store(&ctx->allocations_to_failure, failing);
            bool done = render(ctx, parsed, cases[k].form, 7, &again);
            left = atomic_exchange(&ctx->allocations_to_failure, 0);
            if (done)
                assert_string_equal(text_string(&again), text_string(&whole));
            else
                assert_failure(ctx, WAYS_LIMIT, "memory");
            text_free(&again);
        }
        text_free(&whole);
        model_free(ctx, parsed);
    }
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_programs_for_paths),
        cmocka_unit_test(test_programs_for_lengths),
        cmocka_unit_test(test_each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
