/* A board on which all but a few cells hold one blank symbol, under rules that are the same at every cell.
 *
 * Whether some marks make an outcome depends only on the gaps between their rows and between their columns,
 * and all gaps that no rule spans are alike. With k marks there are at most k + 1 gaps along a side. The ways
 * to share the side among the wide ones are a binomial, so the count is a polynomial of degree at most k in
 * each side, once that is too long for narrow gaps alone. */
#pragma once

#include "lower/lowered.h"

enum { MOST_MARKS = 12 };

typedef struct {
    int64_t marks;       /* the most that an outcome has */
    int64_t least[AXES]; /* the sides from which the count is the polynomial */
    int64_t reach[AXES]; /* how far apart two marks may be and still meet in a rule */
    int64_t kinds;       /* of mark */
} marks_form;

/* False if the problem is of another kind, and on a failure. Weights and the goal play no part. */
bool marks_read(ways_context *ctx, const problem *question, marks_form *form);

/* Whether the parameter changes nothing but the sides. */
bool marks_only_resize(const model *parsed, size_t parameter_index);
