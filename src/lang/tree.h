/* The syntax tree of an expression. Only src/lang and src/lower may include this. */
#pragma once

#include "lang/model.h"

/* A sequence is one column: its cells and slices have the column 1 filled in. Checkpoints store these
 * numbers, so a new kind goes at the end. */
typedef enum {
    EXPR_VALUE,     /* constant */
    EXPR_PARAMETER, /* index; an integer parameter */
    EXPR_LOOP,      /* index; a `for` variable, the outermost being 0 */
    EXPR_ROW,       /* i */
    EXPR_COLUMN,    /* j */
    EXPR_CELL,      /* row, column */
    EXPR_ELEMENT,   /* index of an array parameter; one or two subscripts */
    EXPR_LENGTH,    /* index of an array parameter */
    EXPR_OPERATION, /* op; two operands (one for OP_ABS); min and max of several numbers nest */
    EXPR_NOT,       /* one */
    EXPR_AND,       /* two or more */
    EXPR_OR,        /* two or more */
    EXPR_CHAIN,     /* the comparisons of a < b < c, as EXPR_AND but never split; they share operands */
    EXPR_IN,        /* a value or a pair, then a set; `not in` is EXPR_NOT of it */
    EXPR_PAIR,      /* two */
    EXPR_RANGE,     /* first, last; only in a set */
    EXPR_SET,       /* values, ranges or pairs; a lone range or a string after `in` becomes one */
    EXPR_ARRAY,     /* index; an array parameter as a set, of pairs if a pair is looked for */
    EXPR_WHOLE,     /* the slice x */
    EXPR_SLICE,     /* first row, last row, first column, last column */
    EXPR_AROUND,    /* the slice that its EXPR_ATTACKs reach */
    EXPR_ATTACK,    /* rows down, columns right; index is 1 if it slides. Named attacks are spelled out */
    EXPR_COUNT,     /* a set (a lone value becomes one), then a slice */
    EXPR_SUM,       /* a slice */
    EXPR_DISTINCT,  /* a slice */
    EXPR_EXTREME,   /* op, OP_MIN or OP_MAX; a slice */
    EXPR_NUMBER,   /* op, a comparison or OP_REMAINDER; slice, base, constant: number(slice, base) op constant
                    */
    EXPR_PLACES,   /* a condition, with an i and a j of its own */
    EXPR_PATTERN,  /* pattern; some stretch matches */
    EXPR_MATCHES,  /* pattern */
    EXPR_CONTAINS, /* index of a word or words parameter */
    EXPR_DICTIONARY, /* op, a comparison; index of a word parameter: x op word */

} expr_kind;

struct expr {
    expr_kind kind;
    operation op;
    unsigned uses;
    unsigned height, terms; /* of the tree */
    size_t index;
    value constant;
    span pattern; /* the text between the quotes */
    size_t count;
    expr **operands;
    span where;
    const struct lowered *lowered; /* what src/lower made of it, if it has a value */
};

typedef struct {
    unsigned uses;        /* apart from what its operands do */
    bool reads_parameter; /* the one at `index` */
    bool binds_indices;   /* the i and j inside it are its own */
} expr_traits;

const expr_traits *expr_traits_of(expr_kind kind);

static inline bool expr_reads_parameter(const expr *node) {
    return expr_traits_of(node->kind)->reads_parameter;
}

/* The first half of model_parse. */
model *tree_parse(ways_context *ctx, const char *name, const char *bytes, size_t size);
