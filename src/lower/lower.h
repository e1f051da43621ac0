/* The second half of model_parse. */
#pragma once

#include "lang/model.h"

/* A failure is left in the context. */
void model_lower(ways_context *ctx, model *parsed);
