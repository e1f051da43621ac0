#include "count/search/crew.h"

#include "base/modular.h"
#include "base/threads.h"
#include "count/search/packed.h"

#include <time.h>

/* A slice looks at about so many words. */
enum { SLICE_WORDS = 1 << 19, IDLE_NANOSECONDS = 100000 };

typedef struct {
    const search_task *task;
    ways_context *ctx;
    packed_form packed;
    size_t count, slice;
    uint128 *found;    /* for each branch */
    atomic_bool *done; /* likewise */
    uint128 *saved;    /* a snapshot: 1 more than each count, or 0 if it is not known */
    uint64_t fingerprint;
    atomic_size_t next, finished, steps;
    atomic_int idle;
} search_crew;

static uint64_t fingerprint_of(const search_task *task) {
    const search_form *form = task->form;
    uint64_t hash = hash_mix(form->words, task->branches->weights.count);
    for (const uint64_t *word = form->allowed; word < form->members; word++)
        hash = hash_mix(hash, *word);
    for (size_t k = 0; k < task->branches->states.count; k++)
        hash = hash_mix(hash, task->branches->states.at[k]);
    return hash;
}

static bool resume(search_crew *crew) {
    ledger *book = crew->task->book;
    size_t size = crew->count * sizeof *crew->saved;
    int64_t reached = -1;
    crew->fingerprint = fingerprint_of(crew->task);
    crew->saved = memory_new(crew->ctx, crew->count + 1, sizeof *crew->saved);
    if (!crew->saved ||
        !book->load_snapshot(book, crew->task->modulus, crew->fingerprint, &reached, crew->saved, &size))
        return false;
    for (size_t k = 0; reached >= 0 && size == crew->count * sizeof *crew->saved && k < crew->count; k++) {
        crew->done[k] = crew->saved[k] > 0;
        crew->found[k] = crew->saved[k] - crew->done[k];
        crew->finished += crew->done[k];
    }
    return true;
}

static bool save(search_crew *crew) {
    ledger *book = crew->task->book;
    int64_t reached = 0;
    for (size_t k = 0; k < crew->count; k++) {
        crew->saved[k] = crew->done[k] ? crew->found[k] + 1 : 0;
        reached += crew->saved[k] > 0;
    }
    return book->save_snapshot(book, crew->task->modulus, crew->fingerprint, reached, crew->saved,
                               crew->count * sizeof *crew->saved);
}

static bool goes_on(search_crew *crew, int worker) {
    ledger *book = crew->task->book;
    if (!worker && context_ok(crew->ctx) && (!book || !book->snapshot_due(book) || save(crew)))
        context_poll(crew->ctx, "searching", (double)crew->finished / (double)MAX(crew->count, 1));
    return context_ok(crew->ctx) && (double)crew->steps <= crew->task->most_steps;
}

typedef struct {
    search_crew *crew;
    int number;
    size_t steps; /* left of its slice */
    walker plain;
    packed_walker fast;
} crew_member;

static bool has_steps(crew_member *self) {
    if (self->steps)
        return true;
    self->crew->steps += self->steps = self->crew->slice;
    return goes_on(self->crew, self->number);
}

static bool count_plainly(crew_member *self, const uint64_t *state, uint128 *found) {
    *found = walker_start(&self->plain, state);
    while (self->plain.depth) {
        if (!has_steps(self))
            return false;
        *found += walker_advance(&self->plain, &self->steps);
    }
    return true;
}

static bool count_packed(crew_member *self, const uint64_t *state, uint128 *found) {
    bool ok = packed_start(&self->fast, state);
    while (ok && !packed_is_done(&self->fast)) {
        ok = has_steps(self) && packed_advance(&self->fast, &self->steps);
        *found += self->fast.found;
        self->fast.found = 0;
    }
    return ok;
}

static void work(void *job, int worker, int workers) {
    search_crew *crew = job;
    const search_task *task = crew->task;
    crew_member self = {crew, worker, crew->slice, .fast.packed = &crew->packed};
    bool packed = task->ranked->count, ok = packed || walker_open(&self.plain, task->form);
    for (size_t k; ok && (k = crew->next++) < crew->count;) {
        uint128 found = 0;
        if (crew->done[k])
            continue;
        ok = (packed ? count_packed : count_plainly)(&self, branch_state(task->form, task->branches, k),
                                                     &found);
        crew->found[k] = found;
        crew->done[k] = ok;
        crew->finished += ok;
    }
    walker_close(&self.plain);
    packed_walker_close(&self.fast);
    /* Only the first may poll, so it stays until the others have finished. */
    for (crew->idle++; !worker && crew->idle < workers && goes_on(crew, worker);)
        nanosleep(&(struct timespec){.tv_nsec = IDLE_NANOSECONDS}, NULL);
}

static void add_up(const search_crew *crew, mpz_t total) {
    mpz_set_ui(total, 0);
    for (size_t k = 0; k < crew->count; k++) {
        const mp_limb_t limbs[] = {(uint64_t)crew->found[k], (uint64_t)(crew->found[k] >> 64)};
        mpz_t view;
        mpz_addmul_ui(total, mpz_roinit_n(view, limbs, 2), crew->task->branches->weights.at[k]);
    }
}

bool crew_count(const search_task *task, mpz_t total) {
    const search_form *form = task->form;
    ways_context *ctx = form->source.ctx;
    size_t count = task->branches->weights.count;
    search_crew crew = {task,
                        ctx,
                        .count = count,
                        .slice = 1 + SLICE_WORDS /
                                         (form->words + (task->ranked->count ? 4 : 4 * form->items.count)),
                        .found = memory_new(ctx, count + 1, sizeof *crew.found),
                        .done = memory_new(ctx, count + 1, sizeof *crew.done)};
    bool ok = crew.found && crew.done && (!task->book || resume(&crew)) &&
              (!task->ranked->count || packed_open(&crew.packed, form, task->ranked));
    if (ok)
        threads_run(task->threads, work, &crew);
    ok = ok && context_ok(ctx) && crew.finished == count;
    if (ok)
        add_up(&crew, total);
    packed_close(&crew.packed);
    MEMORY_FREE_ALL(ctx, crew.found, crew.done, crew.saved);
    return ok;
}
