/* The Hungarian method, by shortest augmenting paths. Each cell in turn takes a symbol, and pushes earlier
 * cells on to others along the cheapest path to a free one. Potentials keep every reduced cost from being
 * negative, so that Dijkstra's method finds the path. None is larger in size than an outcome's cost. */
#include "count/subsets/assignment.h"

#include "kernel/tropical/tropical.h"

typedef struct {
    int64_t potential, distance;
    uint32_t owner;  /* its cell, from 1; 0 if it is free */
    uint32_t before; /* on the path: the symbol that its next owner gives up, or NO_ID for the new cell */
    uint32_t seen;   /* the last cell, from 1, whose search has met it */
} symbol_node;

typedef struct {
    const subset_schedule *plan;
    const int64_t *costs;
    int64_t *potentials; /* by cell */
    symbol_node *nodes;
    uint32_t *met; /* by this search: first those whose distance is final */
    size_t settled, met_count;
} matching;

/* Follows the moves of a cell, which is reached by way of the symbol `before`. */
static void relax(matching *work, uint32_t search, size_t from, uint32_t before, int64_t distance) {
    const subset_cell *own = &work->plan->cells.at[from];
    for (size_t k = own->first_move; k < own->first_move + own->moves; k++) {
        uint32_t symbol = work->plan->moves.at[k].symbol;
        symbol_node *node = &work->nodes[symbol];
        int64_t further = distance + (work->costs[k] - work->potentials[from] - node->potential);
        if (node->seen != search)
            work->met[work->met_count++] = symbol;
        if (node->seen != search || further < node->distance)
            *node = (symbol_node){node->potential, further, node->owner, before, search};
    }
}

/* Of equally near symbols it takes a free one, which ends the search. */
static uint32_t settle_nearest(matching *work) {
    size_t nearest = work->settled;
    for (size_t k = nearest + 1; k < work->met_count; k++) {
        const symbol_node *node = &work->nodes[work->met[k]], *best = &work->nodes[work->met[nearest]];
        if (node->distance < best->distance || (node->distance == best->distance && !node->owner))
            nearest = k;
    }
    SWAP(work->met[nearest], work->met[work->settled]);
    return work->met[work->settled++];
}

/* Returns what the cell adds to the least cost, or WIDE_NEVER if no symbol can be freed for it. */
static int64_t add_cell(matching *work, uint32_t added) {
    symbol_node *nodes = work->nodes;
    uint32_t symbol = NO_ID;
    int64_t distance = 0;
    work->settled = work->met_count = 0;
    for (uint32_t owner = added; owner; owner = nodes[symbol].owner) {
        relax(work, added, owner - 1, symbol, distance);
        if (work->settled == work->met_count)
            return WIDE_NEVER;
        symbol = settle_nearest(work);
        distance = nodes[symbol].distance;
    }
    work->potentials[added - 1] = distance;
    for (size_t k = 0; k + 1 < work->settled; k++) {
        symbol_node *node = &nodes[work->met[k]];
        node->potential -= distance - node->distance;
        work->potentials[node->owner - 1] += distance - node->distance;
    }
    for (; symbol != NO_ID; symbol = nodes[symbol].before)
        nodes[symbol].owner = nodes[symbol].before == NO_ID ? added : nodes[nodes[symbol].before].owner;
    return distance;
}

bool assignment_solve(ways_context *ctx, const subset_schedule *plan, size_t symbols, const int64_t *costs,
                      int64_t *least) {
    size_t cells = plan->cells.count;
    matching work = {plan, costs, memory_new(ctx, cells, sizeof *work.potentials),
                     memory_new(ctx, symbols, sizeof *work.nodes),
                     .met = memory_new(ctx, symbols, sizeof *work.met)};
    *least = 0;
    for (size_t c = 0;
         c < cells && *least < WIDE_NEVER && context_poll(ctx, "assigning", (double)c / (double)cells); c++) {
        int64_t sum = *least + add_cell(&work, (uint32_t)c + 1);
        *least = MIN(sum, WIDE_NEVER);
    }
    MEMORY_FREE_ALL(ctx, work.potentials, work.nodes, work.met);
    return context_ok(ctx);
}
