/* The divisors of a number, from its prime factors. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MOST_PRIME_FACTORS = 15 }; /* of a number below 2^63 */

typedef struct {
    size_t count, divisors;
    int64_t primes[MOST_PRIME_FACTORS];
    size_t powers[MOST_PRIME_FACTORS];
} factors;

/* By trial division. The number is positive. */
static inline factors factors_of(int64_t number) {
    factors found = {.divisors = 1};
    for (int64_t prime = 2; number > 1; prime++) {
        prime = prime > number / prime ? number : prime;
        if (number % prime)
            continue;
        for (; number % prime == 0; number /= prime)
            found.powers[found.count]++;
        found.primes[found.count] = prime;
        found.divisors *= found.powers[found.count++] + 1;
    }
    return found;
}

/* The digits of the index are the powers of the primes, that of the first varying fastest. */
static inline int64_t factors_divisor(const factors *of, size_t index) {
    int64_t divisor = 1;
    for (size_t k = 0; k < of->count; index /= of->powers[k++] + 1)
        for (size_t power = index % (of->powers[k] + 1); power > 0; power--)
            divisor *= of->primes[k];
    return divisor;
}

/* Euler's function of one of the divisors. */
static inline uint64_t factors_totient(const factors *of, int64_t divisor) {
    int64_t totient = divisor;
    for (size_t k = 0; k < of->count; k++)
        totient -= divisor % of->primes[k] ? 0 : totient / of->primes[k];
    return (uint64_t)totient;
}
