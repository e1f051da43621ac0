/* The one total that the rules or an averaged goal read, in a sum of weights. Each state has an array of
 * weights over it. The totals are numbered from one end of their range, in the largest stride that serves. */
#pragma once

#include "count/lanes/stages.h"

/* Starts as {0}. */
typedef struct {
    int64_t stride;
    bool falls;            /* the number 0 is the largest total, else the least */
    bool rejects;          /* the rules reject some total */
    bool selects;          /* every total that they accept is worth 0 or 1 */
    LIST(int64_t) endings; /* what each is worth, or COLUMN_MISSING; the last stands for all later ones too */
} tally_layout;

/* Walks through all the stages. False if the total may fault or has too many values, or on a failure. The
 * caller frees the endings either way. */
bool tally_lay_out(stages *walk, tally_layout *found);

/* Gives each edge's transition its gain, in the layout's numbers. Window w adds gains[w * spacing]. */
void tally_set_gains(const tally_layout *layout, const stage *own, const int64_t *gains, size_t spacing,
                     transition *batch);
