/* Evaluates an expression for a whole run of values of one variable. It finds the value at the start of the
 * run, the slope, and how far that line holds. So the values of x[i] that `abs(x[i] - i) == k` accepts are
 * listed in a few evaluations, however many symbols there are. */
#pragma once

#include "lower/lowered.h"

enum { MOST_LINEAR_READS = 16 };

typedef struct {
    value held;
    int64_t slope; /* 0 for a named symbol */
} linear;

static inline linear linear_of(int64_t number, int64_t slope) {
    return (linear){value_of_integer(number), slope};
}

/* The variable is i, a `for` variable, or only what the values of the reads follow. */
typedef struct {
    ways_context *ctx;
    const problem *question;
    scope at;
    unsigned moving; /* USES_ROW, USES_LOOP or 0 */
    size_t slot;     /* of the `for` variable */
    int64_t reach;   /* all that has been found holds for so many further steps; it only ever falls */
    const lowered *const *reads;
    const linear *read_values;
    size_t read_count;
} linear_run;

/* False on a fault at the start of the run, on a read that has no value, and on results past 2^61. Nothing
 * faults in the rest of the reach. Takes no notice of missing cells. */
bool linear_evaluate(linear_run *run, const lowered *node, linear *found);

/* The same for an integer, and for one that stays the same throughout the reach. */
bool linear_integer(linear_run *run, const lowered *node, linear *found);
bool linear_constant(linear_run *run, const lowered *node, int64_t *number);
bool linear_truth(linear_run *run, const lowered *node, bool *truth);

/* Cuts the reach to where the two compare as they do at its start, and returns the sign of a - b. */
int linear_compare(linear_run *run, linear a, linear b);

/* Whether it keeps its value when i and all the cells that it reads grow by the same amount. */
bool sees_only_differences(const lowered *node);
