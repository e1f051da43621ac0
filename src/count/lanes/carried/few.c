/* A tuple is a value for each register, and each node has a cost for each tuple that reaches it. What a
 * window does to a tuple is worked out for a whole block when it is first wanted there. Cells that read the
 * same input share a lane, as long as most cells have such a twin. */
#include "count/lanes/carried/carried.h"

#include <string.h>

enum { MOST_TUPLES = 64, MOST_NODES = 1 << 12, MOST_PARTS = MOST_NUMBERED_COLUMNS };

_Static_assert((int)MOST_REGISTERS <= MOST_NUMBERED_COLUMNS, "tuples can be numbered");

/* A move in the sparse pass takes as long as so many lanes here, and a cell as so many more. */
enum { LANES_FOR_A_MOVE = 2, LANES_FOR_A_CELL = 32, SPARE_LANES = 1 << 15 };

typedef struct {
    size_t as_of; /* the cells up to the end of its block */
    int64_t prices[COLUMN_LANES];
    uint8_t tuples[COLUMN_LANES];
} move_table;

typedef struct {
    uint64_t reached; /* a bit for each tuple */
    int64_t costs[MOST_TUPLES];
} node_costs;

typedef struct {
    stages *walk;
    column_set *set;
    size_t count;
    unsigned variables[MOST_REGISTERS];
    column_id next[MOST_REGISTERS];
    intern_table tuples;
    move_table *tables[MOST_TUPLES][FEW_WINDOWS];
    arena pool;
    LIST(node_costs) layers[2];
    int64_t spare_lanes;

    bool shares;
    size_t part_count, lanes;
    column_id parts[MOST_PARTS]; /* all that the place decides */
    uint32_t lane_of[COLUMN_LANES];
    int64_t places[COLUMN_LANES];
} few_sweep;

static void share_lanes(few_sweep *self) {
    const stages *walk = self->walk;
    column_values parts[MOST_PARTS];
    intern_table kinds = {0};
    stages_bind_block(walk);
    for (size_t k = 0; self->shares && k < self->part_count; k++)
        parts[k] = column_evaluate(self->set, self->parts[k], walk->block_size);
    for (size_t c = 0; self->shares && c < walk->block_size; c++) {
        uint32_t kind = self->lane_of[c] = column_number_lane(walk->ctx, &kinds, parts, self->part_count, c);
        self->shares = kind < COLUMN_LANES / 2;
        if (self->shares)
            self->places[kind] = walk->places[AXIS_ROWS][c];
    }
    self->lanes = self->shares ? intern_count(&kinds) : walk->block_size;
    intern_free(walk->ctx, &kinds);
    if (self->shares)
        column_bind(self->set, AXIS_ROWS, column_values_of(self->places, self->lanes));
    for (uint32_t c = 0; !self->shares && c < walk->block_size; c++)
        self->lane_of[c] = c;
}

static move_table *fill_table(few_sweep *self, size_t tuple, uint32_t window) {
    ways_context *ctx = self->walk->ctx;
    move_table *table = self->tables[tuple][window];
    if (!table && (memory_available(ctx) < SPARE_LANES * sizeof(int64_t) ||
                   !(table = self->tables[tuple][window] = arena_new(ctx, &self->pool, 1, sizeof *table))))
        return NULL;
    int64_t held[MOST_REGISTERS];
    memcpy(held, intern_words(&self->tuples, (uint32_t)tuple), self->count * sizeof *held);
    for (size_t r = 0; r < self->count; r++)
        column_bind_all(self->set, self->variables[r], held[r]);
    stages_bind_window(self->walk, window);
    column_values prices = column_evaluate(self->set, self->walk->parts->price, self->lanes),
                  next[MOST_REGISTERS];
    size_t varies = 0;
    for (size_t r = 0; r < self->count; r++)
        varies |= (next[r] = column_evaluate(self->set, self->next[r], self->lanes)).mask;
    uint32_t to = NO_ID;
    for (size_t k = 0; k < self->lanes; k++) {
        table->prices[k] = column_lane(&prices, k);
        if (table->prices[k] != COLUMN_MISSING && (varies || to == NO_ID) &&
            (to = column_number_lane(ctx, &self->tuples, next, self->count, k)) >= MOST_TUPLES)
            return NULL;
        table->tuples[k] = (uint8_t)to;
    }
    table->as_of = self->walk->cells_done;
    return (self->spare_lanes -= (int64_t)(varies ? self->lanes : self->lanes / 4)) >= 0 ? table : NULL;
}

