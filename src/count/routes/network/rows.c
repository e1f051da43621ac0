/* A node's row is made when the first arc comes to it, and is used again once the node has handed it on. */
#include "count/routes/network/rows.h"

#include "count/routes/network/graph/outlook.h"

enum { WIDEST_ROW = 1 << 17, LARGEST_GAIN = 1 << 30, WORK_BETWEEN_POLLS = 1 << 22 };

/* No route costs more than this in size, so negative prices cannot bring WORDS_UNREACHED down to it. */
#define LARGEST_COST (WORDS_UNREACHED >> 2)

typedef struct {
    int64_t first;  /* the tally's value at the start of the row */
    uint32_t count; /* 0 if no route that the rules accept comes here */
    uint32_t place; /* in `words`, in rows, plus 1 */
} node_row;

typedef struct {
    network *net;
    const route_tally *tally;
    uint64_t modulus; /* of the count; EXACT for costs */
    node_row *rows;
    size_t width;
    LIST(int64_t) words;
    word_list spare;
    bool reached;
    int128 sum; /* the residue, or the least cost */
} row_pass;

static bool has_small_prices(const network *net) {
    const int64_t largest = LARGEST_COST / (int64_t)(net->order.count + 1);
    bool small = true;
    for (size_t arc = 0; arc < net->targets.count; arc++)
        small &= net->gains[0][arc] <= LARGEST_GAIN && net->gains[0][arc] >= -LARGEST_GAIN &&
                 network_cost(net, arc) <= largest && network_cost(net, arc) >= -largest;
    return small;
}

/* Leaves out the values that a rule is sure to reject, and keeps one for each side that it is sure to accept.
 */
static void narrow_row(const row_pass *self, const outlook *outlooks, uint32_t node, node_row *row) {
    outlook kept = outlook_kept_values(self->net, outlooks, 0, node, 0);
    int128 first = row->first, last = first + row->count - 1;
    bool is_empty = (self->tally->rejects_below && last <= kept.least) ||
                    (self->tally->rejects_above && first >= kept.most);
    kept = (outlook){kept.least + self->tally->rejects_below, kept.most - self->tally->rejects_above};
    first = MIN(MAX(first, kept.least), kept.most);
    last = MIN(MAX(last, kept.least), kept.most);
    row->count = is_empty || kept.least > kept.most ? 0 : (uint32_t)(last - first + 1);
    row->first = row->count ? (int64_t)first : 0;
}

/* False if one would be too wide. */
static bool find_ranges(row_pass *self, const outlook *outlooks) {
    const network *net = self->net;
    self->rows[net->source].count = 1;
    for (const uint32_t *node = net->order.at; node < LIST_END(&net->order); node++) {
        node_row *own = &self->rows[*node];
        if (self->tally->modulus)
            *own = (node_row){0, (uint32_t)MIN(self->tally->modulus, WIDEST_ROW + 1), 0};
        else if (outlooks && own->count && *node != net->source)
            narrow_row(self, outlooks, *node, own);
        self->width = MAX(self->width, own->count);
        for (uint32_t arc = net->first_arcs.at[*node];
             own->count && !self->tally->modulus && arc < net->first_arcs.at[*node + 1]; arc++) {
            if (net->targets.at[arc] == NO_ID)
                continue;
            node_row *next = &self->rows[net->targets.at[arc]];
            int64_t first = own->first + net->gains[0][arc], end = first + own->count;
            end = next->count ? MAX(end, next->first + next->count) : end;
            next->first = next->count ? MIN(first, next->first) : first;
            if (end - next->first > UINT32_MAX)
                return false;
            next->count = (uint32_t)(end - next->first);
        }
    }
    return self->width <= WIDEST_ROW;
}

static int64_t *words_of(const row_pass *self, const node_row *row) {
    return self->words.at + (row->place - 1) * self->width;
}

static bool open_row(row_pass *self, node_row *row) {
    if (!self->spare.count && !LIST_RESERVE(self->net->ctx, &self->words, self->words.count + self->width))
        return false;
    row->place = self->spare.count ? self->spare.at[--self->spare.count]
                                   : (uint32_t)((self->words.count += self->width) / self->width);
    int64_t *words = words_of(self, row);
    for (size_t k = 0, count = row->count; k < count; k++)
        words[k] = self->modulus ? 0 : WORDS_UNREACHED;
    return true;
}

/* With a stride of 0, they all go to one place. */
static inline void add_run(uint64_t modulus, int64_t cost, int64_t *sums, size_t stride, const int64_t *words,
                           int64_t count) {
    for (int64_t k = 0; modulus && k < count; k++, sums += stride)
        *sums = (int64_t)mod_add((uint64_t)*sums, (uint64_t)words[k], modulus);
    for (int64_t k = 0; !modulus && k < count; k++, sums += stride)
        *sums = MIN(*sums, words[k] + cost);
}

