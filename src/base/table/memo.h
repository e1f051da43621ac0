/* A word remembered for each triple of words. Keys lie in the table itself, so a look-up is one cache miss.
 */
#pragma once

#include "base/table/intern.h"

typedef struct {
    uint32_t key[3];
    uint32_t value_plus_one; /* 0 in an empty entry */
} memo_entry;

/* Starts as {0}. */
typedef struct {
    memo_entry *entries;
    size_t count, mask;
} memo_table;

static inline memo_entry *memo_place(const memo_table *table, uint32_t a, uint32_t b, uint32_t c) {
    for (size_t at = hash_mix(hash_mix(0x243F6A8885A308D3U, a | (uint64_t)b << 32), c) >> 20;; at++) {
        memo_entry *entry = &table->entries[at & table->mask];
        if (!entry->value_plus_one || (entry->key[0] == a && entry->key[1] == b && entry->key[2] == c))
            return entry;
    }
}

/* NO_ID if nothing is remembered. */
static inline uint32_t memo_get(const memo_table *table, uint32_t a, uint32_t b, uint32_t c) {
    return table->entries ? memo_place(table, a, b, c)->value_plus_one - 1 : NO_ID;
}

/* The key is new, and the word is not NO_ID. */
bool memo_put(ways_context *ctx, memo_table *table, uint32_t a, uint32_t b, uint32_t c, uint32_t word);
void memo_free(ways_context *ctx, memo_table *table);
