/* Whether two parts of a model are written alike. */
#pragma once

#include "lower/lowered.h"

/* Either may be NULL. */
bool lowered_same(const lowered *a, const lowered *b);

/* False if either is nowhere. */
bool texts_same(span a, span b);
