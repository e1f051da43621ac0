/* Exact counts that grow in place, in one word each. A count below 2^63 is itself, and a larger one names
 * limbs in a pool. Limbs that are dropped are used again, so a pass holds only the counts that are still on
 * their way. */
#pragma once

#include "base/memory.h"

/* Starts as 0. A large one has a single owner: move it or add it, but do not copy it. */
typedef uint64_t pooled;

#define POOLED_LARGE ((pooled)1 << 63)

typedef struct {
    mp_limb_t *limbs;
    size_t size, room; /* while it is spare, `size` is the next spare count */
} large_count;

/* Starts as {.ctx = ctx}. */
typedef struct {
    ways_context *ctx;
    LIST(large_count) large;
    pooled spare;
    size_t bytes;
} count_pool;

void pool_free(count_pool *pool);

void pool_add_large(count_pool *pool, pooled *sum, pooled added);

/* A failure is left in the context, and the sum is then wrong but safe to use. */
static inline void pool_add(count_pool *pool, pooled *sum, pooled added) {
    if ((*sum | added | (*sum + added)) < POOLED_LARGE)
        *sum += added;
    else if (added)
        pool_add_large(pool, sum, added);
}

static inline void pool_drop(count_pool *pool, pooled dropped) {
    if (dropped >= POOLED_LARGE) {
        pool->large.at[dropped - POOLED_LARGE].size = pool->spare;
        pool->spare = dropped;
    }
}

/* A read-only integer in `view`, valid until the count changes. */
mpz_srcptr pool_view(const count_pool *pool, const pooled *shown, mpz_ptr view);

bool pool_export(const count_pool *pool, pooled shown, mpz_t number);
