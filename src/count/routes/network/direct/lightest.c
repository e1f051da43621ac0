/* Dijkstra's method on the map itself. A scan finds the prices, which are kept as two bytes each. */
#include "count/routes/network/direct/direct.h"

#include "count/routes/network/direct/scan.h"
#include "count/routes/network/graph/heap.h"

enum { BARRED = UINT16_MAX, MOST_PRICED_MOVES = 32, CELLS_BETWEEN_POLLS = 1 << 16 };

typedef struct {
    map_scan scan;
    uint64_t modulus; /* of the counts, or EXACT if there are none */
    size_t margin;    /* of blocked places before the first cell, and after the last */
    size_t kinds; /* of price for a cell: one for each move into it, or just its own if the moves are even */
    struct {
        uint32_t offset, price; /* the first wraps round; the second is what is not kept with the cell */
    } moves[MOST_PRICED_MOVES];
    uint32_t *distances; /* 0 where it is blocked, so that nothing improves on it */
    uint16_t *prices;
    uint8_t *marks;
    uint64_t *counts;
    radix_heap heap;
} map_search;

static bool lay_out(map_search *self) {
    const map_scan *scan = &self->scan;
    ways_context *ctx = scan->ctx;
    self->kinds = 1;
    for (size_t k = 0; k < scan->moves.count; k++) {
        const scan_move *own = &scan->moves.at[k];
        int64_t price;
        self->margin = MAX(self->margin, MIN(own->distance, -own->distance));
        self->moves[k].offset = (uint32_t)own->distance;
        if (column_variables(scan->at->columns, own->price.checked) ||
            (price = column_evaluate(scan->at->columns, own->price.checked, 1).least) < 0 || price >= BARRED)
            self->kinds = MAX(scan->moves.count, 2);
        else
            self->moves[k].price = (uint32_t)price;
    }
    size_t size = scan->lines * scan->stride + 2 * self->margin;
    return size <= INT32_MAX && (self->distances = memory_new(ctx, size, sizeof *self->distances)) &&
           (self->prices = memory_new(ctx, size * self->kinds, sizeof *self->prices)) &&
           (self->marks = memory_new(ctx, size, 1)) &&
           (!self->modulus || (self->counts = memory_new(ctx, size, sizeof *self->counts)));
}

/* False if a price is negative or too large. To count the best routes, no move may be free either. */
static bool keep_prices(const map_search *self, size_t kind, word_run moving, int64_t least) {
    const word_run entries = self->scan.entries;
    const size_t kinds = self->kinds;
    uint16_t *prices = self->prices + (self->margin + self->scan.first) * kinds + kind;
    bool fit = true;
    for (size_t k = 0, count = self->scan.count; k < count; k++) {
        int64_t price = moving.at[k & moving.mask] + entries.at[k & entries.mask];
        fit &= (price >= least && price < BARRED) || price > SCAN_LARGEST;
        prices[k * kinds] = (uint16_t)MIN(price, BARRED);
    }
    return fit;
}

static bool take_block(map_search *self) {
    const map_scan *scan = &self->scan;
    const size_t first = self->margin + scan->first;
    int64_t least = self->counts != NULL;
    bool fit = !scan->has_faults;
    for (size_t k = 0; self->kinds > 1 && k < scan->moves.count; k++)
        fit = fit && keep_prices(self, k, scan->pulled[k].prices, least);
    if (self->kinds == 1) {
        bool has_free_move = false;
        for (size_t k = 0; k < scan->moves.count; k++)
            has_free_move |= !self->moves[k].price;
        fit = fit && keep_prices(self, 0, (word_run){&(int64_t){0}, 0}, least && has_free_move);
    }
    list_copy(self->marks + first, scan->marks, scan->count);
    for (size_t k = 0; k < scan->count; k++)
        self->distances[first + k] = scan->entries.at[k & scan->entries.mask] > SCAN_LARGEST ? 0 : UINT32_MAX;
    for (size_t k = 0; fit && scan->found & MARK_START && k < scan->count; k++) {
        int64_t entry = scan->entries.at[k & scan->entries.mask];
        if (!(scan->marks[k] & MARK_START) || entry > SCAN_LARGEST || !(fit = entry >= 0 && entry < BARRED))
            continue;
        self->distances[first + k] = (uint32_t)entry;
        heap_push(&self->heap, (waiting_node){(uint64_t)entry, (uint32_t)(first + k)});
        if (self->counts)
            self->counts[first + k] = 1 % self->modulus;
    }
    return fit;
}

static inline __attribute__((always_inline)) void leave_cell(map_search *self, waiting_node from, bool even,
                                                             bool counting) {
    uint32_t *distances = self->distances;
    for (size_t k = 0, moves = self->scan.moves.count; k < moves; k++) {
        const uint32_t to = from.node + self->moves[k].offset,
                       price = even ? self->prices[to] : self->prices[to * self->kinds + k],
                       distance = (uint32_t)from.distance + price + (even ? self->moves[k].price : 0);
        if (distance < distances[to] && (even || price != BARRED)) {
            distances[to] = distance;
            heap_push(&self->heap, (waiting_node){distance, to});
            if (counting)
                self->counts[to] = self->counts[from.node];
        } else if (counting && distance == distances[to] && price != BARRED) {
            self->counts[to] = mod_add(self->counts[to], self->counts[from.node], self->modulus);
        }
    }
}

/* False if the distances outgrow 32 bits. */
static bool search(map_search *self, bool *reached, int128 *least, uint64_t *count) {
    size_t taken = 0;
    *reached = false;
    for (waiting_node top; heap_pop(&self->heap, &top) && !(*reached && top.distance > *least);) {
        if (top.distance != self->distances[top.node])
            continue;
        if (top.distance >= UINT32_MAX - 2 * BARRED ||
            (++taken % CELLS_BETWEEN_POLLS == 0 && !context_poll(self->scan.ctx, "finding the best", -1)))
            return false;
        if (self->marks[top.node] & MARK_END) {
            *reached = true;
            *least = top.distance;
            if (!self->counts)
                break;
            *count = mod_add(*count, self->counts[top.node], self->modulus);
        }
        if (self->counts)
            leave_cell(self, top, self->kinds == 1, true);
        else if (self->kinds == 1)
            leave_cell(self, top, true, false);
        else
            leave_cell(self, top, false, false);
    }
    return context_ok(self->scan.ctx);
}

bool direct_lightest(route_totals *totals, uint64_t modulus, bool *reached, int128 *least, uint64_t *count) {
    ways_context *ctx = totals->ctx;
    map_search self = {.modulus = modulus, .heap.ctx = ctx};
    bool ok = scan_open(totals, &totals->costs.along, 0, 0, &self.scan) && totals->may_circle &&
              !self.scan.pushes.count && self.scan.moves.count <= MOST_PRICED_MOVES && lay_out(&self);
    while (ok && scan_next(&self.scan))
        ok = take_block(&self);
    *least = *count = 0;
    if ((ok = ok && context_ok(ctx) && search(&self, reached, least, count)))
        marker_warn(&self.scan.marking);
    heap_free(&self.heap);
    MEMORY_FREE_ALL(ctx, self.distances, self.prices, self.marks, self.counts);
    scan_close(&self.scan);
    return ok;
}
