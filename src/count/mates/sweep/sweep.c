/* A step merges each bucket of a layer, takes its states through a few edges in small batches, and deals what
 * comes out into the next layer. */
#include "count/mates/sweep/sweep.h"

#include "base/threads.h"
#include "count/mates/sweep/buckets.h"
#include "count/mates/sweep/decide.h"
#include "count/saving/saver.h"

#include <math.h>
#include <string.h>

enum { MOST_STEP_EDGES = 6, BATCH_WORDS = 256, BUCKETS_FOR_A_THREAD = 2, ENTRIES_BETWEEN_POLLS = 1 << 16 };

/* Raise it when the meaning of a snapshot's bytes changes. */
enum { SNAPSHOT_VERSION = 1 };

static const double STATES_TO_FORECAST = 1 << 20, RECENT_GROWTH = 16;

/* Like LOAD_GROWTH, but on the low side. Strands have fewer states if they must reach every vertex, or
 * have no mates. */
static const double LOW_GROWTH = 1.32, LOW_SPANNING_GROWTH = 1.25;

typedef struct {
    bucket_store store;
    LIST(uint64_t) batches;
    size_t states, dealt;
    uint64_t top_limbs; /* the last limbs of all the amounts that it merged, or-ed together */
    char apart[64];     /* from the next worker's cache lines */
} sweep_worker;

typedef struct {
    ways_context *ctx;
    const edge_course *course;
    slot_map map;
    edge_decision decisions[MOST_STEP_EDGES];
    size_t done, step_edges;
    entry_layer last, next;
    atomic_size_t next_bucket;
    sweep_worker *workers;
    size_t most_workers, entries;
    double sum_bits;      /* a bound on the sum of the last layer's amounts */
    size_t done_with_few; /* the edges that were done before the recent growth */
    double most_states;   /* in one layer so far */
    snapshot_saver saver;
} edge_sweep;

static bool advance_bucket(edge_sweep *self, size_t index) {
    sweep_worker *worker = &self->workers[index];
    entry_form old = self->last.form, form = self->next.form;
    size_t batch = BATCH_WORDS / form.words + 1, room = batch * form.words << self->step_edges;
    size_t states = worker->store.merged.count;
    if (!LIST_RESERVE(self->ctx, &worker->batches, 2 * room))
        return false;
    worker->states += states;
    for (size_t first = 0; first < states; first += batch) {
        size_t count = MIN(batch, states - first);
        const uint64_t *entries = worker->store.merged.at + first * old.words;
        for (size_t k = 1; self->course->task->modulus == EXACT && k <= count; k++)
            worker->top_limbs |= entries[k * old.words - 1];
        if (form.words != old.words) {
            uint64_t *wider = memset(worker->batches.at + room, 0, count * form.words * sizeof *wider);
            for (size_t k = 0; k < count; k++)
                copy_words(wider + k * form.words, entries + k * old.words, MIN(old.words, form.words));
            entries = wider;
        }
        for (size_t k = 0; k < self->step_edges; k++) {
            uint64_t *decided = worker->batches.at + k % 2 * room;
            count = decision_apply(&self->decisions[k], form, entries, count, decided);
            entries = decided;
        }
        worker->dealt += count;
        if (!layer_deal(self->ctx, &self->next, index, &worker->store, entries, count))
            return false;
    }
    return true;
}

static void advance_buckets(void *job, int worker, int workers) {
    (void)workers;
    edge_sweep *self = job;
    double share = (double)self->done / (double)self->course->edges.count;
    while (worker ? context_ok(self->ctx) : context_poll(self->ctx, "sweeping", share)) {
        size_t bucket = atomic_fetch_add(&self->next_bucket, 1);
        if (bucket >= self->last.buckets ||
            !layer_merge(self->ctx, &self->last, bucket, self->course->task->modulus,
                         &self->workers[worker].store) ||
            !advance_bucket(self, (size_t)worker))
            return;
    }
}

/* An edge after which both ends stay may double the states, and they meet mostly when a vertex leaves. So a
 * step ends at the first leaving after such an edge, or at the second such edge. */
