/* Exact counts in one word each. A count below 2^63 is itself, and a larger one names limbs in a pool. Limbs
 * that are dropped are used again, so a sweep holds only the counts that are still on their way. */
#pragma once

#include "base/memory.h"

/* Starts as 0. A large one has a single owner: move it or add it, but do not copy it. */
typedef uint64_t amount;

#define AMOUNT_LARGE ((amount)1 << 63)

typedef struct {
    mp_limb_t *limbs;
    size_t size, room; /* while it is spare, `size` is the next spare amount */
} large_amount;

/* Starts as {.ctx = ctx}. */
typedef struct {
    ways_context *ctx;
    LIST(large_amount) large;
    amount spare;
    size_t bytes;
} amount_pool;

void amount_pool_free(amount_pool *pool);

void amount_add_large(amount_pool *pool, amount *sum, amount added);

/* A failure is left in the context, and the sum is then wrong but safe to use. */
static inline void amount_add(amount_pool *pool, amount *sum, amount added) {
    if ((*sum | added | (*sum + added)) < AMOUNT_LARGE)
        *sum += added;
    else if (added)
        amount_add_large(pool, sum, added);
}

static inline void amount_drop(amount_pool *pool, amount dropped) {
    if (dropped >= AMOUNT_LARGE) {
        pool->large.at[dropped - AMOUNT_LARGE].size = pool->spare;
        pool->spare = dropped;
    }
}

/* A read-only integer in `view`, valid until the amount changes. */
mpz_srcptr amount_view(const amount_pool *pool, const amount *shown, mpz_ptr view);

bool amount_export(const amount_pool *pool, amount shown, mpz_t number);
