/* Outcomes go through the layers in blocks, so that a layer is fetched once for a block and the cache misses
 * of one outcome overlap those of the next. */
#include "trellis/descent.h"

#include "base/threads.h"

#include <assert.h>

enum { BLOCK = 128, LAYERS_BETWEEN_POLLS = 256, WORK_FOR_A_THREAD = 1 << 16 };

/* The sum stays below the number of outcomes, so it fits. */
static void add_multiple(descent *one, natural ways, uint32_t times) {
    if (!ways.size || !times)
        return;
    mp_limb_t carry = mpn_addmul_1(one->rank, ways.limbs, ways.size, times);
    if (one->size > ways.size)
        mpn_add_1(one->rank + ways.size, one->rank + ways.size, one->size - ways.size, carry);
}

/* The rank is at least the product. */
static inline void subtract_multiple(descent *one, natural ways, uint32_t times) {
    mp_limb_t borrow = times == 1 ? mpn_sub_n(one->rank, one->rank, ways.limbs, ways.size)
                                  : mpn_submul_1(one->rank, ways.limbs, ways.size, times);
    if (one->size > ways.size)
        mpn_sub_1(one->rank + ways.size, one->rank + ways.size, one->size - ways.size, borrow);
    while (one->size && !one->rank[one->size - 1])
        one->size--;
}

static inline bool is_at_least(const descent *one, natural ways) {
    return one->size != ways.size ? one->size > ways.size : mpn_cmp(one->rank, ways.limbs, ways.size) >= 0;
}

/* In units of limb `unit`, which is one of the top two. */
static double leading_part(const mp_limb_t *limbs, mp_size_t size, mp_size_t unit) {
    return (size > unit + 1 ? (double)limbs[unit + 1] * 0x1p64 : 0) + (double)limbs[unit] +
           (unit ? (double)limbs[unit - 1] * 0x1p-64 : 0);
}

/* The lesser of `most` and rank / ways, or one less: the margin of 2^-40 is above the rounding, and below 1
 * in a quotient of 32 bits. */
static uint32_t guess_quotient(const descent *one, natural ways, uint32_t most) {
    mp_size_t size = one->size, unit = ways.size - 1;
    if (size > ways.size + 1)
        return most;
    double ratio = leading_part(one->rank, size, unit) / leading_part(ways.limbs, ways.size, unit);
    return (uint32_t)MIN(MAX(ratio * (1 - 0x1p-40), 1), most);
}

/* Takes the ways out of the rank as often as they go, up to `most` times, and tells how often. */
static inline uint32_t pass_over(descent *one, natural ways, uint32_t most) {
    uint32_t passed = ways.size ? 0 : most;
    while (passed < most && is_at_least(one, ways)) {
        uint32_t times = passed || most == 1 ? 1 : guess_quotient(one, ways, most);
        subtract_multiple(one, ways, times);
        passed += times;
    }
    return passed;
}

bool descent_passes(const descent_batch *batch, descent *one, natural ways, bool is_own) {
    if (!batch->ranks)
        return pass_over(one, ways, 1);
    add_multiple(one, ways, !is_own);
    return !is_own;
}

typedef struct {
    const trellis *part;
    const node_values *values;
    descent_batch *batch;
} descent_job;

/* Returns the label of the choice. */
static inline uint32_t unrank_step(const descent_job *job, descent *one) {
    const branch *next = trellis_branches(job->part, one->node),
                 *last = trellis_branches(job->part, one->node + 1) - 1;
    uint32_t passed;
    while ((passed = pass_over(one, values_at(job->values, next->to), next->run - (next == last))) ==
           next->run)
        next++;
    one->node = next->to;
    return next->first + passed;
}

/* A choice takes its factor times as many ranks as there are ways to finish, each of those ways that often.
 */
static uint32_t unrank_weighted_step(const descent_job *job, descent *one, mpz_t scratch) {
    for (size_t k = job->part->starts.at[one->node];; k++) {
        branch next = job->part->branches.at[k];
        mpz_t ways, factor, rank;
        natural_view(values_at(&job->part->factors, k), factor);
        mpz_mul(scratch, natural_view(values_at(job->values, next.to), ways), factor);
        uint32_t passed = pass_over(one, natural_of(scratch), next.run);
        if (passed == next.run)
            continue;
        mpz_tdiv_q(scratch, natural_view((natural){one->rank, one->size}, rank), factor);
        one->size = (mp_size_t)mpz_size(scratch);
        list_copy(one->rank, mpz_limbs_read(scratch), mpz_size(scratch) * sizeof(mp_limb_t));
        one->node = next.to;
        return next.first + passed;
    }
}

static inline void rank_step(const descent_job *job, descent *one, uint32_t label) {
    const branch *next = trellis_branches(job->part, one->node),
                 *end = trellis_branches(job->part, one->node + 1);
    for (one->node = NO_ID; next < end && next->first <= label && one->node == NO_ID; next++) {
        add_multiple(one, values_at(job->values, next->to), MIN(label - next->first, next->run));
        if (label - next->first < next->run)
            one->node = next->to;
    }
}

static bool descend_block(descent_job job, int worker, descent *first, descent *end, mpz_t scratch) {
    const trellis_source *unrolled = job.part->source;
    for (size_t step = job.part->first_layer; step < trellis_last_layer(job.part); step++) {
        if ((step - job.part->first_layer) % LAYERS_BETWEEN_POLLS == 0 &&
            !(worker ? context_ok(unrolled->ctx)
                     : context_poll(unrolled->ctx, job.part->phase, (double)step / (double)unrolled->steps)))
            return false;
        size_t index = unrolled->place(unrolled, step);
        for (descent *one = first; one < end; one++)
            if (unrolled->weigh)
                one->labels[index] = unrank_weighted_step(&job, one, scratch);
            else if (!job.batch->ranks)
                one->labels[index] = unrank_step(&job, one);
            else if (one->node != NO_ID)
                rank_step(&job, one, one->labels[index]);
    }
    return true;
}

static void descend_share(void *argument, int worker, int workers) {
    const descent_job *job = argument;
    size_t first = job->batch->count * (size_t)worker / (size_t)workers;
    size_t end = job->batch->count * (size_t)(worker + 1) / (size_t)workers;
    mpz_t scratch;
    mpz_init(scratch);
    while (first < end && descend_block(*job, worker, job->batch->at + first,
                                        job->batch->at + MIN(first + BLOCK, end), scratch))
        first += BLOCK;
    mpz_clear(scratch);
}

bool trellis_descend(const trellis *part, const node_values *values, descent_batch *batch) {
    ways_context *ctx = part->source->ctx;
    assert(!part->source->weigh || !batch->ranks);
    size_t limbs = part->states.count ? (size_t)values_at(values, 0).size : 0;
    size_t useful =
        MIN(batch->count, batch->count * part->layers.count * (1 + limbs / 32) / WORK_FOR_A_THREAD);
    int threads = useful > 1 ? (int)MIN(useful, (size_t)threads_allowed(ctx)) : 1;
    threads_run(threads, descend_share, &(descent_job){part, values, batch});
    return context_ok(ctx);
}
