/* Wiedemann's method: fit a recurrence to a random projection of the vectors, apply it to the vector itself,
 * and go on with whatever is left. Chance decides only how long it takes. */
#include "count/chain/relation.h"

#include "algebra/recurrence/fit.h"
#include "algebra/recurrence/polynomial.h"
#include "base/table/intern.h"

typedef struct {
    ways_context *ctx;
    stepper *steps;
    vector rest; /* the start, with the factors so far applied */
    size_t steps_left, terms_wanted;
    uint64_t seed;
    mpz_t number;
} relation_search;

static bool spend(relation_search *work, size_t steps) {
    bool affordable = steps <= work->steps_left;
    work->steps_left = affordable ? work->steps_left - steps : 0;
    return affordable;
}

static bool apply(relation_search *work, const integers *factor) {
    vector coefficients = {.modulus = work->rest.modulus};
    bool done = true;
    for (size_t k = factor->count; done && k--;)
        done = vector_push(work->ctx, &coefficients, factor->at[k]);
    done = done && stepper_combine(work->steps, &coefficients, &work->rest);
    vector_free(work->ctx, &coefficients);
    return done;
}

/* Leaves the factor empty if the steps run out. */
static bool guess_factor(relation_search *work, integers *factor) {
    ways_context *ctx = work->ctx;
    vector state = {.modulus = work->rest.modulus}, probe = state, terms = state;
    size_t states = vector_size(&work->rest);
    bool done = vector_slice(ctx, &state, &work->rest, 0, states);
    while (done && vector_size(&probe) < states) {
        work->seed++;
        mpz_set_ui(work->number, hash_mix(hash_mix(work->seed, 0), work->seed) >> 32);
        done = vector_push(ctx, &probe, work->number);
    }
    integers_free(ctx, factor);
    while (done && !factor->count && spend(work, work->terms_wanted - vector_size(&terms))) {
        while (done && vector_size(&terms) < work->terms_wanted)
            done = vector_dot(ctx, &probe, &state, 0, work->number) &&
                   vector_push(ctx, &terms, work->number) && stepper_step(work->steps, &state);
        done = done && fit_recurrence(ctx, &terms, (work->terms_wanted - FIT_MARGIN) / 2, factor);
        work->terms_wanted = MIN(2 * work->terms_wanted, 2 * states + 2 * FIT_MARGIN);
    }
    vector_free(ctx, &state);
    vector_free(ctx, &probe);
    vector_free(ctx, &terms);
    return done;
}

bool relation_find(ways_context *ctx, stepper *steps, const vector *start, size_t most_steps,
                   integers *denominator) {
    relation_search work = {
        ctx, steps, {.modulus = start->modulus}, most_steps, .terms_wanted = 2 * FIT_MARGIN};
    integers factor = {0};
    mpz_init_set_ui(work.number, 1);
    bool done = (denominator->count || integers_push(ctx, denominator, work.number)) &&
                vector_slice(ctx, &work.rest, start, 0, vector_size(start)) && apply(&work, denominator);
    while (done && denominator->count && !vector_is_zero(&work.rest)) {
        done = guess_factor(&work, &factor);
        if (done && factor.count && spend(&work, factor.count))
            done = apply(&work, &factor) && polynomial_multiply(ctx, denominator, &factor, denominator);
        else
            integers_free(ctx, denominator);
        for (size_t k = 0; start->modulus && k < denominator->count; k++)
            mpz_fdiv_r_ui(denominator->at[k], denominator->at[k], start->modulus);
    }
    mpz_clear(work.number);
    integers_free(ctx, &factor);
    vector_free(ctx, &work.rest);
    return done;
}
