/* An automaton is a stack of layers, each of which reads classes of symbols and obeys automaton.h. */
#pragma once

#include "compile/automaton/automaton.h"
#include "compile/automaton/nfa.h"

typedef struct layer layer;
struct layer {
    bool (*read)(ways_context *ctx, layer *self, uint32_t state, uint32_t class, bool last,
                 automaton_step *step);
    void (*free)(ways_context *ctx, layer *self);
    uint32_t classes;
    bool once;
    uint32_t states; /* if they are all known, numbered from 0; else 0 */
    /* Otherwise these tables number what it has met, and the list of them ends with NULL. They include those
     * of the layer below. After entries are loaded into them, `catch_up` derives what it keeps for each. */
    intern_table *met[4];
    bool (*catch_up)(ways_context *ctx, layer *self);
    match_limit limit;
};

/* Each of these sets *top to a new layer, which owns the old one. It is to be freed also after a failure. */

/* The subset construction, on an NFA that outlives it. It is the first layer. */
bool layer_add_subsets(ways_context *ctx, nfa *made, layer **top);

/* The whole of automaton_of_window. Each symbol is a class. */
bool layer_add_window(ways_context *ctx, window_bound bound, const uint32_t *weights, uint32_t symbols,
                      layer **top);

/* A table with the fewest states, unless the layer has more than so many states or steps. */
bool layer_tabulate(ways_context *ctx, layer **top, size_t most_states, size_t most_steps);

/* Reads the sequence as a ring. It is far smaller on a table. */
bool layer_add_ring(ways_context *ctx, layer **top);
