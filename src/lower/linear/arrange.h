/* From a model whose symbols grow with a parameter to the walls of its rules. */
#pragma once

#include "lang/problem.h"
#include "lower/linear/walls.h"

/* Whether the parameter changes the list of symbols, and not the sizes. */
bool symbols_grow(const model *parsed, size_t parameter_index);

/* For such a model; `question` may have any value for the parameter. What is not linear is WAYS_LIMIT, with
 * its place. The demands include the box. Free `space` even after a failure. */
bool arrangement_find(ways_context *ctx, const problem *question, size_t parameter_index, arrangement *space);
