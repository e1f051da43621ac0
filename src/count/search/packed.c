#include "count/search/packed.h"

#include <string.h>

/* A batch has about so many words. A stretch of up to the next length is kept within one word. */
enum { BATCH_WORDS = 512, SMALLEST_BATCH = 32, SHORT_STRETCH = 32, OPTIONS_BETWEEN_POLLS = 256 };

/* The options in one word of a state that are still to be tried. */
typedef struct {
    uint64_t bits;
    uint32_t state; /* where its words begin */
    uint32_t word;
} pending;

/* The states of level k have closed at least the first k items. It is filled again only once it is empty. */
typedef struct packed_level {
    uint64_t *states;
    pending *waiting;
    size_t used, count; /* words of the one, and entries of the other */
} packed_level;

static uint32_t lay_out(packed_form *self) {
    const search_form *form = self->form;
    uint64_t left[MOST_OPTIONS / 64];
    uint32_t next = 0;
    memcpy(left, form->start, form->option_words * sizeof *left);
    for (size_t rank = 0; rank < self->ranked->count; rank++) {
        const uint64_t *members = form_members(form, self->ranked->at[rank]);
        uint32_t count = 0;
        for (size_t word = 0; word < form->option_words; word++)
            count += (uint32_t)count_ones(members[word] & left[word]);
        if (count <= SHORT_STRETCH && next % 64 + count > 64)
            next += 64 - next % 64;
        self->starts[rank] = next;
        self->longest = MAX(self->longest, bits_words(next % 64 + count));
        for (size_t word = 0; word < form->option_words; left[word] &= ~members[word], word++)
            for (uint64_t bits = members[word] & left[word]; bits; bits &= bits - 1)
                self->bits[bits_lowest(word, bits)] = next++;
        self->bits[form->options.count + rank] = next++;
    }
    return next;
}

static void mark_stretches(packed_form *self, uint32_t final) {
    bits_add(self->used, final);
    for (size_t rank = 0; rank < self->ranked->count; rank++) {
        uint32_t guard = self->bits[self->form->options.count + rank];
        bits_add(self->used, guard);
        for (uint32_t bit = self->starts[rank]; bit < guard; bit++) {
            bits_add(self->used, bit);
            self->stretches[bit] = bit / 64 < guard / 64 ? UINT64_MAX : (UINT64_C(1) << guard % 64) - 1;
            self->goes_on[bit] = bit / 64 < (guard - 1) / 64;
        }
    }
}

static void pack(const packed_form *self, const uint64_t *state, uint64_t *to) {
    const search_form *form = self->form;
    memcpy(to, self->used, self->words * sizeof *to);
    for (size_t word = 0; word < form->option_words; word++)
        for (uint64_t dead = form->start[word] & ~state[word]; dead; dead &= dead - 1)
            bits_remove(to, self->bits[bits_lowest(word, dead)]);
    for (size_t rank = 0; rank < self->ranked->count; rank++)
        if (!form_is_open(form, state, self->ranked->at[rank]))
            bits_remove(to, self->bits[form->options.count + rank]);
}

bool packed_open(packed_form *self, const search_form *form, const item_order *ranked) {
    ways_context *ctx = form->source.ctx;
    *self = (packed_form){form, ranked, .longest = 1,
                          .starts = memory_new(ctx, ranked->count, sizeof *self->starts),
                          .bits = memory_new(ctx, form->options.count + ranked->count, sizeof *self->bits)};
    if (!self->starts || !self->bits)
        return false;
    uint32_t final = lay_out(self);
    self->words = bits_words(final + 1);
    self->batch = MAX(BATCH_WORDS / self->words, SMALLEST_BATCH);
    self->used = memory_new(ctx, self->words, sizeof *self->used);
    self->stretches = memory_new(ctx, final, sizeof *self->stretches);
    self->goes_on = memory_new(ctx, final, sizeof *self->goes_on);
    self->allowed = memory_new(ctx, final, self->words * sizeof *self->allowed);
    if (!self->used || !self->stretches || !self->goes_on || !self->allowed)
        return false;
    mark_stretches(self, final);
    for (size_t option = 0; option < form->options.count; option++) {
        uint64_t *row = self->allowed + self->bits[option] * self->words;
        pack(self, form_allowed(form, option), row);
        memset(row, 0, self->bits[option] / 64 * sizeof *row); /* a state may hold anything there */
        if (option % OPTIONS_BETWEEN_POLLS == OPTIONS_BETWEEN_POLLS - 1 && !context_poll(ctx, "searching", 0))
            return false;
    }
    return true;
}

