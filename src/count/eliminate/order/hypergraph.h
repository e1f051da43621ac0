/* Variables, and the scopes of the tables over them. That is all that the search for an order sees. */
#pragma once

#include "base/modular.h"
#include "base/table/intern.h"

#include <math.h>

/* No table over more variables than this could be held, so a search gives up there. */
enum { WIDEST = 96 };

/* Sizes are compared by their logarithms, in whole parts of a bit, so that every machine finds one order. */
enum { BIT = 256 };

/* Starts as {0}. */
typedef struct {
    word_list sizes;         /* how many values each variable has */
    word_list members, ends; /* the scopes, one after another; none names a variable twice */
    /* Each entry may be a polynomial, of at most `longest` terms. Then these are the degrees of the scopes.
     */
    uint32_t longest;
    word_list degrees;
} hypergraph;

typedef struct {
    const uint32_t *at;
    size_t count;
} variable_span;

static inline variable_span hypergraph_scope(const hypergraph *graph, size_t index) {
    size_t first = index ? graph->ends.at[index - 1] : 0;
    return (variable_span){graph->members.at + first, graph->ends.at[index] - first};
}

static inline bool hypergraph_add(ways_context *ctx, hypergraph *graph, const uint32_t *members,
                                  size_t count) {
    return LIST_APPEND(ctx, &graph->members, members, count) &&
           LIST_PUSH(ctx, &graph->ends, (uint32_t)graph->members.count);
}

static inline void hypergraph_free(ways_context *ctx, hypergraph *graph) {
    LIST_FREE(ctx, &graph->sizes, &graph->members, &graph->ends, &graph->degrees);
}

static inline uint32_t size_in_bits(uint32_t size) {
    return size <= 2 ? BIT : (uint32_t)lround(log2(size) * BIT);
}
