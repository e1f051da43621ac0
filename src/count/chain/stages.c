#include "count/chain/stages.h"

#include <assert.h>

chain *chain_new(ways_context *ctx, size_t states, uint64_t modulus) {
    chain *links = memory_new(ctx, 1, sizeof *links);
    mpz_t *vectors = links ? memory_new(ctx, states, 2 * sizeof *vectors) : NULL;
    if (!vectors) {
        memory_free(ctx, links);
        return NULL;
    }
    for (size_t k = 0; k < 2 * states; k++)
        mpz_init(vectors[k]);
    *links = (chain){.states = states, .modulus = modulus, .start = vectors, .finish = vectors + states};
    return links;
}

void chain_free_stages(ways_context *ctx, chain *links) {
    if (!links)
        return;
    assert(!links->cache);
    for (size_t k = 0; k < 2 * links->states; k++)
        mpz_clear(links->start[k]);
    for (size_t k = 0; k < links->stages.count; k++)
        LIST_FREE(ctx, &links->stages.at[k].entries);
    LIST_FREE(ctx, &links->stages);
    integers_free(ctx, &links->weights);
    MEMORY_FREE_ALL(ctx, links->start, links);
}

size_t chain_entries(const chain *links) {
    size_t entries = 0;
    for (size_t k = 0; k < links->stages.count; k++)
        entries += links->stages.at[k].entries.count;
    return entries;
}

bool chain_is_signed(const chain *links) {
    bool negative = false;
    for (size_t k = 0; k < links->states; k++)
        negative |= mpz_sgn(links->start[k]) < 0 || mpz_sgn(links->finish[k]) < 0;
    for (size_t k = 0; k < links->weights.count; k++)
        negative |= mpz_sgn(links->weights.at[k]) < 0;
    return negative;
}

size_t chain_widest(const chain *links) {
    size_t widest = links->states;
    for (size_t k = 0; k < links->stages.count; k++)
        widest = MAX(widest, links->stages.at[k].targets);
    return widest;
}
