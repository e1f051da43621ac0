/* States in the model's words. A state is named by the last lines that lead to it, where those
 * determine it, and otherwise by what is left of the rules. */
#pragma once

#include "explain/states/dp.h"
#include "explain/states/labels.h"

/* Sets the DP's words. Returns what they remember, if one idea covers them all; else NULL.
 */
const char *names_of_states(small_dp *dp);

/* For any node, whether or not there is a DP. It is given no name. */
state_words names_of_node(const line_trellis *lines, uint32_t node);
