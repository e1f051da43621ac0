/* A layout says where in memory each state's count lies between two passes.
 *
 * For one middle value, the counts are a matrix with the left values along one axis and the right values
 * along the other. That matrix is a block. Each axis is cut into groups of LANES values, and a block is
 * stored as patches of LANES by LANES counts: one for each left group and right group that occur with its
 * middle. Values that occur with the same middles are put next to each other, so few counts in a patch stand
 * for no state. */
#pragma once

#include "count/split/plan/half.h"
#include "kernel/add.h"

#include <assert.h>

/* A band is the row or column of patches that one group has in one block. `rank` is its place in the block.
 */
typedef struct {
    uint32_t block, rank;
} band;

typedef struct {
    uint32_t value;
    uint32_t middles; /* the number of the set of middles that it occurs with */
} axis_entry;

typedef LIST(axis_entry) entry_list;

/* The values of one side, in their order. */
typedef struct {
    const axis_entry *entries;
    size_t count, groups, band_count;
    uint32_t *group_middles; /* the union of each group's sets */
    uint32_t *first_band;    /* of each group, and one more */
    band *bands;             /* group by group, in the order of the blocks */
} axis;

typedef struct {
    uint32_t middle;
    uint32_t bands[2], bands_before[2]; /* on each side */
    size_t first_patch;
} layout_block;

typedef struct {
    uint32_t id;
    axis sides[2];
    layout_block *blocks; /* by ascending middle */
    size_t block_count, patches;
} layout;

/* Holds each layout once, so equal layouts are the same pointer. Starts as {.ctx = ctx}. */
typedef struct {
    ways_context *ctx;
    intern_table sets; /* sets of middle values, each in ascending order */
    intern_table keys;
    LIST(layout *) made;
    arena pool;
    word_list members;   /* of the set that is being made */
    entry_list sides[2]; /* of the layout that is being made */
} layout_store;

void layout_store_free(layout_store *store);

/* The layout that has only the start state, first in patch 0. NULL on failure. */
const layout *layout_start(layout_store *store);

/* The layout after a pass on this side, whose dag has layout_states() for its inputs. The other side keeps
 * its order. NULL on failure. */
const layout *layout_after(layout_store *store, const layout *before, part side, const half_dag *dag);

/* Lists the states of the side with the middle. */
bool layout_states(const layout_store *store, const layout *shape, part side, half_states *states);

/* Each value's index on the axis, or NO_ID; the array lies in the pool. This side has `values` of them. */
uint32_t *layout_indices(ways_context *ctx, arena *pool, const layout *shape, part side, size_t values);

/* NULL if the group does not meet the middle. */
const band *layout_find_band(const layout *shape, part side, size_t group, uint32_t middle);

/* A pass holds one panel at a time, with a row for each value in each band of its own side. This is the row
 * of a value and a middle. */
static inline uint32_t layout_row(const layout *shape, part side, uint32_t index, uint32_t middle) {
    const band *own = layout_find_band(shape, side, index / LANES, middle);
    assert(own);
    return (shape->blocks[own->block].bands_before[side] + own->rank) * LANES + index % LANES;
}

/* The slot that a row is loaded into. Rows that are added together often lie a power of two apart, and would
 * share a set of the cache; so the bands have gaps between them, of about the golden ratio. */
static inline uint32_t row_slot(size_t row) {
    return (uint32_t)(row + row / LANES * 633 / 1024);
}

static inline size_t layout_patch(const layout_block *block, part side, size_t rank, size_t other_rank) {
    return block->first_patch +
           (side == LEFT ? other_rank * block->bands[LEFT] + rank : rank * block->bands[LEFT] + other_rank);
}

/* How many patches a group of the side has. */
size_t layout_group_patches(const layout *shape, part side, size_t group);

/* Where a state's count lies after a whole line: a patch, and an index among its LANES * LANES numbers. */
typedef struct {
    size_t patch, index;
} count_spot;