static bool prepare_edges(edge_sweep *self, double *growth_bits) {
    const edge_course *course = self->course;
    self->step_edges = 0;
    size_t forks = 0;
    while (self->step_edges < MOST_STEP_EDGES && self->done + self->step_edges < course->edges.count) {
        const course_edge *edge = &course->edges.at[self->done + self->step_edges];
        if (!decision_prepare(self->ctx, &self->map, edge, &self->decisions[self->step_edges++]))
            return false;
        *growth_bits += log2((double)edge->edge->weights[0] + (double)edge->edge->weights[1] + 1e-3) + 1e-6;
        *growth_bits = fmax(*growth_bits, 0);
        forks += edge->ends[0].edges_left > 0;
        if (forks > (edge->ends[0].edges_left > 0))
            break;
    }
    return true;
}

static bool take_step(edge_sweep *self) {
    double growth_bits = 0;
    entry_form form = self->last.form;
    size_t limbs = form.words - amount_start(form), states = 0;
    size_t workers = MIN(self->most_workers, self->last.buckets / BUCKETS_FOR_A_THREAD + 1);
    if (!prepare_edges(self, &growth_bits))
        return false;
    if (self->course->task->modulus == EXACT)
        form.words = amount_start(form) + (size_t)((self->sum_bits + growth_bits) / 64) + 1;
    if (!layer_open(self->ctx, &self->next, form, self->entries, workers))
        return false;
    atomic_store(&self->next_bucket, 0);
    threads_run((int)workers, advance_buckets, self);
    uint64_t top_limbs = 0;
    self->entries = 0;
    for (sweep_worker *worker = self->workers; worker != self->workers + workers; worker++) {
        states += worker->states;
        self->entries += worker->dealt;
        top_limbs |= worker->top_limbs;
        worker->states = worker->dealt = worker->top_limbs = 0;
    }
    double largest_bits = 64 * (double)(limbs - 1) + log2((double)top_limbs + 1);
    self->sum_bits = fmin(self->sum_bits, largest_bits + log2((double)states + 1) + 1e-6) + growth_bits;
    self->most_states = fmax(self->most_states, (double)states);
    self->done += self->step_edges;
    SWAP(self->last, self->next);
    return context_ok(self->ctx);
}

/* The states are expected to grow at half their recent rate until the frontier is last at its widest, but not
 * past a low guess at what that width allows. Each comes to its bucket about twice. */
static bool is_hopeless(edge_sweep *self, sweep_result *result) {
    const edge_course *course = self->course;
    if (self->most_states < STATES_TO_FORECAST / RECENT_GROWTH)
        self->done_with_few = self->done;
    if (self->most_states < STATES_TO_FORECAST || self->done >= course->last_widest)
        return false;
    double rises =
        (double)(course->last_widest - self->done) / (double)(self->done - self->done_with_few) / 2;
    double growth =
        course->shape == SHAPE_CYCLES || (course->task->spanning && shape_has_strands(course->shape))
            ? LOW_SPANNING_GROWTH
            : LOW_GROWTH;
    double states = fmin(self->most_states * pow(RECENT_GROWTH, rises), pow(growth, course->most_load));
    double bytes = 2 * states * (double)(self->last.form.words * sizeof(uint64_t));
    result->bytes = bytes > (double)memory_limit(self->ctx) ? bytes : 0;
    return result->bytes > 0;
}

static entry_form form_with(const edge_sweep *self, size_t limbs) {
    bool scored = self->course->task->scored;
    return (entry_form){self->map.key_words, self->map.key_words + scored + limbs, scored};
}

/* Makes these entries the last layer. */
static bool take_up(edge_sweep *self, entry_form form, const uint64_t *entries, size_t count) {
    bool ok = layer_open(self->ctx, &self->last, form, self->entries = count, 1);
    for (size_t first = 0; ok && first < count; first += ENTRIES_BETWEEN_POLLS)
        ok = layer_deal(self->ctx, &self->last, 0, &self->workers->store, entries + first * form.words,
                        MIN(count - first, ENTRIES_BETWEEN_POLLS)) &&
             context_poll(self->ctx, "sweeping", -1);
    return ok;
}

/* A snapshot is this, and then the entries of the last layer. Its position is the edges that are done. */
typedef struct {
    size_t limbs, done_with_few;
    double sum_bits, most_states;
} snapshot_head;

