/* Sums of products of residues that are reduced only once, for any modulus from 1 to 2^63 - 1. */
#pragma once

#include "base/modular.h"

typedef struct {
    uint64_t modulus, inverse;
    int shift;
    uint64_t reciprocal; /* (2^64 - 1) / modulus */
} reducer;

static inline reducer reducer_of(uint64_t modulus) {
    int shift = __builtin_clzll(modulus);
    return (reducer){modulus, (uint64_t)(~(uint128)0 / (modulus << shift)), shift, UINT64_MAX / modulus};
}

/* How many products of residues a word can hold, besides one residue. */
static inline uint64_t reducer_room(const reducer *by) {
    return by->reciprocal / by->modulus;
}

/* Barrett's method: the estimated quotient is at most 1 short. */
static inline uint64_t reduce_word(const reducer *by, uint64_t word) {
    return mod_add(word - (uint64_t)((uint128)word * by->reciprocal >> 64) * by->modulus, 0, by->modulus);
}

/* Keeps the high word of the sum below the modulus: a product of residues adds less than half of that. */
static inline uint128 add_wide_product(const reducer *by, uint128 sum, uint64_t a, uint64_t b) {
    sum += (uint128)a * b;
    return (uint128)mod_add((uint64_t)(sum >> 64), 0, by->modulus) << 64 | (uint64_t)sum;
}

/* Moeller and Granlund's division by an invariant word. The high word is below the modulus. */
static inline uint64_t reduce_wide(const reducer *by, uint128 wide) {
    uint64_t divisor = by->modulus << by->shift, low = (uint64_t)wide << by->shift;
    uint64_t high = (uint64_t)(wide >> 64) << by->shift | (uint64_t)wide >> (64 - by->shift);
    uint128 guess = (uint128)by->inverse * high + ((uint128)high << 64 | low);
    uint64_t rest = low - ((uint64_t)(guess >> 64) + 1) * divisor;
    rest += divisor & -(uint64_t)(rest > (uint64_t)guess);
    return mod_add(rest >> by->shift, 0, by->modulus);
}
