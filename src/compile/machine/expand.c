/* A state's successors. A step depends only on the fields that it touches, so its answer for those bits is
 * remembered, and a successor is then the untouched bits joined with a remembered change. */
#include "compile/machine/parts.h"

#include <string.h>

/* A step stops adding to its memory once it has missed so often, and more often than it has hit. */
enum { FREE_MISSES = 1 << 12 };

typedef struct {
    size_t count, words;
    machine_move *moves;
    uint64_t *changes; /* the touched fields after each move */
} expansion;

typedef struct {
    uint64_t *mask;      /* of the touched fields and the fault */
    size_t mask_bits;    /* how many bits states had when it was made */
    bool partial;        /* states have other bits too, so that its expansions are worth remembering */
    size_t hits, misses; /* of its remembered expansions */
} step_cache;

struct expander {
    LIST(step_cache) steps;
    intern_table keys;
    LIST(expansion) expansions;
    arena pool;
    word_list key;
    LIST(uint64_t) state, changes, states;
};

expander *expander_new(ways_context *ctx) {
    return memory_new(ctx, 1, sizeof(expander));
}

void expander_free(ways_context *ctx, expander *self) {
    if (!self)
        return;
    intern_free(ctx, &self->keys);
    arena_free(ctx, &self->pool);
    MEMORY_FREE_ALL(ctx, self->steps.at, self->expansions.at, self->key.at, self->state.at, self->changes.at,
                    self->states.at, self);
}

static bool refresh_mask(machine *self, step_cache *kind, const step_kind *touches) {
    size_t words = fields_words(&self->fields);
    if (kind->mask && kind->mask_bits == self->fields.bit_count)
        return true;
    if (!kind->mask || MAX((kind->mask_bits + 63) / 64, 1) < words)
        kind->mask = arena_new(self->rules.ctx, &self->expander->pool, words, sizeof *kind->mask);
    if (!kind->mask)
        return false;
    kind->mask_bits = self->fields.bit_count;
    size_t own_bits = self->fields.at[0].bits.count;
    machine_field_mask(self, 0, kind->mask);
    for (size_t k = 0; k < touches->touched_count; k++) {
        machine_field_mask(self, touches->touched[k], kind->mask);
        own_bits += self->fields.at[touches->touched[k]].bits.count;
    }
    kind->partial = own_bits < self->fields.bit_count;
    return true;
}

static bool derive(machine *self, uint32_t step, const uint64_t *state, size_t words, expansion *found) {
    derived_moves derived;
    if (!derive_moves(self->deriver, step, (packed_state){state, words}, &derived))
        return false;
    const uint64_t *mask = self->expander->steps.at[step].mask;
    size_t count = derived.count, width = fields_words(&self->fields);
    if (!LIST_RESERVE(self->rules.ctx, &self->expander->changes, count * width))
        return false;
    const field_change *change = derived.changes;
    for (size_t n = 0; n < count; n++, change++) {
        uint64_t *bits = self->expander->changes.at + n * width;
        for (size_t k = 0; k < width; k++)
            bits[k] = k < words ? state[k] & mask[k] : 0;
        for (; change->field != NO_ID; change++)
            field_write(&self->fields.at[change->field], change->code, bits);
    }
    *found = (expansion){count, width, derived.moves, self->expander->changes.at};
    return true;
}

static bool remember(machine *self, size_t key_words, expansion found) {
    found.moves =
        arena_copy(self->rules.ctx, &self->expander->pool, found.moves, found.count, sizeof *found.moves);
    found.changes = arena_copy(self->rules.ctx, &self->expander->pool, found.changes,
                               found.count * found.words, sizeof *found.changes);
    return context_ok(self->rules.ctx) && LIST_PUSH(self->rules.ctx, &self->expander->expansions, found) &&
           intern_add(self->rules.ctx, &self->expander->keys, self->expander->key.at, key_words) != NO_ID;
}

