/* Chains: every method against a plain product, on random chains and on those made to mislead a fit. */
#include "count/chain/chain.h"
#include "count/chain/krylov.h"
#include "count/chain/queues.h"
#include "count/chain/reduce.h"
#include "count/chain/step/lanes.h"
#include "support/testing.h"

#include <math.h>

static const uint64_t moduli[] = {EXACT,
                                  1,
                                  2,
                                  3,
                                  4,
                                  12,
                                  720720,
                                  1000000000,
                                  1000000007,
                                  2147483647,
                                  (uint64_t)1 << 31,
                                  4294967295,
                                  (uint64_t)1 << 62,
                                  4052555153018976267, /* 3^39 */
                                  1000000014000000049, /* a prime squared */
                                  INT64_MAX - 24,
                                  INT64_MAX - 1,
                                  INT64_MAX};

static const int64_t FAR = 1000000000000000000;

static chain_stage *add_stage(ways_context *ctx, chain *links, size_t sources, size_t targets) {
    assert_done(ctx, LIST_PUSH(ctx, &links->stages, (chain_stage){.sources = sources, .targets = targets}));
    return &links->stages.at[links->stages.count - 1];
}

static void add_entry(ways_context *ctx, chain_stage *stage, size_t from, size_t to, uint64_t times) {
    assert_done(ctx, LIST_PUSH(ctx, &stage->entries, (chain_entry){from, to, times}));
}

static chain *empty_chain(ways_context *ctx, size_t states, uint64_t modulus) {
    chain *links = chain_new(ctx, states, modulus);
    assert_done(ctx, links);
    return links;
}

static chain *random_chain(ways_context *ctx, uint64_t seed, uint64_t modulus) {
    size_t states = random_between(&seed, 0, 9), stages = random_between(&seed, 0, 3), sources = states;
    chain *links = empty_chain(ctx, states, modulus);
    for (size_t k = 0; k < states; k++) {
        mpz_set_ui(links->start[k], random_between(&seed, 0, 2));
        mpz_set_ui(links->finish[k], random_between(&seed, 0, 2));
    }
    for (size_t index = 1; index <= stages; index++) {
        size_t targets = index == stages ? states : (size_t)random_between(&seed, 1, 9);
        chain_stage *stage = add_stage(ctx, links, sources, targets);
        for (int64_t left = sources && targets ? random_between(&seed, 0, 20) : 0; left; left--) {
            uint64_t kind = random_word(&seed) % 40, times = kind < 4 ? 2 * kind : 1;
            size_t from = random_word(&seed) % sources, to = random_word(&seed) % targets;
            add_entry(ctx, stage, from, to, kind == 4 ? UINT64_MAX - random_word(&seed) % 3 : times);
        }
        sources = targets;
    }
    return links;
}

/* The first terms, from the definition. */
static void plain_terms(ways_context *ctx, const chain *links, size_t count, integers *terms) {
    integers state = {0}, next = {0};
    assert_done(ctx, integers_resize(ctx, terms, count));
    assert_done(ctx, integers_set(ctx, &state, links->start, links->states));
    for (size_t n = 0; n < count; n++) {
        for (size_t k = 0; k < links->states; k++)
            mpz_addmul(terms->at[n], state.at[k], links->finish[k]);
        if (links->modulus)
            mpz_mod_ui(terms->at[n], terms->at[n], links->modulus);
        for (size_t index = 0; index < links->stages.count; index++) {
            const chain_stage *stage = &links->stages.at[index];
            assert_done(ctx, integers_resize(ctx, &next, stage->targets));
            for (size_t k = 0; k < stage->entries.count; k++) {
                chain_entry entry = stage->entries.at[k];
                mpz_addmul_ui(next.at[entry.to], state.at[entry.from], entry.times);
            }
            SWAP(state, next);
            integers_free(ctx, &next);
        }
    }
    integers_free(ctx, &state);
}

static void assert_term(ways_context *ctx, chain *links, int64_t k, chain_method method, const mpz_t wanted) {
    mpz_t term;
    mpz_init(term);
    assert_done(ctx, chain_term(ctx, links, k, method, term));
    if (mpz_cmp(term, wanted) != 0)
        test_abandon("term %lld by method %d modulo %llu is wrong", (long long)k, method,
                     (unsigned long long)links->modulus);
    mpz_clear(term);
}

