#include "count/eliminate/order/greedy.h"

enum { QUEUES = 256, QUEUE_STEP = BIT / 4, POLL_EVERY = 1 << 12, SCANNED = 16 };

typedef struct {
    uint32_t to, next;
} list_link;

typedef struct {
    uint64_t bits;     /* of its neighbours that are left */
    uint32_t own_bits; /* of its own values */
    uint32_t degree;
    uint32_t links, listed;  /* its list, which also holds neighbours that are gone, and that list's length */
    uint32_t queue, arrival; /* where it last joined a queue; its other places there are stale */
    bool gone;
} vertex;

typedef struct {
    ways_context *ctx;
    bool shallow;
    vertex *vertices;
    LIST(list_link) links; /* the first is never used, so 0 ends a list */
    intern_table pairs;    /* the neighbours that both have lists too long to scan */
    word_list queues[QUEUES];
    size_t served[QUEUES], lowest;
} degree_search;

static bool note_pair(degree_search *self, uint32_t a, uint32_t b) {
    return intern_add(self->ctx, &self->pairs, (uint32_t[]){MIN(a, b), MAX(a, b)}, 2) != NO_ID;
}

static bool are_joined(const degree_search *self, uint32_t a, uint32_t b) {
    if (self->vertices[a].listed > self->vertices[b].listed)
        SWAP(a, b);
    if (self->vertices[a].listed > SCANNED)
        return intern_find(&self->pairs, (uint32_t[]){MIN(a, b), MAX(a, b)}, 2) != NO_ID;
    uint32_t at = self->vertices[a].links;
    while (at && self->links.at[at].to != b)
        at = self->links.at[at].next;
    return at != 0;
}

static bool add_link(degree_search *self, uint32_t from, uint32_t to) {
    vertex *own = &self->vertices[from];
    if (!LIST_PUSH(self->ctx, &self->links, (list_link){to, own->links}))
        return false;
    own->links = (uint32_t)self->links.count - 1;
    own->bits += self->vertices[to].own_bits;
    own->degree++;
    if (++own->listed <= SCANNED)
        return true;
    for (uint32_t at = own->links; at; at = own->listed == SCANNED + 1 ? self->links.at[at].next : 0) {
        const vertex *other = &self->vertices[self->links.at[at].to];
        if (other->listed > SCANNED && !other->gone && !note_pair(self, from, self->links.at[at].to))
            return false;
    }
    return true;
}

static bool join_all(degree_search *self, variable_span clique) {
    for (size_t k = 1; k < clique.count; k++)
        for (size_t j = 0; j < k; j++)
            if (!are_joined(self, clique.at[j], clique.at[k]) &&
                !(add_link(self, clique.at[j], clique.at[k]) && add_link(self, clique.at[k], clique.at[j])))
                return false;
    return true;
}

static bool enqueue(degree_search *self, uint32_t variable) {
    vertex *own = &self->vertices[variable];
    own->queue = self->shallow && own->degree <= 2 ? 0 : (uint32_t)MIN(own->bits / QUEUE_STEP, QUEUES - 1);
    own->arrival = (uint32_t)self->queues[own->queue].count;
    self->lowest = MIN(self->lowest, own->queue);
    return LIST_PUSH(self->ctx, &self->queues[own->queue], variable);
}

/* The newest is taken first, which keeps the work in the cache, unless the tree is to be shallow. */
static uint32_t dequeue(degree_search *self) {
    for (;; self->lowest++) {
        word_list *queue = &self->queues[self->lowest];
        for (size_t *served = &self->served[self->lowest]; *served < queue->count;) {
            size_t at = self->shallow ? (*served)++ : --queue->count;
            const vertex *own = &self->vertices[queue->at[at]];
            if (own->queue == self->lowest && own->arrival == at)
                return queue->at[at];
        }
    }
}

static bool take_out(degree_search *self, vertex *own) {
    uint32_t neighbours[WIDEST];
    size_t count = 0;
    own->gone = true;
    for (uint32_t at = own->links; at; at = self->links.at[at].next) {
        vertex *other = &self->vertices[self->links.at[at].to];
        if (other->gone)
            continue;
        neighbours[count++] = self->links.at[at].to;
        other->bits -= own->own_bits;
        other->degree--;
    }
    bool ok = join_all(self, (variable_span){neighbours, count});
    for (size_t k = 0; ok && k < count; k++)
        ok = enqueue(self, neighbours[k]);
    return ok;
}

