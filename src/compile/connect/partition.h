/* The tracker of connectivity. Its state says which vertices of the border hang together, with the components
 * numbered by first appearance. The state is all in its TERM_TRACKER, so a checkpoint needs nothing more. */
#pragma once

#include "compile/order.h"
#include "compile/term/term.h"

typedef struct connection_tracker connection_tracker;

/* The store and the order outlive it. Of regions, `set` holds their symbols, and `leaps` are those of the
 * node; with `choose` neither is read. */
connection_tracker *connections_new(terms *store, const order *sweep, connect_kind kind, uint32_t set,
                                    const attack_list *leaps);
void connections_free(connection_tracker *self);

/* The leaf of the feed before any cell is filled. All of them are made before any step is described. They
 * share the feed, so that two which began with other points become one when those have joined. */
term connections_start(connection_tracker *self, uint32_t feed_index, const cell *points, size_t count);

/* All that the cell's place means to the tracker, as a TERM_LIST. */
term connections_describe(connection_tracker *self, position at);

/* What is left of the leaf once the cell that `step` describes holds the symbol. */
term connections_advance(connection_tracker *self, term_node leaf, term step, uint32_t symbol, bool last);
