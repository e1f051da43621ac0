/* Each cell has the sum of the weights of the routes into it, and with moments also the sum of weight times
 * moment. The scan's prices are the moments. */
#include "count/routes/network/direct/direct.h"

#include "algebra/reducer.h"
#include "count/decimal/decimal.h"
#include "count/routes/network/direct/scan.h"
#include "count/routes/network/read/rounding.h"

#include <math.h>

/* A sum below this is taken for 0, so that no product of two underflows. */
static const double TINY = 0x1p-500;

typedef union __attribute__((may_alias)) {
    uint64_t residue;
    double real;
} scalar;

typedef struct {
    map_scan scan;
    uint64_t modulus;        /* or EXACT, for floats */
    scalar *rates;           /* of each move with the cell that it enters, and then of a start */
    scalar weights, moments; /* of the routes that have ended */
    double ends, least_moment, most_moment;
    bool flushed;
    column_id varying; /* the product of the weights that vary with the cell, or NO_ID */
    reducer by;
} summing;

#define INLINED static inline __attribute__((always_inline))

INLINED scalar plus(uint64_t modulus, scalar a, scalar b) {
    return modulus ? (scalar){.residue = mod_add(a.residue, b.residue, modulus)}
                   : (scalar){.real = a.real + b.real};
}

INLINED scalar times(uint64_t modulus, scalar a, scalar b) {
    return !modulus         ? (scalar){.real = a.real * b.real}
           : b.residue == 1 ? a
                            : (scalar){.residue = mod_multiply(a.residue, b.residue, modulus)};
}

INLINED scalar scalar_of(uint64_t modulus, int64_t number) {
    return modulus ? (scalar){.residue = (uint64_t)(number % (int64_t)modulus +
                                                    (number % (int64_t)modulus < 0 ? (int64_t)modulus : 0))}
                   : (scalar){.real = (double)number};
}

/* False if it is not a number that the pass can take. */
static bool load(summing *self, term exact, scalar *loaded) {
    const terms *store = &self->scan.totals->store;
    if (term_kind_of(store, exact) != TERM_INTEGER && term_kind_of(store, exact) != TERM_FRACTION)
        return false;
    mpq_t number;
    mpq_init(number);
    term_read_fraction(store, exact, number);
    bool known = !self->modulus || mpz_gcd_ui(NULL, mpq_denref(number), self->modulus) == 1;
    if (self->modulus)
        known = known && fraction_residue(store->ctx, number, self->modulus, &loaded->residue);
    else
        known = !isnan(loaded->real = (double)rounding_load(number));
    mpq_clear(number);
    return known;
}

/* False unless those weights are whole, and are wanted as residues with no moment. */
static bool find_varying(summing *self) {
    const map_scan *scan = &self->scan;
    const part_list *parts = &scan->totals->weights.along;
    column_set *set = scan->at->columns;
    for (const route_part *part = parts->at; part < LIST_END(parts); part++) {
        if (!(part->expression.node->uses & BOTH_AXES))
            continue;
        if (!self->modulus || scan->totals->has_moments || part_is_on_moves(part) || part->counts ||
            part->factor != NO_TERM)
            return false;
        column_scope names = sites_scope(scan->at, part->expression);
        column_id own = column_of(set, part->expression.node, &names);
        self->varying = self->varying == NO_ID ? own : column_apply(set, OP_MULTIPLY, self->varying, own);
        if (self->varying == NO_ID)
            return false;
        self->by = reducer_of(self->modulus);
    }
    return true;
}

/* Without a move, it is only the weight of a cell. */
static bool find_rate(summing *self, const scan_move *taken, scalar *rate) {
    route_totals *totals = self->scan.totals;
    const part_list *parts = &totals->weights.along;
    term whole = TERM_TRUE;
    for (const route_part *part = parts->at; part < LIST_END(parts); part++) {
        const lowered *node = part->expression.node;
        if (node->uses & BOTH_AXES || (part_is_on_moves(part) && !taken))
            continue;
        scope at = {.loops = part->expression.loops,
                    .step = {taken ? taken->down : 0, taken ? taken->right : 0}};
        term own = term_evaluate(&totals->store, node, at, NULL, 0);
        term_kind kind = term_kind_of(&totals->store, own);
        if (kind == TERM_NAMED || kind == TERM_FAULT)
            return false;
        own = part->counts ? TERM_FALSE + (own != TERM_FALSE) : own;
        own = part->factor == NO_TERM ? own : totals_combine(totals, OP_POWER, part->factor, own, node);
        whole = totals_combine(totals, OP_MULTIPLY, whole, own, node);
    }
    return load(self, whole, rate) && (self->modulus || rate->real >= 0);
}

