/* The exact values of a trellis that may be too large to hold, for ranking and unranking.
 *
 * Values are added up backwards and descents run forwards, so a descent needs them all. The trellis is cut
 * into stretches, about as many as the square root of its length. Of a stretch that does not fit, only the
 * first nodes are kept, which are those that the stretch before it leads to. The others are added up again
 * when a batch of descents gets there. */
#pragma once

#include "trellis/descent.h"

typedef struct {
    node_values values;
    bool whole;
} kept_stretch;

/* The first member of a structure that holds whatever its functions need. */
typedef struct ranking ranking;
struct ranking {
    /* Sets `values` to those of a stretch, given what is kept of the next one, or NULL. On the first pass
     * there is no batch: it then adds to `total` the outcomes that begin in the stretch, and sets
     * `first_nodes`. */
    bool (*add_up)(ranking *self, size_t stretch, const node_values *later, descent_batch *batch);
    bool (*descend)(ranking *self, size_t stretch, const node_values *values, descent_batch *batch);

    node_values values;
    size_t first_nodes; /* or SIZE_MAX, to keep the stretch whole */
    mpz_t total;
    LIST(kept_stretch) kept;
};

/* The first pass. Whole stretches take at most `allowance` bytes. Close it even after a failure. */
bool ranking_count(ways_context *ctx, ranking *self, size_t stretches, size_t allowance);
void ranking_close(ranking *self);

/* There is at least one outcome, and each rank that is given is below the total. */
bool ranking_descend(ranking *self, descent_batch *batch);

/* The ranking of a source whose outcomes begin at state 0. Starts as {0}. */
typedef struct {
    ranking base;
    trellis part;
    size_t spacing; /* the steps of a stretch */
    boundary_list boundaries;
} layered_ranking;

/* Counts, and keeps the whole trellis if it fits in `allowance` bytes. Close it even after a failure. */
bool layered_ranking_open(trellis_source *unrolled, size_t allowance, layered_ranking *self);
void layered_ranking_close(layered_ranking *self);
