/* A row is a node, the values of the registers and the tallies, and the least cost of getting there. The
 * lanes run over rows and their moves. A move mostly keeps the rows in order, so they are sorted by merging a
 * few runs.
 *
 * Where a smaller last value is never worse, a row is dropped if another that differs only there has a
 * smaller one and costs no more. That leaves the Pareto front, as in Nemhauser and Ullmann's knapsack (1969).
 */
#include "count/lanes/passes.h"

enum { MOST_KEYS = MOST_REGISTERS + MOST_TALLIES, MOVES_BETWEEN_POLLS = 1 << 18 };

typedef struct {
    column_id next; /* a register's next value, or a tally's gain */
    unsigned variable;
    size_t tally;           /* or SIZE_MAX */
    int64_t flip;           /* -1 if a row holds its complement, because more is better; else 0 */
    total_range range;      /* of a register: also of the rows that were dropped */
    total_range next_range; /* the same after this cell; of a tally, its box there */
} row_key;

typedef struct {
    LIST(int64_t) words;
    LIST(size_t) run_starts;
} row_list;

typedef struct {
    stages *walk;
    const course *route;
    size_t key_count, width;
    row_key keys[MOST_KEYS];
    bool drops, doubted; /* the last key orders the rows; and a dropped one might have met a fault */
    double moves, most_moves, next_poll;
    row_list rows, next;
    LIST(size_t) node_starts;

    size_t lanes;
    const int64_t *sources[COLUMN_LANES];
    const stage_edge *edges[COLUMN_LANES];
    int64_t values[MOST_KEYS + LONGEST_WINDOW][COLUMN_LANES];
} sparse_sweep;

static bool comes_before(const int64_t *a, const int64_t *b, size_t width) {
    size_t k = 0;
    while (k + 1 < width && a[k] == b[k])
        k++;
    return a[k] < b[k];
}

/* Keeps the row that has been written just past the end, unless the last one beats it or is beaten. */
static bool keep_row(const sparse_sweep *self, row_list *list, bool starts_run) {
    size_t cost = self->width - 1, k = 0;
    int64_t *row = list->words.at + list->words.count;
    if (!starts_run) {
        int64_t *last = row - self->width;
        while (k < cost && row[k] == last[k])
            k++;
        if (k == cost) {
            last[cost] = MIN(last[cost], row[cost]);
            return true;
        }
        starts_run = row[k] < last[k];
        if (!starts_run && self->drops && k + 1 == cost && row[cost] >= last[cost])
            return true;
    }
    list->words.count += self->width;
    return !starts_run || LIST_PUSH(self->walk->ctx, &list->run_starts, list->words.count - self->width);
}

/* Merges the runs of `next` in pairs until there is one, which becomes `rows`. */
static bool merge_runs(sparse_sweep *self) {
    size_t width = self->width;
    for (row_list *in = &self->next, *out = &self->rows; in->run_starts.count > 1;) {
        size_t runs = in->run_starts.count;
        out->words.count = out->run_starts.count = 0;
        if (!LIST_PUSH(self->walk->ctx, &in->run_starts, in->words.count) ||
            !LIST_RESERVE(self->walk->ctx, &out->words, in->words.count))
            return false;
        for (size_t k = 0; k < runs; k += 2) {
            const int64_t *a = in->words.at + in->run_starts.at[k],
                          *middle = in->words.at + in->run_starts.at[k + 1], *b = middle,
                          *end = in->words.at + in->run_starts.at[MIN(k + 2, runs)];
            for (bool first = true; a < middle || b < end; first = false) {
                const int64_t **least = a == middle || (b < end && comes_before(b, a, width)) ? &b : &a;
                for (size_t word = 0; word < width; word++)
                    out->words.at[out->words.count + word] = (*least)[word];
                *least += width;
                if (!keep_row(self, out, first))
                    return false;
            }
        }
        SWAP(*in, *out);
    }
    SWAP(self->rows, self->next);
    return true;
}

