/* Small values for the parameters that have none, so that there is a problem to look at. */
#pragma once

#include "explain/states/dp.h"
#include "scheme/known.h"

/* Whether the parameter needs a value and has none. The number of cases needs none. */
bool example_lacks(const model *parsed, const binding *given, size_t parameter_index);
bool example_sizes_depend_on(const model *parsed, size_t parameter_index);

/* Whether the model only counts routes over a map, and no move is known to go backwards. Once every value is
 * given, paths_are_plain tells for sure. */
bool example_has_plain_routes(ways_context *ctx, const model *parsed, const binding *given);

/* How well a problem serves as an example: 0 for badly. A fault that it leaves in the context counts as 0. */
typedef double example_score(ways_context *ctx, const problem *candidate);

/* The best of a fixed series of examples; without a `score`, the first that is a problem at all. */
problem *example_problem(ways_context *ctx, const model *parsed, const binding *given, example_score *score);

/* An example whose missing sizes, and numbers of symbols, are so large. */
problem *example_sized(ways_context *ctx, const model *parsed, const binding *given, int64_t size);

/* One of many small examples. If `given` is NULL, every value is made up. */
problem *example_varied(ways_context *ctx, const model *parsed, const binding *given, uint64_t seed);

/* Finds the length: an integer parameter that only makes the problem longer. It is sought among those that
 * lack a value, or among the given ones if no size lacks one, and the largest is taken. If there is none, the
 * index is SIZE_MAX, and `grows` may hold an obstacle. */
bool example_length(ways_context *ctx, const problem *question, const binding *given,
                    length_parameter *length);
