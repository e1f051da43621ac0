#include "algebra/integers.h"

#include "base/threads.h"

enum { BYTES_PER_BLOCK = 32 }; /* malloc's header and rounding, and the spare limb that GMP asks for */

int product_threads(ways_context *ctx, size_t products, size_t bits) {
    enum { THREADS_FROM_BITS = 1 << 18 }; /* such a product takes longer than starting a thread */
    if (bits < THREADS_FROM_BITS)
        return 1;
    size_t affordable = MAX(memory_available(ctx) / 2 / product_scratch(bits), 1);
    return (int)MIN(MIN(products, affordable), (size_t)threads_allowed(ctx));
}

bool integers_resize(ways_context *ctx, integers *list, size_t count) {
    if (count > list->count && !LIST_RESERVE(ctx, list, count))
        return false;
    while (list->count < count)
        mpz_init(list->at[list->count++]);
    while (list->count > count)
        mpz_clear(list->at[--list->count]);
    return true;
}

static bool reserve_more(ways_context *ctx, integers *list, double bytes) {
    if (!memory_fits(ctx, bytes) || !memory_reserve(ctx, (size_t)bytes))
        return false;
    list->reserved += (size_t)bytes;
    return true;
}

bool integers_expect(ways_context *ctx, integers *list, double bits) {
    double missing = (double)list->count * (bits / 8 + BYTES_PER_BLOCK) - (double)list->reserved;
    return missing <= 0 || reserve_more(ctx, list, missing);
}

bool integers_push(ways_context *ctx, integers *list, const mpz_t number) {
    if (!reserve_more(ctx, list, (double)(mpz_size(number) * sizeof(mp_limb_t) + BYTES_PER_BLOCK)) ||
        !integers_resize(ctx, list, list->count + 1))
        return false;
    mpz_set(list->at[list->count - 1], number);
    return true;
}

bool integers_set(ways_context *ctx, integers *list, mpz_t *numbers, size_t count) {
    integers_free(ctx, list);
    bool done = LIST_RESERVE(ctx, list, count);
    for (size_t k = 0; done && k < count; k++)
        done = integers_push(ctx, list, numbers[k]);
    return done;
}

void integers_free(ways_context *ctx, integers *list) {
    integers_resize(ctx, list, 0);
    memory_release(ctx, list->reserved);
    list->reserved = 0;
    LIST_FREE(ctx, list);
}

size_t integers_bits(const integers *list) {
    size_t bits = 0;
    for (size_t k = 0; k < list->count; k++)
        if (mpz_size(list->at[k]) * GMP_NUMB_BITS > bits)
            bits = MAX(bits, mpz_sizeinbase(list->at[k], 2));
    return bits;
}

bool integers_reduce(ways_context *ctx, const integers *list, uint64_t modulus, residue_list *residues) {
    if (!LIST_RESERVE(ctx, residues, list->count))
        return false;
    residues->count = list->count;
    for (size_t k = 0; k < list->count; k++)
        residues->at[k] = mpz_fdiv_ui(list->at[k], modulus);
    return true;
}
