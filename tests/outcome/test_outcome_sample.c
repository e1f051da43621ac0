/* The generator, the draws that a seed must give for ever, and how likely each is. */
#include "lang/evaluate/evaluate.h"
#include "outcome/random.h"
#include "support/outcome_testing.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define ZOO(n) "board 2 by " #n "; piece lion attacks wazir"

/* RFC 8439, section 2.3.2. */
static void block_function_gives_the_published_values(void **state) {
    (void)state;
    const uint32_t key[8] = {0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c,
                             0x13121110, 0x17161514, 0x1b1a1918, 0x1f1e1d1c};
    const uint32_t published[CHACHA_WORDS] = {
        0xe4e7f110, 0x15593bd1, 0x1fdd0f50, 0xc47120a3, 0xc7f4d1c7, 0x0368c033, 0x9aaa2204, 0x4e6cd4c3,
        0x466482d2, 0x09aa9f07, 0x05d7c214, 0xa2028bd9, 0xd19c12b5, 0xb94e16de, 0xe883d0cb, 0x4e3c50a2};
    uint32_t block[CHACHA_WORDS];
    random_block(key, 1, (uint32_t[]){0x09000000, 0x4a000000, 0}, block);
    assert_memory_equal(block, published, sizeof block);
}

/* These follow the manual's recipe on the stream of `openssl enc -chacha20`. */
static void seeds_give_the_same_ranks_for_ever(void **state) {
    (void)state;
    static const struct {
        unsigned long base, power;
        uint64_t seed, draw;
        const char *rank;
    } pinned[] = {
        {10, 6, 1, 0, "709573"},
        {10, 6, 1, 1, "49088"},
        {10, 6, 1, 2, "892740"},
        {5, 1, 9, 0, "3"},
        {2, 64, 0, 0, "10393729187455219830"},
        {3, 50, UINT64_MAX, (UINT64_C(1) << 40) + 5, "210862843505734423576814"},
        {10, 200, 7, 3,
         "825383402436466742363202587393824986350404542565995072449564020500885540145094865789882805606674682"
         "7"
         "224086690960679278600098484659368636548870959359302500749406501093141365379800710041232777001188896"
         "5"},
    };
    mpz_t total, rank;
    char digits[256];
    mpz_inits(total, rank, NULL);
    for (size_t k = 0; k < COUNT_OF(pinned); k++) {
        mpz_ui_pow_ui(total, pinned[k].base, pinned[k].power);
        random_rank(rank, total, pinned[k].seed, pinned[k].draw);
        assert_string_equal(mpz_get_str(digits, 10, rank), pinned[k].rank);
    }
    mpz_clears(total, rank, NULL);
}

static void a_draw_is_the_outcome_of_its_rank(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    trial test = trial_open(ctx, "sequence 6 of 0..9; mod 7", NULL);
    assert_string_equal(trial_sample(&test, 1, 1), "049088");
    assert_string_equal(trial_sample(&test, 1, 0), "709573");
    trial_close(&test);
    test = trial_open(ctx, "sequence 3 of 0..1; require sum(x) == 4", NULL);
    assert_false(space_sample(test.all, 1, 0, 1, &test.item));
    assert_failure(ctx, WAYS_LIMIT, "no outcome");
    trial_close(&test);
    context_end(ctx);
}

/* A hash of the texts of the first draws. Each is checked, and ranked and unranked again. */
static uint64_t digest_draws(const char *model_text, size_t count, size_t batch, int threads, size_t limit) {
    CONTEXT_BEGIN();
    ctx->threads = threads;
    ctx->memory_limit = limit;
    trial test = trial_open(ctx, model_text, NULL);
    outcome *items = outcomes_new(ctx, batch);
    uint64_t digest = 0;
    for (size_t first = 0; first < count; first += batch) {
        assert_done(ctx, space_sample(test.all, 11, first, batch, items));
        for (size_t k = 0; k < batch; k++)
            for (const char *c = trial_write(&test, items + k); *c; c++)
                digest = hash_mix(digest, (unsigned char)*c);
    }
    assert_done(ctx, space_check(test.all, items));
    mpz_t total, drawn, ranked;
    size_t done;
    mpz_inits(total, drawn, ranked, NULL);
    assert_done(ctx, space_count(test.all, total) && space_rank(test.all, items, 1, ranked, &done));
    random_rank(drawn, total, 11, count - batch);
    assert_true(test.opened.question->weights.count || mpz_cmp(drawn, ranked) == 0);
    mpz_clears(total, drawn, ranked, NULL);
    outcomes_free(ctx, items, batch);
    trial_close(&test);
    context_end(ctx);
    return digest;
}

