/* A step goes entry by entry, but a large chain of residues that is stepped many times is compiled for the
 * vector kernels. */
#include "count/chain/step/step.h"

#include "algebra/residues.h"
#include "count/chain/step/lanes.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { ENTRIES_BETWEEN_POLLS = 1 << 18 };

/* Compiling costs about as much as this many plain steps. */
enum { LANES_FROM_STEP = 10, LANES_FROM_STATES = 200, CYCLES_PER_ENTRY = 3 };

struct stepper {
    ways_context *ctx;
    const chain *links;
    size_t entries, since_poll, taken, lanes_from;
    double bits_per_step;         /* at most */
    bool by_source;               /* each stage's entries are in the order of `from` */
    LIST(multiplier) multipliers; /* one for each entry that is taken more than once */
    vector layers[2];
    lane_plan *lanes;
};

/* No sum grows by more than the most that any target receives. */
static bool prepare_whole(stepper *steps, const chain_stage *stage) {
    double *received = memory_new(steps->ctx, stage->targets, sizeof *received), most = 1;
    const chain_entry *entries = stage->entries.at;
    bool listed = steps->links->weights.count;
    for (size_t k = 0; received && k < stage->entries.count; k++) {
        most = fmax(most, received[entries[k].to] += listed ? 1 : (double)entries[k].times);
        steps->by_source &= !k || entries[k - 1].from <= entries[k].from;
    }
    steps->bits_per_step += log2(most);
    memory_free(steps->ctx, received);
    return received != NULL;
}

static bool prepare_residues(stepper *steps, const chain_stage *stage) {
    uint64_t modulus = steps->links->modulus;
    for (size_t k = 0; k < stage->entries.count; k++)
        if (stage->entries.at[k].times != 1 &&
            !LIST_PUSH(steps->ctx, &steps->multipliers,
                       multiplier_of(stage->entries.at[k].times % modulus, modulus)))
            return false;
    return true;
}

stepper *stepper_new(ways_context *ctx, const chain *links) {
    stepper *steps = memory_new(ctx, 1, sizeof *steps);
    if (!steps)
        return NULL;
    *steps = (stepper){ctx, links, chain_entries(links), .lanes_from = LANES_FROM_STEP, .by_source = true};
    steps->layers[0].modulus = steps->layers[1].modulus = links->modulus;
    bool done = vector_zero(ctx, &steps->layers[0], chain_widest(links)) &&
                vector_zero(ctx, &steps->layers[1], chain_widest(links));
    for (size_t k = 0; done && k < links->stages.count; k++)
        done = (links->modulus ? prepare_residues : prepare_whole)(steps, &links->stages.at[k]);
    steps->bits_per_step += (double)(links->stages.count * integers_bits(&links->weights));
    if (done)
        return steps;
    stepper_free(steps);
    return NULL;
}

void stepper_free(stepper *steps) {
    if (!steps)
        return;
    vector_free(steps->ctx, &steps->layers[0]);
    vector_free(steps->ctx, &steps->layers[1]);
    lanes_free(steps->ctx, steps->lanes);
    MEMORY_FREE_ALL(steps->ctx, steps->multipliers.at, steps);
}

static void step_residues(stepper *steps, uint64_t *state) {
    const multiplier *factor = steps->multipliers.at;
    const uint64_t *from = state, modulus = steps->links->modulus;
    for (size_t index = 0; index < steps->links->stages.count; index++) {
        const chain_stage *stage = &steps->links->stages.at[index];
        uint64_t *to = steps->layers[index % 2].residues.at;
        memset(to, 0, stage->targets * sizeof *to);
        for (size_t k = 0, count = stage->entries.count; k < count; k++) {
            chain_entry entry = stage->entries.at[k];
            uint64_t added = from[entry.from];
            if (entry.times != 1)
                added = multiplier_apply(*factor++, added, modulus);
            to[entry.to] = mod_add(to[entry.to], added, modulus);
        }
        from = to;
    }
    memmove(state, from, steps->links->states * sizeof *state);
}

