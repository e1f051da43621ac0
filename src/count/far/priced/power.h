/* Many turns at once, by squaring the dense matrix of one turn. */
#pragma once

#include "count/far/priced/sparse.h"

/* Takes the state through so many turns. No cost on the way may pass MOST_COST. */
bool power_advance(priced_steps *turn, int64_t turns, worths *state);

double power_seconds(const semiring *ring, size_t states, size_t entries, int64_t turns);