static void assert_term_is(ways_context *ctx, chain *links, int64_t k, const char *digits) {
    mpz_t wanted;
    mpz_init_set_str(wanted, digits, 10);
    assert_term(ctx, links, k, CHAIN_BEST, wanted);
    mpz_clear(wanted);
}

static void assert_agrees_with_matrix(ways_context *ctx, chain *links, int64_t k) {
    mpz_t wanted;
    mpz_init(wanted);
    assert_done(ctx, chain_term(ctx, links, k, CHAIN_MATRIX, wanted));
    assert_term(ctx, links, k, CHAIN_BEST, wanted);
    mpz_clear(wanted);
}

static void every_method_gives_the_plain_terms_in_any_order(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    for (uint64_t round = 0, seed = 1; round < 700; round++) {
        chain *links = random_chain(ctx, round, moduli[round % 3 ? round / 3 % COUNT_OF(moduli) : 0]);
        integers terms = {0};
        plain_terms(ctx, links, 120, &terms);
        for (int question = 0; question < 12; question++) {
            int64_t k = random_between(&seed, 0, 119);
            assert_term(ctx, links, k, (chain_method)random_between(&seed, 0, 3), terms.at[k]);
        }
        integers_free(ctx, &terms);
        chain_free(ctx, links);
    }
    context_end(ctx);
}

static void far_terms_and_runs_agree_with_matrix_powers(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    for (uint64_t round = 0, seed = 2; round < 180; round++) {
        chain *links = random_chain(ctx, round, moduli[round % COUNT_OF(moduli)]);
        int64_t k = links->modulus ? random_between(&seed, 0, INT64_MAX - 2000) : 1500;
        for (int question = 0; question < (round % 37 ? 6 : 400); question++)
            assert_agrees_with_matrix(ctx, links, k += random_between(&seed, -1, 4));
        if (links->modulus)
            assert_agrees_with_matrix(ctx, links, INT64_MAX);
        chain_free(ctx, links);
    }
    context_end(ctx);
}

static void advancing_shifts_the_terms(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    mpz_t wanted;
    mpz_init(wanted);
    for (uint64_t round = 0, seed = 3; round < 500; round++) {
        chain *links = random_chain(ctx, round, moduli[round % COUNT_OF(moduli)]);
        int64_t k = random_between(&seed, 0, links->modulus && round % 5 ? FAR : 400);
        assert_done(ctx, chain_term(ctx, links, k + 3, CHAIN_MATRIX, wanted));
        assert_done(ctx, chain_advance(ctx, links, k));
        assert_term(ctx, links, 3, CHAIN_STEPS, wanted);
        chain_free(ctx, links);
    }
    mpz_clear(wanted);
    context_end(ctx);
}

/* Bits with no run of `run` ones: the state is the length of the last run. */
static chain *bounded_runs(ways_context *ctx, size_t run, uint64_t modulus) {
    chain *links = empty_chain(ctx, run, modulus);
    chain_stage *stage = add_stage(ctx, links, run, run);
    mpz_set_ui(links->start[0], 1);
    for (size_t k = 0; k < run; k++) {
        mpz_set_ui(links->finish[k], 1);
        add_entry(ctx, stage, k, 0, 1);
        if (k + 1 < run)
            add_entry(ctx, stage, k, k + 1, 1);
    }
    return links;
}

/* The terms are 2^n up to n = 799; this length also takes FLINT's fit and products. */
static void a_rule_that_first_matters_late_is_not_missed(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    const uint64_t chosen[] = {EXACT, 2, 720720, INT64_MAX};
    mpz_t wanted;
    mpz_init(wanted);
    for (size_t m = 0; m < COUNT_OF(chosen); m++) {
        chain *links = bounded_runs(ctx, 800, chosen[m]);
        assert_done(ctx, chain_term(ctx, links, 5001, CHAIN_STEPS, wanted));
        assert_term(ctx, links, 5001, CHAIN_RECURRENCE, wanted);
        chain_free(ctx, links);
    }
    mpz_clear(wanted);
    context_end(ctx);
}