/* Flushes a float that is too small. */
INLINED void store(summing *self, uint64_t modulus, bool has_moments, scalar *weights, scalar *moments,
                   size_t k, scalar weight, scalar moment) {
    if (!modulus && __builtin_expect(weight.real < TINY || (has_moments && fabs(moment.real) < TINY), 0)) {
        self->flushed |=
            (weight.real < TINY && weight.real != 0) || (fabs(moment.real) < TINY && moment.real != 0);
        moment.real = weight.real < TINY || fabs(moment.real) < TINY ? 0 : moment.real;
        weight.real = weight.real < TINY ? 0 : weight.real;
    }
    weights[k] = weight;
    if (has_moments)
        moments[k] = moment;
}

/* A weight and a moment, as floats. */
typedef double cell_sums __attribute__((vector_size(2 * sizeof(double))));

INLINED cell_sums sums_at(bool has_moments, const scalar *weights, const scalar *moments, ptrdiff_t k) {
    return (cell_sums){weights[k].real, has_moments ? moments[k].real : 0};
}

/* Stores and gives the sums of a cell, from those of the cells that lead to it. */
INLINED cell_sums enter(summing *self, bool has_moments, scalar *weights, scalar *moments, size_t k,
                        cell_sums before, double rate, double priced_rate) {
    cell_sums own = before * rate;
    if (has_moments)
        own += (cell_sums){before[0], before[0]} * (cell_sums){0, priced_rate};
    weights[k].real = own[0];
    if (has_moments)
        moments[k].real = own[1];
    if (__builtin_expect(own[0] >= TINY && (!has_moments || fabs(own[1]) >= TINY), 1))
        return own;
    store(self, EXACT, has_moments, weights, moments, k, (scalar){.real = own[0]}, (scalar){.real = own[1]});
    return sums_at(has_moments, weights, moments, (ptrdiff_t)k);
}

/* Most blocks have no start, and one rate and price for every move and every cell. Those are then applied
 * once. */
INLINED bool sum_even_block(summing *self, uint64_t modulus, bool has_moments, scalar *weights,
                            scalar *moments) {
    const map_scan *scan = &self->scan;
    const pulled_move *pulled = scan->pulled;
    const scalar *rates = self->rates;
    const size_t moves = scan->moves.count;
    bool even =
        moves && !(scan->found & MARK_START) && !scan->entries.mask && scan->entries.at[0] != WORDS_UNREACHED;
    for (size_t n = 0; even && n < moves; n++)
        even = !pulled[n].prices.mask && pulled[n].prices.at[0] == pulled->prices.at[0] &&
               pulled->prices.at[0] != WORDS_UNREACHED && rates[n].residue == rates->residue;
    if (!even)
        return false;
    const scalar price = scalar_of(modulus, pulled->prices.at[0] + scan->entries.at[0]);
    const scalar rate = *rates, priced_rate = times(modulus, price, rate);
    const size_t count = scan->count;
    size_t k = 0;
    /* Where only the last move comes from the cell before, two cells share one loop over the others. */
    if (!modulus && moves > 1 && pulled[moves - 1].distance == 1 && pulled[moves - 2].distance > 1)
        for (cell_sums last = sums_at(has_moments, weights, moments, -1); k + 1 < count; k += 2) {
            ptrdiff_t from = (ptrdiff_t)k - (ptrdiff_t)pulled->distance;
            cell_sums first = sums_at(has_moments, weights, moments, from),
                      second = sums_at(has_moments, weights, moments, from + 1);
            for (size_t n = 1; n + 1 < moves; n++) {
                from = (ptrdiff_t)k - (ptrdiff_t)pulled[n].distance;
                first += sums_at(has_moments, weights, moments, from);
                second += sums_at(has_moments, weights, moments, from + 1);
            }
            last = enter(self, has_moments, weights, moments, k, first + last, rate.real, priced_rate.real);
            last =
                enter(self, has_moments, weights, moments, k + 1, second + last, rate.real, priced_rate.real);
        }
    for (; k < count; k++) {
        scalar weight = *(weights + k - pulled->distance),
               moment = has_moments ? *(moments + k - pulled->distance) : (scalar){0};
        for (size_t n = 1; n < moves; n++) {
            weight = plus(modulus, weight, *(weights + k - pulled[n].distance));
            moment = has_moments ? plus(modulus, moment, *(moments + k - pulled[n].distance)) : moment;
        }
        store(self, modulus, has_moments, weights, moments, k, times(modulus, weight, rate),
              has_moments ? plus(modulus, times(modulus, moment, rate), times(modulus, weight, priced_rate))
                          : moment);
    }
    return true;
}

