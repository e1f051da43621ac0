#include "algebra/recurrence/polynomial.h"

#include "base/threads.h"

/* A factor this short gains nothing from a transform, and so few products of limbs take less time than
 * loading FLINT. */
enum { SHORT_FACTOR = 4, LITTLE_WORK = 1 << 20 };

typedef struct {
    const integers *a, *b;
    integers sum;
} plain_product;

/* A square has each mixed product twice. */
static void multiply_coefficients(void *job, int worker, int workers) {
    const plain_product *work = job;
    const integers *a = work->a, *b = work->b;
    for (size_t k = (size_t)worker; k < work->sum.count; k += (size_t)workers) {
        size_t end = a == b ? (k + 1) / 2 : MIN(k + 1, a->count);
        for (size_t i = k < b->count ? 0 : k + 1 - b->count; i < end; i++)
            mpz_addmul(work->sum.at[k], a->at[i], b->at[k - i]);
        if (a == b)
            mpz_mul_2exp(work->sum.at[k], work->sum.at[k], 1);
        if (a == b && k % 2 == 0)
            mpz_addmul(work->sum.at[k], a->at[k / 2], a->at[k / 2]);
    }
}

static bool multiply_plainly(ways_context *ctx, const integers *a, const integers *b, integers *product) {
    size_t bits = integers_bits(a) + integers_bits(b), count = a->count + b->count - 1;
    int threads = product_threads(ctx, count, bits);
    size_t scratch = (size_t)threads * product_scratch(bits);
    plain_product work = {.a = a, .b = b};
    bool done = integers_resize(ctx, &work.sum, count) &&
                integers_expect(ctx, &work.sum, (double)bits + 64) && memory_reserve(ctx, scratch);
    if (done) {
        threads_run(threads, multiply_coefficients, &work);
        memory_release(ctx, scratch);
        SWAP(work.sum, *product);
    }
    integers_free(ctx, &work.sum);
    return done;
}

static double limb_work(const integers *factor) {
    return (double)factor->count * ((double)integers_bits(factor) / GMP_NUMB_BITS + 3);
}

bool polynomial_multiply(ways_context *ctx, const integers *a, const integers *b, integers *product) {
    if (!a->count || !b->count)
        return integers_resize(ctx, product, 0);
    if (MIN(a->count, b->count) <= SHORT_FACTOR || limb_work(a) * limb_work(b) <= LITTLE_WORK)
        return multiply_plainly(ctx, a, b, product);
    size_t count = a->count + b->count - 1;
    return flint_multiply(ctx, a, b, product) && integers_resize(ctx, product, count);
}

double polynomial_square_copies(size_t count) {
    return (double)count * (count <= SHORT_FACTOR ? 4 : 2 * FLINT_SCRATCH_FACTOR + 4);
}

bool polynomial_spread(ways_context *ctx, integers *coefficients, size_t step) {
    size_t count = coefficients->count;
    if (count && !integers_resize(ctx, coefficients, (count - 1) * step + 1))
        return false;
    while (count--)
        mpz_swap(coefficients->at[count], coefficients->at[count * step]);
    return true;
}
