/* Cells that act alike share a stage, which numbers the states that have come to it and keeps their
 * transitions. So a later line only works out those of the states that are new. */
#include "count/regions/product.h"

#include "compile/machine/archive.h"
#include "count/saving/layer.h"
#include "measure/amounts.h"
#include "measure/rates.h"

#include <string.h>

enum { MOST_WORDS = 16, WAITING = 256, FETCH_AHEAD = 12, BATCH = 1 << 12, BATCHES_BETWEEN_POLLS = 16 };

/* Raise it when the meaning of a snapshot's bytes changes. */
enum { SNAPSHOT_VERSION = 1 };

typedef struct {
    state_set states;
    uint32_t step, last_cell;
    uint32_t edition;            /* it changes when the states are forgotten */
    uint32_t next, next_edition; /* of the stage that the transitions lead to */
    size_t followed;             /* the states that have theirs */
    transition_list out;         /* with rates, a label is a price */
} cell_stage;

typedef struct {
    ways_context *ctx;
    region_task *task;
    measure how;
    machine *compiled;
    LIST(cell_stage) stages;
    word_list stage_of; /* by cell, and one more for the end */
    size_t rule_words;  /* of each partition in a state; the machine's words follow them all */
    const char *obstacle;
    amounts amount, next_amount;
    snapshot_saver saver;
    uint64_t waiting[WAITING][MOST_WORDS]; /* the ends of the last transitions, whose `to` is their hash */
    size_t waiting_count, widest;
    transition batch[BATCH];
} product;

static bool decline(product *self, const char *obstacle) {
    self->obstacle = obstacle;
    return false;
}

static position position_of(const product *self, size_t index) {
    return (position){(int64_t)index / self->task->sweep.width, (int64_t)index % self->task->sweep.width};
}

static machine_layer layer_of(product *self, state_set *states) {
    return (machine_layer){self->ctx, self->compiled, &self->how, &self->amount, .states = states};
}

/* The layer before a cell stays whole until that cell is done, so it can be saved at any poll. */
static bool poll_at(product *self, size_t index) {
    state_set *states = &self->stages.at[self->stage_of.at[index]].states;
    return (!saver_is_due(&self->saver, (int64_t)index) ||
            machine_layer_save(&self->saver, (int64_t)index, layer_of(self, states))) &&
           context_poll(self->ctx, "sweeping", (double)index / (double)self->stage_of.count);
}

/* Appends all that the cell means to a partition. */
static bool describe_border(product *self, sweep_border *border, position at, word_list *key) {
    if (!border_visit(border, at))
        return false;
    if (border->vertices.count > MOST_BORDER)
        return decline(self, "too many cells lie between two neighbours");
    size_t staying = 0;
    for (size_t k = 0; k < border->vertices.count; k++) {
        staying += !border->vertices.at[k].leaves;
        (void)LIST_PUSH(self->ctx, key, border->vertices.at[k].enters + 2U * border->vertices.at[k].leaves);
    }
    for (size_t k = 0; k < border->pairs.count; k++)
        (void)LIST_PUSH(self->ctx, key,
                        1U << 16 | border->pairs.at[k].ends[0] << 8 | border->pairs.at[k].ends[1]);
    self->rule_words = MAX(self->rule_words, 1 + staying / 16);
    return LIST_PUSH(self->ctx, key, NO_ID);
}

static bool lay_stages(product *self) {
    const size_t cells = (size_t)(self->task->sweep.lines * self->task->sweep.width);
    intern_table keys = {0};
    word_list key = {0};
    bool ok = true;
    for (size_t index = 0; ok && index <= cells; index++) {
        position at = position_of(self, index);
        uint32_t step = index < cells ? machine_step_at(self->compiled, at) : NO_ID;
        key.count = 0;
        ok = LIST_APPEND(self->ctx, &key, ((uint32_t[]){step, (uint32_t)at.offset, index + 1 == cells}), 3);
        for (size_t k = 0; ok && index < cells && k < self->task->count; k++)
            ok = describe_border(self, &self->task->rules[k].border, at, &key);
        uint32_t stage =
            ok && context_ok(self->ctx) ? intern_add(self->ctx, &keys, key.at, key.count) : NO_ID;
        ok =
            stage != NO_ID && LIST_PUSH(self->ctx, &self->stage_of, stage) &&
            (stage < self->stages.count || LIST_PUSH(self->ctx, &self->stages, (cell_stage){.step = step})) &&
            (index % BATCH || context_poll(self->ctx, "planning", -1));
        if (ok)
            self->stages.at[stage].last_cell = (uint32_t)index;
    }
    intern_free(self->ctx, &keys);
    LIST_FREE(self->ctx, &key);
    return ok;
}

