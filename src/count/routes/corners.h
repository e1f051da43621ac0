/* The terms of a range in which only the map grows. If paths finish in its last corner and no move goes left,
 * each term is the count at one cell of a larger map, so one pass gives many. */
#pragma once

#include "algebra/integers.h"
#include "lang/problem.h"

/* Starts as {0}, and serves problems that differ only in one parameter, with one modulus. */
typedef struct {
    int64_t first; /* the parameter's value for the first count */
    integers counts;
} corner_table;

void corners_free(ways_context *ctx, corner_table *table);

/* Sets *known, and if so the answer, for a problem of any family whose parameter will run on up to `last`. A
 * pass looks ahead no further than twice the map's sizes, so that early terms are not kept waiting. A failure
 * may belong to a later term. */
bool corners_term(ways_context *ctx, corner_table *table, const problem *question, size_t parameter_index,
                  int64_t last, uint64_t modulus, mpz_t answer, bool *known);
