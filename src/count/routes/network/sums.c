/* Each state hands its sum on along its slots. With moments it has a second sum, of each route's weight times
 * the moments so far. An ending is one more arc, to the sink of its statistic. */
#include "count/routes/network/sums.h"

#include "base/table/search.h"
#include "count/routes/network/read/rounding.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { WORK_BETWEEN_POLLS = 1 << 18, PAGE_BYTES = 4096, FAR_AHEAD = 16 };

typedef struct {
    mpq_t value;
    size_t reserved;
} big_number;

/* All zeros is 0 in each. */
typedef union {
    uint64_t word;
    big_number *big;
} short_number;

typedef struct adder adder;

typedef struct {
    size_t size;
    bool (*load)(adder *self, const mpq_t exact, void *number);
    /* A NULL factor is 1. */
    void (*add_product)(adder *self, void *sum, const void *number, const void *factor);
    void (*drop)(adder *self, void *number); /* or NULL */
    bool (*read)(adder *self, const void *number, mpq_t exact);
} arithmetic;

struct adder {
    const unrolled *routes;
    ways_context *ctx;
    const arithmetic *uses;
    uint64_t modulus;
    size_t planes;            /* numbers for each state */
    char *numbers;            /* of the states, and then of the sinks */
    LIST(int64_t) statistics; /* of the sinks, rising */
    memo_table rate_of;
    LIST(char) rates; /* a weight, and then its product with its moment */
    mpq_t scratch;
    bool spoiled; /* a word has overflowed, or a float has left the range where its error is bounded */
    double largest_moment;
    bool has_negative_moments;
    size_t work;
};

static bool load_word(adder *self, const mpq_t exact, void *number) {
    if (self->modulus)
        return fraction_residue(self->ctx, exact, self->modulus, number);
    self->spoiled |= mpz_cmp_ui(mpq_denref(exact), 1) != 0 || !mpz_fits_ulong_p(mpq_numref(exact));
    *(uint64_t *)number = mpz_get_ui(mpq_numref(exact));
    return true;
}

static void add_word(adder *self, void *sum, const void *number, const void *factor) {
    uint64_t *whole = sum, added = *(const uint64_t *)number;
    if (self->modulus)
        *whole =
            mod_add(*whole, factor ? mod_multiply(added, *(const uint64_t *)factor, self->modulus) : added,
                    self->modulus);
    else
        self->spoiled |= (factor && __builtin_mul_overflow(added, *(const uint64_t *)factor, &added)) ||
                         __builtin_add_overflow(*whole, added, whole);
}

static bool read_word(adder *self, const void *number, mpq_t exact) {
    (void)self;
    mpq_set_ui(exact, *(const uint64_t *)number, 1);
    return true;
}

static size_t limbs_of(const big_number *number) {
    return number ? mpz_size(mpq_numref(number->value)) + mpz_size(mpq_denref(number->value)) : 0;
}

/* Makes the number, with room for so many limbs. */
static big_number *make_room(adder *self, short_number *number, size_t limbs) {
    if (!number->big && (number->big = memory_new(self->ctx, 1, sizeof(big_number))))
        mpq_init(number->big->value);
    size_t bytes = (limbs + 8) * sizeof(mp_limb_t);
    if (!number->big ||
        (bytes > number->big->reserved && !memory_reserve(self->ctx, bytes - number->big->reserved)))
        return NULL;
    number->big->reserved = MAX(number->big->reserved, bytes);
    self->work += limbs;
    return number->big;
}

static bool load_big(adder *self, const mpq_t exact, void *number) {
    big_number *made = make_room(self, number, mpz_size(mpq_numref(exact)) + mpz_size(mpq_denref(exact)));
    if (made)
        mpq_set(made->value, exact);
    return made != NULL;
}

static bool is_whole(const big_number *number) {
    return !number || mpz_cmp_ui(mpq_denref(number->value), 1) == 0;
}

