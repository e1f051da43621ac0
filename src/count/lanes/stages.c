#include "count/lanes/stages.h"

#include "base/table/search.h"

#include <stdlib.h>
#include <string.h>

/* A block's prices should stay in the cache. */
enum { BLOCK_PRICES = 1 << 14, LONGEST_RING = 1 << 16, MOST_EDGES = 1 << 24, BYTES_FOR_AN_EDGE = 128 };

enum { SPAN_FOR_A_TARGET = 16 };

static const uint64_t START_NODE = 0; /* a node is its state, then its last symbols, in 32 bits each */

static uint32_t layer_of(stages *self, const uint64_t *nodes, size_t count) {
    word_list words = {0};
    uint32_t layer = NO_ID;
    if (LIST_RESERVE(self->ctx, &words, 2 * count)) {
        list_copy(words.at, nodes, count * sizeof *nodes);
        layer = intern_add(self->ctx, &self->layers, words.at, 2 * count);
    }
    LIST_FREE(self->ctx, &words);
    return layer;
}

static bool add_window(stages *self, uint64_t digits) {
    const problem *question = self->parts->reader.question;
    for (size_t k = 0; k < self->distance_count; k++) {
        uint64_t digit = digits / self->powers[k] % self->base;
        if (!LIST_PUSH(self->ctx, &self->symbols[k],
                       digit < question->symbols.count ? column_encode(question->symbols.at[digit])
                                                       : COLUMN_MISSING))
            return false;
    }
    self->window_count++;
    return true;
}

/* With no earlier symbol, the windows are numbered as the symbols are. */
static uint32_t window_of(stages *self, uint64_t digits) {
    if (self->histories == 1)
        return (uint32_t)digits;
    uint64_t read = 0;
    for (size_t k = 0; k < self->distance_count; k++)
        read += digits / self->powers[k] % self->base * self->powers[k];
    uint32_t window = memo_get(&self->window_numbers, (uint32_t)read, (uint32_t)(read >> 32), 0);
    if (window != NO_ID)
        return window;
    window = (uint32_t)self->window_count;
    return add_window(self, read) && memo_put(self->ctx, &self->window_numbers, (uint32_t)read,
                                              (uint32_t)(read >> 32), 0, window)
               ? window
               : NO_ID;
}

bool stages_open(ways_context *ctx, stages *self, const sums *parts) {
    const problem *question = parts->reader.question;
    const order *sweep = &parts->reader.sweep;
    *self = (stages){ctx,
                     parts,
                     .base = question->symbols.count + (question->model->blocked.count > 0),
                     .histories = 1,
                     .most_edges = MIN(MOST_EDGES, memory_limit(ctx) / BYTES_FOR_AN_EDGE),
                     .start.nodes_after = 1,
                     .cells = (size_t)(sweep->lines * sweep->width)};
    uint64_t read = (parts->variables >> FIRST_CELL & VARIABLE_BITS(0, LONGEST_WINDOW)) | 1;
    for (unsigned distance = 0; read >> distance; distance++) {
        self->histories *= distance ? self->base : 1;
        if (self->histories > UINT32_MAX)
            return false;
        self->distances[self->distance_count] = distance;
        self->powers[self->distance_count] = self->histories;
        self->distance_count += read >> distance & 1;
    }
    for (uint64_t digit = 0; self->histories == 1 && digit < self->base; digit++)
        if (!add_window(self, digit))
            return false;
    machine_options shape = {.by_columns = sweep->by_columns,
                             .all_different = true,
                             .duties = parts->duties,
                             .forks_sums = parts->weighs};
    shape.duties.left_out = parts->taken.at;
    shape.duties.left_out_count = parts->taken.count;
    self->compiled = machine_new(ctx, question, shape);
    if (!self->compiled || machine_all_different(self->compiled))
        return false;
    self->states = diagram_new(ctx, self->compiled, false);
    self->start.layer = layer_of(self, &START_NODE, 1);
    stages_restart(self);
    return context_ok(ctx);
}

