/* A chain is first reduced, and then stepped term by term. Once there are enough terms to prove a recurrence
 * and a later term is wanted, the recurrence takes over. */
#include "count/chain/chain.h"

#include "algebra/recurrence/power.h"
#include "algebra/recurrence/recurrence.h"
#include "count/chain/krylov.h"
#include "count/chain/matrix.h"
#include "count/chain/queues.h"
#include "count/chain/reduce.h"
#include "count/chain/relation.h"

#include <assert.h>
#include <math.h>

/* From here on an exact term may be too large to hold; with fewer states, the recurrence tells at once. */
enum { SIZED_FROM_TERM = 1 << 20, SIZED_FROM_STATES = 64 };

struct chain_cache {
    chain *reduced; /* NULL if there is no stage, or a list of weights */
    queues *queued; /* of the reduced chain, if they pay; else it is iterated */
    krylov *iteration;
    recurrence *sequence;
    matrix_powers powers;
};

static void forget(ways_context *ctx, chain *links) {
    struct chain_cache *cache = links ? links->cache : NULL;
    if (!cache)
        return;
    krylov_free(cache->iteration);
    queues_free(cache->queued);
    recurrence_free(ctx, cache->sequence);
    matrix_powers_free(ctx, &cache->powers);
    chain_free_stages(ctx, cache->reduced);
    memory_free(ctx, cache);
    links->cache = NULL;
}

void chain_free(ways_context *ctx, chain *links) {
    forget(ctx, links);
    chain_free_stages(ctx, links);
}

/* The chain that is worked on: the reduced one, or the same if it has no stage, or a list of weights. */
static const chain *prepare(ways_context *ctx, chain *links) {
    if (!links->cache && !(links->cache = memory_new(ctx, 1, sizeof *links->cache)))
        return NULL;
    if (!links->stages.count || links->weights.count)
        return links;
    struct chain_cache *cache = links->cache;
    if (!cache->reduced && (cache->reduced = chain_reduce(ctx, links)))
        cache->queued = queues_new(ctx, cache->reduced);
    return context_ok(ctx) ? cache->reduced : NULL;
}

static bool iterate_to(ways_context *ctx, const chain *small, struct chain_cache *cache, int64_t k,
                       bool or_proof) {
    return (cache->iteration || (cache->iteration = krylov_new(ctx, small))) &&
           krylov_extend(cache->iteration, k, or_proof);
}

static bool prove(ways_context *ctx, const chain *small, struct chain_cache *cache) {
    if (cache->sequence)
        return true;
    vector *terms = cache->queued                                    ? queues_first_terms(cache->queued)
                    : iterate_to(ctx, small, cache, INT64_MAX, true) ? krylov_terms(cache->iteration)
                                                                     : NULL;
    if (!terms || !(cache->sequence = recurrence_new(ctx, terms, chain_is_signed(small))))
        return false;
    krylov_free(cache->iteration);
    cache->iteration = NULL;
    return true;
}

static bool find_term(ways_context *ctx, const chain *small, struct chain_cache *cache, int64_t k,
                      chain_method method, mpz_t term) {
    bool direct = method == CHAIN_STEPS || method == CHAIN_MATRIX;
    if (!small->modulus && k >= SIZED_FROM_TERM &&
        (direct || (!cache->sequence && small->states >= SIZED_FROM_STATES)) &&
        !chain_may_fit(ctx, small, small->finish, k))
        return false;
    if (method == CHAIN_MATRIX)
        return matrix_term(ctx, small, &cache->powers, k, term);
    bool may_step = method == CHAIN_BEST && !cache->sequence;
    if (may_step && cache->queued && queues_reach(cache->queued, k))
        return queues_term(cache->queued, k, term);
    if (method == CHAIN_STEPS || (may_step && !cache->queued)) {
        if (!iterate_to(ctx, small, cache, k, method == CHAIN_BEST))
            return false;
        if ((uint64_t)k < vector_size(krylov_terms(cache->iteration))) {
            vector_get(krylov_terms(cache->iteration), (size_t)k, term);
            return true;
        }
    }
    return prove(ctx, small, cache) && recurrence_term(ctx, cache->sequence, k, term);
}

bool chain_term(ways_context *ctx, chain *links, int64_t k, chain_method method, mpz_t term) {
    assert(k >= 0);
    const chain *small = prepare(ctx, links);
    if (small && find_term(ctx, small, links->cache, k, method, term))
        return true;
    forget(ctx, links);
    return false;
}

bool chain_recurrence(ways_context *ctx, chain *links, integers *denominator) {
    const chain *small = prepare(ctx, links);
    if (!small || !prove(ctx, small, links->cache)) {
        forget(ctx, links);
        return false;
    }
    const integers *found = recurrence_denominator(links->cache->sequence);
    return integers_set(ctx, denominator, found->at, found->count);
}

static bool advance_far(ways_context *ctx, stepper *steps, int64_t k, vector *state) {
    integers relation = {0};
    halving_cache powers = {0};
    vector coefficients = {.modulus = state->modulus};
    bool done = relation_find(ctx, steps, state, SIZE_MAX, &relation) &&
                power_coefficients(ctx, &relation, k, &powers, &coefficients) &&
                stepper_combine(steps, &coefficients, state);
    integers_free(ctx, &relation);
    halving_cache_free(ctx, &powers);
    vector_free(ctx, &coefficients);
    return done;
}

bool chain_advance(ways_context *ctx, chain *links, int64_t k) {
    enum { STEPS_PER_STATE = 6 }; /* at most, to find a relation, check it and apply a power */
    forget(ctx, links);
    if (!links->modulus && k >= SIZED_FROM_TERM && !chain_may_fit(ctx, links, NULL, k))
        return false;
    vector state = {.modulus = links->modulus};
    stepper *steps = stepper_new(ctx, links);
    bool done = steps && vector_set(ctx, &state, links->start, links->states);
    if ((uint64_t)k > STEPS_PER_STATE * (links->states + FIT_MARGIN))
        done = done && advance_far(ctx, steps, k, &state);
    else
        while (done && k--)
            done = stepper_step(steps, &state);
    for (size_t index = 0; done && index < links->states; index++)
        vector_get(&state, index, links->start[index]);
    stepper_free(steps);
    vector_free(ctx, &state);
    return done;
}

double chain_seconds(size_t states, size_t entries, int64_t k, uint64_t modulus) {
    double size = (double)states + 1, steps = fmin((double)k, 2 * size), per_step = (double)entries + size;
    double far = (double)k > steps ? log2((double)k) * size * fmin(size, 300) : 0;
    if (modulus)
        return 1e-9 * (steps * per_step + far);
    /* Only the order matters, so the counts are taken to grow by log2(states) bits a step. */
    double limbs_per_step = log2(size) / 64, answer_limbs = fmin((double)k * limbs_per_step, 1e6);
    return 1e-9 * (steps * per_step * (10 + steps * limbs_per_step / 2) +
                   (far ? far * 10 + answer_limbs * size * (size + 300) : 0));
}
