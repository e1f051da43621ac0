#include "count/mates/sweep/buckets.h"

#include "base/message.h"

#include <assert.h>
#include <string.h>

enum { BUCKET_WORDS = 1 << 14, MOST_BUCKETS = 1 << 13, CHUNK_WORDS = 510, SLAB_WORDS = 1 << 20 };

struct entry_chunk {
    entry_chunk *older;
    size_t room;
    uint64_t words[];
};

INLINED uint64_t hash_state(entry_form form, const uint64_t *state) {
    uint64_t hash = 0;
    for (size_t w = 0; w < form.key_words; w++) {
        uint128 product = (uint128)(hash ^ state[w]) * 0x9E3779B97F4A7C15U;
        hash = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    return hash * 0xBF58476D1CE4E5B9U;
}

bool layer_open(ways_context *ctx, entry_layer *layer, entry_form form, size_t entries, size_t workers) {
    size_t buckets = MIN(entries * form.words / BUCKET_WORDS + 1, MOST_BUCKETS);
    if (!LIST_RESERVE(ctx, &layer->piles, buckets * workers))
        return false;
    memset(layer->piles.at, 0, buckets * workers * sizeof *layer->piles.at);
    layer->form = form;
    layer->buckets = buckets;
    layer->workers = workers;
    return true;
}

static bool make_chunks(ways_context *ctx, bucket_store *store, size_t room) {
    size_t words = room + sizeof(entry_chunk) / sizeof(uint64_t);
    size_t count = MIN(store->chunks_made / 2, SLAB_WORDS / words) + 1;
    uint64_t *slab = LIST_RESERVE(ctx, &store->slabs, store->slabs.count + 1)
                         ? memory_new(ctx, count * words, sizeof *slab)
                         : NULL;
    if (!slab)
        return false;
    store->slabs.at[store->slabs.count++] = slab;
    store->chunks_made += count;
    while (count-- > 0) {
        entry_chunk *chunk = (entry_chunk *)(slab + count * words);
        *chunk = (entry_chunk){store->spare, room};
        store->spare = chunk;
    }
    return true;
}

static size_t entries_in(const entry_chunk *chunk, entry_form form) {
    return chunk->room / form.words;
}

static const uint64_t *end_of(const entry_pile *pile, const entry_chunk *chunk, entry_form form) {
    return chunk == pile->newest ? pile->next : chunk->words + entries_in(chunk, form) * form.words;
}

/* Amounts can outgrow the chunks. Those are then passed over, and the new ones are twice as large. */
static bool extend_pile(ways_context *ctx, bucket_store *store, entry_form form, entry_pile *pile) {
    while (store->spare && store->spare->room < form.words)
        store->spare = store->spare->older;
    if (form.words > store->chunk_words) {
        store->chunk_words = MAX(CHUNK_WORDS, 2 * form.words);
        store->chunks_made = 0;
    }
    if (!store->spare && !make_chunks(ctx, store, store->chunk_words))
        return false;
    entry_chunk *chunk = store->spare;
    assert(chunk);
    store->spare = chunk->older;
    chunk->older = pile->newest;
    *pile = (entry_pile){chunk->words, chunk->words + entries_in(chunk, form) * form.words, chunk,
                         pile->capacity + entries_in(chunk, form)};
    return true;
}

INLINED bool deal(entry_form form, ways_context *ctx, entry_pile *piles, size_t buckets, bucket_store *store,
                  const uint64_t *entry, size_t count) {
    for (; count > 0; count--, entry += form.words) {
        entry_pile *pile = piles + ((hash_state(form, entry) >> 48) * buckets >> 16);
        if (pile->next == pile->end && !extend_pile(ctx, store, form, pile))
            return false;
        uint64_t *to = pile->next;
        pile->next += form.words;
        __builtin_prefetch(to + 12, 1);
        copy_words(to, entry, form.words);
    }
    return true;
}

bool layer_deal(ways_context *ctx, entry_layer *layer, size_t worker, bucket_store *store,
                const uint64_t *entries, size_t count) {
    return WITH_FORM(layer->form, deal, ctx, layer->piles.at + worker * layer->buckets, layer->buckets, store,
                     entries, count);
}

/* A whole number has room for the sum of its layer. */
INLINED void add_entry(entry_form form, uint64_t *sum, const uint64_t *entry, uint64_t modulus) {
    size_t first = amount_start(form);
    if (form.scored && entry[form.key_words] != sum[form.key_words]) {
        if ((int64_t)entry[form.key_words] < (int64_t)sum[form.key_words])
            copy_words(sum, entry, form.words);
    } else if (form.words == first + 1) {
        sum[first] = mod_add(sum[first], entry[first], modulus);
    } else {
        uint128 carry = 0;
        for (size_t k = first; k < form.words; k++, carry >>= 64) {
            carry += (uint128)sum[k] + entry[k];
            sum[k] = (uint64_t)carry;
        }
    }
}

INLINED bool same_state(entry_form form, const uint64_t *a, const uint64_t *b) {
    uint64_t difference = 0;
    for (size_t w = 0; w < form.key_words; w++)
        difference |= a[w] ^ b[w];
    return !difference;
}

/* A place holds the number of a merged entry, from 1. */
INLINED size_t merge(entry_form form, bucket_store *store, size_t room, const uint64_t *entry,
                     const uint64_t *end, uint64_t modulus) {
    uint32_t *places = store->places.at;
    uint64_t *merged = store->merged.at;
    size_t count = store->merged.count;
    for (; entry != end; entry += form.words) {
        __builtin_prefetch(entry + 64);
        size_t at = (hash_state(form, entry) >> 16) & (room - 1);
        while (places[at] && !same_state(form, merged + (places[at] - 1) * form.words, entry))
            at = (at + 1) & (room - 1);
        if (places[at]) {
            add_entry(form, merged + (places[at] - 1) * form.words, entry, modulus);
        } else {
            copy_words(merged + count * form.words, entry, form.words);
            places[at] = (uint32_t)++count;
        }
    }
    return count;
}

bool layer_merge(ways_context *ctx, entry_layer *layer, size_t bucket, uint64_t modulus,
                 bucket_store *store) {
    entry_form form = layer->form;
    size_t entries = 0, room = 1;
    for (size_t k = 0; k < layer->workers; k++) {
        const entry_pile *pile = &layer->piles.at[k * layer->buckets + bucket];
        entries += pile->newest ? pile->capacity - (size_t)(pile->end - pile->next) / form.words : 0;
    }
    if (entries >= UINT32_MAX / 8)
        return fail_with(ctx, WAYS_LIMIT, "there are too many states to number");
    while (room < 4 * entries)
        room *= 2;
    if (!LIST_RESERVE(ctx, &store->places, room) ||
        !LIST_RESERVE(ctx, &store->merged, (entries + 1) * form.words))
        return false;
    memset(store->places.at, 0, room * sizeof *store->places.at);
    store->merged.count = 0;
    for (size_t k = 0; k < layer->workers; k++) {
        const entry_pile *pile = &layer->piles.at[k * layer->buckets + bucket];
        for (entry_chunk *chunk = pile->newest, *older; chunk; chunk = older) {
            const uint64_t *end = end_of(pile, chunk, form);
            older = chunk->older;
            for (size_t line = 0; older && line < 8; line++)
                __builtin_prefetch((const char *)older + 64 * line);
            store->merged.count = WITH_FORM(form, merge, store, room, chunk->words, end, modulus);
            chunk->older = store->spare;
            store->spare = chunk;
        }
    }
    return true;
}

bool layer_copy_out(ways_context *ctx, const entry_layer *layer, word_list *out) {
    for (size_t k = 0; k < layer->workers * layer->buckets; k++) {
        const entry_pile *pile = &layer->piles.at[k];
        for (const entry_chunk *chunk = pile->newest; chunk; chunk = chunk->older) {
            size_t halves = 2 * (size_t)(end_of(pile, chunk, layer->form) - chunk->words);
            if (!LIST_APPEND(ctx, out, chunk->words, halves))
                return false;
        }
    }
    return true;
}

void bucket_store_free(ways_context *ctx, bucket_store *store) {
    memory_free_each(ctx, store->slabs.at, store->slabs.count);
    LIST_FREE(ctx, &store->slabs, &store->places, &store->merged);
}
