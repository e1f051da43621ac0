/* The textbook DP of a model whose lines repeat and whose states are few: one matrix for every line, a start,
 * and the ways to end from each state. States with the same future are merged, and dead ends
 * are dropped. All of it is checked against the machine, so a program may rely on it. */
#pragma once

#include "algebra/integers.h"
#include "explain/states/lines.h"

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
} small_dp;

/* The same problem with a length at which its trellis holds for every length. */
problem *dp_long_problem(ways_context *ctx, const problem *question, const length_parameter *length);

/* Leaves `found` false if there is no such DP. With a length, the trellis is that of dp_long_problem. Close
 * it even after a failure. */
bool dp_find(const line_trellis *lines, const length_parameter *length, small_dp *dp);
void dp_close(small_dp *dp);

/* Sets `table` to dp[0] to dp[rows - 1], row by row. */
bool dp_table(const small_dp *dp, size_t rows, integers *table);
void dp_answer(const small_dp *dp, const integers *table, size_t row, mpz_t answer);

/* Sets twin[s] to the first state whose count equals that of s in every row from `first_row` on. */
bool dp_twins(const small_dp *dp, size_t first_row, uint32_t *twin);
