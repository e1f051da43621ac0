/* Runs a schedule: modulo a number, in floats for a bound on its size, or in ranged numbers. */
#pragma once

#include "base/ledger.h"
#include "count/split/early.h"
#include "count/split/join.h"

typedef struct {
    ways_context *ctx;
    const pass_schedule *plan;
    isa set;
    ledger *book;               /* for snapshots, or NULL */
    const lane_factor *factors; /* as in engine */
    LIST(pass_engine) engines;  /* several if the workers share out the sweeps, and not the panels */
    double done, share;         /* as in engine, for the next sweep */
    early_lines early;
} runner;

/* The window of a sweep that ignores the gains. */
#define ALL_GAINS ((term_window){0, 0})

/* The least memory that it runs in. */
double runner_bytes(const pass_schedule *plan, lane_type type, size_t terms);

/* No window may reach beyond `terms`, unless no sweep does. Close it even on failure. */
bool runner_open(runner *run, pass_planner *planner, const pass_schedule *plan, lane_type type, size_t terms);
void runner_close(runner *run);

/* Sets a residue for each term in the window, or just one for ALL_GAINS. The modulus suits the type. */
bool runner_residues(runner *run, uint64_t modulus, term_window wanted, uint64_t *residues);

/* A proved bound: the sum of the same numbers is below 2^*bits. The type is LANE_NARROW. */
bool runner_bound(runner *run, term_window wanted, double *bits);

/* After the bound, and for ALL_GAINS alone: shares the early lines among the next so many primes, if that
 * pays or is forced. Their sweeps then take no snapshots. So many processes do the same, perhaps on one
 * machine, so it keeps within its part of the memory limit. */
bool runner_share_lines(runner *run, double sweeps, double processes, bool forced);

/* For a ranged type. Only LANE_BEST_COUNT has a modulus. False without a failure if the type is too narrow.
 */
bool runner_ranged(runner *run, uint64_t modulus, ranged_sum *sum);
