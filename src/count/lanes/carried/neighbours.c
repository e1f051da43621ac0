/* The state is the last symbol, and there is no machine. With the later symbol fixed, the price of a pair is
 * a straight line in the earlier one over each of a few pieces. The best of a piece is then the least of cost
 * + slope * symbol over a range: a prefix or a suffix minimum, or two entries of a sparse table. */
#include "count/lanes/carried/carried.h"
#include "lower/columns/pieces.h"

enum { MOST_PIECES = 12, MOST_ROWS = 64 };

/* Tracing a piece takes as long as pricing so many pairs one by one, and listing a pair as an edge so many.
 */
enum { PAIRS_FOR_A_PIECE = 200, PAIRS_FOR_AN_EDGE = 32, SPARE_PAIRS = 1 << 18 };

#define STEEPEST (LARGEST_SUM / MOST_SYMBOLS)

/* A row of level k has the least of the 2^k numbers from each place on. */
enum { PREFIXES = -1, SUFFIXES = -2 };

typedef struct {
    int64_t slope;
    int level;
    size_t origin; /* the row that it is made from */
} minimum_row;

/* It offers the later symbol the lesser of two entries of the rows, plus a price. */
typedef struct {
    uint32_t symbol, entries[2];
    int64_t price;
} piece_offer;

typedef struct {
    ways_context *ctx;
    column_set *set;
    column_id of_one, of_two; /* prices */
    int64_t first_symbol;
    size_t symbols, part_count, row_count;
    column_id parts[MOST_NUMBERED_COLUMNS]; /* what the price of a pair makes of its place */
    int64_t held[MOST_NUMBERED_COLUMNS];    /* their values where the offers were found */
    minimum_row rows[MOST_ROWS];
    LIST(piece_offer) offers;
    price_table minima, costs;
    double spare_pairs;
} neighbour_sweep;

/* Adds it if it is new, after the rows that it needs. MOST_ROWS if there is no room. */
static size_t row_of(neighbour_sweep *self, int64_t slope, int level) {
    for (size_t k = 0; k < self->row_count; k++)
        if (self->rows[k].slope == slope && self->rows[k].level == level)
            return k;
    size_t origin = level ? row_of(self, slope, MAX(level - 1, 0)) : 0;
    if (self->row_count == MOST_ROWS)
        return MOST_ROWS;
    self->rows[self->row_count] = (minimum_row){slope, level, origin};
    return self->row_count++;
}

static bool add_offer(neighbour_sweep *self, size_t symbol, size_t first, size_t last, column_line price) {
    if (price.start < COLUMN_LEAST_INTEGER || price.slope > STEEPEST || price.slope < -STEEPEST)
        return price.start == COLUMN_MISSING;
    int level = 63 - __builtin_clzll(last - first + 1);
    size_t entries[2] = {first, last + 1 - ((size_t)1 << level)};
    if (level && (!first || last + 1 == self->symbols)) {
        level = first ? SUFFIXES : PREFIXES;
        entries[0] = entries[1] = first ? first : last;
    }
    size_t row = row_of(self, price.slope, level), start = row * self->symbols;
    return row < MOST_ROWS &&
           LIST_PUSH(self->ctx, &self->offers,
                     (piece_offer){(uint32_t)symbol,
                                   {(uint32_t)(start + entries[0]), (uint32_t)(start + entries[1])},
                                   price.start - price.slope * (int64_t)first});
}

static bool find_offers(neighbour_sweep *self) {
    int64_t base = self->first_symbol, end = base + (int64_t)self->symbols;
    self->offers.count = self->row_count = 0;
    for (size_t symbol = 0; symbol < self->symbols; symbol++) {
        column_bind_all(self->set, FIRST_CELL, base + (int64_t)symbol);
        for (int64_t first = base, pieces = 0; first < end; pieces++) {
            column_line price = column_line_at(self->set, self->of_two, FIRST_CELL + 1, first, end - 1);
            if (pieces == MOST_PIECES || (self->spare_pairs -= PAIRS_FOR_A_PIECE) < 0 ||
                !add_offer(self, symbol, (size_t)(first - base), (size_t)(price.last - base), price))
                return false;
            first = price.last + 1;
        }
    }
    size_t entries = self->row_count * self->symbols;
    return (entries <= self->minima.room || entries * sizeof(int64_t) <= memory_available(self->ctx) / 4) &&
           LIST_RESERVE(self->ctx, &self->minima, entries);
}

