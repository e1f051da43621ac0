#include "base/memory.h"

#include "base/message.h"
#include "base/system.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Large blocks are mapped directly: they come zeroed, grow without a copy, and can use huge pages. */
enum { CACHED_BELOW = 1000, ALIGNED_FROM = 4096, ALIGNMENT = 64, MAPPED_FROM = 1 << 20 };

/* Asking the system for its limits takes longer than a small count, so it waits until this much is used. */
enum { ALWAYS_AFFORDABLE = 2 << 20 };

typedef struct {
    size_t bytes, padding;
} header;

size_label memory_label(double bytes) {
    static const char *const units[] = {"bytes", "KB", "MB", "GB", "TB", "PB", "EB"};
    size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    size_label label;
    snprintf(label.text, sizeof label.text, "%.3g %s", bytes, units[unit]);
    return label;
}

void memory_set_limit(ways_context *ctx, size_t bytes) {
    size_t left = system_ulimit(), used = atomic_load(&ctx->memory_used);
    bool held = bytes > used && left < bytes - used;
    __atomic_store_n(&ctx->held_by_ulimit, held, __ATOMIC_RELAXED);
    __atomic_store_n(&ctx->memory_limit, held ? used + left : bytes, __ATOMIC_RELAXED);
}

size_t memory_limit(ways_context *ctx) {
    if (!__atomic_load_n(&ctx->memory_limit, __ATOMIC_RELAXED))
        memory_set_limit(ctx, system_memory(""));
    return __atomic_load_n(&ctx->memory_limit, __ATOMIC_RELAXED);
}

size_t memory_available(ways_context *ctx) {
    size_t limit = memory_limit(ctx), used = atomic_load(&ctx->memory_used);
    return limit > used ? limit - used : 0;
}

static bool refuse(ways_context *ctx, double needed) {
    if (context_ok(ctx))
        __atomic_store_n(&ctx->out_of_memory, true, __ATOMIC_RELAXED);
    size_t limit = memory_limit(ctx);
    if (needed <= (double)limit)
        return fail_with(ctx, WAYS_LIMIT, "out of memory: the system would not give %s",
                         memory_label(needed).text);
    return fail_with(ctx, WAYS_LIMIT,
                     "this needs at least %s of memory, and the limit is %s\n"
                     "try smaller sizes, or raise %s if the machine has more",
                     memory_label(needed).text, memory_label((double)limit).text,
                     __atomic_load_n(&ctx->held_by_ulimit, __ATOMIC_RELAXED) ? "`ulimit -v` and `ulimit -d`"
                                                                             : "--max-memory");
}

bool memory_fits(ways_context *ctx, double bytes) {
    double total = bytes + (double)atomic_load(&ctx->memory_used);
    bool unasked = !__atomic_load_n(&ctx->memory_limit, __ATOMIC_RELAXED);
    return (unasked && total <= ALWAYS_AFFORDABLE) || total <= (double)memory_limit(ctx) ||
           refuse(ctx, total);
}

bool memory_reserve(ways_context *ctx, size_t bytes) {
    if (atomic_load(&ctx->allocations_to_failure) > 0 &&
        atomic_fetch_sub(&ctx->allocations_to_failure, 1) == 1)
        return refuse(ctx, (double)bytes);
    if (!memory_fits(ctx, (double)bytes))
        return false;
    size_t used = atomic_fetch_add(&ctx->memory_used, bytes) + bytes;
    if (used > atomic_load(&ctx->memory_peak))
        atomic_store(&ctx->memory_peak, used);
    return true;
}

void memory_release(ways_context *ctx, size_t bytes) {
    size_t before = atomic_fetch_sub(&ctx->memory_used, bytes);
    assert(before >= bytes);
}

static void *finish_block(char *start, size_t padding, size_t bytes) {
    ((header *)(start + padding))[-1] = (header){bytes, padding};
    return start + padding;
}

static void *obtain(size_t bytes) {
    if (bytes >= MAPPED_FROM) {
        char *start = system_map(ALIGNMENT + bytes);
        return start ? finish_block(start, ALIGNMENT, bytes) : NULL;
    }
    if (bytes < CACHED_BELOW) { /* glibc keeps freed blocks of this size at hand, but not for calloc */
        char *start = malloc(sizeof(header) + bytes);
        return start ? memset(finish_block(start, sizeof(header), bytes), 0, bytes) : NULL;
    }
    size_t slack = bytes >= ALIGNED_FROM ? ALIGNMENT : 0;
    char *start = calloc(1, sizeof(header) + slack + bytes);
    if (!start)
        return NULL;
    size_t to_boundary = slack ? -((uintptr_t)start + sizeof(header)) % ALIGNMENT : 0;
    return finish_block(start, sizeof(header) + to_boundary, bytes);
}

static bool size_of(ways_context *ctx, size_t count, size_t size, size_t *bytes) {
    return (!__builtin_mul_overflow(count, size, bytes) && *bytes < SIZE_MAX / 2) ||
           refuse(ctx, (double)count * (double)size);
}

static void *take_back(ways_context *ctx, size_t bytes) {
    refuse(ctx, (double)atomic_load(&ctx->memory_used));
    memory_release(ctx, bytes);
    return NULL;
}

void *memory_new(ways_context *ctx, size_t count, size_t size) {
    size_t bytes;
    if (!size_of(ctx, count, size, &bytes) || !memory_reserve(ctx, bytes))
        return NULL;
    void *block = obtain(bytes);
    return block ? block : take_back(ctx, bytes);
}

void memory_free(ways_context *ctx, void *block) {
    if (!block)
        return;
    header head = ((header *)block)[-1];
    memory_release(ctx, head.bytes);
    if (head.bytes >= MAPPED_FROM)
        system_unmap((char *)block - head.padding, head.padding + head.bytes);
    else
        free((char *)block - head.padding);
}

void *memory_resize(ways_context *ctx, void *block, size_t count, size_t size) {
    size_t bytes, old = block ? ((header *)block)[-1].bytes : 0;
    if (!size_of(ctx, count, size, &bytes))
        return NULL;
    if (old >= MAPPED_FROM && bytes >= old && system_can_remap()) {
        if (!memory_reserve(ctx, bytes - old))
            return NULL;
        char *start = system_remap((char *)block - ALIGNMENT, ALIGNMENT + old, ALIGNMENT + bytes);
        return start ? finish_block(start, ALIGNMENT, bytes) : take_back(ctx, bytes - old);
    }
    void *moved = memory_new(ctx, bytes, 1);
    if (moved && block) {
        memcpy(moved, block, MIN(old, bytes));
        memory_free(ctx, block);
    }
    return moved;
}

void *list_grow(ways_context *ctx, void *block, size_t *room, size_t wanted, size_t size) {
    size_t spare = *room * size < MAPPED_FROM ? *room : *room / 4;
    size_t grown = MAX(wanted, *room + spare + 8);
    void *moved = memory_resize(ctx, block, grown, size); /* fresh bytes come zeroed either way */
    if (!moved)
        return block;
    *room = grown;
    return moved;
}

void memory_free_each(ways_context *ctx, void *const *blocks, size_t count) {
    for (size_t k = 0; k < count; k++)
        memory_free(ctx, blocks[k]);
}
