/* Names sets of nodes by the last lines that lead to them, where it can prove that those determine the set.
 */
#pragma once

#include "explain/states/labels.h"

typedef struct {
    const line_trellis *lines; /* complete */
    const uint32_t *block;     /* for each node; NO_ID to leave it out */
    size_t count;
    state_words *words; /* to be set for each block that has a node: its name and meaning */
} partition;

/* "the last cell is 2 or 3". False, without a failure, unless each way to fill a line leads to one block. */
bool suffix_by_last_line(const partition *blocks);

/* "the last two cells are 01 or 11", in the same way. */
bool suffix_by_last_two(const partition *blocks);

/* "it ends with 011", as in the automaton of Aho and Corasick: each block has one shortest way in, and the
 * longest of them that ends the lines so far gives the block. False, without a failure, if that is not so. */
bool suffix_by_longest_end(const partition *blocks);
