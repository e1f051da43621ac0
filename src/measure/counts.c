/* The arithmetic of counts. */
#include "measure/kinds.h"
#include "measure/loops.h"

/* One spare limb holds the carries of any sum of fewer than 2^64 terms. */
INLINED void exact_add(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs, rate by) {
    (void)how;
    uint128 carry = 0;
    if (limbs.used > 2)
        carry = by.times == 1 ? mpn_add_n(sum, sum, term, (mp_size_t)limbs.used)
                              : mpn_addmul_1(sum, term, (mp_size_t)limbs.used, by.times);
    else
        for (size_t k = 0; k < limbs.used; k++, carry >>= 64) {
            carry += (uint128)term[k] * by.times + sum[k];
            sum[k] = (uint64_t)carry;
        }
    if (limbs.room > limbs.used)
        sum[limbs.used] += (uint64_t)carry;
}

INLINED void exact_subtract(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs,
                            rate by) {
    (void)how;
    sum[limbs.used] -= mpn_submul_1(sum, term, (mp_size_t)limbs.used, by.times);
}

INLINED uint64_t residue_times(uint64_t residue, rate by, uint64_t modulus) {
    return by.times == 1   ? residue
           : modulus >> 32 ? mod_multiply(residue, by.times, modulus)
                           : residue * by.times % modulus;
}

INLINED void residue_add(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs,
                         rate by) {
    (void)limbs;
    *sum = mod_add(*sum, residue_times(*term, by, how->modulus), how->modulus);
}

INLINED void residue_subtract(const measure *how, uint64_t *sum, const uint64_t *term, limb_counts limbs,
                              rate by) {
    (void)limbs;
    *sum = mod_add(*sum, how->modulus - residue_times(*term, by, how->modulus), how->modulus);
}

static bool top_limbs_are_zero(const amounts *layer) {
    for (size_t k = 0; k < layer->numbers; k++)
        if (layer->limbs.at[k * layer->stride + layer->used - 1])
            return false;
    return true;
}

static void exact_finish(const measure *how, amounts *next) {
    (void)how;
    while (next->used > 1 && top_limbs_are_zero(next))
        next->used--;
}

DEFINE_LOOPS(exact, exact_add, exact_subtract, .once.times = 1)
DEFINE_LOOPS(residue, residue_add, residue_subtract, .width = 1, .once.times = 1)

const measure_traits EXACT_COUNTS = {
    .grows = true, whole_one, exact_batch, exact_spread, .finish = exact_finish, .read = whole_read};
const measure_traits RESIDUE_COUNTS = {
    .grows = false, whole_one, residue_batch, residue_spread, .read = whole_read, residue_gather};
