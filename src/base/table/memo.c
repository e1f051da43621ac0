#include "base/table/memo.h"

#include <assert.h>

enum { FIRST_ENTRIES = 16 };

static bool grow(ways_context *ctx, memo_table *table) {
    size_t old_size = table->entries ? table->mask + 1 : 0, size = MAX(2 * old_size, (size_t)FIRST_ENTRIES);
    memo_table grown = {memory_new(ctx, size, sizeof(memo_entry)), table->count, size - 1};
    if (!grown.entries)
        return false;
    for (size_t k = 0; k < old_size; k++) {
        memo_entry old = table->entries[k];
        if (old.value_plus_one)
            *memo_place(&grown, old.key[0], old.key[1], old.key[2]) = old;
    }
    memory_free(ctx, table->entries);
    *table = grown;
    return true;
}

bool memo_put(ways_context *ctx, memo_table *table, uint32_t a, uint32_t b, uint32_t c, uint32_t word) {
    assert(word != NO_ID);
    if (3 * table->count >= 2 * table->mask && !grow(ctx, table))
        return false;
    *memo_place(table, a, b, c) = (memo_entry){{a, b, c}, word + 1};
    table->count++;
    return true;
}

void memo_free(ways_context *ctx, memo_table *table) {
    memory_free(ctx, table->entries);
    *table = (memo_table){0};
}
