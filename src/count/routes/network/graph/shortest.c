/* Dijkstra's method on the arcs of a network. */
#include "count/routes/network/graph/heap.h"
#include "count/routes/network/graph/network.h"

enum { NODES_BETWEEN_POLLS = 1 << 16 };

/* A distance is kept as its complement, so that 0 stands for a node that is not reached. One of 2^63 is too
 * far. */
static const uint64_t TOO_FAR = (uint64_t)1 << 63;

static uint64_t distance_along(const network *self, uint64_t distance, size_t arc) {
    return MIN(distance + (uint64_t)network_cost(self, arc), TOO_FAR);
}

/* Gives the distance of the nearest end, or UINT64_MAX. With `settles_ties`, it is right for all nodes as
 * near. */
static uint64_t find_distances(const network *self, bool settles_ties, uint64_t *complements) {
    radix_heap heap = {.ctx = self->ctx};
    uint64_t nearest = UINT64_MAX;
    waiting_node top = {0, self->source};
    complements[self->source] = UINT64_MAX;
    size_t taken = 0;
    do {
        if (top.distance != ~complements[top.node])
            continue;
        if (network_is_end(self, top.node))
            nearest = MIN(nearest, top.distance);
        if (top.distance > nearest || (top.distance == nearest && !settles_ties) ||
            (++taken % NODES_BETWEEN_POLLS == 0 && !context_poll(self->ctx, "finding the best", -1)))
            break;
        for (uint32_t arc = self->first_arcs.at[top.node]; arc < self->first_arcs.at[top.node + 1]; arc++) {
            waiting_node next = {distance_along(self, top.distance, arc), self->targets.at[arc]};
            if (next.node != NO_ID && ~next.distance > complements[next.node]) {
                complements[next.node] = ~next.distance;
                heap_push(&heap, next);
            }
        }
    } while (heap_pop(&heap, &top));
    heap_free(&heap);
    return nearest;
}

bool network_shortest(network *self, bool tightens, int128 *least) {
    uint64_t *complements = memory_new(self->ctx, (size_t)self->source + 1, sizeof *complements);
    if (!complements)
        return false;
    uint64_t nearest = find_distances(self, tightens, complements);
    *least = nearest == UINT64_MAX ? -1 : (int128)nearest;
    for (uint32_t node = 0, arc = 0; tightens && node <= self->source; node++) {
        uint64_t own = ~complements[node];
        if (own != nearest)
            self->marks[node] &= (uint8_t)~MARK_END;
        for (; arc < self->first_arcs.at[node + 1]; arc++) {
            uint32_t *to = &self->targets.at[arc];
            if (*to != NO_ID &&
                (!complements[node] || own > nearest || distance_along(self, own, arc) != ~complements[*to]))
                *to = NO_ID;
        }
    }
    memory_free(self->ctx, complements);
    return context_ok(self->ctx) &&
           (nearest != TOO_FAR ||
            problem_fail(self->ctx, self->question, FAULT_OVERFLOW, self->question->model->goal.expression));
}

bool network_straighten(network *self) {
    size_t nodes = (size_t)self->source + 1, count = 1;
    uint32_t *queue = memory_new(self->ctx, 2 * nodes, sizeof *queue);
    if (!queue)
        return false;
    uint32_t *levels = queue + nodes;
    queue[0] = self->source;
    for (size_t k = 0; k < count; k++)
        for (uint32_t arc = self->first_arcs.at[queue[k]]; arc < self->first_arcs.at[queue[k] + 1]; arc++) {
            uint32_t *to = &self->targets.at[arc];
            if (*to != NO_ID && !levels[*to]) {
                levels[*to] = levels[queue[k]] + 1;
                queue[count++] = *to;
            }
            if (*to != NO_ID && levels[*to] <= levels[queue[k]])
                *to = NO_ID;
        }
    memory_free(self->ctx, queue);
    return true;
}
