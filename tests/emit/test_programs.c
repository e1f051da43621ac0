/* Programs for random sequences and boards print what `solve` prints, in all three languages. They are built
 * in one batch for each language, as starting a compiler takes longer than compiling one. */
#include "support/random_model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SCRATCH WAYS_BINARY_DIR "/programs"

enum { CASES = 6, MODELS = 30 };

static const char *const LANGUAGES[] = {"c", "cpp", "python"};

static const char HEADER[] = "input t cases; input n, k, (a, b)[n], p[n] as fraction, s as text; ";

static const char *const SEQUENCES[] = {"of 0..1",     "of 1..k", "of -1, 1",      "of 0..2",
                                        "of 0..k + 5", "of 1..n", "of 2, 0, k + 3"};

static const char *const SEQUENCE_RULES[] = {
    "forbid x[i] == x[i+1]",
    "require x[i] <= x[i+1]",
    "require abs(x[i] - x[i-1]) <= 1",
    "require x[i] == 0 or x[i+1] % x[i] == 0",
    "require x[i] <= a[i]",
    "require a[i] == 0 or x[i] != b[i]",
    "require x[i-1] + x[i] + x[i+2] != k",
    "require x[i] % 2 != x[i+1] % 3",
    "require total(a[i] * x[i]) <= 2 * k + n",
    "require total(b[i] * x[i]) == k",
    "require total(a[i] * x[i]) >= k",
    "require sum(x) == 2 * k",
    "require (sum(x) + 1) % k == 0",
    "require 1 <= count(1) < k",
    "require count(1) >= count(0) - 1",
    "require places(x[i] != x[i+1]) <= k",
    "require sum(x[1..i]) >= 0",
    "require 2 * count(1, x[1..i-1]) <= i",
    "require sum(x[2..k]) != 1",
    "require distinct(x) == n",
    "require distinct(x) >= k",
    "require distinct(x) == n and x[n] == n",
    "require n == 0 or max(x) > 1",
    "require x[i] <= 1 + max(x[1..i])",
    "require xor(x) != 1",
    "require product(x) % 3 != 1",
    "require number(x, 3) % k == 0",
    "require x[1] != x[n]",
    "require x[k] == 1",
    "require x[i] >= x[1]",
    "require x[i] + sum(around(wazir)) > 0",
    "require distinct(x[i..i+2]) > 1",
    "forbid x[i] == v and x[i+d] == v for v in 1..2 for d in 1..v",
    "forbid x[i] == v and x[i+1] == v + 1 for v in 1..k",
    "require count(v) <= 2 for v in 0..2",
    "require sum(x[i] % d == 0 for d in 1..k) != 2",
    "forbid contains(s)",
    "let d[0] = k; let d[i] = abs(d[i-1] - x[i]); require d[i] <= 3; require d[n] != 1",
    "let e[1] = x[1]; let e[i] = max(e[i-1] + x[i], a[i]); forbid e[i] == e[i-1] + 2 and x[i+1] == 0",
};

static const char *const RING_RULES[] = {"forbid x[i] == x[i+1]", "require x[i-1] + x[i] + x[i+2] != k",
                                         "require x[k] != 0", "require places(x[i] < x[i+1]) <= 1",
                                         "require distinct(x) == n"};

static const char *const PATTERN_RULES[] = {"forbid \"00|121\"", "require matches(\"01+\") == k - 1",
                                            "require \"1[02]1\" or sum(x) < k", "require \"^(0|12)*1?$\""};

static const char *const SEQUENCE_ENDS[] = {
    "",
    "mod 1e9+7",
    "mod k",
    "maximize total(b[i] * x[i])",
    "minimize sum(x) - 2 * k",
    "minimize total(abs(x[i] - x[i+1])) + count(1)",
    "maximize abs(sum(x) - k)",
    "weight a[i] - x[i]",
    "weight sum(x) + 1; mod 998244353",
    "weight number(x, 10)",
    "weight p[i] if x[i] == 1 else 1 - p[i]; digits 3",
    "weight p[i] if x[i] == 1 else 1; average sum(x) / 2",
    "weight 1 + (x[i] == x[i+1]); average count(1) > 1; digits 2",
    "average places(x[i] < x[i+1]); digits 6",
};

static const char *const BOARD_RULES[] = {
    "of 0..1; forbid x[i, j] + x[i, j+1] == 2 or x[i, j] > x[i+1, j]; maximize total(a[i] * x[i, j] - j)",
    "of 0..2; require x[i, j] != x[i+1, j-1]; require sum(x) % 3 == 1",
    "of 0..1; require x[i, j] + sum(around(king)) > 0; minimize sum(x)",
    "of 0..1; forbid sum(x[i..i+1, j..j+1]) == 2; require x[1, k] == 1",
    "; piece p attacks knight; piece q attacks (0, 1), (1, -1); require count(q) <= 2",
    "; piece p attacks king; maximize count(p)",
    "; tile 1 by 2; tile one = 1 by 1; weight 1 + count(one)",
    "; tile \"#./##\"; tile 1 by 3 fixed; tile 1 by 1; mod 1000",
};

static size_t draw(uint64_t *seed, size_t count) {
    return (size_t)random_between(seed, 0, (int64_t)count - 1);
}

