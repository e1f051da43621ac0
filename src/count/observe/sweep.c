#include "count/observe/sweep.h"

#include "count/saving/saver.h"

enum { SETS_BETWEEN_POLLS = 1 << 12 };

/* Raise it when the meaning of a snapshot's bytes changes. */
enum { SNAPSHOT_VERSION = 1 };

bool counts_carry(ways_context *ctx, integers *counts, const transition_list *links, bool forwards,
                  size_t sets, uint64_t modulus) {
    integers next = {0};
    bool ok =
        integers_resize(ctx, &next, sets) && integers_expect(ctx, &next, (double)integers_bits(counts) + 64);
    for (const transition *link = links->at; ok && link != LIST_END(links); link++) {
        mpz_ptr sum = next.at[forwards ? link->to : link->from];
        mpz_add(sum, sum, counts->at[forwards ? link->from : link->to]);
    }
    for (size_t k = 0; ok && modulus != EXACT && k < sets; k++)
        mpz_mod_ui(next.at[k], next.at[k], modulus);
    SWAP(*counts, next);
    integers_free(ctx, &next);
    return ok;
}

bool counts_set_ones(ways_context *ctx, integers *counts, size_t sets) {
    bool ok = integers_resize(ctx, counts, sets) && integers_expect(ctx, counts, 64);
    for (size_t k = 0; ok && k < sets; k++)
        mpz_set_ui(counts->at[k], 1);
    return ok;
}

typedef struct {
    ways_context *ctx;
    size_t done; /* the steps before the sets */
    intern_table *sets;
    integers *counts;
    snapshot_saver saver;
} set_sweep;

/* The numbers of the views mean only what their moves say. */
static uint64_t fingerprint_of(const view_steps *steps) {
    uint64_t hash = FINGERPRINT(SNAPSHOT_VERSION, steps->count);
    for (size_t k = 0; k < steps->count; k++) {
        const view_moves *step = &steps->at[k];
        for (size_t view = 0; view < step->ends.count; view++)
            hash = FINGERPRINT(hash, step->ends.at[view]);
        for (size_t at = 0; at < step->moves.count; at++)
            hash = FINGERPRINT(hash, step->moves.at[at].view, step->moves.at[at].seen);
    }
    return hash;
}

/* A snapshot has two records for each set: its views, and the limbs of its count. */
static bool write_snapshot(void *job, word_list *out) {
    const set_sweep *self = job;
    bool ok = true;
    for (uint32_t id = 0; ok && id < self->counts->count; id++) {
        mpz_srcptr count = self->counts->at[id];
        ok = record_write(self->ctx, out, intern_words(self->sets, id),
                          intern_length(self->sets, id) * sizeof(uint32_t)) &&
             record_write(self->ctx, out, mpz_limbs_read(count), mpz_size(count) * sizeof(mp_limb_t));
    }
    return ok;
}

static bool read_snapshot(void *job, record rest) {
    set_sweep *self = job;
    size_t longest = 0;
    intern_free(self->ctx, self->sets);
    for (uint32_t id = 0; rest.count; id++) {
        record views, limbs;
        if ((id % SETS_BETWEEN_POLLS == 0 && !context_poll(self->ctx, "resuming", -1)) ||
            !record_read(&rest, &views) || !record_read(&rest, &limbs) ||
            intern_add(self->ctx, self->sets, views.at, views.count) != id ||
            !integers_resize(self->ctx, self->counts, (size_t)id + 1))
            return false;
        longest = MAX(longest, limbs.count / 2);
        if (!integers_expect(self->ctx, self->counts, 64 * (double)longest))
            return false;
        mpz_import(self->counts->at[id], limbs.count / 2, -1, sizeof(mp_limb_t), 0, 0, limbs.at);
    }
    return integers_resize(self->ctx, self->counts, intern_count(self->sets));
}

static bool save_if_due(void *job) {
    set_sweep *self = job;
    if (!saver_is_due(&self->saver, (int64_t)self->done))
        return true;
    size_t words = 0;
    for (uint32_t id = 0; id < self->counts->count; id++)
        words += 4 + intern_length(self->sets, id) + 2 * mpz_size(self->counts->at[id]);
    return saver_save(&self->saver, (int64_t)self->done, words * sizeof(uint32_t), write_snapshot, self);
}

bool sets_sweep(watcher *watch, size_t step, uint64_t modulus, ledger *book, set_layer *layer,
                integers *counts) {
    ways_context *ctx = watch->ctx;
    set_layer first = {0};
    view_steps steps = {0};
    bool ok = sets_start(watch, &first) && counts_set_ones(ctx, counts, 1) &&
              view_steps_find(watch, &first.layer, step, &layer->layer, &steps);
    SWAP(layer->sets, first.sets);
    set_sweep self = {ctx,
                      0,
                      &layer->sets,
                      counts,
                      {ctx, book, modulus, .fingerprint = ok && book ? fingerprint_of(&steps) : 0}};
    ok = ok && saver_resume(&self.saver, read_snapshot, &self);
    for (self.done = (size_t)self.saver.position; ok && self.done < steps.count; self.done++) {
        view_moves *own = &steps.at[self.done];
        set_step made = {save_if_due, .job = &self};
        ok = sets_move(ctx, own, &layer->sets, &made) &&
             counts_carry(ctx, counts, &made.links, true, intern_count(&made.to), modulus);
        intern_free(ctx, &layer->sets);
        layer->sets = made.to;
        LIST_FREE(ctx, &made.links, &own->moves, &own->ends);
    }
    view_steps_free(ctx, &steps);
    set_layer_free(ctx, &first);
    return ok;
}
