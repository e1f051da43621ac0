/* Residues below a modulus of at most 2^63 - 1, so that the sum of two fits in a word; 128-bit integers; and
 * the bits of a word. */
#pragma once

#include <stdint.h>

/* Wherever a modulus is taken, this asks for the whole number. */
enum { EXACT = 0 };

typedef __int128 int128;
typedef unsigned __int128 uint128;

static inline int128 wide_floor_divide(int128 a, int128 b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

/* Never negative. */
static inline int128 wide_gcd(int128 a, int128 b) {
    return b ? wide_gcd(b, a % b) : a < 0 ? -a : a;
}

static inline uint64_t mod_add(uint64_t a, uint64_t b, uint64_t modulus) {
    uint64_t sum = a + b, reduced = sum - modulus;
    return reduced < sum ? reduced : sum;
}

static inline uint64_t mod_multiply(uint64_t a, uint64_t b, uint64_t modulus) {
    return (uint64_t)((uint128)a * b % modulus);
}

/* The baseline of x86-64 has no instruction for this, and the library's function is slower. */
static inline int32_t count_ones(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + (word >> 2 & 0x3333333333333333U);
    return (int32_t)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}
