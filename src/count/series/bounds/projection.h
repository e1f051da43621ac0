/* A quick bound for any number of cells, which is good where the coefficients stay at 1 and -1. */
#pragma once

#include "count/series/bounds/poles.h"

/* Fills in as much of `found`, which comes as zero, as a limited amount of work shows. It adds walls. */
bool projection_bound(ways_context *ctx, arrangement *space, pole_bound *found);
