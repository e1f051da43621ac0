/* Sums of runs of residues. Every number is below the modulus, before and after. */
#pragma once

#include "kernel/isa.h"

/* Up to this modulus a residue takes 32 bits, and otherwise 64. */
#define NARROW_MODULUS ((uint64_t)1 << 31)

enum { RESIDUE_SLACK = 64 };

typedef struct {
    size_t bytes; /* of a residue */

    /* In these three, the terms are the sums themselves, or do not overlap them. */
    void (*add)(void *sums, const void *terms, size_t count, uint64_t modulus);
    void (*subtract)(void *sums, const void *terms, size_t count, uint64_t modulus);
    void (*add_where)(void *sums, const void *terms, const uint8_t *allowed, size_t count, uint64_t modulus);

    /* Sets sums[k] to the sum of terms[shift + k] over at least one shift. It may go on for RESIDUE_SLACK
     * more bytes of both. */
    void (*sum_shifted)(void *sums, const void *terms, const size_t *shifts, size_t shift_count, size_t count,
                        uint64_t modulus);

    /* To each number from `first` to `end` - 1 in turn, adds those that lie so far before it in the row. The
     * lags rise, from 1 or more. */
    void (*pull)(void *row, size_t first, size_t end, const size_t *lags, size_t lag_count, uint64_t modulus);
} residue_kernel;

/* The set must be supported, and the modulus is from 1 to 2^63 - 1. */
const residue_kernel *residue_kernel_for(isa set, uint64_t modulus);

extern const residue_kernel residue_avx2[];