static void hand_on(const row_pass *self, const node_row *own, const node_row *next, size_t arc) {
    const int64_t *words = words_of(self, own), count = own->count, cost = network_cost(self->net, arc);
    int64_t *sums = words_of(self, next), shift = own->first + self->net->gains[0][arc] - next->first;
    if (self->tally->modulus) {
        shift = shift % count + (shift % count < 0 ? count : 0);
        add_run(self->modulus, cost, sums + shift, 1, words, count - shift);
        add_run(self->modulus, cost, sums, 1, words + count - shift, shift);
        return;
    }
    int64_t start = MIN(MAX(-shift, 0), count), end = MIN(MAX(next->count - shift, 0), count);
    if (start < end)
        add_run(self->modulus, cost, sums + (start + shift), 1, words + start, end - start);
    if (!self->tally->rejects_below)
        add_run(self->modulus, cost, sums, 0, words, start);
    if (!self->tally->rejects_above)
        add_run(self->modulus, cost, sums + next->count - 1, 0, words + end, count - end);
}

static bool forget_fault(ways_context *ctx) {
    if (ctx->status == WAYS_INVALID)
        context_recover(ctx);
    return false;
}

/* False if an ending faults or is a fraction. A residue of 0 does not show whether any route has that one. */
static bool end_routes(row_pass *self, const node_row *row) {
    network *net = self->net;
    for (size_t k = 0; k < row->count; k++) {
        int64_t word = words_of(self, row)[k];
        route_ending ending;
        bool accepted;
        if (!self->modulus && word > LARGEST_COST)
            continue;
        if (!ending_find(net->totals, &(int64_t){row->first + (int64_t)k}, net->gain_faults, NO_TERM,
                         &accepted, &ending))
            return forget_fault(net->ctx);
        if (!accepted)
            continue;
        term_node weight = term_open(&net->totals->store, ending.weight);
        if (self->modulus && weight.kind != TERM_INTEGER)
            return false;
        self->sum = self->modulus   ? (self->sum + (int128)word * weight.a) % self->modulus
                    : self->reached ? MIN(self->sum, word + ending.cost)
                                    : word + ending.cost;
        self->reached = true;
    }
    return true;
}

static bool take_nodes(row_pass *self) {
    const network *net = self->net;
    if (!open_row(self, &self->rows[net->source]))
        return false;
    *self->words.at = self->modulus > 1;
    for (size_t k = 0, work = 0; k < net->order.count; k++) {
        const uint32_t node = net->order.at[k];
        const node_row *own = &self->rows[node];
        if (!own->place)
            continue;
        for (uint32_t arc = net->first_arcs.at[node]; arc < net->first_arcs.at[node + 1]; arc++) {
            node_row *next = net->targets.at[arc] == NO_ID ? NULL : &self->rows[net->targets.at[arc]];
            if (!next || !next->count)
                continue;
            if (!next->place && !open_row(self, next))
                return false;
            hand_on(self, own, next, arc);
            work += own->count;
        }
        if ((network_is_end(net, node) && !end_routes(self, own)) ||
            !LIST_PUSH(net->ctx, &self->spare, own->place) ||
            (work >= WORK_BETWEEN_POLLS &&
             !context_poll(net->ctx, "adding up the routes", (double)k / (double)net->order.count)))
            return false;
        work %= WORK_BETWEEN_POLLS;
    }
    return true;
}

bool rows_answer(network *net, const measure *how, measured *found) {
    const route_totals *totals = net->totals;
    bool counts = !measure_has_best(how) && how->modulus != EXACT && !net->weights && !totals->has_moments;
    if (totals->tallies.count != 1 || network_has_steps(net) || net->faults ||
        net->gain_faults[0] != NO_TERM || totals->statistic || !net->order.count ||
        !(counts || how->kind == MEASURE_BEST) || !has_small_prices(net))
        return false;
    row_pass self = {net, totals->tallies.at, .modulus = counts ? how->modulus : EXACT};
    self.rows = memory_new(net->ctx, (size_t)net->source + 1, sizeof *self.rows);
    outlook *outlooks = self.tally->compares && !self.tally->modulus ? outlooks_new(net) : NULL;
    bool done = self.rows && context_ok(net->ctx) && find_ranges(&self, outlooks) && take_nodes(&self);
    MEMORY_FREE_ALL(net->ctx, self.rows, outlooks, self.words.at, self.spare.at);
    if (done && counts)
        mpq_set_ui(found->sum, (uint64_t)(self.sum < 0 ? self.sum + self.modulus : self.sum), 1);
    return done && (counts || !self.reached ||
                    measured_set_cost(net->ctx, net->question, found, self.sum, how->minimizes));
}
