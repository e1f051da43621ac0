/* A beam search over sets of finished vertices, by the running sum of LOAD_GROWTH^load. A set carries its
 * frontier as a short list, so a move costs what it touches and not the size of the graph. */
#include "count/mates/graph/order.h"

#include "base/table/intern.h"

#include <math.h>
#include <string.h>

/* A wider beam is tried if its work, in neighbours looked at, is below this share of the cost, and the cap.
 * A sweep that could hardly fit gets less, so that it is soon refused. */
static const double SEARCH_SHARE = 0.15, LONGEST_SEARCH = 5e7, HOPELESS_COST = 1e11;
enum { BEAM_GROWTH = 4, WIDEST_BEAM = 1 << 14, MOST_LOAD = 4 * WIDEST_FRONTIER, BEAM_BYTES = 1 << 26 };

typedef struct {
    double cost;
    uint64_t hash, rank_sum; /* of the finished vertices; the sum breaks ties towards one end of the graph */
    uint32_t parent, vertex, load;
} order_move;

typedef struct {
    uint32_t vertex, had;
} frontier_vertex;

typedef struct {
    order_move made;
    uint64_t *finished;
    uint32_t width, unmet; /* every vertex before `unmet` in by_distance is finished */
    uint32_t children;
    frontier_vertex frontier[WIDEST_FRONTIER];
} finished_set;

typedef struct {
    uint32_t parent, vertex;
} order_link;

typedef struct {
    ways_context *ctx;
    const neighbourhood *graph;
    size_t beam, words;
    const uint32_t *forced; /* the one order to try, or NULL */
    double bound, work, powers[MOST_LOAD + 1];
    finished_set *sets, *next;
    uint64_t *bits, **spare_bits;
    size_t spares;
    order_link *links;
    uint32_t *had;      /* for each vertex, of the set in hand */
    uint64_t *tried_in; /* the last visit in which each vertex was tried */
    uint64_t visit;
    LIST(order_move) moves;
    LIST(uint32_t) places;
} order_search;

static bool is_finished(const finished_set *set, uint32_t vertex) {
    return set->finished[vertex / 64] >> vertex % 64 & 1;
}

static void show_frontier(order_search *self, const finished_set *set, bool shown) {
    for (uint32_t k = 0; k < set->width; k++)
        self->had[set->frontier[k].vertex] = shown ? set->frontier[k].had : 0;
}

/* Lists the move that finishes this vertex. Returns true if no other move from the set is worth trying, as
 * this one brings no new vertex to the frontier. */
static bool try_vertex(order_search *self, uint32_t index, uint32_t vertex) {
    const neighbourhood *graph = self->graph;
    const finished_set *set = &self->sets[index];
    if (self->tried_in[vertex] == self->visit || is_finished(set, vertex))
        return false;
    self->tried_in[vertex] = self->visit;
    uint32_t load = set->made.load - vertex_load(self->had[vertex], neighbour_count(graph, vertex)),
             fresh = 0;
    const neighbour *n = neighbours_of(graph, vertex), *end = neighbours_of(graph, vertex + 1);
    self->work += (double)(end - n);
    while (n != end) {
        uint32_t other = n->vertex, had = self->had[other], now = had, degree = neighbour_count(graph, other);
        for (; n != end && n->vertex == other; n++)
            now++;
        if (other == vertex || is_finished(set, other))
            continue;
        load += vertex_load(now, degree) - vertex_load(had, degree);
        fresh += !had && now < degree;
        if (set->width + fresh > WIDEST_FRONTIER)
            return false;
    }
    order_move move = {set->made.cost + self->powers[load],
                       set->made.hash + hash_mix(vertex + 1, 1U << 31),
                       set->made.rank_sum + graph->ranks[vertex],
                       index,
                       vertex,
                       load};
    return move.cost < self->bound && LIST_PUSH(self->ctx, &self->moves, move) && !fresh;
}

static bool try_near_frontier(order_search *self, uint32_t index) {
    const finished_set *set = &self->sets[index];
    for (uint32_t k = 0; k < set->width; k++)
        if (try_vertex(self, index, set->frontier[k].vertex))
            return true;
    for (uint32_t k = 0; k < set->width; k++) {
        const neighbour *n = neighbours_of(self->graph, set->frontier[k].vertex);
        for (; n != neighbours_of(self->graph, set->frontier[k].vertex + 1); n++)
            if (try_vertex(self, index, n->vertex))
                return true;
    }
    return false;
}

