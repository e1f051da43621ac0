/* A recurrence that a whole vector obeys as it is stepped. Once the relation gives the zero vector, it does
 * so after every further step too, so it is proved however many states there are. */
#pragma once

#include "count/chain/step/step.h"

/* `denominator`, as in algebra/recurrence/fit.h, comes as a guess at a factor, or empty for no guess. It
 * becomes the relation, not always the shortest; or empty, if that would take more than about `most_steps`.
 */
bool relation_find(ways_context *ctx, stepper *steps, const vector *start, size_t most_steps,
                   integers *denominator);

/* A fit is worth checking when it has held for this many terms more than those that determine it. */
enum { FIT_MARGIN = 16 };
