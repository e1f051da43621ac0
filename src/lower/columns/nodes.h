/* The inside of a set of columns. */
#pragma once

#include "lower/columns/columns.h"

typedef enum {
    COLUMN_CONSTANT,
    COLUMN_VARIABLE,
    COLUMN_OPERATION,
    COLUMN_IF,
    COLUMN_IS_MISSING,
    COLUMN_ELEMENT, /* row, column */
    COLUMN_LOOK_UP, /* an index into `loops`, which has `number` entries */
    COLUMN_DIRECT,  /* i, j, the next `for` variable and the step, of a node that the direct evaluator works
                       out */
} column_kind;

enum { COLUMN_OPERANDS = 5 };

/* It has no padding, as its words are the key that finds an equal column. */
typedef struct {
    column_kind kind;
    column_id operands[COLUMN_OPERANDS]; /* column 0, the constant 0, where there are fewer */
    int64_t number; /* the constant, variable, operation or array parameter; or how many loops there are */
    const expr *syntax;
    const int64_t *loops;
} column_form;

typedef struct column_node column_node;
struct column_node {
    column_node *result; /* itself, or an operand that had the same values */
    uint64_t as_of;      /* the set's clock when `result` was last known to hold; 0 if never */
    uint64_t variables;
    column_values values; /* `at` is NULL while lanes that count up have not been written out */
    int64_t *room;        /* COLUMN_LANES, or one if it depends on no variable */
    column_form form;
    bool is_truth; /* it is 0 or 1, unless it faults */
    unsigned trend;
};

struct column_set {
    ways_context *ctx;
    const problem *question;
    const words_kernel *kernel;
    LIST(column_values) arrays; /* by parameter: all of its values, once a run of them has been read */
    intern_table forms;
    LIST(column_node *) nodes; /* each after its operands */
    column_node *of_variable[COLUMN_VARIABLES];
    uint64_t clock, bound_at[COLUMN_VARIABLES], resized_at;
    column_doubts doubts;
    size_t lanes;
    arena pool, rooms;
};

/* The column of this form, or its value if that is constant. NO_ID if an operand is. */
column_id column_add_folded(column_set *set, column_form form);

/* One operation on two encoded values. */
int64_t column_apply_checked(operation op, int64_t a, int64_t b);