static void list_moves(order_search *self, uint32_t level, uint32_t index) {
    const neighbourhood *graph = self->graph;
    finished_set *set = &self->sets[index];
    size_t first = self->moves.count;
    self->visit++;
    show_frontier(self, set, true);
    if (self->forced) {
        try_vertex(self, index, self->forced[level]);
    } else if (!set->width) {
        while (is_finished(set, graph->by_distance[set->unmet]))
            set->unmet++;
        size_t end = MIN(graph->vertices, set->unmet + (index ? 1 : self->beam));
        for (size_t k = set->unmet; k < end && !try_vertex(self, index, graph->by_distance[k]);)
            k++;
    } else if (try_near_frontier(self, index)) {
        self->moves.at[first] = self->moves.at[self->moves.count - 1];
        self->moves.count = first + 1;
    }
    show_frontier(self, set, false);
}

static bool is_better(const order_move *a, const order_move *b) {
    return a->cost != b->cost ? a->cost < b->cost : a->rank_sum < b->rank_sum;
}

/* Keeps the best of the moves that lead to one set. */
static bool merge_moves(order_search *self) {
    size_t room = 4, kept = 0;
    while (room < 2 * self->moves.count)
        room *= 2;
    if (!LIST_RESERVE(self->ctx, &self->places, room))
        return false;
    uint32_t *places = memset(self->places.at, 0, room * sizeof *places);
    order_move *moves = self->moves.at;
    for (size_t k = 0; k < self->moves.count; k++) {
        size_t at = (moves[k].hash >> 20) & (room - 1);
        while (places[at] && moves[places[at] - 1].hash != moves[k].hash)
            at = (at + 1) & (room - 1);
        if (!places[at]) {
            moves[kept++] = moves[k];
            places[at] = (uint32_t)kept;
        } else if (is_better(&moves[k], &moves[places[at] - 1])) {
            moves[places[at] - 1] = moves[k];
        }
    }
    self->moves.count = kept;
    return true;
}

/* Hoare's selection: puts the `wanted` best first. */
static void select_moves(order_move *moves, ptrdiff_t count, ptrdiff_t wanted) {
    for (ptrdiff_t low = 0, high = count - 1; wanted < count && low < high;) {
        order_move pivot = moves[wanted];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (is_better(&moves[left], &pivot))
                left++;
            while (is_better(&pivot, &moves[right]))
                right--;
            if (left <= right) {
                SWAP(moves[left], moves[right]);
                left++;
                right--;
            }
        }
        low = right < wanted ? left : low;
        high = wanted < left ? right : high;
    }
}

/* The last child of a set takes over its bits, so a narrow beam on a large graph copies few of them. */
static void make_move(order_search *self, const order_move *move, finished_set *set) {
    finished_set *parent = &self->sets[move->parent];
    uint32_t vertex = move->vertex, width = 0;
    *set = *parent;
    set->made = *move;
    set->children = 0;
    if (--parent->children) {
        set->finished = memcpy(self->spare_bits[--self->spares], parent->finished, self->words * 8);
        self->work += (double)self->words / 16;
    }
    set->finished[vertex / 64] |= (uint64_t)1 << vertex % 64;
    show_frontier(self, set, true);
    const neighbour *first = neighbours_of(self->graph, vertex),
                    *end = neighbours_of(self->graph, vertex + 1);
    for (const neighbour *n = first; n != end; n++)
        self->had[n->vertex] += !is_finished(set, n->vertex);
    self->had[vertex] = 0;
    for (size_t k = 0; k < parent->width + (size_t)(end - first); k++) {
        uint32_t other = k < parent->width ? parent->frontier[k].vertex : first[k - parent->width].vertex;
        if (vertex_load(self->had[other], neighbour_count(self->graph, other)))
            set->frontier[width++] = (frontier_vertex){other, self->had[other]};
        self->had[other] = 0;
    }
    set->width = width;
}

