/* A state's successors. A step depends only on the fields that it touches, so its answer for those bits is
 * remembered, and a successor is then the untouched bits joined with a remembered change. */
#include "compile/machine/parts.h"
#include "compile/states.h"

#include <string.h>

/* A step stops adding to its memory once it has missed so often, and more often than it has hit. */
enum { FREE_MISSES = 1 << 12 };

enum { MOST_RECALLED_WORDS = 8 };

typedef struct {
    size_t count, words;
    machine_move *moves;
    uint64_t *changes; /* the touched fields after each move */
} expansion;

typedef struct {
    uint64_t *mask;   /* of the touched fields and the fault */
    size_t mask_bits; /* how many bits states had when it was made */
    bool partial;     /* states have other bits too, so that its expansions are worth remembering */
    bool masks_all;   /* and not only the usual fields */
    size_t hits, misses, unusual; /* of its remembered expansions */
    state_set keys;               /* the bits under the mask that those are for */
    LIST(expansion) expansions;
} step_cache;

struct expander {
    LIST(step_cache) steps;
    arena pool;
    LIST(uint64_t) state, states;
};

expander *expander_new(ways_context *ctx) {
    return memory_new(ctx, 1, sizeof(expander));
}

void expander_free(ways_context *ctx, expander *self) {
    if (!self)
        return;
    for (size_t k = 0; k < self->steps.room; k++) {
        state_set_free(ctx, &self->steps.at[k].keys);
        LIST_FREE(ctx, &self->steps.at[k].expansions);
    }
    arena_free(ctx, &self->pool);
    MEMORY_FREE_ALL(ctx, self->steps.at, self->state.at, self->states.at, self);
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
    const uint32_t *masked = kind->masks_all ? touches->touched : touches->usual;
    for (size_t k = 0; k < (kind->masks_all ? touches->touched_count : touches->usual_count); k++) {
        machine_field_mask(self, masked[k], kind->mask);
        own_bits += self->fields.at[masked[k]].bits.count;
    }
    kind->partial = own_bits < self->fields.bit_count;
    return true;
}

static inline __attribute__((always_inline)) void join_changes(const expansion *found, const uint64_t *mask,
                                                               const uint64_t *state, size_t words,
                                                               uint64_t *out) {
    for (size_t n = 0; n < found->count; n++)
        for (size_t k = 0; k < words; k++)
            *out++ = (state[k] & ~mask[k]) | (k < found->words ? found->changes[n * found->words + k] : 0);
}

/* Gives whole successors. */
static bool derive(machine *self, uint32_t step, packed_state state, successors *next, bool *unusual) {
    derived_moves derived;
    if (!derive_moves(self->deriver, step, state, &derived))
        return false;
    size_t count = derived.count, width = fields_words(&self->fields);
    if (!LIST_RESERVE(self->rules.ctx, &self->expander->states, count * width))
        return false;
    const field_change *change = derived.changes;
    for (size_t n = 0; n < count; n++, change++) {
        uint64_t *bits = self->expander->states.at + n * width;
        for (size_t k = 0; k < width; k++)
            bits[k] = k < state.words ? state.at[k] : 0;
        for (; change->field != NO_ID; change++)
            field_write(&self->fields.at[change->field], change->code, bits);
    }
    *next = (successors){count, width, derived.moves, self->expander->states.at};
    *unusual = derived.unusual;
    return true;
}

/* It keeps each successor without the bits that the step has left alone. */
static bool remember(machine *self, step_cache *kind, packed_state state, const uint64_t *key,
                     successors next) {
    ways_context *ctx = self->rules.ctx;
    arena *pool = &self->expander->pool;
    expansion kept = {next.count, next.words,
                      arena_copy(ctx, pool, next.moves, next.count, sizeof *next.moves),
                      arena_copy(ctx, pool, next.states, next.count * next.words, sizeof *next.states)};
    for (size_t n = 0; kept.changes && n < next.count; n++)
        for (size_t k = 0; k < state.words; k++)
            kept.changes[n * next.words + k] ^= state.at[k] & ~kind->mask[k];
    return context_ok(ctx) && LIST_PUSH(ctx, &kind->expansions, kept) &&
           state_set_add(ctx, &kind->keys, key, state.words) != NO_ID;
}