static void bind_lanes(sparse_sweep *self) {
    const stages *walk = self->walk;
    column_set *set = walk->parts->reader.columns;
    for (size_t k = 0; k < walk->distance_count; k++) {
        int64_t *symbols = self->values[MOST_KEYS + k];
        for (size_t lane = 0; lane < self->lanes; lane++)
            symbols[lane] = walk->symbols[k].at[self->edges[lane]->window];
        column_bind(set, FIRST_CELL + walk->distances[k], column_values_of(symbols, self->lanes));
    }
    for (size_t k = 0; k < self->key_count; k++) {
        const row_key *key = &self->keys[k];
        if (key->tally != SIZE_MAX)
            continue;
        for (size_t lane = 0; lane < self->lanes; lane++)
            self->values[k][lane] = self->sources[lane][1 + k] ^ key->flip;
        column_bind(set, key->variable,
                    self->drops && k + 1 == self->key_count
                        ? (column_values){self->values[k], key->range.least < key->range.most ? SIZE_MAX : 0,
                                          key->range.least, key->range.most, false}
                        : column_values_of(self->values[k], self->lanes));
    }
}

/* False if the tally can no longer end within its bounds. */
static bool add_gain(const kept_sum *kept, total_range box, int64_t before, int64_t *gain) {
    int64_t sum = before + *gain;
    *gain = kept->modulus       ? (sum % kept->modulus + kept->modulus) % kept->modulus
            : only_capped(kept) ? MAX(sum, box.least)
                                : sum;
    return *gain >= box.least && *gain <= box.most;
}

static bool take_lanes(sparse_sweep *self) {
    ways_context *ctx = self->walk->ctx;
    const sums *parts = self->walk->parts;
    column_set *set = parts->reader.columns;
    size_t lanes = self->lanes, keys = self->key_count;
    bind_lanes(self);
    column_values prices = column_evaluate(set, parts->price, lanes), next[MOST_KEYS];
    for (size_t k = 0; k < keys; k++) {
        row_key *key = &self->keys[k];
        next[k] = column_evaluate(set, key->next, lanes);
        if (key->tally == SIZE_MAX)
            key->next_range = (total_range){MIN(key->next_range.least, next[k].least),
                                            MAX(key->next_range.most, next[k].most)};
    }
    self->doubted =
        columns_take_doubts(set).faults >> (keys ? self->keys[keys - 1].variable : 0) & self->drops;
    size_t words = self->next.words.count + lanes * self->width;
    if (self->doubted ||
        (words > self->next.words.room && words * sizeof(int64_t) > memory_available(ctx) / 4) ||
        !LIST_RESERVE(ctx, &self->next.words, words))
        return false;
    for (size_t lane = 0; lane < lanes; lane++) {
        const int64_t *origin = self->sources[lane];
        int64_t *row = self->next.words.at + self->next.words.count, price = column_lane(&prices, lane);
        bool viable = price != COLUMN_MISSING;
        for (size_t k = 0; viable && k < keys; k++) {
            const row_key *key = &self->keys[k];
            row[1 + k] = column_lane(&next[k], lane) ^ key->flip;
            viable = key->tally == SIZE_MAX ||
                     (row[1 + k] != COLUMN_FAULT &&
                      add_gain(&parts->tallies[key->tally], key->next_range, origin[1 + k], &row[1 + k]));
        }
        row[0] = self->edges[lane]->to;
        row[1 + keys] =
            MIN(price, origin[1 + keys]) < COLUMN_LEAST_INTEGER ? COLUMN_FAULT : origin[1 + keys] + price;
        if (viable && !keep_row(self, &self->next, !self->next.words.count))
            return false;
    }
    self->moves += (double)lanes;
    self->lanes = 0;
    if (self->moves < self->next_poll)
        return self->moves <= self->most_moves;
    self->next_poll = self->moves + MOVES_BETWEEN_POLLS;
    return context_poll(ctx, "sweeping", -1);
}

static bool take_cell(sparse_sweep *self, const stage *own, size_t layer) {
    if (!LIST_RESERVE(self->walk->ctx, &self->node_starts, (size_t)own->nodes_before + 1))
        return false;
    size_t *starts = self->node_starts.at;
    for (size_t node = 0, at = 0; node <= own->nodes_before; starts[node++] = at)
        while (at < self->rows.words.count && self->rows.words.at[at] < (int64_t)node)
            at += self->width;
    for (row_key *key = self->keys; key < self->keys + self->key_count; key++) {
        key->range = key->next_range;
        key->next_range = key->tally == SIZE_MAX ? (total_range){INT64_MAX, INT64_MIN}
                                                 : course_box(self->route, layer, key->tally);
    }
    self->next.words.count = self->next.run_starts.count = 0;
    for (size_t k = 0; k < own->edge_count; k++)
        for (size_t at = starts[own->edges[k].from]; at < starts[own->edges[k].from + 1]; at += self->width) {
            self->sources[self->lanes] = self->rows.words.at + at;
            self->edges[self->lanes++] = &own->edges[k];
            if (self->lanes == COLUMN_LANES && !take_lanes(self))
                return false;
        }
    return (!self->lanes || take_lanes(self)) && merge_runs(self);
}

