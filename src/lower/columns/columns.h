/* Evaluates lowered expressions on many lanes at once, an operation at a time. A column is an expression of
 * numbered variables, which the caller binds to a value for each lane. Equal expressions are one column, and
 * a column is worked out again only after one of its own variables has changed.
 *
 * Each result comes with bounds. Where those of its operands rule out a fault, an operation is a bare loop.
 * Elsewhere it goes through value_apply, and a lane that faults holds COLUMN_FAULT. */
#pragma once

#include "kernel/words/words.h"
#include "lower/lowered.h"

enum { COLUMN_LANES = 512, COLUMN_VARIABLES = 64 };

/* The lowest numbers stand for what is not an integer. A true integer among them counts as a fault, so a
 * fault here only means that the direct evaluator must be asked. */
#define COLUMN_FAULT INT64_MIN
#define COLUMN_MISSING (INT64_MIN + 1) /* for the caller's use: no expression gives it */
#define COLUMN_FIRST_NAME (INT64_MIN + 2)
#define COLUMN_LEAST_INTEGER (INT64_MIN + ((int64_t)1 << 33))

static inline int64_t column_encode(value held) {
    return held.named                           ? COLUMN_FIRST_NAME + held.number
           : held.number < COLUMN_LEAST_INTEGER ? COLUMN_FAULT
                                                : held.number;
}

typedef struct column_set column_set;
typedef uint32_t column_id;

column_set *columns_new(ways_context *ctx, const problem *question);
void columns_free(column_set *set);
const words_kernel *columns_kernel(const column_set *set);

/* Each of these gives NO_ID if an operand is NO_ID, if the set is full, or on a failure. */
column_id column_constant(column_set *set, int64_t encoded);
column_id column_variable(column_set *set, unsigned variable);
column_id column_apply(column_set *set, operation op, column_id a, column_id b);
column_id column_if(column_set *set, column_id condition, column_id then, column_id otherwise);
column_id column_element(column_set *set, size_t parameter_index, column_id row, column_id column);
column_id column_is_missing(column_set *set, column_id operand);

/* base ^ exponent % modulus, from a table. An exponent that is not from 0 to count - 1 faults. */
column_id column_power(column_set *set, uint64_t base, column_id exponent, size_t count, uint64_t modulus);

/* 0 or 1. The second operand's faults count only where the first leaves the answer open. */
column_id column_and(column_set *set, column_id a, column_id b);
column_id column_or(column_set *set, column_id a, column_id b);
column_id column_not(column_set *set, column_id operand);

/* What the names in an expression stand for. */
typedef struct column_scope column_scope;
struct column_scope {
    column_id index[AXES];
    const int64_t *loops; /* the `for` variables that are fixed; they must outlive the set */
    size_t loop_count;
    column_id next_loop; /* the one after those, or NO_ID */
    /* Is offered each node that reads cells, from the top down. If it returns false the node is taken apart,
     * and a read gives NO_ID. May be NULL. */
    bool (*read)(const column_scope *names, const lowered *node, column_id *found);
    void *job;
    column_id step[2]; /* as in `scope`, along a route */
};

/* NO_ID also for an exact node, and for a function of cells that only the direct evaluator knows. */
column_id column_of(column_set *set, const lowered *node, const column_scope *names);

/* Whether the operand is among the listed members of the set. */
column_id column_member(column_set *set, column_id operand, const value_set *members,
                        const column_scope *names);

/* A bit for each variable that it depends on. */
uint64_t column_variables(const column_set *set, column_id id);

/* Adds to the list the largest parts of the column that depend on only these variables, each once. False if
 * that would make more than `most`. */
bool column_parts(const column_set *set, column_id id, uint64_t variables, column_id *parts, size_t *count,
                  size_t most);

/* Whether it is an integer constant, and which. */
bool column_is_integer(const column_set *set, column_id id, int64_t *number);

/* Whether it is the column `base` plus a constant that is below 2^32 in size, and which. */
bool column_is_shifted(const column_set *set, column_id id, column_id base, int64_t *shift);

/* How it may change as the variable grows: a sum of these, so 0 if it does not. The variable must be missing
 * in every lane or in none. */
enum { TREND_RISES = 1, TREND_FALLS = 2, TREND_ANY = 3 };
unsigned column_trend(column_set *set, column_id id, unsigned variable);

/* Lane k holds at[k & mask], which lies from least to most. The mask is SIZE_MAX, or 0 if those are equal. */
typedef struct {
    const int64_t *at;
    size_t mask;
    int64_t least, most;
    bool counts_up; /* lane k is known to hold least + k */
} column_values;

static inline word_run column_run(column_values values) {
    return (word_run){values.at, values.mask};
}

static inline int64_t column_lane(const column_values *values, size_t lane) {
    return values->at[lane & values->mask];
}

/* Only for binding: the numbers from `first` on, which are not written out. */
static inline column_values column_counting_up(int64_t first, size_t lanes) {
    return (column_values){NULL, SIZE_MAX, first, first + (int64_t)lanes - 1, true};
}

/* Finds the bounds of at least one number. */
column_values column_values_of(const int64_t *numbers, size_t count);

/* The numbers are not copied. Binding a variable that no column uses does nothing. */
void column_bind_to(column_set *set, unsigned variable, const column_values *values);
void column_bind_all(column_set *set, unsigned variable, int64_t encoded);

static inline void column_bind(column_set *set, unsigned variable, column_values values) {
    column_bind_to(set, variable, &values);
}

/* On 1 to COLUMN_LANES lanes. The result is valid until one of its variables is bound again, or the number of
 * lanes changes. A failure is left in the context, and faults the lanes. */
column_values column_evaluate(column_set *set, column_id id, size_t lanes);

/* What could not be proved for all the values within a variable's bounds, but only for those in its lanes.
 * Each is a bit for each variable. */
typedef struct {
    uint64_t faults; /* that nothing faults */
    uint64_t bends;  /* that too, and that each result is a linear function of it */
} column_doubts;

/* Of what has been worked out since the last call. */
column_doubts columns_take_doubts(column_set *set);
