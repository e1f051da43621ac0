#include "emit/snippet.h"

#include <ctype.h>
#include <string.h>

snippet snippet_variable(const char *spelled, int64_t least, int64_t most) {
    return (snippet){spelled, .least = least, .most = most};
}

snippet snippet_of_sort(const char *spelled, value_sort sort) {
    return (snippet){spelled, sort, .least = sort == SORT_TRUTH ? 0 : INT64_MIN,
                     .most = sort == SORT_TRUTH ? 1 : INT64_MAX};
}

snippet snippet_bool(bool holds) {
    return (snippet){holds ? "1" : "0",       SORT_TRUTH,     true,
                     value_of_integer(holds), .least = holds, .most = holds};
}

static const char *character_text(program *code, int64_t letter) {
    if (letter < FIRST_LONG_NAME)
        return letter < ' ' || letter > '~' ? program_integer(code, letter)
                                            : phrase(code->book, "'%c'", (char)letter);
    const char **name = &code->long_names[letter - FIRST_LONG_NAME];
    if (!*name) {
        *name = program_name(code, code->model->long_names.at[letter - FIRST_LONG_NAME]);
        DEFINE(code, "const int $1 = $2", *name, program_integer(code, letter));
    }
    return *name;
}

snippet snippet_constant(program *code, value known) {
    return (snippet){known.named ? character_text(code, known.number) : program_integer(code, known.number),
                     known.named ? SORT_CHARACTER : SORT_NUMBER,
                     true,
                     known,
                     .least = known.number,
                     .most = known.number};
}

snippet snippet_integer(program *code, int64_t number) {
    return snippet_constant(code, value_of_integer(number));
}

snippet snippet_between(const char *name, snippet first, snippet last) {
    snippet made = snippet_variable(name, first.least, MAX(first.least, last.most));
    made.limit = last.limit ? last.limit : last.text;
    return made;
}

static snippet as_number(program *code, snippet a) {
    if (a.sort == SORT_NUMBER)
        return a;
    if (a.constant && !a.value.named)
        return snippet_constant(code, a.value);
    if (a.sort == SORT_TRUTH)
        return snippet_variable(FILL(code, "one_if($1)", a.text), 0, 1);
    if (a.sort == SORT_EXACT)
        program_refuse(code, (span){0}, "a program cannot use a fraction as an integer");
    return a.sort == SORT_CHARACTER ? snippet_variable(FILL(code, "digit_value($1)", a.text), 0, 9)
                                    : snippet_number(FILL(code, "numeric($1)", a.text));
}

static bool is_digit(snippet a) {
    return snippet_is_integer(a) && a.least >= 0 && a.most <= 9;
}

snippet snippet_as(program *code, snippet a, value_sort sort) {
    if (a.sort == sort)
        return a;
    if (sort == SORT_TRUTH)
        return snippet_with(code, OP_UNEQUAL, as_number(code, a), 0);
    if (sort == SORT_CHARACTER && a.sort == SORT_MIXED)
        return snippet_of_sort(FILL(code, "(is_numeric($1) ? digit_letter($1) : $1 - NAMED)", a.text), sort);
    bool letter = sort == SORT_MIXED && a.sort == SORT_CHARACTER && !(a.constant && !a.value.named);
    snippet made = letter ? a : as_number(code, a);
    if (letter)
        made.text = FILL(code, a.constant ? "(NAMED + $1)" : "symbol_of($1)", a.text);
    else if (sort == SORT_CHARACTER && made.constant && is_digit(made))
        made.text = character_text(code, '0' + made.value.number);
    else if (sort == SORT_CHARACTER)
        made.text = FILL(code, is_digit(made) ? "('0' + $1)" : "digit_letter($1)", made.text);
    else if (sort == SORT_MIXED && made.least < INT64_MIN / 2)
        made.text = FILL(code, "numeric($1)", made.text);
    else if (sort == SORT_EXACT)
        made.text = made.constant && made.least == 1 ? "ONE" : FILL(code, "whole($1)", made.text);
    made.sort = sort;
    return made;
}

value_sort snippet_common_sort(snippet a, snippet b) {
    value_sort wider = MAX(a.sort, b.sort);
    if (a.sort == b.sort || wider == SORT_MIXED || wider == SORT_EXACT)
        return wider;
    return wider == SORT_TRUTH ? SORT_NUMBER : is_digit(a) || is_digit(b) ? SORT_CHARACTER : SORT_MIXED;
}

