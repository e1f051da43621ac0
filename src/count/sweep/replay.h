/* Where lines repeat and a layer leads only to its own states, the steps between are recorded once and
 * replayed. No state is looked up any more, so that only the arithmetic is left. */
#pragma once

#include "count/sweep/sweeper.h"

/* For a numbered layer without a tally, at the start of a line. It goes some way towards `end`, which is not
 * past the zone; or nowhere, if the layer does not come back. */
bool sweep_replay(sweeper *run, int64_t end);

/* Where every step is of one kind and the layer is still spreading: adds to it, with nothing in them, all the
 * states that it can lead to, so that it comes back at once. False if they are too many, or on a failure. */
bool sweep_anticipate(sweeper *run);
