/* The lessons whose recurrence is a listing, with the input left symbolic, and a worksheet for its table.
 * Those that return false have said nothing, as the model is not of their kind. */
#pragma once

#include "count/solve/solve.h"
#include "explain/lesson.h"

/* Routes with rules, weights or a goal, in any direction or along a graph. */
void lesson_of_routes(lesson *told, const solve_options *wanted);

/* Tables that are joined and summed out: the DP on a tree, and its like on any graph. */
bool lesson_of_tables(lesson *told);

/* A sequence or a board, by the named parts of its state. */
bool lesson_of_scheme(lesson *told);

/* Any other sequence, board or set of edges, cell by cell. */
void lesson_of_frontier(lesson *told);

/* `up to`, and `observe`. */
void lesson_of_classes(lesson *told);
void lesson_of_observations(lesson *told);
