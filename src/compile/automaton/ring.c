/* On a ring, the state that holds at the seam is known only at the end.
 *
 * So the sequence is read from the start state, whose matches are certain and are paid at once, and a
 * *history* tells what a lap would have done from any other state. At the last cell, laps are run until the
 * state at the seam settles, and that lap's further matches are paid.
 *
 * Where the plain states are all known, a history lists those whose lap differs from the start's. Most laps
 * soon join it, and the history then stays as it is. Otherwise a history is all that has been read. */
#include "compile/automaton/layer.h"

#include <stdlib.h>

#define JOINED NO_ID
enum { FIRST_HISTORY = 0 };

typedef struct {
    uint32_t from, to; /* `to` is JOINED once it is the state of the start's lap */
    uint32_t further;  /* matches beyond those of the start's lap */
} lap;

enum { LAP_WORDS = sizeof(lap) / sizeof(uint32_t) };

typedef struct {
    layer base;
    layer *plain;
    intern_table states;    /* plain state, history */
    intern_table histories; /* laps, by ascending `from`; or the history before, then a class */
    LIST(bool) settled;     /* of each list of laps: whether all have joined */
    LIST(lap) laps;
    word_list word; /* the classes read, last first */
} ring;

static const lap *laps_of(const ring *self, uint32_t history, size_t *count) {
    *count = intern_length(&self->histories, history) / LAP_WORDS;
    return (const lap *)intern_words(&self->histories, history);
}

static bool note_settled(ways_context *ctx, ring *self) {
    while (self->settled.count < intern_count(&self->histories)) {
        size_t count;
        const lap *laps = laps_of(self, (uint32_t)self->settled.count, &count);
        while (count && laps[count - 1].to == JOINED)
            count--;
        if (!LIST_PUSH(ctx, &self->settled, count == 0))
            return false;
    }
    return true;
}

static bool catch_up_ring(ways_context *ctx, layer *base) {
    ring *self = (ring *)base;
    return self->plain->states ? note_settled(ctx, self) : self->plain->catch_up(ctx, self->plain);
}

static uint32_t keep_laps(ways_context *ctx, ring *self) {
    uint32_t history =
        intern_add(ctx, &self->histories, (const uint32_t *)self->laps.at, self->laps.count * LAP_WORDS);
    return history != NO_ID && note_settled(ctx, self) ? history : NO_ID;
}

/* NO_ID on failure. `first` is the step of the start's lap. */
static uint32_t extend_history(ways_context *ctx, ring *self, uint32_t history, uint32_t class,
                               automaton_step first) {
    if (!self->plain->states)
        return intern_add(ctx, &self->histories, (uint32_t[]){history, class}, 2);
    if (self->settled.at[history])
        return history;
    size_t count;
    const lap *laps = laps_of(self, history, &count);
    self->laps.count = 0;
    for (size_t k = 0; k < count; k++) {
        lap next = laps[k];
        automaton_step step = first;
        if (next.to != JOINED && !self->plain->read(ctx, self->plain, next.to, class, false, &step))
            return NO_ID;
        next.further += step.paid - first.paid;
        match_limit limit = self->plain->limit;
        if (limit.number)
            next.further = limit.op == OP_MIN ? MIN(next.further, limit.number) : next.further % limit.number;
        next.to = step.state == first.state || (self->base.once && next.further) ? JOINED : step.state;
        if ((next.to != JOINED || next.further) && !LIST_PUSH(ctx, &self->laps, next))
            return NO_ID;
    }
    return keep_laps(ctx, self);
}

static lap look_up_lap(const ring *self, uint32_t history, uint32_t first_to, uint32_t from) {
    size_t count;
    const lap *laps = laps_of(self, history, &count),
              *found = bsearch(&from, laps, count, sizeof *laps, compare_words);
    return (lap){from, found && found->to != JOINED ? found->to : first_to, found ? found->further : 0};
}

static bool run_lap(ways_context *ctx, ring *self, uint32_t from, lap *result) {
    automaton_step step = {from, 0}, first = {AUTOMATON_START, 0};
    *result = (lap){from, from, 0};
    for (size_t k = self->word.count; k-- > 0;) {
        if (!self->plain->read(ctx, self->plain, step.state, self->word.at[k], false, &step) ||
            !self->plain->read(ctx, self->plain, first.state, self->word.at[k], false, &first))
            return false;
        result->further += step.paid - first.paid;
    }
    result->to = step.state;
    return true;
}

/* Each lap ends in a state that finds at least as much as the one before, so the states of a cycle are all
 * alike. Brent's method finds the cycle. */
static bool close_seam(ways_context *ctx, ring *self, uint32_t history, uint32_t first_to, uint32_t *paid) {
    self->word.count = 0;
    for (; !self->plain->states && history != FIRST_HISTORY;
         history = intern_words(&self->histories, history)[0])
        if (!LIST_PUSH(ctx, &self->word, intern_words(&self->histories, history)[1]))
            return false;
    lap now = {AUTOMATON_START, first_to, 0};
    for (uint32_t done = 1, marked = AUTOMATON_START; now.to != marked && !(self->base.once && now.further);
         done++) {
        if ((done & (done - 1)) == 0)
            marked = now.to;
        if (self->plain->states)
            now = look_up_lap(self, history, first_to, now.to);
        else if (!run_lap(ctx, self, now.to, &now))
            return false;
    }
    *paid += now.further;
    return true;
}

static bool read_ring(ways_context *ctx, layer *base, uint32_t state, uint32_t class, bool last,
                      automaton_step *step) {
    ring *self = (ring *)base;
    const uint32_t *parts = intern_words(&self->states, state);
    automaton_step first;
    if (!self->plain->read(ctx, self->plain, parts[0], class, false, &first))
        return false;
    *step = (automaton_step){AUTOMATON_SPENT, first.paid};
    if (first.state == AUTOMATON_SPENT)
        return true;
    uint32_t history = extend_history(ctx, self, parts[1], class, first);
    if (history == NO_ID)
        return false;
    if (last)
        return close_seam(ctx, self, history, first.state, &step->paid);
    step->state = intern_add(ctx, &self->states, (uint32_t[]){first.state, history}, 2);
    return step->state != NO_ID;
}

static void free_ring(ways_context *ctx, layer *base) {
    ring *self = (ring *)base;
    self->plain->free(ctx, self->plain);
    intern_free(ctx, &self->states);
    intern_free(ctx, &self->histories);
    LIST_FREE(ctx, &self->settled, &self->laps, &self->word);
    memory_free(ctx, self);
}

bool layer_add_ring(ways_context *ctx, layer **top) {
    ring *self = memory_new(ctx, 1, sizeof *self);
    if (!self)
        return false;
    layer *below = self->plain = *top;
    self->base = (layer){read_ring,
                         free_ring,
                         below->classes,
                         below->once,
                         .catch_up = catch_up_ring,
                         .met = {&self->states, &self->histories, below->met[0]}};
    *top = &self->base;
    for (uint32_t from = AUTOMATON_START + 1; from < below->states; from++)
        if (!LIST_PUSH(ctx, &self->laps, (lap){from, from, 0}))
            return false;
    return keep_laps(ctx, self) != NO_ID &&
           intern_add(ctx, &self->states, (uint32_t[]){AUTOMATON_SPENT, FIRST_HISTORY}, 2) != NO_ID &&
           intern_add(ctx, &self->states, (uint32_t[]){AUTOMATON_START, FIRST_HISTORY}, 2) != NO_ID;
}