static void add_big(adder *self, void *sum, const void *number, const void *factor) {
    const big_number *added = ((const short_number *)number)->big,
                     *by = factor ? ((const short_number *)factor)->big : NULL;
    const big_number *before = ((short_number *)sum)->big;
    bool whole = is_whole(before) && is_whole(added) && is_whole(by);
    size_t limbs = limbs_of(added) + limbs_of(by);
    big_number *after =
        added ? make_room(self, sum, whole ? MAX(limbs, limbs_of(before)) : limbs + limbs_of(before)) : NULL;
    if (!after)
        return;
    if (whole && by) {
        mpz_addmul(mpq_numref(after->value), mpq_numref(added->value), mpq_numref(by->value));
    } else if (whole) {
        mpz_add(mpq_numref(after->value), mpq_numref(after->value), mpq_numref(added->value));
    } else {
        if (by)
            mpq_mul(self->scratch, added->value, by->value);
        mpq_add(after->value, after->value, by ? self->scratch : added->value);
    }
}

static void drop_big(adder *self, void *number) {
    big_number **own = &((short_number *)number)->big;
    if (!*own)
        return;
    mpq_clear((*own)->value);
    memory_release(self->ctx, (*own)->reserved);
    memory_free(self->ctx, *own);
    *own = NULL;
}

static bool read_big(adder *self, const void *number, mpq_t exact) {
    const big_number *own = ((const short_number *)number)->big;
    if (!memory_fits(self->ctx, (double)(limbs_of(own) * sizeof(mp_limb_t))))
        return false;
    own ? mpq_set(exact, own->value) : mpq_set_ui(exact, 0, 1);
    return true;
}

static bool load_real(adder *self, const mpq_t exact, void *number) {
    (void)self;
    *(long double *)number = rounding_load(exact);
    return true;
}

static void add_real(adder *self, void *sum, const void *number, const void *factor) {
    long double added = *(const long double *)number;
    self->spoiled |= added != 0 && fabsl(added) < LDBL_MIN * 0x1p500L;
    *(long double *)sum += factor ? added * *(const long double *)factor : added;
}

static const arithmetic WORDS = {sizeof(uint64_t), load_word, add_word, NULL, read_word},
                        FRACTIONS = {sizeof(short_number), load_big, add_big, drop_big, read_big},
                        REALS = {sizeof(long double), load_real, add_real, NULL, NULL};

static char *numbers_of(const adder *self, size_t state) {
    return self->numbers + state * self->planes * self->uses->size;
}

static bool add_rate(adder *self, term weight, term moment) {
    route_totals *totals = self->routes->net->totals;
    size_t size = self->uses->size, at = self->rates.count;
    mpq_t both[2];
    mpq_inits(both[0], both[1], NULL);
    term_read_fraction(&totals->store, weight, both[0]);
    term_read_fraction(&totals->store, moment, both[1]);
    self->spoiled |= self->uses == &REALS && mpq_sgn(both[0]) < 0;
    self->has_negative_moments |= mpq_sgn(both[1]) < 0;
    self->largest_moment = fmax(self->largest_moment, fabs(mpq_get_d(both[1])));
    mpq_mul(both[1], both[1], both[0]);
    bool ok = LIST_RESERVE(self->ctx, &self->rates, at + 2 * size);
    self->rates.count += ok ? 2 * size : 0;
    ok = ok && self->uses->load(self, both[0], self->rates.at + at) &&
         self->uses->load(self, both[1], self->rates.at + at + size) &&
         memo_put(self->ctx, &self->rate_of, weight, moment, 0, (uint32_t)(at / (2 * size)));
    mpq_clears(both[0], both[1], NULL);
    return ok;
}

static inline __attribute__((always_inline)) void
hand_on(adder *self, const arithmetic *uses, const char *own, size_t to, term weight, term moment) {
    char *sums = self->numbers + to * self->planes * uses->size;
    const char *rates = NULL;
    if (weight != TERM_TRUE || moment != TERM_FALSE) {
        uint32_t known = memo_get(&self->rate_of, weight, moment, 0);
        if (known == NO_ID && !add_rate(self, weight, moment))
            return;
        rates =
            self->rates.at + (known == NO_ID ? self->rates.count - 2 * uses->size : known * 2 * uses->size);
    }
    const char *factor = weight == TERM_TRUE ? NULL : rates;
    uses->add_product(self, sums, own, factor);
    if (self->planes > 1)
        uses->add_product(self, sums + uses->size, own + uses->size, factor);
    if (moment != TERM_FALSE)
        uses->add_product(self, sums + uses->size, own, rates + uses->size);
}