/* A constant on the right that settles the result does not remove a left side that may fault. */
static snippet junction(program *code, bool is_or, snippet a, snippet b) {
    a = snippet_as(code, a, SORT_TRUTH);
    b = snippet_as(code, b, SORT_TRUTH);
    if (a.constant)
        return (a.value.number != 0) == is_or ? a : b;
    if (b.constant && (b.value.number != 0) != is_or)
        return a;
    if (b.constant && !snippet_may_stop(a))
        return b;
    return snippet_of_sort(FILL(code, is_or ? "($1 or $2)" : "($1 and $2)", a.text, b.text), SORT_TRUTH);
}

snippet snippet_and(program *code, snippet a, snippet b) {
    return junction(code, false, a, b);
}

snippet snippet_or(program *code, snippet a, snippet b) {
    return junction(code, true, a, b);
}

snippet snippet_not(program *code, snippet a) {
    a = snippet_as(code, a, SORT_TRUTH);
    return a.constant ? snippet_bool(!a.value.number)
                      : snippet_of_sort(FILL(code, "(not $1)", a.text), SORT_TRUTH);
}

snippet snippet_choice(program *code, snippet condition, snippet yes, snippet no) {
    condition = snippet_as(code, condition, SORT_TRUTH);
    if (condition.constant)
        return condition.value.number ? yes : no;
    value_sort sort = snippet_common_sort(yes, no);
    yes = snippet_as(code, yes, sort);
    no = snippet_as(code, no, sort);
    return (snippet){FILL(code, "($1 ? $2 : $3)", condition.text, yes.text, no.text), sort,
                     .least = MIN(yes.least, no.least), .most = MAX(yes.most, no.most)};
}

/* The form's operator, if it has one; the helper that checks for faults; and that for the type `number`. */
static const struct {
    const char *sign, *helper, *exact;
} spellings[] = {
    [OP_ADD] = {"+", "plus", "add"},
    [OP_SUBTRACT] = {"-", "minus", "subtract"},
    [OP_MULTIPLY] = {"*", "times", "multiply"},
    [OP_DIVIDE] = {"/", "divide", "quotient"},
    [OP_REMAINDER] = {"%", .helper = "modulo"},
    [OP_POWER] = {NULL, "power", "raised"},
    [OP_ABS] = {NULL, "absolute", "magnitude"},
    [OP_GCD] = {.helper = "gcd"},
    [OP_MIN] = {NULL, "min", "lesser"},
    [OP_MAX] = {NULL, "max", "greater_of"},
    [OP_EQUAL] = {.sign = "=="},
    [OP_UNEQUAL] = {.sign = "!="},
    [OP_LESS] = {.sign = "<"},
    [OP_AT_MOST] = {.sign = "<="},
    [OP_GREATER] = {.sign = ">"},
    [OP_AT_LEAST] = {.sign = ">="},
    [OP_XOR] = {.sign = "^"},
};

static snippet comparison(program *code, operation op, snippet a, snippet b) {
    value_sort sort = op == OP_EQUAL || op == OP_UNEQUAL ? MAX(a.sort, b.sort) : SORT_NUMBER;
    sort = sort == SORT_CHARACTER || sort == SORT_MIXED ? sort : SORT_NUMBER;
    a = snippet_as(code, a, sort);
    b = snippet_as(code, b, sort);
    bool limited = a.limit && strcmp(a.limit, b.text) == 0;
    bool may[] = {a.least < b.most, a.least <= b.most && b.least <= a.most, a.most > b.least && !limited};
    bool holds = false, fails = false;
    for (int sign = -1; sign <= 1; sign++)
        *(order_satisfies(op, sign) ? &holds : &fails) |= may[sign + 1];
    if (sort == SORT_NUMBER && holds != fails && !snippet_may_stop(a) && !snippet_may_stop(b))
        return snippet_bool(holds);
    return snippet_of_sort(FILL(code, "($1 $2 $3)", a.text, spellings[op].sign, b.text), SORT_TRUTH);
}

