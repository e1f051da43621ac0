/* Folds, traces and shared early lines against the plain sweep. */
#include "support/random_model.h"
#include "support/split_checks.h"

#include <string.h>

enum { FOLDED = 1, TRACED = 2, UNMARKED = 4 };

static unsigned shortcuts_of(split_tactics taken) {
    return (taken.folded ? FOLDED : 0) | (taken.traced ? TRACED : 0) | (taken.unmarked ? UNMARKED : 0);
}

static split_tactics check_text(ways_context *ctx, const char *model_text, uint64_t modulus) {
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, model_text, NULL, NULL));
    split_tactics taken = split_check(ctx, opened.question, modulus, model_text);
    sample_close(ctx, &opened);
    return taken;
}

static void shortcuts_are_taken_where_they_are_proved(void **unused) {
    (void)unused;
    static const struct {
        const char *text;
        unsigned expected;
    } cases[] = {
        {"board 15 by 14; piece a attacks wazir", FOLDED | UNMARKED},
        {"board 8 by 7 of 1..3; forbid x[i,j] == x[i+1,j] or x[i,j] == x[i,j+1]", FOLDED | UNMARKED},
        {"board 10 by 11; tile 1 by 1; tile 1 by 2", FOLDED | UNMARKED},
        {"board 12 by 13; piece k attacks king", FOLDED},
        {"board 7 by 8; piece n attacks knight", FOLDED},
        {"board 9 by 9; piece a attacks wazir; blocked at (2, 3); blocked at (2, 7)", FOLDED},
        {"board 8 by 8; tile a = 1 by 2; tile b = 1 by 2", 0},
        {"board 8 by 9; tile \"#./##\"", 0},
        {"board 9 by 9; piece a attacks wazir; blocked at (2, 3)", 0},
        {"board 8 by 8; piece a attacks wazir; require count(a) == 5", 0},
        {"board 6 by 6 of 0, 1; forbid x[i,j] + x[i+1,j] + x[i+2,j] == 3", 0},
        {"board 9 by 8; wrap i, j; piece a attacks wazir", TRACED | UNMARKED},
        {"board 6 by 7; wrap i, j; tile 1 by 2", TRACED | UNMARKED},
        {"board 5 by 6; wrap i, j; tile \"#./##\"", TRACED},
        {"board 5 by 5; wrap i, j; piece n attacks knight", TRACED},
        {"board 7 by 8; wrap i; piece k attacks king", TRACED | FOLDED},
    };
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        unsigned taken = shortcuts_of(check_text(ctx, cases[k].text, k % 4 == 3 ? INT64_MAX : EXACT));
        if (taken != cases[k].expected)
            test_abandon("%s: shortcuts %u, and not %u", cases[k].text, taken, cases[k].expected);
    }
    context_end(ctx);
}

/* A rule between two cells, with its image from left to right, and perhaps those from top to bottom. */
static void write_pairs(text *out, uint64_t *seed, family kind, int reach) {
    static const char *const tests[] = {"+ 2 * %s == 3", "== %s", "* %s == 1", "> %s + 1", "+ %s == 0"};
    int down = (int)random_between(seed, 0, reach), right = (int)random_between(seed, -reach, reach);
    right = random_between(seed, 0, 1) && down ? 0 : right;
    const char *test = tests[random_word(seed) % COUNT_OF(tests)], *other = strstr(test, "%s");
    for (int image = 0, images = random_between(seed, 0, 3) ? 4 : 2; image < images; image++) {
        int i = image / 2 ? -down : down, j = image % 2 ? -right : right;
        if (kind == FAMILY_PIECES)
            text_format(out, ", (%d, %d)", i, j);
        else
            text_format(out, "; forbid x[i, j] %.*sx[i + %d, j + %d]%s", (int)(other - test), test, i, j,
                        other + 2);
    }
}

