#include "count/search/packed.h"

#include <assert.h>
#include <string.h>

enum { BATCH = 64, OPTIONS_BETWEEN_POLLS = 256 };

/* Each state has the place of its lowest bit in a word before it. */
typedef struct packed_level {
    uint64_t *states;
    size_t count;
} packed_level;

static uint32_t lay_out(packed_form *self) {
    const search_form *form = self->form;
    uint32_t next = 0;
    memset(self->bits, 0xFF, form->options.count * sizeof *self->bits);
    for (size_t rank = 0; rank < self->ranked->count; rank++) {
        const uint64_t *members = form_members(form, self->ranked->at[rank]);
        self->last = next;
        for (size_t word = 0; word < form->option_words; word++)
            for (uint64_t bits = members[word]; bits; bits &= bits - 1)
                if (self->bits[bits_lowest(word, bits)] == NO_ID)
                    self->bits[bits_lowest(word, bits)] = next++;
        self->longest = MAX(self->longest, next - self->last);
        for (uint32_t bit = self->last; bit <= next; bit++)
            self->guards[bit] = next;
        self->bits[form->options.count + rank] = next++;
    }
    return next;
}

static void pack(const packed_form *self, const uint64_t *state, uint64_t *to) {
    const search_form *form = self->form;
    size_t options = form->options.count;
    memset(to, 0, self->words * sizeof *to);
    bits_fill(to, options + self->ranked->count + 1);
    for (size_t word = 0; word < form->option_words; word++)
        for (uint64_t dead = form->start[word] & ~state[word]; dead; dead &= dead - 1)
            bits_remove(to, self->bits[bits_lowest(word, dead)]);
    for (size_t rank = 0; rank < self->ranked->count; rank++)
        if (!form_is_open(form, state, self->ranked->at[rank]))
            bits_remove(to, self->bits[options + rank]);
}

bool packed_open(packed_form *self, const search_form *form, const item_order *ranked) {
    ways_context *ctx = form->source.ctx;
    size_t count = form->options.count + ranked->count, words = bits_words(count + 1);
    *self = (packed_form){form,
                          ranked,
                          words,
                          .bits = memory_new(ctx, count, sizeof *self->bits),
                          .guards = memory_new(ctx, count, sizeof *self->guards),
                          .allowed = memory_new(ctx, count, words * sizeof *self->allowed)};
    if (!self->bits || !self->guards || !self->allowed)
        return false;
    uint32_t laid = lay_out(self);
    assert(laid == count);
    for (size_t option = 0; option < form->options.count; option++) {
        pack(self, form_allowed(form, option), self->allowed + self->bits[option] * words);
        if (option % OPTIONS_BETWEEN_POLLS == OPTIONS_BETWEEN_POLLS - 1 && !context_poll(ctx, "searching", 0))
            return false;
    }
    return true;
}

void packed_close(packed_form *self) {
    if (self->form)
        MEMORY_FREE_ALL(self->form->source.ctx, self->bits, self->guards, self->allowed);
}

/* For a state whose bits lie past the beginning of the last stretch: the final bit, alone or with the guard.
 */
static inline uint64_t last_outcomes(const uint64_t *state, size_t first, size_t words) {
    uint64_t count = 0;
    for (size_t word = first; word < words; word++)
        count += bits_in_word(state[word]);
    return count == 1 ? 1 : count - 2;
}

/* Goes on until `from` is empty or `to` has a batch. Returns how many options it has tried. */
static size_t expand(packed_walker *self, packed_level *from, packed_level *to) {
    const size_t words = self->packed->words, stride = words + 1, last = self->packed->last;
    const uint32_t *guards = self->packed->guards;
    const uint64_t *allowed = self->packed->allowed;
    const uint64_t *state = from->states + from->count * stride + 1, *bottom = from->states + 1;
    uint64_t *child = to->states + to->count * stride + 1, *full = to->states + BATCH * stride + 1, found = 0;
    size_t steps = 0;
    for (size_t left = BATCH * 4; left && state > bottom && child < full; left--) {
        state -= stride;
        size_t guard = guards[state[-1]], guard_word = guard / 64;
        for (size_t word = state[-1] / 64; word <= guard_word; word++) {
            uint64_t bits = state[word] & (word < guard_word ? UINT64_MAX : (UINT64_C(1) << guard % 64) - 1);
            for (; bits; bits &= bits - 1, steps++) {
                const uint64_t *row = allowed + bits_lowest(word, bits) * words;
                size_t first = words - 1;
                child[first] = state[first] & row[first];
                for (size_t k = first; k-- > guard_word;) {
                    uint64_t kept = state[k] & row[k];
                    child[k] = kept;
                    first = kept ? k : first;
                }
                size_t lowest = bits_lowest(first, state[first] & row[first]);
                if (lowest >= last) {
                    found += last_outcomes(child, guard_word, words);
                    continue;
                }
                child[-1] = lowest;
                child += stride & -(size_t)(guards[lowest] != lowest);
            }
        }
    }
    from->count = (size_t)(state - bottom) / stride;
    to->count = (size_t)(child - to->states) / stride;
    self->found += found;
    return steps;
}

static bool make_level(const packed_form *packed, packed_level *level) {
    if (!level->states)
        level->states = memory_new(packed->form->source.ctx, BATCH + packed->longest + 1,
                                   (packed->words + 1) * sizeof *level->states);
    return level->states;
}

bool packed_start(packed_walker *self, const uint64_t *state) {
    const packed_form *packed = self->packed;
    if (!self->levels)
        self->levels = memory_new(packed->form->source.ctx, packed->ranked->count + 1, sizeof *self->levels);
    if (!self->levels || !make_level(packed, self->levels))
        return false;
    uint64_t *root = self->levels->states + 1;
    size_t first = 0;
    pack(packed, state, root);
    while (!root[first])
        first++;
    uint32_t lowest = bits_lowest(first, root[first]);
    root[-1] = lowest;
    self->depth = self->shallowest = 0;
    self->levels->count = lowest < packed->last && packed->guards[lowest] != lowest;
    self->found += lowest < packed->last ? 0 : last_outcomes(root, first, packed->words);
    return true;
}

/* The deepest level with a whole batch goes first, so no level holds much more than that. */
bool packed_advance(packed_walker *self, size_t *steps) {
    while (*steps && !packed_is_done(self)) {
        packed_level *level = self->levels + self->depth;
        if (level->count) {
            if (!make_level(self->packed, level + 1))
                return false;
            size_t made = expand(self, level, level + 1);
            *steps -= MIN(*steps, made);
        }
        if (level[1].count >= BATCH)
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
        memory_free(ctx, self->levels[k].states);
    memory_free(ctx, self->levels);
}
