/* Terms that only compare cells with each other, and the pairs of cells that they compare. */
#pragma once

#include "lower/segments/segments.h"
#include "lower/segments/terms.h"

/* Whether the value depends on the cells only through their order, provided that the symbols are small. */
bool sees_only_order(const lowered *node);

/* Whether they are integers, and a product of two of their differences cannot overflow. */
bool symbols_are_small(const problem *question);

/* A run of terms that each compare one cell with another. */
typedef struct {
    segment cells; /* its row is the one cell, and its places are the others; none if the terms are skipped */
    /* A term's value if the one cell holds less than the other, the same, or more. Of a cell and itself, all
     * three are the second. */
    int64_t less, equal, greater;
} pair_run;

/* False if the terms are of another kind, or may fault. */
bool pair_run_read(const lowered_rule *term, linear_run *run, pair_run *found);

/* Pairs of cells, by whether the other cell comes earlier or later. Starts as {0}. */
typedef struct {
    segment_list sides[2];
} pair_set;

enum { PAIRS_EARLIER, PAIRS_LATER };

/* Leaves out the pair of a cell with itself. */
bool pairs_add(ways_context *ctx, pair_set *pairs, segment cells);

/* Whether this side has each pair of the cells, and with `once`, none twice. */
bool pairs_are_all(pair_set *pairs, size_t side, int64_t cells, bool once);

static inline void pairs_free(ways_context *ctx, pair_set *pairs) {
    LIST_FREE(ctx, &pairs->sides[PAIRS_EARLIER], &pairs->sides[PAIRS_LATER]);
}
