/* Bounds on the order of a recurrence, for families that have no single chain. Twice as many counted terms
 * then determine it. */
#pragma once

#include "compile/repeat/parts.h"

/* Each sets *bound for every residue of the parameter modulo grows->step, from grows->least on. What has no
 * bound is WAYS_LIMIT, with the cause. `question` may have any value for the parameter. */

/* For a board or a sequence with several growing zones. */
bool order_of_parts(ways_context *ctx, const problem *question, size_t parameter_index, const growth *grows,
                    const growth_parts *parts, double *bound);

/* For routes along a strip with so many growing zones. */
bool order_of_routes(ways_context *ctx, const problem *question, size_t parameter_index, const growth *grows,
                     size_t zone_count, double *bound);

/* For routes on a fixed map or graph, where the parameter is in `steps`. It sets *grows too. */
bool order_of_steps(ways_context *ctx, const problem *question, size_t parameter_index, growth *grows,
                    double *bound);

/* For a board with few marks, whose sides both grow. It sets *grows too, or neither for another problem. */
bool order_of_marks(ways_context *ctx, const problem *question, size_t parameter_index, growth *grows,
                    double *bound);

/* Whether the parameter is in `steps`. */
bool steps_grow(const model *parsed, size_t parameter_index);
