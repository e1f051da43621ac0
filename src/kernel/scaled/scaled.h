/* Adds a multiple of one run of numbers to another, which does not overlap it. */
#pragma once

#include "kernel/isa.h"

typedef double __attribute__((may_alias)) real;

typedef struct {
    const uint64_t *row;
    uint64_t factor;
} scaled_row;

typedef struct {
    /* The modulus is below 2^32, and all the numbers are below it. */
    void (*add_residues)(uint64_t *sums, const uint64_t *terms, size_t count, uint64_t factor,
                         uint64_t quotient, uint64_t modulus);
    void (*add_reals)(real *sums, const real *terms, size_t count, double factor);

    /* Sets sums[k] to the sum of each term's row[k] * factor, unreduced. All of those are below 2^32. */
    void (*combine)(uint64_t *sums, const scaled_row *terms, size_t count, size_t length);
} scaled_kernel;

/* The set must be supported. `quotient` above is factor * 2^32 / modulus, rounded down (Shoup). */
const scaled_kernel *scaled_kernel_for(isa set);

extern const scaled_kernel scaled_portable, scaled_avx2;
