/* Running sums of residues that are reduced as seldom as the modulus allows. A sum that is reduced at each
 * term must wait for every reduction; one that has room in its word need not. */
#pragma once

#include "algebra/reducer.h"

#include <stdbool.h>

#define SPECIALISED static inline __attribute__((always_inline))

typedef enum {
    SUMS_MODULAR, /* reduced at each term */
    SUMS_REDUCED, /* whole, and reduced as they are stored */
    SUMS_WHOLE    /* stored whole, for a later step to reduce */
} sum_mode;

/* Starts with the modulus as its bound. */
typedef struct {
    reducer by;
    uint64_t terms; /* the most that one step adds up into a number */
    uint64_t bound; /* on the stored numbers; so many of them always fit in a word */
} sum_plan;

/* The last step leaves residues. */
static inline sum_mode sums_next_step(sum_plan *plan, bool is_last) {
    uint64_t room = UINT64_MAX / plan->terms;
    if (plan->by.modulus > room)
        return SUMS_MODULAR;
    bool whole = !is_last && plan->bound <= room / plan->terms;
    plan->bound = whole ? plan->bound * plan->terms : plan->by.modulus;
    return whole ? SUMS_WHOLE : SUMS_REDUCED;
}

SPECIALISED uint64_t sums_add(sum_mode mode, const reducer *by, uint64_t sum, uint64_t term) {
    return mode == SUMS_MODULAR ? mod_add(sum, term, by->modulus) : sum + term;
}

SPECIALISED uint64_t sums_store(sum_mode mode, const reducer *by, uint64_t sum) {
    return mode == SUMS_REDUCED ? reduce_word(by, sum) : sum;
}
