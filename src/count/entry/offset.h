/* A sequence that starts at an offset, as an entry of the OEIS does. */
#pragma once

#include "count/series/formula.h"

enum { LARGEST_OFFSET = 1000000 };

/* A model's counts as one parameter runs on from `first`. */
typedef struct {
    ways_context *ctx;
    const model *parsed;
    binding *given; /* that of the parameter is overwritten */
    size_t parameter;
    size_t first;
} entry;

/* Moves `first` on to where the sizes are not negative, if there is such a place. */
bool entry_find_first(entry *counts);

problem *entry_problem(const entry *counts, size_t n);

/* As formula_find, for the sum from `first` on. */
formula *entry_formula(const entry *counts);
