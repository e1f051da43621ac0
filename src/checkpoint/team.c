#include "checkpoint/team.h"

#include "base/message.h"
#include "checkpoint/checksum.h"

#include <assert.h>

enum { PAYLOAD_LIMBS = 254 };

static const uint64_t NO_OFFER = UINT64_MAX;

/* Its words are little-endian. A long offer takes several packets. */
typedef struct {
    uint64_t topic, size, limbs[PAYLOAD_LIMBS];
} packet;

/* Takes an offer's limbs from number `from` on. It is a number again once its last packet has come. */
static bool hear(ways_context *ctx, const packet *heard, size_t from, integers *offers, int member) {
    uint64_t size = little_endian(heard->size);
    if (size == NO_OFFER || size == 0)
        mpz_set_si(offers->at[member], size ? -1 : 0);
    if (size == NO_OFFER || size <= from)
        return true;
    if (!integers_expect(ctx, offers, 64.0 * (double)size))
        return false;
    mp_limb_t *limbs = mpz_limbs_modify(offers->at[member], (mp_size_t)size);
    for (size_t k = from; k < MIN(size, from + PAYLOAD_LIMBS); k++)
        limbs[k] = little_endian(heard->limbs[k - from]);
    if (size <= from + PAYLOAD_LIMBS)
        mpz_limbs_finish(offers->at[member], (mp_size_t)size);
    return true;
}

bool team_exchange(ways_context *ctx, const team_link *team, uint64_t topic, mpz_srcptr offer,
                   integers *offers) {
    assert(team->member < team->members && (!offer || mpz_sgn(offer) >= 0));
    packet mine = {little_endian(topic), little_endian(offer ? mpz_size(offer) : NO_OFFER), {0}};
    packet *all = memory_new(ctx, (size_t)team->members, sizeof mine);
    bool done = context_ok(ctx) && integers_resize(ctx, offers, (size_t)team->members);
    for (size_t from = 0, longest = 1; done && from < longest; from += PAYLOAD_LIMBS) {
        for (size_t k = 0; offer && k < PAYLOAD_LIMBS; k++)
            mine.limbs[k] = little_endian(mpz_getlimbn(offer, (mp_size_t)(from + k)));
        if (team->members == 1)
            all[0] = mine;
        else if (!team->exchange(team->user, &mine, all, sizeof mine))
            done = fail_with(ctx, WAYS_IO, "cannot reach the other processes");
        for (int k = 0; done && k < team->members; k++) {
            longest = MAX(longest, all[k].size == NO_OFFER ? 0 : little_endian(all[k].size));
            done = all[k].topic == mine.topic
                       ? hear(ctx, &all[k], from, offers, k)
                       : fail_with(ctx, WAYS_INVALID,
                                   "processes %d and %d are not doing the same work\n"
                                   "give them all the same version, model, input, --method and --max-memory",
                                   team->member, k);
        }
    }
    memory_free(ctx, all);
    return done;
}
