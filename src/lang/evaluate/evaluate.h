/* The direct evaluator: tests one finished outcome against the rules, as they are written. It shares nothing
 * with the compiler, so it can judge it. */
#pragma once

#include "lang/problem.h"

/* Starts as {0}, and can be used again; free `cells` with LIST_FREE. */
typedef struct {
    bool accepted;
    span broken;        /* if not: the rule or the piece */
    scope at;           /* where it was checked */
    cell_list cells;    /* the cells that it names there */
    const rule *tested; /* the rule; NULL for a piece */
} verdict;

/* `symbols` holds each cell's place in the symbol list, row by row, and NO_ID for a blocked cell; it may be
 * NULL if there is no cell. Checks the rules and the pieces, but not that tiles fit. Fails if a rule faults
 * and none rejects the outcome. */
bool evaluate_outcome(ways_context *ctx, const problem *question, const uint32_t *symbols, verdict *result);

/* Whether the rule applies at this place, and if so the cells that it names there, wrapped, each once and in
 * reading order. What reads the whole board (`x`, `places`, a pattern) names no cell, nor does an index that
 * faults. */
bool evaluate_rule_cells(ways_context *ctx, const problem *question, const rule *tested, int64_t row,
                         int64_t column, bool *applies, cell_list *cells);

/* Tests one rule at one place. It holds where it does not apply, and where it faults, which is no error. */
bool evaluate_rule_at(ways_context *ctx, const problem *question, const rule *tested, int64_t row,
                      int64_t column, const uint32_t *symbols, bool *holds, bool *faulted);

/* The value of one part of a rule that applies at this place. A fault, or a named symbol, sets *faulted and
 * is no error. */
bool evaluate_part(ways_context *ctx, const problem *question, const expr *node, scope at,
                   const uint32_t *symbols, int64_t *number, bool *faulted);