static size_t sink_of(const adder *self, int64_t statistic) {
    return self->routes->states + LOWER_BOUND(k, self->statistics.count, self->statistics.at[k] < statistic);
}

static inline __attribute__((always_inline)) bool hand_all_on(adder *self, const arithmetic *uses) {
    const unrolled *routes = self->routes;
    const term *weights = routes->net->weights, *moments = routes->net->moments;
    for (size_t index = 0; index < routes->stop_count && !self->spoiled; index++) {
        const route_stop here = stop_at(routes, index), *stop = &here;
        const uint32_t degree = stop_degree(routes, stop), first_arc = stop_first_arc(routes, stop);
        for (uint32_t state = stop->first_state; state < stop->first_state + stop->states; state++) {
            const uint32_t *slots = stop_slots(routes, stop, state), end = routes->ends.at[state];
            char *own = numbers_of(self, state);
            for (uint32_t k = 0, arc = first_arc; k < degree; k++, arc++)
                if (slots[k] != NO_ID)
                    hand_on(self, uses, own, slots[k], weights ? weights[arc] : TERM_TRUE,
                            moments ? moments[arc] : TERM_FALSE);
            const route_ending *ending = end ? &routes->endings.at[end - 1] : NULL;
            if (ending)
                hand_on(self, uses, own, sink_of(self, ending->statistic), ending->weight, ending->moment);
            for (size_t plane = 0; uses->drop && plane < self->planes; plane++)
                uses->drop(self, own + plane * uses->size);
        }
        self->work += (size_t)stop->states * (degree + 1);
        if (self->work >= WORK_BETWEEN_POLLS &&
            !context_poll(self->ctx, "adding up the routes", (double)index / (double)routes->stop_count))
            return false;
        self->work %= WORK_BETWEEN_POLLS;
    }
    return context_ok(self->ctx);
}

/* The same for words where no arc has a weight or a moment, and each node is one state. */
static bool count_along(adder *self) {
    const unrolled *routes = self->routes;
    const uint32_t *first_arcs = routes->net->first_arcs.at, *targets = routes->slots;
    const uint64_t modulus = self->modulus;
    uint64_t *counts = (uint64_t *)self->numbers;
    bool overflowed = false;
    for (const uint32_t *node = routes->net->order.at, *last = node + routes->stop_count; node < last;
         node++) {
        if (last - node > FAR_AHEAD) { /* the order jumps about in memory */
            __builtin_prefetch(first_arcs + node[FAR_AHEAD]);
            __builtin_prefetch(counts + node[FAR_AHEAD]);
            __builtin_prefetch(targets + first_arcs[node[FAR_AHEAD / 2]]);
        }
        const uint64_t own = counts[*node];
        for (const uint32_t *to = targets + first_arcs[*node], *end = targets + first_arcs[*node + 1];
             to < end; to++)
            if (*to != NO_ID && modulus)
                counts[*to] = mod_add(counts[*to], own, modulus);
            else if (*to != NO_ID)
                overflowed |= __builtin_add_overflow(counts[*to], own, &counts[*to]);
        if (!network_is_end(routes->net, *node) || !routes->ends.at[*node])
            continue;
        const route_ending *ending = &routes->endings.at[routes->ends.at[*node] - 1];
        hand_on(self, &WORDS, numbers_of(self, *node), sink_of(self, ending->statistic), ending->weight,
                ending->moment);
    }
    self->spoiled |= overflowed;
    return context_poll(self->ctx, "adding up the routes", -1);
}

static bool hand_words_on(adder *self) {
    const network *net = self->routes->net;
    return self->planes == 1 && !net->weights && !self->routes->stops.count ? count_along(self)
                                                                            : hand_all_on(self, &WORDS);
}

