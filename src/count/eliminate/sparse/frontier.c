#include "count/eliminate/sparse/frontier.h"

#include "compile/states.h"
#include "count/eliminate/sparse/step.h"
#include "count/saving/saver.h"

#include <string.h>

enum { BATCH = 32, POLL_EVERY = 1 << 12 };

/* Raise it when the meaning of a snapshot's bytes changes. */
enum { SNAPSHOT_VERSION = 1 };

typedef struct {
    state_set states;
    LIST(char) numbers;
} frontier_layer;

/* A transition that waits for its slot of the hash table to be fetched. */
typedef struct {
    uint32_t hash, from;
    const void *factor;
} waiting_move;

struct sparse_sweep {
    table_pass *pass;
    sparse_step step;
    frontier_layer *layers; /* before each step, and after the last */
    bool backwards;
    snapshot_saver saver;
    const frontier_layer *saved; /* the layer that is being written */
    double transitions;
    size_t waiting_count;
    waiting_move waiting[BATCH];
    uint64_t targets[MOST_STATE_WORDS][MOST_STATE_WORDS]; /* for a batch, or for each value of a variable */
    any_number factors[BATCH];
};

static bool flush(sparse_sweep *self, frontier_layer *last) {
    const ring *numbers = &self->pass->numbers;
    frontier_layer *next = last + 1;
    if (!state_set_reserve(numbers->ctx, &next->states, BATCH, self->step.course->words) ||
        !LIST_RESERVE(numbers->ctx, &next->numbers, (next->states.count + BATCH) * numbers->size))
        return false;
    void *reached[BATCH];
    for (size_t k = 0; k < self->waiting_count; k++)
        __builtin_prefetch(&next->states.slots[self->waiting[k].hash & next->states.mask]);
    for (size_t k = 0; k < self->waiting_count; k++) {
        reached[k] = ring_at(numbers, next->numbers.at,
                             state_set_insert(&next->states, self->targets[k], self->waiting[k].hash));
        __builtin_prefetch(reached[k]);
    }
    for (size_t k = 0; k < self->waiting_count; k++) {
        void *left = ring_at(numbers, last->numbers.at, self->waiting[k].from);
        ring_add_multiple(numbers, self->backwards ? left : reached[k], self->waiting[k].factor,
                          self->backwards ? reached[k] : left, 1);
    }
    self->transitions += (double)self->waiting_count;
    self->waiting_count = 0;
    return true;
}

static bool leave_state(sparse_sweep *self, frontier_layer *last, uint32_t from) {
    const sparse_course *course = self->step.course;
    const uint64_t *state = state_set_at(&last->states, from);
    sparse_step_enter(&self->step, state);
    for (uint32_t row = 0; row < self->step.size; row++) {
        uint64_t *target = self->targets[self->waiting_count];
        const void *factor =
            sparse_step_follow(&self->step, state, row, target, &self->factors[self->waiting_count]);
        if (!factor)
            continue;
        sparse_state_sort(course, target);
        self->waiting[self->waiting_count++] =
            (waiting_move){state_hash(target, course->words), from, factor};
        if (self->waiting_count == BATCH && !flush(self, last))
            return false;
    }
    return true;
}

static void clear_numbers(const sparse_sweep *self, frontier_layer *layer) {
    if (layer->numbers.at)
        ring_clear(&self->pass->numbers, layer->numbers.at, layer->states.count);
}

/* A snapshot is the number of transitions so far, the states of one layer, and their numbers. */
static bool write_snapshot(void *job, word_list *out) {
    const sparse_sweep *self = job;
    const ring *numbers = &self->pass->numbers;
    const state_set *states = &self->saved->states;
    return record_write(numbers->ctx, out, &self->transitions, sizeof self->transitions) &&
           record_write(numbers->ctx, out, states->packed.at,
                        states->count * states->words * sizeof(uint64_t)) &&
           record_write(numbers->ctx, out, self->saved->numbers.at, states->count * numbers->size);
}

static bool read_snapshot(void *job, record rest) {
    sparse_sweep *self = job;
    const ring *numbers = &self->pass->numbers;
    const size_t words = self->step.course->words;
    record packed;
    if ((size_t)self->saver.position >= self->step.course->order.count ||
        !record_copy(&rest, &self->transitions, sizeof self->transitions) || !record_read(&rest, &packed))
        return false;
    frontier_layer *layer = &self->layers[self->saver.position];
    const uint64_t *states = (const void *)packed.at;
    size_t count = packed.count / 2 / words;
    for (size_t k = 0; k < count; k++)
        if (state_set_add(numbers->ctx, &layer->states, states + k * words, words) != k ||
            (k % POLL_EVERY == 0 && !context_poll(numbers->ctx, "resuming", -1)))
            return false;
    return LIST_RESERVE(numbers->ctx, &layer->numbers, count * numbers->size) &&
           record_copy(&rest, layer->numbers.at, count * numbers->size);
}

