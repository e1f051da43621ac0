#include "count/routes/pool.h"

#include <string.h>

_Static_assert(_Generic((mp_limb_t)0, pooled : 1, default : 0), "a small count is read as one limb");

void pool_free(count_pool *pool) {
    for (size_t k = 0; k < pool->large.count; k++)
        memory_free(pool->ctx, pool->large.at[k].limbs);
    LIST_FREE(pool->ctx, &pool->large);
    *pool = (count_pool){.ctx = pool->ctx};
}

static const mp_limb_t *limbs_of(const count_pool *pool, const pooled *shown, size_t *size) {
    if (*shown < POOLED_LARGE) {
        *size = *shown != 0;
        return shown;
    }
    const large_count *large = &pool->large.at[*shown - POOLED_LARGE];
    *size = large->size;
    return large->limbs;
}

static bool make_room(count_pool *pool, large_count *large, size_t size) {
    if (size <= large->room)
        return true;
    size_t room = size + size / 4 + 1;
    mp_limb_t *limbs = memory_resize(pool->ctx, large->limbs, room, sizeof *limbs);
    if (!limbs)
        return false;
    pool->bytes += (room - large->room) * sizeof *limbs;
    large->limbs = limbs;
    large->room = room;
    return true;
}

/* Gives a small count limbs of its own, with room for `size`. */
static bool enlarge(count_pool *pool, pooled *small, size_t size) {
    if (!pool->spare) {
        if (!LIST_PUSH(pool->ctx, &pool->large, (large_count){0}))
            return false;
        pool->spare = POOLED_LARGE + pool->large.count - 1;
        pool->bytes += 2 * sizeof(large_count); /* with the block's header */
    }
    large_count *large = &pool->large.at[pool->spare - POOLED_LARGE];
    if (!make_room(pool, large, size))
        return false;
    large->limbs[0] = *small;
    *small = pool->spare;
    pool->spare = large->size;
    large->size = large->limbs[0] != 0;
    return true;
}

void pool_add_large(count_pool *pool, pooled *sum, pooled added) {
    size_t size;
    const mp_limb_t *limbs = limbs_of(pool, &added, &size);
    if (*sum < POOLED_LARGE && !enlarge(pool, sum, size + 1))
        return;
    large_count *large = &pool->large.at[*sum - POOLED_LARGE];
    size_t longer = MAX(size, large->size);
    if (!make_room(pool, large, longer + 1))
        return;
    mp_limb_t *to = large->limbs, carry = 0;
    if (!large->size)
        memcpy(to, limbs, size * sizeof *to);
    else if (large->size >= size)
        carry = mpn_add(to, to, (mp_size_t)large->size, limbs, (mp_size_t)size);
    else
        carry = mpn_add(to, limbs, (mp_size_t)size, to, (mp_size_t)large->size);
    to[longer] = carry;
    large->size = longer + carry;
}

mpz_srcptr pool_view(const count_pool *pool, const pooled *shown, mpz_ptr view) {
    size_t size;
    const mp_limb_t *limbs = limbs_of(pool, shown, &size);
    return mpz_roinit_n(view, limbs, (mp_size_t)size);
}

bool pool_export(const count_pool *pool, pooled shown, mpz_t number) {
    mpz_t view;
    size_t bytes = mpz_size(pool_view(pool, &shown, view)) * sizeof(mp_limb_t);
    if (!memory_reserve(pool->ctx, bytes))
        return false;
    mpz_set(number, view);
    memory_release(pool->ctx, bytes);
    return true;
}
