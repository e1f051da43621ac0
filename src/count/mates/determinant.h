/* The weight of the spanning trees, by Kirchhoff's matrix-tree theorem. */
#pragma once

#include "base/ledger.h"
#include "count/mates/graph/neighbours.h"

#include <gmp.h>

/* What it would take. It is infinite if the task is another, or does not fit in memory. */
double determinant_seconds(ways_context *ctx, const edge_task *task, const neighbourhood *graph);

/* Leaves *solved false if a pivot vanishes modulo one of the large primes, which takes contrived weights. A
 * ledger keeps the finished residues, in one snapshot. */
bool determinant_solve(ways_context *ctx, const edge_task *task, const neighbourhood *graph, ledger *book,
                       mpz_t sum, bool *solved);
