/* The border of a sweep: the vertices that some filled cell and some later cell both bear on. With `choose` a
 * cell bears on the ends of its edges. Else it is a vertex, and bears on itself and its earlier neighbours.
 */
#pragma once

#include "compile/order.h"

typedef struct {
    cell at;             /* a graph's vertex is a row */
    bool enters, leaves; /* no earlier cell bears on it; no later one does */
} border_vertex;

/* Two vertices that the cell may join, by their places in the border. */
typedef struct {
    uint32_t ends[2];
    uint32_t bit; /* with `choose`, the edge's bit in the cell's symbol */
} border_pair;

/* The caller fills in the first part, and zeroes the rest. */
typedef struct {
    ways_context *ctx;
    const problem *question;
    const order *sweep;
    attack_list leaps; /* of a board: from a vertex to the other cells that may bear on it */

    /* At the cell that was visited last. Those that stay keep their order at the next. */
    LIST(border_vertex) vertices;
    LIST(border_pair) pairs;

    cell_list reached;
    /* Of a graph: each vertex's last line, and all of them by their first, which is in the high half. */
    uint32_t *last_lines;
    uint64_t *arrivals;
    size_t arrived;
    int64_t next_line;
} sweep_border;

/* Cells may be visited in any order, but a graph's are quickest in the sweep's. */
bool border_visit(sweep_border *self, position at);
void border_free(sweep_border *self);
