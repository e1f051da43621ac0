/* A Motzkin word without its blanks is a linking: a way to pair 2k points on a circle by k strands that do
 * not cross. The linkings of k strands are numbered, and these tables tell what happens at their first
 * points. */
#pragma once

#include "base/table/intern.h"
#include "count/motzkin/board.h"

enum { MOST_STRANDS = WIDEST_BOARD / 2 + 1 };

/* Without strands there are two linkings, as the one cycle may be still to come or closed. */
enum { LINKING_UNBEGUN, LINKING_CLOSED };

/* Each table gives a linking for each linking of k strands, or NO_ID. */
typedef struct {
    uint32_t count;
    uint32_t *turned, *turned_back; /* the first point becomes the last; the last becomes the first */
    uint32_t *joined;               /* the first two points are joined, which leaves k - 1 strands */
    uint32_t *begun;                /* a new strand links two new first points */
    uint32_t *reversed;             /* the points are in the opposite order */
} link_level;

typedef struct {
    bool any_cycles; /* so that it does not matter what is linked to what, and each level has one linking */
    link_level levels[MOST_STRANDS + 1];
    arena pool;
} link_tables;

uint32_t links_count(bool any_cycles, int strands);

/* Free them also after a failure. */
bool links_build(ways_context *ctx, link_tables *links, bool any_cycles, int most_strands);
void links_free(ways_context *ctx, link_tables *links);