/* A line of states, each with these loops, whose term k is the weight of the ways from end to end. */
static chain *line_of(ways_context *ctx, size_t states, uint64_t loops, uint64_t modulus) {
    chain *links = empty_chain(ctx, states, modulus);
    chain_stage *stage = add_stage(ctx, links, states, states);
    for (size_t k = 0; k < states; k++) {
        add_entry(ctx, stage, k, k, loops);
        if (k)
            add_entry(ctx, stage, k - 1, k, 1);
    }
    mpz_set_ui(links->start[0], 1);
    mpz_set_ui(links->finish[states - 1], 1);
    return links;
}

static void long_runs_of_zeros_and_sequences_that_end(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    chain *links = line_of(ctx, 300, 0, EXACT);
    assert_term_is(ctx, links, FAR, "0");
    assert_term_is(ctx, links, 298, "0");
    assert_term_is(ctx, links, 299, "1");
    chain_free(ctx, links);
    links = line_of(ctx, 300, 0, 1000000000);
    add_entry(ctx, links->stages.at, 299, 0, 1);
    assert_term_is(ctx, links, 300 * (FAR / 300) - 1, "1");
    assert_term_is(ctx, links, 300 * (FAR / 300), "0");
    chain_free(ctx, links);
    context_end(ctx);
}

static void polynomial_growth_has_an_exact_far_term(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    mpz_t wanted;
    mpz_init(wanted);
    for (size_t states = 1; states < 200; states += 33) {
        chain *links = line_of(ctx, states, 1, EXACT);
        mpz_bin_uiui(wanted, FAR, states - 1);
        assert_term(ctx, links, FAR, CHAIN_BEST, wanted);
        chain_free(ctx, links);
    }
    mpz_clear(wanted);
    context_end(ctx);
}

static void a_huge_term_is_refused_with_its_digits(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    mpz_t term;
    mpz_init(term);
    for (size_t run = 60; run <= 6000; run *= 100)
        for (chain_method method = CHAIN_BEST; method <= CHAIN_RECURRENCE; method++) {
            chain *links = bounded_runs(ctx, run, EXACT);
            assert_false(chain_term(ctx, links, FAR, method, term));
            assert_failure(ctx, WAYS_LIMIT, "about 3.01e+17 digits");
            assert_false(chain_advance(ctx, links, FAR));
            assert_failure(ctx, WAYS_LIMIT, "--mod");
            chain_free(ctx, links);
        }
    mpz_clear(term);
    context_end(ctx);
}

/* 5^(k/3) at multiples of 3, plus 1 everywhere. */
static void a_small_term_between_huge_ones_is_given(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    chain *links = empty_chain(ctx, 4, EXACT);
    chain_stage *stage = add_stage(ctx, links, 4, 4);
    for (size_t k = 0; k < 4; k++) {
        add_entry(ctx, stage, k, k == 3 ? 3 : (k + 1) % 3, k ? 1 : 5);
        mpz_set_ui(links->start[k], k % 3 == 0);
        mpz_set_ui(links->finish[k], k % 3 == 0);
    }
    assert_term_is(ctx, links, FAR, "1");
    mpz_t term;
    mpz_init(term);
    assert_false(chain_term(ctx, links, FAR - 1, CHAIN_BEST, term));
    assert_failure(ctx, WAYS_LIMIT, "about 2.33e+17 digits");
    mpz_clear(term);
    chain_free(ctx, links);
    context_end(ctx);
}

/* Rows of bits, a stage for each cell, with no two ones side by side or one above the other. */
static chain *hard_squares(ways_context *ctx, unsigned width, uint64_t modulus) {
    size_t states = (size_t)1 << width;
    chain *links = empty_chain(ctx, states, modulus);
    mpz_set_ui(links->start[0], 1);
    for (size_t row = 0; row < states; row++)
        mpz_set_ui(links->finish[row], 1);
    for (size_t bit = 1; bit < states; bit *= 2) {
        chain_stage *stage = add_stage(ctx, links, states, states);
        for (size_t row = 0; row < states; row++) {
            add_entry(ctx, stage, row, row & ~bit, 1);
            if (!(row & (bit | bit / 2)))
                add_entry(ctx, stage, row, row | bit, 1);
        }
    }
    return links;
}

