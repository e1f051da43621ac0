#include "count/far/priced/worths.h"

#include <math.h>

bool worths_clear(const semiring *ring, worths *list, size_t count, const worths *a, const worths *b) {
    enum { CARRY_BITS = 128 };
    if (!LIST_RESERVE(ring->ctx, &list->costs, count) ||
        !integers_resize(ring->ctx, &list->sums, ring->has_sums ? count : 0))
        return false;
    list->costs.count = count;
    for (size_t k = 0; k < count; k++)
        list->costs.at[k] = ring->has_costs ? NEVER : 0;
    for (size_t k = 0; k < list->sums.count; k++)
        mpz_set_ui(list->sums.at[k], 0);
    size_t bits = ring->modulus     ? 128
                  : ring->precision ? 3 * ring->precision
                                    : (a ? integers_bits(&a->sums) : 0) + (b ? integers_bits(&b->sums) : 0);
    return integers_expect(ring->ctx, &list->sums, (double)(bits + CARRY_BITS));
}

bool worths_ones(const semiring *ring, worths *list, size_t count) {
    if (!worths_clear(ring, list, count, NULL, NULL))
        return false;
    for (size_t k = 0; k < count; k++)
        list->costs.at[k] = 0;
    for (size_t k = 0; k < list->sums.count; k++)
        mpz_set_ui(list->sums.at[k], ring->modulus != 1);
    return true;
}

bool worths_copy(const semiring *ring, worths *to, const worths *from) {
    if (!worths_clear(ring, to, from->costs.count, from, NULL))
        return false;
    for (size_t k = 0; k < to->costs.count; k++)
        worths_set(to, k, worths_at(from, k));
    return true;
}

void worths_free(const semiring *ring, worths *list) {
    LIST_FREE(ring->ctx, &list->costs);
    integers_free(ring->ctx, &list->sums);
}

/* Writes number * 2^exponent with another exponent, which cuts off the bits below that. */
static void rescale(mpz_t number, int128 exponent, int128 wanted) {
    if (exponent > wanted)
        mpz_mul_2exp(number, number, (mp_bitcnt_t)(exponent - wanted));
    else if (exponent < wanted)
        mpz_tdiv_q_2exp(number, number, (mp_bitcnt_t)MIN(wanted - exponent, INT32_MAX));
}

/* Each term loses less than one unit of the last place, and the larger has 2^(precision - 1) of those. */
static void add_float(size_t precision, mpz_t sum, int128 *exponent, mpz_t term, int128 term_exponent) {
    int128 last_place = term_exponent + (int128)mpz_sizeinbase(term, 2) - (int128)precision;
    if (mpz_sgn(sum)) {
        int128 own = *exponent + (int128)mpz_sizeinbase(sum, 2) - (int128)precision;
        last_place = MAX(last_place, own);
        rescale(sum, *exponent, last_place);
    }
    rescale(term, term_exponent, last_place);
    mpz_add(sum, sum, term);
    *exponent = last_place;
}

void worths_add_product(const semiring *ring, worths *list, size_t index, worth a, worth b, uint32_t times,
                        mpz_t scratch) {
    int128 *least = &list->costs.at[index];
    if (ring->has_costs) {
        if (a.cost == NEVER || b.cost == NEVER || a.cost + b.cost > *least)
            return;
        if (a.cost + b.cost < *least && ring->has_sums)
            mpz_set_ui(list->sums.at[index], 0);
        *least = a.cost + b.cost;
    }
    if (!ring->has_sums || !mpz_sgn(a.sum) || !mpz_sgn(b.sum))
        return;
    if (times == 1 && !ring->precision) {
        mpz_addmul(list->sums.at[index], a.sum, b.sum);
        return;
    }
    mpz_mul(scratch, a.sum, b.sum);
    if (times != 1)
        mpz_mul_ui(scratch, scratch, times);
    if (ring->precision)
        add_float(ring->precision, list->sums.at[index], least, scratch, a.cost + b.cost);
    else
        mpz_add(list->sums.at[index], list->sums.at[index], scratch);
}

void worths_reduce(const semiring *ring, worths *list) {
    for (size_t k = 0; ring->modulus && k < list->sums.count; k++)
        mpz_fdiv_r_ui(list->sums.at[k], list->sums.at[k], ring->modulus);
}

bool worths_dot(const semiring *ring, worths *sum, const worths *a, const worths *b) {
    if (!worths_clear(ring, sum, 1, a, b))
        return false;
    mpz_t scratch, one;
    mpz_init(scratch);
    worth unit = {0, mpz_roinit_n(one, &(mp_limb_t){1}, 1)};
    for (size_t k = 0; k < a->costs.count; k++)
        worths_add_product(ring, sum, 0, worths_at(a, k), b ? worths_at(b, k) : unit, 1, scratch);
    mpz_clear(scratch);
    worths_reduce(ring, sum);
    return true;
}

double worths_largest_cost(const worths *list) {
    double largest = 0;
    for (size_t k = 0; k < list->costs.count; k++)
        if (list->costs.at[k] != NEVER)
            largest = fmax(largest, fabs((double)list->costs.at[k]));
    return largest;
}
