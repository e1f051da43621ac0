/* The order in which a factor graph is summed. First the pendant cells, which hang by one factor, are folded
 * into their neighbours, which is all that a tree needs. What is left is the core, which has a tree of joins.
 */
#pragma once

#include "count/eliminate/factors/factors.h"
#include "count/eliminate/order/tree.h"
#include "count/eliminate/pass/pendants.h"

/* A schedule whose peak is past this cannot be followed, as offsets into a table have 32 bits. */
#define MOST_NUMBERS 4e9

/* Starts as {0}. */
typedef struct {
    factor_graph net;
    pendant_list pendants; /* tied by tables */
    hypergraph core;
    word_list cells;  /* the core's first variables stand for these */
    word_list tables; /* of the leaves; NO_ID for all that a cell has by itself, which comes first */
    join_tree tree;   /* the tally is the degree of its polynomials */

    double work;       /* in products */
    double peak, all;  /* the numbers that are held at one time, and if none is freed */
    double roundings;  /* the most sums and products that one outcome's weight goes through */
    double log2_bound; /* on the size of a sum of weights */
} schedule;

/* False only on a failure: see net.obstacle, and whether the work is finite. To be `pinned`, every cell is
 * the leaf of its own number, not far below the root. Free it in any case. */
bool schedule_make(ways_context *ctx, const problem *question, const measure *how, bool pinned,
                   schedule *plan);

/* Searches for a better tree, for a share of the time that the schedule would take so many times over. */
bool schedule_refine(schedule *plan, double repeats, double most_seconds);
void schedule_free(schedule *plan);