static size_t terms_for_proof(ways_context *ctx, const chain *links) {
    krylov *iteration = krylov_new(ctx, links);
    assert_done(ctx, iteration && krylov_extend(iteration, INT64_MAX, true));
    size_t count = vector_size(krylov_terms(iteration));
    krylov_free(iteration);
    return count;
}

static void mirror_images_halve_the_proof(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    chain *links = hard_squares(ctx, 8, 1000000007), *small = chain_reduce(ctx, links);
    assert_done(ctx, small);
    assert_int_equal(small->states, 55);
    assert_int_equal(terms_for_proof(ctx, small), 2 * 30);
    chain_free(ctx, small);
    chain_free(ctx, links);
    context_end(ctx);
}

static void wide_rows_give_the_plain_terms(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    const uint64_t chosen[] = {1000000007, (uint64_t)1 << 31, INT64_MAX};
    for (size_t m = 0; m < COUNT_OF(chosen); m++) {
        chain *links = hard_squares(ctx, 13, chosen[m]);
        integers terms = {0};
        plain_terms(ctx, links, 12, &terms);
        assert_done(ctx, chain_term(ctx, links, 700, CHAIN_STEPS, terms.at[0]));
        assert_term(ctx, links, 700, CHAIN_RECURRENCE, terms.at[0]);
        assert_term(ctx, links, 11, CHAIN_RECURRENCE, terms.at[11]);
        integers_free(ctx, &terms);
        chain_free(ctx, links);
    }
    context_end(ctx);
}

/* Long enough for two threads to share the walk and the jumps. */
static void threads_change_no_term(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    mpz_t wanted;
    mpz_init(wanted);
    for (uint64_t modulus = 1000000007; modulus <= 1000000008; modulus++) {
        chain *alone = hard_squares(ctx, 16, modulus), *shared = hard_squares(ctx, 16, modulus);
        for (int64_t k = 4000; k < 4003; k++) {
            ctx->threads = 1;
            assert_done(ctx, chain_term(ctx, alone, k, CHAIN_STEPS, wanted));
            ctx->threads = 2;
            assert_term(ctx, shared, k, CHAIN_RECURRENCE, wanted);
        }
        chain_free(ctx, alone);
        chain_free(ctx, shared);
    }
    mpz_clear(wanted);
    context_end(ctx);
}

static void assert_lanes_step_plainly(ways_context *ctx, const chain *links, double most_cycles) {
    vector plain = {.modulus = links->modulus}, fast = plain;
    stepper *steps = stepper_new(ctx, links);
    lane_plan *plan = NULL;
    assert_done(ctx, steps && lane_plan_new(ctx, links, most_cycles, &plan) && plan);
    assert_done(ctx, vector_zero(ctx, &plain, links->states));
    for (uint64_t k = 0, seed = 0; k < links->states; k++)
        plain.residues.at[k] = random_word(&seed) % links->modulus;
    assert_done(ctx, vector_slice(ctx, &fast, &plain, 0, links->states));
    for (int step = 0; step < 3; step++) {
        assert_done(ctx, stepper_step(steps, &plain));
        lanes_step(plan, fast.residues.at, step > 0);
        assert_memory_equal(fast.residues.at, plain.residues.at, links->states * sizeof(uint64_t));
    }
    lanes_free(ctx, plan);
    stepper_free(steps);
    vector_free(ctx, &plain);
    vector_free(ctx, &fast);
}

static void lanes_step_as_the_plain_loop_does(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    for (uint64_t round = 0; round < 1000; round++) {
        uint64_t modulus = moduli[1 + round % (COUNT_OF(moduli) - 1)];
        chain *links =
            round < 48 ? hard_squares(ctx, 1 + round % 15, modulus) : random_chain(ctx, round, modulus);
        if (links->stages.count)
            assert_lanes_step_plainly(ctx, links, INFINITY);
        chain_free(ctx, links);
    }
    context_end(ctx);
}

