/* Which arcs lie on a route, and in what order the nodes can be taken. */
#include "count/routes/network/graph/network.h"

#include <inttypes.h>

enum { UNSEEN, OPEN, DEAD, LIVE };
enum { MOST_SHOWN = 12, FORESIGHT = 4 };

typedef struct {
    uint32_t node, arc; /* the next one to follow */
    bool live;
} search_level;

typedef LIST(search_level) search_stack;

static bool note_circle(network *self, const search_stack *stack, uint32_t first) {
    size_t start = stack->count - 1;
    while (stack->at[start].node != first)
        start--;
    for (; start < stack->count; start++)
        if (!LIST_PUSH(self->ctx, &self->circle, stack->at[start].node))
            return false;
    return true;
}

/* Depth first. An arc is looked at again once its target is finished, and the nodes finish in reverse order.
 */
static bool search(network *self, uint8_t *status, search_stack *stack) {
    const uint32_t *first_arcs = self->first_arcs.at;
    uint32_t *targets = self->targets.at;
    search_level top = {self->source, first_arcs[self->source], false};
    for (;;) {
        if (top.arc == first_arcs[top.node + 1]) {
            status[top.node] = top.live ? LIVE : DEAD;
            if (top.live)
                self->order.at[self->order.count++] = top.node;
            if (!stack->count)
                return true;
            top = stack->at[--stack->count];
        }
        uint32_t to = targets[top.arc];
        int known = to == NO_ID ? DEAD : status[to];
        if (known >= DEAD) {
            top.live |= known == LIVE;
            targets[top.arc++] = known == LIVE ? to : NO_ID;
            continue;
        }
        if (!LIST_PUSH(self->ctx, stack, top))
            return false;
        if (known == OPEN)
            return note_circle(self, stack, to);
        status[to] = OPEN;
        /* On a map the search tends to go straight on, often down a column, which the CPU does not foresee.
         */
        uint32_t node_ahead = to + FORESIGHT * (to - top.node),
                 arc_ahead = first_arcs[to] + FORESIGHT * (first_arcs[to] - first_arcs[top.node]);
        __builtin_prefetch(first_arcs + MIN(node_ahead, self->source));
        __builtin_prefetch(status + MIN(node_ahead, self->source));
        __builtin_prefetch(self->marks + MIN(node_ahead, self->source));
        __builtin_prefetch(targets + MIN(arc_ahead, self->targets.count));
        top = (search_level){to, first_arcs[to], network_is_end(self, to)};
    }
}

/* The arcs of a node that is never reached are left, as nothing follows them. */
bool network_order(network *self) {
    size_t nodes = (size_t)self->source + 1;
    uint8_t *status = memory_new(self->ctx, nodes, 1);
    search_stack stack = {0};
    self->order.count = self->circle.count = 0;
    bool ok = status && LIST_RESERVE(self->ctx, &self->order, nodes) && search(self, status, &stack);
    for (size_t k = 0; k < self->order.count / 2; k++)
        SWAP(self->order.at[k], self->order.at[self->order.count - 1 - k]);
    MEMORY_FREE_ALL(self->ctx, status, stack.at);
    return ok && context_poll(self->ctx, "ordering the moves", -1);
}

bool network_reverse(network *self) {
    if (self->incoming)
        return true;
    const uint32_t *targets = self->targets.at;
    uint32_t *first = self->first_incoming = memory_new(self->ctx, (size_t)self->source + 3, sizeof *first);
    if (!first || !(self->incoming = memory_new(self->ctx, self->targets.count, sizeof *self->incoming)))
        return false;
    for (size_t arc = 0; arc < self->targets.count; arc++)
        if (targets[arc] != NO_ID)
            first[targets[arc] + 2]++;
    for (size_t node = 2; node < (size_t)self->source + 3; node++)
        first[node] += first[node - 1];
    for (uint32_t node = 0, arc = 0; node <= self->source; node++)
        for (; arc < self->first_arcs.at[node + 1]; arc++)
            if (targets[arc] != NO_ID)
                self->incoming[first[targets[arc] + 1]++] = (incoming_arc){node, arc};
    return true;
}

enum { REACHED = 1, FINISHES = 2 };

static inline void visit(uint8_t *status, uint32_t node, uint8_t found, uint32_t *queue, size_t *count) {
    if (!(status[node] & found))
        queue[(*count)++] = node;
    status[node] |= found;
}

bool network_trim(network *self) {
    size_t nodes = (size_t)self->source + 1, count = 0;
    uint32_t *queue = memory_new(self->ctx, nodes, sizeof *queue), *targets = self->targets.at;
    uint8_t *status = memory_new(self->ctx, nodes, 1);
    bool ok = queue && status && network_reverse(self);
    if (ok)
        visit(status, self->source, REACHED, queue, &count);
    for (size_t k = 0; k < count; k++)
        for (uint32_t arc = self->first_arcs.at[queue[k]]; arc < self->first_arcs.at[queue[k] + 1]; arc++)
            if (targets[arc] != NO_ID)
                visit(status, targets[arc], REACHED, queue, &count);
    count = 0;
    for (uint32_t node = 0; ok && node < self->source; node++)
        if (network_is_end(self, node))
            visit(status, node, FINISHES, queue, &count);
    for (size_t k = 0; k < count; k++)
        for (uint32_t n = self->first_incoming[queue[k]]; n < self->first_incoming[queue[k] + 1]; n++)
            if (targets[self->incoming[n].arc] != NO_ID)
                visit(status, self->incoming[n].from, FINISHES, queue, &count);
    for (uint32_t node = 0, arc = 0; ok && node < nodes; node++)
        for (; arc < self->first_arcs.at[node + 1]; arc++)
            if (targets[arc] != NO_ID && !(status[node] & REACHED && status[targets[arc]] & FINISHES))
                targets[arc] = NO_ID;
    MEMORY_FREE_ALL(self->ctx, queue, status);
    return ok;
}

bool network_fail_circle(const network *self, const char *complaint, const char *hint) {
    const problem *question = self->question;
    text shown = {.ctx = self->ctx};
    for (size_t k = 0; k <= self->circle.count; k++) {
        if (k >= MOST_SHOWN && k < self->circle.count) {
            text_add(&shown, " ...");
            k = self->circle.count;
        }
        cell at = network_cell(self, self->circle.at[k % self->circle.count]);
        text_add(&shown, " ");
        if (question->model->on_graph)
            problem_write_vertex(question, at.row, &shown);
        else
            text_format(&shown, "(%" PRId64 ",%" PRId64 ")", at.row, at.column);
    }
    message_fail(self->ctx, WAYS_INVALID, question->model->shape,
                 "%s, so there are endlessly many:%.500s\n%s", complaint, text_string(&shown), hint);
    text_free(&shown);
    return false;
}
