/* Counts the paths through the sets of sets.h, step by step. */
#pragma once

#include "algebra/integers.h"
#include "count/observe/sets.h"

/* Fills in the layer before that step, and the number of ways to each of its sets. The ledger, which may be
 * NULL, keeps snapshots of the sets and their counts. The views are found again in each run. */
bool sets_sweep(watcher *watch, size_t step, uint64_t modulus, ledger *book, set_layer *layer,
                integers *counts);

bool counts_set_ones(ways_context *ctx, integers *counts, size_t sets);

/* Carries the counts of the sets along the transitions, forwards or backwards, to so many other sets. */
bool counts_carry(ways_context *ctx, integers *counts, const transition_list *links, bool forwards,
                  size_t sets, uint64_t modulus);