/* Under the small limit, the layers of counts do not all fit. */
static void draws_do_not_depend_on_threads_batches_or_memory(void **state) {
    (void)state;
    static const char *const models[] = {
        ZOO(4000),
        "board 8 by 150; tile 1 by 2",
        "sequence 1500 of 1..1000; forbid x[i] < 300 and x[i+1] < 300",
        "sequence 300 of \"ACGT\"; forbid \"A{4}|C{4}|G{4}|T{4}\"; require 140 <= count({G, C}) <= 160",
        ZOO(1000) "; weight (i + j) / 7 if x[i, j] == lion else 1",
        "board 6 by 400; piece king attacks king; maximize count(king); weight 1 + (x[i, j] == king) * i"};
    for (size_t k = 0; k < COUNT_OF(models); k++) {
        size_t limit = k == 2 ? 48 << 20 : 6 << 20;
        assert_int_equal(digest_draws(models[k], 48, 48, 3, 1 << 30),
                         digest_draws(models[k], 48, 16, 1, limit));
    }
}

/* All the layers would take over 100 MB. */
static void a_long_outcome_keeps_few_layers(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    trial test = trial_open(ctx, ZOO(20000), NULL);
    ctx->memory_limit = 8 << 20;
    assert_true(strlen(trial_sample(&test, 3, 0)) > 40000);
    assert_done(ctx, space_check(test.all, &test.item));
    trial_close(&test);
    context_end(ctx);
}

/* Value follows weight closely, so hardly any load beats another: all the layers would take 50 MB. */
static void a_best_load_is_found_in_little_memory(void **state) {
    (void)state;
    enum { ITEMS = 100, MOST = 20000 };
    CONTEXT_BEGIN();
    static int64_t best[MOST + 1];
    text input = {.ctx = ctx};
    uint64_t seed = 5;
    for (int k = 0; k < ITEMS; k++) {
        int64_t weight = random_between(&seed, 1, 900), worth = 1000 * weight + random_between(&seed, 0, 999);
        text_format(&input, "%" PRId64 " %" PRId64 "\n", weight, worth);
        for (int64_t load = MOST; load >= weight; load--)
            best[load] = MAX(best[load], best[load - weight] + worth);
    }
    trial test = trial_open(ctx,
                            "input (w, v)[n]; sequence n of 0..1; require total(w[i] * x[i]) <= 20000\n"
                            "maximize total(v[i] * x[i])",
                            text_string(&input));
    ctx->memory_limit = 20 << 20;
    bool found;
    mpq_t worth;
    mpq_init(worth);
    assert_done(ctx, space_next(test.all, &test.item, &found) && found && space_check(test.all, &test.item) &&
                         evaluate_goal(ctx, test.opened.question, test.item.symbols.at, worth));
    assert_int_equal(mpz_get_si(mpq_numref(worth)), best[MOST]);
    mpq_clear(worth);
    text_free(&input);
    trial_close(&test);
    context_end(ctx);
}

/* Each outcome weighs 1 to 8 in the order of the list, although every factor of the first weight is negative.
 */
static void draws_follow_the_weights(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    trial test = trial_open(ctx,
                            "sequence 4 of 0..1; require x[1] == 0; weight -1 / (i + 2) + 0 * x[i]\n"
                            "weight 1 + 4 * x[2] + 2 * x[3] + x[4]",
                            NULL);
    enum { BINS = 8, TOTAL_WEIGHT = 36, WEIGHED_DRAWS = 500 * TOTAL_WEIGHT };
    outcome *items = outcomes_new(ctx, WEIGHED_DRAWS);
    assert_done(ctx, space_sample(test.all, 7, 0, WEIGHED_DRAWS, items));
    double seen[BINS] = {0}, statistic = 0;
    for (size_t k = 0; k < WEIGHED_DRAWS; k++)
        seen[4 * items[k].symbols.at[1] + 2 * items[k].symbols.at[2] + items[k].symbols.at[3]]++;
    for (int bin = 0; bin < BINS; bin++)
        statistic += pow(seen[bin] - 500 * (bin + 1), 2) / (500 * (bin + 1));
    assert_true(statistic < 29.9); /* chi-square with 7 degrees of freedom passes this once in 10,000 */
    outcomes_free(ctx, items, WEIGHED_DRAWS);
    trial_close(&test);
    context_end(ctx);
}

static void too_many_states_name_their_rule(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    trial test = trial_open(ctx, "board 40 by 40\npiece king attacks king", NULL);
    ctx->memory_limit = 8 << 20;
    assert_false(space_sample(test.all, 1, 0, 1, &test.item));
    assert_failure(ctx, WAYS_LIMIT, ":2:1: error: this makes too many states");
    trial_close(&test);
    context_end(ctx);
}

enum { DRAWS = 20000, MOST_BINS = 128 };

