/* The motions that `up to` names: turns and mirror images of the board, each followed by any shift round its
 * seams. A sequence is a board of one column. */
#pragma once

#include "base/modular.h"
#include "lower/lowered.h"

/* Applied in this order. Shifts are below the size of their side. */
typedef struct {
    bool transposes, flips[AXES];
    int64_t shifts[AXES];
} motion;

typedef struct {
    const problem *question;
    int64_t sizes[AXES];
    int64_t shifts[AXES]; /* how many there are along each axis: its size, or 1 */
    /* With blocked cells, all the motions that keep them, and then there are no other shifts. Otherwise,
     * those without a shift. The first moves nothing. */
    LIST(motion) listed;
} motion_group;

/* The problem has at least one cell. Free `listed` also after a failure. */
bool motions_find(ways_context *ctx, const problem *question, motion_group *group);

static inline uint64_t motions_count(const motion_group *group) {
    return group->listed.count * (uint64_t)group->shifts[AXIS_ROWS] * (uint64_t)group->shifts[AXIS_COLUMNS];
}

motion motions_at(const motion_group *group, uint64_t index);

/* Motions of which all the others are combinations. False after the last; some may move nothing. */
bool motions_generator(const motion_group *group, size_t index, motion *found);

/* Visits one motion for `times` of them that fix equally many outcomes, when added up over all renamings. */
typedef bool motion_visitor(void *job, motion moved, uint64_t times);
bool motions_visit_classes(const motion_group *group, motion_visitor *visit, void *job);

static inline bool motion_is_still(motion moved) {
    return !moved.transposes && !moved.flips[AXIS_ROWS] && !moved.flips[AXIS_COLUMNS] &&
           !moved.shifts[AXIS_ROWS] && !moved.shifts[AXIS_COLUMNS];
}

/* Where a cell goes. Cells are numbered row by row, from 0. */
size_t motion_apply(const motion_group *group, motion moved, size_t index);

/* With `choose`: where the leap of this bit leads from a cell. False if that is off the board. */
bool link_target(const problem *question, cell from, uint32_t bit, cell *to);

/* Moves the edge that this bit of the cell *index stands for. Returns its new bit and sets its new cell; or
 * returns NO_ID if the board has no edge there. */
uint32_t motion_apply_to_edge(const motion_group *group, motion moved, size_t *index, uint32_t bit);

/* How many times it must be repeated to come back; the length of each of its orbits divides this. */
int64_t motion_order(const motion_group *group, motion moved);

/* Visits each length that its orbits of cells have, with their number. No cell is blocked, and the cost does
 * not grow with the board. */
typedef bool orbit_visitor(void *job, int64_t length, uint128 count);
bool motion_visit_orbits(ways_context *ctx, const motion_group *group, motion moved, orbit_visitor *visit,
                         void *job);
