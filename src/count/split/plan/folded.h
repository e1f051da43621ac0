/* Half the states, where the rules mirror from left to right.
 *
 * The LEFT side is then the cells near both edges, and the RIGHT side the inner ones, so the mirror takes
 * each side to itself. A state and its image have the same count. So each axis holds only one of a value and
 * its image, and the middle gains a twist, which says that the outer value is to be flipped. Seen from the
 * inner side, that is the state whose middle and inner value are flipped. The passes need know nothing of
 * this. A palindrome is a value that is its own image; its counts are held with and without the twist. */
#pragma once

#include "count/split/plan/stencil.h"

/* As half_explore. */
bool folded_explore(frontier *front, const stencil *rules, uint32_t kind, part side, half_dag *dag);

bool folded_is_palindrome(const frontier *front, const stencil *rules, part side, uint32_t number);
bool folded_is_twisted(const frontier *front, const stencil *rules, uint32_t middle);

/* How many bits the middle has for each line. */
size_t folded_middle_bits(const stencil *rules);
