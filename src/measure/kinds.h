/* The rows of the table of measures, and what several of them share. */
#pragma once

#include "measure/measure.h"

extern const measure_traits EXACT_COUNTS, RESIDUE_COUNTS, EXACT_WEIGHTS, RESIDUE_WEIGHTS, FLOAT_WEIGHTS,
    BEST_SCORES, BEST_EXACT_WEIGHTS, BEST_RESIDUE_WEIGHTS;

/* `set_one` and `read`, for every measure whose numbers are whole. */
void whole_one(const measure *how, uint64_t *number);
bool whole_read(ways_context *ctx, const measure *how, const amounts *layer, size_t state, extent totals,
                measured *found);

/* `add_gathered`, for counts and weights alike. */
void residue_gather(const measure *how, amounts *next, const amounts *last, gather *sorted);
