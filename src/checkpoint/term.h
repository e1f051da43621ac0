/* A term is one question of a range or of the cases, and is what a journal keeps and a team shares. Its
 * answer is always one natural number, so that files and packets need know nothing else. For a model without
 * weights, a goal, a statistic or `up to` that is the count. For any other it packs a row, or one for each
 * value of the statistic; docs/long-runs.md gives the words of a row. */
#pragma once

#include "count/series/table/counters.h"
#include "count/solve/solve.h"

typedef struct {
    problem *question;
    solve_options options;
    bool for_goal; /* else it is the count */
    table_axis along;
} term_job;

static inline bool term_is_packed(const model *parsed) {
    return parsed->weights.count || parsed->goal.kind != GOAL_NONE || parsed->statistic || parsed->up_to;
}

/* The pool is the one for the job's model. */
bool term_answer(ways_context *ctx, counter_pool *counting, const term_job *job, mpz_t answer);

/* What the answer is filed under: no two jobs with different answers agree in both. */
uint64_t term_fingerprint(const term_job *job);
uint64_t term_modulus(const term_job *job);

/* Its numbers are views of the packed answer. */
typedef struct {
    int64_t statistic;
    answer_kind kind;
    mpz_t numerator, denominator;
} term_row;

/* Reads the row at *at, which starts as 0. False after the last, and on a failure. */
bool term_next_row(ways_context *ctx, const mpz_t answer, size_t *at, term_row *row);
