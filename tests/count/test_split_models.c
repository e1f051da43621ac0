/* The split frontier against the plain sweep, with and without each of its shortcuts. */
#include "support/random_model.h"
#include "support/split_checks.h"

#define SQUARES "piece a attacks wazir"

static void random_boards_agree_with_the_sweep(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    int mirrored = 0, unrolled = 0;
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(400); seed++) {
        uint64_t draw = seed;
        random_options wanted = {.families = FAMILIES_OF_BOARDS, .local = seed % 4 != 0};
        wanted.rows = random_between(&draw, 2, wanted.local ? 6 : 3);
        wanted.columns = random_between(&draw, 2, wanted.local && wanted.rows < 4 ? 4 : 3);
        random_model made;
        sample_problem opened = random_model_draw(ctx, &made, seed, wanted);
        uint64_t modulus = SPLIT_MODULI[random_word(&draw) % COUNT_OF(SPLIT_MODULI)];
        split_tactics taken = split_check(ctx, opened.question, modulus, random_model_command(&made));
        mirrored += taken.mirrored;
        unrolled += taken.unrolled;
        sample_close(ctx, &opened);
    }
    assert_true(mirrored >= 20);
    assert_true(unrolled >= 3);
    context_end(ctx);
}

static void shortcuts_are_taken_where_they_are_proved(void **unused) {
    (void)unused;
    static const struct {
        const char *text;
        split_crossing expected;
    } cases[] = {
        {"board 13 by 14; " SQUARES, MIRRORED},
        {"board 12 by 12 of 0, 1; forbid x[i,j] + x[i-1,j] == 2; forbid x[i,j] * x[i,j+1] > 0", MIRRORED},
        {"board 11 by 12; piece k attacks king; require count(k) == 17", MIRRORED},
        {"board 9 by 10; piece k attacks king; require count(k) >= 4", MIRRORED},
        {"board 9 by 10; piece k attacks king; require 5 <= count(k) <= 12", MIRRORED},
        {"board 9 by 9; piece k attacks king; require count(k) == 60", MIRRORED},
        {"board 6 by 7; piece a attacks wazir; piece b attacks ferz; require count(a) == count(b)", MIRRORED},
        {"board 6 by 7 of 1..3; forbid x[i,j] == x[i+1,j]; forbid x[i,j] == x[i,j+1]; require sum(x) == 80",
         MIRRORED},
        {"board 7 by 8; piece n attacks knight", MIRRORED},
        {"board 10 by 11; tile 1 by 1; tile 1 by 2", MIRRORED},
        {"board 8 by 9; tile \"#./##\"", MIRRORED},
        {"board 7 by 8; tile 1 by 3; tile s = 2 by 2; tile 1 by 1; require count(s) == 3", MIRRORED},
        {"board 11 by 11; " SQUARES "; blocked where abs(i - 6) == abs(j - 6)", MIRRORED},
        {"board 5 by 6 of 0, 1; require x[i,j] == 1 or count(1, around(wazir)) > 0", MIRRORED},
        {"board 11 by 11; " SQUARES "; blocked at (2, 3)", STRAIGHT},
        {"board 9 by 9; piece a attacks (1, 1), (0, 1), (1, 0)", STRAIGHT},
        {"board 8 by 8; tile \"#./##\" fixed; tile 1 by 1", STRAIGHT},
        {"board 8 by 8; " SQUARES "; require x[1,1] == a", STRAIGHT},
        {"board 8 by 8; " SQUARES "; require count(a, x[1..3, 1..3]) == 2", STRAIGHT},
        {"board 6 by 6; " SQUARES "; forbid i == 6 and j == 6", STRAIGHT},
        {"board 6 by 6; wrap i, j; tile 1 by 2", STRAIGHT},
        {"board 7 by 7; wrap i, j; " SQUARES "; blocked at (1, 1)", STRAIGHT},
        {"board 8 by 9; wrap i, j; " SQUARES, UNROLLED},
        {"board 7 by 8; wrap i; piece k attacks king", UNROLLED},
        {"board 7 by 8; wrap i, j; piece k attacks king; require count(k) == 6", UNROLLED},
        {"board 7 by 6; wrap i, j; piece a attacks (1, 1), (0, 1), (1, 0)", UNROLLED},
        {"board 5 by 5; wrap i, j; piece n attacks knight", UNROLLED},
        {"board 5 by 6 of 1..3; wrap i, j; forbid x[i,j] == x[i+1,j] or x[i,j] == x[i,j+1]", UNROLLED},
    };
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, cases[k].text, NULL, NULL));
        split_tactics taken = split_check(ctx, opened.question, k % 3 ? EXACT : INT64_MAX, cases[k].text);
        if ((taken.unrolled ? UNROLLED : taken.mirrored ? MIRRORED : STRAIGHT) != cases[k].expected)
            test_abandon("%s: mirrored %d, unrolled %d", cases[k].text, taken.mirrored, taken.unrolled);
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