/* Those of the endings that some state still has. */
static bool list_statistics(adder *self) {
    const unrolled *routes = self->routes;
    bool *used = memory_new(self->ctx, routes->endings.count + 1, sizeof *used);
    bool ok = used && LIST_RESERVE(self->ctx, &self->statistics, routes->endings.count + 1);
    int64_t *all = self->statistics.at;
    size_t count = 0;
    for (size_t state = 0; ok && routes->endings.count > 1 && state < routes->states; state++)
        used[routes->ends.at[state]] = true;
    for (size_t k = 0; ok && k < routes->endings.count; k++)
        if (used[k + 1] || routes->endings.count == 1)
            all[count++] = routes->endings.at[k].statistic;
    if (count)
        qsort(all, count, sizeof *all, compare_int64);
    for (size_t k = 0; k < count; k++)
        if (!k || all[k] != all[k - 1])
            all[self->statistics.count++] = all[k];
    memory_free(self->ctx, used);
    return ok;
}

/* A route's product is rounded a few times at each of its stops, and once for each sum that it is a part of.
 */
static void read_reals(const adder *self, measured *found) {
    const unrolled *routes = self->routes;
    const long double *sums = (const long double *)numbers_of(self, routes->states);
    double stops = (double)routes->stop_count + 1,
           slots = (double)MAX(routes->own_slots.count, routes->net->targets.count);
    rounding_bounds bounds = {
        self->spoiled ? INFINITY
                      : (8 * stops + 2 * (slots + (double)routes->states)) * fmax(LDBL_EPSILON, 0x1p-63),
        .largest_moment = self->has_negative_moments ? stops * self->largest_moment : 0};
    rounding_read(bounds, sums[0], self->planes > 1 ? sums + 1 : NULL, found);
}

static bool read_sinks(adder *self, const measure *how, measured *found) {
    const arithmetic *uses = self->uses;
    const char *sink = numbers_of(self, self->routes->states);
    size_t last_plane = (self->planes - 1) * uses->size;
    if (uses == &REALS) {
        read_reals(self, found);
        return true;
    }
    if (how->duties.averaged && found->wanted_bottom) {
        measured_reset(found->wanted_bottom);
        if (!uses->read(self, sink, found->wanted_bottom->sum))
            return false;
        found->wanted_bottom = NULL;
    }
    if (!how->duties.statistic)
        return uses->read(self, sink + last_plane, found->sum);
    for (size_t k = 0; k < self->statistics.count; k++, sink += self->planes * uses->size)
        if (!uses->read(self, sink + last_plane, found->sum) ||
            !found->visit(found->job, self->statistics.at[k], found))
            return false;
    return true;
}

static bool add_up(const unrolled *routes, const measure *how, const arithmetic *uses, measured *found) {
    ways_context *ctx = routes->net->ctx;
    adder self = {routes, ctx, uses, how->modulus, .planes = 1 + routes->net->totals->has_moments};
    mpq_init(self.scratch);
    mpq_set_ui(self.scratch, how->modulus != 1, 1);
    bool ok = list_statistics(&self);
    size_t count = (routes->states + self.statistics.count + 1) * self.planes;
    ok = ok && (self.numbers = memory_new(ctx, count, uses->size));
    /* A fresh page that is read before it is written faults twice. */
    for (size_t at = 0; ok && routes->stop_count > routes->states / 4 && at < count * uses->size;
         at += PAGE_BYTES)
        self.numbers[at] = 0;
    ok = ok &&
         (!routes->stop_count ||
          uses->load(&self, self.scratch, numbers_of(&self, stop_at(routes, 0).first_state))) &&
         (uses == &WORDS ? hand_words_on(&self) : hand_all_on(&self, uses));
    bool overflowed = self.spoiled && uses == &WORDS;
    ok = ok && (overflowed || read_sinks(&self, how, found));
    for (size_t k = 0; uses->drop && self.numbers && k < count; k++)
        uses->drop(&self, self.numbers + k * uses->size);
    for (size_t at = 0; uses->drop && at < self.rates.count; at += uses->size)
        uses->drop(&self, self.rates.at + at);
    MEMORY_FREE_ALL(ctx, self.numbers, self.statistics.at, self.rates.at);
    memo_free(ctx, &self.rate_of);
    mpq_clear(self.scratch);
    return ok && (!overflowed || add_up(routes, how, &FRACTIONS, found));
}

bool sums_of_routes(const unrolled *routes, const measure *how, measured *found) {
    return add_up(routes, how, how->kind == MEASURE_WEIGHT_FLOAT ? &REALS : &WORDS, found);
}
