/* Each shortcut of the sweep, against the plainest sweep: no diagram, no tally, no pruning or prefix sums, no
 * renaming or replay. */
#include "count/count.h"
#include "count/sweep/snapshot.h"
#include "count/sweep/sweep.h"
#include "support/random_model.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    machine_options shape;
    diagram_policy policy;
    bool prunes;
} variant;

static const variant PLAIN = {.policy = DIAGRAM_FORGOTTEN};

static void count_by(ways_context *ctx, const problem *question, variant how, uint64_t modulus,
                     mpz_t answer) {
    sweeper run;
    sweep_options options = {how.shape,
                             measure_counting(modulus),
                             how.policy,
                             .open_ended = !how.prunes,
                             .no_ranges = !how.prunes,
                             .no_replay = how.policy == DIAGRAM_FORGOTTEN,
                             .anticipates = how.prunes};
    assert_done(ctx, sweep_open(ctx, &run, question, options));
    assert_done(ctx, sweep_to(&run, machine_order(run.compiled)->lines) && sweep_answer(&run, answer));
    sweep_close(&run);
}

static void compare_variants(ways_context *ctx, const problem *question, const char *shown) {
    static const variant variants[] = {
        {{.by_columns = false}, DIAGRAM_KEPT, false},
        {{.tally = true}, DIAGRAM_KEPT, true},
        {{.tally = true, .nameless = true}, DIAGRAM_FORGOTTEN, true},
        {{.nameless = true}, DIAGRAM_AS_PAYS, true},
        {{.merges_alike = true, .condenses = true, .defers = true}, DIAGRAM_FORGOTTEN, true},
    };
    static const uint64_t moduli[] = {EXACT, 1000003, INT64_MAX};
    mpz_t exact, wanted, found;
    mpz_inits(exact, wanted, found, NULL);
    count_by(ctx, question, PLAIN, EXACT, exact);
    for (size_t k = 0; k < COUNT_OF(variants) * COUNT_OF(moduli); k++) {
        uint64_t modulus = moduli[k % COUNT_OF(moduli)];
        count_by(ctx, question, variants[k / COUNT_OF(moduli)], modulus, found);
        mpz_set(wanted, exact);
        if (modulus != EXACT)
            mpz_fdiv_r_ui(wanted, exact, modulus);
        if (mpz_cmp(found, wanted) != 0)
            test_abandon("variant %zu differs modulo %" PRIu64 ": %s", k / COUNT_OF(moduli), modulus, shown);
    }
    mpz_clears(exact, wanted, found, NULL);
}

static void shortcuts_agree_on_random_models(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(150); seed++) {
        random_model made;
        sample_problem opened;
        random_model_make(&made, seed, (random_options){.families = FAMILIES_OF_CELLS});
        random_model_open(ctx, &made, &opened);
        if (opened.question->rows && opened.question->columns)
            compare_variants(ctx, opened.question, random_model_command(&made));
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

static const char *const LARGER[] = {
    "sequence 40 of 0..20; require sum(x) == 300",
    "sequence 40 of 0..20; require sum(x) >= 500; forbid x[i] == x[i+1]",
    "sequence 30 of -9..9; require -7 <= sum(x) <= 12; require x[i] != 0 or x[i+1] > 0",
    "sequence 30 of 1..70; require x[i] <= x[i+1]; require x[i] <= 9 * i",
    "sequence 12 of -20..43; require abs(x[i] - x[i+1]) >= 9; require count(1..9) % 2 == 0",
    "sequence 7 of 1..64; require (x[i] < x[i+1]) == i % 2; require count(33..64) >= 4",
    "sequence 700 of 1..6; let at[0] = 0; let at[i] = 90 - abs(90 - at[i-1] - x[i]); require at[700] == 88",
    "sequence 333 of -1, 1; let at[0] = 0; let at[i] = (at[i-1] + x[i]) % 40; forbid at[i] == 7",
    "sequence 600 of a, b; forbid \"ab.a\"; require i % 3 != 0 or x[i] != x[i+2]",
    "board 300 by 3; piece k attacks knight",
    "sequence 150 of 0..2; require count(1) >= 140",
    "sequence 60 of a, b; require matches(\"ab\") - 2 * places(x[i] == x[i+2]) > -30",
    "board 7 by 7; piece q attacks queen; require count(q) == 7",
    "board 5 by 6; piece r attacks rook; piece k attacks knight; blocked at (2, 2); require count(r) >= 5",
    "sequence 14 of 1..6; require distinct(x) == 4; forbid x[i] == x[i+2]",
    "sequence 9 of a, b, c, d, e; wrap; require distinct(x[i..i+3]) >= 3",
    "sequence 8 of 1..5; require places(x[i] == x[9-i]) == 4; require x[1] in {x[2], x[5]}",
    "sequence 9 of 1..5; require distinct(x[1..i]) <= (i + 3) / 2; require x[i] != x[1] or i == 1",
    "sequence 7 of 1..5; require count(x[i], x[1..i]) <= 2",
    "sequence 7 of 1..5; require count(x[i], x[1..2]) <= 1 and x[i] != x[i+1]",
    "sequence 8 of 1..5; require x[i] != x[i+1]; require x[3] != 2",
    "board 4 by 3 of 1..5; wrap j; blocked at (2, 2); require count(x[i,j], around(wazir)) == 1 - j % 2",
    "board 4 by 4 of 0..2; require x[i,j] == 0 or count(x[i,j] - 1, x[1..i,1..4]) > 0",
    "board 3 by 5 of 0..2; forbid x[i,j] + 1 == x[i+1,j]; forbid x[i,j] == 2 and count(0, x[i+1,1..5]) > 0",
    "board 3 by 3 of 1..4; require distinct(x[i,1..3]) == 3; require distinct(x[1..3,j]) >= 2",
};

static void shortcuts_agree_where_they_bite(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(LARGER); k++) {
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, LARGER[k], NULL, NULL));
        compare_variants(ctx, opened.question, LARGER[k]);
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

