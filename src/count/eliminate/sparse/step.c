#include "count/eliminate/sparse/step.h"

#include <string.h>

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
static size_t find_entry(const sparse_step *self, const due_factor *due, size_t *target_stride) {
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

static void constrain(const sparse_step *self, const due_factor *due, uint64_t *state) {
    const schedule *plan = self->pass->plan;
    size_t stride = 0;
    const table_entry *entries =
        factors_entries(&plan->net, plan->tables.at[due->leaf]) + find_entry(self, due, &stride);
    uint32_t target = hypergraph_scope(&plan->core, due->leaf).at[due->target];
    for (size_t row = 0; row < plan->core.sizes.at[target]; row++)
        if (!entries[row * stride].allowed)
            rule_out(self->course, state, target, row);
}

/* Multiplies *factor, which is 1 or lies in a table or in `room`. False if no outcome is left. */
static bool weigh(const sparse_step *self, const due_factor *due, uint64_t *state, const void **factor,
                  any_number *room) {
    const table_pass *pass = self->pass;
    const schedule *plan = pass->plan;
    uint32_t table = plan->tables.at[due->leaf];
    size_t unused, at = find_entry(self, due, &unused);
    const void *number = ring_at(&pass->numbers, pass_leaf(pass, due->leaf), at);
    if (table != NO_ID && plan->net.tables.at[table].most_gain) {
        uint64_t *total = &state[self->course->words - 1];
        if ((*total = cycle_reduce(&plan->net.tally, *total + factors_entries(&plan->net, table)[at].gain)) ==
            NO_ID)
            return false;
    }
    if (*factor != pass->entries) {
        any_number product = {.whole = {0}};
        ring_add_multiple(&pass->numbers, &product, *factor, number, 1);
        ring_clear(&pass->numbers, room, 1);
        *room = product;
        number = room;
    }
    *factor = number;
    return ring_merit(number) != 0;
}

bool sparse_step_prepare(sparse_step *self, uint32_t step) {
    const sparse_course *course = self->course;
    const hypergraph *core = &self->pass->plan->core;
    ways_context *ctx = self->pass->numbers.ctx;
    uint32_t variable = course->order.at[step], size = core->sizes.at[variable];
    const due_factor *first = course->factors.at + course->due_ends.at[step],
                     *end = course->factors.at + course->due_ends.at[step + 1];
    if (!self->values) {
        self->values = memory_new(ctx, course->order.count, sizeof *self->values);
        self->ruled = memory_new(ctx, course->rows * course->words, sizeof *self->ruled);
    }
    if (!context_ok(ctx))
        return false;
    self->variable = variable;
    self->size = size;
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

void sparse_state_sort(const sparse_course *course, uint64_t *state) {
    size_t words = course->row_words;
    for (size_t k = 1; course->nameless && k < course->rows; k++) {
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
static bool settle(const sparse_step *self, uint64_t *state) {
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
    return true;
}

void sparse_step_free(sparse_step *self) {
    MEMORY_FREE_ALL(self->pass->numbers.ctx, self->values, self->held.at, self->general.at, self->ruled);
}

void sparse_step_enter(sparse_step *self, const uint64_t *state) {
    for (const uint32_t *held = self->held.at; held != LIST_END(&self->held); held++)
        for (self->values[*held] = 0; is_ruled_out(self->course, state, *held, self->values[*held]);)
            self->values[*held]++;
}

const void *sparse_step_follow(sparse_step *self, const uint64_t *state, uint32_t row, uint64_t *target,
                               any_number *room) {
    const sparse_course *course = self->course;
    const void *factor = self->pass->entries;
    if (is_ruled_out(course, state, self->variable, row))
        return NULL;
    self->values[self->variable] = row;
    for (size_t w = 0; w < course->words; w++)
        target[w] = state[w] | self->ruled[row * course->words + w];
    for (size_t k = 0; k < self->general.count; k++) {
        const due_factor *due = &course->factors.at[self->general.at[k]];
        if (due->target != NO_ID)
            constrain(self, due, target);
        else if (!weigh(self, due, target, &factor, room))
            return NULL;
    }
    return settle(self, target) ? factor : NULL;
}
