/* Windows as automata, implied demands, merged symbols, and shared births and reactions, against the machine
 * that has none of them. */
#include "base/text/text.h"
#include "compile/machine/parts.h"
#include "count/sweep/sweep.h"
#include "support/random_model.h"
#include "support/sample_problem.h"

#include <inttypes.h>

#define ONE_OF(seed, choices) (choices)[random_word(seed) % COUNT_OF(choices)]

typedef struct {
    size_t windows, rings, implications, merges, births, frames;
} shortcut_counts;

static void note_shortcuts(const machine *compiled, shortcut_counts *ran) {
    bool windowed = false;
    for (size_t k = 0; k < compiled->rules.residuals.count; k++)
        windowed |= compiled->rules.residuals.at[k].window > 0;
    ran->windows += windowed;
    ran->rings += windowed && compiled->rules.sweep.lines_wrap;
    ran->implications += compiled->rules.store.implications.count > 0;
    bool recalled = false;
    for (size_t k = 0; k < compiled->rules.feeds.count; k++)
        recalled |= compiled->rules.feeds.at[k].members.recalled > 0;
    ran->births += recalled;
    ran->frames += deriver_reactions(compiled->deriver)->by_value.count > 0;
    ran->merges += compiled->steps.alike.leaders.count > 0;
}

/* The sum of the weights. `ran` is NULL for the plain machine. */
static void add_up(ways_context *ctx, const problem *question, shortcut_counts *ran, measured *found) {
    const measure weighed = {MEASURE_WEIGHT_EXACT, EXACT, .cap = INT64_MAX, .duties.weights = true};
    sweep_options options =
        sweep_usual(question, false, false, question->weights.count ? weighed : measure_counting(EXACT));
    options.shape.condenses = options.shape.merges_alike = ran != NULL;
    sweeper run;
    bool unsure;
    measured_init(found);
    assert_done(ctx, sweep_open(ctx, &run, question, options) && sweep_to(&run, question->rows) &&
                         sweep_check_faults(&run, &unsure) && sweep_read(&run, found));
    if (ran)
        note_shortcuts(run.compiled, ran);
    sweep_close(&run);
}

static void compare_residues(ways_context *ctx, const problem *question, const measured *whole) {
    enum { MODULUS = 998244353 };
    sweep_options options = sweep_usual(question, false, false, measure_counting(MODULUS));
    options.anticipates = true;
    sweeper run;
    mpz_t found;
    mpz_init(found);
    assert_done(ctx, sweep_open(ctx, &run, question, options) && sweep_to(&run, question->rows) &&
                         sweep_answer(&run, found));
    assert_int_equal(mpz_get_ui(found), mpz_fdiv_ui(mpq_numref(whole->sum), MODULUS));
    sweep_close(&run);
    mpz_clear(found);
}

static void compare_and_free(ways_context *ctx, text *written, const char *input, shortcut_counts *ran) {
    sample_problem opened;
    measured plain, found;
    assert_done(ctx, sample_open(ctx, &opened, written->at, NULL, input));
    add_up(ctx, opened.question, NULL, &plain);
    add_up(ctx, opened.question, ran, &found);
    if (!mpq_equal(plain.sum, found.sum))
        test_abandon("the sums differ: %s", written->at);
    if (opened.question->model->definitions.count && !opened.question->weights.count)
        compare_residues(ctx, opened.question, &plain);
    measured_clear(&plain);
    measured_clear(&found);
    sample_close(ctx, &opened);
    text_free(written);
}

static void add_window(text *written, uint64_t *seed, int64_t length) {
    static const char *const folds[] = {"sum(", "count(1, ", "count(1..2, ", "count(0, ",
                                        "max(", "min(",      "-2 * sum("};
    static const char *const openings[] = {
        "require ", "require ", "require ", "forbid ", "require x[i] == 0 or ", "require i % 3 == 0 or "};
    static const char *const comparisons[] = {"<=", ">=", "<", ">", "=="};
    const int64_t bounds[] = {1, 1, 1, 2, 0, -2, length - 1, length}, starts[] = {0, 0, 0, 1 - length, -3, 1};
    int64_t first = ONE_OF(seed, starts);
    const char *opening = ONE_OF(seed, openings), *fold = ONE_OF(seed, folds),
               *comparison = ONE_OF(seed, comparisons);
    text_format(written, "; %s%sx[i + %" PRId64 "..i + %" PRId64 "]) %s %" PRId64, opening, fold, first,
                first + length - 1, comparison, ONE_OF(seed, bounds));
}

