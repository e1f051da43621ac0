/* A rank as it is typed: of any length, with `,` or `_` between its digits, or as `1e30` or `2^100-1`. */
#pragma once

#include "algebra/integers.h"
#include "base/message.h"

/* Appends it to the list. */
bool rank_read(ways_context *ctx, const source *typed, integers *ranks);
