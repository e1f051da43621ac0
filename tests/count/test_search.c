/* The depth-first search, against the plain sweep, the trellis's listing and published counts. */
#include "count/count.h"
#include "count/search/crew.h"
#include "count/search/motions.h"
#include "count/search/probe.h"
#include "outcome/filling/choices.h"
#include "outcome/filling/listing/searched.h"
#include "support/notebook.h"
#include "support/sample_problem.h"
#include "trellis/listing.h"

#include <stdlib.h>
#include <string.h>

enum { SEEDS = 1500, MOST_LISTED = 20 };

#define DRAW(seed, texts) (texts)[random_word(seed) % COUNT_OF(texts)]

/* In these, `?` stands for a digit from 0 to 3, `!` for one from 1 to 3, and `~` for a comparison. */
static const char *const PIECES[] = {
    "piece A attacks queen",         "piece A attacks rook; piece B attacks bishop",
    "piece A attacks queen, knight", "piece A attacks bishop; piece B attacks (?, 1)",
    "piece A attacks king; piece B", "piece A attacks rook"};
static const char *const TILES[] = {
    "tile A = 1 by 2; tile 1 by 1", "tile A = \"##/#.\"; tile B = 1 by !; tile 1 by 1",
    "tile B = 1 by 1; tile A = \"#.#\"", "tile A = 1 by 2; tile B = 1 by 2; tile C = 2 by 2",
    "tile A = 1 by 3; tile B = \"##/#.\" fixed; tile 1 by 2"};
static const char *const COUNTS[] = {"require count(A) ~ ?",     "require count(A) == !",
                                     "require count(B) == 1",    "require ? <= count(A) <= ! + 1",
                                     "forbid count({A, B}) ~ ?", "require count(B) in 1..!",
                                     "require count(A) == 4",    "require count(A) == 1 and count(B) ~ 1"};
static const char *const PLACINGS[] = {"require count(A, x[i, 1..c]) ~ 1", "forbid x[i, j] == A and i == j",
                                       "require x[i, j] == empty or count(A, around(knight)) == 0",
                                       "require count(empty) ~ 9"};
static const char *const GRIDS[] = {"require distinct(x[i, 1..c]) == c",
                                    "require distinct(x[1..r, j]) == r",
                                    "require count(1, x[i, 1..c]) ~ 1",
                                    "require count(?, x[1..r, j]) ~ ?",
                                    "require count(1, x[i, j..j+!]) <= 1",
                                    "require count(x[i, j], around(wazir)) == 0",
                                    "forbid x[i, j] ~ x[i+1, j+?]",
                                    "require x[i, j] == 0 or sum(around(bishop)) == 0",
                                    "require sum(x) ~ ?",
                                    "require x[!, !] ~ 1"};
static const char *const ROWS[] = {"require distinct(x) ~ r",
                                   "require distinct(x) == r",
                                   "require abs(x[a] - x[b]) != b - a for a in 1..r for b in a+1..r",
                                   "require distinct(x[a] + a for a in 1..r) == r",
                                   "require distinct(x[a+d] - x[a] for a in 1..r-d) == r - d for d in 1..!",
                                   "require places(x[i] == v and x[i+v+1] == v) ~ 1 for v in 1..!",
                                   "require any(x[p] == 1 and x[p+!] ~ 1 for p in 1..r)",
                                   "require all(x[p] ~ x[p+2] for p in 1..!)",
                                   "require count(v) ~ ? for v in 1..!",
                                   "require count(x[i], x[1..i-1]) == 0",
                                   "require count(x[i], x[1..i]) ~ 1",
                                   "require x[i+1] - x[i] ~ x[i+3] - x[i+2]",
                                   "require x[i] + x[i+1] ~ x[i+2]",
                                   "require not (x[i] == ? or x[i+1] ~ x[i+2])",
                                   "require 2 / x[i] ~ 1",
                                   "forbid x[i] == 0",
                                   "require sum(x[a] > a for a in 1..r) ~ ?",
                                   "require total(x[i] == x[r+1-i]) ~ ?",
                                   "require r ~ 4"};