/* Returns the size of the next level: 0 if every order is too costly, or on a failure. */
static size_t extend(order_search *self, uint32_t level, size_t size) {
    self->moves.count = 0;
    for (uint32_t k = 0; k < size; k++)
        list_moves(self, level, k);
    if (!context_poll(self->ctx, "ordering the vertices", -1) || !merge_moves(self))
        return 0;
    size_t kept = MIN(self->moves.count, self->beam);
    select_moves(self->moves.at, (ptrdiff_t)self->moves.count, (ptrdiff_t)kept);
    for (size_t k = 0; k < kept; k++)
        self->sets[self->moves.at[k].parent].children++;
    for (size_t k = 0; k < size; k++)
        if (!self->sets[k].children)
            self->spare_bits[self->spares++] = self->sets[k].finished;
    for (size_t k = 0; k < kept; k++) {
        const order_move *move = &self->moves.at[k];
        make_move(self, move, &self->next[k]);
        self->links[level * self->beam + k] = (order_link){move->parent, move->vertex};
    }
    SWAP(self->sets, self->next);
    return kept;
}

/* Replaces the order if it finds a better one. */
static bool search(order_search *self, size_t beam, const uint32_t *forced, vertex_order *order) {
    ways_context *ctx = self->ctx;
    uint32_t count = self->graph->vertices;
    self->beam = beam;
    self->forced = forced;
    self->work = 0;
    self->sets = memory_new(ctx, beam, sizeof *self->sets);
    self->next = memory_new(ctx, beam, sizeof *self->next);
    self->bits = memory_new(ctx, beam, self->words * sizeof *self->bits);
    self->spare_bits = memory_new(ctx, beam, sizeof *self->spare_bits);
    self->links = memory_new(ctx, beam * count + 1, sizeof *self->links);
    size_t size = context_ok(ctx);
    if (size) {
        self->sets->finished = self->bits;
        for (self->spares = 0; self->spares + 1 < beam; self->spares++)
            self->spare_bits[self->spares] = self->bits + (self->spares + 1) * self->words;
    }
    uint32_t reached = 0;
    while (size && reached < count)
        size = extend(self, reached++, size);
    self->work *= (double)count / MAX(reached, 1); /* a wider beam may get to the end */
    if (size && self->sets->made.cost < order->cost) {
        order->cost = self->sets->made.cost;
        for (uint32_t level = count, index = 0; level-- > 0; index = self->links[level * beam + index].parent)
            order->vertices[level] = self->links[level * beam + index].vertex;
    }
    self->bound = order->cost;
    MEMORY_FREE_ALL(ctx, self->sets, self->next, self->bits, self->spare_bits, self->links);
    return context_ok(ctx);
}

bool order_vertices(ways_context *ctx, const neighbourhood *graph, vertex_order *order) {
    size_t room = (size_t)graph->vertices + 1;
    order_search self = {ctx,
                         graph,
                         .words = room / 64 + 1,
                         .bound = INFINITY,
                         .had = memory_new(ctx, room, sizeof(uint32_t)),
                         .tried_in = memory_new(ctx, room, sizeof(uint64_t))};
    *order = (vertex_order){memory_new(ctx, room, sizeof(uint32_t)), INFINITY};
    for (size_t k = 0; k <= MOST_LOAD; k++)
        self.powers[k] = k ? self.powers[k - 1] * LOAD_GROWTH : 1;
    uint32_t *by_subtrees = memory_new(ctx, room, sizeof *by_subtrees);
    bool ok = context_ok(ctx) && neighbourhood_list_subtrees(ctx, graph, by_subtrees);
    for (uint32_t k = 0; ok && k < graph->vertices; k++)
        order->vertices[k] = k;
    ok = ok && search(&self, 1, order->vertices, order) && search(&self, 1, graph->by_distance, order) &&
         search(&self, 1, by_subtrees, order) && search(&self, 1, NULL, order);
    for (size_t beam = BEAM_GROWTH; ok && beam <= WIDEST_BEAM; beam *= BEAM_GROWTH) {
        double bytes = (double)beam * (double)(room * (sizeof(order_link) + 1) + 8 * sizeof(finished_set));
        double allowed = order->cost > HOPELESS_COST ? LONGEST_SEARCH / 4
                                                     : fmin(order->cost * SEARCH_SHARE, LONGEST_SEARCH);
        if (self.work * BEAM_GROWTH > allowed || bytes > fmin(BEAM_BYTES, (double)memory_available(ctx) / 2))
            break;
        ok = search(&self, beam, NULL, order);
    }
    MEMORY_FREE_ALL(ctx, by_subtrees, self.had, self.tried_in, self.moves.at, self.places.at);
    return ok;
}
