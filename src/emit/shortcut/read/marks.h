/* Shows that the rules on a sequence without repeats are broken only at a few symbols for each cell. */
#pragma once

#include "emit/shortcut/read/survey.h"

enum { MOST_MARKS = 3 };

/* The symbols at which a cell's place may be marked. Starts as {.of = of}. */
typedef struct {
    survey *of;
    const lowered *cell;
    affine at[MOST_MARKS];
    bool wraps[MOST_MARKS]; /* it is only known modulo the number of symbols */
    size_t count;
    bool more;    /* there are a few others */
    bool inexact; /* not all of these need be marked */
} marks;

/* For claims that each read one cell. Without `more`, each cell and each symbol has two marks at most. */
bool marks_of_places(marks *found, const claim *claims, size_t count);

/* Whether the claims mark just the neighbours that rise by 1, or those that fall by 1; or both, and then the
 * count is 2. */
bool marks_of_neighbours(marks *found, const claim *claims, size_t count);
