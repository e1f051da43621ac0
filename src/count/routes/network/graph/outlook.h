/* What the rest of a route can add to each tally, and so which of its values must be told apart. */
#pragma once

#include "count/routes/network/graph/network.h"

typedef struct {
    int128 least, most;
} outlook;

/* By node and tally; with `steps`, by tally, for one move. The network has been ordered. */
outlook *outlooks_new(const network *net);

/* For a tally that is compared. A value at or below `least` is sure to end below the comparison's bound, and
 * one at or above `most` above it. Where ending on the bound is the same as on one side, that side reaches
 * one further. */
outlook outlook_kept_values(const network *net, const outlook *all, size_t tally, uint32_t node,
                            int64_t moves_left);
