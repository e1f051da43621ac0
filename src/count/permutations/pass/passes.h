/* The shortcuts that work modulo a number, which may be any from 1 to 2^63 - 1, as none of them divides.
 *
 * A pass sets counts[t] for each wanted tally t. There is room up to form_tally_end, and it comes as zeros.
 * Those that see only order count the permutations of the cells, whatever the symbols. */
#pragma once

#include "algebra/residues.h"
#include "count/permutations/form.h"

typedef struct {
    ways_context *ctx;
    const permutation_form *form;
    uint64_t modulus;
    uint64_t *counts;
    double done; /* the share of all the passes that came before, or -1 */
} tally_pass;

/* What one pass takes: additions, or as much work; and words of memory. */
typedef struct {
    double steps, words;
} pass_cost;

bool rooks_pass(const tally_pass *pass);
bool sliders_pass(const tally_pass *pass);
bool signs_pass(const tally_pass *pass);
bool patterns_pass(const tally_pass *pass);
bool insertion_pass(const tally_pass *pass);

pass_cost rooks_cost(const permutation_form *form);
pass_cost sliders_cost(const permutation_form *form);
pass_cost signs_cost(const permutation_form *form);
pass_cost patterns_cost(const permutation_form *form);
pass_cost insertion_cost(const permutation_form *form);

static inline bool pass_poll(const tally_pass *pass) {
    return context_poll(pass->ctx, "counting", pass->done);
}

/* If a < b, the difference wraps round to more than 2^63. */
static inline uint64_t residue_less(uint64_t a, uint64_t b, uint64_t modulus) {
    return MIN(a - b, a - b + modulus);
}