/* A model whose sizes and numbers come from the input. */
static void make_judged(uint64_t seed, text *written, text *input) {
    size_t kind = draw(&seed, 8);
    text_add(written, HEADER);
    if (kind == 0) {
        text_format(written, "board n by k %s%s", PICK(&seed, BOARD_RULES),
                    draw(&seed, 2) ? "" : "; blocked where a[i] == j");
    } else if (kind == 2) {
        size_t which = draw(&seed, COUNT_OF(PATTERN_RULES));
        text_format(written, "sequence n of 0..2; %s; %s", PATTERN_RULES[which],
                    which < 3 && draw(&seed, 2) ? "wrap; " : "");
        text_add(written, PICK(&seed, SEQUENCE_ENDS));
    } else {
        text_format(written, "sequence n %s; %s", PICK(&seed, SEQUENCES), kind == 1 ? "wrap; " : "");
        const char *first = NULL;
        for (size_t rules = 1 + draw(&seed, 2); rules--;) {
            const char *stated = kind == 1 ? PICK(&seed, RING_RULES) : PICK(&seed, SEQUENCE_RULES);
            text_format(written, "%s; ", stated == first ? "" : stated);
            first = stated;
        }
        text_add(written, PICK(&seed, SEQUENCE_ENDS));
    }
    text_format(input, "%d\n", CASES);
    for (size_t n = 0; n < CASES; n++) {
        size_t length = kind ? n : 1 + n % 4;
        text_format(input, "%zu %zu\n", length, 1 + draw(&seed, 4));
        for (size_t k = 0; k < length; k++)
            text_format(input, "%zu %d\n", draw(&seed, 5), (int)draw(&seed, 7) - 1);
        for (size_t k = 0; k < length; k++)
            text_format(input, "0.%zu5\n", draw(&seed, 10));
        text_format(input, "%zu%zu\n", draw(&seed, 2), draw(&seed, 3));
    }
}

static void make_model(uint64_t seed, text *written, text *input) {
    if (seed % 3) {
        make_judged(seed, written, input);
    } else {
        random_model made;
        random_model_make(&made, seed,
                          (random_options){FAMILIES_OF_CELLS, .local = seed % 2, .wider = seed % 4 == 0,
                                           .weights = seed % 5 == 0, .goal = (goal_kind)(seed / 3 % 4)});
        text_add(written, made.text);
        text_add(input, made.input);
    }
    text_add(written, strstr(text_string(written), "otherwise") ? "" : "; otherwise -1");
}

static bool collect(void *user, const char *bytes, size_t size) {
    text_bytes(user, bytes, size);
    return true;
}

/* The answers, or with a language the program. */
static bool ask(ways_context *ctx, const char *written, const char *input, const char *language, text *out) {
    ways_model *parsed = NULL;
    ways_query *query = NULL;
    text_clear(out);
    bool done = !ways_model_parse(ctx, &parsed, "model", written, strlen(written)) &&
                !ways_query_new(ctx, &query, parsed) &&
                (language ? !ways_write_program(query, language, collect, out)
                          : !ways_query_set_input(query, "input", input, strlen(input)) &&
                                !ways_write_answers(query, WAYS_SOLVE, "text", collect, out));
    ways_query_free(query);
    ways_model_free(parsed);
    return done;
}

static FILE *create(const char *name, size_t number, const char *ending) {
    char path[sizeof SCRATCH + 64];
    (void)snprintf(path, sizeof path, SCRATCH "/%s%zu.%s", name, number, ending);
    FILE *file = fopen(path, "w");
    if (!file)
        test_abandon("cannot write %s", path);
    return file;
}

static void save(const char *name, size_t number, const char *ending, const text *contents) {
    FILE *file = create(name, number, ending);
    assert_true(fputs(text_string(contents), file) >= 0);
    assert_int_equal(fclose(file), 0);
}

static void test_programs_agree_with_solve(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    ways_context *asked = ways_context_new();
    text written = {.ctx = ctx}, input = {.ctx = ctx}, out = {.ctx = ctx};
    size_t count = 0, tried = 0;
    assert_int_equal(system("rm -rf '" SCRATCH "' && mkdir '" SCRATCH "'"), 0);
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(MODELS); seed++, tried++) {
        text_clear(&written);
        text_clear(&input);
        make_model(seed, &written, &input);
        bool done = ask(asked, text_string(&written), text_string(&input), NULL, &out);
        save("p", count, "answer", &out);
        for (size_t k = 0; done && k < COUNT_OF(LANGUAGES); k++) {
            done = ask(asked, text_string(&written), NULL, LANGUAGES[k], &out);
            if (!done && (seed % 3 || !strstr(ways_message(asked), "in the way")))
                test_abandon("%s\n%s", text_string(&written), ways_message(asked));
            assert_in_range(out.count, 0, 65535);
            save("p", count, LANGUAGES[k], &out);
        }
        save("p", count, "ways", &written);
        save("p", count, "input", &input);
        count += done;
    }
    assert_in_range(count, tried * 2 / 3, tried);
    text_clear(&out);
    text_format(&out,
                "PYTHONPATH='" WAYS_SOURCE_DIR "/tests' python3 -B '" WAYS_SOURCE_DIR
                "/tests/emit/run_batch.py' '" SCRATCH "' %zu",
                count);
    assert_int_equal(system(text_string(&out)), 0);
    text_free(&written);
    text_free(&input);
    text_free(&out);
    ways_context_free(asked);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_programs_agree_with_solve)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