/* Bounds the result, and says whether the plain operator is sure to give it. */
static bool bound_result(operation op, snippet a, snippet b, snippet *result) {
    int128 least = INT64_MAX, most = INT64_MIN;
    if (op == OP_MIN || op == OP_MAX) {
        least = op == OP_MIN ? MIN(a.least, b.least) : MAX(a.least, b.least);
        most = op == OP_MIN ? MIN(a.most, b.most) : MAX(a.most, b.most);
    } else if (op == OP_ABS || op == OP_GCD) {
        least = 0;
        most = MAX(MAX(-(int128)a.least, a.most), MAX(-(int128)b.least, b.most));
    } else if (op == OP_REMAINDER && b.least >= 0) {
        least = 0;
        most = MAX(b.most - 1, 0);
    } else if (is_ring_operation(op) || (op == OP_DIVIDE && a.least >= 0 && b.least > 0)) {
        for (int corner = 0; corner < 4; corner++) {
            int128 x = corner & 1 ? a.least : a.most, y = corner & 2 ? b.least : b.most;
            int128 reached = op == OP_ADD        ? x + y
                             : op == OP_SUBTRACT ? x - y
                             : op == OP_MULTIPLY ? x * y
                                                 : x / y;
            least = MIN(least, reached);
            most = MAX(most, reached);
        }
    } else {
        return op == OP_XOR;
    }
    result->least = (int64_t)MIN(MAX(least, INT64_MIN), INT64_MAX);
    result->most = (int64_t)MAX(MIN(most, INT64_MAX), INT64_MIN);
    return least >= INT64_MIN && most <= INT64_MAX && (op != OP_REMAINDER || (a.least >= 0 && b.least > 0));
}

static snippet exact_arithmetic(program *code, operation op, snippet a, snippet b) {
    const char *helper = spellings[op].exact;
    if (!helper || (!is_arithmetic(op) && !(code->numbers & NUMBERS_RATIONAL)))
        program_refuse(code, (span){0}, "a program cannot compare fractions under a modulus");
    b = snippet_as(code, b, op == OP_POWER ? SORT_NUMBER : SORT_EXACT);
    helper = op == OP_POWER && b.least < 0 ? "raised_signed" : helper;
    return snippet_of_sort(FILL(code, op == OP_ABS ? "$1($2)" : "$1($2, $3)", helper,
                                snippet_as(code, a, SORT_EXACT).text, b.text),
                           SORT_EXACT);
}

snippet snippet_operation(program *code, operation op, snippet a, snippet b) {
    value known;
    bool exact = a.sort == SORT_EXACT || b.sort == SORT_EXACT;
    if (a.constant && b.constant && !(exact && (op == OP_DIVIDE || op == OP_POWER)) &&
        value_apply(op, a.value, b.value, &known) == FAULT_NONE)
        return is_comparison(op)
                   ? snippet_bool(known.number != 0)
                   : snippet_as(code, snippet_constant(code, known), exact ? SORT_EXACT : SORT_NUMBER);
    if (is_comparison(op))
        return comparison(code, op, a, b);
    value_sort sort = exact ? SORT_EXACT : SORT_NUMBER;
    if ((is_ring_operation(op) || op == OP_DIVIDE) && snippet_equals(b, op == OP_MULTIPLY || op == OP_DIVIDE))
        return snippet_as(code, a, sort);
    if ((op == OP_ADD || op == OP_MULTIPLY) && snippet_equals(a, op == OP_MULTIPLY))
        return snippet_as(code, b, sort);
    if (exact)
        return exact_arithmetic(code, op, a, b);
    a = as_number(code, a);
    b = as_number(code, b);
    snippet made = snippet_number("");
    if (bound_result(op, a, b, &made) && spellings[op].sign)
        made.text = FILL(code, "($1 $2 $3)", a.text, spellings[op].sign, b.text);
    else
        made.text = FILL(code, op == OP_ABS ? "$1($2)" : "$1($2, $3)", spellings[op].helper, a.text, b.text);
    if ((op == OP_SUBTRACT && b.least >= 0) || (op == OP_ADD && b.most <= 0))
        made.limit = a.limit;
    return made;
}

snippet snippet_with(program *code, operation op, snippet a, int64_t b) {
    return snippet_operation(code, op, a, snippet_integer(code, b));
}

snippet snippet_range_size(program *code, snippet first, snippet last) {
    snippet size = snippet_with(code, OP_ADD, snippet_operation(code, OP_SUBTRACT, last, first), 1);
    return snippet_with(code, OP_MAX, size, 0);
}

