/* A tree of joins. Its leaves are the scopes of a hypergraph. A join multiplies two tables, and sums out each
 * variable that no other table has, so the root has none. */
#pragma once

#include "count/eliminate/order/hypergraph.h"

/* Writing one number of a table costs about so many products. */
enum { WRITE_COST = 3 };

typedef struct {
    uint32_t left, right;  /* earlier nodes; a table that is only summed has NO_ID on the right */
    uint32_t first, count; /* its variables, in `labels`; the first varies fastest */
    uint32_t length;       /* of its polynomials */
    uint32_t terms;        /* a guess at how many terms they have */
} tree_node;

/* Starts as {0}. */
typedef struct {
    LIST(tree_node) nodes; /* the leaves first, and the root last */
    word_list labels;
    size_t leaves;
    size_t settled; /* the joins before this node make no table larger, and are never rearranged */
    double work;    /* in products; infinite if it is too wide to be finished */
    size_t width;   /* the most variables that a table has */
    double largest; /* the most entries */
    /* The numbers that the joins hold at one time, and if none is freed. */
    double peak, all;
    double roundings; /* the most sums and products that one product of the leaves goes through */
} join_tree;

static inline variable_span tree_labels(const join_tree *tree, uint32_t node) {
    return node == NO_ID
               ? (variable_span){tree->labels.at, 0}
               : (variable_span){tree->labels.at + tree->nodes.at[node].first, tree->nodes.at[node].count};
}

static inline uint32_t tree_length(const join_tree *tree, uint32_t node) {
    return node == NO_ID ? 1 : tree->nodes.at[node].length;
}

/* The cheaper of the trees of the greedy orders. There is at least one scope. A `shallow` one has few joins
 * above each leaf. */
bool tree_find(ways_context *ctx, const hypergraph *graph, bool shallow, join_tree *tree);

/* Makes `made` the tree with the settled joins of `like`, and then these pairs of nodes. */
bool tree_rebuild(ways_context *ctx, const hypergraph *graph, const join_tree *like, const uint32_t *pairs,
                  join_tree *made);

/* Sets places[k] to the place of leaf k from the left; it has room for every node. */
void tree_place_leaves(const join_tree *tree, uint32_t *places);
void tree_free(ways_context *ctx, join_tree *tree);
