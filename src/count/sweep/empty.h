/* A problem without cells has no machine, and one candidate for an outcome, which is evaluated directly. */
#pragma once

#include "measure/measure.h"

bool measure_empty(ways_context *ctx, const problem *question, const measure *how, measured *found);
