/* How many partial outcomes reach each state of one layer: a residue or a string of limbs, and with a tally,
 * one for each total that the state can have. */
#ifndef WAYS_COUNT_SWEEP_AMOUNTS_H
#define WAYS_COUNT_SWEEP_AMOUNTS_H

#include "base/memory.h"
#include "base/modular.h"
#include "compile/transition.h"

typedef struct {
    uint64_t modulus;
    bool tallied;
    int64_t cap;    /* the largest total that is kept */
    bool saturates; /* larger totals count as `cap`, instead of being dropped */
} arithmetic;

/* A state's totals are `least` and the length - 1 after it. */
typedef struct {
    int64_t least;
    size_t length, start;
} extent;

/* Starts as {0}. */
typedef struct {
    size_t states, numbers;
    size_t stride, used; /* limbs that each number has room for, and that any needs */
    LIST(uint64_t) limbs;
    LIST(extent) extents; /* only with a tally */
} amounts;

/* Empties `next`, to be filled from `last`; with NULL, makes it `states` states that each hold 1. */
bool amounts_begin(ways_context *ctx, const arithmetic *ring, amounts *next, const amounts *last,
                   size_t states);

/* `next` now has so many states. With a tally, all the layer's flows come in one call. */
bool amounts_add(ways_context *ctx, const arithmetic *ring, amounts *next, size_t states, const amounts *last,
                 const transition *flows, size_t count);

/* A state's amount goes to the symbols from first to end - 1. */
typedef struct {
    uint32_t from, first, end;
} symbol_range;

/* Sets an amount for each symbol. There is no tally. */
bool amounts_spread(ways_context *ctx, const arithmetic *ring, amounts *by_symbol, size_t symbols,
                    const amounts *last, const symbol_range *ranges, size_t count);
void amounts_end(amounts *next);
void amounts_free(ways_context *ctx, amounts *layer);

static inline extent amounts_extent(const arithmetic *ring, const amounts *layer, size_t state) {
    return ring->tallied ? layer->extents.at[state] : (extent){0, 1, state};
}

/* A read-only view of one number. */
mpz_srcptr amounts_number(const amounts *layer, size_t index, mpz_t view);

/* Replaces a layer that has no tally. */
bool amounts_load(ways_context *ctx, amounts *layer, mpz_t *numbers, size_t count);

#endif
