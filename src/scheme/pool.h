/* Lists that lie in an arena, and so need not be freed. */
#pragma once

#include "base/memory.h"

/* Appends to a LIST that lies in an arena. False after a failure. */
#define POOL_PUSH(ctx, pool, list, ...)                                                                      \
    (((list)->at = pool_grow(ctx, pool, (list)->at, (list)->count, &(list)->room, sizeof *(list)->at)),      \
     (list)->count < (list)->room && ((list)->at[(list)->count] = (__VA_ARGS__), ++(list)->count))

static inline void *pool_grow(ways_context *ctx, arena *pool, void *items, size_t count, size_t *room,
                              size_t size) {
    void *grown = count < *room ? NULL : arena_new(ctx, pool, 2 * count + 4, size);
    if (!grown)
        return items;
    if (items)
        list_copy(grown, items, count * size);
    *room = 2 * count + 4;
    return grown;
}
