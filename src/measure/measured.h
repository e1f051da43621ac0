/* What all the outcomes add up to under a measure. */
#pragma once

#include "algebra/integers.h"

/* A measure fills in only its own parts, and the others stay zero. */
typedef struct {
    /* The count, or the sum of the weights, in lowest terms. A count or a residue is its numerator. */
    mpq_t sum;
    /* In floating point: the true sum is at most this far from `sum`. Negative if nothing could be proved. */
    mpq_t error;
    /* With a best score: whether there is any outcome, and that score itself, not negated for a least one. */
    bool reached;
    int64_t best;
} measured;

static inline void measured_init(measured *found) {
    *found = (measured){.reached = false};
    mpq_inits(found->sum, found->error, NULL);
}

static inline void measured_clear(measured *found) {
    mpq_clears(found->sum, found->error, NULL);
}
