/* The outcomes of a model in which several may count as one. */
#pragma once

#include "outcome/space.h"

/* As space_new. With `up to`, it checks the symmetry, lists the first outcome of each class, and refuses
 * ranks and samples. With `observe` it refuses at once. */
space *classes_space_new(ways_context *ctx, const problem *question);
