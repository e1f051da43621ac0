/* Each node has a row with a cost for each value of the register, from the least that is reached to the
 * greatest. Most moves shift the row or gather it into one value, and those are done in vectors. */
#include "count/lanes/carried/carried.h"
#include "kernel/relax/relax.h"

#include <string.h>

enum { LONGEST_ROW = 1 << 22, SAMPLES = 16 };

/* In the time of one lane here: a move in the sparse pass, and the start of an edge. */
enum { LANES_FOR_A_MOVE = 24, LANES_FOR_AN_EDGE = 256, SPARE_LANES = 1 << 21 };

typedef struct {
    int64_t first;
    price_table costs; /* above LARGEST_SUM where they are not reached */
    int64_t reached;   /* an estimate */
} cost_row;

typedef struct {
    stages *walk;
    column_set *set;
    const relax_kernel *kernel;
    unsigned variable;
    column_id next;
    LIST(cost_row) rows[2];
    int64_t spare_lanes;
} range_sweep;

/* Widens the row to take in these values. */
static bool cover(range_sweep *self, cost_row *row, int64_t least, int64_t most) {
    size_t old = row->costs.count;
    if (least < -LARGEST_SUM || most > LARGEST_SUM)
        return false;
    row->first = old ? row->first : least;
    size_t added = (size_t)MAX(row->first - least, 0),
           count = added + (size_t)MAX(most + 1 - row->first, (int64_t)old);
    if (count > LONGEST_ROW ||
        (count > row->costs.room && count * sizeof(int64_t) > memory_available(self->walk->ctx) / 4) ||
        !LIST_RESERVE(self->walk->ctx, &row->costs, count))
        return false;
    if (added)
        memmove(row->costs.at + added, row->costs.at, old * sizeof(int64_t));
    self->kernel->clear(row->costs.at, added);
    self->kernel->clear(row->costs.at + added + old, count - added - old);
    self->spare_lanes -= (int64_t)(count - old) / 4;
    row->first -= (int64_t)added;
    row->costs.count = count;
    return true;
}

static bool take_lanes(range_sweep *self, cost_row *to, const int64_t *costs, int64_t first, size_t lanes) {
    const words_kernel *words = columns_kernel(self->set);
    int64_t offers[COLUMN_LANES], least, most;
    column_bind(self->set, self->variable,
                lanes > 1 ? column_counting_up(first, lanes) : column_values_of(&first, 1));
    column_values prices = column_evaluate(self->set, self->walk->parts->price, lanes);
    if (prices.least == COLUMN_MISSING && prices.most == COLUMN_MISSING)
        return true;
    if (prices.least >= COLUMN_LEAST_INTEGER)
        words->apply(WORDS_ADD, (word_run){costs, SIZE_MAX}, column_run(prices), offers, lanes);
    for (size_t k = 0; prices.least < COLUMN_LEAST_INTEGER && k < lanes; k++) {
        int64_t price = column_lane(&prices, k);
        if (price == COLUMN_FAULT && costs[k] <= LARGEST_SUM)
            return false;
        offers[k] = price < COLUMN_LEAST_INTEGER ? WORDS_UNREACHED : costs[k] + price;
    }
    column_values next = column_evaluate(self->set, self->next, lanes);
    if (!cover(self, to, next.least, next.most))
        return false;
    int64_t *out = to->costs.at + (next.least - to->first);
    if (next.least == next.most) {
        words->bound(offers, lanes, &least, &most);
        *out = MIN(*out, least);
    } else if (next.counts_up) {
        self->kernel->row(out, offers, 0, lanes);
    } else {
        for (size_t k = 0; k < lanes; k++) {
            int64_t *own = &out[column_lane(&next, k) - next.least];
            *own = MIN(*own, offers[k]);
        }
    }
    return true;
}

/* The odd stride keeps the sample from seeing only the even values. */
static void trim(cost_row *row) {
    size_t start = 0, end = row->costs.count;
    while (end && row->costs.at[end - 1] > LARGEST_SUM)
        end--;
    while (start < end && row->costs.at[start] > LARGEST_SUM)
        start++;
    if (start)
        memmove(row->costs.at, row->costs.at + start, (end - start) * sizeof(int64_t));
    row->first += (int64_t)start;
    row->costs.count = end - start;
    row->reached = 0;
    for (size_t stride = row->costs.count / SAMPLES | 1, k = stride / 2; k < row->costs.count; k += stride)
        row->reached += row->costs.at[k] <= LARGEST_SUM ? (int64_t)stride : 0;
}

static bool take_cell(range_sweep *self, const stage *own) {
    if (!LIST_RESERVE(self->walk->ctx, &self->rows[1], own->nodes_after))
        return false;
    for (size_t node = 0; node < own->nodes_after; node++)
        self->rows[1].at[node].costs.count = 0;
    for (size_t k = 0; k < own->edge_count; k++) {
        const cost_row *from = &self->rows[0].at[own->edges[k].from];
        size_t count = from->costs.count;
        self->spare_lanes += LANES_FOR_A_MOVE * from->reached - LANES_FOR_AN_EDGE - (int64_t)count;
        if (self->spare_lanes < 0)
            return false;
        stages_bind_window(self->walk, own->edges[k].window);
        for (size_t at = 0; at < count; at += COLUMN_LANES)
            if (!take_lanes(self, &self->rows[1].at[own->edges[k].to], from->costs.at + at,
                            from->first + (int64_t)at, MIN(COLUMN_LANES, count - at)))
                return false;
    }
    for (size_t node = 0; node < own->nodes_after; node++)
        trim(&self->rows[1].at[node]);
    SWAP(self->rows[0], self->rows[1]);
    return context_poll(self->walk->ctx, "sweeping", -1);
}

bool range_pass(stages *walk, int64_t *least) {
    ways_context *ctx = walk->ctx;
    range_sweep self = {walk, walk->parts->reader.columns, .spare_lanes = SPARE_LANES};
    const carried_register *carried = sums_only_register(walk->parts, &self.variable);
    isa set;
    if (!carried || !isa_choose(ctx, &set))
        return false;
    self.kernel = relax_kernel_for(set, RELAX_64);
    self.next = carried->next;
    bool ok =
        LIST_RESERVE(ctx, &self.rows[0], 1) && cover(&self, self.rows[0].at, carried->start, carried->start);
    if (ok)
        self.rows[0].at->costs.at[0] = 0;
    for (stages_restart(walk); ok && walk->cells_done < walk->cells;) {
        ok = stages_advance(walk);
        for (size_t c = 0; ok && c < walk->block_size; c++) {
            stages_bind_place(walk, c);
            ok = take_cell(&self, walk->block[c]);
        }
    }
    ok = ok && !walk->last->faulty;
    for (size_t node = 0; ok && node < walk->last->nodes_after; node++) {
        const price_table *costs = &self.rows[0].at[node].costs;
        if (costs->count)
            sums_end(walk->parts, &(int64_t){column_values_of(costs->at, costs->count).least}, 1, least);
    }
    for (size_t side = 0; side < 2; side++) {
        for (size_t node = 0; node < self.rows[side].room; node++)
            LIST_FREE(ctx, &self.rows[side].at[node].costs);
        LIST_FREE(ctx, &self.rows[side]);
    }
    return ok;
}
