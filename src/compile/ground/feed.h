/* Feeds stand for the cells, or the instances of a rule, that the sweep has not reached. A term holds one
 * leaf for each, however long it is, and at each step the leaf gives up what that cell adds. */
#pragma once

#include "compile/automaton/automaton.h"
#include "compile/connect/partition.h"
#include "compile/order.h"
#include "compile/term/term.h"

typedef struct {
    position first, last;
} box;

typedef enum {
    FEED_COUNT,         /* TERM_TOTAL: the cells that hold a symbol of `set` */
    FEED_SUM,           /* TERM_TOTAL */
    FEED_LINES,         /* TERM_TOTAL: 1 for each line of a prefix */
    FEED_CELLS,         /* TERM_REST */
    FEED_TRACKER,       /* TERM_TRACKER */
    FEED_ORDER,         /* TERM_ORDER */
    FEED_EVERY,         /* TERM_EVERY */
    FEED_PLACES,        /* TERM_PLACES */
    FEED_LONG_TOTAL,    /* TERM_PLACES, inside a TERM_LONG_SUM */
    FEED_EXACT_TOTAL,   /* TERM_PLACES: the exact sum of the instances */
    FEED_WEIGHTS,       /* TERM_PLACES: their product */
    FEED_EXACT_SUM,     /* TERM_TOTAL: the exact sum of the cells */
    FEED_EXACT_PRODUCT, /* TERM_TOTAL: their product */
    FEED_CARRY,         /* TERM_CARRIED */
    FEED_POWER,         /* TERM_TOTAL: the term `set`, to the power of how many cells there are */
    FEED_DIGITS,        /* TERM_TOTAL: the cells as an exact number, whose base is that of the feed `set` */
} feed_kind;

/* Whether it stands for a run of cells, which folds of different kinds may share. */
static inline bool feed_is_run(feed_kind kind) {
    return kind == FEED_COUNT || kind == FEED_SUM || kind == FEED_LINES || kind == FEED_CELLS ||
           kind == FEED_EXACT_SUM || kind == FEED_EXACT_PRODUCT;
}

/* Whether it stands for the instances of a condition. */
static inline bool feed_is_family(feed_kind kind) {
    return kind == FEED_EVERY || kind == FEED_PLACES || kind == FEED_LONG_TOTAL || kind == FEED_EXACT_TOTAL ||
           kind == FEED_WEIGHTS;
}

/* What an instance puts into its template: a local expression, or the cells that a prefix still lacks. */
typedef struct {
    const lowered *node; /* for a prefix, its fold or the index */
    uint32_t feed;       /* of a prefix; else NO_ID */
} slot;

typedef struct {
    int64_t line;
    term birth;
} planned_birth;

/* A condition at one offset, on every line. An instance is born on the first line that it reads, as a
 * TERM_LIST with a term for each slot, or as a TERM_FAULT. */
typedef struct {
    enum { INSTANCES_REGULAR, INSTANCES_PLANNED, INSTANCES_PIECES } kind;
    int64_t offset;
    int64_t behind, ahead; /* from its own line to its birth, and to its last moving cell */
    term template;
    interval each; /* what one may add to a total */
    LIST(slot) slots;
    LIST(planned_birth) planned; /* by line */
    size_t recalled, missed;     /* births that were looked up by the input that they read */
} instances;

typedef struct {
    feed_kind kind;
    const lowered *node; /* the total, pattern or condition that it serves; NULL for the pieces */
    const int64_t *loops;
    box area; /* where it acts */
    uint32_t set;
    uint32_t slot; /* of a prefix, which runs on to the end; else NO_ID */
    automaton *reader;
    connection_tracker *connections; /* a tracker has one of these two */
    instances members;
} feed;

/* What the pushed shares of a feed's cells or instances come to. */
term feed_combine(terms *store, const feed *from, size_t base);

/* A beam's direction as one number. It goes at least one line on, and its offset is not negative. */
static inline int64_t beam_direction(position step) {
    return (int64_t)((uint64_t)step.line << 32) | step.offset;
}

static inline position beam_step(int64_t direction) {
    return (position){direction >> 32, direction & UINT32_MAX};
}
