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
    EXPR_NUMBER,  /* op, a comparison or OP_REMAINDER; slice, base, constant: number(slice, base) op constant.
                     If it is exact, it has no op and no constant */
    EXPR_PLACES,  /* a condition, with an i and a j of its own */
    EXPR_PATTERN, /* pattern; some stretch matches */
    EXPR_MATCHES, /* pattern */
    EXPR_CONTAINS,   /* index of a word or words parameter */
    EXPR_DICTIONARY, /* op, a comparison; index of a word parameter: x op word */

    EXPR_IF,      /* condition, then, else. One branch is evaluated, but the cells of all three must exist */
    EXPR_TOTAL,   /* a number, with an i and a j of its own as in EXPR_PLACES; only the total must fit */
    EXPR_PRODUCT, /* a slice; and if op is OP_REMAINDER, a modulus that reads no cell. Else only the whole
                     product must fit, so a 0 mends an overflow */
    EXPR_XOR,     /* a slice */
    /* `over`, `repeats`; the body; then, if op is OP_REMAINDER, a product's modulus. The operands after those
     * are the bounds and the filter of `repeats` again, for walks of the whole tree. Each term is skipped by
     * its own cells, as a rule is, so the node itself names no cell. */
    EXPR_OVER,
    EXPR_COMPARE_SLICES, /* op, a comparison; two slices, of which one may be of input. They go by the first
                            place where they differ. If the input's value there is no symbol, they are
                            unequal, and to order them is FAULT_NOT_A_SYMBOL */
    EXPR_AROUND_CELL,    /* row, column, then EXPR_ATTACKs: `around`, where i or j stands for something else.
                            Like    EXPR_AROUND it skips nothing. The cell is wrapped, and off the board it
                            reaches    none */
    EXPR_AT,       /* an EXPR_CELL that is named but never read, then the value: a definition written out */
    EXPR_CARRIED,  /* index in model->definitions; the place, which reads no cell and may be 0 or less */
    EXPR_FRACTION, /* fraction; a decimal, always exact */

    /* An input slice is an EXPR_ARRAY or this, which has no value: index of an array parameter; first row,
     * last row, and unless the rows are whole, first column and last column. A word of a list is a row. */
    EXPR_INPUT_SLICE,
    /* The next five are functions of the input and of their arguments, for problem_evaluate_with. The
     * arguments are the operands, looking through the sets, ranges, pairs and input slices among them. */
    EXPR_INPUT_FOLD,     /* `over`; an input slice; then the set of a count, or a product's modulus */
    EXPR_COMPARE_INPUTS, /* op, a comparison; two input slices */
    EXPR_LETTER,         /* index of a words parameter; which word, which character */
    EXPR_PICK,           /* a set of constants, and which of them, from 1: the `c` of `for c in 'a'..'z'` */
    EXPR_INPUT_FRACTION, /* index of a parameter that holds fractions; up to two subscripts. Always exact */

    EXPR_STEP, /* index in scope.step */
    /* index is a connect_kind. A row and a column for each of its points, which something round it names; the
     * same for each leap and its opposite, unless edges are chosen; and last, the set of a region's symbols.
     */
    EXPR_CONNECT,
} expr_kind;

struct expr {
    expr_kind kind;
    operation op;
    over_kind over; /* also of a total, and of a sum, product, xor, distinct or extreme of a slice */
    unsigned uses;
    uint32_t slots; /* a bit for each `for` variable that it uses from outside */
    /* It is worked out in fractions. That is so from the root of a weight or an average down through
     * + - * / ^, abs, min, max, the branches of `if`, total, sum, product, and number with its base. Any
     * other node there, a leaf too, is not marked: it is worked out in 64 bits, like all that is below it. */
    bool exact;
    bool needs_exact;       /* it holds a fraction, or a `number` of any length */
    bool floored;           /* it stands in `floor(...)` or for a definition, so it is never exact */
    bool one_row;           /* an EXPR_INPUT_SLICE whose first index is no range */
    bool is_vertex;         /* its value is sure to be a vertex of the graph */
    unsigned height, terms; /* of the tree */
    uint32_t memo;          /* from 1, for a function of the input that is the same everywhere; else 0 */
    size_t index;
    value constant;
    span pattern; /* the text between the quotes */
    const statement *repeats;
    mpq_srcptr fraction; /* in lowest terms */
    size_t count;
    expr **operands;
    span where;
    const struct lowered *lowered; /* what src/lower made of it, if it has a value */
};

typedef struct {
    unsigned uses;        /* apart from what its operands do */
    bool reads_parameter; /* the one at `index` */
    bool binds_indices;   /* the i and j inside it are its own */
    bool skips_inside;    /* a missing cell inside it leaves out one of its terms, and not the rule */
} expr_traits;

const expr_traits *expr_traits_of(expr_kind kind);

static inline bool expr_reads_parameter(const expr *node) {
    return expr_traits_of(node->kind)->reads_parameter;
}

static inline bool expr_is_input_slice(const expr *node) {
    return node->kind == EXPR_ARRAY || node->kind == EXPR_INPUT_SLICE;
}

/* The first half of model_parse. */
model *tree_parse(ways_context *ctx, const char *name, const char *bytes, size_t size);

/* The same, with the expression of `count --by` unless that is NULL. */
model *tree_parse_by(ways_context *ctx, const char *name, const char *bytes, size_t size,
                     const char *statistic);