static bool write_snapshot(void *job, word_list *out) {
    const edge_sweep *self = job;
    snapshot_head head = {self->last.form.words - amount_start(self->last.form), self->done_with_few,
                          self->sum_bits, self->most_states};
    return record_write(self->ctx, out, &head, sizeof head) && layer_copy_out(self->ctx, &self->last, out);
}

static bool read_snapshot(void *job, record rest) {
    edge_sweep *self = job;
    snapshot_head head;
    if (!record_copy(&rest, &head, sizeof head) || (size_t)self->saver.position > self->course->edges.count)
        return false;
    for (; self->done < (size_t)self->saver.position; self->done++)
        slot_map_advance(&self->map, &self->course->edges.at[self->done]);
    self->done_with_few = head.done_with_few;
    self->sum_bits = head.sum_bits;
    self->most_states = head.most_states;
    entry_form form = form_with(self, head.limbs);
    return take_up(self, form, (const void *)rest.at, rest.count / 2 / form.words);
}

static bool save_if_due(edge_sweep *self) {
    size_t bytes = self->entries * self->last.form.words * sizeof(uint64_t);
    return !saver_is_due(&self->saver, (int64_t)self->done) ||
           saver_save(&self->saver, (int64_t)self->done, bytes, write_snapshot, self);
}

static bool start(edge_sweep *self, ledger *book) {
    const edge_course *course = self->course;
    uint64_t fingerprint = book ? FINGERPRINT(course_fingerprint(course), SNAPSHOT_VERSION) : 0;
    self->saver = (snapshot_saver){self->ctx, book, course->task->modulus, .fingerprint = fingerprint};
    if (!saver_resume(&self->saver, read_snapshot, self))
        return false;
    entry_form form = form_with(self, 1);
    uint64_t entry[MOST_KEY_WORDS + 2] = {course->starts_whole ? STATE_WHOLE : 0};
    entry[form.words - 1] = course->task->modulus != 1;
    return self->done || take_up(self, form, entry, 1);
}

/* Forests and sets of cycles are never whole before the end, where their slots are empty. */
static bool read_answer(edge_sweep *self, sweep_result *result) {
    const edge_course *course = self->course;
    bool reaches_all =
        !course->task->spanning ||
        (course->edges.count ? course->edges.at[course->edges.count - 1].may_close : !course->task->vertices);
    bool ends_open = course->shape == SHAPE_FOREST || (course->shape == SHAPE_CYCLES && reaches_all);
    entry_form form = self->last.form;
    bucket_store *store = &self->workers->store;
    for (size_t bucket = 0; self->entries && bucket < self->last.buckets; bucket++) {
        if (!layer_merge(self->ctx, &self->last, bucket, course->task->modulus, store))
            return false;
        for (size_t k = 0; k < store->merged.count; k++) {
            const uint64_t *entry = store->merged.at + k * form.words;
            if (!ends_open && *entry != STATE_WHOLE)
                continue;
            result->any = true;
            result->score = form.scored ? (int64_t)entry[form.key_words] : 0;
            mpz_import(result->amount, form.words - amount_start(form), -1, sizeof *entry, 0, 0,
                       entry + amount_start(form));
        }
    }
    return true;
}

bool course_sweep(ways_context *ctx, const edge_course *course, ledger *book, sweep_result *result) {
    edge_sweep self = {ctx, course, slot_map_of(course), .most_workers = (size_t)threads_allowed(ctx)};
    self.workers = memory_new(ctx, self.most_workers, sizeof *self.workers);
    bool ok = self.workers && start(&self, book);
    while (ok && self.entries && self.done < course->edges.count && !is_hopeless(&self, result))
        ok = take_step(&self) && save_if_due(&self);
    result->states = self.most_states;
    ok = ok && (result->bytes > 0 || read_answer(&self, result));
    for (size_t k = 0; self.workers && k < self.most_workers; k++) {
        bucket_store_free(ctx, &self.workers[k].store);
        LIST_FREE(ctx, &self.workers[k].batches);
    }
    for (size_t k = 0; k < MOST_STEP_EDGES; k++)
        LIST_FREE(ctx, &self.decisions[k].changes);
    MEMORY_FREE_ALL(ctx, self.last.piles.at, self.next.piles.at, self.workers);
    return ok;
}