static void forget(product *self, cell_stage *own) {
    state_set_free(self->ctx, &own->states);
    LIST_FREE(self->ctx, &own->out);
    own->followed = 0;
    own->edition++;
}

static bool place_waiting(product *self, cell_stage *own, state_set *next) {
    const size_t count = self->waiting_count;
    self->waiting_count = 0;
    if (!count || !state_set_reserve(self->ctx, next, count, self->widest))
        return !count;
    transition *made = own->out.at + own->out.count - count;
    for (size_t k = 0; k < count; k++) {
        if (k + FETCH_AHEAD < count)
            __builtin_prefetch(&next->slots[made[k + FETCH_AHEAD].to & next->mask]);
        made[k].to = state_set_insert(next, self->waiting[k], made[k].to);
    }
    return true;
}

static partition_fate advance_partitions(const product *self, const uint64_t *state, uint32_t symbol,
                                         bool last, uint64_t *after) {
    for (size_t k = 0, words = self->rule_words; k < self->task->count; k++, state += words, after += words) {
        const region_rule *own = &self->task->rules[k];
        uint64_t held[PARTITION_WORDS] = {state[0], words > 1 ? state[1] : 0};
        partition_fate fate = partition_advance(own, symbol != NO_CHOICE && own->members[symbol], last, held);
        if (fate != PARTITION_KEPT)
            return fate;
        after[words - 1] = held[1];
        after[0] = held[0];
    }
    return PARTITION_KEPT;
}

static bool add_moves(product *self, cell_stage *own, const successors *moves, bool last, state_set *next) {
    const size_t first_word = self->task->count * self->rule_words;
    if ((self->widest = MAX(self->widest, first_word + moves->words)) > MOST_WORDS)
        return decline(self, "the other rules must remember too much");
    for (size_t k = 0; k < moves->count; k++) {
        uint64_t *after = self->waiting[self->waiting_count];
        partition_fate fate = advance_partitions(self, state_set_at(&own->states, own->followed),
                                                 moves->moves[k].choice, last, after);
        if (fate == PARTITION_TOO_FINE)
            return decline(self, "the border has too many regions");
        if (fate == PARTITION_REJECTED)
            continue;
        for (size_t word = 0; word < moves->words; word++)
            after[first_word + word] = moves->states[k * moves->words + word];
        transition along = {(uint32_t)own->followed, state_hash(after, first_word + moves->words),
                            self->how.rates ? moves->moves[k].price : 1, 0};
        if (!LIST_PUSH(self->ctx, &own->out, along) ||
            (++self->waiting_count == WAITING && !place_waiting(self, own, next)))
            return false;
    }
    return true;
}

/* Works out the transitions of the states that have none yet. */
static bool follow_states(product *self, size_t index, cell_stage *own, state_set *next) {
    const size_t first_word = self->task->count * self->rule_words, words = own->states.words - first_word;
    const uint64_t *expanded = NULL;
    successors moves = {0};
    for (size_t k = 0; own->followed < own->states.count && k < self->task->count; k++)
        if (!border_visit(&self->task->rules[k].border, position_of(self, index)))
            return false;
    for (; own->followed < own->states.count; own->followed++) {
        const uint64_t *rest = state_set_at(&own->states, own->followed) + first_word;
        if ((!expanded || memcmp(rest, expanded, words * sizeof *rest) != 0) &&
            !machine_expand(self->compiled, own->step, expanded = rest, words, &moves))
            return false;
        if (!add_moves(self, own, &moves, index + 2 == self->stage_of.count, next) ||
            (own->followed % BATCH == BATCH - 1 && !poll_at(self, index)))
            return false;
    }
    return place_waiting(self, own, next);
}

static bool add_amounts(product *self, size_t index, const cell_stage *own, size_t states) {
    amounts_begin(&self->how, &self->next_amount, &self->amount);
    for (size_t first = 0; first == 0 || first < own->out.count; first += BATCH) {
        const size_t count = MIN(BATCH, own->out.count - first);
        for (size_t k = 0; self->how.rates && k < count; k++) {
            self->batch[k] = own->out.at[first + k];
            self->batch[k].label = rates_label(self->how.rates, self->batch[k].label, 1);
        }
        if (!context_ok(self->ctx) ||
            !amounts_add(self->ctx, &self->how, &self->next_amount, states, &self->amount,
                         self->how.rates || !count ? self->batch : own->out.at + first, count) ||
            (first / BATCH % BATCHES_BETWEEN_POLLS == 0 && !poll_at(self, index)))
            return false;
    }
    amounts_end(&self->how, &self->next_amount);
    SWAP(self->amount, self->next_amount);
    return true;
}

