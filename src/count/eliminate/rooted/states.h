/* The states of a vertex with some of its subtrees. A state is the vertex's symbol, a sum over the neighbours
 * so far, and the number of regions that have ended below. Each number has only the values that the rules
 * tell apart. With `choose` a vertex has no symbol, and the sum is its degree. */
#pragma once

#include "count/eliminate/pass/ring.h"
#include "count/eliminate/rooted/reading.h"

enum { MOST_VERTEX_STATES = 32 };

/* Starts as {0}. */
typedef struct {
    size_t count;
    uint32_t starts[MOST_ROOTED_SYMBOLS]; /* for each symbol, the state with no subtree; or NO_ID */
    graft_steps to_parent;
    /* The trees of a forest hang from no vertex. Their states are just numbers of regions, and of those: */
    graft_steps to_forest;
    bool accepted[MOST_VERTEX_STATES];
    /* Where many numbers of regions must be told apart, they are left out of the states, for the tally. */
    bool tallies_regions, sorts_by_regions;
    value_cycle regions;
    uint8_t *refused_regions;
} vertex_states;

/* Whether the states see to a rule: it is the same at every vertex, or asks only about regions. */
bool states_follow(const model *parsed, const rule_form *form);

bool states_make(ways_context *ctx, const problem *question, column_set *columns, size_t most_degree,
                 bool has_statistic, vertex_states *made);
void states_free(ways_context *ctx, vertex_states *made);