void stages_close(stages *self) {
    ways_context *ctx = self->ctx;
    if (!ctx)
        return;
    diagram_free(self->states);
    machine_free(self->compiled);
    for (size_t k = 0; k < LONGEST_WINDOW; k++)
        LIST_FREE(ctx, &self->symbols[k]);
    memo_free(ctx, &self->window_numbers);
    memo_free(ctx, &self->stage_numbers);
    intern_free(ctx, &self->layers);
    LIST_FREE(ctx, &self->made, &self->edges, &self->targets, &self->nodes, &self->numbers, &self->ring);
    LIST_FREE(ctx, &self->prices);
    arena_free(ctx, &self->pool);
}

void stages_restart(stages *self) {
    self->block_repeats = false;
    self->last = &self->start;
    self->next = (position){0, 0};
    self->cells_done = 0;
    self->zone_end = 0;
}

/* Each edge's `to` is for now a place in `targets`. */
static bool list_edges(stages *self, uint32_t step) {
    self->edges.count = self->targets.count = self->prices.count = 0;
    for (uint32_t from = 0; from < self->last->nodes_after; from++) {
        uint64_t node;
        memcpy(&node, intern_words(&self->layers, self->last->layer) + 2 * (size_t)from, sizeof node);
        transitions out;
        if (!diagram_transitions(self->states, step, (uint32_t)(node >> 32), &out) ||
            (self->edge_count += out.count) > self->most_edges ||
            !LIST_RESERVE(self->ctx, &self->edges, self->edges.count + out.count) ||
            (from % BLOCK_PRICES == BLOCK_PRICES - 1 && !context_poll(self->ctx, "finding the states", -1)))
            return false;
        for (size_t k = 0; k < out.count; k++) {
            uint64_t digits = (uint32_t)node * self->base + MIN(out.at[k].label, self->base - 1);
            uint64_t target =
                (uint64_t)out.at[k].to << 32 | (self->histories > 1 ? digits % self->histories : 0);
            if ((!k || target != self->targets.at[self->targets.count - 1]) &&
                !LIST_PUSH(self->ctx, &self->targets, target))
                return false;
            if (self->parts->weighs && !LIST_PUSH(self->ctx, &self->prices, transitions_price(&out, k)))
                return false;
            self->edges.at[self->edges.count++] =
                (stage_edge){from, (uint32_t)self->targets.count - 1, window_of(self, digits)};
        }
    }
    return context_ok(self->ctx);
}

/* Where the targets lie close together, a table of all the nodes between them sorts them. */
static bool number_by_table(stages *self, uint64_t first, size_t entries) {
    if (!LIST_RESERVE(self->ctx, &self->numbers, entries))
        return false;
    uint32_t *numbers = memset(self->numbers.at, 0, entries * sizeof *numbers), count = 0;
    uint64_t *targets = self->targets.at;
    for (size_t k = 0; k < self->targets.count; k++) {
        targets[k] = ((targets[k] >> 32) - first) * self->histories + (uint32_t)targets[k];
        numbers[targets[k]] = 1;
    }
    for (uint64_t k = 0, state = first; k < entries; state++)
        for (uint64_t history = 0; history < self->histories; history++, k++)
            if (numbers[k]) {
                self->nodes.at[count] = state << 32 | history;
                numbers[k] = count++;
            }
    self->nodes.count = count;
    for (size_t k = 0; k < self->targets.count; k++)
        targets[k] = numbers[targets[k]];
    return true;
}

static void number_by_sorting(stages *self) {
    uint64_t *nodes = self->nodes.at;
    size_t count = 0;
    list_copy(nodes, self->targets.at, self->targets.count * sizeof *nodes);
    qsort(nodes, self->targets.count, sizeof *nodes, compare_uint64);
    for (size_t k = 0; k < self->targets.count; k++)
        if (!count || nodes[k] != nodes[count - 1])
            nodes[count++] = nodes[k];
    self->nodes.count = count;
    for (size_t n = 0; n < self->targets.count; n++)
        self->targets.at[n] = LOWER_BOUND(k, count, nodes[k] < self->targets.at[n]);
}

