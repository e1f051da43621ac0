/* A flat is where some walls meet. For large n the constants do not change the shapes, so take them as 0. A
 * flat of d dimensions whose whole points all have an n that p divides then adds to the count a polynomial of
 * d coefficients with the period p (McMullen, "Lattice invariant valuations on rational polytopes", 1978).
 * Points are only taken as whole if all the remainders that the rules see are 0.
 *
 * The shapes change for the last time at the highest corner of the true walls. To find that, the constants
 * become the coefficients of one more coordinate, the unit, so that corners are flats of one dimension too.
 *
 * A flat is kept as the values that the forms take on a basis of its whole points. Forms that are parallel
 * there are one row. The search goes into each row in turn, and not again into those that it has passed, so
 * it meets each flat once. */
#include "count/series/bounds/flats.h"

#include "base/modular.h"

#include <stdlib.h>

enum { MOST_DIMENSIONS = 20, MOST_ROWS = 512, LARGEST_ENTRY = 1 << 30 };

/* Counted memory does not promise the alignment of 128-bit numbers. */
typedef uint128 __attribute__((aligned(8))) row_set;
enum { MOST_MEMBERS = 128 };

/* The first rows are not divided by their common factors, and are no walls. */
enum { ROW_OF_N, ROW_OF_UNIT, FIRST_WALL };

enum { NOT_BELOW = 1, NOT_ABOVE = 2, BOTH_SIDES = 3, PASSED = 4 };

typedef struct {
    int64_t at[MOST_DIMENSIONS];
    row_set members; /* a bit for each of the first flat's rows that has become this one */
    uint64_t hash;
    unsigned flags;
} flat_row;

typedef struct {
    size_t dimensions;
    row_set members; /* the rows that are 0 on it */
    LIST(flat_row) rows;
} flat;

typedef struct {
    row_set members;
    int64_t period;
    size_t dimensions;
} periodic_flat;

typedef struct {
    ways_context *ctx;
    const arrangement *space;
    bool with_constants, stopped;
    size_t work, most_work;
    flat path[MOST_DIMENSIONS + 1];
    LIST(periodic_flat) rays, others; /* those with a period above 1; rays meet the demands */
    pole_bound *found;
} flat_search;

static bool spend(flat_search *self, size_t work) {
    enum { POLL_BITS = 20 };
    bool polls = (self->work + work) >> POLL_BITS != self->work >> POLL_BITS;
    self->work += work;
    self->stopped |= self->work > self->most_work || !context_ok(self->ctx) ||
                     (polls && !context_poll(self->ctx, "bounding the period", -1));
    return !self->stopped;
}

static int64_t common_factor(const int64_t *numbers, size_t count) {
    int64_t common = 0;
    for (size_t k = 0; k < count && common != 1; k++)
        for (int64_t other = llabs(numbers[k]); other;) {
            common = other == 1 ? 0 : common % other;
            SWAP(common, other);
        }
    return common;
}

static void add_to_column(flat_search *self, flat *here, size_t to, size_t from, int64_t times) {
    for (size_t r = 0; r < here->rows.count && !self->stopped; r++) {
        int64_t *row = here->rows.at[r].at;
        row[to] += row[from] * times;
        self->stopped = llabs(row[to]) > LARGEST_ENTRY;
    }
}

/* Changes the basis, by Euclid's algorithm, until the row is 0 in all columns but the one that is returned.
 */
static size_t gather(flat_search *self, flat *here, const int64_t *row) {
    size_t least = 0;
    for (bool changed = true; changed && !self->stopped;) {
        changed = false;
        for (size_t k = 0; k < here->dimensions; k++)
            least = row[k] && (!row[least] || llabs(row[k]) < llabs(row[least])) ? k : least;
        for (size_t k = 0; row[least] && k < here->dimensions; k++)
            if (k != least && row[k]) {
                add_to_column(self, here, k, least, -(row[k] / row[least]));
                changed = true;
            }
    }
    return least;
}

