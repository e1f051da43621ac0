/* Refuses a hopeless exact term before its recurrence is worked out, which could take long.
 *
 * If nothing in a chain is negative, and a vector u below the true one grows at least g times in every state
 * over some steps, it goes on doing so, and that bounds the term from below (Collatz and Wielandt). The steps
 * are in floating point, scaled at each stage, and drop the states that fall far behind. */
#include "count/chain/stages.h"

#include "algebra/recurrence/recurrence.h"

#include <math.h>
#include <string.h>

/* The stride is a multiple of the usual periods of tilings. */
enum { STRIDE = 12, MOST_STRIDES = 24 };

static const double NEGLIGIBLE = 1e-30, SETTLED = 1e-3;

typedef struct {
    const chain *links;
    double *state, *next, *before;
    double bits; /* the true vector is at least `state` times 2^bits */
} estimate;

static void take_steps(estimate *work, size_t count) {
    size_t stages = work->links->stages.count;
    for (size_t index = 0; index < count * stages; index++) {
        const chain_stage *stage = &work->links->stages.at[index % stages];
        memset(work->next, 0, stage->targets * sizeof(double));
        for (size_t k = 0; k < stage->entries.count; k++) {
            chain_entry entry = stage->entries.at[k];
            work->next[entry.to] += work->state[entry.from] * (double)entry.times;
        }
        double most = 0;
        for (size_t k = 0; k < stage->targets; k++)
            most = MAX(most, work->next[k]);
        for (size_t k = 0; k < stage->targets; k++)
            work->state[k] = work->next[k] > most * NEGLIGIBLE ? work->next[k] / most : 0;
        work->bits += most > 0 ? log2(most) : 0;
    }
}

/* The least growth of a state over one more stride, in bits; 0 if none of them counts towards the term. */
static double take_stride(estimate *work, mpz_t *finish, bool *settled) {
    double bits_before = work->bits, least = INFINITY, most = 0;
    bool finishes = false;
    memcpy(work->before, work->state, work->links->states * sizeof(double));
    take_steps(work, STRIDE);
    for (size_t k = 0; k < work->links->states; k++)
        if (work->before[k] > 0) {
            least = fmin(least, work->state[k] / work->before[k]);
            most = fmax(most, work->state[k] / work->before[k]);
            finishes |= !finish || mpz_sgn(finish[k]) > 0;
        }
    *settled = most <= least * (1 + SETTLED);
    return finishes && least > 0 ? log2(least) + work->bits - bits_before : 0;
}

bool chain_may_fit(ways_context *ctx, const chain *links, mpz_t *finish, int64_t k) {
    if (links->weights.count || chain_is_signed(links))
        return true;
    size_t widest = chain_widest(links);
    double *store = memory_new(ctx, 3 * widest, sizeof *store), growth = 0;
    if (!store)
        return false;
    estimate work = {links, store, store + widest, store + 2 * widest, 0};
    for (size_t state = 0; state < links->states; state++)
        work.state[state] = mpz_sgn(links->start[state]) > 0;
    take_steps(&work, (size_t)k % STRIDE);
    bool settled = false;
    for (int stride = 0; !settled && stride < MOST_STRIDES && context_poll(ctx, "sizing the answer", -1);
         stride++)
        growth = take_stride(&work, finish, &settled);
    memory_free(ctx, store);
    return context_ok(ctx) && (growth < SETTLED || answer_fits(ctx, growth * (double)k / STRIDE, 0));
}
