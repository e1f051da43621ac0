/* A problem as a product of small tables, called factors. The variables are the cells, numbered from 0, and
 * then helpers, which hold partial results of totals. Each outcome gives the helpers just one set of values,
 * unless sums are forked. One total may be left out of the variables: it becomes the tally. */
#pragma once

#include "base/table/memo.h"
#include "count/eliminate/order/hypergraph.h"
#include "measure/measure.h"

#include <math.h>

enum { MOST_AXES = 24, MOST_TABLE_ENTRIES = 1 << 22 };

/* Up to so many symbols, a table that only compares them is as quick to use as any. */
enum { FEW_COMPARED = 4 };

/* Scores and totals stay below this in size, however they are added up. */
#define MOST_MAGNITUDE 2e18

/* What a factor does to an outcome. Weights are whole: the factor graph keeps their common denominator. */
typedef struct {
    int64_t score;  /* more is better; in a term of a total, its value */
    int64_t weight; /* or its place in `large_weights` */
    uint32_t gain;  /* for the tally */
    bool allowed, faulty, large;
} table_entry;

static const table_entry NEUTRAL_ENTRY = {.weight = 1, .allowed = true};

static inline bool entries_equal(const table_entry *a, const table_entry *b) {
    return a->score == b->score && a->weight == b->weight && a->gain == b->gain && a->allowed == b->allowed &&
           a->faulty == b->faulty && a->large == b->large;
}

/* How a total's values fall together: from `settles` on they repeat with the period. */
typedef struct {
    uint32_t size, settles, period;
    bool drops; /* those from `settles` on are ruled out */
} value_cycle;

/* The value that stands for this one, or NO_ID. */
static inline uint32_t cycle_reduce(const value_cycle *cycle, uint64_t total) {
    return total < cycle->size ? (uint32_t)total
           : cycle->drops      ? NO_ID
                               : cycle->settles + (uint32_t)((total - cycle->settles) % cycle->period);
}

typedef struct {
    uint32_t first, count;     /* in `entries`; the first axis varies fastest */
    uint32_t first_axis, axes; /* in `axes` */
    uint32_t most_gain;
    uint32_t denominator; /* its place in `large_weights`, plus 1; or 0 for 1 */
    uint32_t uses;        /* how often the denominator counts */
    bool neutral, faulty;
    bool compares;       /* it is a square, with one entry on the diagonal and one off it */
    int64_t least, most; /* of the scores */
    double bits;         /* of the largest weight */
} factor_table;

typedef struct {
    uint32_t cells[2], table;
} pair_factor;

/* Starts as {0}. Factors that are alike share a table. */
typedef struct {
    ways_context *ctx;
    const char *obstacle; /* why the problem has no factor graph; or NULL */
    size_t cells, symbols;
    size_t most_entries;       /* in all the tables */
    LIST(factor_table) tables; /* the first is neutral, over one cell */
    LIST(table_entry) entries;
    LIST(value_cycle) axes;
    integers large_weights;
    memo_table products;

    uint32_t *singles; /* a table for each cell */
    LIST(pair_factor) pairs;
    size_t next_alike; /* the pair that the next is likely to have the cells of */
    hypergraph others; /* the scopes of the other factors; it has no sizes until there is a helper */
    word_list other_tables;

    value_cycle tally;       /* of size 1 if there is none */
    uint32_t ending;         /* a table over the tally */
    int64_t least_statistic; /* that of the tally 0 */

    bool may_fault, is_signed;
    bool carries_counts; /* the cells are edges, and only the lowest bit of a symbol is the problem's */
    double weight_bits;  /* with the cells' own bits, these bound any sum of weights */
} factor_graph;

static inline table_entry *factors_entries(const factor_graph *net, uint32_t table) {
    return net->entries.at + net->tables.at[table].first;
}

/* On the size of a sum of weights, if a cell has so many symbols. */
static inline double factors_log2_bound(const factor_graph *net, size_t symbols) {
    return (double)net->cells * log2((double)symbols) + net->weight_bits + 1;
}

/* Records why there is no factor graph, and returns false. */
static inline bool factors_decline(factor_graph *net, const char *obstacle) {
    net->obstacle = net->obstacle ? net->obstacle : obstacle;
    return false;
}

/* The rest return false or NO_ID after a failure, and also after an obstacle. */

bool factors_open(ways_context *ctx, size_t cells, size_t symbols, size_t most_entries, factor_graph *net);
void factors_free(factor_graph *net);
uint32_t factors_variable(factor_graph *net, uint32_t size);

/* A table of neutral entries. Fill them in, and then seal it, which finds its facts. */
uint32_t factors_table(factor_graph *net, const value_cycle *axes, size_t count);
void factors_seal(factor_graph *net, uint32_t table);
bool factors_set_weight(factor_graph *net, table_entry *entry, const mpz_t weight);

/* The product of two tables over the same axes; NO_ID, with no obstacle, if its weights would be large. */
uint32_t factors_multiply(factor_graph *net, uint32_t left, uint32_t right);

bool factors_add(factor_graph *net, uint32_t table, const uint32_t *variables);

/* The same for a table without gains, on so many pairs of cells. */
bool factors_add_pairs(factor_graph *net, uint32_t table, const uint32_t *cells, size_t count);

/* Of an outcome's weight. */
bool factors_denominator(const factor_graph *net, uint64_t modulus, mpz_t denominator);

/* Whether few cells at a time share a factor with a later one. False on a failure too. */
bool factors_is_banded(const factor_graph *net);
