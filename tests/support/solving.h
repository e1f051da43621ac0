/* Answers of count/solve as text, so that methods can be compared. */
#pragma once

#include "count/solve/solve.h"
#include "support/sample_problem.h"

/* A number, "none", or "error" with the status. */
typedef struct {
    char text[1 << 14];
} answer_text;

/* Forgets the failure, if the call that gave `found` was not `done`. */
answer_text solving_text(ways_context *ctx, bool done, const solution *found);
answer_text solving_answer(ways_context *ctx, const problem *question, solve_options options, bool for_goal);

/* One of the ways to ask: exactly, modulo a prime or a power of 3 or 11, or with digits. */
solve_options solving_random_options(uint64_t *seed);

/* Appends so many numbers from least to most, of which about `zeros` in a hundred are 0 instead. */
void solving_append_numbers(uint64_t *seed, char *input, size_t room, int64_t count, int64_t least,
                            int64_t most, int zeros);