static void windows_count_as_their_instances_do(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const char *const symbols[] = {"0..1", "0..1", "0..1", "1, 0", "-1, 1"};
    static const char *const others[] = {"", "", "; require x[2] == 1", "; forbid x[i] + x[i+2] == 2",
                                         "; weight 1 + x[i] * (i % 2)"};
    shortcut_counts ran = {0};
    for (uint64_t next = random_first_seed(); next < random_end_seed(300); next++) {
        uint64_t seed = next;
        text written = {.ctx = ctx};
        bool wraps = next % 4 == 0, wide = next % 16 == 1;
        int64_t length = random_between(&seed, 9, 11),
                cells = random_between(&seed, 8, wraps || wide ? 12 : 45);
        text_format(&written, "sequence %" PRId64 " of %s%s", cells, wide ? "0..2" : ONE_OF(&seed, symbols),
                    wraps ? "; wrap" : "");
        text_add(&written, ONE_OF(&seed, others));
        for (int64_t rules = next % 5 ? 1 : 2; rules; rules--)
            add_window(&written, &seed, length);
        compare_and_free(ctx, &written, NULL, &ran);
    }
    assert_true(ran.windows >= 25 && ran.rings >= 3 && ran.implications >= 25);
    context_end(ctx);
}

static void windows_of_other_shapes_do_too(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const char *const models[] = {
        "board 25 by 2 of 0..1; require sum(x[i..i+9, j]) >= 1; forbid x[i,j] + x[i,j+1] == 2",
        "board 25 by 2 of 0..1; require sum(x[i..i+9, j+1]) <= 1; forbid x[i,j] + x[i+1,j+1] == 2",
        "board 12 by 2 of 0..1; wrap i; require sum(x[i..i+9, j]) <= 1; forbid x[i,j] + x[i,j+1] == 2",
        "sequence 30 of 0..3; require sum(x[i..i+9]) <= 3",
        "sequence 30 of -2..1; require sum(x[i..i+9]) >= 7",
        "sequence 30 of a, b, c; require 2 <= count(a, x[i..i+9]) + count(c, x[i..i+9]) <= 7",
        "sequence 14 of a, b, c; require count(a, x[i..i+9]) - count(c, x[i..i+9]) >= 7",
        "sequence 40 of 0..1; require x[i] + sum(x[i+1..i+10]) <= 2",
        "sequence 40 of 0..1; require sum(x[i..i+k]) >= k - 8 for k in 7..10",
    };
    shortcut_counts ran = {0};
    for (size_t k = 0; k < COUNT_OF(models); k++) {
        text written = {.ctx = ctx};
        text_add(&written, models[k]);
        compare_and_free(ctx, &written, NULL, &ran);
    }
    assert_int_equal(ran.windows, COUNT_OF(models));
    context_end(ctx);
}

static void alike_symbols_count_as_all_do(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const char *const statements[] = {
        "require count({1, 4..6}, x[i..i+2]) <= 2",
        "forbid x[i] % 2 == x[i+2] % 2 and x[i+1] > 7",
        "forbid x[i] in {0, 9} and x[i+1] in 1..3",
        "require x[3] != k for k in 2..3",
        "require count(k..k+1) <= 3 for k in 7..8",
        "require any(x[t] / 5 == 1 for t in 2..4)",
        "require any(x[2] == t for t in 2..4)",
        "require places(x[i] >= 5) % 2 == 1",
        "require x[i] != i",
        "require x[i] % 3 != i % 3",
        "require count(x[1] / 4) >= 1",
        "require count(i, x[i..i+1]) == 0",
        "require x[1] < x[2]",
        "forbid \"[0-3][5-9]\"",
        "weight 3 if x[i] < 2 else 1/2",
        "weight 1 + count(8..9)",
        "let odd[0] = 0; let odd[i] = odd[i-1] + 1 if x[i] % 2 == 1 else 0; require odd[i] < 3",
        "let pair[i] = (x[i] > 3) + (x[i+1] > 3); require pair[i] >= 1",
    };
    shortcut_counts ran = {0};
    for (uint64_t next = random_first_seed(); next < random_end_seed(200); next++) {
        uint64_t seed = next;
        size_t first = next % COUNT_OF(statements),
               second = (first + 1 + random_word(&seed) % (COUNT_OF(statements) - 1)) % COUNT_OF(statements);
        text written = {.ctx = ctx};
        text_format(&written, "sequence 7 of 0..9; %s; %s", statements[first], statements[second]);
        compare_and_free(ctx, &written, NULL, &ran);
    }
    assert_true(ran.merges >= 50);
    context_end(ctx);
}