/* The key that orders the rows goes last: the first register that can, or else a tally. */
static bool set_out(sparse_sweep *self, bool trusts_registers) {
    const sums *parts = self->walk->parts;
    for (unsigned r = 0; r < parts->reader.register_count; r++) {
        const carried_register *own = &parts->reader.registers[r];
        if (parts->variables >> (FIRST_REGISTER + r) & 1)
            self->keys[self->key_count++] =
                (row_key){own->next, FIRST_REGISTER + r, SIZE_MAX, .next_range = {own->start, own->start}};
    }
    for (size_t t = 0; t < parts->tally_count; t++)
        self->keys[self->key_count++] =
            (row_key){parts->tallies[t].gain, parts->tallies[t].variable, .tally = t};
    for (row_key *key = self->keys; !self->drops && key < self->keys + self->key_count; key++) {
        unsigned trend = key->tally != SIZE_MAX
                             ? (only_capped(&parts->tallies[key->tally]) ? TREND_FALLS : TREND_ANY)
                         : trusts_registers ? sums_register_trend(parts, key->variable)
                                            : TREND_ANY;
        self->drops = trend != TREND_ANY;
        key->flip = -(trend == TREND_RISES);
        if (self->drops)
            SWAP(*key, self->keys[self->key_count - 1]);
    }
    self->width = self->key_count + 2;
    int64_t start[MOST_KEYS + 2] = {0};
    for (size_t k = 0; k < self->key_count; k++)
        start[1 + k] = self->keys[k].next_range.least ^ self->keys[k].flip;
    return LIST_APPEND(self->walk->ctx, &self->rows.words, start, self->width);
}

static void read_off(sparse_sweep *self, int64_t *least) {
    const sums *parts = self->walk->parts;
    for (size_t first = 0, count = self->rows.words.count / self->width; first < count;
         first += COLUMN_LANES) {
        size_t lanes = MIN(COLUMN_LANES, count - first);
        for (size_t k = 0; k <= self->key_count; k++) {
            for (size_t lane = 0; lane < lanes; lane++)
                self->values[k][lane] = self->rows.words.at[(first + lane) * self->width + 1 + k];
            if (k < self->key_count)
                column_bind(parts->reader.columns, self->keys[k].variable,
                            column_values_of(self->values[k], lanes));
        }
        sums_end(parts, self->values[self->key_count], lanes, least);
    }
}

static bool sweep_rows(stages *walk, const course *route, double most_moves, bool trusts_registers,
                       int64_t *least) {
    sparse_sweep *self = memory_new(walk->ctx, 1, sizeof *self);
    if (!self)
        return false;
    self->walk = walk;
    self->route = route;
    self->most_moves = most_moves;
    columns_take_doubts(walk->parts->reader.columns);
    bool ok = set_out(self, trusts_registers);
    for (stages_restart(walk); ok && self->rows.words.count && walk->cells_done < walk->cells;) {
        ok = stages_advance(walk);
        for (size_t c = 0; ok && c < walk->block_size; c++) {
            stages_bind_place(walk, c);
            ok = take_cell(self, walk->block[c], walk->cells_done - walk->block_size + c + 1);
        }
    }
    ok = ok && !(self->rows.words.count && walk->last->faulty);
    if (ok)
        read_off(self, least);
    bool again = self->doubted && context_ok(walk->ctx);
    MEMORY_FREE_ALL(walk->ctx, self->rows.words.at, self->rows.run_starts.at, self->next.words.at,
                    self->next.run_starts.at, self->node_starts.at, self);
    return again ? sweep_rows(walk, route, most_moves, false, least) : ok && context_ok(walk->ctx);
}

bool sparse_pass(stages *walk, const course *route, double most_moves, int64_t *least) {
    return sweep_rows(walk, route, most_moves, true, least);
}
