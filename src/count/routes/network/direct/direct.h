/* Passes over a map that build no network. The map has cells and no `steps`, and its routes have this one
 * ending. Each returns false if the problem has another form, if a fault may count, or on a failure. */
#pragma once

#include "count/routes/network/read/ending.h"
#include "measure/measure.h"

/* The least cost, where the moves all lead onwards. */
bool direct_cheapest(route_totals *totals, bool *reached, int128 *least);

/* The same where every move or slide costs the same, is allowed everywhere, and no rule forbids anything. */
bool direct_nearest(route_totals *totals, bool *reached, int128 *least);

/* The same where the moves are fixed, and no price is negative or large. Unless the modulus is EXACT, it also
 * counts the best routes. */
bool direct_lightest(route_totals *totals, uint64_t modulus, bool *reached, int128 *least, uint64_t *count);

/* Residues or floats, where the moves are fixed and lead onwards, and the weights are alike everywhere.
 * A residue may also have whole weights that vary with the cell. */
bool direct_sum(route_totals *totals, route_ending ending, const measure *how, measured *found);