snippet snippet_list(program *code, const char *wish, const value *items, size_t count) {
    snippet all = snippet_variable("", 0, 0);
    phrase_list spelled = {0};
    for (size_t k = 0; k < count; k++) {
        snippet item = snippet_constant(code, items[k]), before = k ? all : item;
        all = (snippet){"", snippet_common_sort(before, item), .least = MIN(before.least, item.least),
                        .most = MAX(before.most, item.most)};
    }
    for (size_t k = 0; k < count; k++)
        phrase_push(code->book, &spelled, snippet_as(code, snippet_constant(code, items[k]), all.sort).text);
    all.text = program_list(code, "int", wish, NULL, &spelled);
    return all;
}

snippet snippet_within(program *code, snippet a, snippet first, snippet last) {
    snippet numeric = snippet_bool(true);
    if (a.constant && a.value.named)
        return snippet_bool(false);
    if (a.sort == SORT_CHARACTER || a.sort == SORT_MIXED)
        numeric = snippet_of_sort(
            FILL(code, a.sort == SORT_MIXED ? "is_numeric($1)" : "is_digit($1)", a.text), SORT_TRUTH);
    return snippet_and(code, numeric,
                       snippet_and(code, snippet_operation(code, OP_AT_LEAST, a, first),
                                   snippet_operation(code, OP_AT_MOST, a, last)));
}

snippet snippet_among(program *code, snippet letter, character_list characters) {
    snippet found = snippet_bool(false);
    for (size_t k = 0; k < characters.count; k++) {
        snippet wanted = snippet_constant(code, value_of_character(characters.codes[k]));
        found = snippet_or(code, found, snippet_operation(code, OP_EQUAL, letter, wanted));
    }
    return found;
}

static const char *subscript(program *code, snippet index, snippet size) {
    index = as_number(code, index);
    bool safe = index.least >= 1 && (index.most <= size.least || strcmp(index.text, size.text) == 0 ||
                                     (index.limit && strcmp(index.limit, size.text) == 0));
    return safe ? index.text : FILL(code, "inside($1, $2)", index.text, size.text);
}

snippet snippet_row_length(program *code, size_t parameter_index, snippet row) {
    const input_shape *shape = &code->shapes[parameter_index];
    if (!shape->starts)
        return shape->columns;
    return snippet_variable(FILL(code, "($1[$2 + 1] - $1[$3])", shape->starts,
                                 subscript(code, row, shape->rows), as_number(code, row).text),
                            0, LARGEST_SIDE);
}

snippet snippet_element(program *code, size_t parameter_index, snippet row, snippet column) {
    const input_shape *shape = &code->shapes[parameter_index];
    snippet item = code->parameters[parameter_index];
    if (!item.text) {
        program_refuse(code, code->model->parameters.at[parameter_index].where,
                       "a program cannot read it here");
        return snippet_number("0");
    }
    const char *down = subscript(code, row, shape->rows);
    const char *across = subscript(code, column, snippet_row_length(code, parameter_index, row));
    item.text = FILL(code, shape->starts ? "$1[$4[$2] + $3]" : (shape->is_table ? "$1[$2][$3]" : "$1[$2]"),
                     item.text, down, across, shape->starts);
    return item;
}

bool snippet_may_stop(snippet a) {
    static const char *const harmless[] = {"min(",        "max(",          "one_if(",    "is_digit(",
                                           "is_numeric(", "digit_letter(", "symbol_of(", "count_bits(",
                                           "whole(",      "find("};
    for (const char *at = a.text; (at = strchr(at, '(')); at++) {
        const char *start = at;
        while (start > a.text && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
            start--;
        bool safe = start == at;
        for (size_t k = 0; k < COUNT_OF(harmless); k++)
            safe |= strncmp(start, harmless[k], strlen(harmless[k])) == 0;
        if (!safe)
            return true;
    }
    return false;
}

snippet snippet_keep(program *code, const char *wish, snippet a) {
    if (a.constant || !strpbrk(a.text, "(["))
        return a;
    const char *name = program_name(code, wish);
    WRITE(code, "$1 $2 = $3", a.sort == SORT_EXACT ? "number" : "int", name, a.text);
    a.text = name;
    return a;
}
