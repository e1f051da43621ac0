/* Counted memory. Every allocation goes through here, so that work stops at the budget with a message
 * instead of being killed. All of it may be called from workers. */
#pragma once

#include "base/context.h"

/* Zeroed, and aligned to 64 bytes from 4 KiB up. NULL on failure, also if count * size overflows. */
void *memory_new(ways_context *ctx, size_t count, size_t size);

/* Like realloc: added bytes are not zeroed, and on failure the block stays as it is. */
void *memory_resize(ways_context *ctx, void *block, size_t count, size_t size);
void memory_free(ways_context *ctx, void *block);

/* Frees the blocks in turn. All the arguments are read first, so the last may be the owner of the others. */
#define MEMORY_FREE_ALL(ctx, ...) memory_free_each(ctx, POINTERS(__VA_ARGS__))
#define POINTERS(...) (void *[]){__VA_ARGS__}, COUNT_OF(((void *[]){__VA_ARGS__}))
void memory_free_each(ways_context *ctx, void *const *blocks, size_t count);

/* Counts bytes that GMP or FLINT is about to take for itself; they abort when they cannot have them. */
bool memory_reserve(ways_context *ctx, size_t bytes);
void memory_release(ways_context *ctx, size_t bytes);

/* Sets the limit to so many bytes, or to what `ulimit` allows if that is less. */
void memory_set_limit(ways_context *ctx, size_t bytes);
size_t memory_limit(ways_context *ctx);
size_t memory_available(ways_context *ctx);

/* Fails, saying what is needed, unless so many more bytes fit. For refusing work before it starts. */
bool memory_fits(ways_context *ctx, double bytes);

typedef struct {
    char text[24];
} size_label;

/* "1.5 GB" */
size_label memory_label(double bytes);

/* A growing array: LIST(int) numbers = {0}; if (!LIST_PUSH(ctx, &numbers, 7)) ...; LIST_FREE(ctx, &numbers).
 */
#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *at; /* NOLINT(bugprone-macro-parentheses) */                                                   \
        size_t count, room;                                                                                  \
    }
#define LIST_RESERVE(ctx, list, wanted)                                                                      \
    (((list)->at && (size_t)(wanted) <= (list)->room) ||                                                     \
     ((list)->at = list_grow(ctx, (list)->at, &(list)->room, wanted, sizeof *(list)->at),                    \
      (list)->at && (size_t)(wanted) <= (list)->room))
#define LIST_PUSH(ctx, list, ...)                                                                            \
    (LIST_RESERVE(ctx, list, (list)->count + 1) &&                                                           \
     ((list)->at[(list)->count] = (__VA_ARGS__), ++(list)->count))
/* Copies in as many bytes as `added` of the list's items have. */
#define LIST_APPEND(ctx, list, items, added)                                                                 \
    (LIST_RESERVE(ctx, list, (list)->count + (added)) &&                                                     \
     (list_copy((list)->at + (list)->count, items, (added) * sizeof *(list)->at), (list)->count += (added),  \
      true))
/* Just past the last item. An empty list may be NULL, to which not even 0 may be added. */
#define LIST_END(list) ((list)->count ? (list)->at + (list)->count : (list)->at)
/* Takes up to six lists, and leaves them empty. */
#define LIST_FREE(ctx, ...)                                                                                  \
    SEVENTH(__VA_ARGS__, FREE_6, FREE_5, FREE_4, FREE_3, FREE_2, FREE_1, 0)(ctx, __VA_ARGS__)
#define SEVENTH(a, b, c, d, e, f, g, ...) g
#define FREE_1(ctx, list) (memory_free(ctx, (list)->at), (list)->at = NULL, (list)->count = (list)->room = 0)
#define FREE_2(ctx, list, ...) (FREE_1(ctx, list), FREE_1(ctx, __VA_ARGS__))
#define FREE_3(ctx, list, ...) (FREE_1(ctx, list), FREE_2(ctx, __VA_ARGS__))
#define FREE_4(ctx, list, ...) (FREE_1(ctx, list), FREE_3(ctx, __VA_ARGS__))
#define FREE_5(ctx, list, ...) (FREE_1(ctx, list), FREE_4(ctx, __VA_ARGS__))
#define FREE_6(ctx, list, ...) (FREE_1(ctx, list), FREE_5(ctx, __VA_ARGS__))

/* As memcpy, but an empty list may be NULL. */
static inline void list_copy(void *to, const void *from, size_t bytes) {
    if (bytes)
        __builtin_memcpy(to, from, bytes);
}

/* Returns the block with its new room zeroed, or the old block on failure. */
void *list_grow(ways_context *ctx, void *block, size_t *room, size_t wanted, size_t size);

/* Many small blocks that are freed together, and never move. Starts as {0}. */
typedef struct {
    struct arena_block *last;
    size_t used, room;
} arena;

void *arena_new(ways_context *ctx, arena *pool, size_t count, size_t size); /* zeroed */
void *arena_copy(ways_context *ctx, arena *pool, const void *items, size_t count, size_t size);
void arena_free(ways_context *ctx, arena *pool);
