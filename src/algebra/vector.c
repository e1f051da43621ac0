#include "algebra/vector.h"

#include "algebra/residues.h"
#include "base/threads.h"

#include <assert.h>

bool vector_zero(ways_context *ctx, vector *items, size_t count) {
    vector_free(ctx, items);
    if (!items->modulus)
        return integers_resize(ctx, &items->whole, count);
    if (!LIST_RESERVE(ctx, &items->residues, count))
        return false;
    items->residues.count = count;
    return true;
}

bool vector_set(ways_context *ctx, vector *items, mpz_t *numbers, size_t count) {
    if (!items->modulus)
        return integers_set(ctx, &items->whole, numbers, count);
    return integers_reduce(ctx, &(integers){.at = numbers, .count = count}, items->modulus, &items->residues);
}

bool vector_push(ways_context *ctx, vector *items, const mpz_t number) {
    if (!items->modulus)
        return integers_push(ctx, &items->whole, number);
    return LIST_PUSH(ctx, &items->residues, mpz_fdiv_ui(number, items->modulus));
}

bool vector_slice(ways_context *ctx, vector *to, const vector *from, size_t first, size_t count) {
    assert(to != from && to->modulus == from->modulus && first + count <= vector_size(from));
    vector_free(ctx, to);
    if (!count)
        return true;
    return to->modulus ? LIST_APPEND(ctx, &to->residues, from->residues.at + first, count)
                       : integers_set(ctx, &to->whole, from->whole.at + first, count);
}

void vector_get(const vector *items, size_t index, mpz_t number) {
    assert(index < vector_size(items));
    if (items->modulus)
        mpz_set_ui(number, items->residues.at[index]);
    else
        mpz_set(number, items->whole.at[index]);
}

void vector_free(ways_context *ctx, vector *items) {
    LIST_FREE(ctx, &items->residues);
    integers_free(ctx, &items->whole);
}

bool vector_is_zero(const vector *items) {
    for (size_t k = 0; k < items->residues.count; k++)
        if (items->residues.at[k])
            return false;
    return integers_bits(&items->whole) == 0;
}

typedef struct {
    const integers *a, *b;
    mpz_ptr sum;
    mpz_t shares[MOST_THREADS]; /* the sums of the workers after the first */
} shared_dot;

static void dot_share(void *job, int worker, int workers) {
    shared_dot *work = job;
    for (size_t k = (size_t)worker; k < work->a->count; k += (size_t)workers)
        mpz_addmul(worker ? work->shares[worker] : work->sum, work->a->at[k], work->b->at[k]);
}

static bool dot_whole(ways_context *ctx, const integers *a, const integers *b, mpz_t sum) {
    size_t a_bits = integers_bits(a), b_bits = integers_bits(b);
    int threads = product_threads(ctx, a->count, 2 * MIN(a_bits, b_bits));
    size_t scratch = (size_t)threads * product_scratch(a_bits + b_bits);
    if (!memory_reserve(ctx, scratch))
        return false;
    shared_dot work; /* not cleared, since most calls are tiny */
    work.a = a;
    work.b = b;
    work.sum = sum;
    for (int k = 1; k < threads; k++)
        mpz_init(work.shares[k]);
    threads_run(threads, dot_share, &work);
    for (int k = 1; k < threads; k++) {
        mpz_add(sum, sum, work.shares[k]);
        mpz_clear(work.shares[k]);
    }
    memory_release(ctx, scratch);
    return true;
}

bool vector_dot(ways_context *ctx, const vector *a, const vector *b, size_t first, mpz_t sum) {
    size_t count = vector_size(a);
    assert(a->modulus == b->modulus && first + count <= vector_size(b));
    mpz_set_ui(sum, 0);
    if (!count)
        return true;
    if (a->modulus) {
        mpz_set_ui(sum, residues_dot(a->residues.at, b->residues.at + first, 1, count, a->modulus));
        return true;
    }
    return dot_whole(ctx, &a->whole, &(integers){.at = b->whole.at + first, .count = count}, sum);
}

bool vector_add_multiple(ways_context *ctx, vector *to, const vector *from, const mpz_t factor) {
    assert(to->modulus == from->modulus && vector_size(to) == vector_size(from));
    if (to->modulus) {
        residues_add_multiple(to->residues.at, from->residues.at, to->residues.count,
                              mpz_fdiv_ui(factor, to->modulus), to->modulus);
        return true;
    }
    size_t added = integers_bits(&from->whole) + mpz_sizeinbase(factor, 2);
    if (!integers_expect(ctx, &to->whole, (double)MAX(added, integers_bits(&to->whole)) + 1) ||
        !memory_reserve(ctx, product_scratch(added)))
        return false;
    for (size_t k = 0; k < to->whole.count; k++)
        mpz_addmul(to->whole.at[k], from->whole.at[k], factor);
    memory_release(ctx, product_scratch(added));
    return true;
}
