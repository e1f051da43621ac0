/* How the answer of a textbook DP is read off its last row. */
#pragma once

#include "explain/states/lines.h"

/* Sets endings[node] to the ways to end from each node, when *tail lines are left. False, without a failure,
 * if they are too many. */
bool finish_find_endings(const line_trellis *lines, const length_parameter *length, uint64_t *endings,
                         int64_t *tail);