static void read_sweep(ways_context *ctx, const problem *question, measure how, bool replays,
                       measured *found) {
    sweeper run;
    bool unsure;
    sweep_options options = sweep_usual(question, false, false, how);
    options.no_replay = !replays;
    options.anticipates = replays;
    measured_init(found);
    assert_done(ctx, sweep_open(ctx, &run, question, options) &&
                         sweep_to(&run, machine_order(run.compiled)->lines) &&
                         sweep_check_faults(&run, &unsure) && sweep_read(&run, found));
    assert_true(!unsure && run.has_unreached == replays);
    sweep_close(&run);
}

static void replays_agree_under_prices(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    const measure measures[] = {
        {MEASURE_WEIGHT_EXACT, EXACT, .duties.weights = true},
        {MEASURE_WEIGHT_RESIDUE, 998244353, .duties.weights = true},
        {MEASURE_WEIGHT_FLOAT, EXACT, .digits = 9, .duties.weights = true},
        {MEASURE_BEST, EXACT, .duties.score = true},
        {MEASURE_BEST_WEIGHT, 1000003, .duties = {.weights = true, .score = true}},
    };
    sample_problem opened;
    assert_done(
        ctx, sample_open(ctx, &opened,
                         "sequence 400 of 1..3; let at[0] = 0; let at[i] = min(at[i-1] + x[i], 61) % 61; "
                         "weight 1/2 if x[i] == 1 + at[i-1] % 3 else 1/4; maximize total(x[i] * (at[i] % 5))",
                         NULL, NULL));
    for (size_t k = 0; k < COUNT_OF(measures); k++) {
        measured plain, replayed;
        measure how = measures[k];
        how.cap = INT64_MAX;
        read_sweep(ctx, opened.question, how, false, &plain);
        read_sweep(ctx, opened.question, how, true, &replayed);
        assert_true(plain.best == replayed.best);
        if (how.kind == MEASURE_WEIGHT_FLOAT)
            assert_true(fabs(ldexp(mpq_get_d(replayed.sum), (int)replayed.exponent) - 1) < 1e-9);
        else
            assert_true(mpq_equal(plain.sum, replayed.sum));
        measured_clear(&plain);
        measured_clear(&replayed);
    }
    sample_close(ctx, &opened);
    context_end(ctx);
}

/* An odd square is among the anticipated states, but no walk of an even length ends there. */
static void an_anticipated_state_has_no_fault(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    sample_problem opened;
    mpz_t count;
    mpz_init(count);
    assert_done(ctx, sample_open(ctx, &opened,
                                 "sequence 2000 of -1, 1; let at[0] = 0; let at[i] = (at[i-1] + x[i]) % 40; "
                                 "require 1 / (at[2000] % 2 - 1) < 0",
                                 NULL, NULL));
    assert_done(ctx, count_problem(ctx, opened.question, &(count_options){.method = METHOD_SWEEP}, count));
    assert_true(mpz_popcount(count) == 1 && mpz_scan1(count, 0) == 2000);
    mpz_clear(count);
    sample_close(ctx, &opened);
    context_end(ctx);
}

/* Keeps the snapshot that it is given, and asks for none. */
typedef struct {
    ledger book;
    ways_context *ctx;
    word_list words;
    uint64_t layout;
    int64_t position;
} one_snapshot;

static bool is_due(ledger *self) {
    (void)self;
    return false;
}

