/* A number for each node of a trellis: the exact number of ways to finish from it.
 *
 * Each is one word. A number below 2^63 is the word itself, and a larger one is a run of limbs that the word
 * points to. Limbs never change once they are written, so nodes with the same number may share them. */
#pragma once

#include "base/memory.h"

/* A run of parallel transitions to one node, whose labels are `first` to first + run - 1. */
typedef struct {
    uint32_t to, first, run;
} branch;

/* A number without leading zeros, so 0 has no limbs. */
typedef struct {
    const mp_limb_t *limbs;
    mp_size_t size;
} natural;

/* Starts as {.ctx = ctx}. */
typedef struct {
    ways_context *ctx;
    LIST(uint64_t) words; /* by node */
    LIST(mp_limb_t) limbs;
} node_values;

/* Below its top bit, the word of a large number has the number of limbs and then their place. */
enum { VALUE_PLACE_BITS = 35 };
#define VALUE_LARGE (UINT64_C(1) << 63)

/* Gives so many nodes the value 0. */
bool values_reset(node_values *values, size_t nodes);
void values_free(node_values *values);

/* Sets a node to the sum of the nodes that its branches lead to, each taken `run` times. */
bool values_add_up(node_values *values, size_t node, const branch *branches, size_t count);

/* The number is not one of this table's. */
bool values_set(node_values *values, size_t node, natural number);

/* Sets `count` nodes from `first` on to those of another table from `from` on. */
bool values_copy(node_values *values, size_t first, const node_values *other, size_t from, size_t count);

/* Valid until the table changes. */
static inline natural values_at(const node_values *values, size_t node) {
    const uint64_t *word = values->words.at + node;
    if (*word < VALUE_LARGE)
        return (natural){word, *word != 0};
    return (natural){values->limbs.at + *word % (UINT64_C(1) << VALUE_PLACE_BITS),
                     (mp_size_t)((*word - VALUE_LARGE) >> VALUE_PLACE_BITS)};
}

/* A read-only integer in `view`. */
static inline mpz_srcptr natural_view(natural number, mpz_ptr view) {
    return mpz_roinit_n(view, number.limbs, number.size);
}

static inline natural natural_of(mpz_srcptr number) {
    return (natural){mpz_limbs_read(number), (mp_size_t)mpz_size(number)};
}
