/* The edges in the order of the sweep, and the slot that each vertex has in a state while it is on the
 * frontier.
 *
 * A path with a free end gets one more vertex, the apex, with an edge to every other. A path from P is then a
 * path from P to the apex, and any path is a cycle through it. */
#pragma once

#include "count/mates/graph/order.h"

/* Besides the frontier: the vertex in hand, a neighbour with no other edge, and the apex or two ends. */
enum { STATE_SLOTS = WIDEST_FRONTIER + 4 };

typedef struct {
    uint32_t parting; /* vertices leave the frontier in the order of these numbers */
    uint8_t slot;
    uint8_t edges_left; /* after this one; 2 stands for more too, and for one that may be a loop */
    bool enters, required, terminal;
} edge_end;

typedef struct {
    const priced_edge *edge;
    edge_end ends[2]; /* the first leaves no later than the second */
    bool may_close;   /* no required vertex is still to be met */
} course_edge;

/* Starts as {0}. */
typedef struct {
    const edge_task *task;
    edge_shape shape; /* with the apex */
    LIST(course_edge) edges;
    uint32_t slots, most_load;
    size_t last_widest; /* the last edge after which the load is within a tenth of the most */
    bool starts_whole;  /* the empty set has the shape, and nothing is left to find out */
} edge_course;

/* The order's cost is finite. The two ends of SHAPE_JOINED have slots 0 and 1 throughout. */
bool course_make(ways_context *ctx, const edge_task *task, const neighbourhood *graph, const uint32_t *order,
                 edge_course *course);

/* A hash of all that a sweep along it reads, so it also covers the order of the vertices. */
uint64_t course_fingerprint(const edge_course *course);
