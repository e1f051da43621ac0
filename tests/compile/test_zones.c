/* Lines that are proved to repeat, and parameters that are proved only to stretch, against counting with
 * every line worked out by itself. The models lean on i and n in every way that a proof has to follow. */
#include "compile/repeat/zones.h"
#include "count/series/counter.h"
#include "support/random_model.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST = 44, MODULUS = 1000000007 };

typedef enum { SEQUENCE, TALL_BOARD, WIDE_BOARD, TALL_PATHS, WIDE_PATHS, SHAPES } shape;

typedef struct {
    text out;
    uint64_t seed;
    shape kind;
} writer;

/* A letter after @ stands for a random choice from its list. L is the index along the length, and O the
 * other. */
static const char *const INDICES[] = {
    "@L",         "@L",          "@L",          "@O",           "n",           "@d",        "@D",
    "(n - @L)",   "(@I + @I)",   "(@I - @I)",   "@p * @I",      "(@I / @p)",   "(@I % @p)", "(@I % -@p)",
    "(@I / -@p)", "min(@I, @I)", "max(@I, @d)", "abs(@I - @D)", "gcd(@I, @p)", NULL};
static const char *const TESTS[] = {
    "@I < @I",     "@I == @I",    "@I >= @I", "@I % @p == @d % 2", "@L % @p == 1",           "@L > @D",
    "@L < n - @d", "n % @p == 0", "n > @D",   "@I in @d..n - @d",  "@I in {@d, @D, n - @d}", "(@T or @T)",
    "(@T and @T)", "(not @T)",    NULL};
static const char *const LINES[] = {"@L", "@L", "@L + 1", "@L - 1", "@L + 2", "@p", "n - @d", "n", NULL};
static const char *const DEMANDS[] = {"@X == 1",
                                      "@X != @X",
                                      "@X + @X < 2",
                                      "(@X + @I) % 2 == 0",
                                      "@X < @I",
                                      "(@T or @C)",
                                      "(@T or @C)",
                                      "(@T) == (@C)",
                                      "(@C or @C)",
                                      "sum(@S) % @p != 1",
                                      "count(1, @S) <= @p",
                                      "count(@I, @S) < 3",
                                      "max(@S) < @I",
                                      "places(@T and @X == 1) % 2 == 0",
                                      "places(@X != @X) <= @p",
                                      "2 * count(1, @P) >= @L - 2",
                                      "number(@S, 2) > @D",
                                      NULL};
static const char *const SPANS[] = {"1..@L",           "@p..@L - 1", "@L..@L + 1", "1..n",
                                    "@p..n - @d",      "n - @d..n",  "@p..@D",     "@L..n",
                                    "@L + @p..n - @d", "@L - 1..@D", NULL};
static const char *const CELL_MODELS[] = {"require @C", "require @C; require @T or @C",
                                          "forbid @T and @X == 1; require @C", NULL};
static const char *const PATH_MODELS[] = {
    "move right, down; blocked where @T and @O == 2", "move right; move down, (1, 1) where @T; end where @T",
    "move right, (1, @I % 2 - 1), down; start where @T",
    "slide right, down; start at (@p, n - @D); end at (n / @p + @d, @p)", NULL};

static void write_form(writer *w, const char *form, int depth);

static void write_one_of(writer *w, const char *const *forms, int depth) {
    int64_t count = 0;
    while (forms[count])
        count++;
    write_form(w, forms[random_between(&w->seed, 0, depth > 3 ? MIN(count - 1, 4) : count - 1)], depth + 1);
}

static void write_cells(writer *w, const char *const *lines, const char *across, int depth) {
    write_form(w, "x[", depth);
    if (w->kind == WIDE_BOARD)
        text_format(&w->out, "%s, ", across);
    write_one_of(w, lines, 0);
    if (w->kind == TALL_BOARD)
        text_format(&w->out, ", %s", across);
    write_form(w, "]", depth);
}

static void write_choice(writer *w, char letter, int depth) {
    bool wide = w->kind == WIDE_BOARD || w->kind == WIDE_PATHS;
    const char *other = w->kind == SEQUENCE ? "2" : wide ? "i" : "j";
    if (letter == 'L' || letter == 'O')
        text_add(&w->out, letter == 'O' ? other : wide ? "j" : "i");
    else if (letter == 'd' || letter == 'D' || letter == 'p')
        text_format(&w->out, "%" PRId64,
                    letter == 'p' ? random_between(&w->seed, 2, 4)
                                  : random_between(&w->seed, 0, letter == 'd' ? 3 : 14));
    else if (letter == 'X')
        write_cells(w, LINES, random_between(&w->seed, 0, 3) ? other : "1", depth);
    else if (letter == 'S' || letter == 'P')
        write_cells(w, letter == 'S' ? SPANS : (const char *const[]){"1..@L", NULL},
                    random_between(&w->seed, 0, 1) ? other : "1..2", depth);
    else
        write_one_of(w, letter == 'I' ? INDICES : letter == 'T' ? TESTS : DEMANDS, depth);
}

