/* What each cell does to the other rules' states, and which bit of a set stands for each symbol there.
 *
 * A symbol needs a bit only from the first cell that allows it to the last, so banded permutations of any
 * length take few bits. With as many symbols as cells, it must have been used by then. With more, a step of
 * its own lets it lapse, used or not, and the sets then differ in size. */
#pragma once

#include "compile/machine/machine.h"
#include "lower/segments/distinct.h"

enum { MOST_SET_BITS = 36, NO_BIT = MOST_SET_BITS };

typedef struct {
    uint32_t from, to; /* states of the other rules, numbered from 0 at each cell */
    uint32_t symbol, bit, price;
} subset_move;

typedef struct {
    size_t states;             /* of the other rules, after the cell */
    size_t members, spare;     /* a set then has at least so many members, and at most so many more */
    uint64_t allowed, closing; /* bits of the symbols that it may hold, and of those that it must drop */
    uint64_t open;             /* bits in use after it */
    size_t first_move, moves;  /* sorted by their bits, and then by where they lead */
} subset_cell;

/* Starts as {0}. */
typedef struct {
    bool applies;  /* the moves are all known */
    bool indexed;  /* the symbols have their bits */
    bool hopeless; /* there is no outcome */
    size_t bits, most_spare;
    double log2_bound; /* of the count */
    LIST(subset_cell) cells;
    LIST(subset_cell) steps; /* if it is indexed: the cells with their bits, and the lapses between them */
    LIST(subset_move) moves;
    size_t most_parallel; /* moves that one state has for one symbol; more than 1 only if sums are forked */
    distinct_rules distinct; /* which the machine leaves out */
    machine *compiled;       /* for the prices */
} subset_schedule;

bool subset_schedule_make(ways_context *ctx, const problem *question, machine_options shape,
                          subset_schedule *made);
void subset_schedule_free(ways_context *ctx, subset_schedule *made);