/* Makes the entries coprime, and the first positive. False if all are 0. */
static bool normalize(flat_row *row, size_t dimensions) {
    int64_t common = common_factor(row->at, dimensions);
    if (!common)
        return false;
    size_t first = 0;
    while (!row->at[first])
        first++;
    bool negative = row->at[first] < 0;
    if (negative && (row->flags & BOTH_SIDES) % BOTH_SIDES)
        row->flags ^= BOTH_SIDES;
    row->hash = 0;
    for (size_t k = 0; k < dimensions; k++) {
        row->at[k] = (common == 1 ? row->at[k] : row->at[k] / common) * (negative ? -1 : 1);
        row->hash = hash_mix(row->hash + 1, (uint64_t)row->at[k]);
    }
    return true;
}

static bool are_equal(const flat_row *a, const flat_row *b, size_t dimensions) {
    bool equal = a->hash == b->hash;
    for (size_t k = 0; equal && k < dimensions; k++)
        equal = a->at[k] == b->at[k];
    return equal;
}

static void join_parallel_rows(flat *here) {
    flat_row *rows = here->rows.at;
    size_t kept = FIRST_WALL;
    for (size_t r = FIRST_WALL; r < here->rows.count; r++) {
        if (!normalize(&rows[r], here->dimensions)) {
            here->members |= rows[r].members;
            continue;
        }
        size_t like = FIRST_WALL;
        while (like < kept && !are_equal(&rows[like], &rows[r], here->dimensions))
            like++;
        if (like == kept)
            rows[kept++] = rows[r];
        rows[like].flags |= rows[r].flags;
        rows[like].members |= rows[r].members;
    }
    here->rows.count = kept;
}

static void note_flat(flat_search *self, const flat *here) {
    int64_t period = common_factor(here->rows.at[ROW_OF_N].at, here->dimensions);
    pole_bound *found = self->found;
    if (self->with_constants) {
        if (here->dimensions == 1)
            found->least = MAX(found->least, period / llabs(here->rows.at[ROW_OF_UNIT].at[0]) + 1);
        return;
    }
    poles_allow(found, 1, here->dimensions);
    periodic_flat own = {here->members, period, here->dimensions};
    if (period > LONGEST_QUASI_PERIOD) /* if a larger flat matters, so does a ray in it */
        self->stopped |= here->dimensions == 1;
    else if (period > 1)
        (void)(here->dimensions == 1 ? LIST_PUSH(self->ctx, &self->rays, own)
                                     : LIST_PUSH(self->ctx, &self->others, own));
}

static void search(flat_search *self, flat *here);

static void search_within(flat_search *self, flat *here, size_t row) {
    flat *next = here + 1;
    size_t count = here->rows.count;
    next->rows.count = 0;
    if (!LIST_APPEND(self->ctx, &next->rows, here->rows.at, count) ||
        !spend(self, count * (here->dimensions + 8 + count / 8)))
        return;
    next->dimensions = here->dimensions;
    next->members = here->members;
    size_t column = gather(self, next, next->rows.at[row].at);
    next->dimensions--;
    for (size_t r = 0; r < count; r++)
        next->rows.at[r].at[column] = next->rows.at[r].at[next->dimensions];
    if (self->stopped)
        return;
    join_parallel_rows(next);
    search(self, next);
}

/* Where a row is demanded to be on both sides of 0, nothing outside it matters. The rows of n and of the unit
 * count as passed, so they are never 0. */
static void search(flat_search *self, flat *here) {
    flat_row *rows = here->rows.at;
    size_t open = 0;
    for (size_t r = FIRST_WALL; r < here->rows.count; r++) {
        open += !(rows[r].flags & PASSED);
        if ((rows[r].flags & BOTH_SIDES) != BOTH_SIDES)
            continue;
        if (!(rows[r].flags & PASSED))
            search_within(self, here, r);
        return;
    }
    note_flat(self, here);
    size_t needed = self->with_constants ? here->dimensions - 1 : 1; /* rows, to reach what is looked for */
    for (size_t r = FIRST_WALL; r < here->rows.count && open >= needed && !self->stopped; r++)
        if (!(rows[r].flags & PASSED)) {
            search_within(self, here, r);
            rows[r].flags |= PASSED;
            open--;
        }
}

static void add_row(flat_search *self, const int32_t *form, int64_t constant, unsigned flags) {
    flat_row row = {.flags = flags};
    for (size_t k = 0; k < self->space->width; k++)
        row.at[k] = form[k];
    row.at[self->space->width] = self->with_constants ? constant : 0;
    self->stopped |= !LIST_PUSH(self->ctx, &self->path[0].rows, row);
}

