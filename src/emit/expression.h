/* Expressions of the model, translated with their meaning: division rounds down, `and` and `or` stop early,
 * and a fault stops the program. The C checks only the operations that the bounds of their operands leave in
 * doubt. */
#pragma once

#include "emit/program.h"
#include "lower/lowered.h"

/* A character is a named symbol or a digit: its code in C, and a string in Python. */
typedef enum { SORT_NUMBER, SORT_TRUTH, SORT_CHARACTER } value_sort;

typedef enum {
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_TIGHTLY
} binds;

typedef struct {
    const char *text;
    binds binds;
    value_sort sort;
    bool constant; /* then it is `value` */
    value value;
    int64_t least, most; /* of a number */
} snippet;

/* What the variables are called where an expression stands. */
typedef struct translation translation;
struct translation {
    program *code;
    snippet row, column, loops[MOST_LOOPS];
    /* For cells, and for functions of slices and patterns; NULL in a `paths` model. */
    snippet (*read_cells)(const translation *here, const lowered *node);
    void *user;
};

snippet snippet_variable(const char *name, int64_t least, int64_t most);
snippet snippet_constant(program *code, value known);
snippet snippet_integer(program *code, int64_t number);
snippet snippet_bool(program *code, bool holds);
snippet snippet_truth(const char *spelled, binds how);
snippet snippet_operation(program *code, operation op, snippet a, snippet b);
snippet snippet_with(program *code, operation op, snippet a, int64_t b);
snippet snippet_and(program *code, snippet a, snippet b);
snippet snippet_or(program *code, snippet a, snippet b);
snippet snippet_not(program *code, snippet a);
snippet snippet_as_truth(program *code, snippet a);
snippet snippet_as_number(program *code, snippet a);

/* A number that is not a digit becomes something that equals no character. */
snippet snippet_as_character(program *code, snippet a);

/* An element of an input array. */
snippet snippet_element(program *code, size_t parameter_index, snippet row, snippet column);

/* Whether a value, or the two of a pair, are in a set of values and ranges, or in an input array. */
snippet snippet_member(const translation *here, const snippet *items, const value_set *set);

/* The text of a condition; NULL if it always holds. */
const char *snippet_condition(snippet truth);

snippet translate(const translation *here, const lowered *node);
snippet translate_number(const translation *here, const lowered *node);
snippet translate_truth(const translation *here, const lowered *node);

/* A number of the model; a fixed one mentions no cell and no loop. */
#define translate_written(here, written) translate_number(here, lowered_of(written))
#define translate_fixed(owner, written) translate_written(&(translation){.code = (owner)}, written)

/* Whether the expression is the same for every input, and if so its value. */
bool translate_constant(program *code, const lowered *node, int64_t *number);
