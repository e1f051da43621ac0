/* The parts of a model that no rule's node shows, for those who write the model out. What these functions
 * make lies in `pool`. After a failure, which is left in the context, nothing that they give may be used. */
#pragma once

#include "lower/lowered.h"

/* As lowered_of, but also for a plain value, which is not lowered in advance. It serves for every expression
 * of the model that has a value: `until`, `otherwise`, `digits`, and those of tiles, edges and vertices too.
 */
const lowered *lowered_part(ways_context *ctx, arena *pool, const expr *node);

/* The model's list of symbols, in its order. */
value_set lowered_symbols(ways_context *ctx, arena *pool, const model *parsed);

/* A piece's attacks, as `around` would have them. */
cell_area lowered_attacks(ways_context *ctx, arena *pool, const piece_form *attacker);

/* Some values of an input array, row by row. A bound that is NULL leaves nothing out. */
typedef struct {
    size_t array;
    const lowered *first[AXES], *last[AXES];
} input_stretch;

/* What a LOWERED_APPLY is. */
typedef struct {
    enum {
        APPLIED_DECIMAL, /* fraction */
        APPLIED_ELEMENT, /* a fraction or a word's letter: at `of.first`, where NULL stands for 1 */
        APPLIED_PICK,    /* the member of `set` whose number is of.first[0] */
        APPLIED_FOLD,    /* the node's `over` of `of`; a count has `set`, and a product may have `modulus` */
        APPLIED_SLICE,   /* `of` itself, as a side of a comparison */
        APPLIED_COMPARISON, /* of two slices of the input */
    } kind;
    mpq_srcptr fraction;
    input_stretch of;
    value_set set;
    const lowered *modulus;
} applied_form;

applied_form lowered_applied(ways_context *ctx, arena *pool, const lowered *node);
