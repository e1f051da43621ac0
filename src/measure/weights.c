/* The arithmetic of weights, exact or modular, and of best scores. An exact weight is a whole number in two's
 * complement, over the denominator of its layer. */
#include "measure/kinds.h"
#include "measure/loops.h"

#include <stdlib.h>
#include <string.h>

/* Adds `term` times a limb, or takes it away. Whatever does not fit in the room is lost. */
INLINED void add_limb_multiple(uint64_t *sum, const uint64_t *term, limb_counts limbs, uint64_t factor,
                               bool negated) {
    uint64_t high;
    if (limbs.used == 1) {
        uint128 product = (uint128)*term * factor;
        high = (uint64_t)(product >> 64) + (negated ? __builtin_sub_overflow(*sum, (uint64_t)product, sum)
                                                    : __builtin_add_overflow(*sum, (uint64_t)product, sum));
    } else {
        high = negated       ? mpn_submul_1(sum, term, (mp_size_t)limbs.used, factor)
               : factor == 1 ? mpn_add_n(sum, sum, term, (mp_size_t)limbs.used)
                             : mpn_addmul_1(sum, term, (mp_size_t)limbs.used, factor);
    }
    int128 carry = (int128)high - (term[limbs.used - 1] >> 63 ? factor : 0);
    carry = negated ? -carry : carry;
    for (size_t k = limbs.used; k < limbs.room; k++, carry >>= 64) {
        carry += sum[k];
        sum[k] = (uint64_t)carry;
    }
}

INLINED void signed_add(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs, rate by) {
    (void)how;
    for (size_t k = 0; k < (size_t)labs(by.size); k++)
        add_limb_multiple(sum + k, term, (limb_counts){limbs.room - k, limbs.used}, by.limbs[k], by.size < 0);
}

INLINED void signed_subtract(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs,
                             rate by) {
    by.size = -by.size;
    signed_add(how, sum, term, limbs, by);
}

INLINED uint64_t residue_at(uint64_t residue, rate by, uint64_t modulus) {
    return by.residue.value == 1 ? residue : multiplier_apply(by.residue, residue, modulus);
}

INLINED void residue_add(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs,
                         rate by) {
    (void)limbs;
    *sum = mod_add(*sum, residue_at(*term, by, how->modulus), how->modulus);
}

INLINED void residue_subtract(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs,
                              rate by) {
    (void)limbs;
    *sum = mod_add(*sum, how->modulus - residue_at(*term, by, how->modulus), how->modulus);
}

INLINED void residue_add_many(const measure *how, uint64_t *sums, const uint64_t *terms, size_t count,
                              rate by) {
    if (how->modulus >> 32)
        residues_add_multiple(sums, terms, count, by.residue.value, how->modulus);
    else
        how->rates->kernel->add_residues(sums, terms, count, by.residue.value, by.residue.quotient >> 32,
                                         how->modulus);
}

INLINED void set_score(uint64_t *number, uint128 score) {
    number[0] = (uint64_t)score;
    number[1] = (uint64_t)(score >> 64);
}

INLINED void best_add(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs, rate by) {
    (void)how, (void)limbs;
    uint128 score = score_at(term) + (uint128)by.score, known = score_at(sum);
    set_score(sum, term[1] && score > known ? score : known);
}

/* A better score starts the sum of the weights afresh. */
INLINED void add_if_best(combiner *add, const measure *how, uint64_t *sum, const uint64_t *term,
                         limb_counts limbs, rate by) {
    uint128 score = score_at(term) + (uint128)by.score, known = score_at(sum);
    if (!term[1] || score < known)
        return;
    limbs = (limb_counts){limbs.room - SCORE_LIMBS, limbs.used - SCORE_LIMBS};
    if (score > known) {
        set_score(sum, score);
        memset(sum + SCORE_LIMBS, 0, limbs.room * sizeof *sum);
    }
    add(how, sum + SCORE_LIMBS, term + SCORE_LIMBS, limbs, by);
}

INLINED void best_signed_add(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs,
                             rate by) {
    add_if_best(signed_add, how, sum, term, limbs, by);
}

INLINED void best_residue_add(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs,
                              rate by) {
    add_if_best(residue_add, how, sum, term, limbs, by);
}