static void births_that_read_the_same_input_are_the_same(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const char *const statements[] = {
        "require x[i] != a[i]",
        "require x[i-1] + x[i+1] >= a[i] + i % 2",
        "forbid x[i] == x[i+2] and a[x[i+1] + 1] == a[i]",
        "require x[i] + i > 2",
        "require x[i] + x[2] != a[i]",
        "require sum(x[i+1] > k for k in 0..2) != a[i]",
        "require sum(x[i] > k for k in 0..2) != a[i] + 1",
        "require x[i+k] != a[i] + k for k in 1..2",
        "require places(x[i] == a[i]) % 3 == 1",
        "require x[i] in {a[i], 3, 0}",
        "let top[i] = max(x[i], a[i]); require top[i] != top[i+1] or x[i] == 3",
        "weight (a[i] + 1) / 3 if x[i] > x[i+1] else 1 - a[i] / 5",
        "weight i / 2 + x[i]",
    };
    shortcut_counts ran = {0};
    for (uint64_t next = random_first_seed(); next < random_end_seed(130); next++) {
        uint64_t seed = next;
        text written = {.ctx = ctx};
        text_format(&written, "input a[12]; sequence %" PRId64 " of 0..3%s; %s; %s",
                    next % 7 ? random_between(&seed, 7, 12) : 5, next % 7 ? "" : "; wrap",
                    statements[next % COUNT_OF(statements)], ONE_OF(&seed, statements));
        compare_and_free(ctx, &written, "1 2 2 0 1 1 2 0 0 1 2 2", &ran);
    }
    assert_true(ran.births >= 50);
    context_end(ctx);
}

/* The tracks are long enough for a replay of residues to find bands in them. */
static void reactions_follow_the_carried_value(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const char *const moves[] = {"40 if at[i-1] == 40 else 40 - abs(40 - at[i-1] - x[i])",
                                        "(at[i-1] + x[i]) % 41",
                                        "min(at[i-1] + x[i], 30)",
                                        "(2 * at[i-1] + x[i] + i % 2) % 11",
                                        "max(at[i-1], x[i] * (i % 3))",
                                        "(at[i-1] + x[i] * x[i-1]) % 7 if i > 1 else 0"};
    static const char *const ends[] = {
        "require at[n] == 3",   "require at[n] % 3 != 1",       "require at[n-1] > 2",
        "weight at[n] + 1",     "weight 2 if at[n] < 4 else 3", "require at[n] != at[3]",
        "require at[n] > x[n]", "require at[i] != 5",           "require (at[n] - 9) ^ 2 < 50"};
    shortcut_counts ran = {0};
    for (uint64_t next = random_first_seed(); next < random_end_seed(54); next++) {
        uint64_t seed = next;
        text written = {.ctx = ctx};
        text_format(&written,
                    "let n = %" PRId64
                    "; sequence n of 1..4; let at[0] = 0; let at[1] = 1; let at[i] = %s; %s",
                    random_between(&seed, 4, 120), moves[next % COUNT_OF(moves)],
                    ends[next / COUNT_OF(moves) % COUNT_OF(ends)]);
        compare_and_free(ctx, &written, NULL, &ran);
    }
    assert_true(ran.frames >= 10);
    context_end(ctx);
}

static void remainders_of_a_cell_are_tabulated(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    for (uint64_t next = random_first_seed(); next < random_end_seed(200); next++) {
        uint64_t seed = next;
        int64_t first = random_between(&seed, 0, 50), last = first + random_between(&seed, 1, 70),
                period = random_between(&seed, 1, 40), least = random_between(&seed, -2, period),
                most = least + random_between(&seed, 0, 9), expected = 0;
        for (int64_t symbol = first; symbol <= last; symbol++)
            expected += least <= symbol % period && symbol % period <= most;
        text written = {.ctx = ctx};
        text_format(&written,
                    "sequence 1 of %" PRId64 "..%" PRId64 "; require %" PRId64 " <= x[1] %% %" PRId64
                    " <= %" PRId64,
                    first, last, least, period, most);
        sample_problem opened;
        measured found;
        assert_done(ctx, sample_open(ctx, &opened, written.at, NULL, NULL));
        add_up(ctx, opened.question, NULL, &found);
        assert_int_equal(mpz_get_si(mpq_numref(found.sum)), expected);
        measured_clear(&found);
        sample_close(ctx, &opened);
        text_free(&written);
    }
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(windows_count_as_their_instances_do),
                                       cmocka_unit_test(windows_of_other_shapes_do_too),
                                       cmocka_unit_test(alike_symbols_count_as_all_do),
                                       cmocka_unit_test(births_that_read_the_same_input_are_the_same),
                                       cmocka_unit_test(reactions_follow_the_carried_value),
                                       cmocka_unit_test(remainders_of_a_cell_are_tabulated)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