/* Lists the different targets in order as `nodes`, and replaces each target by its place there. */
static bool number_targets(stages *self) {
    uint64_t first = UINT32_MAX, last = 0;
    for (size_t k = 0; k < self->targets.count; k++) {
        first = MIN(first, self->targets.at[k] >> 32);
        last = MAX(last, self->targets.at[k] >> 32);
    }
    if (!LIST_RESERVE(self->ctx, &self->nodes, self->targets.count + 1))
        return false;
    uint64_t entries = first <= last ? (last - first + 1) * self->histories : UINT64_MAX;
    if (entries <= SPAN_FOR_A_TARGET * self->targets.count)
        return number_by_table(self, first, entries);
    number_by_sorting(self);
    return true;
}

static stage *make_stage(stages *self, uint32_t step) {
    if (!list_edges(self, step) || !number_targets(self))
        return NULL;
    const uint64_t *nodes = self->nodes.at;
    uint32_t count = (uint32_t)self->nodes.count;
    bool faulty = false;
    for (size_t k = 0; k < count; k++)
        faulty |= diagram_faulty(self->states, (uint32_t)(nodes[k] >> 32));
    for (size_t k = 0; k < self->edges.count; k++)
        self->edges.at[k].to = (uint32_t)self->targets.at[self->edges.at[k].to];
    stage made = {
        (uint32_t)self->made.count,
        step,
        layer_of(self, nodes, count),
        self->last->nodes_after,
        count,
        faulty,
        self->edges.count,
        .edges = arena_copy(self->ctx, &self->pool, self->edges.at, self->edges.count, sizeof(stage_edge))};
    if (self->prices.count)
        made.prices =
            arena_copy(self->ctx, &self->pool, self->prices.at, self->prices.count, sizeof(uint32_t));
    stage *kept = arena_copy(self->ctx, &self->pool, &made, 1, sizeof made);
    return context_ok(self->ctx) && LIST_PUSH(self->ctx, &self->made, kept) &&
                   memo_put(self->ctx, &self->stage_numbers, self->last->layer, step, 0, made.number)
               ? kept
               : NULL;
}

static stage *stage_at(stages *self, uint32_t step) {
    uint32_t number = memo_get(&self->stage_numbers, self->last->layer, step, 0);
    return step == NO_ID ? NULL : number != NO_ID ? self->made.at[number] : make_stage(self, step);
}

/* At the start of a zone, lists the steps of one period. */
static bool enter_zone(stages *self) {
    const zones *repeats = machine_zones(self->compiled);
    const zone *found = zones_at(repeats, self->next.line);
    int64_t width = self->parts->reader.sweep.width;
    if (!found || found->end - self->next.line < repeats->period || repeats->period > LONGEST_RING / width)
        return true;
    self->ring.count = self->turn = 0;
    self->zone_end = found->end;
    for (int64_t k = 0; k < repeats->period * width; k++)
        (void)LIST_PUSH(self->ctx, &self->ring,
                        machine_step_at(self->compiled, (position){self->next.line + k / width, k % width}));
    return context_ok(self->ctx);
}

/* A block of whole periods that ended at the stage before it comes again, some lines later. */
static bool repeat_block(stages *self) {
    int64_t *lines = self->places[self->parts->reader.sweep.by_columns];
    int64_t later = (int64_t)self->block_size / self->parts->reader.sweep.width;
    if (!self->block_repeats || self->next.line + later >= self->zone_end)
        return false;
    for (size_t k = 0; k < COLUMN_LANES; k++)
        lines[k] += later;
    self->next.line += later;
    return true;
}

