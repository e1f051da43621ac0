/* The textbook pass over a forest: each vertex has a few states, and takes in its children one by one. Rules
 * on neighbours, degrees and regions are in the states, and the goal is in plain arrays, so neither needs a
 * table for each vertex. The other rules and the weights are factors on the vertices and the edges. */
#pragma once

#include "count/eliminate/rooted/forest.h"

/* NULL if the problem is not of this kind or is better left to the tables, or on a failure; *plan is then
 * still {0}. Otherwise *plan has the factors and the estimates, but no tree of joins. */
rooted_forest *rooted_plan(ways_context *ctx, const problem *question, const measure *how, schedule *plan);
void rooted_free(rooted_forest *self);

/* As pass_run, but it keeps only the total. */
bool rooted_run(const rooted_forest *self, ring numbers, table_pass *pass);
