#include "count/routes/pool.h"

_Static_assert(_Generic((mp_limb_t)0, pooled : 1, default : 0), "a small count is read as one limb");

void pool_free(count_pool *pool) {
    integers_free(pool->ctx, &pool->large);
    LIST_FREE(pool->ctx, &pool->spare);
}

mpz_srcptr pool_view(const count_pool *pool, const pooled *shown, mpz_ptr view) {
    return *shown < POOLED_LARGE ? mpz_roinit_n(view, shown, 1) : pool->large.at[*shown - POOLED_LARGE];
}

/* GMP would take the limbs for itself, past the budget. */
static bool make_room(count_pool *pool, mpz_ptr number, size_t limbs) {
    size_t room = (size_t)number->_mp_alloc, wanted = limbs + limbs / 4 + 1;
    if (limbs <= room)
        return true;
    if (!memory_reserve(pool->ctx, (wanted - room) * sizeof(mp_limb_t)))
        return false;
    pool->large.reserved += (wanted - room) * sizeof(mp_limb_t);
    mpz_realloc2(number, wanted * GMP_NUMB_BITS);
    return true;
}

void pool_add_large(count_pool *pool, pooled *sum, pooled added) {
    size_t count = pool->large.count;
    if (*sum < POOLED_LARGE && !pool->spare.count) {
        if (!LIST_RESERVE(pool->ctx, &pool->spare, count + 1) ||
            !integers_resize(pool->ctx, &pool->large, count + 1))
            return;
        pool_drop(pool, POOLED_LARGE + count);
    }
    pooled result = *sum < POOLED_LARGE ? pool->spare.at[--pool->spare.count] : *sum;
    mpz_t views[2];
    mpz_srcptr left = pool_view(pool, sum, views[0]), right = pool_view(pool, &added, views[1]);
    mpz_ptr number = pool->large.at[result - POOLED_LARGE];
    if (!make_room(pool, number, MAX(mpz_size(left), mpz_size(right)) + 1))
        return;
    mpz_add(number, left, right);
    *sum = result;
}
