/* Quick bounds for any number of cells, which are good where the coefficients stay at 1 and -1. */
#pragma once

#include "count/series/bounds/poles.h"

/* Fills in `found`, which comes as zero, if each wall has only a sum or a difference of two cells. */
void pairs_bound(const arrangement *space, pole_bound *found);

/* Fills in as much of `found`, which comes as zero, as a limited amount of work shows. It adds walls. */
bool projection_bound(ways_context *ctx, arrangement *space, pole_bound *found);
