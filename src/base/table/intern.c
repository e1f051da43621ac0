#include "base/table/intern.h"

#include "base/message.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOTS = 64, FEW_WORDS = 16, MOST_KEYS = 1 << 30 };

static inline uint32_t hash_of(const uint32_t *words, size_t count) {
    uint64_t hash = 0x243F6A8885A308D3U + count;
    for (size_t k = 0; k + 1 < count; k += 2) {
        uint64_t pair;
        memcpy(&pair, words + k, sizeof pair);
        hash = hash_mix(hash, pair);
    }
    return (uint32_t)(hash_mix(hash, count % 2 ? words[count - 1] : 0) >> 32);
}

static inline bool same_words(const uint32_t *a, const uint32_t *b, size_t count) {
    if (count > FEW_WORDS)
        return memcmp(a, b, count * sizeof *a) == 0;
    for (size_t k = 0; k < count; k++)
        if (a[k] != b[k])
            return false;
    return true;
}

static inline uint64_t *slot_of(const intern_table *table, const uint32_t *words, size_t count,
                                uint32_t hash) {
    for (size_t at = hash;; at++) {
        uint64_t *slot = &table->slots[at & table->mask];
        if (!*slot)
            return slot;
        if (*slot >> 32 != hash)
            continue;
        const uint32_t *key = table->keys.at[(uint32_t)*slot - 1];
        if (key[-1] == count && same_words(key, words, count))
            return slot;
    }
}

bool hash_slots_double(ways_context *ctx, uint64_t **slots, size_t *mask) {
    size_t old_size = *slots ? *mask + 1 : 0, size = MAX(2 * old_size, (size_t)FIRST_SLOTS);
    uint64_t *old = *slots, *grown = memory_new(ctx, size, sizeof *grown);
    if (!grown)
        return false;
    for (size_t k = 0; k < old_size; k++) {
        size_t at = old[k] >> 32;
        while (old[k] && grown[at & (size - 1)])
            at++;
        grown[at & (size - 1)] |= old[k];
    }
    memory_free(ctx, old);
    *slots = grown;
    *mask = size - 1;
    return true;
}

uint32_t intern_find(const intern_table *table, const uint32_t *words, size_t count) {
    return table->slots ? (uint32_t)*slot_of(table, words, count, hash_of(words, count)) - 1 : NO_ID;
}

uint32_t intern_add(ways_context *ctx, intern_table *table, const uint32_t *words, size_t count) {
    if (2 * table->keys.count >= table->mask && !hash_slots_double(ctx, &table->slots, &table->mask))
        return NO_ID;
    uint32_t hash = hash_of(words, count);
    uint64_t *slot = slot_of(table, words, count, hash);
    if (*slot)
        return (uint32_t)*slot - 1;
    if (table->keys.count >= MOST_KEYS || count >= UINT32_MAX) {
        fail_with(ctx, WAYS_LIMIT, "this needs a table of more than 2^30 entries\ntry smaller sizes");
        return NO_ID;
    }
    uint32_t *key = arena_new(ctx, &table->pool, count + 1, sizeof *key);
    if (!key || !LIST_PUSH(ctx, &table->keys, key + 1))
        return NO_ID;
    key[0] = (uint32_t)count;
    if (count)
        memcpy(key + 1, words, count * sizeof *words);
    *slot = (uint64_t)hash << 32 | table->keys.count;
    return (uint32_t)table->keys.count - 1;
}

void intern_free(ways_context *ctx, intern_table *table) {
    LIST_FREE(ctx, &table->keys);
    arena_free(ctx, &table->pool);
    memory_free(ctx, table->slots);
    *table = (intern_table){0};
}

int compare_words(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

int compare_uint64(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

int compare_int64(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

size_t sort_distinct_words(uint32_t *words, size_t count) {
    size_t kept = 0;
    if (count > FEW_WORDS)
        qsort(words, count, sizeof *words, compare_words);
    for (size_t k = 1; count <= FEW_WORDS && k < count; k++)
        for (size_t at = k; at && words[at - 1] > words[at]; at--)
            SWAP(words[at - 1], words[at]);
    for (size_t k = 0; k < count; k++)
        if (!kept || words[kept - 1] != words[k])
            words[kept++] = words[k];
    return kept;
}
