/* The subset construction for `observe`.
 *
 * A view is a state of the rules' machine together with the symbols that later observations still need. What
 * has been observed so far leaves a set of views possible, and the next observations lead from each set to
 * just one. So there is one path through the sets for each thing that can be seen. */
#pragma once

#include "algebra/integers.h"
#include "compile/diagram.h"

/* An `observe` at one place. */
typedef struct {
    const rule *stated;
    cell at;
    uint32_t next; /* another that is complete at the same step, or NO_ID */
} observation;

/* Steps count the cells in the order of the sweep, from 0. */
typedef struct {
    ways_context *ctx;
    const problem *question;
    order sweep;
    size_t cells;
    machine *compiled;
    diagram *states;
    LIST(observation) observations;
    uint32_t *completed; /* for each step, the first observation that is complete there, or NO_ID */
    uint32_t *last_use;  /* and the last step that needs its symbol */
    uint32_t *symbols;   /* scratch, for the evaluator */
    LIST(const expr *) culprits;
} watcher;

/* The sets before some step. */
typedef struct {
    size_t step;
    word_list kept; /* the earlier steps whose symbols are still needed */
    intern_table
        views; /* the machine's state, a fault that was observed with its culprit, and those symbols */
    intern_table sets; /* of views, in rising order */
} watch_layer;

/* The problem has at least one cell. Close it also after a failure. */
bool watcher_open(ways_context *ctx, const problem *question, bool by_columns, bool any_length,
                  watcher *self);
void watcher_close(watcher *self);

/* Both fill in a layer that is {0}. The second appends a transition for each set and each thing seen. */
bool watch_start(watcher *self, watch_layer *first);
bool watch_step(watcher *self, const watch_layer *from, watch_layer *to, transition_list *links);

/* After the last step: fails if an outcome has met a fault. */
bool watch_finish(watcher *self, const watch_layer *last);
void watch_layer_free(ways_context *ctx, watch_layer *layer);
