/* A layer of entries, dealt into buckets by the hashes of their states. Equal states meet only when a bucket
 * is merged, in a table that fits in the cache. Each worker deals into piles of its own, so none waits. */
#pragma once

#include "base/table/intern.h"
#include "count/mates/sweep/entry.h"

typedef struct entry_chunk entry_chunk;

typedef struct {
    uint64_t *next, *end; /* the room that is left in the newest chunk */
    entry_chunk *newest;
    size_t capacity; /* of all its chunks, in entries */
} entry_pile;

/* Starts as {0}. */
typedef struct {
    entry_form form;
    size_t buckets, workers;
    LIST(entry_pile) piles; /* by worker, and then by bucket */
} entry_layer;

/* What one worker owns. Starts as {0}. */
typedef struct {
    entry_chunk *spare;
    size_t chunk_words, chunks_made; /* the words of entries that a chunk has room for */
    LIST(void *) slabs;
    LIST(uint32_t) places;
    LIST(uint64_t) merged;
} bucket_store;

/* Makes an empty layer ready for about so many entries. */
bool layer_open(ways_context *ctx, entry_layer *layer, entry_form form, size_t entries, size_t workers);

bool layer_deal(ways_context *ctx, entry_layer *layer, size_t worker, bucket_store *store,
                const uint64_t *entries, size_t count);

/* Empties a bucket into store->merged, whose count is then that of the different states. */
bool layer_merge(ways_context *ctx, entry_layer *layer, size_t bucket, uint64_t modulus, bucket_store *store);

/* Appends a copy of all the entries, in no particular order. */
bool layer_copy_out(ways_context *ctx, const entry_layer *layer, word_list *out);

/* Chunks pass from one store to another, so free the stores together. */
void bucket_store_free(ways_context *ctx, bucket_store *store);
