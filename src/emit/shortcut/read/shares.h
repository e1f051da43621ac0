/* What each of a short list of symbols adds to the one total that the rules see. */
#pragma once

#include "emit/shortcut/read/summation.h"

typedef struct {
    summation sum; /* it comes first */
    int64_t shares[MOST_LISTED],
        top; /* the least share is 0, and their gcd is 1; `top` is 0 until they are known */
    snippet weights[MOST_LISTED];
    snippet walls[2]; /* the least and the greatest height, if there is one */
} share_table;

/* Drops the symbols that no cell may hold, and covers the weights that hang only on a cell's symbol. False if
 * fewer than two symbols are left. */
bool shares_begin(share_table *self, survey *of);

/* Covers a rule that bounds the height after each cell: 2 total - i if there are two shares, and total - i if
 * there are three. False if it is of another kind. */
bool shares_read_walls(share_table *self, claim *one);
