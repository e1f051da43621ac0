/* What each cell does to the other rules' states, and which bit of a set stands for each symbol there.
 *
 * When there are as many symbols as cells, a symbol must be used by the last cell that allows it. It then
 * needs a bit only from its first such cell to its last, so banded permutations of any length take few bits.
 */
#pragma once

#include "compile/transition.h"
#include "lang/problem.h"

enum { MOST_SET_BITS = 36 };

typedef struct {
    size_t states;             /* of the other rules, after the cell */
    size_t members;            /* of a set, after the cell */
    uint64_t allowed, closing; /* bits of the symbols that it may hold, and of those that no later cell may */
    uint64_t open;             /* bits in use after it */
    size_t first_move, moves;  /* sorted by their labels, which are the symbols' bits */
} subset_cell;

/* Starts as {0}. */
typedef struct {
    bool applies;
    bool hopeless; /* there is no outcome */
    size_t bits;
    double log2_bound; /* of the count */
    LIST(subset_cell) cells;
    transition_list moves;
} subset_schedule;

bool subset_schedule_make(ways_context *ctx, const problem *question, bool by_columns, subset_schedule *made);
void subset_schedule_free(ways_context *ctx, subset_schedule *made);