static bool save(ledger *self, uint64_t modulus, uint64_t layout, int64_t at, const void *bytes,
                 size_t size) {
    one_snapshot *kept = (one_snapshot *)self;
    (void)modulus;
    assert_done(kept->ctx, LIST_RESERVE(kept->ctx, &kept->words, size / 4));
    memcpy(kept->words.at, bytes, size);
    kept->words.count = size / 4;
    kept->layout = layout;
    kept->position = at;
    return true;
}

static bool load(ledger *self, uint64_t modulus, uint64_t layout, int64_t *at, void *bytes, size_t *size) {
    const one_snapshot *kept = (one_snapshot *)self;
    (void)modulus;
    *at = kept->words.count && layout == kept->layout ? kept->position : -1;
    *size = kept->words.count * 4;
    if (bytes)
        memcpy(bytes, kept->words.at, *size);
    return true;
}

static void resume_from_line(ways_context *ctx, const char *text_of_model, int64_t line) {
    sample_problem opened;
    mpz_t wanted, found;
    mpz_inits(wanted, found, NULL);
    assert_done(ctx, sample_open(ctx, &opened, text_of_model, NULL, NULL));
    one_snapshot kept = {.book = {NULL, is_due, save, load, 0}, .ctx = ctx};
    sweeper first, second;
    sweep_options usual = sweep_usual(opened.question, false, true, measure_counting(EXACT));
    assert_done(ctx, sweep_open(ctx, &first, opened.question, usual) && sweep_resume(&first, &kept.book));
    assert_done(ctx, sweep_to(&first, line) && sweep_save(&first));
    assert_done(ctx, sweep_to(&first, opened.question->rows) && sweep_answer(&first, wanted));
    assert_done(ctx, sweep_open(ctx, &second, opened.question, usual) && sweep_resume(&second, &kept.book));
    assert_int_equal(second.next.line, line);
    assert_done(ctx, sweep_to(&second, opened.question->rows) && sweep_answer(&second, found));
    assert_int_equal(mpz_cmp(wanted, found), 0);
    sweep_close(&first);
    sweep_close(&second);
    LIST_FREE(ctx, &kept.words);
    sample_close(ctx, &opened);
    mpz_clears(wanted, found, NULL);
}

static void a_snapshot_resumes_in_a_new_machine(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(LARGER); k++)
        resume_from_line(ctx, LARGER[k], 2);
    context_end(ctx);
}

/* Each pattern has too many states for a table. Of the rings, one has a table below it and one has none. */
static void a_snapshot_holds_the_states_of_large_patterns(void **state) {
    (void)state;
    static const char *const texts[] = {
        "sequence 30 of \"ab\"; forbid \"a.{11}b\"",
        "sequence 18 of \"ab\"; forbid \"bbb\"; forbid \"a.{11}aa\"; require matches(\"b.{10}a\") % 3 == 1",
        "sequence 15 of \"ab\"; wrap i; forbid \"a.{5}ab\"",
        "sequence 15 of \"ab\"; wrap i; require matches(\"a.{10}b\") == 4",
    };
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(texts); k++)
        resume_from_line(ctx, texts[k], 13);
    context_end(ctx);
}

static void compare_methods(ways_context *ctx, const char *text_of_model, count_method method,
                            uint64_t modulus) {
    sample_problem opened;
    mpz_t wanted, found;
    mpz_inits(wanted, found, NULL);
    assert_done(ctx, sample_open(ctx, &opened, text_of_model, NULL, NULL));
    count_by(ctx, opened.question, (variant){.policy = DIAGRAM_AS_PAYS, .prunes = true}, modulus, wanted);
    assert_done(ctx, count_problem(ctx, opened.question, &(count_options){modulus, method, NULL}, found));
    if (mpz_cmp(wanted, found) != 0)
        test_abandon("%s differs from the sweep: %s", count_method_name(method), text_of_model);
    mpz_clears(wanted, found, NULL);
    sample_close(ctx, &opened);
}