INLINED void sum_each_cell(summing *self, uint64_t modulus, bool has_moments, scalar *weights,
                           scalar *moments) {
    const map_scan *scan = &self->scan;
    const pulled_move *pulled = scan->pulled;
    const scalar *rates = self->rates;
    const word_run entries = scan->entries;
    for (size_t k = 0, count = scan->count, moves = scan->moves.count; k < count; k++) {
        int64_t entry = entries.at[k & entries.mask];
        if (entry == WORDS_UNREACHED)
            continue;
        scalar weight = scan->marks[k] & MARK_START ? rates[moves] : (scalar){0}, moment = {0};
        for (size_t n = 0; n < moves; n++) {
            int64_t price = pulled[n].prices.at[k & pulled[n].prices.mask];
            if (price == WORDS_UNREACHED)
                continue;
            scalar along = times(modulus, *(weights + k - pulled[n].distance), rates[n]);
            weight = plus(modulus, weight, along);
            if (has_moments)
                moment = plus(modulus, moment,
                              plus(modulus, times(modulus, *(moments + k - pulled[n].distance), rates[n]),
                                   times(modulus, along, scalar_of(modulus, price))));
        }
        if (has_moments && entry)
            moment = plus(modulus, moment, times(modulus, weight, scalar_of(modulus, entry)));
        store(self, modulus, has_moments, weights, moments, k, weight, moment);
    }
}

static inline uint64_t count_along(const scalar *counts, pulled_move taken, size_t k) {
    return (counts + k - taken.distance)->residue &
           -(uint64_t)(taken.prices.at[k & taken.prices.mask] != WORDS_UNREACHED);
}

/* A count of residues, in a block with no start or blocked cell, goes a move at a time. Only a step to the
 * next cell may begin inside the block. */
static bool count_block(const summing *self, scalar *counts) {
    const map_scan *scan = &self->scan;
    const size_t count = scan->count, moves = scan->moves.count;
    const uint64_t modulus = self->modulus;
    bool plain = !(scan->found & MARK_START) && !scan->entries.mask && scan->entries.at[0] != WORDS_UNREACHED;
    for (size_t n = 0; n < moves; n++)
        plain &= self->rates[n].residue == 1 &&
                 (scan->pulled[n].distance >= count || scan->pulled[n].distance == 1);
    for (size_t n = 0; plain && n < moves; n++) {
        const pulled_move taken = scan->pulled[n];
        uint64_t sum = (counts - 1)->residue;
        for (size_t k = 0; taken.distance > 1 && k < count; k++)
            counts[k].residue = mod_add(counts[k].residue, count_along(counts, taken, k), modulus);
        for (size_t k = 0; taken.distance == 1 && k < count; k++) {
            sum &= -(uint64_t)(taken.prices.at[k & taken.prices.mask] != WORDS_UNREACHED);
            counts[k].residue = sum = mod_add(sum, counts[k].residue, modulus);
        }
    }
    return plain;
}

/* False if a weight may fault. */
static bool weigh_each_cell(const summing *self, scalar *weights) {
    const map_scan *scan = &self->scan;
    const column_values own = column_evaluate(scan->at->columns, self->varying, scan->count);
    const reducer by = self->by;
    const pulled_move *pulled = scan->pulled;
    const bool are_residues = own.least >= 0 && (uint64_t)own.most < by.modulus,
               in_a_word = reducer_room(&by);
    for (size_t k = 0, count = scan->count, moves = scan->moves.count; k < count; k++) {
        if (scan->entries.at[k & scan->entries.mask] == WORDS_UNREACHED)
            continue;
        scalar sum = scan->marks[k] & MARK_START ? self->rates[moves] : (scalar){0};
        for (size_t n = 0; n < moves; n++)
            sum = plus(by.modulus, sum,
                       times(by.modulus, (scalar){count_along(weights, pulled[n], k)}, self->rates[n]));
        int64_t number = column_lane(&own, k);
        uint64_t factor = are_residues ? (uint64_t)number : scalar_of(by.modulus, number).residue;
        weights[k].residue = in_a_word ? reduce_word(&by, sum.residue * factor)
                                       : reduce_wide(&by, (uint128)sum.residue * factor);
    }
    return own.least >= COLUMN_LEAST_INTEGER;
}

INLINED bool sum_block(summing *self, uint64_t modulus, bool has_moments) {
    const map_scan *scan = &self->scan;
    scalar *weights = (scalar *)scan_plane(scan, 0),
           *moments = has_moments ? (scalar *)scan_plane(scan, 1) : NULL;
    bool varies = self->varying != NO_ID;
    if (varies && !weigh_each_cell(self, weights))
        return false;
    if (!varies && !sum_even_block(self, modulus, has_moments, weights, moments) &&
        !(modulus && !has_moments && count_block(self, weights)))
        sum_each_cell(self, modulus, has_moments, weights, moments);
    for (size_t k = 0; scan->found & MARK_END && k < scan->count; k++)
        if (scan->marks[k] & MARK_END) {
            self->ends++;
            self->weights = plus(modulus, self->weights, weights[k]);
            self->moments = has_moments ? plus(modulus, self->moments, moments[k]) : self->moments;
        }
    return true;
}

