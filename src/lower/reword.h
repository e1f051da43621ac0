/* Other wordings of a model, with the same outcomes, in which a parameter may be seen to only stretch it. */
#pragma once

#include "lang/problem.h"

/* Wordings are numbered from 0. There are none if nothing in the rules can be said otherwise. */
size_t wording_count(const problem *question, size_t parameter_index);

/* The model has the same parameters and text. `question` may have any value for the parameter, and the
 * symbols do not depend on that. The caller frees the model. */
model *model_reworded(ways_context *ctx, const problem *question, size_t parameter_index, size_t wording);