static void write_model(text *out, uint64_t seed) {
    static const char *const wraps[] = {"", "", "; wrap i", "; wrap j", "; wrap i, j"};
    static const char *const shapes[] = {"1 by 1",         "1 by 2",    "1 by 2",  "1 by 3",
                                         "2 by 2",         "\"#./##\"", "\"#.#\"", "\"###/.#.\" fixed",
                                         "\"#./.#\" fixed"};
    family kind = (family)random_between(&seed, FAMILY_BOARD, FAMILY_TILES);
    const char *wrap = wraps[random_word(&seed) % COUNT_OF(wraps)];
    int rows = (int)random_between(&seed, 2, *wrap ? 5 : 8),
        columns = (int)random_between(&seed, 4, *wrap ? 4 : 6);
    bool plain = *wrap || rows > 5 || columns > 5 || random_between(&seed, 0, 1);
    text_format(out, "board %d by %d%s%s", rows, columns,
                kind != FAMILY_BOARD ? ""
                : plain              ? " of 0, 1"
                                     : " of 0..2",
                wrap);
    if (random_between(&seed, 0, 3) == 0)
        text_format(out, "; blocked where (%d * i + abs(2 * i - %d) + 3 * abs(2 * j - %d)) %% 7 == 2",
                    (int)random_between(&seed, 0, 1), rows + 1, columns + 1);
    if (kind == FAMILY_BOARD && random_between(&seed, 0, 3) == 0)
        text_format(out, "; forbid x[i, j] == 0 and abs(2 * j - %d) < 2 and i == 2", columns + 1);
    if (kind == FAMILY_PIECES)
        text_add(out, plain ? "; piece a attacks (0, 1)" : "; piece b attacks wazir; piece a attacks (0, 1)");
    for (int k = 0; k < 2; k++)
        if (kind == FAMILY_TILES)
            text_format(out, "; tile %s", shapes[random_word(&seed) % (k ? COUNT_OF(shapes) : 3)]);
        else
            write_pairs(out, &seed, kind, plain && k ? 2 : 1);
}

static void random_pairs_and_tiles_agree_with_the_sweep(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    int taken[2 * UNMARKED] = {0}, shared = 0;
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(200); seed++) {
        text written = {.ctx = ctx};
        write_model(&written, seed);
        split_tactics used =
            check_text(ctx, text_string(&written), SPLIT_MODULI[seed % COUNT_OF(SPLIT_MODULI)]);
        taken[shortcuts_of(used)]++;
        shared += used.shared_lines > 0;
        text_free(&written);
    }
    assert_true(taken[FOLDED] >= 20 && taken[FOLDED | UNMARKED] >= 10);
    assert_true(taken[TRACED] >= 5 && taken[TRACED | UNMARKED] >= 3);
    assert_true(shared >= 15);
    context_end(ctx);
}

/* The counts outgrow all the primes that can be shared, so each sweep has lines of its own too. */
static void early_lines_are_shared_while_the_counts_are_short(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, "board 260 by 16; piece a attacks wazir", NULL, NULL));
    count_options options = {EXACT, METHOD_SPLIT, NULL};
    count_plan plan = split_plan_for(ctx, opened.question, &options);
    mpz_t expected, found;
    mpz_inits(expected, found, NULL);
    split_tactics plain = {.shortcuts = SHORTCUTS_NONE}, sharing = {.shortcuts = SHORTCUTS_ALL};
    assert_done(ctx, split_count_with(ctx, opened.question, &options, &plan, &plain, expected) &&
                         split_count_with(ctx, opened.question, &options, &plan, &sharing, found));
    assert_same_count(found, expected, "shared lines");
    assert_in_range(sharing.shared_lines, 100, 110);
    mpz_clears(expected, found, NULL);
    sample_close(ctx, &opened);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shortcuts_are_taken_where_they_are_proved),
        cmocka_unit_test(random_pairs_and_tiles_agree_with_the_sweep),
        cmocka_unit_test(early_lines_are_shared_while_the_counts_are_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
