/* Numbers packed states from 0. It widens with the machine, and a state equals itself padded with zeros. */
#pragma once

#include "base/table/intern.h"

/* Starts as {0}. */
typedef struct {
    size_t count, words;
    LIST(uint64_t) packed;
    uint64_t *slots; /* the hash's top half, then the number + 1 */
    size_t mask;
} state_set;

static inline uint32_t state_hash(const uint64_t *state, size_t words) {
    uint64_t hash = 0;
    while (words > 1 && !state[words - 1])
        words--;
    for (size_t k = 0; k < words; k++)
        hash = hash_mix(hash + 0x243F6A8885A308D3U, state[k]);
    return (uint32_t)(hash * 0xD6E8FEB86659FD93U >> 32);
}

static inline const uint64_t *state_set_at(const state_set *set, size_t id) {
    return set->packed.at + id * set->words;
}

/* Makes room for so many more states, of so many words. */
bool state_set_reserve(ways_context *ctx, state_set *set, size_t more, size_t words);

/* There is room, and the state has the set's number of words. */
static inline uint32_t state_set_insert(state_set *set, const uint64_t *state, uint32_t hash) {
    for (size_t at = hash;; at++) {
        uint64_t *entry = &set->slots[at & set->mask];
        if (!*entry) {
            for (size_t k = 0; k < set->words; k++)
                set->packed.at[set->count * set->words + k] = state[k];
            *entry = (uint64_t)hash << 32 | ++set->count;
            return (uint32_t)set->count - 1;
        }
        uint64_t difference = *entry >> 32 ^ hash;
        const uint64_t *other = state_set_at(set, (uint32_t)*entry - 1);
        for (size_t k = 0; !difference && k < set->words; k++)
            difference = other[k] ^ state[k];
        if (!difference)
            return (uint32_t)*entry - 1;
    }
}

/* NO_ID on failure. The state does not lie in the set's own memory. */
uint32_t state_set_add(ways_context *ctx, state_set *set, const uint64_t *state, size_t words);
void state_set_clear(ways_context *ctx, state_set *set);
void state_set_free(ways_context *ctx, state_set *set);