static bool recall(machine *self, uint32_t step, const uint64_t *state, size_t words, expansion *found) {
    step_cache *kind = &self->expander->steps.at[step];
    if (!kind->partial)
        return derive(self, step, state, words, found);
    if (!LIST_RESERVE(self->rules.ctx, &self->expander->key, 1 + 2 * words))
        return false;
    uint32_t *key = self->expander->key.at;
    size_t length = 1;
    key[0] = step;
    for (size_t k = 0; k < words; k++) {
        uint64_t own = state[k] & kind->mask[k];
        memcpy(key + 1 + 2 * k, &own, sizeof own);
        length = own ? 3 + 2 * k : length;
    }
    uint32_t id = intern_find(&self->expander->keys, key, length);
    if (id != NO_ID) {
        kind->hits++;
        *found = self->expander->expansions.at[id];
        return true;
    }
    bool worthwhile = ++kind->misses < FREE_MISSES + kind->hits;
    return derive(self, step, state, words, found) && (!worthwhile || remember(self, length, *found));
}

bool machine_expand(machine *self, uint32_t step, const uint64_t *state, size_t words, successors *next) {
    if (!LIST_RESERVE(self->rules.ctx, &self->expander->steps, (size_t)step + 1))
        return false;
    step_cache *kind = &self->expander->steps.at[step];
    expansion found;
    words = MIN(words, fields_words(&self->fields));
    if (!refresh_mask(self, kind, &self->steps.kinds.at[step]) ||
        !LIST_RESERVE(self->rules.ctx, &self->expander->state, words))
        return false;
    for (size_t k = 0; k < words; k++) /* the state may be one of the last call's successors */
        self->expander->state.at[k] = state[k];
    state = self->expander->state.at;
    if (!recall(self, step, state, words, &found))
        return false;
    size_t width = fields_words(&self->fields);
    if (!LIST_RESERVE(self->rules.ctx, &self->expander->states, found.count * width))
        return false;
    uint64_t *out = self->expander->states.at;
    for (size_t n = 0; n < found.count; n++)
        for (size_t k = 0; k < width; k++)
            *out++ = (k < words ? state[k] & ~kind->mask[k] : 0) |
                     (k < found.words ? found.changes[n * found.words + k] : 0);
    *next = (successors){found.count, width, found.moves, self->expander->states.at};
    return true;
}

bool machine_can_factor(const machine *self) {
    return self->rules.question->model->family == FAMILY_SEQUENCE && !self->steps.touches_all && !self->steps.alike.leaders.count;
}

static bool push_bounds(const terms *store, uint32_t set, word_list *ends) {
    uint32_t carry = 0;
    for (uint32_t k = 0; k < store->set_words; k++) {
        uint32_t word = intern_words(&store->sets, set)[k];
        for (uint32_t changes = word ^ (word << 1 | carry); changes; changes &= changes - 1)
            if (!LIST_PUSH(store->ctx, ends, 32 * k + (uint32_t)__builtin_ctz(changes)))
                return false;
        carry = word >> 31;
    }
    return true;
}

bool machine_factor(machine *self, const uint64_t *state, size_t words, word_list *ends, successors *rest) {
    terms *store = &self->rules.store;
    size_t index = cells_field(0), base = term_base(store);
    term whole = field_term(&self->fields.at[index], (packed_state){state, words});
    term_node all = term_conjuncts(store, &whole);
    uint32_t allowed = store->all_symbols;
    for (size_t k = 0; k < all.count; k++) {
        term_node part = term_open(store, all.operands[k]);
        if (part.kind == TERM_IN && term_open(store, part.operands[0]).b == 0)
            allowed = (uint32_t)part.a;
        else
            term_push(store, all.operands[k]);
    }
    uint32_t code = field_code(&self->fields, index, term_join(store, TERM_ALL, base));
    size_t width = fields_words(&self->fields);
    if (!context_ok(self->rules.ctx) || !LIST_RESERVE(self->rules.ctx, &self->expander->states, width))
        return false;
    for (size_t k = 0; k < width; k++)
        self->expander->states.at[k] = k < words ? state[k] : 0;
    field_write(&self->fields.at[index], code, self->expander->states.at);
    *rest = (successors){1, width, NULL, self->expander->states.at};
    return push_bounds(store, allowed, ends);
}
