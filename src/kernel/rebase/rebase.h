/* Residues modulo a new prime, from those modulo several others, without joining them into long numbers.
 *
 * Let M be the product of the primes, and E_j the multiple of M / p_j that is 1 modulo p_j. A number x is the
 * sum of its residues times their E_j, less some multiple of M. If x is at most M / 4, that multiple is the
 * whole number nearest to the sum divided by M, which doubles find (as in Kawamura and others, 2000). */
#pragma once

#include "kernel/isa.h"

/* With so many, a sum of doubles is below 2^36 and is off by less than 2^-10. */
enum { MOST_BASE_PRIMES = 32, REBASED_NUMBERS = 256 };

typedef struct {
    double share;     /* E_j / M */
    double quotient;  /* residue / the new prime */
    uint32_t residue; /* of E_j */
} rebase_term;

/* All the primes are below 2^31. */
typedef struct {
    size_t count;
    uint32_t prime;
    rebase_term terms[MOST_BASE_PRIMES], product; /* the last is for M itself */
} rebase_plan;

/* Sets REBASED_NUMBERS residues from as many for each old prime, and fetches those that are wanted next. */
typedef void rebase_kernel(const rebase_plan *plan, uint32_t *residues, const uint32_t *const *known,
                           const uint32_t *const *next);

/* The set must be supported. */
rebase_kernel *rebase_kernel_for(isa set);

/* Only those of the build's architecture exist. */
rebase_kernel rebase_portable, rebase_avx2, rebase_avx512;
