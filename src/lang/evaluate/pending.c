/* Holds the build together until the evaluator has these. */
#include "lang/evaluate/evaluate.h"

#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))
WEAK void carried_table_free(ways_context *ctx, carried_table *known) {
}
WEAK bool evaluate_goal_cells(ways_context *ctx, const problem *question) {
    abort();
}
WEAK bool evaluate_definition_exists(ways_context *ctx, const problem *question, carried_table **known,
                                     size_t definition, int64_t place_index, bool *exists) {
    abort();
}
WEAK fault problem_evaluate_with(ways_context *ctx, const problem *question, const expr *node, scope at,
                                 const substitution *substitutions, size_t count, value *result,
                                 const expr **culprit) {
    abort();
}
WEAK fault problem_evaluate_exact(ways_context *ctx, const problem *question, const expr *node, scope at,
                                  const substitution *substitutions, size_t count, mpq_t result,
                                  const expr **culprit) {
    abort();
}
WEAK fault problem_input_slice(ways_context *ctx, const problem *question, const expr *slice, scope at,
                               const substitution *substitutions, size_t count, value_list *values,
                               const expr **culprit) {
    abort();
}
WEAK fault problem_repeat(ways_context *ctx, const problem *question, const statement *repeated, scope at,
                          size_t *allowance, loop_visitor *visit, void *job, const expr **culprit) {
    abort();
}
