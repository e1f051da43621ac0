/* A ledger for tests of snapshots. */
#pragma once

#include "base/ledger.h"

/* Keeps one snapshot, and stops the count as soon as it has taken it. Each must be further on than the last.
 */
typedef struct {
    ledger book;
    ways_context *ctx;
    uint64_t modulus, layout;
    int64_t position;
    size_t size, stops, primes;
    char bytes[1 << 20];
} notebook;

/* With `only_bound`, the residues that follow an exact count's bound are not stopped. */
void notebook_open(ways_context *ctx, notebook *notes, bool only_bound);
