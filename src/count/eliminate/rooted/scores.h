/* A goal that is a sum of terms at the cells and at the edges, worked out for all of them in vectors. */
#pragma once

#include "count/eliminate/rooted/reading.h"

/* The score of choice c at place k is at[k * stride + c]. More is better. */
typedef struct {
    int64_t *at;
    size_t stride; /* 0 if all places are alike */
} score_plane;

/* Starts as {0}. An edge's choice is the symbol at its first end, plus that at its second times the symbols.
 */
typedef struct {
    score_plane cells, edges;
    int64_t constant;
} goal_scores;

/* Each score is 0 if `times` is, and the goal is then not read. Otherwise `times` is 1 or -1. */
bool scores_read(ways_context *ctx, const problem *question, column_set *columns, int64_t times,
                 goal_scores *scores);
void scores_free(ways_context *ctx, goal_scores *scores);

/* Whether a term of the goal reads the input. */
bool scores_vary(const lowered *goal);
