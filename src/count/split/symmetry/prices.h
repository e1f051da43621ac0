/* Whether scores and weights keep the symmetries that the rules have. */
#pragma once

#include "count/split/plan/frontier.h"

/* Whether the price of every move that has been listed is that of its symbol or tile alone, wherever it lies,
 * and no price is kept back for the end. `count(K)`, `2^sum(x)` and `weight 3 if x[i, j] == K else 1` are
 * such. True without prices. */
bool prices_ignore_position(const frontier *front);
