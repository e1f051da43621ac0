/* Expressions of the form that mean what the model's language means. They check for faults unless the ranges
 * of their operands rule those out, convert between sorts, and work out constants. */
#pragma once

#include "emit/program.h"
#include "scheme/linear.h"

/* The text must be a name, a call or an element, or else be in brackets. */
snippet snippet_variable(const char *spelled, int64_t least, int64_t most);
snippet snippet_of_sort(const char *spelled, value_sort sort);
snippet snippet_constant(program *code, value known);
snippet snippet_integer(program *code, int64_t number);
snippet snippet_bool(bool holds);

static inline snippet snippet_number(const char *spelled) {
    return snippet_of_sort(spelled, SORT_NUMBER);
}

/* Whether it is held as a plain integer, and so can be neither a name nor a fraction. */
static inline bool snippet_is_integer(snippet a) {
    return a.sort == SORT_NUMBER || a.sort == SORT_TRUTH;
}

static inline bool snippet_equals(snippet a, int64_t number) {
    return a.constant && value_equal(a.value, value_of_integer(number));
}

static inline bool snippet_may_be_zero(snippet a) {
    return a.least <= 0 && a.most >= 0;
}

/* A variable that runs from `first` up to `last`. */
snippet snippet_between(const char *name, snippet first, snippet last);

/* A name that is asked for as a number stops the program. A number that is no digit becomes the character -1.
 */
snippet snippet_as(program *code, snippet a, value_sort sort);

/* The sort that can hold both. */
value_sort snippet_common_sort(snippet a, snippet b);

snippet snippet_and(program *code, snippet a, snippet b);
snippet snippet_or(program *code, snippet a, snippet b);
snippet snippet_not(program *code, snippet a);
snippet snippet_choice(program *code, snippet condition, snippet yes, snippet no);

/* In the type `number` if either operand is. OP_ABS ignores b. */
snippet snippet_operation(program *code, operation op, snippet a, snippet b);
snippet snippet_with(program *code, operation op, snippet a, int64_t b);

/* How many integers there are from `first` to `last`. */
snippet snippet_range_size(program *code, snippet first, snippet last);

/* Defines a list of the values. The result has its name for a text, and the sort and the range of its items.
 */
snippet snippet_list(program *code, const char *wish, const value *items, size_t count);

/* Whether first <= a <= last; false for a name. */
snippet snippet_within(program *code, snippet a, snippet first, snippet last);

/* Whether the character is one of these. */
snippet snippet_among(program *code, snippet letter, character_list characters);

/* Of an input array. The column of a list is 1. */
snippet snippet_element(program *code, size_t parameter_index, snippet row, snippet column);
snippet snippet_row_length(program *code, size_t parameter_index, snippet row);

/* Whether working it out could stop the program. */
bool snippet_may_stop(snippet a);

/* Writes `int NAME = a`, with the type that its sort needs, and returns the variable. A constant or a plain
 * name is returned as it is. */
snippet snippet_keep(program *code, const char *wish, snippet a);
