/* A tight bound for a few cells, from all the ways in which the walls meet. */
#pragma once

#include "count/series/bounds/poles.h"

/* Fills in as much of `found`, which comes as zero, as so many steps on single numbers show. */
bool flats_bound(ways_context *ctx, const arrangement *space, size_t most_work, pole_bound *found);
