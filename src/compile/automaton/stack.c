/* Stacks the layers: subsets of an NFA, a minimal table if that is small, and for a ring the same again. */
#include "compile/automaton/layer.h"

#include <math.h>

/* Listing a table of this size takes about a millisecond, so little is lost if it turns out too large. */
enum { SMALL_STATES = 1 << 10, SMALL_STEPS = 1 << 14 };

/* A ring without a table remembers all that it reads. That is the better way only if it reads few words. */
enum { RING_STATES = 1 << 16, RING_STEPS = 1 << 22, FEW_WORDS = 1 << 22 };

struct automaton {
    nfa made; /* empty for a window */
    layer *top;
};

static bool close_ring(ways_context *ctx, bool few_words, layer **top) {
    bool ok = layer_tabulate(ctx, top, few_words ? SMALL_STATES : RING_STATES, RING_STEPS);
    bool is_small = (*top)->states && (*top)->states <= SMALL_STATES;
    return ok && layer_add_ring(ctx, top) &&
           (!is_small || layer_tabulate(ctx, top, SMALL_STATES, SMALL_STEPS));
}

static bool stack_layers(ways_context *ctx, nfa *made, const problem *question, layer **top) {
    if (!layer_add_subsets(ctx, made, top))
        return false;
    if (!question->model->wrap_rows)
        return layer_tabulate(ctx, top, SMALL_STATES, SMALL_STEPS);
    return close_ring(ctx, pow((*top)->classes, (double)question->rows) <= FEW_WORDS, top);
}

automaton *automaton_new(ways_context *ctx, const problem *question, const lowered *node,
                         const int64_t *loops) {
    automaton *reader = memory_new(ctx, 1, sizeof *reader);
    if (reader && nfa_build(ctx, &reader->made, question, node, loops) &&
        stack_layers(ctx, &reader->made, question, &reader->top))
        return reader;
    automaton_free(ctx, reader);
    return NULL;
}

automaton *automaton_of_window(ways_context *ctx, window_bound bound, const uint32_t *weights,
                               uint32_t symbols) {
    automaton *reader = memory_new(ctx, 1, sizeof *reader);
    if (reader && layer_add_window(ctx, bound, weights, symbols, &reader->top) &&
        (!bound.wraps || close_ring(ctx, false, &reader->top)))
        return reader;
    automaton_free(ctx, reader);
    return NULL;
}

void automaton_free(ways_context *ctx, automaton *reader) {
    if (!reader)
        return;
    if (reader->top)
        reader->top->free(ctx, reader->top);
    nfa_free(ctx, &reader->made);
    memory_free(ctx, reader);
}

uint32_t automaton_class_of(const automaton *reader, uint32_t symbol) {
    return reader->made.bounds.count ? nfa_class_of(&reader->made, symbol) : symbol;
}

bool automaton_read(ways_context *ctx, automaton *reader, uint32_t state, uint32_t symbol, bool last,
                    automaton_step *step) {
    return reader->top->read(ctx, reader->top, state, automaton_class_of(reader, symbol), last, step);
}

/* The tables name nodes of the NFA and classes of symbols, so the hash takes in how those are numbered. */
uint64_t automaton_fingerprint(const automaton *reader, uint64_t hash) {
    const nfa *made = &reader->made;
    if (reader->top->states)
        return hash;
    for (size_t k = 0; k < made->nodes.count; k++) {
        const nfa_node *node = &made->nodes.at[k];
        hash = hash_mix(hash + node->kind, (uint64_t)node->next << 32 | node->other);
    }
    for (size_t k = 0; k < made->bounds.count; k++)
        hash = hash_mix(hash + 1, made->bounds.at[k]);
    for (intern_table *const *table = reader->top->met; *table; table++)
        hash = hash_mix(hash + 1, intern_count(*table));
    return hash;
}

size_t automaton_archive_size(const automaton *reader) {
    size_t words = 0;
    for (intern_table *const *table = reader->top->met; *table; table++)
        for (uint32_t id = 0; id < intern_count(*table); id++)
            words += intern_length(*table, id) + 2;
    return words * sizeof(uint32_t);
}

bool automaton_archive_write(ways_context *ctx, const automaton *reader, word_list *out) {
    bool ok = true;
    for (intern_table *const *table = reader->top->met; ok && *table; table++) {
        uint32_t count = (uint32_t)intern_count(*table);
        ok = record_write(ctx, out, &count, sizeof count);
        for (uint32_t id = 0; ok && id < count; id++)
            ok = record_write(ctx, out, intern_words(*table, id),
                              intern_length(*table, id) * sizeof(uint32_t));
    }
    return ok;
}

bool automaton_archive_read(ways_context *ctx, automaton *reader, record *rest) {
    bool ok = true;
    for (intern_table **table = reader->top->met; ok && *table; table++) {
        uint32_t count = 0;
        record key;
        ok = record_copy(rest, &count, sizeof count);
        for (uint32_t id = 0; ok && id < count; id++)
            ok = record_read(rest, &key) && intern_add(ctx, *table, key.at, key.count) == id;
    }
    return ok && (reader->top->states || reader->top->catch_up(ctx, reader->top));
}
