/* A map or a graph as nodes and priced arcs. The nodes are the cells in reading order, or the vertices, from
 * 0. One more, the source, has an arc to each start, and the price of a cell is a part of each arc into it.
 */
#pragma once

#include "count/routes/map/view.h"
#include "count/routes/network/read/ending.h"

typedef struct {
    uint32_t from, arc;
} incoming_arc;

typedef struct {
    ways_context *ctx;
    const problem *question;
    route_totals *totals;
    uint32_t source;
    uint8_t *marks;
    word_list first_arcs; /* of each node, and one more */
    word_list targets;    /* NO_ID for an arc that no route may take */
    word_list edges;      /* on a graph, the number of each arc's edge */

    /* By arc. Each is NULL if no arc has one. */
    int64_t *costs;
    term *weights, *moments;
    term *faults;      /* one more than a TERM_FAULT, or 0 */
    int64_t **gains;   /* for each tally; an entry may be TALLY_FAULT */
    term *gain_faults; /* for each tally, the first fault among them, or NO_TERM */

    word_list order;  /* see network_order */
    word_list circle; /* likewise */
    uint32_t *first_incoming;
    incoming_arc *incoming;
} network;

/* arcs.c. With `ordered`, a node's arcs are in the order of their targets, and then of their edges. Close it
 * even after a failure. */
bool network_open(route_totals *totals, bool ordered, network *self);
void network_close(network *self);

/* prices.c. It drops the arcs that the rules forbid. */
bool network_price(network *self);

/* order.c */

/* Sets `circle` to the nodes of one that the source leads to. If there is none, it drops the arcs that lie on
 * no route, and sets `order` to the nodes that do, with each before its targets. */
bool network_order(network *self);

/* Drops the arcs that lie on no route. */
bool network_trim(network *self);

/* Sets `incoming`, by target. It may come to hold arcs that have since been dropped. */
bool network_reverse(network *self);

/* Records the error that shows `circle`, and returns false. */
bool network_fail_circle(const network *self, const char *complaint, const char *hint);

/* shortest.c: no cost is negative. Sets *least to the cost of the cheapest route, or to -1 if there is none.
 * With `tightens`, it leaves only the arcs and ends of such routes. */
bool network_shortest(network *self, bool tightens, int128 *least);

/* Leaves only the arcs that lead further from the source, and so no circle. */
bool network_straighten(network *self);

static inline cell network_cell(const network *self, uint32_t node) {
    uint32_t columns = (uint32_t)self->question->columns;
    return (cell){node / columns + 1, node % columns + 1};
}

static inline bool network_has_steps(const network *self) {
    return self->question->model->steps[0];
}

static inline bool network_is_end(const network *self, uint32_t node) {
    return self->marks[node] & MARK_END;
}

static inline int64_t network_cost(const network *self, size_t arc) {
    return self->costs ? self->costs[arc] : 0;
}
