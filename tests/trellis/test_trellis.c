/* The trellis of a random source, against a table of GMP's integers that is filled state by state. */
#include "support/testing.h"
#include "trellis/listing.h"
#include "trellis/ranking.h"

#include <string.h>

enum { STATES = 6, LABELS = 9, MOST_STEPS = 120, SEEDS = 200, MOST_LISTED = 50 };

typedef struct {
    trellis_source source;
    uint64_t seed;
    transition out[LABELS];
    mpz_t ways[MOST_STEPS + 1][STATES];
} random_source;

static uint64_t chance(const trellis_source *unrolled, size_t layer, uint32_t state, uint32_t label) {
    return hash_mix(hash_mix(((const random_source *)unrolled)->seed, layer), state << 8 | label) >> 8;
}

/* Neighbouring labels often share a target, so that there are runs. */
static bool leave(trellis_source *unrolled, size_t layer, uint32_t state, transitions *out) {
    transition *made = ((random_source *)unrolled)->out;
    *out = (transitions){made, 0, NULL};
    for (uint32_t label = 0; label < LABELS; label++)
        if (chance(unrolled, layer, state, label) % 3)
            made[out->count++] = (transition){
                .to = chance(unrolled, layer, state, LABELS + label / 3) % STATES, .label = label};
    return true;
}

static bool enter(trellis_source *unrolled, size_t layer, uint32_t state, bool *open) {
    *open = chance(unrolled, layer, state, 99) % 4;
    return true;
}

static size_t backwards(const trellis_source *unrolled, size_t step) {
    return unrolled->steps - 1 - step;
}

static void source_open(ways_context *ctx, uint64_t seed, random_source *made) {
    size_t steps = seed % 2 ? seed % MOST_STEPS : seed % 7;
    made->source = (trellis_source){ctx, steps, .leave = leave, .enter = enter, .place = backwards};
    made->seed = seed;
    for (size_t layer = steps + 1; layer--;)
        for (uint32_t state = 0; state < STATES; state++) {
            bool open;
            transitions out;
            enter(&made->source, layer, state, &open);
            leave(&made->source, layer, state, &out);
            mpz_ptr ways = made->ways[layer][state];
            mpz_init_set_ui(ways, open && layer == steps);
            for (size_t k = 0; open && layer < steps && k < out.count; k++)
                mpz_add(ways, ways, made->ways[layer + 1][out.at[k].to]);
        }
}

static void source_close(random_source *made) {
    for (size_t layer = 0; layer <= made->source.steps; layer++)
        for (uint32_t state = 0; state < STATES; state++)
            mpz_clear(made->ways[layer][state]);
}

static void unrank_plainly(random_source *made, const mpz_t rank, uint32_t *labels) {
    mpz_t left;
    mpz_init_set(left, rank);
    for (uint32_t step = 0, state = 0; step < made->source.steps; step++) {
        transitions out;
        leave(&made->source, step, state, &out);
        for (; mpz_cmp(left, made->ways[step + 1][out.at->to]) >= 0; out.at++)
            mpz_sub(left, left, made->ways[step + 1][out.at->to]);
        labels[backwards(&made->source, step)] = out.at->label;
        state = out.at->to;
    }
    mpz_clear(left);
}

static void assert_descends(random_source *made, ranking *counts, const mpz_t rank) {
    uint32_t wanted[MOST_STEPS] = {0}, labels[MOST_STEPS] = {0};
    mp_limb_t limbs[MOST_STEPS] = {0};
    mpz_export(limbs, NULL, -1, sizeof *limbs, 0, 0, rank);
    unrank_plainly(made, rank, wanted);
    descent one = {.labels = labels, .rank = limbs, .size = (mp_size_t)mpz_size(rank)};
    assert_done(made->source.ctx, ranking_descend(counts, &(descent_batch){.at = &one, .count = 1}));
    assert_memory_equal(labels, wanted, sizeof labels);
    one = (descent){.labels = labels, .rank = limbs, .size = (mp_size_t)mpz_size(counts->total)};
    assert_done(made->source.ctx,
                ranking_descend(counts, &(descent_batch){.at = &one, .count = 1, .ranks = true}));
    mpz_t view;
    assert_true(one.node != NO_ID && mpz_cmp(mpz_roinit_n(view, limbs, one.size), rank) == 0);
}