/* Once memory runs short, no stage is kept for the next line. */
static bool take_cells(product *self) {
    const size_t roomy = memory_available(self->ctx) / 2;
    bool keeps = true;
    for (size_t index = (size_t)self->saver.position; index + 1 < self->stage_of.count; index++) {
        cell_stage *own = &self->stages.at[self->stage_of.at[index]],
                   *next = &self->stages.at[self->stage_of.at[index + 1]];
        if (own->next != self->stage_of.at[index + 1] || own->next_edition != next->edition)
            own->followed = own->out.count = 0;
        own->next = self->stage_of.at[index + 1];
        own->next_edition = next->edition;
        if (!follow_states(self, index, own, &next->states) ||
            !add_amounts(self, index, own, next->states.count))
            return false;
        keeps = keeps && (next->states.count < BATCH || memory_available(self->ctx) > roomy);
        if (!keeps || own->last_cell == index)
            forget(self, own);
    }
    return true;
}

static uint64_t fingerprint_of(const product *self) {
    uint64_t hash = FINGERPRINT(archive_fingerprint(self->compiled), METHOD_REGIONS, SNAPSHOT_VERSION,
                                self->how.kind, self->how.forks_sums);
    for (const region_rule *own = self->task->rules; own != self->task->rules + self->task->count; own++)
        hash = FINGERPRINT(hash, own->op, (uint64_t)own->bound, own->forbidden);
    return hash;
}

/* The first layer is that of a snapshot, or else the start. A snapshot is read before the stages are laid, as
 * it needs a machine that has taken no step. */
static bool set_out(product *self, ledger *book) {
    ways_context *ctx = self->ctx;
    state_set first = {0};
    self->saver =
        (snapshot_saver){ctx, book, self->how.modulus, .fingerprint = book ? fingerprint_of(self) : 0};
    bool ok = machine_layer_resume(&self->saver, layer_of(self, &first)) && lay_stages(self);
    if (ok && !self->saver.position)
        ok = state_set_add(ctx, &first, *self->waiting, self->task->count * self->rule_words + 1) != NO_ID &&
             amounts_start(ctx, &self->how, &self->amount, 1);
    if (ok)
        SWAP(first, self->stages.at[self->stage_of.at[self->saver.position]].states);
    state_set_free(ctx, &first);
    return ok;
}

static bool read_end(product *self, measured *found) {
    const state_set *ends = &self->stages.at[self->stages.count - 1].states;
    const size_t first_word = self->task->count * self->rule_words;
    for (size_t k = 0; k < ends->count; k++)
        if (machine_faulty(self->compiled, state_set_at(ends, k) + first_word, ends->words - first_word))
            return decline(self, "some outcome may fault");
    return amounts_merge(self->ctx, &self->how, &self->next_amount, &self->amount) &&
           amounts_read(self->ctx, &self->how, &self->next_amount, 0, 0, 0, found);
}

count_ending product_sweep(count_attempt *attempt, region_task *task, measured *found) {
    ways_context *ctx = attempt->ctx;
    product *self = memory_new(ctx, 1, sizeof *self);
    if (!self)
        return RUN_FAILED;
    self->ctx = ctx;
    self->task = task;
    self->how = attempt->measure;
    machine_options shape = {
        .by_columns = task->sweep.by_columns, .duties = self->how.duties, .forks_sums = self->how.forks_sums};
    shape.duties.left_out = task->taken;
    shape.duties.left_out_count = task->count;
    self->compiled = machine_new(ctx, attempt->question, shape);
    self->how.rates =
        self->compiled && !measure_is_count(&self->how) ? rates_new(ctx, self->compiled, &self->how) : NULL;
    bool done = context_ok(ctx) && set_out(self, attempt->options->ledger) && take_cells(self) &&
                read_end(self, found);
    attempt->obstacle = self->obstacle;
    for (size_t k = 0; k < self->stages.count; k++)
        forget(self, &self->stages.at[k]);
    amounts_free(ctx, &self->amount);
    amounts_free(ctx, &self->next_amount);
    rates_free(self->how.rates);
    machine_free(self->compiled);
    MEMORY_FREE_ALL(ctx, self->stages.at, self->stage_of.at, self);
    return done ? RUN_DONE : context_ok(ctx) ? RUN_DECLINED : RUN_FAILED;
}