/* The layer before a step stays whole until that step is done, so it can be saved at any poll. */
static bool poll_at(sparse_sweep *self, uint32_t step) {
    const ring *numbers = &self->pass->numbers;
    self->saved = &self->layers[step];
    size_t bytes = self->saved->states.count * (self->step.course->words * sizeof(uint64_t) + numbers->size);
    return (!saver_is_due(&self->saver, step) ||
            saver_save(&self->saver, step, bytes, write_snapshot, self)) &&
           context_poll(numbers->ctx, "sweeping", (double)step / (double)self->step.course->order.count);
}

/* A layer that is not kept hands its memory on to the next but one. */
static bool take_step(sparse_sweep *self, uint32_t step) {
    ways_context *ctx = self->pass->numbers.ctx;
    frontier_layer *last = &self->layers[step];
    bool ok = sparse_step_prepare(&self->step, step);
    for (uint32_t from = 0; ok && from < last->states.count; from++)
        ok = leave_state(self, last, from) && (from % POLL_EVERY || poll_at(self, step));
    if (!ok || !flush(self, last))
        return false;
    if (!self->backwards)
        clear_numbers(self, last);
    if (!self->pass->keeps) {
        state_set_clear(ctx, &last->states);
        SWAP(last[0], last[2]);
    }
    return true;
}

void sparse_sweep_free(sparse_sweep *self) {
    if (!self)
        return;
    ways_context *ctx = self->pass->numbers.ctx;
    for (size_t k = 0; self->layers && k < self->step.course->order.count + 2; k++) {
        clear_numbers(self, &self->layers[k]);
        state_set_free(ctx, &self->layers[k].states);
        LIST_FREE(ctx, &self->layers[k].numbers);
    }
    for (size_t k = 0; k < BATCH; k++)
        ring_clear(&self->pass->numbers, &self->factors[k], 1);
    sparse_step_free(&self->step);
    MEMORY_FREE_ALL(ctx, self->layers, self);
}

static sparse_sweep *begin(const schedule *plan, const sparse_course *course, ring numbers, bool keeps,
                           table_pass *pass) {
    sparse_sweep *self =
        pass_begin(plan, numbers, keeps, pass) ? memory_new(numbers.ctx, 1, sizeof *self) : NULL;
    if (!self)
        return NULL;
    self->step.pass = self->pass = pass;
    self->step.course = course;
    frontier_layer *first = self->layers = memory_new(numbers.ctx, course->order.count + 2, sizeof *first);
    if (!first || !LIST_RESERVE(numbers.ctx, &first->numbers, numbers.size) ||
        state_set_add(numbers.ctx, &first->states, *self->targets, course->words) == NO_ID) {
        sparse_sweep_free(self);
        return NULL;
    }
    ring_add_multiple(&numbers, first->numbers.at, pass->entries, pass->entries, 1);
    return self;
}

static size_t tally_of(const sparse_sweep *self, const frontier_layer *layer, size_t state) {
    return self->pass->plan->net.tally.size > 1
               ? state_set_at(&layer->states, state)[self->step.course->words - 1]
               : 0;
}

static bool go_forwards(sparse_sweep *self) {
    table_pass *pass = self->pass;
    size_t steps = self->step.course->order.count;
    for (uint32_t step = (uint32_t)self->saver.position; step < steps; step++)
        if (!take_step(self, step))
            return false;
    const frontier_layer *last = &self->layers[steps];
    pass->roundings += self->transitions + (double)(pass->plan->tables.count + steps);
    for (size_t k = 0; k < last->states.count; k++)
        pass_add_part(pass, tally_of(self, last, k), ring_at(&pass->numbers, last->numbers.at, k));
    return context_ok(pass->numbers.ctx);
}

/* The order of the variables comes from a search, and the layout of a real from the processor. */
static uint64_t fingerprint_of(const schedule *plan, const sparse_course *course, const ring *numbers) {
    uint64_t hash = FINGERPRINT(SNAPSHOT_VERSION, numbers->kind, numbers->size, LDBL_MANT_DIG, course->rows,
                                course->words, course->nameless, plan->net.tally.size);
    for (size_t k = 0; k < course->order.count; k++)
        hash = FINGERPRINT(hash, course->order.at[k], course->variables[course->order.at[k]].slot);
    for (size_t k = 0; k < course->factors.count; k++)
        hash = FINGERPRINT(hash, course->factors.at[k].step, course->factors.at[k].leaf,
                           course->factors.at[k].target);
    return hash;
}