static bool list_block(stages *self) {
    const order sweep = self->parts->reader.sweep;
    int64_t *lines = self->places[sweep.by_columns], *offsets = self->places[!sweep.by_columns];
    size_t count = 0, wanted = MIN(COLUMN_LANES, self->cells - self->cells_done);
    const stage *before = self->last;
    int64_t zone_end = self->next.line < self->zone_end ? self->zone_end : -1;
    if (zone_end >= 0 && self->ring.count && 2 * self->ring.count <= wanted)
        wanted -= wanted % (2 * self->ring.count);
    for (; count < wanted && count * self->window_count < BLOCK_PRICES; count++) {
        position at = self->next;
        if (at.line >= self->zone_end && !at.offset && !enter_zone(self))
            return false;
        uint32_t step =
            at.line < self->zone_end ? self->ring.at[self->turn] : machine_step_at(self->compiled, at);
        self->turn = self->turn + 1 < self->ring.count ? self->turn + 1 : 0;
        stage *own = self->last->follower;
        if (!own || own->step != step)
            own = self->last->follower = stage_at(self, step);
        if (!own)
            return false;
        self->block[count] = self->last = own;
        lines[count] = at.line + 1;
        offsets[count] = at.offset + 1;
        self->next =
            at.offset + 1 < sweep.width ? (position){at.line, at.offset + 1} : (position){at.line + 1, 0};
    }
    self->block_size = count;
    self->block_repeats = self->last == before && self->next.line < zone_end && self->ring.count &&
                          count % self->ring.count == 0;
    return true;
}

bool stages_advance(stages *self) {
    if (!repeat_block(self) && !list_block(self))
        return false;
    self->cells_done += self->block_size;
    return context_poll(self->ctx, "sweeping", (double)self->cells_done / (double)self->cells);
}

void stages_bind_place(const stages *self, size_t index) {
    for (board_axis along = 0; along < AXES; along++)
        column_bind_all(self->parts->reader.columns, along, self->places[along][index]);
}

void stages_bind_window(const stages *self, uint32_t window) {
    for (size_t k = 0; k < self->distance_count; k++)
        column_bind_all(self->parts->reader.columns, FIRST_CELL + self->distances[k],
                        self->symbols[k].at[window]);
}

static void write_prices(const stages *self, const column_id *priced, size_t count, size_t lanes,
                         int64_t *out, size_t stride, int64_t *least) {
    for (size_t k = 0; k < count; k++) {
        column_values prices = column_evaluate(self->parts->reader.columns, priced[k], lanes);
        *least = MIN(*least, prices.least);
#pragma GCC unroll 4
        for (size_t lane = 0; lane < lanes; lane++)
            out[lane * stride + k] = column_lane(&prices, lane);
    }
}

void stages_bind_block(const stages *self) {
    const order *sweep = &self->parts->reader.sweep;
    const int64_t *lines = self->places[sweep->by_columns], last = lines[self->block_size - 1];
    column_bind(self->parts->reader.columns, sweep->by_columns,
                (column_values){lines, SIZE_MAX, lines[0], last, sweep->width == 1});
    column_bind(self->parts->reader.columns, !sweep->by_columns,
                (column_values){self->places[!sweep->by_columns], sweep->width > 1 ? SIZE_MAX : 0, 1,
                                sweep->width, false});
}

bool stages_price(stages *self, const column_id *priced, size_t count, price_table *table, int64_t *least) {
    size_t windows = self->window_count;
    *least = 0;
    if (!LIST_RESERVE(self->ctx, table, self->block_size * windows * count))
        return false;
    stages_bind_block(self);
    for (uint32_t w = 0; windows <= FEW_WINDOWS && w < windows; w++) {
        stages_bind_window(self, w);
        write_prices(self, priced, count, self->block_size, table->at + w * count, windows * count, least);
    }
    for (size_t first = 0; windows > FEW_WINDOWS && first < windows; first += COLUMN_LANES) {
        size_t lanes = MIN(COLUMN_LANES, windows - first);
        for (size_t k = 0; k < self->distance_count; k++)
            column_bind(self->parts->reader.columns, FIRST_CELL + self->distances[k],
                        column_values_of(self->symbols[k].at + first, lanes));
        for (size_t c = 0; c < self->block_size; c++) {
            stages_bind_place(self, c);
            write_prices(self, priced, count, lanes, table->at + (c * windows + first) * count, count, least);
        }
    }
    return context_ok(self->ctx);
}
