/* A descent takes one outcome through a trellis whose values are known, and turns its rank into its choices
 * or its choices into its rank. The rank is the number of ways to finish after each choice that comes before
 * the outcome's own, summed over its steps. */
#pragma once

#include "trellis/trellis.h"

typedef struct {
    uint32_t node;    /* NO_ID once it has made a choice that is not allowed */
    uint32_t *labels; /* at the places that the source gives */
    mp_limb_t *rank;  /* as long as the number of outcomes */
    mp_size_t size;   /* of the rank: what is left of it when unranking, and all its room when ranking */
} descent;

/* Outcomes descend together, so that they share the passes over the values. */
typedef struct {
    descent *at;
    size_t count, finished;
    bool ranks; /* the choices are given, and each rank starts as 0 */
} descent_batch;

/* From the first layer to the last, on several threads if the batch is large. */
bool trellis_descend(const trellis *part, const node_values *values, descent_batch *batch);

/* Whether the outcome comes after a choice that has so many ways to finish; if so, its rank accounts for
 * them. When ranking, `is_own` tells whether the outcome makes that choice. */
bool descent_passes(const descent_batch *batch, descent *one, natural ways, bool is_own);
