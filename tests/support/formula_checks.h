/* Formulas in `n` of models that have no other parameter without a default. */
#pragma once

#include "count/series/formula.h"
#include "support/sample_problem.h"

formula *formula_in_n(ways_context *ctx, const model *parsed);

/* Fails the test if the problem is refused. The model need not have an `n`. */
problem *problem_at_n(ways_context *ctx, const model *parsed, int64_t n);

/* The first coefficients of the generating function. The caller frees them. */
integers formula_series(ways_context *ctx, const formula *found, size_t count);
