/* What `observe` sees, step by step. A view is a state of the rules' machine together with the symbols that
 * later observations still need. */
#pragma once

#include "base/modular.h"
#include "compile/diagram.h"

enum { MOST_WATCHED_CELLS = 1 << 26 };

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
    int64_t skipped; /* the caller sets how many lines the machine is ahead of the steps */
    LIST(observation) observations;
    uint32_t *completed; /* for each step, the first observation that is complete there, or NO_ID */
    uint32_t *last_use;  /* and the last step that needs its symbol */
    uint32_t *symbols;   /* scratch, for the evaluator */
    LIST(const expr *) culprits;
} watcher;

/* The views before some step. Starts as {0}. */
typedef struct {
    size_t step;
    word_list kept; /* the earlier steps whose symbols are still needed */
    intern_table
        views; /* the machine's state, a fault that was observed with its culprit, and those symbols */
} view_layer;

/* Where a view goes with one symbol, and the number of what is seen on the way. */
typedef struct {
    uint32_t view, seen;
} view_move;

/* Those of one step. Starts as {0}. */
typedef struct {
    LIST(view_move) moves;
    LIST(size_t) ends; /* view k has those from ends[k] up to ends[k + 1] */
    size_t sights;     /* how many different things can be seen */
} view_moves;

/* The problem has at least one cell. If it stands for a family, the machine is made for `longer`, a very long
 * member; else that is NULL. Close it also after a failure. */
bool watcher_open(ways_context *ctx, const problem *question, bool by_columns, const problem *longer,
                  watcher *self);
void watcher_close(watcher *self);

/* Both fill in what is {0}. */
bool watch_start(watcher *self, view_layer *first);
bool watch_step(watcher *self, const view_layer *from, view_layer *to, view_moves *found);

/* After the last step: fails if an outcome has met a fault. */
bool watch_finish(watcher *self, const view_layer *last);
void view_layer_free(ways_context *ctx, view_layer *layer);