static void add_statement(text *out, uint64_t *seed, const char *form) {
    static const char *const comparisons[] = {"==", "==", "<=", "<=", ">=", "<", ">", "!="};
    for (; *form; form++)
        if (*form == '?' || (*form == '!' && form[1] != '='))
            text_format(out, "%d", (int)random_between(seed, *form == '!', 3));
        else if (*form == '~')
            text_add(out, DRAW(seed, comparisons));
        else
            text_format(out, "%c", *form);
    text_add(out, "; ");
}

/* Symbols in pairs, which may need all the cells, or all but one, or more than there are. */
static void draw_pairs(text *out, uint64_t *seed) {
    static const char *const pairs[] = {
        "require places(x[i] == v and x[i+v] == v) ~ 1 for v in 1..k",
        "require any(x[p] == v and x[p+v+1] == v for p in 1..r) for v in 1..k",
        "require any(x[p] == v and x[p+!] == k for p in 1..r) for v in 1..k",
        "require places(x[i] == v and x[i+!] == v) == 1 for v in 1..k"};
    int symbols = (int)random_between(seed, 1, 3);
    text_format(out, "let k = %d; let r = %d; sequence r of 0..k; ", symbols,
                2 * symbols + (int)random_between(seed, -1, 3) / 2 - (random_word(seed) % 8 == 0));
    add_statement(out, seed, DRAW(seed, pairs));
    if (random_word(seed) % 2)
        add_statement(out, seed, random_word(seed) % 4 ? "require count(0) ~ 1" : "wrap");
}

static void draw_model(text *out, uint64_t *seed) {
    static const char *const oddities[] = {"wrap i", "wrap j", "wrap i, j", "blocked at (!, !)",
                                           "blocked where i == j"};
    int kind = (int)random_between(seed, 0, 3), rows = (int)random_between(seed, 2, kind == 3 ? 6 : 4);
    int columns = random_word(seed) % 2 ? rows : (int)random_between(seed, 1, 4);
    text_format(out, "let r = %d; let c = %d; ", rows, kind == 2 ? MIN(columns, 3) : columns);
    add_statement(out, seed,
                  kind < 2    ? "board r by c"
                  : kind == 2 ? "board r by c of 0..!"
                              : "sequence r of 0..! + 1");
    if (kind < 2)
        add_statement(out, seed, kind ? DRAW(seed, TILES) : DRAW(seed, PIECES));
    if (random_word(seed) % 3 == 0)
        add_statement(out, seed, kind == 3 ? "wrap" : DRAW(seed, oddities));
    if (!kind && random_word(seed) % 4 == 0)
        add_statement(out, seed, DRAW(seed, PLACINGS));
    for (int64_t k = random_between(seed, kind > 1, 2); k > 0; k--)
        add_statement(out, seed,
                      kind < 2    ? DRAW(seed, COUNTS)
                      : kind == 2 ? DRAW(seed, GRIDS)
                                  : DRAW(seed, ROWS));
}

typedef struct {
    int compared, ended, declined, with_outcomes, with_copies, with_stops, with_fillers, with_terms,
        with_implied, folded;
} coverage;

static void note_form(const search_form *form, coverage *seen) {
    bool copies = false, stops = false, fillers = false, terms = false, implied = false;
    for (size_t k = 0; k < form->options.count; k++) {
        copies |= form->options.at[k].copy > 0;
        stops |= form->options.at[k].choice == NO_ID;
    }
    for (size_t k = 0; k < form->items.count; k++) {
        fillers |= form->items.at[k].filler != NO_ID;
        terms |= form->items.at[k].kind == BOUND_TERM;
        implied |= form->items.at[k].kind == BOUND_IMPLIED;
    }
    seen->with_outcomes++;
    seen->with_copies += copies;
    seen->with_stops += stops;
    seen->with_fillers += fillers;
    seen->with_terms += terms;
    seen->with_implied += implied;
}

