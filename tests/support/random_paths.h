/* Seeded `paths` models that dwell on the corners of moves: repeats, slides, offsets that vary, and moves
 * that go left. Some are in error, for a move that is parallel to a slide. */
#pragma once

#include "base/text/text.h"
#include "support/sample_problem.h"

/* Writes the model to `shown` and opens it. It gives false, with the failure forgotten, for one in error.
 * With `periodic`, the lines repeat whichever side is long. */
bool random_paths_open(ways_context *ctx, uint64_t seed, int64_t rows, int64_t columns, bool periodic,
                       text *shown, sample_problem *opened);
