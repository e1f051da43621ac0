/* Arrays of residues, for any modulus from 1 to 2^63 - 1. */
#pragma once

#include "algebra/flint.h"

/* A residue made ready for many products, which then need no division (Shoup). */
typedef struct {
    uint64_t value, quotient;
} multiplier;

static inline multiplier multiplier_of(uint64_t residue, uint64_t modulus) {
    return (multiplier){residue, (uint64_t)(((uint128)residue << 64) / modulus)};
}

/* The estimated quotient is at most 1 short, so the difference is below twice the modulus, and fits. */
static inline uint64_t multiplier_apply(multiplier factor, uint64_t word, uint64_t modulus) {
    uint64_t quotient = (uint64_t)((uint128)factor.quotient * word >> 64);
    return mod_add(factor.value * word - quotient * modulus, 0, modulus);
}

static inline uint64_t mod_negate(uint64_t residue, uint64_t modulus) {
    return residue ? modulus - residue : 0;
}

/* The sum of a[k] * b[k * stride]. */
uint64_t residues_dot(const uint64_t *a, const uint64_t *b, ptrdiff_t stride, size_t count, uint64_t modulus);

/* to += factor * from */
void residues_add_multiple(uint64_t *to, const uint64_t *from, size_t count, uint64_t factor,
                           uint64_t modulus);

/* The coefficients of a polynomial, from z^0 up. */
typedef struct {
    const uint64_t *at;
    size_t count;
} residue_span;

/* FLINT's product is the faster from about 64 coefficients, but until this many a whole far term takes less
 * time than loading it. */
enum { FLINT_FROM_COEFFICIENTS = 100 };

/* Sets product[first] to product[end - 1] to those coefficients of a * b. It has room for a.count + b.count
 * and for `end` residues, and the rest of them may change too. Long factors call for flint_forget(). */
bool residues_multiply(ways_context *ctx, residue_span a, residue_span b, size_t first, size_t end,
                       uint64_t modulus, uint64_t *product);

typedef struct {
    uint64_t prime, power;
    unsigned exponent;
} prime_power;

/* No 64-bit number has more than 15 different primes. */
typedef struct {
    prime_power at[15];
    size_t count;
} factors;

bool factor_word(ways_context *ctx, uint64_t number, factors *found);