void packed_close(packed_form *self) {
    if (self->form)
        MEMORY_FREE_ALL(self->form->source.ctx, self->starts, self->bits, self->used, self->stretches,
                        self->goes_on, self->allowed);
}

#define INLINED static inline __attribute__((always_inline))

/* For a state with no bit before the last stretch: the final bit is alone, or with the guard and options. */
INLINED uint64_t last_outcomes(const uint64_t *state, size_t words) {
    uint64_t count = 0;
    for (size_t word = 0; word < words; word++)
        count += (uint32_t)count_ones(state[word]);
    return count == 1 ? 1 : count - 2;
}

/* Lists the words of a stretch after the one with this bit. */
static pending *list_rest(const packed_form *packed, const uint64_t *states, uint32_t state, uint32_t bit,
                          pending *next) {
    while (packed->goes_on[bit]) {
        bit += 64 - bit % 64;
        *next = (pending){states[state + bit / 64] & packed->stretches[bit], state, bit / 64};
        next += next->bits != 0;
    }
    return next;
}

/* Drops the entries without options, and returns the new end. Four are read before any is written, as some
 * CPUs make each load wait for the addresses of all earlier stores. */
static pending *drop_empty(pending *entry, const pending *end) {
    pending *kept = entry;
    for (; end - entry >= 4; entry += 4) {
        const pending four[] = {entry[0], entry[1], entry[2], entry[3]};
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; k++) {
            *kept = four[k];
            kept += four[k].bits != 0;
        }
    }
    for (; entry < end; entry++) {
        bool empty = !entry->bits;
        *kept = *entry;
        kept += !empty;
    }
    return kept;
}

/* Tries one option of each of the last `count` entries. Only the last `tail` words of the children can have
 * bits; with 0 for that, each entry's own word tells. No address that it writes to depends on an earlier try.
 */
INLINED void make_pass(packed_walker *self, packed_level *from, size_t count, size_t tail) {
    const packed_form *packed = self->packed;
    const size_t words = packed->words, last = packed->starts[packed->ranked->count - 1];
    const uint64_t *allowed = packed->allowed, *stretches = packed->stretches, *states = from->states;
    const bool *goes_on = packed->goes_on;
    packed_level *to = from + 1;
    uint64_t *children = to->states;
    size_t used = to->used;
    pending *entries = from->waiting + from->count - count, *made = to->waiting + to->count,
            *end = made + count;
    for (size_t k = 0; k < count; k++, used += words) {
        pending tried = entries[k];
        size_t low = tail ? words - tail : tried.word, length = tail ? tail : words - low, first = length - 1;
        const uint64_t *row = allowed + bits_lowest(tried.word, tried.bits) * words + low;
        const uint64_t *state = states + tried.state + low;
        uint64_t *child = children + used + low;
        entries[k].bits = tried.bits & (tried.bits - 1);
        child[first] = state[first] & row[first];
#pragma GCC unroll 4
        for (size_t word = first; word > 0; word--) {
            uint64_t both = state[word - 1] & row[word - 1];
            child[word - 1] = both;
            first = both ? word - 1 : first;
        }
        uint64_t bits = state[first] & row[first];
        uint32_t lowest = bits_lowest(low + first, bits);
        if (__builtin_expect(lowest >= last, false)) {
            self->found += last_outcomes(child, length);
            made[k].bits = 0;
            continue;
        }
        made[k] = (pending){bits & stretches[lowest], (uint32_t)used, (uint32_t)(low + first)};
        if (__builtin_expect(goes_on[lowest], false))
            end = list_rest(packed, children, (uint32_t)used, lowest, end);
    }
    from->count = (size_t)(drop_empty(entries, entries + count) - from->waiting);
    to->count = (size_t)(drop_empty(made, end) - to->waiting);
    to->used = used;
}

