/* Stacks the layers: subsets of an NFA, a minimal table if that is small, and for a ring the same again. */
#include "compile/automaton/layer.h"

#include <math.h>

/* Listing a table of this size takes about a millisecond, so little is lost if it turns out too large. */
enum { SMALL_STATES = 1 << 10, SMALL_STEPS = 1 << 14 };

/* A ring without a table remembers all that it reads. That is the better way only if it reads few words. */
enum { RING_STATES = 1 << 16, RING_STEPS = 1 << 22, FEW_WORDS = 1 << 22 };

struct automaton {
    nfa made;
    layer *top;
};

static layer *stack_layers(ways_context *ctx, nfa *made, const problem *question) {
    layer *plain = layer_of_subsets(ctx, made);
    if (!plain || !question->model->wrap_rows)
        return layer_tabulated(ctx, plain, SMALL_STATES, SMALL_STEPS);
    bool few_words = pow(plain->classes, (double)question->rows) <= FEW_WORDS;
    plain = layer_tabulated(ctx, plain, few_words ? SMALL_STATES : RING_STATES, RING_STEPS);
    bool is_small = plain && plain->states && plain->states <= SMALL_STATES;
    layer *closed = layer_on_ring(ctx, plain);
    return is_small ? layer_tabulated(ctx, closed, SMALL_STATES, SMALL_STEPS) : closed;
}

automaton *automaton_new(ways_context *ctx, const problem *question, const expr *node, const int64_t *loops) {
    automaton *reader = memory_new(ctx, 1, sizeof *reader);
    if (reader && nfa_build(ctx, &reader->made, question, node, loops) &&
        (reader->top = stack_layers(ctx, &reader->made, question)))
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

bool automaton_read(ways_context *ctx, automaton *reader, uint32_t state, uint32_t symbol, bool last,
                    automaton_step *step) {
    return reader->top->read(ctx, reader->top, state, nfa_class_of(&reader->made, symbol), last, step);
}

bool automaton_is_complete(const automaton *reader) {
    return reader->top->states != 0;
}
