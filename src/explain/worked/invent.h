/* Makes up a small input array of any kind. */
#pragma once

#include "lang/binding.h"

/* Sets values[index], whose sizes have their values; the caller releases its array, also after a failure.
 * With `plain`, about half of the items are alike, as most cells of a real map are. */
void invent_array(ways_context *ctx, const model *parsed, binding *values, size_t index, uint64_t seed,
                  bool plain);