/* Of a column whose lanes are prices, or else WORDS_UNREACHED. */
static void note_moments(summing *self, column_values prices) {
    self->least_moment = fmin(self->least_moment, (double)prices.least);
    for (size_t k = 0; k < (prices.most == WORDS_UNREACHED && prices.mask ? self->scan.count : 0); k++)
        self->most_moment = prices.at[k] == WORDS_UNREACHED ? self->most_moment
                                                            : fmax(self->most_moment, (double)prices.at[k]);
    self->most_moment =
        prices.most == WORDS_UNREACHED ? self->most_moment : fmax(self->most_moment, (double)prices.most);
}

static bool take_block(summing *self) {
    const map_scan *scan = &self->scan;
    bool has_moments = scan->totals->has_moments;
    bool sound = self->modulus ? (has_moments ? sum_block(self, self->modulus, true)
                                              : sum_block(self, self->modulus, false))
                               : (has_moments ? sum_block(self, EXACT, true) : sum_block(self, EXACT, false));
    for (size_t k = 0; has_moments && !self->modulus && k <= scan->moves.count; k++)
        note_moments(self, k < scan->moves.count ? scan->moves.at[k].priced : scan->entry_prices);
    return sound && !scan->has_faults;
}

/* What is taken for 0 at a cell would have been multiplied by the weight of all the ways on from there. */
static bool read_reals(const summing *self, scalar weight, scalar moment, const measure *how,
                       measured *found) {
    const map_scan *scan = &self->scan;
    double branching = 0, longest = scan->longest;
    for (size_t k = 0; k < scan->moves.count; k++)
        branching += self->rates[k].real * (1 + 0x1p-40);
    long double largest = 2 * longest * fmax(-self->least_moment, self->most_moment) + fabs(moment.real);
    rounding_bounds bounds = {(longest * ((double)scan->moves.count + 8) + self->ends + 8) * 0x1p-53,
                              self->least_moment < 0 || moment.real < 0 ? largest : 0,
                              self->flushed
                                  ? 4 * TINY * (long double)scan->lines * scan->width * longest *
                                        powl(fmax(branching, 1), longest) * (largest + 1) * weight.real
                                  : 0};
    long double weights = (long double)self->weights.real * weight.real,
                moments = (long double)self->moments.real * weight.real + weights * moment.real;
    measured *bottom = how->duties.averaged ? found->wanted_bottom : NULL;
    rounding_read(bounds, weights, scan->totals->has_moments ? &moments : NULL, found);
    mpz_t rounded;
    mpz_init(rounded);
    bool decided = bottom && !mpq_sgn(bottom->sum) && !mpq_sgn(bottom->error);
    (void)(decided || decimal_round_bounded(scan->ctx, found, bottom, how->digits, rounded, &decided));
    mpz_clear(rounded);
    if (!decided && bottom)
        found->wanted_bottom = bottom;
    return decided;
}

static void read_residues(const summing *self, scalar weight, scalar moment, const measure *how,
                          measured *found) {
    uint64_t modulus = self->modulus;
    scalar weights = times(modulus, self->weights, weight),
           moments = plus(modulus, times(modulus, self->moments, weight), times(modulus, weights, moment));
    mpq_set_ui(found->sum, (self->scan.totals->has_moments ? moments : weights).residue, 1);
    if (!how->duties.averaged || !found->wanted_bottom)
        return;
    measured_reset(found->wanted_bottom);
    mpq_set_ui(found->wanted_bottom->sum, weights.residue, 1);
    found->wanted_bottom = NULL;
}

bool direct_sum(route_totals *totals, route_ending ending, const measure *how, measured *found) {
    summing self = {.modulus = how->modulus, .varying = NO_ID};
    map_scan *scan = &self.scan;
    scalar weight, moment;
    bool ok = scan_open(totals, &totals->moments.along, 1 + totals->has_moments, 0, scan) &&
              !scan->pushes.count && find_varying(&self) && load(&self, ending.weight, &weight) &&
              load(&self, ending.moment, &moment) && (how->modulus || weight.real >= 0) &&
              (self.rates = memory_new(totals->ctx, scan->moves.count + 1, sizeof *self.rates));
    for (size_t k = 0; ok && k <= scan->moves.count; k++)
        ok = find_rate(&self, k < scan->moves.count ? &scan->moves.at[k] : NULL, &self.rates[k]);
    while (ok && scan_next(scan))
        ok = take_block(&self);
    ok = ok && context_ok(totals->ctx) && (how->modulus || read_reals(&self, weight, moment, how, found));
    if (ok && how->modulus)
        read_residues(&self, weight, moment, how, found);
    if (ok)
        marker_warn(&scan->marking);
    memory_free(totals->ctx, self.rates);
    scan_close(scan);
    return ok;
}
