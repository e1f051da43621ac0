/* On a fixed board with linear rules and growing symbols, the count is a quasi-polynomial. */
#pragma once

#include "algebra/integers.h"
#include "lang/problem.h"

/* Sets `denominator`, which comes empty, to one that the counts from *least on are proved to obey. `question`
 * may have any value for the parameter. If there is no proof, that is WAYS_LIMIT, with the cause. */
bool quasi_denominator(ways_context *ctx, const problem *question, size_t parameter_index, int64_t *least,
                       integers *denominator);
