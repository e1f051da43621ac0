/* The loop of rebase.h. The file that includes this defines VECTOR_BYTES and REBASE, the function's name. */
#pragma once

#include "kernel/rebase/rebase.h"

enum { WIDTH = VECTOR_BYTES / sizeof(double) };

typedef double reals __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t real_bits __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t signed_words __attribute__((vector_size(VECTOR_BYTES / 2), aligned(4), may_alias));
typedef uint32_t words __attribute__((vector_size(VECTOR_BYTES / 2), aligned(4), may_alias));

/* Adding this to a small number rounds it to a whole one, which is then in the low bits. */
static const double ROUNDER = 0x1.8p52;

/* The quotient by the new prime is rounded too, so the rest is little more than half of that prime either
 * way, and its low 32 bits tell it. */
void REBASE(const rebase_plan *plan, uint32_t *residues, const uint32_t *const *known,
            const uint32_t *const *next) {
    for (size_t at = 0; at < REBASED_NUMBERS; at += 2 * WIDTH) {
        reals multiples[2] = {0}, quotients[2] = {0};
        words low[2] = {0};
        for (size_t j = 0; j < plan->count; j++) {
            __builtin_prefetch(next[j] + at, 0, 2);
#pragma GCC unroll 2
            for (size_t k = 0; k < 2; k++) {
                signed_words given = *(const signed_words *)(known[j] + at + k * WIDTH);
                reals real = __builtin_convertvector(given, reals);
                multiples[k] += real * plan->terms[j].share;
                quotients[k] += real * plan->terms[j].quotient;
                low[k] += (words)given * plan->terms[j].residue;
            }
        }
#pragma GCC unroll 2
        for (size_t k = 0; k < 2; k++) {
            reals multiple = multiples[k] + ROUNDER;
            reals quotient = quotients[k] - (multiple - ROUNDER) * plan->product.quotient + ROUNDER;
            words rest = low[k] -
                         __builtin_convertvector((real_bits)multiple, words) * plan->product.residue -
                         __builtin_convertvector((real_bits)quotient, words) * plan->prime;
            *(words *)(residues + at + k * WIDTH) = rest + (-(rest >> 31) & plan->prime);
        }
    }
}