bool order_by_degree(ways_context *ctx, const hypergraph *graph, bool shallow, word_list *order) {
    size_t count = graph->sizes.count;
    degree_search self = {ctx, shallow, .vertices = memory_new(ctx, count + 1, sizeof(vertex))};
    bool ok =
        self.vertices && LIST_PUSH(ctx, &self.links, (list_link){0}) && LIST_RESERVE(ctx, order, count + 1);
    for (size_t k = 0; ok && k < count; k++)
        self.vertices[k].own_bits = size_in_bits(graph->sizes.at[k]);
    for (size_t k = 0; ok && k < graph->ends.count; k++)
        ok = join_all(&self, hypergraph_scope(graph, k));
    for (uint32_t k = 0; ok && k < count; k++)
        ok = enqueue(&self, k);
    for (order->count = 0; ok && order->count < count;) {
        uint32_t next = dequeue(&self);
        if (self.vertices[next].degree >= WIDEST)
            break;
        order->at[order->count++] = next;
        ok = take_out(&self, &self.vertices[next]) &&
             (order->count % POLL_EVERY || context_poll(ctx, "ordering the cells", -1));
    }
    for (size_t k = 0; k < QUEUES; k++)
        LIST_FREE(ctx, &self.queues[k]);
    intern_free(ctx, &self.pairs);
    MEMORY_FREE_ALL(ctx, self.links.at, self.vertices);
    return ok;
}

typedef struct {
    const hypergraph *graph;
    uint32_t *starts, *scopes; /* those of each variable */
    uint32_t *visits;          /* the last search that met each variable */
    uint32_t search;
} breadth_search;

/* Lists the variables that `start` is connected with, and returns how many. */
static size_t spread_from(breadth_search *self, uint32_t start, uint32_t *found, size_t *width) {
    size_t count = 1;
    found[0] = start;
    self->visits[start] = ++self->search;
    *width = 0;
    for (size_t done = 0; done < count; done++) {
        for (size_t k = self->starts[found[done]]; k < self->starts[found[done] + 1]; k++) {
            variable_span members = hypergraph_scope(self->graph, self->scopes[k]);
            for (size_t j = 0; j < members.count; j++) {
                if (self->visits[members.at[j]] != self->search)
                    found[count++] = members.at[j];
                self->visits[members.at[j]] = self->search;
            }
        }
        *width = MAX(*width, count - done - 1);
    }
    return count;
}

static void index_scopes(breadth_search *self) {
    const hypergraph *graph = self->graph;
    for (size_t k = 0; k < graph->members.count; k++)
        self->starts[graph->members.at[k] + 2]++;
    for (size_t k = 0; k < graph->sizes.count; k++)
        self->starts[k + 2] += self->starts[k + 1];
    for (uint32_t k = 0; k < graph->ends.count; k++) {
        variable_span members = hypergraph_scope(graph, k);
        for (size_t j = 0; j < members.count; j++)
            self->scopes[self->starts[members.at[j] + 1]++] = k;
    }
}

bool order_by_breadth(ways_context *ctx, const hypergraph *graph, word_list *order, size_t *width) {
    enum { SEARCHES = 4 };
    size_t count = graph->sizes.count;
    breadth_search self = {graph, memory_new(ctx, count + 2, sizeof(uint32_t)),
                           memory_new(ctx, graph->members.count + 1, sizeof(uint32_t)),
                           memory_new(ctx, count + 1, sizeof(uint32_t)), 0};
    bool ok = self.starts && self.scopes && self.visits && LIST_RESERVE(ctx, order, count + 1);
    if (ok)
        index_scopes(&self);
    *width = order->count = 0;
    for (uint32_t first = 0; ok && first < count; first++) {
        if (self.visits[first])
            continue;
        uint32_t *found = order->at + order->count, start = first, best = first;
        size_t narrowest = SIZE_MAX, own;
        for (int k = 0; k < SEARCHES; k++) { /* each sets out from where the last one ended */
            uint32_t end = found[spread_from(&self, start, found, &own) - 1];
            best = own < narrowest ? start : best;
            narrowest = MIN(narrowest, own);
            start = end;
        }
        order->count += spread_from(&self, best, found, &own);
        *width = MAX(*width, own);
    }
    MEMORY_FREE_ALL(ctx, self.starts, self.scopes, self.visits);
    return ok;
}
