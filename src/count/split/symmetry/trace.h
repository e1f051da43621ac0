/* Lines that wrap, counted as closed walks among the states of a stencil.
 *
 * The state after a line depends only on the last few lines. So the outcomes are the walks that end in the
 * state that they began in: the trace of a power of one line's matrix. States that a turn or a flip of the
 * line relates have as many such walks, so one of each class is a start. A whole line is one program, and it
 * runs on sixteen starts at once. Where the matrix is symmetric, a walk to the middle is joined to itself. */
#pragma once

#include "count/method.h"

/* What can be told without the proof. */
bool trace_may_serve(const problem *question, const measure *how, bool by_columns);

/* Lists the states, unless a cell has more than `most`, and then puts their true cost in the plan. False on
 * failure. */
bool trace_estimate(ways_context *ctx, const problem *question, const measure *how, double sweeps,
                    size_t most, count_plan *plan);

/* False without a failure if it does not apply. Sets *halved if the walks went to the middle only. */
bool trace_count(ways_context *ctx, const problem *question, const count_options *options, const measure *how,
                 bool by_columns, bool *halved, mpz_t answer);