static void subsets_agree_with_the_sweep(void **state) {
    (void)state;
    static const char *const others[] = {"forbid x[i] == i",
                                         "require abs(x[i] - i) <= 2",
                                         "forbid abs(x[i] - x[i+1]) == 1",
                                         "require places(x[i] > x[i+1]) == 3",
                                         "require x[i] % i == 0 or i % x[i] == 0",
                                         "require x[i] <= 3",
                                         "require x[i] >= i - 1",
                                         "require (x[i] - i) % 7 < 3",
                                         "require x[i] > i or i > 5; require x[1] > x[2]"};
    CONTEXT_BEGIN();
    char text_of_model[200];
    for (size_t k = 0; k < COUNT_OF(others); k++)
        for (int cells = 2; cells <= 11; cells += 3)
            for (int spare = 0; spare <= 2; spare += 2) {
                gmp_snprintf(text_of_model, sizeof text_of_model,
                             "sequence %d of 1..%d; require distinct(x) == %d; %s", cells, cells + spare,
                             cells, others[k]);
                if (cells > 2 || k != 3)
                    compare_methods(ctx, text_of_model, METHOD_SUBSETS, k % 2 ? EXACT : 1009);
            }
    compare_methods(ctx, "sequence 15 of 1..15; require distinct(x) == 15; forbid (x[i] * i) % 4 == 1",
                    METHOD_SUBSETS, INT64_MAX);
    compare_methods(ctx, "sequence 70 of 1..70; require distinct(x) == 70; require abs(x[i] - i) <= 2",
                    METHOD_SUBSETS, EXACT);
    compare_methods(ctx, "board 3 by 3 of 1..9; require distinct(x) == 9; require x[i,j] < x[i+1,j]",
                    METHOD_SUBSETS, EXACT);
    context_end(ctx);
}

static void far_jumps_agree_with_the_sweep(void **state) {
    (void)state;
    static const char *const models[] = {
        "sequence 12000 of 0..1; forbid \"11\"; require x[6000] == 1",
        "sequence 15000 of 0..2; require i > 5000 or x[i] != x[i+1]; require i < 9000 or i % 3 != x[i]",
        "sequence 9000 of 0..2; require abs(i - 4200) < 100 or x[i] <= x[i+1] + 1; require x[1] == x[9000]",
        "board 9999 by 3; tile 1 by 2; tile \"#\"; blocked at (4999, 2); blocked where i % 5 == j",
        "sequence 700 of 0..9; require number(x, 10) <= 123456789; require (i / 2) % 2 == 0 or x[i] < 5",
        "board 300 by 3; piece q attacks queen; piece r attacks rook; blocked where i % 3 == j",
        "board 300 by 3; wrap j; piece b attacks bishop",
        "board 300 by 3 of 0..1; require x[i,j] + sum(around(bishop)) > 0",
        "sequence 500 of 0..2; require x[i] >= max(x[i..500]) - 1; require sum(x[i+2..497]) % 3 != x[i]",
        "sequence 400 of 0..3; wrap; require x[i+1] <= max(x[1..i]) + 1",
        "sequence 400 of 0..1; wrap; require sum(x[2..i+1]) % 2 != x[i-1] or x[i] == 1",
        "sequence 999 of a, b; require abs(2 * count(a, x[1..i]) - i) <= 3",
    };
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(models); k++) {
        compare_methods(ctx, models[k], METHOD_MATRIX, 1000000);
        compare_methods(ctx, models[k], METHOD_AUTO, EXACT);
    }
    context_end(ctx);
}

static void count_fails(ways_context *ctx, const char *text_of_model, ways_status status,
                        const char *message_part) {
    sample_problem opened;
    mpz_t answer;
    mpz_init(answer);
    assert_done(ctx, sample_open(ctx, &opened, text_of_model, NULL, NULL));
    assert_false(count_problem(ctx, opened.question, &(count_options){.modulus = 1}, answer));
    assert_failure(ctx, status, message_part);
    mpz_clear(answer);
    sample_close(ctx, &opened);
}

static void what_cannot_be_counted_names_its_rule(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    count_fails(ctx, "sequence 1e18 of 0..2; require 4 / x[i] > 0", WAYS_INVALID, "division by zero");
    count_fails(ctx, "sequence 1e18 of 0..2; forbid \"00\"; require x[i] != x[2*i]", WAYS_LIMIT, ":1:45:");
    count_fails(ctx, "board 1e18 by 3; wrap i, j; piece q attacks queen", WAYS_LIMIT, "slides over too many");
    ctx->memory_limit = 8 << 20;
    count_fails(ctx, "sequence 90 of 0..3; forbid \"00\"; require x[i] == x[91-i]", WAYS_LIMIT,
                ":1:43: error: this makes too many states");
    count_fails(ctx, "sequence 1e18 of a, b; forbid \"aaa\"; require count(a) == count(b)", WAYS_LIMIT,
                ":1:46:");
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shortcuts_agree_on_random_models),
        cmocka_unit_test(shortcuts_agree_where_they_bite),
        cmocka_unit_test(replays_agree_under_prices),
        cmocka_unit_test(an_anticipated_state_has_no_fault),
        cmocka_unit_test(a_snapshot_resumes_in_a_new_machine),
        cmocka_unit_test(a_snapshot_holds_the_states_of_large_patterns),
        cmocka_unit_test(subsets_agree_with_the_sweep),
        cmocka_unit_test(far_jumps_agree_with_the_sweep),
        cmocka_unit_test(what_cannot_be_counted_names_its_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
