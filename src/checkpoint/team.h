/* A team is the processes that run one count together. In an exchange, each member offers one number or none,
 * and hears every offer. The packets all have one size and name their topic, so members that have fallen out
 * of step notice it, instead of waiting for ever or mixing up their answers. */
#pragma once

#include "algebra/integers.h"

typedef struct {
    int member, members;
    ways_exchange_callback *exchange;
    void *user;
} team_link;

/* offers->at[k] becomes member k's offer, or -1 if it passed NULL. Offers are not negative. */
bool team_exchange(ways_context *ctx, const team_link *team, uint64_t topic, mpz_srcptr offer,
                   integers *offers);
