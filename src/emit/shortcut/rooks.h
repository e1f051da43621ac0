/* Sequences without repeats, with few places (i, x[i]) or few pairs of neighbours that are barred or counted.
 */
#pragma once

#include "emit/shortcut/read/summation.h"

/* Covers the rules that are left and writes the program, or returns false with nothing written. */
bool rooks_write(summation *sum);