/* In every order, and every other one folded and split. */
static void compare_counts(const search_form *form, uint64_t seed, const mpz_t expected, const char *written,
                           coverage *seen) {
    ways_context *ctx = form->source.ctx;
    word_list images = {0};
    item_order ranked = {0};
    mpz_t total;
    mpz_init(total);
    assert_done(ctx, search_find_motions(form, 1, &images));
    for (size_t kind = 0; kind < ORDER_KINDS; kind++) {
        branch_list branches = {0};
        assert_done(ctx, branches_begin(form, &branches) && order_items(form, kind, &ranked));
        if ((seed + kind) % 2) {
            assert_done(ctx, branches_fold(form, &images, &branches));
            seen->folded += mpz_sgn(expected) && branches.weights.at[0] > 1;
            assert_done(ctx, branches_split(form, &ranked, seed % 30, &branches));
        }
        search_task task = {form, &ranked, &branches, seed % 16 ? 1 : 3, .most_steps = 1e6};
        bool ended = crew_count(&task, total); /* a poor order may take long */
        assert_done(ctx, context_ok(ctx));
        seen->ended += ended;
        if (ended && mpz_cmp(total, expected))
            test_abandon("order %zu counts %lu, not %lu, for %s", kind, mpz_get_ui(total),
                         mpz_get_ui(expected), written);
        branches_free(form, &branches);
    }
    mpz_clear(total);
    LIST_FREE(ctx, &images, &ranked);
}

static void compare_listings(ways_context *ctx, const problem *question, const char *written) {
    outcome_form form;
    choice_source choices;
    layered_listing layers;
    bool short_of_time, expected = true, found, paused;
    assert_done(ctx, form_open(ctx, question, &form));
    tiler *tiles = form.family == FAMILY_TILES ? tiler_new(&form) : NULL;
    searched_listing *searched = searched_new(&form, tiles, 1, &short_of_time);
    assert_done(ctx, searched && choices_open(&form, tiles, false, false, 0, &choices) &&
                         layered_listing_open(choices.outermost, &layers));
    for (int k = 0; expected && k < MOST_LISTED; k++) {
        do
            assert_done(ctx, listing_try(&layers.base, 5, &expected, &paused));
        while (paused);
        do
            searched_try(searched, 3, &found, &paused);
        while (paused);
        if (found != expected ||
            (found && memcmp(layers.labels, searched_labels(searched), form.cells * sizeof(uint32_t)) != 0))
            test_abandon("outcome %d differs for %s", k, written);
    }
    searched_free(searched);
    layered_listing_close(&layers);
    choices_close(&choices);
    tiler_free(tiles);
    form_close(&form);
}

static void compare_model(ways_context *ctx, const problem *question, uint64_t seed, const char *written,
                          coverage *seen) {
    search_form form;
    mpz_t expected;
    mpz_init(expected);
    if (search_form_open(ctx, question, 1, &form)) {
        if (!count_problem(ctx, question, &(count_options){EXACT, METHOD_SWEEP, NULL}, expected))
            test_abandon("the search overlooks %s in %s", ctx->message, written);
        if (mpz_cmp_ui(expected, 2000) < 0) {
            compare_counts(&form, seed, expected, written, seen);
            compare_listings(ctx, question, written);
            seen->compared++;
            if (mpz_sgn(expected))
                note_form(&form, seen);
        }
    } else {
        assert_done(ctx, context_ok(ctx) && form.source.obstacle);
        seen->declined++;
    }
    search_form_close(&form);
    mpz_clear(expected);
}

