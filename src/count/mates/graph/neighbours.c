#include "count/mates/graph/neighbours.h"

#include <stdlib.h>

enum { SEARCHES = 3 };

static int compare_neighbours(const void *left, const void *right) {
    const neighbour *a = left, *b = right;
    return a->vertex != b->vertex ? (a->vertex > b->vertex) - (a->vertex < b->vertex)
                                  : (a->edge > b->edge) - (a->edge < b->edge);
}

static void list_edges(const edge_task *task, neighbourhood *graph) {
    for (size_t k = 0; k < task->edges.count; k++) {
        const uint32_t *ends = task->edges.at[k].ends;
        graph->starts[ends[0]]++;
        graph->starts[ends[1]] += ends[0] != ends[1];
    }
    for (uint32_t v = 0; v < task->vertices; v++)
        graph->starts[v + 1] += graph->starts[v];
    for (uint32_t k = 0; k < task->edges.count; k++) {
        const uint32_t *ends = task->edges.at[k].ends;
        graph->all[--graph->starts[ends[0]]] = (neighbour){ends[1], k};
        if (ends[0] != ends[1])
            graph->all[--graph->starts[ends[1]]] = (neighbour){ends[0], k};
    }
    for (uint32_t v = 0; v < task->vertices; v++)
        qsort(graph->all + graph->starts[v], neighbour_count(graph, v), sizeof(neighbour),
              compare_neighbours);
}

/* Lists the root's component from place `first` on, and returns the place after it. `ranks` holds marks. */
static uint32_t search(neighbourhood *graph, uint32_t root, uint32_t first, uint32_t mark) {
    uint32_t end = first;
    graph->by_distance[end++] = root;
    graph->ranks[root] = mark;
    for (uint32_t k = first; k < end; k++) {
        uint32_t vertex = graph->by_distance[k];
        for (const neighbour *n = neighbours_of(graph, vertex); n != neighbours_of(graph, vertex + 1); n++)
            if (graph->ranks[n->vertex] != mark) {
                graph->ranks[n->vertex] = mark;
                graph->by_distance[end++] = n->vertex;
            }
    }
    return end;
}

bool neighbourhood_make(ways_context *ctx, const edge_task *task, neighbourhood *graph) {
    size_t room = (size_t)task->vertices + 1;
    *graph = (neighbourhood){task->vertices,
                             memory_new(ctx, room, sizeof(uint32_t)),
                             memory_new(ctx, 2 * task->edges.count + 1, sizeof(neighbour)),
                             memory_new(ctx, room, sizeof(uint32_t)),
                             memory_new(ctx, room, sizeof(uint32_t)),
                             0};
    if (!context_ok(ctx))
        return false;
    list_edges(task, graph);
    for (uint32_t v = 0, end = 0; v < task->vertices; v++) {
        if (graph->ranks[v])
            continue;
        for (uint32_t mark = 1, first = end; mark <= SEARCHES; mark++)
            end = search(graph, mark == 1 ? v : graph->by_distance[end - 1], first, mark);
        graph->components++;
    }
    for (uint32_t k = 0; k < task->vertices; k++)
        graph->ranks[graph->by_distance[k]] = k;
    return true;
}

typedef struct {
    uint32_t parent, size, largest_child; /* a root is its own parent */
    uint32_t first, unused;               /* places in the order */
} subtree;

bool neighbourhood_list_subtrees(ways_context *ctx, const neighbourhood *graph, uint32_t *order) {
    subtree *trees = memory_new(ctx, (size_t)graph->vertices + 1, sizeof *trees); /* by rank */
    if (!trees)
        return false;
    for (uint32_t k = graph->vertices; k-- > 0;) {
        uint32_t vertex = graph->by_distance[k], parent = k;
        for (const neighbour *n = neighbours_of(graph, vertex); n != neighbours_of(graph, vertex + 1); n++)
            parent = MIN(parent, graph->ranks[n->vertex]);
        trees[k].parent = parent;
        trees[k].size++;
        if (parent == k)
            continue;
        subtree *above = &trees[parent];
        if (!above->largest_child || trees[k].size > trees[above->largest_child].size)
            above->largest_child = k;
        above->size += trees[k].size;
    }
    for (uint32_t k = 0; k < graph->vertices; k++) {
        subtree *own = &trees[k], *above = &trees[own->parent];
        if (own == above || above->largest_child == k) {
            own->first = own == above ? k : above->first;
        } else {
            own->first = above->unused;
            above->unused += own->size;
        }
        own->unused = own->first + (own->largest_child ? trees[own->largest_child].size : 0);
        order[own->first + own->size - 1] = graph->by_distance[k];
    }
    memory_free(ctx, trees);
    return true;
}

void neighbourhood_free(ways_context *ctx, neighbourhood *graph) {
    MEMORY_FREE_ALL(ctx, graph->starts, graph->all, graph->by_distance, graph->ranks);
}
