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
};

/* The subset construction, on an NFA that outlives it. NULL on failure. */
layer *layer_of_subsets(ways_context *ctx, nfa *made);

/* These two take over the layer below, which may be NULL after a failure, and free it if they fail. */

/* A table with the fewest states; or the layer itself, if it has more than so many states or steps. */
layer *layer_tabulated(ways_context *ctx, layer *below, size_t most_states, size_t most_steps);

/* Reads the sequence as a ring. It is far smaller on a table. */
layer *layer_on_ring(ways_context *ctx, layer *below);