static void parts_that_are_alike_share_their_additions(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    chain *links = hard_squares(ctx, 16, 1000000007), *small = chain_reduce(ctx, links);
    assert_done(ctx, small);
    assert_lanes_step_plainly(ctx, small, (double)chain_entries(small) / 3);
    chain_free(ctx, small);
    chain_free(ctx, links);
    context_end(ctx);
}

static void states_that_act_alike_are_joined_in_both_directions(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    for (int backwards = 0; backwards < 2; backwards++) {
        chain *links = empty_chain(ctx, 50, EXACT);
        chain_stage *stage = add_stage(ctx, links, 50, 50);
        for (size_t k = 0; k < 50; k++) {
            mpz_set_ui(links->start[k], backwards ? 1 : k + 1);
            mpz_set_ui(links->finish[k], backwards ? k + 1 : 1);
            add_entry(ctx, stage, backwards ? k / 2 : k, backwards ? k : k / 2, 3);
        }
        chain *small = chain_reduce(ctx, links);
        assert_done(ctx, small);
        assert_int_equal(small->states, 1);
        assert_term_is(ctx, small, 2, "11475");
        chain_free(ctx, small);
        chain_free(ctx, links);
    }
    context_end(ctx);
}

/* As in a ring, many copies of one small matrix start differently. */
static void a_relation_on_the_vector_cuts_the_proof_short(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    enum { SIZE = 5, STATES = 200 * SIZE };
    for (size_t m = 0; m < COUNT_OF(moduli); m++) {
        uint64_t seed = m;
        chain *links = empty_chain(ctx, STATES, moduli[m]);
        chain_stage *stage = add_stage(ctx, links, STATES, STATES);
        for (size_t k = 0; k < STATES; k++) {
            mpz_set_ui(links->start[k], random_word(&seed) >> 40);
            mpz_set_ui(links->finish[k], k % SIZE == 1 ? random_word(&seed) >> 40 : 0);
            add_entry(ctx, stage, k, k, k % SIZE + 1);
            if (k % SIZE)
                add_entry(ctx, stage, k - 1, k, 1);
        }
        assert_in_range(terms_for_proof(ctx, links), 2, 256);
        integers terms = {0};
        plain_terms(ctx, links, 300, &terms);
        assert_term(ctx, links, 299, CHAIN_RECURRENCE, terms.at[299]);
        integers_free(ctx, &terms);
        chain_free(ctx, links);
    }
    context_end(ctx);
}

static void any_allocation_may_fail(void **unused) {
    (void)unused;
    CONTEXT_BEGIN();
    mpz_t term;
    mpz_init(term);
    for (int kind = 0; kind < 6; kind++)
        for (long failing = 1, done = false; !done; failing += 1 + failing / 100) {
            chain *links = hard_squares(ctx, 3, kind % 2 ? 720720 : EXACT);
            ctx->allocations_to_failure = failing;
            done = kind >= 4 ? chain_advance(ctx, links, 2000)
                             : chain_term(ctx, links, 2000, kind >= 2 ? CHAIN_MATRIX : CHAIN_BEST, term);
            assert_int_equal(done, ctx->allocations_to_failure > 0);
            ctx->allocations_to_failure = 0;
            if (!done)
                assert_failure(ctx, WAYS_LIMIT, "memory");
            assert_agrees_with_matrix(ctx, links, 20);
            chain_free(ctx, links);
        }
    mpz_clear(term);
    context_end(ctx);
}