static bool take_cell(few_sweep *self, const stage *own, size_t lane) {
    if (own->nodes_after > MOST_NODES || !LIST_RESERVE(self->walk->ctx, &self->layers[1], own->nodes_after))
        return false;
    for (size_t node = 0; node < own->nodes_after; node++)
        self->layers[1].at[node].reached = 0;
    size_t now = self->walk->cells_done;
    int64_t moves = 0;
    for (size_t k = 0; k < own->edge_count; k++) {
        stage_edge edge = own->edges[k];
        const node_costs *from = &self->layers[0].at[edge.from];
        node_costs *to = &self->layers[1].at[edge.to];
        uint64_t reached = to->reached;
        for (uint64_t left = from->reached; left; left &= left - 1, moves++) {
            size_t tuple = (size_t)__builtin_ctzll(left);
            const move_table *table = self->tables[tuple][edge.window];
            if ((!table || table->as_of != now) && !(table = fill_table(self, tuple, edge.window)))
                return false;
            if (table->prices[lane] == COLUMN_MISSING)
                continue;
            if (table->prices[lane] < COLUMN_LEAST_INTEGER)
                return false;
            size_t next = table->tuples[lane];
            /* The cost that is there counts only if it has been reached. */
            int64_t held = to->costs[next] + (int64_t)(~reached >> next & 1) * WORDS_UNREACHED;
            to->costs[next] = MIN(held, from->costs[tuple] + table->prices[lane]);
            reached |= (uint64_t)1 << next;
        }
        to->reached = reached;
    }
    self->spare_lanes += LANES_FOR_A_CELL + LANES_FOR_A_MOVE * moves;
    SWAP(self->layers[0], self->layers[1]);
    return true;
}

static bool set_out(few_sweep *self) {
    const sums *parts = self->walk->parts;
    const uint64_t axes = VARIABLE_BITS(0, AXES);
    column_values start[MOST_REGISTERS];
    self->shares = column_parts(self->set, parts->price, axes, self->parts, &self->part_count, MOST_PARTS);
    for (unsigned r = 0; r < parts->reader.register_count; r++) {
        const carried_register *own = &parts->reader.registers[r];
        if (!(parts->variables >> (FIRST_REGISTER + r) & 1))
            continue;
        self->shares &= column_parts(self->set, own->next, axes, self->parts, &self->part_count, MOST_PARTS);
        start[self->count] = column_values_of(&own->start, 1);
        self->variables[self->count] = FIRST_REGISTER + r;
        self->next[self->count++] = own->next;
    }
    return column_number_lane(self->walk->ctx, &self->tuples, start, self->count, 0) != NO_ID &&
           LIST_PUSH(self->walk->ctx, &self->layers[0], (node_costs){.reached = 1});
}

bool few_pass(stages *walk, int64_t *least) {
    few_sweep *self = memory_new(walk->ctx, 1, sizeof *self);
    if (!self)
        return false;
    self->walk = walk;
    self->set = walk->parts->reader.columns;
    self->spare_lanes = SPARE_LANES;
    bool ok = set_out(self);
    for (stages_restart(walk); ok && walk->cells_done < walk->cells;) {
        ok = stages_advance(walk) && walk->window_count <= FEW_WINDOWS;
        if (ok)
            share_lanes(self);
        for (size_t c = 0; ok && c < walk->block_size; c++)
            ok = take_cell(self, walk->block[c], self->lane_of[c]);
    }
    ok = ok && context_ok(walk->ctx) && !walk->last->faulty;
    for (size_t node = 0; ok && node < walk->last->nodes_after; node++)
        for (uint64_t left = self->layers[0].at[node].reached; left; left &= left - 1)
            sums_end(walk->parts, &self->layers[0].at[node].costs[__builtin_ctzll(left)], 1, least);
    intern_free(walk->ctx, &self->tuples);
    arena_free(walk->ctx, &self->pool);
    MEMORY_FREE_ALL(walk->ctx, self->layers[0].at, self->layers[1].at, self);
    return ok;
}
