/* What each cell does to the other rules' states, and which bit of a set stands for each symbol there.
 *
 * When there are as many symbols as cells, a symbol must be used by the last cell that allows it. It then
 * needs a bit only from its first such cell to its last, so banded permutations of any length take few bits.
 */
#pragma once

#include "compile/machine/machine.h"

enum { MOST_SET_BITS = 36 };

typedef struct {
    uint32_t from, to; /* states of the other rules, numbered from 0 at each cell */
    uint32_t symbol, bit, price;
} subset_move;

typedef struct {
    size_t states;             /* of the other rules, after the cell */
    size_t members;            /* of a set, after the cell */
    uint64_t allowed, closing; /* bits of the symbols that it may hold, and of those that no later cell may */
    uint64_t open;             /* bits in use after it */
    size_t first_move, moves;  /* sorted by their bits, and then by where they lead */
} subset_cell;

/* Starts as {0}. */
typedef struct {
    bool applies;  /* the moves are all known */
    bool indexed;  /* the symbols have their bits */
    bool hopeless; /* there is no outcome */
    size_t bits;
    double log2_bound; /* of the count */
    LIST(subset_cell) cells;
    LIST(subset_move) moves;
    size_t most_parallel; /* moves that one state has for one symbol; more than 1 only if sums are forked */
    machine *compiled;    /* for the prices */
} subset_schedule;

bool subset_schedule_make(ways_context *ctx, const problem *question, machine_options shape,
                          subset_schedule *made);
void subset_schedule_free(ways_context *ctx, subset_schedule *made);
