#include "support/fitted.h"

#include <string.h>

static uint64_t minus_product(uint64_t from, uint64_t a, uint64_t b) {
    return (from + (FITTED_PRIME - a) * b) % FITTED_PRIME;
}

static uint64_t quotient(uint64_t dividend, uint64_t divisor) {
    for (uint64_t power = FITTED_PRIME - 2; power; power /= 2, divisor = divisor * divisor % FITTED_PRIME)
        dividend = power % 2 ? dividend * divisor % FITTED_PRIME : dividend;
    return dividend;
}

/* Berlekamp and Massey. */
bool fitted_find(fitted_recurrence *fitted) {
    uint64_t earlier[FITTED_TERMS + 1] = {1}, before[FITTED_TERMS + 1], earlier_miss = 1;
    memcpy(fitted->relation, earlier, sizeof earlier);
    fitted->order = 0;
    for (size_t n = 0, shift = 1; n < FITTED_TERMS; n++, shift++) {
        uint64_t miss = 0;
        for (size_t k = 0; k <= fitted->order; k++)
            miss = (miss + fitted->relation[k] * fitted->terms[n - k]) % FITTED_PRIME;
        if (!miss)
            continue;
        uint64_t times = quotient(miss, earlier_miss);
        memcpy(before, fitted->relation, sizeof before);
        for (size_t k = shift; k <= FITTED_TERMS; k++)
            fitted->relation[k] = minus_product(fitted->relation[k], times, earlier[k - shift]);
        if (2 * fitted->order <= n) {
            fitted->order = n + 1 - fitted->order;
            memcpy(earlier, before, sizeof before);
            earlier_miss = miss;
            shift = 0;
        }
    }
    return 3 * fitted->order <= FITTED_TERMS;
}

/* The weights of the first terms are z^n modulo the characteristic polynomial. */
uint64_t fitted_term(const fitted_recurrence *fitted, int64_t n) {
    size_t order = fitted->order;
    uint64_t weights[FITTED_TERMS] = {1}, term = 0;
    for (int bit = 62; bit >= 0 && order; bit--) {
        uint64_t square[FITTED_TERMS] = {0}, *shifted = square + (n >> bit & 1);
        for (size_t a = 0; a < order; a++)
            for (size_t b = 0; b < order; b++)
                shifted[a + b] = (shifted[a + b] + weights[a] * weights[b]) % FITTED_PRIME;
        for (size_t top = 2 * order - 1; top >= order; top--)
            for (size_t k = 1; k <= order; k++)
                square[top - k] = minus_product(square[top - k], square[top], fitted->relation[k]);
        memcpy(weights, square, sizeof square);
    }
    for (size_t k = 0; k < order; k++)
        term = (term + weights[k] * fitted->terms[k]) % FITTED_PRIME;
    return term;
}
