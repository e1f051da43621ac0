/* Each stage becomes a program without branches, in which a node takes the cheaper of two ways into it. */
#include "count/lanes/passes.h"

#include <string.h>

/* An unreached node starts at this cost, and negative prices cannot bring it down to a true one. A rejected
 * move costs as much, and the sum of the two still fits. */
#define UNREACHED (4 * LARGEST_SUM)

enum { MOST_NARROW = 1 << 8 }; /* stages that come round are among the first */

typedef struct {
    uint32_t to, from[2], window[2];
    bool adds; /* the node has more ways, which an earlier choice took */
} choice;

typedef struct {
    const choice *choices;
    size_t count;
    const narrow_step *narrow; /* the same for one vector, or NULL */
} program;

typedef struct {
    stages *walk;
    LIST(program) programs; /* by stage */
    word_list open;         /* for each node: its last choice, doubled, plus 1 while that has only one way */
    price_table prices, costs[2];
    arena pool;
} single_sweep;

/* A node with fewer ways than the others repeats its first. */
static const narrow_step *make_narrow(single_sweep *self, const stage *own) {
    size_t ways[NARROW_NODES] = {0};
    narrow_step *made = own->nodes_before <= NARROW_NODES && own->nodes_after <= NARROW_NODES &&
                                own->nodes_after && self->programs.count < MOST_NARROW
                            ? arena_new(self->walk->ctx, &self->pool, 1, sizeof *made)
                            : NULL;
    for (const stage_edge *edge = own->edges; made && edge < own->edges + own->edge_count; edge++) {
        size_t way = ways[edge->to]++;
        if (way == NARROW_NODES || edge->window >= NARROW_NODES)
            return NULL;
        made->count = MAX(made->count, way + 1);
        for (size_t k = way; k < (way ? way + 1 : NARROW_NODES); k++) {
            made->ways[k].from[edge->to] = edge->from;
            made->ways[k].price[edge->to] = edge->window;
        }
    }
    return made;
}

static bool add_program(single_sweep *self, const stage *own) {
    ways_context *ctx = self->walk->ctx;
    choice *choices =
        arena_new(ctx, &self->pool, (own->edge_count + own->nodes_after) / 2 + 1, sizeof *choices);
    if (!choices || !LIST_RESERVE(ctx, &self->open, own->nodes_after) ||
        !LIST_RESERVE(ctx, &self->costs[0], own->nodes_after) ||
        !LIST_RESERVE(ctx, &self->costs[1], own->nodes_after))
        return false;
    memset(self->open.at, 0xFF, own->nodes_after * sizeof *self->open.at);
    uint32_t count = 0;
    for (size_t k = 0; k < own->edge_count; k++) {
        stage_edge edge = own->edges[k];
        uint32_t *open = &self->open.at[edge.to];
        if (*open != NO_ID && *open % 2) {
            choices[*open / 2].from[1] = edge.from;
            choices[*open / 2].window[1] = edge.window;
            --*open;
        } else {
            choices[count] =
                (choice){edge.to, {edge.from, edge.from}, {edge.window, edge.window}, *open != NO_ID};
            *open = 2 * count++ + 1;
        }
    }
    return LIST_PUSH(ctx, &self->programs, (program){choices, count, make_narrow(self, own)});
}

/* False if an edge has a price that faults. */
static bool settle_prices(single_sweep *self, bool may_fault) {
    const stages *walk = self->walk;
    int64_t *prices = self->prices.at;
    for (size_t c = 0; may_fault && c < walk->block_size; c++)
        for (size_t k = 0; k < walk->block[c]->edge_count; k++)
            if (prices[c * walk->window_count + walk->block[c]->edges[k].window] == COLUMN_FAULT)
                return false;
    for (size_t k = 0, count = walk->block_size * walk->window_count; k < count; k++)
        prices[k] = prices[k] < COLUMN_LEAST_INTEGER ? UNREACHED : prices[k];
    return true;
}

/* False if the block or the CPU does not suit. */
static bool run_narrow(single_sweep *self) {
    const stages *walk = self->walk;
    const words_kernel *kernel = columns_kernel(walk->parts->reader.columns);
    const narrow_step *steps[COLUMN_LANES];
    if (!kernel->take_steps)
        return false;
    for (size_t c = 0; c < walk->block_size; c++)
        if (!(steps[c] = self->programs.at[walk->block[c]->number].narrow))
            return false;
    if (!LIST_RESERVE(walk->ctx, &self->costs[0], NARROW_NODES) ||
        !LIST_RESERVE(walk->ctx, &self->prices, walk->block_size * walk->window_count + NARROW_NODES))
        return false;
    kernel->take_steps(self->costs[0].at, steps, walk->block_size, self->prices.at, walk->window_count,
                       UNREACHED);
    return true;
}

static void run_block(single_sweep *self) {
    const stages *walk = self->walk;
    const program *programs = self->programs.at;
    const int64_t *prices = self->prices.at;
    int64_t *before = self->costs[0].at, *after = self->costs[1].at;
    for (size_t c = 0, cells = walk->block_size, windows = walk->window_count; c < cells;
         c++, prices += windows) {
        program own = programs[walk->block[c]->number];
        for (const choice *next = own.choices; next < own.choices + own.count; next++) {
            int64_t a = before[next->from[0]] + prices[next->window[0]],
                    b = before[next->from[1]] + prices[next->window[1]],
                    held = next->adds ? after[next->to] : UNREACHED;
            after[next->to] = MIN(MIN(a, b), held);
        }
        SWAP(before, after);
    }
    if (walk->block_size % 2)
        SWAP(self->costs[0], self->costs[1]);
}

static bool take_block(single_sweep *self) {
    stages *walk = self->walk;
    int64_t least_price;
    if (!stages_advance(walk) || !stages_price(walk, &walk->parts->price, 1, &self->prices, &least_price) ||
        (least_price < COLUMN_LEAST_INTEGER && !settle_prices(self, least_price == COLUMN_FAULT)))
        return false;
    while (self->programs.count < walk->made.count)
        if (!add_program(self, walk->made.at[self->programs.count]))
            return false;
    if (!run_narrow(self))
        run_block(self);
    return context_ok(walk->ctx);
}

bool single_pass(stages *walk, int64_t *least) {
    single_sweep self = {.walk = walk};
    bool ok = LIST_PUSH(walk->ctx, &self.costs[0], 0);
    for (stages_restart(walk); ok && walk->cells_done < walk->cells;)
        ok = take_block(&self);
    ok = ok && !walk->last->faulty;
    for (uint32_t node = 0; ok && node < walk->last->nodes_after; node++)
        if (self.costs[0].at[node] <= LARGEST_SUM)
            sums_end(walk->parts, &self.costs[0].at[node], 1, least);
    LIST_FREE(walk->ctx, &self.programs, &self.open, &self.prices, &self.costs[0], &self.costs[1]);
    arena_free(walk->ctx, &self.pool);
    return ok;
}