/* A few long paths, each with an exit from all its states, and some entries that break them up. */
static chain *chain_of_paths(ways_context *ctx, uint64_t seed, uint64_t modulus) {
    size_t paths = random_between(&seed, 1, 2), length = random_between(&seed, 260, 300) / paths,
           states = paths * length;
    chain *links = empty_chain(ctx, states, modulus);
    chain_stage *stage = add_stage(ctx, links, states, states);
    for (size_t first = 0; first < states; first += length) {
        uint64_t along = random_between(&seed, 1, 3), out = random_between(&seed, 0, 2),
                 finish = random_between(&seed, 1, 2);
        size_t target = random_word(&seed) % paths * length;
        for (size_t k = first; k < first + length; k++) {
            mpz_set_ui(links->start[k], k == 0 || random_word(&seed) % 8 == 0);
            mpz_set_ui(links->finish[k], finish + (random_word(&seed) % 200 == 0));
            add_entry(ctx, stage, k, (k + 1) % states, along);
            if (out)
                add_entry(ctx, stage, k, target, out);
            if (random_word(&seed) % 300 == 0)
                add_entry(ctx, stage, k, random_word(&seed) % states, 1);
        }
    }
    return links;
}

static void queues_give_the_plain_terms(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const int64_t asked[] = {3, 400, 401, 0, 699, 150};
    size_t queued = 0;
    mpz_t term, plain;
    mpz_inits(term, plain, NULL);
    for (uint64_t seed = 0; seed < 2 * COUNT_OF(moduli); seed++) {
        uint64_t modulus = seed % 6 ? moduli[seed % COUNT_OF(moduli)] : EXACT;
        chain *links = chain_of_paths(ctx, seed, modulus);
        queues *found = queues_new(ctx, links);
        queued += found != NULL;
        for (size_t k = 0; found && k < COUNT_OF(asked); k++) {
            assert_done(ctx, queues_term(found, asked[k], term) &&
                                 chain_term(ctx, links, asked[k], CHAIN_STEPS, plain));
            assert_true(mpz_cmp(term, plain) == 0);
        }
        assert_done(ctx, chain_term(ctx, links, 699, CHAIN_STEPS, plain) &&
                             chain_term(ctx, links, 699, modulus ? CHAIN_RECURRENCE : CHAIN_BEST, term));
        assert_true(mpz_cmp(term, plain) == 0);
        queues_free(found);
        chain_free(ctx, links);
    }
    assert_true(queued >= COUNT_OF(moduli));
    mpz_clears(term, plain, NULL);
    context_end(ctx);
}

/* A ring that the finish cannot see into has a long relation, but its terms have a short recurrence. */
static void a_short_recurrence_needs_few_terms_past_the_bound(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    enum { STATES = 200 };
    chain *links = empty_chain(ctx, STATES, EXACT);
    chain_stage *stage = add_stage(ctx, links, STATES, STATES);
    for (size_t k = 0; k < STATES; k++) {
        mpz_set_ui(links->start[k], k == 0);
        mpz_set_ui(links->finish[k], k % 50 == 7);
        add_entry(ctx, stage, k, (k + 1) % STATES, 2);
    }
    krylov *iteration = krylov_new(ctx, links);
    assert_done(ctx, iteration && krylov_extend(iteration, INT64_MAX, true));
    assert_int_equal(vector_size(krylov_terms(iteration)), STATES + 50);
    krylov_free(iteration);
    chain_free(ctx, links);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_gives_the_plain_terms_in_any_order),
        cmocka_unit_test(far_terms_and_runs_agree_with_matrix_powers),
        cmocka_unit_test(advancing_shifts_the_terms),
        cmocka_unit_test(a_rule_that_first_matters_late_is_not_missed),
        cmocka_unit_test(long_runs_of_zeros_and_sequences_that_end),
        cmocka_unit_test(polynomial_growth_has_an_exact_far_term),
        cmocka_unit_test(a_huge_term_is_refused_with_its_digits),
        cmocka_unit_test(a_small_term_between_huge_ones_is_given),
        cmocka_unit_test(mirror_images_halve_the_proof),
        cmocka_unit_test(wide_rows_give_the_plain_terms),
        cmocka_unit_test(threads_change_no_term),
        cmocka_unit_test(lanes_step_as_the_plain_loop_does),
        cmocka_unit_test(parts_that_are_alike_share_their_additions),
        cmocka_unit_test(states_that_act_alike_are_joined_in_both_directions),
        cmocka_unit_test(a_relation_on_the_vector_cuts_the_proof_short),
        cmocka_unit_test(queues_give_the_plain_terms),
        cmocka_unit_test(a_short_recurrence_needs_few_terms_past_the_bound),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
