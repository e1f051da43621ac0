/* What all the outcomes add up to under a measure. */
#pragma once

#include "algebra/integers.h"
#include "lang/problem.h"

/* A measure fills in only its own parts, and the others stay zero. */
typedef struct measured measured;

/* It may return false to stop, after recording why. */
typedef bool part_visitor(void *job, int64_t statistic, const measured *part);

struct measured {
    /* The count, or the sum of the weights, in lowest terms. A count or a residue is its numerator. */
    mpq_t sum;
    /* In floating point: the true sum is at most this far from `sum`. Negative if nothing could be proved. */
    mpq_t error;
    int128 exponent; /* in floating point, `sum` and `error` are both to be multiplied by 2^this */
    /* With a best score: whether there is any outcome, and that score itself, not negated for a least one. */
    bool reached;
    int64_t best;

    /* With measure.defers_average, the caller sets this. A method that has filled it in makes it NULL. */
    measured *wanted_bottom;

    /* The caller sets these if the measure follows the statistic. The method then fills in nothing, but shows
     * the part for each value that an outcome has, or a best outcome, in rising order. */
    part_visitor *visit;
    void *job;
};

static inline void measured_init(measured *found) {
    *found = (measured){.reached = false};
    mpq_inits(found->sum, found->error, NULL);
}

static inline void measured_reset(measured *found) {
    mpq_set_ui(found->sum, 0, 1);
    mpq_set_ui(found->error, 0, 1);
    found->exponent = found->best = found->reached = 0;
}

static inline void measured_clear(measured *found) {
    mpq_clears(found->sum, found->error, NULL);
}

/* Divides a whole `sum`, modulo the modulus if there is one. Fails if the denominator then has no inverse. */
bool measured_divide(ways_context *ctx, measured *found, const mpz_t denominator, uint64_t modulus);

/* Sets the best score from the least cost, which is the score negated unless the least is best. Fails if that
 * needs more than 64 bits. */
bool measured_set_cost(ways_context *ctx, const problem *question, measured *found, int128 cost,
                       bool minimizes);

/* Sets *residue to the fraction's. Fails, with WAYS_LIMIT, if its denominator has no inverse. */
bool fraction_residue(ways_context *ctx, const mpq_t fraction, uint64_t modulus, uint64_t *residue);
