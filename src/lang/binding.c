#include "lang/binding.h"

#include <stdlib.h>
#include <string.h>

bool name_key_set(name_key *key, const char *name, size_t size) {
    if (size > LONGEST_VERTEX_NAME)
        return false;
    key->count = size / sizeof *key->words + 1;
    key->words[key->count - 1] = 0;
    list_copy(key->words, name, size);
    return true;
}

array *array_new(ways_context *ctx) {
    array *items = memory_new(ctx, 1, sizeof *items);
    if (items)
        items->references = 1;
    return items;
}

/* Workers make problems of their own from one set of bindings, so the count is atomic. */
array *array_retain(array *items) {
    if (items)
        __atomic_fetch_add(&items->references, 1, __ATOMIC_RELAXED);
    return items;
}

void array_release(ways_context *ctx, array *items) {
    if (!items || __atomic_sub_fetch(&items->references, 1, __ATOMIC_ACQ_REL) > 0)
        return;
    for (size_t k = 0; items->fractions && k < array_size(items); k++)
        mpq_clear(items->fractions[k]);
    memory_release(ctx, items->reserved);
    if (items->graph) {
        intern_free(ctx, &items->graph->names);
        MEMORY_FREE_ALL(ctx, items->graph->labels, items->graph->gaps.at, items->graph, items->holes);
    }
    MEMORY_FREE_ALL(ctx, items->integers, items->characters, items->fractions, items->word_starts,
                    items->sorted, items->sorted_pairs, items);
}

static bool same_fractions(const array *a, const array *b) {
    for (size_t k = 0; (a->fractions || b->fractions) && k < array_size(a); k++)
        if (!a->fractions || !b->fractions || !mpq_equal(a->fractions[k], b->fractions[k]))
            return false;
    return true;
}

static bool same_block(const void *a, const void *b, size_t bytes) {
    return bytes == 0 || (a && b ? memcmp(a, b, bytes) == 0 : a == b);
}

bool array_equal(const array *a, const array *b) {
    if (a == b || !a || !b)
        return a == b;
    return a->graph == b->graph && a->rows == b->rows && a->columns == b->columns &&
           array_size(a) == array_size(b) &&
           same_block(a->word_starts, b->word_starts, (size_t)a->rows * sizeof *a->word_starts) &&
           same_block(a->integers, b->integers, array_size(a) * sizeof *a->integers) &&
           same_block(a->characters, b->characters, array_size(a) * sizeof *a->characters) &&
           same_fractions(a, b);
}

static int compare_key_pairs(const void *left, const void *right) {
    int first = compare_int64(left, right);
    return first ? first : compare_int64((const int64_t *)left + 1, (const int64_t *)right + 1);
}

bool array_prepare(ways_context *ctx, array *items, size_t width) {
    int64_t **sorted = width == 1 ? &items->sorted : &items->sorted_pairs;
    size_t size = array_size(items);
    if (*sorted || size == 0)
        return true;
    int64_t *keys = memory_new(ctx, size, sizeof *keys);
    if (!keys)
        return false;
    for (size_t k = 0; k < size; k++)
        keys[k] = items->integers ? items->integers[k] : items->characters[k];
    qsort(keys, width == 1 ? size : size / 2, width * sizeof *keys,
          width == 1 ? compare_int64 : compare_key_pairs);
    *sorted = keys;
    return true;
}

/* False if the array cannot hold such a value. */
static bool key_of(const array *items, value wanted, int64_t *key) {
    bool digit = !wanted.named && wanted.number >= 0 && wanted.number <= 9;
    *key = wanted.number + (!items->integers && digit ? '0' : 0);
    return items->integers ? !wanted.named : wanted.named || digit;
}

bool array_contains(ways_context *ctx, array *items, const value *wanted, size_t width) {
    int64_t key[2] = {0, 0};
    for (size_t k = 0; k < width; k++)
        if (!key_of(items, wanted[k], &key[k]))
            return false;
    if (array_size(items) == 0 || !array_prepare(ctx, items, width))
        return false;
    return bsearch(key, width == 1 ? items->sorted : items->sorted_pairs,
                   array_size(items) / (width == 1 ? 1 : 2), width * sizeof *key,
                   width == 1 ? compare_int64 : compare_key_pairs) != NULL;
}
