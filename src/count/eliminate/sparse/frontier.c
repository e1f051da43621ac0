#include "count/eliminate/sparse/frontier.h"

#include "compile/states.h"

#include <string.h>

enum { BATCH = 32, POLL_EVERY = 1 << 12 };

typedef struct {
    state_set states;
    LIST(char) numbers;
} frontier_layer;

/* A transition that waits for its slot of the hash table to be fetched. */
typedef struct {
    uint32_t hash, from;
    const void *factor;
} waiting_move;

typedef struct {
    table_pass *pass;
    const sparse_course *course;
    frontier_layer last, next;
    uint32_t *values;  /* of the variables that the step reads */
    word_list held;    /* those of them that were done before it */
    word_list general; /* the due factors that are looked up for each state */
    uint64_t *ruled;   /* for each value of the step's variable: what it rules out by itself */
    uint64_t kept[MOST_STATE_WORDS],
        lacking[MOST_STATE_WORDS]; /* slots that stay; values that they never had */
    size_t waiting_count;
    waiting_move waiting[BATCH];
    uint64_t targets[BATCH][MOST_STATE_WORDS];
    any_number factors[BATCH];
    double transitions;
} frontier_sweep;

static inline bool is_ruled_out(const sparse_course *course, const uint64_t *state, uint32_t variable,
                                size_t row) {
    uint32_t slot = course->variables[variable].slot;
    return state[row * course->row_words + slot / 64] >> slot % 64 & 1;
}

static inline void rule_out(const sparse_course *course, uint64_t *state, uint32_t variable, size_t row) {
    uint32_t slot = course->variables[variable].slot;
    state[row * course->row_words + slot / 64] |= (uint64_t)1 << slot % 64;
}

/* The factor's entry for the values in hand, with 0 for its target; and the stride of that. */
static size_t find_entry(const frontier_sweep *self, const due_factor *due, size_t *target_stride) {
    const hypergraph *core = &self->pass->plan->core;
    variable_span own = hypergraph_scope(core, due->leaf);
    size_t at = 0;
    for (size_t k = 0, stride = 1; k < own.count; stride *= core->sizes.at[own.at[k++]]) {
        if (k == due->target)
            *target_stride = stride;
        else
            at += stride * self->values[own.at[k]];
    }
    return at;
}

static void constrain(const frontier_sweep *self, const due_factor *due, uint64_t *state) {
    const schedule *plan = self->pass->plan;
    size_t stride = 0;
    const table_entry *entries =
        network_entries(&plan->net, plan->tables.at[due->leaf]) + find_entry(self, due, &stride);
    uint32_t target = hypergraph_scope(&plan->core, due->leaf).at[due->target];
    for (size_t row = 0; row < plan->core.sizes.at[target]; row++)
        if (!entries[row * stride].allowed)
            rule_out(self->course, state, target, row);
}

/* Multiplies *factor, which is 1 or lies in a table or in `room`. False if no outcome is left. */
static bool weigh(const frontier_sweep *self, const due_factor *due, uint64_t *state, const void **factor,
                  any_number *room) {
    const table_pass *pass = self->pass;
    const schedule *plan = pass->plan;
    uint32_t table = plan->tables.at[due->leaf];
    size_t unused, at = find_entry(self, due, &unused);
    const void *number = ring_at(&pass->numbers, pass_leaf(pass, due->leaf), at);
    if (table != NO_ID && plan->net.tables.at[table].most_gain) {
        uint64_t *total = &state[self->course->words - 1];
        if ((*total = cycle_reduce(&plan->net.tally, *total + network_entries(&plan->net, table)[at].gain)) ==
            NO_ID)
            return false;
    }
    if (*factor != pass->entries) {
        any_number product = {.whole = {0}};
        ring_add_multiple(&pass->numbers, &product, *factor, number, 1);
        *room = product;
        number = room;
    }
    *factor = number;
    return ring_merit(number) != 0;
}

