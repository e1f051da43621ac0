/* The fast search, which takes the items in a fixed order.
 *
 * A state is one string of bits. Each item has a stretch: the options that have it for their first item, and
 * then a guard, which is set while it is open. So the lowest bit that is set says everything: it is the next
 * option to try, or the guard of an item that has none left. The words below it are never read again.
 *
 * A pass tries one option of each of many states, and then drops the dead ones without a branch. That leaves
 * little to mispredict. The options of the last item are counted, and not tried. */
#pragma once

#include "count/search/walk.h"

typedef struct {
    const search_form *form;
    const item_order *ranked;
    size_t words, batch;
    size_t longest;      /* the most words that a stretch touches */
    uint32_t *starts;    /* of each stretch; a final bit follows the last, and is always set */
    uint32_t *bits;      /* of each option, and then of each guard */
    uint64_t *used;      /* all those */
    uint64_t *stretches; /* for each bit, the options of its stretch in its word */
    bool *goes_on;       /* for each bit, whether its stretch has options in the next word */
    uint64_t *allowed;   /* for each bit */
} packed_form;

/* The order is not empty, and has each item that starts open and is not implied. Close it even after a
 * failure. */
bool packed_open(packed_form *self, const search_form *form, const item_order *ranked);
void packed_close(packed_form *self);

/* Starts as {0} but for its form. */
typedef struct {
    const packed_form *packed;
    struct packed_level *levels;
    size_t depth, shallowest;
    uint64_t found; /* outcomes, since the caller last took them */
} packed_walker;

bool packed_start(packed_walker *self, const uint64_t *state);

/* Goes on for about so many steps, and takes those that it has made from *steps. False on a failure. */
bool packed_advance(packed_walker *self, size_t *steps);
void packed_walker_close(packed_walker *self);

static inline bool packed_is_done(const packed_walker *self) {
    return self->shallowest == self->packed->ranked->count;
}