static void ranks_are_the_same_whole_or_by_stretches(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static random_source made;
    size_t longest = 0;
    mpz_t rank;
    mpz_init(rank);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        source_open(ctx, seed, &made);
        layered_ranking counts;
        assert_done(ctx, layered_ranking_open(&made.source, seed % 4 < 2 ? 0 : SIZE_MAX, &counts));
        assert_int_equal(mpz_cmp(counts.base.total, made.ways[0][0]), 0);
        longest = MAX(longest, mpz_size(counts.base.total));
        for (unsigned long sevenths = 0; mpz_sgn(counts.base.total) && sevenths <= 7; sevenths++) {
            mpz_sub_ui(rank, counts.base.total, 1);
            mpz_mul_ui(rank, rank, sevenths);
            mpz_fdiv_q_ui(rank, rank, 7);
            assert_descends(&made, &counts.base, rank);
        }
        layered_ranking_close(&counts);
        source_close(&made);
    }
    assert_true(longest > 2);
    mpz_clear(rank);
    context_end(ctx);
}

static void a_listing_follows_the_ranks(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static random_source made;
    mpz_t rank;
    mpz_init(rank);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        source_open(ctx, seed, &made);
        layered_listing search;
        assert_done(ctx, layered_listing_open(&made.source, &search));
        mpz_set_ui(rank, 0);
        for (bool found = true; found && mpz_cmp_ui(rank, MOST_LISTED) < 0; mpz_add_ui(rank, rank, 1)) {
            assert_done(ctx, listing_next(&search.base, &found));
            assert_int_equal(found, mpz_cmp(rank, made.ways[0][0]) < 0);
            uint32_t wanted[MOST_STEPS];
            if (found)
                unrank_plainly(&made, rank, wanted);
            assert_true(!found || memcmp(search.labels, wanted, made.source.steps * sizeof *wanted) == 0);
        }
        layered_listing_close(&search);
        source_close(&made);
    }
    mpz_clear(rank);
    context_end(ctx);
}

static void amounts_add_up_under_a_measure(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static random_source made;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        source_open(ctx, seed, &made);
        measure how = measure_counting(seed % 3 ? 1000 + seed : EXACT);
        trellis part = {.source = &made.source, .phase = "testing"};
        amounts layer = {0};
        size_t first = made.source.steps / 3;
        assert_done(ctx, trellis_begin(&part, first, (uint32_t[]){4, 1, 4, 2}, 4));
        while (trellis_last_layer(&part) < made.source.steps)
            assert_done(ctx, trellis_extend(&part));
        assert_done(ctx, amounts_start(ctx, &how, &layer, part.states.count - trellis_followed(&part)) &&
                             trellis_add_up_amounts(&part, &how, &layer));
        assert_in_range(layer.states, 0, 3);
        for (size_t node = 0; node < layer.states; node++) {
            mpz_t view;
            assert_true(mpz_congruent_p(amounts_number(&layer, node, view),
                                        made.ways[first][part.states.at[node]],
                                        mpz_roinit_n((mpz_t){0}, &how.modulus, 1)));
        }
        amounts_free(ctx, &layer);
        trellis_free(&part);
        source_close(&made);
    }
    context_end(ctx);
}

static bool count_modulo_five(trellis_source *unrolled, size_t layer, uint32_t state, transitions *out) {
    (void)layer;
    transition *made = ((random_source *)unrolled)->out;
    *made = (transition){.to = (state + 1) % 5};
    *out = (transitions){made, 1, NULL};
    return true;
}

/* After a head of 2 layers, a counter modulo 5 and a period of 3 first recur together 15 layers later. */
static void a_folded_trellis_closes(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static random_source made;
    made.source = (trellis_source){.ctx = ctx, .leave = count_modulo_five};
    trellis part = {.source = &made.source, .phase = "testing", .head = 2, .period = 3};
    assert_done(ctx, trellis_begin(&part, 0, &(uint32_t){0}, 1));
    while (trellis_followed(&part) < MIN(part.states.count, 100))
        assert_done(ctx, trellis_follow(&part));
    assert_int_equal(part.states.count, 17);
    assert_int_equal(trellis_branches(&part, 16)->to, 2);
    trellis_free(&part);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_are_the_same_whole_or_by_stretches),
        cmocka_unit_test(a_listing_follows_the_ranks),
        cmocka_unit_test(amounts_add_up_under_a_measure),
        cmocka_unit_test(a_folded_trellis_closes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