static bool prepare_step(frontier_sweep *self, uint32_t step, const due_factor *first,
                         const due_factor *end) {
    const sparse_course *course = self->course;
    const hypergraph *core = &self->pass->plan->core;
    ways_context *ctx = self->pass->numbers.ctx;
    uint32_t variable = course->order.at[step], size = core->sizes.at[variable];
    memset(self->kept, 0, sizeof self->kept);
    memset(self->lacking, 0, sizeof self->lacking);
    memset(self->ruled, 0, size * course->words * sizeof *self->ruled);
    self->kept[course->words - 1] = self->pass->plan->net.tally.size > 1 ? UINT64_MAX : 0;
    for (uint32_t k = 0; k < course->order.count; k++)
        for (size_t row = 0;
             course->variables[k].first <= step && step < course->variables[k].last && row < course->rows;
             row++)
            rule_out(course, row < core->sizes.at[k] ? self->kept : self->lacking, k, row);
    for (size_t k = 0; k < (size_t)size * size; k++)
        if (k / size != k % size)
            rule_out(course, self->ruled + k / size * course->words, variable, k % size);
    self->general.count = self->held.count = 0;
    for (const due_factor *due = first; due != end; due++) {
        variable_span own = hypergraph_scope(core, due->leaf);
        bool fixed = due->target != NO_ID && own.count == 2;
        for (uint32_t *row = &self->values[variable], k = 0; fixed && (*row = k) < size; k++)
            constrain(self, due, self->ruled + k * course->words);
        if (!fixed && !LIST_PUSH(ctx, &self->general, (uint32_t)(due - course->factors.at)))
            return false;
        for (size_t k = 0; k < own.count; k++)
            if (course->variables[own.at[k]].step < step && !LIST_PUSH(ctx, &self->held, own.at[k]))
                return false;
    }
    self->held.count = self->held.count ? sort_distinct_words(self->held.at, self->held.count) : 0;
    return true;
}

static void sort_rows(const sparse_course *course, uint64_t *state) {
    size_t words = course->row_words;
    for (size_t k = 1; k < course->rows; k++) {
        for (uint64_t *row = state + k * words; row > state; row -= words) {
            uint64_t *above = row - words;
            size_t w = 0;
            while (w + 1 < words && row[w] == above[w])
                w++;
            if (above[w] <= row[w])
                break;
            for (; w < words; w++)
                SWAP(row[w], above[w]);
        }
    }
}

/* Frees the slots that are done with. False if some variable has no value left. */
static bool settle(const frontier_sweep *self, uint64_t *state) {
    const sparse_course *course = self->course;
    for (size_t w = 0; w < course->row_words; w++) {
        uint64_t dead = UINT64_MAX;
        for (size_t at = w; at < course->rows * course->row_words; at += course->row_words) {
            dead &= state[at] | self->lacking[at];
            state[at] &= self->kept[at];
        }
        if (dead)
            return false;
    }
    if (course->nameless)
        sort_rows(course, state);
    return true;
}

static bool flush(frontier_sweep *self) {
    const ring *numbers = &self->pass->numbers;
    frontier_layer *next = &self->next;
    if (!state_set_reserve(numbers->ctx, &next->states, BATCH, self->course->words) ||
        !LIST_RESERVE(numbers->ctx, &next->numbers, (next->states.count + BATCH) * numbers->size))
        return false;
    uint32_t places[BATCH];
    for (size_t k = 0; k < self->waiting_count; k++)
        __builtin_prefetch(&next->states.slots[self->waiting[k].hash & next->states.mask]);
    for (size_t k = 0; k < self->waiting_count; k++) {
        places[k] = state_set_insert(&next->states, self->targets[k], self->waiting[k].hash);
        __builtin_prefetch(ring_at(numbers, next->numbers.at, places[k]));
    }
    for (size_t k = 0; k < self->waiting_count; k++)
        ring_add_multiple(numbers, ring_at(numbers, next->numbers.at, places[k]), self->waiting[k].factor,
                          ring_at(numbers, self->last.numbers.at, self->waiting[k].from), 1);
    self->transitions += (double)self->waiting_count;
    self->waiting_count = 0;
    return true;
}

static bool leave_state(frontier_sweep *self, uint32_t variable, uint32_t from) {
    const sparse_course *course = self->course;
    const uint64_t *state = state_set_at(&self->last.states, from);
    for (const uint32_t *held = self->held.at; held != self->held.at + self->held.count; held++)
        for (self->values[*held] = 0; is_ruled_out(course, state, *held, self->values[*held]);)
            self->values[*held]++;
    for (uint32_t row = 0; row < self->pass->plan->core.sizes.at[variable]; row++) {
        if (is_ruled_out(course, state, variable, row))
            continue;
        uint64_t *target = self->targets[self->waiting_count];
        const void *factor = self->pass->entries;
        bool alive = true;
        self->values[variable] = row;
        for (size_t w = 0; w < course->words; w++)
            target[w] = state[w] | self->ruled[row * course->words + w];
        for (size_t k = 0; alive && k < self->general.count; k++) {
            const due_factor *due = &course->factors.at[self->general.at[k]];
            if (due->target != NO_ID)
                constrain(self, due, target);
            else
                alive = weigh(self, due, target, &factor, &self->factors[self->waiting_count]);
        }
        if (!alive || !settle(self, target))
            continue;
        self->waiting[self->waiting_count++] =
            (waiting_move){state_hash(target, course->words), from, factor};
        if (self->waiting_count == BATCH && !flush(self))
            return false;
    }
    return true;
}