static void it_counts_and_lists_as_the_sweep_does(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    const char *wanted = getenv("WAYS_SEEDS");
    uint64_t seeds = wanted ? strtoull(wanted, NULL, 10) : SEEDS;
    coverage seen = {0};
    for (uint64_t number = 0; number < MAX(seeds, SEEDS); number++) {
        uint64_t seed = number;
        text written = {.ctx = ctx};
        sample_problem opened;
        (number % 8 ? draw_model : draw_pairs)(&written, &seed);
        if (sample_open(ctx, &opened, text_string(&written), NULL, NULL)) {
            compare_model(ctx, opened.question, number, text_string(&written), &seen);
            sample_close(ctx, &opened);
        }
        context_recover(ctx); /* from a count of a name that the model does not have */
        text_free(&written);
    }
    assert_true(seen.compared > 800 && seen.declined > 40 && seen.with_outcomes > 600);
    assert_true(seen.ended > (ORDER_KINDS - 0.1) * seen.compared);
    assert_true(seen.with_copies > 80 && seen.with_stops > 60 && seen.with_fillers > 80);
    assert_true(seen.with_terms > 30 && seen.with_implied > 30 && seen.folded > 400);
    context_end(ctx);
}

static const char QUEENS[] = "board n by n; piece Q attacks queen; require count(Q) == n";

static void it_finds_published_counts(void **state) {
    (void)state;
    static const struct {
        const char *model, *arguments;
        uint64_t modulus, count;
    } cases[] = {
        {QUEENS, "n=12", EXACT, 14200},
        {QUEENS, "n=11", 1000, 680},
        {QUEENS, "n=8", 1, 0},
        {"board n by n; wrap i, j; piece Q attacks queen; require count(Q) == n", "n=13", EXACT, 4524},
        {"board n by n of 1..n; require distinct(x[i, 1..n]) == n; require distinct(x[1..n, j]) == n", "n=6",
         EXACT, 812851200},
        {"sequence 2*n of 1..n; require places(x[i] == v and x[i+v+1] == v) == 1 for v in 1..n", "n=8", EXACT,
         300},
        {"sequence n of 1..n; require distinct(x) == n; "
         "require distinct(x[a+d] - x[a] for a in 1..n-d) == n - d for d in 1..n-1",
         "n=7", EXACT, 200},
    };
    CONTEXT_BEGIN();
    mpz_t total;
    mpz_init(total);
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, cases[k].model, cases[k].arguments, NULL) &&
                             count_problem(ctx, opened.question,
                                           &(count_options){cases[k].modulus, METHOD_SEARCH, NULL}, total));
        assert_int_equal(mpz_get_ui(total), cases[k].count);
        sample_close(ctx, &opened);
    }
    mpz_clear(total);
    context_end(ctx);
}

/* Each run gets a little further, and takes the finished branches from the snapshot of the one before. */
static void it_goes_on_from_a_snapshot(void **state) {
    (void)state;
    static notebook notes;
    CONTEXT_BEGIN();
    sample_problem opened;
    mpz_t total;
    mpz_init(total);
    ctx->threads = 1;
    notebook_open(ctx, &notes, false);
    assert_done(ctx, sample_open(ctx, &opened, QUEENS, "n=12", NULL));
    while (!count_problem(ctx, opened.question, &(count_options){EXACT, METHOD_SEARCH, &notes.book}, total)) {
        assert_int_equal(ctx->status, WAYS_CANCELLED);
        context_recover(ctx);
    }
    assert_true(notes.stops >= 3);
    assert_int_equal(mpz_get_ui(total), 14200);
    mpz_clear(total);
    sample_close(ctx, &opened);
    context_end(ctx);
}

static void it_gives_up_when_its_steps_run_out(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    sample_problem opened;
    search_form form;
    branch_list branches = {0};
    mpz_t total;
    mpz_init(total);
    assert_done(ctx, sample_open(ctx, &opened, QUEENS, "n=20", NULL) &&
                         search_form_open(ctx, opened.question, 1, &form) &&
                         branches_begin(&form, &branches));
    assert_false(
        crew_count(&(search_task){&form, &(item_order){0}, &branches, 2, .most_steps = 1000}, total));
    assert_true(context_ok(ctx));
    branches_free(&form, &branches);
    search_form_close(&form);
    mpz_clear(total);
    sample_close(ctx, &opened);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_counts_and_lists_as_the_sweep_does),
        cmocka_unit_test(it_finds_published_counts),
        cmocka_unit_test(it_goes_on_from_a_snapshot),
        cmocka_unit_test(it_gives_up_when_its_steps_run_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
