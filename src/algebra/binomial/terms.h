/* A sum of products of binomials and powers, either whole or modulo a number, so that a formula is written
 * once for both. Each factor goes into the open term, which starts as 1. */
#pragma once

#include "algebra/binomial/binomials.h"
#include "algebra/residues.h"

typedef struct {
    ways_context *ctx;
    binomials *table; /* or NULL for whole numbers, whose memory the caller reserves */
    uint64_t term, total;
    mpz_t whole_term, whole_total, factor;
    uint64_t added;
} term_sum;

void term_sum_open(ways_context *ctx, term_sum *sum, binomials *table);

/* Sets the answer to the total. */
void term_sum_close(term_sum *sum, mpz_t answer);

/* Only with a table. */
static inline void term_times_residue(term_sum *sum, uint64_t residue) {
    sum->term = sum->term == 1 ? residue : reduce_product(&sum->table->by, sum->term, residue);
}

void term_times_whole_binomial(term_sum *sum, int64_t n, int64_t k);

static inline void term_times_binomial(term_sum *sum, int64_t n, int64_t k) {
    if (sum->table)
        term_times_residue(sum, binomial(sum->table, n, k));
    else
        term_times_whole_binomial(sum, n, k);
}

void term_times_large_power(term_sum *sum, uint64_t base, int64_t exponent);

static inline void term_times_power(term_sum *sum, uint64_t base, int64_t exponent) {
    if (base != 1 && exponent)
        term_times_large_power(sum, base, exponent);
}

void term_times_factorial(term_sum *sum, int64_t n);

/* Each ends the open term: by adding or subtracting it, or by multiplying the total. False on a failure. */
bool term_add(term_sum *sum, bool negative);
bool term_scale(term_sum *sum);
