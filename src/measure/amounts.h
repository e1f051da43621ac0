/* What the partial outcomes that reach each state of a layer add up to, under any measure. A layer is made
 * from the last by amounts_begin, any number of amounts_add, and amounts_end. To add up backwards, swap the
 * ends of the transitions. */
#pragma once

#include "algebra/integers.h"
#include "measure/measure.h"

/* Makes it so many states, each with the empty outcome. */
bool amounts_start(ways_context *ctx, const measure *how, amounts *layer, size_t states);

/* Empties `next`, to be filled from `last`. */
void amounts_begin(const measure *how, amounts *next, const amounts *last);

/* `next` now has so many states. In a count, a label says how many times its transition is taken;
 * otherwise it is from rates.h. With a tally, all of the layer's transitions come in one batch. */
bool amounts_add(ways_context *ctx, const measure *how, amounts *next, size_t states, const amounts *last,
                 const transition *batch, size_t count);

/* The same for the one batch of a layer, if gather_serve. */
bool amounts_add_gathered(ways_context *ctx, const measure *how, amounts *next, const amounts *last,
                          gather *sorted);
void amounts_end(const measure *how, amounts *next);

/* Sets an amount for each symbol. The measure subtracts, and has no tally. */
bool amounts_spread(ways_context *ctx, const measure *how, amounts *by_symbol, size_t symbols,
                    const amounts *last, const symbol_range *ranges, size_t count);
void amounts_free(ways_context *ctx, amounts *layer);

static inline extent amounts_extent(const measure *how, const amounts *layer, size_t state) {
    return how->tallied ? layer->extents.at[state] : (extent){0, 1, state};
}

/* A read-only view of one count or residue. */
static inline mpz_srcptr amounts_number(const amounts *layer, size_t index, mpz_t view) {
    return mpz_roinit_n(view, layer->limbs.at + index * layer->stride, (mp_size_t)layer->used);
}

/* With a best score: that of one number, negated if the least is best, plus SCORE_BIAS; 0 if nothing reaches
 * it. */
static inline uint128 amounts_score(const amounts *layer, size_t index) {
    return score_at(layer->limbs.at + index * layer->stride);
}

/* Replaces the layer by a state for each number; or with a tally, by one state with the totals from 0 up. */
bool amounts_load(ways_context *ctx, const measure *how, amounts *layer, mpz_t *numbers, size_t count);

/* Makes `merged` one state, with the sum of all the layer's states for each total. */
bool amounts_merge(ways_context *ctx, const measure *how, amounts *merged, const amounts *layer);

/* Leaves each state only the total 0, with the sum of its totals at their rates. labels[0] is for the total
 * `least`, and the label 0 leaves a total out. */
bool amounts_settle(ways_context *ctx, const measure *how, amounts *layer, int64_t least,
                    const uint32_t *labels);

/* Sets `found` to the sum of a state's totals from least to most. Without a tally, the only total is 0. A
 * best score that does not fit in 64 bits is an error. */
bool amounts_read(ways_context *ctx, const measure *how, const amounts *layer, size_t state, int64_t least,
                  int64_t most, measured *found);

/* The same for the count of a merged layer. */
bool amounts_sum(ways_context *ctx, const measure *how, const amounts *merged, int64_t least, int64_t most,
                 mpz_t sum);
