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

/* The state's slot, or the empty one where it belongs. `words` is the set's; a constant there unrolls the
 * loops. */
static inline __attribute__((always_inline)) uint64_t *
state_set_slot(const state_set *set, const uint64_t *state, size_t words, uint32_t hash) {
    for (size_t at = hash;; at++) {
        uint64_t *entry = &set->slots[at & set->mask], difference = 0;
        if (!*entry)
            return entry;
        if (*entry >> 32 != hash)
            continue;
        const uint64_t *other = set->packed.at + ((uint32_t)*entry - 1) * words;
        for (size_t k = 0; k < words; k++)
            difference |= other[k] ^ state[k];
        if (!difference)
            return entry;
    }
}

/* The same for these two. The first gives NO_ID for a state that is not there; the second needs room. */
static inline __attribute__((always_inline)) uint32_t state_set_find(const state_set *set,
                                                                     const uint64_t *state, size_t words) {
    return (uint32_t)*state_set_slot(set, state, words, state_hash(state, words)) - 1;
}

static inline __attribute__((always_inline)) uint32_t state_set_put(state_set *set, const uint64_t *state,
                                                                    size_t words, uint32_t hash) {
    uint64_t *entry = state_set_slot(set, state, words, hash);
    if (!*entry) {
        for (size_t k = 0; k < words; k++)
            set->packed.at[set->count * words + k] = state[k];
        *entry = (uint64_t)hash << 32 | ++set->count;
    }
    return (uint32_t)*entry - 1;
}

/* There is room, and the state has the set's number of words. */
static inline uint32_t state_set_insert(state_set *set, const uint64_t *state, uint32_t hash) {
    return state_set_put(set, state, set->words, hash);
}

/* NO_ID on failure. The state does not lie in the set's own memory. */
uint32_t state_set_add(ways_context *ctx, state_set *set, const uint64_t *state, size_t words);
void state_set_clear(ways_context *ctx, state_set *set);
void state_set_free(ways_context *ctx, state_set *set);