/* Keeps only the points at which the last rows, which are then dropped, have no remainder. */
static void apply_congruences(flat_search *self, flat *first) {
    const arrangement *space = self->space;
    for (size_t k = 0; k < space->congruences.count; k++)
        add_row(self, arrangement_form(space, space->congruences.at[k].form), 0, 0);
    for (size_t k = space->congruences.count; k-- > 0 && !self->stopped; first->rows.count--) {
        const int64_t *row = first->rows.at[first->rows.count - 1].at;
        size_t column = gather(self, first, row);
        int64_t modulus = space->congruences.at[k].modulus;
        self->stopped |= modulus > LARGEST_ENTRY;
        add_to_column(self, first, column, column, modulus / (int64_t)wide_gcd(modulus, row[column]) - 1);
    }
}

/* Of the walls of one band, the highest corner needs only the outermost. */
static bool search_all(flat_search *self, bool with_constants) {
    const arrangement *space = self->space;
    flat *first = self->path;
    int32_t n[MOST_DIMENSIONS] = {0};
    static const int32_t nothing[MOST_DIMENSIONS];
    n[space->width - 1] = 1;
    self->with_constants = with_constants;
    self->stopped = false;
    self->work = first->rows.count = first->members = 0;
    first->dimensions = space->width + with_constants;
    for (size_t copy = 0; copy < 2; copy++) {
        add_row(self, n, 0, NOT_BELOW | PASSED);
        add_row(self, nothing, 1, NOT_BELOW | PASSED);
    }
    for (size_t k = 0; k < space->demands.count; k++)
        add_row(self, arrangement_form(space, space->demands.at[k].form), space->demands.at[k].most,
                NOT_BELOW);
    for (size_t k = 0; k < 2 * space->walls.count; k++) {
        band wall = space->walls.at[k / 2];
        add_row(self, arrangement_form(space, wall.form), k % 2 ? wall.least : wall.most, 0);
    }
    if (!with_constants)
        apply_congruences(self, first);
    if (self->stopped)
        return false;
    join_parallel_rows(first);
    if (!with_constants && first->rows.count > MOST_MEMBERS)
        return false;
    for (size_t r = 0; !with_constants && r < first->rows.count; r++)
        first->rows.at[r].members = (uint128)1 << r;
    search(self, first);
    return spend(self, 0);
}

/* A flat only matters if the rays in it, which meet the demands, lie in no smaller one. */
static bool allow_periodic_flats(flat_search *self) {
    const uint16_t *orders = self->found->orders;
    for (size_t k = 0; k < self->rays.count; k++)
        if (!orders[self->rays.at[k].period])
            poles_allow(self->found, self->rays.at[k].period, 1);
    for (size_t k = 0; k < self->others.count; k++) {
        periodic_flat own = self->others.at[k];
        if (!orders[own.period] || orders[own.period] >= own.dimensions)
            continue;
        uint128 shared = ~(uint128)0;
        for (size_t r = 0; r < self->rays.count && shared != own.members; r++)
            if ((self->rays.at[r].members & own.members) == own.members)
                shared &= self->rays.at[r].members;
        if (shared == own.members)
            poles_allow(self->found, own.period, own.dimensions);
        if (!spend(self, self->rays.count / 4))
            return false;
    }
    return true;
}

static bool has_constants(const arrangement *space) {
    bool found = false;
    for (size_t k = 0; k < space->walls.count; k++)
        found |= space->walls.at[k].least || space->walls.at[k].most;
    for (size_t k = 0; k < space->demands.count; k++)
        found |= space->demands.at[k].most != 0;
    return found;
}

bool flats_bound(ways_context *ctx, const arrangement *space, size_t most_work, pole_bound *found) {
    if (space->width >= MOST_DIMENSIONS ||
        space->walls.count + space->demands.count + space->congruences.count > MOST_ROWS)
        return true;
    flat_search self = {.ctx = ctx, .space = space, .most_work = most_work, .found = found};
    found->least = MAX(space->least, 1);
    found->has_orders = search_all(&self, false) && allow_periodic_flats(&self);
    found->has_least = !has_constants(space) || (found->has_orders && search_all(&self, true));
    for (size_t k = 0; k < COUNT_OF(self.path); k++)
        LIST_FREE(ctx, &self.path[k].rows);
    LIST_FREE(ctx, &self.rays, &self.others);
    return context_ok(ctx);
}
