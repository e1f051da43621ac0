/* Numbers distinct strings of 32-bit words from 0, in the order that they are first seen. */
#pragma once

#include "base/memory.h"

#define NO_ID UINT32_MAX

typedef LIST(uint32_t) word_list;

/* Starts as {0}. */
typedef struct {
    LIST(const uint32_t *) keys; /* each has its length before it */
    arena pool;
    uint64_t *slots; /* the hash's top half, then id + 1 */
    size_t mask;
} intern_table;

/* NO_ID on failure. The key is new if the id equals the count before the call. */
uint32_t intern_add(ways_context *ctx, intern_table *table, const uint32_t *words, size_t count);

/* NO_ID if absent. */
uint32_t intern_find(const intern_table *table, const uint32_t *words, size_t count);
void intern_free(ways_context *ctx, intern_table *table);

static inline size_t intern_count(const intern_table *table) {
    return table->keys.count;
}

/* Valid until the table is freed. */
static inline const uint32_t *intern_words(const intern_table *table, uint32_t id) {
    return table->keys.at[id];
}

static inline size_t intern_length(const intern_table *table, uint32_t id) {
    return table->keys.at[id][-1];
}

static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
    unsigned __int128 product = (unsigned __int128)(hash ^ word) * 0x9E3779B97F4A7C15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Doubles a table whose slots hold a hash in their top half, or 0. It may start as NULL. */
bool hash_slots_double(ways_context *ctx, uint64_t **slots, size_t *mask);

/* Sorts, drops repeats, and returns how many words are left. */
size_t sort_distinct_words(uint32_t *words, size_t count);

/* For qsort. */
int compare_words(const void *left, const void *right);
int compare_uint64(const void *left, const void *right);
int compare_int64(const void *left, const void *right);
