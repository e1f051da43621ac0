/* A radix heap, for Dijkstra's method. A node waits in the bucket of the highest bit in which its distance
 * differs from that of the last node that was taken. Those that differ only in the lowest six have a bucket
 * for each distance, so with small costs most nodes are never moved. */
#pragma once

#include "base/memory.h"

enum { HEAP_BUCKETS = 64 };

typedef struct {
    uint64_t distance;
    uint32_t node;
} waiting_node;

/* Starts with just its context. */
typedef struct {
    ways_context *ctx;
    uint64_t last;
    uint64_t near_filled, far_filled; /* a bit for each bucket */
    LIST(uint32_t) near[HEAP_BUCKETS];
    LIST(waiting_node) far[HEAP_BUCKETS];
} radix_heap;

/* The distance is at least that of the last node that was taken. A failure is left in the context. */
static inline __attribute__((always_inline)) void heap_push(radix_heap *heap, waiting_node added) {
    uint64_t difference = added.distance ^ heap->last;
    if (difference < HEAP_BUCKETS) {
        size_t bucket = added.distance % HEAP_BUCKETS;
        if (LIST_PUSH(heap->ctx, &heap->near[bucket], added.node))
            heap->near_filled |= (uint64_t)1 << bucket;
        return;
    }
    int bucket = 63 - __builtin_clzll(difference);
    if (LIST_PUSH(heap->ctx, &heap->far[bucket], added))
        heap->far_filled |= (uint64_t)1 << bucket;
}

/* False if it is empty, or on a failure. */
static inline __attribute__((always_inline)) bool heap_pop(radix_heap *heap, waiting_node *taken) {
    if (!heap->near_filled && heap->far_filled) {
        int lowest = __builtin_ctzll(heap->far_filled);
        const waiting_node *waiting = heap->far[lowest].at;
        size_t count = heap->far[lowest].count;
        heap->far[lowest].count = 0;
        heap->far_filled &= heap->far_filled - 1;
        heap->last = UINT64_MAX;
        for (size_t k = 0; k < count; k++)
            heap->last = MIN(heap->last, waiting[k].distance);
        for (size_t k = 0; k < count; k++)
            heap_push(heap, waiting[k]);
    }
    if (!heap->near_filled)
        return false;
    int bucket = __builtin_ctzll(heap->near_filled);
    size_t left = --heap->near[bucket].count;
    *taken = (waiting_node){heap->last - heap->last % HEAP_BUCKETS + (uint64_t)bucket,
                            heap->near[bucket].at[left]};
    heap->near_filled ^= (uint64_t)!left << bucket;
    return true;
}

static inline void heap_free(radix_heap *heap) {
    for (size_t k = 0; k < HEAP_BUCKETS; k++)
        LIST_FREE(heap->ctx, &heap->near[k], &heap->far[k]);
}
