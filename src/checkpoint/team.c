#include "checkpoint/team.h"

#include "base/message.h"
#include "checkpoint/checksum.h"

#include <assert.h>
#include <string.h>

enum { PAYLOAD_BYTES = 2032 };

static const uint64_t NO_OFFER = UINT64_MAX;

typedef struct {
    char topic[WORD_BYTES], size[WORD_BYTES], payload[PAYLOAD_BYTES];
} packet;

typedef struct {
    ways_context *ctx;
    const team_link *team;
    packet mine, *all;
    char *digits; /* of our offer */
    size_t size, longest;
    text *heard; /* for each member */
} exchange_state;

static bool exchange_part(exchange_state *state, size_t from) {
    if (from < state->size)
        memcpy(state->mine.payload, state->digits + from, MIN(state->size - from, (size_t)PAYLOAD_BYTES));
    if (state->team->members == 1)
        state->all[0] = state->mine;
    else if (!state->team->exchange(state->team->user, &state->mine, state->all, sizeof(packet)))
        return fail_with(state->ctx, WAYS_IO, "cannot reach the other processes");
    for (int k = 0; k < state->team->members; k++) {
        uint64_t size = word_load(state->all[k].size);
        if (word_load(state->all[k].topic) != word_load(state->mine.topic))
            return fail_with(state->ctx, WAYS_INVALID,
                             "processes %d and %d are not doing the same work\n"
                             "give them all the same version, model, input, --method and --max-memory",
                             state->team->member, k);
        if (size == NO_OFFER || size <= from)
            continue;
        state->longest = MAX(state->longest, size);
        text_bytes(&state->heard[k], state->all[k].payload, MIN(size - from, (size_t)PAYLOAD_BYTES));
    }
    return context_ok(state->ctx);
}

static bool read_offers(const exchange_state *state, integers *offers) {
    if (!integers_resize(state->ctx, offers, (size_t)state->team->members) ||
        !integers_expect(state->ctx, offers, 8.0 * (double)state->longest))
        return false;
    for (size_t k = 0; k < offers->count; k++) {
        if (word_load(state->all[k].size) == NO_OFFER)
            mpz_set_si(offers->at[k], -1);
        else
            mpz_import(offers->at[k], state->heard[k].count, -1, 1, 0, 0, text_string(&state->heard[k]));
    }
    return true;
}

bool team_exchange(ways_context *ctx, const team_link *team, uint64_t topic, mpz_srcptr offer,
                   integers *offers) {
    assert(team->member < team->members && (!offer || mpz_sgn(offer) >= 0));
    size_t members = (size_t)team->members;
    exchange_state state = {ctx, team, .all = memory_new(ctx, members, sizeof(packet)),
                            .digits = memory_new(ctx, offer ? mpz_size(offer) : 0, sizeof(mp_limb_t)),
                            .heard = memory_new(ctx, members, sizeof(text))};
    bool done = state.all && state.digits && state.heard && context_ok(ctx);
    if (done && offer)
        mpz_export(state.digits, &state.size, -1, 1, 0, 0, offer);
    for (size_t k = 0; state.heard && k < members; k++)
        state.heard[k].ctx = ctx;
    word_store(state.mine.topic, topic);
    word_store(state.mine.size, offer ? state.size : NO_OFFER);
    for (size_t from = 0; done && (from == 0 || from < state.longest); from += PAYLOAD_BYTES)
        done = exchange_part(&state, from);
    done = done && read_offers(&state, offers);
    for (size_t k = 0; state.heard && k < members; k++)
        text_free(&state.heard[k]);
    MEMORY_FREE_ALL(ctx, state.heard, state.digits, state.all);
    return done;
}

mpz_srcptr team_first_offer(const integers *offers) {
    for (size_t k = 0; k < offers->count; k++)
        if (mpz_sgn(offers->at[k]) >= 0)
            return offers->at[k];
    return NULL;
}