static bool take_step(frontier_sweep *self, uint32_t step, const due_factor **due) {
    const sparse_course *course = self->course;
    const ring *numbers = &self->pass->numbers;
    const due_factor *first = *due;
    while (*due != course->factors.at + course->factors.count && (*due)->step == step)
        ++*due;
    bool ok = prepare_step(self, step, first, *due);
    for (uint32_t from = 0; ok && from < self->last.states.count; from++)
        ok = leave_state(self, course->order.at[step], from) &&
             (from % POLL_EVERY ||
              context_poll(numbers->ctx, "sweeping", (double)step / (double)course->order.count));
    if (!ok || !flush(self))
        return false;
    ring_clear(numbers, self->last.numbers.at, self->last.states.count);
    state_set_clear(numbers->ctx, &self->last.states);
    SWAP(self->last, self->next);
    return true;
}

static frontier_sweep *sweep_new(const schedule *plan, const sparse_course *course, ring numbers,
                                 table_pass *pass) {
    frontier_sweep *self =
        pass_begin(plan, numbers, false, pass) ? memory_new(numbers.ctx, 1, sizeof *self) : NULL;
    if (!self)
        return NULL;
    self->pass = pass;
    self->course = course;
    self->values = memory_new(numbers.ctx, course->order.count, sizeof *self->values);
    self->ruled = memory_new(numbers.ctx, course->rows * course->words, sizeof *self->ruled);
    if (state_set_add(numbers.ctx, &self->last.states, self->kept, course->words) != NO_ID &&
        LIST_RESERVE(numbers.ctx, &self->last.numbers, numbers.size))
        memcpy(self->last.numbers.at, pass->entries, numbers.size);
    return self;
}

static bool sweep_free(ways_context *ctx, frontier_sweep *self) {
    if (self) {
        state_set_free(ctx, &self->last.states);
        state_set_free(ctx, &self->next.states);
        MEMORY_FREE_ALL(ctx, self->last.numbers.at, self->next.numbers.at, self->values, self->held.at,
                        self->general.at, self->ruled, self);
    }
    return context_ok(ctx);
}

bool sparse_run(const schedule *plan, const sparse_course *course, ring numbers, table_pass *pass) {
    frontier_sweep *self = sweep_new(plan, course, numbers, pass);
    const due_factor *due = course->factors.at;
    bool ok = self && context_ok(numbers.ctx);
    for (uint32_t step = 0; ok && step < course->order.count; step++)
        ok = take_step(self, step, &due);
    pass->roundings += ok ? self->transitions + (double)(plan->tables.count + course->order.count) : 0;
    for (size_t k = 0; ok && k < self->last.states.count; k++)
        pass_add_part(pass,
                      plan->net.tally.size > 1 ? state_set_at(&self->last.states, k)[course->words - 1] : 0,
                      ring_at(&numbers, self->last.numbers.at, k));
    return sweep_free(numbers.ctx, self);
}

/* The states grow as a power of the slots. Where nearly every variable has a slot, they grow instead as a
 * power of the steps, up to the middle. */
static void forecast(const sparse_course *course, size_t steps, const double *counts, sparse_size *size) {
    double all = (double)course->order.count, done = (double)steps, width = 1, now = counts[steps];
    for (size_t k = 0; k < steps; k++)
        width = MAX(width, course->widths.at[k]);
    double states = pow(size->states, (double)course->width / width);
    if (3 * (double)course->width > all && 2 * done < all)
        states = fmax(states, now * pow(all / 2 / done, log2(now / counts[steps / 2])));
    *size = (sparse_size){states, size->transitions + states * (all - done) / 2, true};
}

bool sparse_probe(const schedule *plan, const sparse_course *course, double transitions, sparse_size *size) {
    ways_context *ctx = plan->net.ctx;
    table_pass pass = {0};
    frontier_sweep *self = sweep_new(plan, course, ring_of(ctx, RING_MERITS, EXACT), &pass);
    double *counts = memory_new(ctx, course->order.count + 1, sizeof *counts);
    const due_factor *due = course->factors.at;
    bool ok = self && context_ok(ctx);
    uint32_t step = 0;
    *size = (sparse_size){1, 0, false};
    for (; ok && step < course->order.count && (size->transitions < transitions || !self->last.states.count);
         step++) {
        counts[step] = (double)self->last.states.count;
        ok = take_step(self, step, &due);
        counts[step + 1] = (double)self->last.states.count;
        *size = (sparse_size){fmax(size->states, counts[step + 1]), self->transitions, false};
    }
    if (ok && step < course->order.count)
        forecast(course, step, counts, size);
    memory_free(ctx, counts);
    sweep_free(ctx, self);
    pass_close(&pass);
    return context_ok(ctx);
}
