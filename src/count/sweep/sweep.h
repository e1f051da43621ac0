/* The general method: visit the cells in order, and keep what the partial outcomes add up to at each state.
 *
 * Where steps repeat, states are numbered in a diagram and their transitions are found once. Elsewhere a
 * layer is a flat hash table of packed states, and nothing is kept from one layer to the next. */
#pragma once

#include "count/sweep/sweeper.h"

typedef struct {
    machine_options shape;
    measure measure; /* the sweep fills in its tally */
    diagram_policy policy;
    bool open_ended;    /* keeps states whose totals are out of reach, so that any line may be the last */
    bool no_ranges;     /* see ranges.h */
    bool no_replay;     /* see replay.h */
    bool anticipates;   /* see replay.h; the caller settles the faults that are then unsure */
    bool every_total;   /* keeps all totals up to the tally's bound, and not only those that it accepts */
    bool lumps_rest;    /* with every_total: keeps the larger ones too, as one more total */
    double most_at_end; /* as in forecast */
} sweep_options;

/* Those that count fastest. */
sweep_options sweep_usual(const problem *question, bool by_columns, bool tallies, measure how);

/* It makes its own machine. Close it also after a failure. */
bool sweep_open(ways_context *ctx, sweeper *run, const problem *question, sweep_options options);
void sweep_close(sweeper *run);

/* Takes a sweep without a tally back to the first cell, under another measure. It keeps what it has learnt.
 */
bool sweep_restart(sweeper *run, measure how);

/* Goes on to the start of this line. It refuses early what cannot get there within the memory. */
bool sweep_to(sweeper *run, int64_t line);

/* The same, but it pauses between two cells once its work has reached `most_work`. */
bool sweep_try(sweeper *run, int64_t line, size_t most_work);

/* Puts the sweep at the start of a later line, with these states of its diagram and their counts. */
bool sweep_jump(sweeper *run, int64_t line, const uint32_t *numbers, mpz_t *counts, size_t count);

/* Refuses a sweep that would never end. */
bool sweep_check_length(const sweeper *run, bool skips_zones);

/* Makes the layer `live`. */
bool sweep_number_states(sweeper *run);

/* After the last line. A fault is an error; but with a tally or anticipated states it may not be real, and
 * *unsure is set instead. */
bool sweep_check_faults(sweeper *run, bool *unsure);

/* Sums the layer, over the totals that the tally accepts; or shows its parts, if it follows the statistic. */
bool sweep_read(sweeper *run, measured *found);

/* The same for a count. */
bool sweep_answer(sweeper *run, mpz_t answer);
