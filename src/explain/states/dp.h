/* The textbook DP of a model whose lines repeat and whose states are few: one matrix for every line, a start,
 * and the ways to end from each state. States with the same future are merged, and dead ends
 * are dropped. All of it is checked against the machine, so a program may rely on it. */
#pragma once

#include "algebra/integers.h"
#include "explain/states/labels.h"

enum { MOST_DP_STATES = 128 };

typedef struct {
    const line_trellis *lines;
    bool found;
    size_t count;
    size_t lasting; /* the states from here on occur only before line `base` */
    int64_t base;
    uint32_t start;
    uint32_t *state_of;               /* for each node; NO_ID for a dead end */
    uint32_t node_of[MOST_DP_STATES]; /* the first of each state's nodes */
    uint64_t *ways;                   /* ways[from * count + to], for one line */
    /* The answer is the sum of finish[s] * dp[lines - tail][s]. Without a tail, each finish[s] is 0 or 1. */
    uint64_t finish[MOST_DP_STATES];
    int64_t tail;
    /* With a length: that holds from n = early.count on. Below `lowest` the model has no answer. */
    int64_t lowest;
    integers early;
    integers table, answers; /* set by dp_table: dp[0] to dp[rows - 1], row by row, and what each row gives */
    uint32_t twin[MOST_DP_STATES];     /* set by dp_twins */
    state_words words[MOST_DP_STATES]; /* set by names_of_states, as is the next */
    bool by_last_line;
} small_dp;

/* The same problem with a length at which its trellis holds for every length. */
problem *dp_long_problem(ways_context *ctx, const problem *question, const length_parameter *length);

/* Leaves `found` false if there is no such DP. With a length, the trellis is that of dp_long_problem. Close
 * it even after a failure. */
bool dp_find(const line_trellis *lines, const length_parameter *length, small_dp *dp);
void dp_close(small_dp *dp);

/* In finish.c: sets endings[node] to the ways to end from each node, when *tail lines are left. False,
 * without a failure, if they are too many. */
bool dp_find_endings(const line_trellis *lines, const length_parameter *length, uint64_t *endings,
                     int64_t *tail);

bool dp_table(small_dp *dp, size_t rows);

/* Sets twin[s] to the first state whose count equals that of s in every row from `first_row` on. */
bool dp_twins(small_dp *dp, size_t first_row);

/* In names.c: sets the DP's words. Returns what they remember, if one idea covers them all; else NULL. */
const char *names_of_states(small_dp *dp);

/* For any node, whether or not there is a DP. It is given no name. */
state_words names_of_node(const line_trellis *lines, uint32_t node);
