/* A state's successors. A step depends only on the fields that it touches, so its answer for those bits is
 * remembered, and a successor is then the untouched bits joined with a remembered change. */
#include "compile/ground/grounding.h"

#include <string.h>

/* A step stops adding to its memory once it has missed so often, and more often than it has hit. */
enum { PATIENCE = 1 << 12 };

static bool refresh_mask(machine *rules, step_kind *kind) {
    size_t words = machine_words(rules);
    if (kind->mask && kind->mask_bits == rules->bit_count)
        return true;
    if (!kind->mask || MAX((kind->mask_bits + 63) / 64, 1) < words)
        kind->mask = arena_new(rules->ctx, &rules->pool, words, sizeof *kind->mask);
    if (!kind->mask)
        return false;
    kind->mask_bits = rules->bit_count;
    size_t own_bits = rules->fields.at[0].bits.count;
    machine_field_mask(rules, 0, kind->mask);
    for (size_t k = 0; k < kind->touched_count; k++) {
        machine_field_mask(rules, kind->touched[k], kind->mask);
        own_bits += rules->fields.at[kind->touched[k]].bits.count;
    }
    kind->partial = own_bits < rules->bit_count;
    return true;
}

static bool derive(machine *rules, uint32_t step, const uint64_t *state, size_t words, expansion *found) {
    if (!choices_derive(rules, step, state, words))
        return false;
    const uint64_t *mask = rules->kinds.at[step].mask;
    size_t count = rules->moves.count, width = machine_words(rules);
    if (!LIST_RESERVE(rules->ctx, &rules->changes, count * width))
        return false;
    const field_change *change = rules->kept.at;
    for (size_t n = 0; n < count; n++, change++) {
        uint64_t *bits = rules->changes.at + n * width;
        for (size_t k = 0; k < width; k++)
            bits[k] = k < words ? state[k] & mask[k] : 0;
        for (; change->field != NO_ID; change++)
            field_write(&rules->fields.at[change->field], change->code, bits);
    }
    *found = (expansion){count, width, rules->moves.at, rules->changes.at};
    return true;
}

static bool remember(machine *rules, size_t key_words, expansion found) {
    found.moves = arena_copy(rules->ctx, &rules->pool, found.moves, found.count, sizeof *found.moves);
    found.changes =
        arena_copy(rules->ctx, &rules->pool, found.changes, found.count * found.words, sizeof *found.changes);
    return context_ok(rules->ctx) && LIST_PUSH(rules->ctx, &rules->expansions, found) &&
           intern_add(rules->ctx, &rules->expanded, rules->memo_key.at, key_words) != NO_ID;
}

static bool recall(machine *rules, uint32_t step, const uint64_t *state, size_t words, expansion *found) {
    step_kind *kind = &rules->kinds.at[step];
    if (!kind->partial)
        return derive(rules, step, state, words, found);
    if (!LIST_RESERVE(rules->ctx, &rules->memo_key, 1 + 2 * words))
        return false;
    uint32_t *key = rules->memo_key.at;
    size_t length = 1;
    key[0] = step;
    for (size_t k = 0; k < words; k++) {
        uint64_t own = state[k] & kind->mask[k];
        memcpy(key + 1 + 2 * k, &own, sizeof own);
        length = own ? 3 + 2 * k : length;
    }
    uint32_t id = intern_find(&rules->expanded, key, length);
    if (id != NO_ID) {
        kind->hits++;
        *found = rules->expansions.at[id];
        return true;
    }
    bool worthwhile = ++kind->misses < PATIENCE + kind->hits;
    return derive(rules, step, state, words, found) && (!worthwhile || remember(rules, length, *found));
}

bool machine_expand(machine *rules, uint32_t step, const uint64_t *state, size_t words, successors *next) {
    step_kind *kind = &rules->kinds.at[step];
    expansion found;
    words = MIN(words, machine_words(rules));
    if (!refresh_mask(rules, kind) || !LIST_RESERVE(rules->ctx, &rules->state, words))
        return false;
    for (size_t k = 0; k < words; k++) /* the state may be one of the last call's successors */
        rules->state.at[k] = state[k];
    state = rules->state.at;
    if (!recall(rules, step, state, words, &found))
        return false;
    size_t width = machine_words(rules);
    if (!LIST_RESERVE(rules->ctx, &rules->states, found.count * width))
        return false;
    uint64_t *out = rules->states.at;
    for (size_t n = 0; n < found.count; n++)
        for (size_t k = 0; k < width; k++)
            *out++ = (k < words ? state[k] & ~kind->mask[k] : 0) |
                     (k < found.words ? found.changes[n * found.words + k] : 0);
    *next = (successors){found.count, width, found.moves, rules->states.at};
    return true;
}

bool machine_can_factor(const machine *rules) {
    return rules->question->model->family == FAMILY_SEQUENCE && !rules->nameless;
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

bool machine_factor(machine *rules, const uint64_t *state, size_t words, word_list *ends, successors *rest) {
    terms *store = &rules->store;
    size_t index = cells_field(0), base = term_base(store);
    term whole = machine_field_term(rules, index, machine_field_value(rules, state, words, index));
    term_node all = term_conjuncts(store, &whole);
    uint32_t allowed = store->all_symbols;
    for (size_t k = 0; k < all.count; k++) {
        term_node part = term_open(store, all.operands[k]);
        if (part.kind == TERM_IN && term_open(store, part.operands[0]).b == 0)
            allowed = (uint32_t)part.a;
        else
            term_push(store, all.operands[k]);
    }
    uint32_t code = field_code(rules, index, term_join(store, TERM_ALL, base));
    size_t width = machine_words(rules);
    if (!context_ok(rules->ctx) || !LIST_RESERVE(rules->ctx, &rules->states, width))
        return false;
    for (size_t k = 0; k < width; k++)
        rules->states.at[k] = k < words ? state[k] : 0;
    field_write(&rules->fields.at[index], code, rules->states.at);
    *rest = (successors){1, width, NULL, rules->states.at};
    return push_bounds(store, allowed, ends);
}
