/* Half the sweep, where the rules mirror from the first line to the last.
 *
 * Cut the board across. An outcome is a near part and a far part that agree on what they share: the symbols
 * of as many lines as a rule reaches over, or the tiles that cross the cut. A far part, turned over, is a
 * near part too. So one sweep to the middle counts both, if its last lines mark what is shared in the states.
 */
#pragma once

#include "count/split/plan/schedule.h"

/* Starts as {0}, and the caller frees its lists. */
typedef struct {
    int64_t fork;                    /* the first line after the trunk */
    word_list near_kinds, far_kinds; /* the lines from there to each end */
    bool unmarked;                   /* the states show what is shared, so the trunk's are the far end's */
} mirror;

typedef enum { FOLD_NEVER, FOLD_IF_IT_PAYS, FOLD_ALWAYS } folding;

/* Proves the symmetry and gives the states a record, so it comes before any pass is made. False without a
 * failure if there is no proof. Either way it may fold the planner (folded.h), by the other mirror. */
bool mirror_find(pass_planner *planner, folding folds, mirror *found);

/* Adds both ends to a schedule whose trunk leaves this layout. False without a failure if the marks make too
 * many states, or if the prices do not mirror; the planner can still go on. */
bool mirror_add_ends(pass_planner *planner, const mirror *found, const layout *shape,
                     pass_schedule *schedule);
