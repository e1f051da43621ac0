/* The plain search: it branches on the open item with the fewest live options, as Knuth's Algorithm X does.
 */
#pragma once

#include "count/search/form/form.h"

/* An order of the items in which to branch; or none, for the item with the fewest options. */
typedef word_list item_order;

typedef struct {
    uint32_t item; /* NO_ID if none is open, so that the state is an outcome */
    uint32_t live; /* how many options it has */
    uint32_t rank; /* in the order; or how many words were looked at */
} branching;

branching branching_of(const search_form *form, const item_order *ranked, const uint64_t *state);

typedef struct {
    const search_form *form;
    uint64_t *states;
    uint32_t *items, *chosen; /* for each level */
    size_t depth;             /* how many levels have options left to try; 0 at the end */
} walker;

/* Close it even after a failure. */
bool walker_open(walker *self, const search_form *form);
void walker_close(walker *self);

/* These two return whether they have come to an outcome. Its options are then the first `depth` of `chosen`.
 * Each option that is tried takes one of the steps. */
bool walker_start(walker *self, const uint64_t *state);
bool walker_advance(walker *self, size_t *steps);
