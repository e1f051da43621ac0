/* The direct evaluator: tests one finished outcome against the rules, as they are written. It shares nothing
 * with the compiler, so it can judge it. */
#pragma once

#include "lang/evaluate/route_path.h"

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
 * reading order. What reads the whole board (`x`, `places`, `total`, a pattern) names no cell, nor does a
 * function with a `for`, a carried definition, or an index that faults. */
bool evaluate_rule_cells(ways_context *ctx, const problem *question, const rule *tested, int64_t row,
                         int64_t column, bool *applies, cell_list *cells);

/* Tests one rule at one place. It holds where it does not apply, and where it faults, which is no error. */
bool evaluate_rule_at(ways_context *ctx, const problem *question, const rule *tested, int64_t row,
                      int64_t column, const uint32_t *symbols, bool *holds, bool *faulted);

/* The value of one part of a rule that applies at this place. A fault, or a named symbol, sets *faulted and
 * is no error. */
bool evaluate_part(ways_context *ctx, const problem *question, const expr *node, scope at,
                   const uint32_t *symbols, int64_t *number, bool *faulted);

/* The value, perhaps a named symbol, of an expression that applies at this place. On a fault, sets *culprit
 * and leaves the context alone. */
fault evaluate_value(ways_context *ctx, const problem *question, const expr *node, scope at,
                     const uint32_t *symbols, value *result, const expr **culprit);

/* These three are for an outcome that the rules accept. A fault is an error with its place, and so is a
 * missing cell in a goal or a statistic. The weight is the product of all the factors, so 1 if there is none.
 */
bool evaluate_weight(ways_context *ctx, const problem *question, const uint32_t *symbols, mpq_t weight);
bool evaluate_goal(ways_context *ctx, const problem *question, const uint32_t *symbols, mpq_t result);
bool evaluate_statistic(ways_context *ctx, const problem *question, const uint32_t *symbols, int64_t *result);

/* The same for a route. They take its moves for granted. */
bool evaluate_route(ways_context *ctx, const problem *question, const route_path *route, verdict *result);
bool evaluate_route_value(ways_context *ctx, const problem *question, const route_path *route,
                          const expr *goal_or_statistic, mpq_t result);

/* Fails if the goal or the statistic names a missing cell, which does not depend on the outcome. problem_new
 * does not ask this, as methods also make problems of other sizes than the one that was asked for. */
bool evaluate_goal_cells(ways_context *ctx, const problem *question);

/* What has been worked out about the carried definitions of one problem. It starts as NULL. */
typedef struct carried_table carried_table;
void carried_table_free(ways_context *ctx, carried_table *known);

/* For problem_new: fails if a definition needs itself at the same place or a later one, near the start. */
bool evaluate_definition_order(ways_context *ctx, const problem *question);

/* Whether model->definitions.at[definition] exists at this place. A fault in an index does not make it
 * missing. Fails if it needs itself there or at a later place; problem_new has tried the first few hundred
 * places.
 *
 * The cost does not grow with the place if, outside `total` and `for`, every index in the general lines
 * either stays put or is i plus what does. Otherwise it visits all the earlier places that are needed, once.
 */
bool evaluate_definition_exists(ways_context *ctx, const problem *question, carried_table **known,
                                size_t definition, int64_t place_index, bool *exists);