/* A source that is not needed again moves into an empty target, without a copy. */
static void stage_whole(const chain_stage *stage, const integers *weights, bool by_source, mpz_t *from,
                        mpz_t *to) {
    for (size_t target = 0; target < stage->targets; target++)
        mpz_set_ui(to[target], 0);
    for (size_t k = 0, count = stage->entries.count; k < count; k++) {
        chain_entry entry = stage->entries.at[k];
        bool last_use = by_source && (k + 1 == count || stage->entries.at[k + 1].from != entry.from);
        if (weights->count)
            mpz_addmul(to[entry.to], from[entry.from], weights->at[entry.times]);
        else if (entry.times != 1)
            mpz_addmul_ui(to[entry.to], from[entry.from], entry.times);
        else if (last_use && !mpz_sgn(to[entry.to]))
            mpz_swap(to[entry.to], from[entry.from]);
        else
            mpz_add(to[entry.to], to[entry.to], from[entry.from]);
    }
}

static bool step_whole(stepper *steps, integers *state) {
    double bits = (double)integers_bits(state) + steps->bits_per_step;
    if (!integers_expect(steps->ctx, state, bits) ||
        !integers_expect(steps->ctx, &steps->layers[0].whole, bits) ||
        !integers_expect(steps->ctx, &steps->layers[1].whole, bits))
        return false;
    steps->since_poll += steps->entries * (size_t)(bits / 256);
    mpz_t *from = state->at;
    for (size_t index = 0; index < steps->links->stages.count; index++) {
        mpz_t *to = steps->layers[index % 2].whole.at;
        stage_whole(&steps->links->stages.at[index], &steps->links->weights, steps->by_source, from, to);
        from = to;
    }
    for (size_t k = 0; k < state->count; k++)
        mpz_swap(state->at[k], from[k]);
    return true;
}

void stepper_expect_many(stepper *steps) {
    steps->lanes_from = MIN(steps->lanes_from, steps->taken + 1);
}

bool stepper_advance(stepper *steps, vector *state, bool again) {
    assert(state->modulus == steps->links->modulus && vector_size(state) == steps->links->states);
    const chain *links = steps->links;
    bool compiles = ++steps->taken == steps->lanes_from && links->modulus &&
                    links->states >= LANES_FROM_STATES &&
                    steps->entries + links->states <= memory_available(steps->ctx) / SPARE_BYTES_PER_ENTRY;
    if (compiles &&
        !lane_plan_new(steps->ctx, links, CYCLES_PER_ENTRY * (double)steps->entries, &steps->lanes))
        return false;
    if (steps->lanes)
        lanes_step(steps->lanes, state->residues.at, again && steps->taken > steps->lanes_from);
    else if (state->modulus)
        step_residues(steps, state->residues.at);
    else if (!step_whole(steps, &state->whole))
        return false;
    steps->since_poll += steps->entries + 1;
    return true;
}

bool stepper_step(stepper *steps, vector *state) {
    return stepper_advance(steps, state, false) && stepper_poll(steps);
}

bool stepper_poll(stepper *steps) {
    if (steps->since_poll < ENTRIES_BETWEEN_POLLS)
        return true;
    steps->since_poll = 0;
    return context_poll(steps->ctx, "following the repeating part", -1);
}

/* Horner's rule. */
bool stepper_combine(stepper *steps, const vector *coefficients, vector *state) {
    vector sum = {.modulus = state->modulus};
    mpz_t coefficient;
    mpz_init(coefficient);
    bool done = vector_zero(steps->ctx, &sum, vector_size(state));
    for (size_t k = vector_size(coefficients); done && k--;) {
        vector_get(coefficients, k, coefficient);
        done = vector_add_multiple(steps->ctx, &sum, state, coefficient) && (!k || stepper_step(steps, &sum));
    }
    if (done)
        SWAP(sum, *state);
    mpz_clear(coefficient);
    vector_free(steps->ctx, &sum);
    return done;
}
