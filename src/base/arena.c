/* The arenas of memory.h: blocks that grow in size, and are cut up from the front. */
#include "base/memory.h"

#include <string.h>

enum { FIRST_BLOCK = 2048, LARGEST_BLOCK = 512 << 10, GRAIN = 16 };

struct arena_block {
    struct arena_block *previous;
    _Alignas(GRAIN) char bytes[];
};

void *arena_new(ways_context *ctx, arena *pool, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return memory_new(ctx, count, size); /* fails, with the message */
    bytes = (bytes + GRAIN - 1) / GRAIN * GRAIN;
    if (!pool->last || bytes > pool->room - pool->used) {
        size_t room = MAX(bytes, MIN(2 * pool->room + FIRST_BLOCK, (size_t)LARGEST_BLOCK));
        struct arena_block *block = memory_new(ctx, sizeof *block + room, 1);
        if (!block)
            return NULL;
        block->previous = pool->last;
        *pool = (arena){block, 0, room};
    }
    pool->used += bytes;
    return pool->last->bytes + pool->used - bytes;
}

void *arena_copy(ways_context *ctx, arena *pool, const void *items, size_t count, size_t size) {
    void *copy = arena_new(ctx, pool, count, size);
    if (copy && count)
        memcpy(copy, items, count * size);
    return copy;
}

void arena_free(ways_context *ctx, arena *pool) {
    while (pool->last) {
        struct arena_block *block = pool->last;
        pool->last = block->previous;
        memory_free(ctx, block);
    }
    *pool = (arena){0};
}
