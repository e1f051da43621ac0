/* The order in which a sweep visits the cells of a graph, when it must remember what hangs together. */
#pragma once

#include "lang/problem.h"

static inline bool visits_are_searched(const problem *question) {
    const model *parsed = question->model;
    return parsed->on_graph && parsed->connects && !parsed->reads_in_order && question->rows > 0;
}

/* Sets `visits` to the cells, from 0, unless the problem keeps its own order. It is the same on every
 * machine.
 */
bool visits_search(ways_context *ctx, const problem *question, word_list *visits);