/* A step that often needs more than its usual fields starts its memory again, with them all. */
static void note_unusual(ways_context *ctx, step_cache *kind) {
    if (++kind->unusual < FREE_MISSES + kind->hits / 4)
        return;
    state_set_free(ctx, &kind->keys);
    LIST_FREE(ctx, &kind->expansions);
    *kind = (step_cache){.masks_all = true};
}

/* The state has all the machine's words, and `key` has room for as many. */
static bool recall(machine *self, uint32_t step, packed_state state, uint64_t *key, successors *next) {
    step_cache *kind = &self->expander->steps.at[step];
    ways_context *ctx = self->rules.ctx;
    size_t words = state.words;
    bool unusual;
    if (!kind->partial)
        return derive(self, step, state, next, &unusual);
    if (kind->keys.words != words && !state_set_reserve(ctx, &kind->keys, 0, words))
        return false;
    for (size_t k = 0; k < words; k++)
        key[k] = state.at[k] & kind->mask[k];
    uint32_t id = state_set_find(&kind->keys, key, words);
    if (id != NO_ID) {
        const expansion *found = &kind->expansions.at[id];
        kind->hits++;
        if (!LIST_RESERVE(ctx, &self->expander->states, found->count * words))
            return false;
        join_changes(found, kind->mask, state.at, words, self->expander->states.at);
        *next = (successors){found->count, words, found->moves, self->expander->states.at};
        return true;
    }
    if (!derive(self, step, state, next, &unusual))
        return false;
    if (!unusual || kind->masks_all)
        return ++kind->misses >= FREE_MISSES + kind->hits || remember(self, kind, state, key, *next);
    note_unusual(ctx, kind);
    return true;
}

bool machine_expand(machine *self, uint32_t step, const uint64_t *state, size_t words, successors *next) {
    size_t width = fields_words(&self->fields);
    if (!LIST_RESERVE(self->rules.ctx, &self->expander->steps, (size_t)step + 1) ||
        !refresh_mask(self, &self->expander->steps.at[step], &self->steps.kinds.at[step]) ||
        !LIST_RESERVE(self->rules.ctx, &self->expander->state, 2 * width))
        return false;
    uint64_t *copy = self->expander->state.at; /* the state may be one of the last call's successors */
    for (size_t k = 0; k < width; k++)
        copy[k] = k < words ? state[k] : 0;
    return recall(self, step, (packed_state){copy, width}, copy + width, next);
}

static inline __attribute__((always_inline)) size_t recall_many(const step_cache *kind,
                                                                const uint64_t *states, size_t words,
                                                                size_t first, size_t end,
                                                                open_transitions *out) {
    const state_set keys = kind->keys;
    uint64_t mask[MOST_RECALLED_WORDS], key[MOST_RECALLED_WORDS];
    memcpy(mask, kind->mask, words * sizeof *mask);
    size_t count = out->count;
    for (; first < end; first++) {
        const uint64_t *state = states + first * words;
        for (size_t k = 0; k < words; k++)
            key[k] = state[k] & mask[k];
        uint32_t id = state_set_find(&keys, key, words);
        if (id == NO_ID || count + kind->expansions.at[id].count > out->room)
            break;
        const expansion found = kind->expansions.at[id];
        join_changes(&found, mask, state, words, out->states + count * words);
        for (size_t n = 0; n < found.count; n++)
            out->at[count++] = (transition){(uint32_t)first, 0, found.moves[n].times, found.moves[n].gain};
    }
    out->count = count;
    return first;
}

size_t machine_recall(machine *self, uint32_t step, const uint64_t *states, size_t first, size_t end,
                      open_transitions *out) {
    size_t words = fields_words(&self->fields);
    step_cache *kind = step < self->expander->steps.room ? &self->expander->steps.at[step] : NULL;
    if (!kind || !kind->partial || kind->mask_bits != self->fields.bit_count || kind->keys.words != words ||
        words > MOST_RECALLED_WORDS)
        return first;
    size_t next = words == 1   ? recall_many(kind, states, 1, first, end, out)
                  : words == 2 ? recall_many(kind, states, 2, first, end, out)
                               : recall_many(kind, states, words, first, end, out);
    kind->hits += next - first;
    return next;
}

bool machine_can_factor(const machine *self) {
    return self->rules.question->model->family == FAMILY_SEQUENCE && !self->steps.touches_all &&
           !self->steps.alike.leaders.count;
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
