/* A network unrolled, so that it has no circle and a route's state tells how it would end. A stop is a node;
 * or with `steps`, a node after so many moves. Its states are the values that the tallies have there. Each
 * state has a slot for each arc of the node, which holds the state that the arc leads to. */
#pragma once

#include "count/routes/network/graph/network.h"

typedef struct {
    uint32_t node, first_state, states;
    size_t first_slot;
} route_stop;

typedef struct {
    network *net;
    size_t stop_count;      /* slots lead only to later stops; the first, if there is any, is the source */
    LIST(route_stop) stops; /* empty if each node is a stop with one state, of the same number */
    size_t states;
    uint32_t *slots; /* or NO_ID */
    word_list ends;  /* by state: one more than its place in `endings`, or 0 if no route ends there */
    LIST(route_ending) endings;
    word_list own_slots; /* unless `slots` are the network's targets */
} unrolled;

/* The network has been ordered, and has no circle unless the model has `steps`. A fault that an accepted
 * route meets is an error. Close it even after a failure. */
bool unrolled_open(network *net, unrolled *self);
void unrolled_close(unrolled *self);

/* Sets *least to the cost of the cheapest route, if there is any. With `tightens`, only such routes are left.
 */
bool unrolled_cheapest(unrolled *self, bool tightens, bool *reached, int128 *least);

static inline route_stop stop_at(const unrolled *self, size_t index) {
    if (self->stops.count)
        return self->stops.at[index];
    uint32_t node = self->net->order.at[index];
    return (route_stop){node, node, 1, self->net->first_arcs.at[node]};
}

static inline uint32_t stop_first_arc(const unrolled *self, const route_stop *stop) {
    return self->net->first_arcs.at[stop->node];
}

static inline uint32_t stop_degree(const unrolled *self, const route_stop *stop) {
    return self->net->first_arcs.at[stop->node + 1] - stop_first_arc(self, stop);
}

static inline uint32_t *stop_slots(const unrolled *self, const route_stop *stop, uint32_t state) {
    return self->slots + stop->first_slot + (size_t)(state - stop->first_state) * stop_degree(self, stop);
}
