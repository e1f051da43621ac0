/* What the searches for likely mistakes in the input share. None of them fails on a fault in an expression:
 * whether that is an error is for the count to say. */
#pragma once

#include "lang/problem.h"
#include "lang/tree.h"

enum { USES_PLACE = USES_ROW | USES_COLUMN };

typedef struct {
    ways_context *ctx;
    const problem *question;
    char in_case[32];     /* "in case 2, " or nothing, to begin a warning with */
    size_t first_fresh;   /* the arrays before this parameter were reviewed with an earlier case */
    int64_t input_values; /* in all the arrays; it bounds the places that are tried */
    /* For each parameter: whether it is an input or a `let` that follows one, and whether a size follows it.
     */
    bool *from_input, *in_size;
} input_review;

/* False on a fault or a named symbol. */
static inline bool review_integer(const input_review *review, const expr *node, scope at, int64_t *number) {
    return problem_try_integer(review->ctx, review->question, node, at, number);
}

bool review_reads_input(const input_review *review, const expr *node);

/* Each warns of the first that it finds, and says whether there was one. */

/* stray_indices.c: an index from the input that names no cell. */
bool review_indices(const input_review *review);

/* lost_moves.c: a move of zero, or one that is given twice. */
bool review_moves(const input_review *review);
