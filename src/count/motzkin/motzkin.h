/* The method for paths between two cells on the border, and for cycles, on a flat board with no other rules.
 * Strands cannot cross there, so a state is a Motzkin word, which is its own index. Iwashita, Nakazawa,
 * Kawahara, Uno and Minato count so in "Efficient computation of the number of paths in a grid graph with
 * minimal perfect hash functions" (2013). An arc round the outside closes a path to a cycle, which is why its
 * ends must be on the border.
 *
 * A word such as (.(.)) is kept as its pattern, 101011, and its linking, (()). With `cycles`, only the
 * pattern matters. A pass takes a window of up to five vertices in a row, through the kernels of the split
 * frontier. A byte for each pattern tells whether anything leads to it, which skips most of the first rows,
 * and in a spanning count the patterns that the colours of a chessboard rule out.
 *
 * If a flip from top to bottom or a half turn keeps the blocked cells and swaps the path's ends, the sweep
 * stops in the middle and joins that half to itself. Two linkings of one pattern fit if they make a single
 * cycle. An odd number of rows needs a second copy of the counts; without room for it, the whole board is
 * swept.
 *
 * The parity of every degree is known, so the edges outside a spanning forest decide the rest. A full board
 * of r by c cells thus has at most 2^((r-1)(c-1)) outcomes, which bounds an exact count. */
#pragma once

#include "count/method.h"

/* Unless the method is forced, its plan applies only where no other is likely to be faster. */
bool motzkin_plan(count_attempt *attempt);
count_ending motzkin_run(count_attempt *attempt, measured *found);
void motzkin_release(count_attempt *attempt);
