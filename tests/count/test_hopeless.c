/* Questions that cannot fit are refused long before they fill the memory, and those that can are left alone.
 */
#include "count/sweep/sweep.h"
#include "support/asking.h"
#include "support/sample_problem.h"

#include <string.h>

#define BRACKETS(length) "sequence " length " of -1, 1; require sum(x[1..i]) >= 0; require sum(x) == 0"

typedef enum { COUNT, SAMPLE, FORMULA } command;

static ways_status ask(ways_context *ctx, command asked_for, const char *model_text) {
    asking asked;
    ways_formula *found = NULL;
    ways_outcomes *outcomes = NULL;
    const char *drawn;
    mpz_t count;
    mpz_init(count);
    assert_int_equal(asking_open(ctx, &asked, model_text, NULL, NULL), WAYS_OK);
    ways_status status = asked_for == COUNT     ? ways_count(asked.query, count)
                         : asked_for == FORMULA ? ways_formula_new(asked.query, &found)
                                                : ways_outcomes_new(asked.query, &outcomes);
    if (outcomes)
        status = ways_outcomes_sample(outcomes, 1, 0, &drawn);
    ways_outcomes_free(outcomes);
    ways_formula_free(found);
    asking_close(&asked);
    mpz_clear(count);
    return status;
}

static void what_cannot_fit_is_refused_early(void **unused) {
    (void)unused;
    static const struct {
        command asked_for;
        const char *model_text, *message_part;
    } cases[] = {
        {COUNT, "board 24 by 24; piece q attacks queen; require count(q) == 24", "or more after"},
        {COUNT, "sequence 60 of 1..60; require distinct(x) == 60; require gcd(x[i], i) == 1",
         "or more after"},
        {COUNT, "sequence 200 of 0..1; require x[i] == x[201-i]; forbid \"111\"", "or more after"},
        {COUNT, BRACKETS("2e8"), "--mod"},
        {COUNT, "sequence 2e8 of 0..1; require sum(x) == 1e8", "--mod"},
        {SAMPLE, BRACKETS("1e7"), "or more after"},
        {SAMPLE, "board 40 by 40; piece k attacks king", "or more after"},
        {SAMPLE, "board 40 by 40; tile 1 by 2", "or more after"},
        {FORMULA, "board n by 40; piece k attacks knight", "or more"},
        {FORMULA, "board n by 34; piece k attacks king", "or more"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        CONTEXT_BEGIN();
        ctx->memory_limit = 256 << 20;
        if (ask(ctx, cases[k].asked_for, cases[k].model_text) != WAYS_LIMIT ||
            !strstr(ctx->message, cases[k].message_part) || atomic_load(&ctx->memory_peak) > 192 << 20)
            test_abandon("%s: %zu bytes, %s", cases[k].model_text, atomic_load(&ctx->memory_peak),
                         ctx->message);
        context_recover(ctx);
        context_end(ctx);
    }
}

/* Both scouts are sent, with a price for each state at which the sweep's real peak takes this share of the
 * limit. */
static bool passes_forecast(ways_context *ctx, const sweeper *finished, double share) {
    enum { COSTLY = 1 << 30 };
    forecast ahead = {machine_problem(finished->compiled), finished->ahead.shape, .layers = 1, .packed = true,
                      .end_line = finished->next.line};
    ahead.state_bytes = share * (double)memory_limit(ctx) / (double)finished->peak;
    assert_done(ctx, memory_reserve(ctx, COSTLY));
    bool passes = forecast_check(ctx, &ahead, COSTLY) && forecast_check(ctx, &ahead, 0);
    memory_release(ctx, COSTLY);
    assert_true(!passes || ahead.sampled_at);
    return passes;
}

static void states_that_level_off_are_not_refused(void **unused) {
    (void)unused;
    static const struct {
        const char *model_text;
        bool tallies;
    } cases[] = {
        {"sequence 22 of 0..1; require number(x, 2) % 100003 == 1", false},
        {"sequence 34 of 0..1; require x[i] == x[35-i]", false},
        {"sequence 16 of 1..16; require distinct(x) == 16; forbid x[i] == i", false},
        {"sequence 45 of 0..1; wrap; forbid x[i] + x[i+4] + x[i+8] == 3", false},
        {"sequence 9000 of -1, 1; require 0 <= sum(x[1..i]) <= 300", false},
        {"board 4 by 22; piece k attacks king", true},
        {"board 3 by 17 of 0..1; require i > 1 or x[i,j] == x[i+1,j]", true},
        {"board 3 by 17; tile 1 by 2; tile 1 by 1", true},
        {"board 10 by 10; piece q attacks queen; require count(q) == 10", true},
        {"board 5 by 30; piece a attacks wazir; require count(a) == 4", true},
    };
    CONTEXT_BEGIN();
    ctx->memory_limit = (size_t)1 << 40;
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        sample_problem opened;
        sweeper run;
        assert_done(ctx, sample_open(ctx, &opened, cases[k].model_text, NULL, NULL));
        assert_done(ctx,
                    sweep_open(ctx, &run, opened.question,
                               sweep_usual(opened.question, false, cases[k].tallies, measure_counting(7))) &&
                        sweep_to(&run, opened.question->rows));
        if (!passes_forecast(ctx, &run, 0.99))
            test_abandon("%s has %zu states: %s", cases[k].model_text, run.peak, ctx->message);
        if (passes_forecast(ctx, &run, 32))
            test_abandon("%s is not refused at 32 times the limit", cases[k].model_text);
        assert_failure(ctx, WAYS_LIMIT, "too many states");
        sweep_close(&run);
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

/* These are costly enough for a scout to be sent. */
static void what_only_just_fits_is_answered(void **unused) {
    (void)unused;
    static const struct {
        command asked_for;
        const char *model_text;
    } cases[] = {
        {COUNT, "sequence 34 of 0..1; require x[i] == x[35-i]"},
        {COUNT, BRACKETS("5000")},
        {COUNT, "sequence 20000 of 0..1; require count(0) == 19800"},
        {SAMPLE, "board 19 by 19; piece k attacks king"},
        {SAMPLE, BRACKETS("5000")},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        CONTEXT_BEGIN();
        for (int round = 0; round < 2; round++) {
            if (ask(ctx, cases[k].asked_for, cases[k].model_text) != WAYS_OK)
                test_abandon("%s: %s", cases[k].model_text, ctx->message);
            ctx->memory_limit = atomic_load(&ctx->memory_peak) / 4 * 5;
        }
        context_end(ctx);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_cannot_fit_is_refused_early),
        cmocka_unit_test(states_that_level_off_are_not_refused),
        cmocka_unit_test(what_only_just_fits_is_answered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