static const char *pick(uint64_t *seed, const char *const *choices, size_t count) {
    return choices[random_word(seed) % count];
}

/* With `turn` at -1, the same rule upside down. */
static void write_rule(text *out, uint64_t seed, family kind, int turn) {
    static const char *const shapes[] = {"1 by 2", "1 by 3", "2 by 2", "\"#./##\"", "\"##./.##\"", "\"#.#\""};
    static const char *const tests[] = {"== 2", "> 1", "% 3 == 1", "== 0"};
    int down = (int)random_between(&seed, 0, 2), right = (int)random_between(&seed, -2, 2);
    if (kind == FAMILY_TILES)
        text_format(out, "; tile %s%s", turn < 0 ? "b = " : "", pick(&seed, shapes, COUNT_OF(shapes)));
    else if (kind == FAMILY_PIECES)
        text_format(out, ", (%d, %d)", turn * down, right);
    else
        text_format(out, "; forbid (x[i, j] + %d * x[i + %d, j + %d] + x[i, j + %d]) %s",
                    (int)random_between(&seed, 1, 2), turn * down, right, (int)random_between(&seed, 0, 1),
                    pick(&seed, tests, COUNT_OF(tests)));
}

static void write_symmetric_model(text *out, uint64_t seed) {
    static const char *const wraps[] = {"", "", "", "; wrap i", "; wrap j", "; wrap i, j"};
    static const char *const counted[] = {"count(a)", "count(a) - count(b)", "2 * count(b) + count(a) + 1",
                                          "20 - count(a)"};
    static const char *const summed[] = {"sum(x)", "count(0)", "count(1) - count(0)",
                                         "3 + count(0..1) - sum(x)"};
    static const char *const limits[] = {"==", "<=", ">=", "!="};
    family kind = (family)random_between(&seed, FAMILY_BOARD, FAMILY_TILES);
    const char *wrap = pick(&seed, wraps, COUNT_OF(wraps));
    int rows = (int)random_between(&seed, 3, *wrap ? 5 : 7),
        columns = (int)random_between(&seed, 2, *wrap ? 3 : 5);
    text_format(out, "board %d by %d%s%s", rows, columns, kind == FAMILY_BOARD ? " of 0, 1" : "", wrap);
    if (random_between(&seed, 0, 3) == 0)
        text_format(out, "; blocked where (abs(2 * i - %d) + 3 * j) %% 7 == 2", rows + 1);
    text_add(out, kind == FAMILY_PIECES  ? "; piece b attacks wazir; piece a attacks (0, 1)"
                  : kind == FAMILY_TILES ? "; tile a = 1 by 1"
                                         : "");
    uint64_t rule_seed = random_word(&seed);
    write_rule(out, rule_seed, kind, 1);
    write_rule(out, rule_seed, kind, -1);
    if (random_between(&seed, 0, 2))
        text_format(out, "; require %s %s %d",
                    pick(&seed, kind == FAMILY_BOARD ? summed : counted, COUNT_OF(counted)),
                    pick(&seed, limits, COUNT_OF(limits)), (int)random_between(&seed, -1, 14));
}

/* Few random models are symmetric, so these are made to be. */
static void symmetric_boards_agree_with_the_sweep(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    int mirrored = 0, unrolled = 0;
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(200); seed++) {
        text written = {.ctx = ctx};
        sample_problem opened;
        write_symmetric_model(&written, seed);
        assert_done(ctx, sample_open(ctx, &opened, text_string(&written), NULL, NULL));
        split_tactics taken = split_check(ctx, opened.question, SPLIT_MODULI[seed % COUNT_OF(SPLIT_MODULI)],
                                          text_string(&written));
        mirrored += taken.mirrored;
        unrolled += taken.unrolled;
        sample_close(ctx, &opened);
        text_free(&written);
    }
    assert_true(mirrored >= 60);
    assert_true(unrolled >= 10);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_boards_agree_with_the_sweep),
        cmocka_unit_test(shortcuts_are_taken_where_they_are_proved),
        cmocka_unit_test(symmetric_boards_agree_with_the_sweep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