/* Short states get loops of a fixed length. */
__attribute__((noinline)) static void expand(packed_walker *self, size_t count) {
    packed_level *from = self->levels + self->depth;
    size_t tail = self->packed->words - self->packed->starts[self->depth + 1] / 64;
    if (tail == 1)
        make_pass(self, from, count, 1);
    else if (tail == 2)
        make_pass(self, from, count, 2);
    else if (tail == 3)
        make_pass(self, from, count, 3);
    else if (tail == 4)
        make_pass(self, from, count, 4);
    else
        make_pass(self, from, count, 0);
}

static bool is_full(const packed_form *packed, const packed_level *level) {
    return level->count >= packed->batch ||
           (level->count && level->used >= 2 * packed->batch * packed->words);
}

/* It is not full before a pass, which adds at most a batch of states. */
static bool make_level(const packed_form *packed, packed_level *level) {
    ways_context *ctx = packed->form->source.ctx;
    if (!level->states) {
        level->states = memory_new(ctx, 3 * packed->batch, packed->words * sizeof *level->states);
        level->waiting = memory_new(ctx, packed->batch * (packed->longest + 1), sizeof *level->waiting);
    }
    level->used = level->count ? level->used : 0;
    return level->states && level->waiting;
}

bool packed_start(packed_walker *self, const uint64_t *state) {
    const packed_form *packed = self->packed;
    size_t items = packed->ranked->count, rank = 0;
    while (rank + 1 < items && !form_is_open(packed->form, state, packed->ranked->at[rank]))
        rank++;
    if (!self->levels)
        self->levels = memory_new(packed->form->source.ctx, items + 1, sizeof *self->levels);
    if (!self->levels || !make_level(packed, self->levels + rank))
        return false;
    packed_level *level = self->levels + rank;
    uint32_t bit = packed->starts[rank];
    pack(packed, state, level->states);
    self->depth = self->shallowest = rank;
    if (rank + 1 == items) {
        self->found += last_outcomes(level->states, packed->words);
        return true;
    }
    *level->waiting = (pending){level->states[bit / 64] & packed->stretches[bit], 0, bit / 64};
    pending *end = list_rest(packed, level->states, 0, bit, level->waiting + (level->waiting->bits != 0));
    level->count = (size_t)(end - level->waiting);
    return true;
}

/* The deepest level that is full goes first. */
bool packed_advance(packed_walker *self, size_t *steps) {
    size_t batch = self->packed->batch;
    while (*steps && !packed_is_done(self)) {
        packed_level *level = self->levels + self->depth;
        size_t count = MIN(level->count, batch);
        if (count) {
            if (!make_level(self->packed, level + 1))
                return false;
            expand(self, count);
            *steps -= MIN(*steps, count);
        }
        if (is_full(self->packed, level + 1))
            self->depth++;
        else if (!level->count && self->depth > self->shallowest)
            self->depth--;
        else if (!level->count)
            self->shallowest = ++self->depth;
    }
    return true;
}

void packed_walker_close(packed_walker *self) {
    if (!self->levels)
        return;
    ways_context *ctx = self->packed->form->source.ctx;
    for (size_t k = 0; k <= self->packed->ranked->count; k++)
        MEMORY_FREE_ALL(ctx, self->levels[k].states, self->levels[k].waiting);
    memory_free(ctx, self->levels);
}
