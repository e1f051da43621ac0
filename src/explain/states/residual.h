/* What is left of the rules in a state, in the model's words. The state lies between two lines. */
#pragma once

#include "explain/states/labels.h"

uint32_t residual_value(const line_trellis *lines, uint32_t node, size_t field);

/* Whether the field asks only about cells near by: it has no total and no pattern. */
bool residual_is_local(const line_trellis *lines, uint32_t node, size_t field);

/* "the next cell is not 1 or 2", "3 more cells must be lion"; NULL if it asks nothing. It says nothing of how
 * far a pattern has got. */
const char *residual_words(const line_trellis *lines, uint32_t node, size_t field);

/* The same for all the FIELD_CELLS that are not silent, with cells that allow the same symbols told together.
 */
void residual_of_cells(const line_trellis *lines, uint32_t node, const bool *silent, phrase_list *clauses);

/* Sets `readers` to a pair for each pattern that is still being read: its feed, and its automaton's state.
 */
bool residual_readers(const line_trellis *lines, uint32_t node, word_list *readers);
