/* Seeded random strips of length n whose rules read a few lines at most, in three wordings with one count. */
#pragma once

#include "support/transfer.h"

typedef enum {
    WORDING_SHORT,   /* with slices, patterns and pieces */
    WORDING_PLAIN,   /* patterns and pieces are rules, so transfer_count can take it */
    WORDING_SPELLED, /* slices are written out cell by cell too, unless cells are blocked */
    WORDING_COUNT
} local_wording;

typedef struct {
    char wordings[WORDING_COUNT][4096];
    strip_shape shape;
    int64_t longest; /* beyond it, n + 1 or the like overflows */
} local_model;

void local_model_make(local_model *made, uint64_t seed);