static bool top_limbs_are_signs(const amounts *layer) {
    for (size_t k = 0; k < layer->numbers; k++) {
        const uint64_t *top = layer->limbs.at + k * layer->stride + layer->used - 1;
        if (*top != -(top[-1] >> 63))
            return false;
    }
    return true;
}

static void signed_finish(const measure *how, amounts *next) {
    while (next->used > measure_score_limbs(how) + 1 && top_limbs_are_signs(next))
        next->used--;
}

/* Multiplies what the layer has so far, and gives its numbers at least so many limbs. */
static bool rescale(ways_context *ctx, const measure *how, amounts *layer, const mpz_t factor, size_t limbs) {
    signed_finish(how, layer);
    size_t head = measure_score_limbs(how), stride = MAX(limbs, layer->used + mpz_size(factor) + 1);
    __typeof__(layer->limbs) wider = {0};
    if (!LIST_RESERVE(ctx, &wider, layer->numbers * stride))
        return false;
    for (size_t k = 0; k < layer->numbers; k++) {
        const uint64_t *number = layer->limbs.at + k * layer->stride;
        memcpy(wider.at + k * stride, number, head * sizeof *number);
        signed_add(how, wider.at + k * stride + head, number + head,
                   (limb_counts){stride - head, layer->used - head},
                   (rate){.limbs = mpz_limbs_read(factor), .size = (mp_size_t)mpz_size(factor)});
    }
    LIST_FREE(ctx, &layer->limbs);
    layer->limbs = wider;
    layer->stride = layer->used = stride;
    return true;
}

static bool set_denominator(ways_context *ctx, amounts *next, const amounts *last, const mpz_t common) {
    mp_size_t own = (mp_size_t)last->denominator.count, added = (mp_size_t)mpz_size(common);
    next->denominator.count = 0;
    if (!own)
        return !mpz_cmp_ui(common, 1) ||
               LIST_APPEND(ctx, &next->denominator, mpz_limbs_read(common), (size_t)added);
    if (!LIST_RESERVE(ctx, &next->denominator, own + added))
        return false;
    uint64_t top =
        own < added ? mpn_mul(next->denominator.at, mpz_limbs_read(common), added, last->denominator.at, own)
                    : mpn_mul(next->denominator.at, last->denominator.at, own, mpz_limbs_read(common), added);
    next->denominator.count = (size_t)(own + added) - !top;
    return true;
}

/* A product needs the limbs of both factors, and one more holds any sum of fewer than 2^64 products. */
static bool signed_prepare(ways_context *ctx, const measure *how, amounts *next, const amounts *last,
                           const transition *batch, size_t count) {
    rate_table *table = how->rates;
    if (!next->begun)
        rates_begin_step(table);
    if (!rates_admit(table, batch, count))
        return false;
    size_t limbs = last->used + table->widest + 1;
    bool grown = mpz_cmp_ui(table->growth, 1) != 0;
    if (!next->numbers)
        next->stride = next->used = limbs;
    else if ((grown || limbs > next->stride) && !rescale(ctx, how, next, table->growth, limbs))
        return false;
    return (next->begun && !grown) || set_denominator(ctx, next, last, table->common);
}

static const uint64_t ONE = 1;

DEFINE_LOOPS(signed, signed_add, signed_subtract, .priced = true, .once = {.limbs = &ONE, .size = 1})
DEFINE_LOOPS(residue, residue_add, residue_subtract, .width = 1, .priced = true, .add_many = residue_add_many,
             .once.residue = {1, 0})
DEFINE_BATCH(best, best_add, .width = SCORE_LIMBS, .priced = true)
DEFINE_BATCH(best_signed, best_signed_add, .priced = true)
DEFINE_BATCH(best_residue, best_residue_add, .width = SCORE_LIMBS + 1, .priced = true)

const measure_traits EXACT_WEIGHTS = {true,           whole_one,     signed_batch,      signed_spread,
                                      signed_prepare, signed_finish, .read = whole_read};
const measure_traits RESIDUE_WEIGHTS = {false,          whole_one,          residue_batch,
                                        residue_spread, .read = whole_read, residue_gather};
const measure_traits BEST_SCORES = {false, whole_one, best_batch, .read = whole_read};
const measure_traits BEST_EXACT_WEIGHTS = {true,           whole_one,     best_signed_batch, NULL,
                                           signed_prepare, signed_finish, .read = whole_read};
const measure_traits BEST_RESIDUE_WEIGHTS = {false, whole_one, best_residue_batch, .read = whole_read};
