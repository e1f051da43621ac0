/* Each candidate is an order in which to finish the vertices, and its border is the unfinished neighbours of
 * the finished. Edges are chosen when their first end is finished. Symbols are filled in backwards, since
 * then the same border is the filled cells that have an empty neighbour. */
#include "count/eliminate/order/visits.h"

#include "count/eliminate/order/beam.h"
#include "count/eliminate/order/greedy.h"
#include "count/eliminate/order/tree.h"

#include <stdlib.h>
#include <string.h>

enum { STATES_FOR_A_VERTEX = 3, WIDEST_PRICED = 500 };

typedef struct {
    ways_context *ctx;
    hypergraph graph; /* a scope for each vertex, and then one for each edge that is no loop */
    size_t count;
    word_list tried;
    uint32_t *places, *best_places; /* of each vertex in an order */
    uint32_t *met;
    int32_t *changes;
    double best_cost;
} order_search;

static bool list_scopes(order_search *self, const problem *question) {
    bool ok = true;
    for (uint32_t vertex = 0; ok && vertex < self->count; vertex++)
        ok = LIST_PUSH(self->ctx, &self->graph.sizes, 2) &&
             hypergraph_add(self->ctx, &self->graph, &vertex, 1);
    for (int64_t edge = 1; ok && edge <= problem_edges(question)->rows; edge++) {
        const int64_t *ends = problem_edge_ends(question, edge);
        ok = ends[0] == ends[1] ||
             hypergraph_add(self->ctx, &self->graph,
                            (uint32_t[]){(uint32_t)ends[0] - 1, (uint32_t)ends[1] - 1}, 2);
    }
    return ok;
}

/* Keeps the order that was tried if it is whole, and the cheapest so far. */
static void weigh(order_search *self) {
    if (self->tried.count != self->count)
        return;
    for (uint32_t k = 0; k < self->count; k++)
        self->places[self->tried.at[k]] = self->met[self->tried.at[k]] = k;
    for (size_t k = self->count; k < self->graph.ends.count; k++) {
        const uint32_t *ends = hypergraph_scope(&self->graph, k).at;
        for (size_t side = 0; side < 2; side++)
            self->met[ends[side]] = MIN(self->met[ends[side]], self->places[ends[!side]]);
    }
    memset(self->changes, 0, self->count * sizeof *self->changes);
    for (size_t k = 0; k < self->count; k++) {
        self->changes[self->met[k]]++;
        self->changes[self->places[k]]--;
    }
    double cost = 0, powers[WIDEST_PRICED + 1] = {1};
    for (size_t k = 1; k <= WIDEST_PRICED; k++)
        powers[k] = powers[k - 1] * STATES_FOR_A_VERTEX;
    int64_t width = 0;
    for (size_t k = 0; k < self->count; k++) {
        width += self->changes[k];
        cost += powers[MIN(width, WIDEST_PRICED)];
    }
    if (cost < self->best_cost) {
        self->best_cost = cost;
        SWAP(self->places, self->best_places);
    }
}

/* The vertices as they lie along a shallow tree of joins, which suits graphs that are like trees. */
static bool order_by_leaves(order_search *self) {
    join_tree tree = {0};
    bool found = tree_find(self->ctx, &self->graph, true, &tree) && !isinf(tree.work);
    uint32_t *places = found ? memory_new(self->ctx, 2 * tree.nodes.count, sizeof *places) : NULL;
    self->tried.count = 0;
    if (places) {
        uint32_t *vertex_at = places + tree.nodes.count;
        tree_place_leaves(&tree, places);
        for (uint32_t k = 0; k < self->count; k++)
            vertex_at[places[k]] = k + 1;
        for (size_t k = 0; k < tree.nodes.count; k++)
            if (vertex_at[k])
                self->tried.at[self->tried.count++] = vertex_at[k] - 1;
    }
    memory_free(self->ctx, places);
    tree_free(self->ctx, &tree);
    return context_ok(self->ctx);
}

static bool search(order_search *self, bool backwards) {
    size_t width;
    for (size_t k = 0; k < self->count; k++)
        self->tried.at[self->tried.count++] = (uint32_t)(backwards ? self->count - 1 - k : k);
    weigh(self);
    if (!order_by_leaves(self))
        return false;
    weigh(self);
    self->tried.count = 0;
    if (!order_by_breadth(self->ctx, &self->graph, &self->tried, &width))
        return false;
    weigh(self);
    /* A sweep of fewer states is over sooner than the search. */
    if (self->count > MOST_SWEPT_VARIABLES || self->best_cost < 64 * (double)self->count)
        return true;
    if (!order_by_beam(self->ctx, &self->graph, &self->tried))
        return false;
    weigh(self);
    return true;
}

typedef struct {
    uint64_t places; /* of the earlier end, and of the later */
    uint32_t index;
} placed_cell;

static int compare_placed(const void *left, const void *right) {
    const placed_cell *a = left, *b = right;
    return a->places != b->places ? (a->places > b->places) - (a->places < b->places)
                                  : compare_words(&a->index, &b->index);
}

static bool list_cells(const order_search *self, const problem *question, word_list *visits) {
    size_t count = (size_t)question->rows;
    placed_cell *cells = memory_new(self->ctx, count, sizeof *cells);
    bool ok = cells && LIST_RESERVE(self->ctx, visits, count);
    for (uint32_t k = 0; ok && k < count; k++) {
        const int64_t *ends = question->model->choice.kind ? problem_edge_ends(question, k + 1) : NULL;
        uint64_t a = ends ? self->best_places[ends[0] - 1] : count - self->best_places[k],
                 b = ends ? self->best_places[ends[1] - 1] : a;
        cells[k] = (placed_cell){MIN(a, b) << 32 | MAX(a, b), k};
    }
    if (ok)
        qsort(cells, count, sizeof *cells, compare_placed);
    for (size_t k = 0; ok && k < count; k++)
        visits->at[visits->count++] = cells[k].index;
    memory_free(self->ctx, cells);
    return ok;
}

bool visits_search(ways_context *ctx, const problem *question, word_list *visits) {
    if (!visits_are_searched(question))
        return true;
    size_t count = (size_t)question->vertices;
    order_search self = {ctx,
                         .count = count,
                         .places = memory_new(ctx, count, sizeof *self.places),
                         .best_places = memory_new(ctx, count, sizeof *self.best_places),
                         .met = memory_new(ctx, count, sizeof *self.met),
                         .changes = memory_new(ctx, count, sizeof *self.changes),
                         .best_cost = INFINITY};
    bool ok = context_ok(ctx) && LIST_RESERVE(ctx, &self.tried, count) && list_scopes(&self, question) &&
              search(&self, !question->model->choice.kind) && list_cells(&self, question, visits);
    hypergraph_free(ctx, &self.graph);
    MEMORY_FREE_ALL(ctx, self.tried.at, self.places, self.best_places, self.met, self.changes);
    return ok;
}
