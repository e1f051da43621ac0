/* Goes through the outcomes in order without counting them, by a depth-first search of the trellis that
 * remembers its dead ends. No node is searched in vain twice, so the wait for an outcome is never more than
 * one sweep, and the first usually comes after one choice for each step. */
#pragma once

#include "trellis/trellis.h"

/* The numbers are wide, because the trellis is never laid out and so may be vast. */
typedef struct {
    uint64_t layer, state;
} listing_node;

typedef enum {
    CHOICE_CLOSED,   /* it leads nowhere */
    CHOICE_ENTERED,  /* its node is now on top of the stack */
    CHOICE_FINISHED, /* the same, and the stack is an outcome */
    CHOICE_NONE_LEFT,
} choice_result;

enum { LISTING_FILTER_SIZE = 1024 };

/* The first member of a structure that holds the stack of nodes. The members after `retreat` start as 0. */
typedef struct listing listing;
struct listing {
    ways_context *ctx;
    const char *phase;

    /* Makes the next choice of the node on top of the stack, or with an empty stack, tries the next start. */
    bool (*advance)(listing *self, choice_result *result);

    /* Takes the top node off the stack. */
    listing_node (*retreat)(listing *self);

    size_t depth, tries;
    size_t fruitful;     /* how many nodes of the stack have led to an outcome */
    intern_table groups; /* of a layer and 64 consecutive states */
    LIST(uint64_t) dead_ends;
    bool has_dead_ends[LISTING_FILTER_SIZE]; /* by layer, modulo the size: it saves most look-ups */
};

/* Leaves the next outcome on the stack; *found is false after the last. */
bool listing_next(listing *self, bool *found);

/* The same, but it pauses after so many choices, and can then be called again. */
bool listing_try(listing *self, size_t choices, bool *found, bool *paused);
bool listing_is_dead_end(const listing *self, listing_node node);
void listing_close(listing *self);

/* The listing of a source whose outcomes begin at state 0. Starts as {0}. */
typedef struct {
    listing base;
    trellis_source *source;
    struct listing_level *levels;
    uint32_t *labels; /* of the outcome, at the places that the source gives */
    bool begun;
} layered_listing;

/* Close it even after a failure. */
bool layered_listing_open(trellis_source *unrolled, layered_listing *self);
void layered_listing_close(layered_listing *self);
