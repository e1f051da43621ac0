/* Takes a board of marked places apart, into parts whose rook numbers are easy to find. */
#pragma once

#include "count/permutations/form.h"

/* The places are merged, and lie within the form's cells and symbols. Sets its shortcut and the digits of its
 * total. False if a part is too tangled, or on a failure. */
bool parts_find(ways_context *ctx, const segment_list *marked, permutation_form *form);