static void fill_row(const neighbour_sweep *self, size_t index) {
    minimum_row own = self->rows[index];
    size_t count = self->symbols;
    int64_t *out = self->minima.at + index * count, least = INT64_MAX;
    const int64_t *in = own.level ? self->minima.at + own.origin * count : self->costs.at;
    if (own.level > 0) {
        size_t half = (size_t)1 << (own.level - 1);
        columns_kernel(self->set)->apply(WORDS_MIN, (word_run){in, SIZE_MAX}, (word_run){in + half, SIZE_MAX},
                                         out, count + 1 - 2 * half);
    } else if (own.level == PREFIXES) {
        for (size_t k = 0; k < count; k++)
            out[k] = least = MIN(least, in[k]);
    } else if (own.level == SUFFIXES) {
        for (size_t k = count; k-- > 0;)
            out[k] = least = MIN(least, in[k]);
    } else if (!own.slope) {
        list_copy(out, in, count * sizeof *out);
    } else {
        for (size_t k = 0; k < count; k++)
            out[k] = in[k] + own.slope * (int64_t)k;
    }
}

/* Adds the prices of the symbols themselves. Costs fall by less than LARGEST_SUM in all, so those that are
 * not reached stay above it. */
static bool add_own_prices(const neighbour_sweep *self, const int64_t *offered) {
    for (size_t first = 0; first < self->symbols; first += COLUMN_LANES) {
        size_t lanes = MIN(COLUMN_LANES, self->symbols - first);
        int64_t symbol = self->first_symbol + (int64_t)first, *costs = self->costs.at + first;
        column_bind(self->set, FIRST_CELL, column_counting_up(symbol, lanes));
        column_values prices = column_evaluate(self->set, self->of_one, lanes);
        if (prices.least >= COLUMN_LEAST_INTEGER)
            columns_kernel(self->set)->apply(WORDS_ADD, (word_run){offered + first, SIZE_MAX},
                                             column_run(prices), costs, lanes);
        for (size_t k = 0; prices.least < COLUMN_LEAST_INTEGER && k < lanes; k++) {
            int64_t price = column_lane(&prices, k);
            if (price == COLUMN_FAULT && offered[first + k] <= LARGEST_SUM)
                return false;
            costs[k] = price < COLUMN_LEAST_INTEGER ? WORDS_UNREACHED : offered[first + k] + price;
        }
    }
    return true;
}

static bool take_cell(neighbour_sweep *self, int64_t place_index) {
    bool changed = place_index == 1;
    column_bind_all(self->set, AXIS_ROWS, place_index);
    for (size_t k = 0; k < self->part_count; k++) {
        int64_t now = column_evaluate(self->set, self->parts[k], 1).at[0];
        changed |= now != self->held[k];
        self->held[k] = now;
    }
    self->spare_pairs += (double)self->symbols * (double)self->symbols;
    if (changed && !find_offers(self))
        return false;
    for (size_t k = 0; k < self->row_count; k++)
        fill_row(self, k);
    int64_t *offered = self->costs.at + self->symbols;
    const int64_t *minima = self->minima.at;
    const piece_offer *offers = self->offers.at;
    for (size_t symbol = 0, k = 0, count = self->offers.count; symbol < self->symbols; symbol++) {
        int64_t least = WORDS_UNREACHED;
        for (; k < count && offers[k].symbol == symbol; k++)
            least =
                MIN(least, MIN(minima[offers[k].entries[0]], minima[offers[k].entries[1]]) + offers[k].price);
        offered[symbol] = least;
    }
    return add_own_prices(self, offered);
}

bool neighbour_pass(ways_context *ctx, sums *parts, int64_t *least) {
    const problem *question = parts->reader.question;
    column_set *set = parts->reader.columns;
    column_id on_one, on_two, rejected = column_constant(set, COLUMN_MISSING);
    if (parts->tally_count || parts->variables >> (FIRST_CELL + 2) ||
        !terms_of_neighbours(&parts->reader, &on_one, &on_two))
        return false;
    double symbols = (double)question->symbols.count;
    neighbour_sweep self = {ctx,
                            set,
                            column_if(set, on_one, parts->own_cost, rejected),
                            column_if(set, on_two, parts->pair_cost, rejected),
                            question->symbols.at->number,
                            question->symbols.count,
                            .spare_pairs = SPARE_PAIRS + PAIRS_FOR_AN_EDGE * symbols * symbols};
    column_bind_all(set, AXIS_COLUMNS, 1);
    bool ok = self.of_one != NO_ID && self.of_two != NO_ID &&
              column_parts(set, self.of_two, VARIABLE_BITS(0, AXES), self.parts, &self.part_count,
                           MOST_NUMBERED_COLUMNS) &&
              LIST_RESERVE(ctx, &self.costs, 2 * self.symbols);
    for (int64_t k = 1; ok && k <= question->rows; k++)
        ok = take_cell(&self, k) && context_poll(ctx, "sweeping", (double)k / (double)question->rows);
    int64_t best = ok ? column_values_of(self.costs.at, self.symbols).least : WORDS_UNREACHED;
    if (best <= LARGEST_SUM)
        sums_end(parts, &best, 1, least);
    LIST_FREE(ctx, &self.offers, &self.minima, &self.costs);
    return ok;
}