/* Pearson's statistic, in standard deviations above its mean, by the cube root of Wilson and Hilferty. */
static double surprise(const size_t *seen, size_t bins) {
    double expected = (double)DRAWS / (double)bins, statistic = 0, freedom = (double)bins - 1;
    for (size_t k = 0; k < bins; k++)
        statistic += ((double)seen[k] - expected) * ((double)seen[k] - expected) / expected;
    return (cbrt(statistic / freedom) - 1 + 2 / (9 * freedom)) / sqrt(2 / (9 * freedom));
}

/* Bins by the listed texts, so that ranks play no part. */
static size_t bin_of(const char *listed, const char *drawn) {
    size_t bin = 0, size = strlen(drawn);
    for (; *listed && (strncmp(listed, drawn, size) != 0 || listed[size] != '\n'); bin++)
        listed = strchr(listed, '\n') + 1;
    return bin;
}

/* The wrong sampler: at each character, it picks evenly among those that can follow. */
static size_t draw_step_by_step(const char *listed, size_t bins, uint64_t *seed) {
    const char *lines[MOST_BINS] = {listed};
    for (size_t k = 1; k < bins; k++)
        lines[k] = strchr(lines[k - 1], '\n') + 1;
    size_t first = 0, end = bins;
    for (size_t at = 0; end - first > 1; at++) {
        size_t starts[MOST_BINS + 1] = {first}, groups = 1;
        for (size_t k = first + 1; k < end; k++)
            if (lines[k][at] != lines[k - 1][at])
                starts[groups++] = k;
        starts[groups] = end;
        size_t picked = random_word(seed) % groups;
        first = starts[picked];
        end = starts[picked + 1];
    }
    return first;
}

static void assert_uniform(const char *model_text) {
    CONTEXT_BEGIN();
    trial test = trial_open(ctx, model_text, NULL), lister = trial_open(ctx, model_text, NULL);
    const char *listed = trial_list(&lister, MOST_BINS, SHEET_TEXT);
    size_t bins = bin_of(listed, "?"), seen[MOST_BINS + 1] = {0}, stepwise[MOST_BINS] = {0};
    assert_in_range(bins, 2, MOST_BINS - 1);
    outcome *items = outcomes_new(ctx, DRAWS);
    assert_done(ctx, space_sample(test.all, 2024, 0, DRAWS, items));
    uint64_t seed = 1;
    for (size_t k = 0; k < DRAWS; k++) {
        seen[bin_of(listed, trial_write(&test, items + k))]++;
        stepwise[draw_step_by_step(listed, bins, &seed)]++;
    }
    assert_int_equal(seen[bins], 0);
    assert_true(fabs(surprise(seen, bins)) < 4);
    assert_true(surprise(stepwise, bins) > 8);
    outcomes_free(ctx, items, DRAWS);
    trial_close(&lister);
    trial_close(&test);
    context_end(ctx);
}

static void draws_pass_a_test_that_even_steps_fail(void **state) {
    (void)state;
    assert_uniform("sequence 8 of 0..1; require x[i] <= x[i+1]");
    assert_uniform("board 3 by 2 of 0..2; require sum(x) == 3");
    assert_uniform(ZOO(4));
    assert_uniform("board 4 by 4; tile 1 by 2");
    assert_uniform("paths 4 by 4; move right, down; end anywhere");
}

/* 3 * 2^126 outcomes: a rank that is reduced, or drawn from one word, would skew an end of the sequence. */
static void draws_are_uniform_past_64_bits(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    trial test = trial_open(ctx, "sequence 128 of 0..1; forbid x[1] + x[2] == 2", NULL);
    outcome *items = outcomes_new(ctx, DRAWS);
    assert_done(ctx, space_sample(test.all, 5, 0, DRAWS, items));
    size_t seen[24] = {0};
    for (size_t k = 0; k < DRAWS; k++) {
        const uint32_t *x = items[k].symbols.at;
        seen[x[0] << 4 | x[1] << 3 | x[63] << 2 | x[64] << 1 | x[127]]++;
    }
    assert_true(fabs(surprise(seen, COUNT_OF(seen))) < 4);
    outcomes_free(ctx, items, DRAWS);
    trial_close(&test);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(block_function_gives_the_published_values),
        cmocka_unit_test(seeds_give_the_same_ranks_for_ever),
        cmocka_unit_test(a_draw_is_the_outcome_of_its_rank),
        cmocka_unit_test(draws_do_not_depend_on_threads_batches_or_memory),
        cmocka_unit_test(a_long_outcome_keeps_few_layers),
        cmocka_unit_test(a_best_load_is_found_in_little_memory),
        cmocka_unit_test(draws_follow_the_weights),
        cmocka_unit_test(too_many_states_name_their_rule),
        cmocka_unit_test(draws_pass_a_test_that_even_steps_fail),
        cmocka_unit_test(draws_are_uniform_past_64_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
