/* The early lines of an exact count, swept once for all its primes.
 *
 * After a few lines the counts are still short, and their residues modulo a few primes determine them. So
 * those lines are swept for these primes alone, side by side in memory, and one more is taken up whenever the
 * counts are about to outgrow them. The sweep for any other prime then begins where they end. */
#pragma once

#include "count/split/engine/pool.h"
#include "kernel/rebase/rebase.h"

enum { MOST_EARLY_LINES = 128 };

/* Starts as {0}. */
typedef struct {
    /* No count after so many lines passes 2^bits; 0 where the sweep in floats has not told. */
    double bits[MOST_EARLY_LINES + 1];
    size_t lines, patches; /* those that are shared, and the room that their counts take */
    size_t count;
    uint64_t primes[MOST_BASE_PRIMES];
    count_vector counts[MOST_BASE_PRIMES];
    uint32_t *tables;
} early_lines;

/* Chooses how many lines to share among so many sweeps, with room for so many more patches; none unless that
 * pays or is forced. Returns the estimated seconds on one core until the first of those sweeps is done. */
double early_choose(early_lines *early, const pass_schedule *plan, double sweeps, double room, bool forced);

/* Sweeps the chosen lines, in an engine that is set up for narrow lanes and has room for them. */
bool early_sweep(early_lines *early, pass_engine *engine, isa set, const pass_schedule *plan,
                 count_spot from);

/* Makes the counts after those lines, modulo the engine's prime. The caller drops them. */
bool early_begin(const early_lines *early, pass_engine *engine, isa set, count_vector *counts);
