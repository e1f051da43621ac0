/* Counts by trying everything. It uses the direct evaluator and nothing of the compiler. */
#pragma once

#include "lang/problem.h"

typedef struct {
    const uint32_t *symbols; /* as evaluate_outcome takes them; NULL for a path */
    const uint32_t *owners;  /* of a tiling: each cell's tile, numbered from 1 as laid, or 0 if blocked */
    const cell *path;
    size_t length; /* of the path */
} brute_outcome;

typedef void brute_visitor(void *user, const brute_outcome *outcome);

/* Calls `visit`, unless it is NULL, for each outcome: sequences, boards and paths in the order of their
 * ranks, tilings in any. Fails as a count should if a rule faults. */
bool brute_force(ways_context *ctx, const problem *question, brute_visitor *visit, void *user,
                 uint64_t *count);