bool sparse_run_saving(const schedule *plan, const sparse_course *course, ring numbers, ledger *book,
                       uint64_t modulus, table_pass *pass) {
    sparse_sweep *self = begin(plan, course, numbers, false, pass);
    if (self && book && numbers.kind != RING_WHOLES) /* those point to their limbs */
        self->saver = (snapshot_saver){numbers.ctx, book, modulus,
                                       .fingerprint = fingerprint_of(plan, course, &numbers)};
    bool ok =
        self && (!self->saver.book || saver_resume(&self->saver, read_snapshot, self)) && go_forwards(self);
    sparse_sweep_free(self);
    return ok;
}

bool sparse_run(const schedule *plan, const sparse_course *course, ring numbers, table_pass *pass) {
    return sparse_run_saving(plan, course, numbers, NULL, EXACT, pass);
}

static bool go_backwards(sparse_sweep *self) {
    const table_pass *pass = self->pass;
    uint32_t step = (uint32_t)self->step.course->order.count;
    frontier_layer *last = &self->layers[step];
    clear_numbers(self, last);
    for (size_t k = 0; k < last->states.count; k++)
        ring_add_multiple(
            &pass->numbers, ring_at(&pass->numbers, last->numbers.at, k), pass->entries,
            ring_at(&pass->numbers, pass_factor(pass, pass->plan->net.ending), tally_of(self, last, k)), 1);
    self->backwards = true;
    while (step > 0 && take_step(self, step - 1))
        step--;
    return context_ok(pass->numbers.ctx);
}

sparse_sweep *sparse_keep(const schedule *plan, const sparse_course *course, ring numbers, table_pass *pass) {
    sparse_sweep *self = begin(plan, course, numbers, true, pass);
    if (self && go_forwards(self) && go_backwards(self))
        return self;
    sparse_sweep_free(self);
    return NULL;
}

/* The state in hand keeps its own names for the symbols, and only a copy is sorted, to look it up. */
static void descend_steps(void *job, descender *chooser, uint32_t *values) {
    sparse_sweep *self = job;
    const sparse_course *course = self->step.course;
    const ring *numbers = &self->pass->numbers;
    uint64_t state[MOST_STATE_WORDS] = {0}, sorted[MOST_STATE_WORDS];
    any_number ways[MOST_STATE_WORDS];
    memset(ways, 0, sizeof ways);
    for (uint32_t step = 0; step < course->order.count && sparse_step_prepare(&self->step, step); step++) {
        frontier_layer *next = &self->layers[step + 1];
        sparse_step_enter(&self->step, state);
        for (uint32_t row = 0; row < self->step.size; row++) {
            const void *factor =
                sparse_step_follow(&self->step, state, row, self->targets[row], self->factors);
            if (!factor)
                continue;
            memcpy(sorted, self->targets[row], sizeof sorted);
            sparse_state_sort(course, sorted);
            uint32_t found = state_set_insert(&next->states, sorted, state_hash(sorted, course->words));
            ring_add_multiple(numbers, ring_at(numbers, ways, row), factor,
                              ring_at(numbers, next->numbers.at, found), 1);
        }
        uint32_t row = values[self->step.variable] =
            descent_choose(chooser, ways, self->pass->entries, 0, self->step.size);
        memcpy(state, self->targets[row], sizeof state);
        ring_clear(numbers, ways, self->step.size);
        if (!descent_goes_on(chooser))
            break;
    }
}

bool sparse_descend(sparse_sweep *self, dice *thrown, uint32_t *symbols) {
    return pass_descend_by(self->pass, descend_steps, self, thrown, symbols);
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
    sparse_sweep *self = begin(plan, course, ring_of(ctx, RING_MERITS, EXACT), false, &pass);
    double *counts = memory_new(ctx, course->order.count + 1, sizeof *counts);
    bool ok = self && counts;
    uint32_t step = 0;
    *size = (sparse_size){1, 0, false};
    for (; ok && step < course->order.count && (size->transitions < transitions || counts[step] == 0);
         step++) {
        counts[step] = (double)self->layers[step].states.count;
        ok = take_step(self, step);
        counts[step + 1] = (double)self->layers[step + 1].states.count;
        *size = (sparse_size){fmax(size->states, counts[step + 1]), self->transitions, false};
    }
    if (ok && step < course->order.count)
        forecast(course, step, counts, size);
    memory_free(ctx, counts);
    sparse_sweep_free(self);
    pass_close(&pass);
    return context_ok(ctx);
}
