#include "api/team.h"

#include "checkpoint/checksum.h"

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
} telling;

static bool exchange_part(telling *talk, size_t from) {
    if (from < talk->size)
        memcpy(talk->mine.payload, talk->digits + from, MIN(talk->size - from, (size_t)PAYLOAD_BYTES));
    if (talk->team->members == 1)
        talk->all[0] = talk->mine;
    else if (!talk->team->exchange(talk->team->user, &talk->mine, talk->all, sizeof(packet)))
        return fail_with(talk->ctx, WAYS_IO, "cannot reach the other processes");
    for (int k = 0; k < talk->team->members; k++) {
        uint64_t size = word_load(talk->all[k].size);
        if (word_load(talk->all[k].topic) != word_load(talk->mine.topic))
            return fail_with(talk->ctx, WAYS_INVALID,
                             "processes %d and %d are not doing the same work\n"
                             "give them all the same version, model, input, --method and --max-memory",
                             talk->team->member, k);
        if (size == NO_OFFER || size <= from)
            continue;
        talk->longest = MAX(talk->longest, size);
        text_bytes(&talk->heard[k], talk->all[k].payload, MIN(size - from, (size_t)PAYLOAD_BYTES));
    }
    return context_ok(talk->ctx);
}

static bool read_offers(const telling *talk, integers *offers) {
    if (!integers_resize(talk->ctx, offers, (size_t)talk->team->members) ||
        !integers_expect(talk->ctx, offers, 8.0 * (double)talk->longest))
        return false;
    for (size_t k = 0; k < offers->count; k++) {
        if (word_load(talk->all[k].size) == NO_OFFER)
            mpz_set_si(offers->at[k], -1);
        else
            mpz_import(offers->at[k], talk->heard[k].count, -1, 1, 0, 0, text_string(&talk->heard[k]));
    }
    return true;
}

bool team_tell(ways_context *ctx, const team_link *team, uint64_t topic, mpz_srcptr offer, integers *offers) {
    size_t members = (size_t)team->members;
    telling talk = {ctx, team, .all = memory_new(ctx, members, sizeof(packet)),
                    .digits = memory_new(ctx, offer ? mpz_size(offer) : 0, sizeof(mp_limb_t)),
                    .heard = memory_new(ctx, members, sizeof(text))};
    bool done = talk.all && talk.digits && talk.heard && context_ok(ctx);
    if (done && offer)
        mpz_export(talk.digits, &talk.size, -1, 1, 0, 0, offer);
    for (size_t k = 0; talk.heard && k < members; k++)
        talk.heard[k].ctx = ctx;
    word_store(talk.mine.topic, topic);
    word_store(talk.mine.size, offer ? talk.size : NO_OFFER);
    for (size_t from = 0; done && (from == 0 || from < talk.longest); from += PAYLOAD_BYTES)
        done = exchange_part(&talk, from);
    done = done && read_offers(&talk, offers);
    for (size_t k = 0; talk.heard && k < members; k++)
        text_free(&talk.heard[k]);
    memory_free(ctx, talk.heard);
    memory_free(ctx, talk.digits);
    memory_free(ctx, talk.all);
    return done;
}

mpz_srcptr team_first_offer(const integers *offers) {
    for (size_t k = 0; k < offers->count; k++)
        if (mpz_sgn(offers->at[k]) >= 0)
            return offers->at[k];
    return NULL;
}
