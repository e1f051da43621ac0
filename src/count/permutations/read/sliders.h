/* A board of rooks alone, or of bishops. Each piece takes one line of each of two directions, so the lines of
 * the first are the form's cells, those of the second its symbols, and the free squares its marked places. */
#pragma once

#include "count/permutations/form.h"

/* Whether the read is the number of the pieces. */
bool sliders_counted_by(const problem *question, const lowered *read);

/* Whether the problem may be such a board. It takes no time. */
bool sliders_may_suit(const problem *question);

/* For one that may be. False on a failure, and if the free squares are tangled: a sweep is as good then. */
bool sliders_read(ways_context *ctx, const problem *question, permutation_form *form);
