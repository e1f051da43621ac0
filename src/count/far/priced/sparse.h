/* Cells as sparse matrices of worths. */
#pragma once

#include "count/chain/stages.h"
#include "count/far/priced/worths.h"

typedef struct {
    uint32_t from, to;
    uint32_t factor, times; /* its place among the step's factors, and how often it is taken */
} priced_entry;

typedef struct {
    size_t sources, targets;
    LIST(priced_entry) entries;
    worths factors;
} priced_step;

/* Consecutive cells, and what stepping through them needs. Starts as {ring}. */
typedef struct {
    const semiring *ring;
    LIST(priced_step) steps; /* those past `count` keep their room */
    worths spare;
    size_t since_poll;
} priced_steps;

/* Adds a step without entries; NULL on failure. */
priced_step *sparse_add(priced_steps *cells, size_t sources);
void sparse_free(priced_steps *cells);
size_t sparse_entries(const priced_steps *cells);

/* Takes a worth for each source of one step to its targets, or back. */
bool sparse_take_one(priced_steps *cells, size_t index, bool backwards, worths *state);

/* The same through all the steps, so many times. */
bool sparse_take(priced_steps *cells, int64_t turns, bool backwards, worths *state);

/* The ordinary chain of the sums over so many turns, which starts with `state`; NULL on failure. With costs,
 * it has only the entries that are cheapest for their targets as `state` goes through those turns. */
chain *sparse_chain(priced_steps *cells, size_t turns, const worths *state);