static void write_form(writer *w, const char *form, int depth) {
    for (; *form; form++) {
        if (*form == '@')
            write_choice(w, *++form, depth);
        else
            text_bytes(&w->out, form, 1);
    }
}

static void write_model(writer *w) {
    static const char *const heads[SHAPES] = {"sequence n of 0..1; ", "board n by 2 of 0..1; ",
                                              "board 2 by n of 0..1; ", "paths n by 3; ", "paths 3 by n; "};
    w->kind = (shape)(random_between(&w->seed, 0, SHAPES + 1) % SHAPES);
    text_add(&w->out, heads[w->kind]);
    write_one_of(w, w->kind >= TALL_PATHS ? PATH_MODELS : CELL_MODELS, 0);
    if (w->kind < TALL_PATHS && random_between(&w->seed, 0, 5) == 0)
        write_form(w, w->kind == SEQUENCE ? "; wrap" : "; wrap @L", 0);
    if (w->kind != SEQUENCE && w->kind < TALL_PATHS && random_between(&w->seed, 0, 3) == 0)
        write_form(w, "; blocked where @O == 1 and @T", 0);
}

/* The status of a failure, negated, or the count. */
static int64_t count_member(ways_context *ctx, counter *run, const problem *base, int64_t n,
                            count_method method) {
    problem *member = problem_with(ctx, base, model_find_parameter(base->model, "n"), n);
    count_options options = {MODULUS, method, NULL};
    mpz_t answer;
    mpz_init(answer);
    bool counted = member && (run ? counter_count(run, member, &options, answer)
                                  : count_problem(ctx, member, &options, answer));
    int64_t result = counted ? mpz_get_si(answer) : -(int64_t)ctx->status;
    context_recover(ctx);
    mpz_clear(answer);
    problem_free(ctx, member);
    return result;
}

/* Returns whether the parameter was proved only to stretch. */
static bool compare_with_unproved(ways_context *ctx, writer *w) {
    sample_problem proved, plain;
    assert_done(ctx, sample_open(ctx, &proved, text_string(&w->out), "n=9", NULL));
    write_form(w, w->kind == SEQUENCE ? "; require i^1 > 0" : "; blocked where (i * j)^1 < 0", 0);
    assert_done(ctx, sample_open(ctx, &plain, text_string(&w->out), "n=9", NULL));
    size_t length = model_find_parameter(proved.parsed, "n");
    growth grows, never;
    assert_done(ctx, zones_growth(ctx, proved.question, length, &grows) &&
                         zones_growth(ctx, plain.question, length, &never));
    assert_false(never.found);
    counter *run = counter_new(ctx, proved.parsed);
    assert_non_null(run);
    counter_expect(run, length, 0, LONGEST);
    int64_t wanted = 0;
    for (int64_t n = 0; n <= LONGEST && wanted != -WAYS_LIMIT;
         n += 1 + n / 16 * random_between(&w->seed, 0, 3)) {
        wanted = count_member(ctx, NULL, plain.question, n, METHOD_AUTO);
        int64_t alone = count_member(ctx, NULL, proved.question, n, METHOD_AUTO),
                shared = count_member(ctx, run, proved.question, n, METHOD_AUTO);
        if (wanted != -WAYS_LIMIT &&
            ((alone != wanted && alone != -WAYS_LIMIT) || (shared != wanted && shared != -WAYS_LIMIT)))
            test_abandon("n=%" PRId64 ": %" PRId64 " alone, %" PRId64 " in a range, %" PRId64
                         " with the last statement: %s",
                         n, alone, shared, wanted, text_string(&w->out));
    }
    counter_free(run);
    sample_close(ctx, &proved);
    sample_close(ctx, &plain);
    return grows.found;
}

static void proved_repeats_agree_with_every_line_worked_out(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    ctx->memory_limit = 12 << 20;
    uint64_t stretched = 0, tried = 0;
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(120); seed++, tried++) {
        writer w = {.out = {.ctx = ctx}, .seed = seed * 0x9E3779B97F4A7C15U};
        write_model(&w);
        stretched += compare_with_unproved(ctx, &w);
        text_free(&w.out);
    }
    assert_true(3 * stretched > tried);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(proved_repeats_agree_with_every_line_worked_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
