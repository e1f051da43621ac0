#include "emit/expression.h"

#include "explain/example.h"

#include <inttypes.h>
#include <string.h>

snippet snippet_variable(const char *name, int64_t least, int64_t most) {
    return (snippet){.text = name, .binds = BINDS_TIGHTLY, .least = least, .most = most};
}

static snippet any_number(const char *spelled) {
    return snippet_variable(spelled, INT64_MIN, INT64_MAX);
}

snippet snippet_truth(const char *spelled, binds how) {
    return (snippet){.text = spelled, .binds = how, .sort = SORT_TRUTH, .most = 1};
}

snippet snippet_bool(program *code, bool holds) {
    const char *spelled = holds ? EITHER(code, "1", "True") : EITHER(code, "0", "False");
    return (snippet){spelled,  BINDS_TIGHTLY, SORT_TRUTH, .constant = true, .value = value_of_integer(holds),
                     .most = 1};
}

static const char *character_literal(program *code, int64_t letter) {
    uint32_t one = (uint32_t)letter;
    if (code->python && letter >= FIRST_LONG_NAME)
        return phrase(code->book, "\"symbol %" PRId64 "\"", letter - FIRST_LONG_NAME);
    if (code->python)
        return program_string(code, (character_list){&one, 1});
    if (letter < ' ' || letter > '~')
        return phrase(code->book, "%" PRId64, letter);
    return phrase(code->book, "'%s%c'", letter == '\'' || letter == '\\' ? "\\" : "", (char)letter);
}

snippet snippet_constant(program *code, value known) {
    const char *spelled = known.named ? character_literal(code, known.number)
                          : known.number == INT64_MIN && !code->python
                              ? "LLONG_MIN"
                              : phrase(code->book, "%" PRId64, known.number);
    value_sort sort = known.named ? SORT_CHARACTER : SORT_NUMBER;
    return (snippet){spelled,
                     BINDS_TIGHTLY,
                     sort,
                     .constant = true,
                     .value = known,
                     .least = known.number,
                     .most = known.number};
}

snippet snippet_integer(program *code, int64_t number) {
    return snippet_constant(code, value_of_integer(number));
}

static const char *operand(program *code, snippet a, binds loosest) {
    return a.binds < loosest ? phrase(code->book, "(%s)", a.text) : a.text;
}

snippet snippet_as_number(program *code, snippet a) {
    if (a.sort == SORT_NUMBER)
        return a;
    if (a.sort == SORT_CHARACTER)
        return snippet_variable(phrase(code->book, "digit(%s)", a.text), 0, 9);
    if (a.constant)
        return snippet_constant(code, a.value);
    return snippet_variable(phrase(code->book, EITHER(code, "one_if(%s)", "int(%s)"), a.text), 0, 1);
}

snippet snippet_as_character(program *code, snippet a) {
    if (a.sort == SORT_CHARACTER)
        return a;
    a = snippet_as_number(code, a);
    a.text = a.constant && a.least >= 0 && a.most <= 9
                 ? character_literal(code, '0' + a.value.number)
                 : phrase(code->book, EITHER(code, "character(%s)", "str(%s)"), a.text);
    a.binds = BINDS_TIGHTLY;
    return a;
}

snippet snippet_as_truth(program *code, snippet a) {
    return a.sort == SORT_TRUTH ? a : snippet_with(code, OP_UNEQUAL, snippet_as_number(code, a), 0);
}

const char *snippet_condition(snippet truth) {
    return truth.constant && truth.value.number ? NULL : truth.text;
}

/* A constant on the right that settles the result does not remove the left, which may fault. */
static snippet junction(program *code, bool is_or, snippet a, snippet b) {
    if (a.constant)
        return (a.value.number != 0) == is_or ? a : b;
    if (b.constant && (b.value.number != 0) != is_or)
        return a;
    binds how = is_or ? BINDS_OR : BINDS_AND;
    const char *word = is_or ? EITHER(code, "||", "or") : EITHER(code, "&&", "and");
    return snippet_truth(phrase(code->book, "%s %s %s", a.binds == how ? a.text : operand(code, a, BINDS_NOT),
                                word, b.binds == how ? b.text : operand(code, b, BINDS_NOT)),
                         how);
}

snippet snippet_and(program *code, snippet a, snippet b) {
    return junction(code, false, a, b);
}

snippet snippet_or(program *code, snippet a, snippet b) {
    return junction(code, true, a, b);
}

snippet snippet_not(program *code, snippet a) {
    if (a.constant)
        return snippet_bool(code, !a.value.number);
    return snippet_truth(phrase(code->book, EITHER(code, "!%s", "not %s"), operand(code, a, BINDS_TIGHTLY)),
                         BINDS_NOT);
}

/* The operator that both languages have, if any, and the helper that checks for faults. */
static const struct {
    const char *sign, *helper;
    binds binds;
} spellings[] = {
    [OP_ADD] = {"+", "plus", BINDS_SUM},
    [OP_SUBTRACT] = {"-", "minus", BINDS_SUM},
    [OP_MULTIPLY] = {"*", "times", BINDS_PRODUCT},
    [OP_DIVIDE] = {"/", "divide", BINDS_PRODUCT},
    [OP_REMAINDER] = {"%", "modulo", BINDS_PRODUCT},
    [OP_POWER] = {.helper = "power"},
    [OP_ABS] = {.helper = "absolute"},
    [OP_GCD] = {.helper = "gcd"},
    [OP_MIN] = {.helper = "min"},
    [OP_MAX] = {.helper = "max"},
    [OP_EQUAL] = {.sign = "=="},
    [OP_UNEQUAL] = {.sign = "!="},
    [OP_LESS] = {.sign = "<"},
    [OP_AT_MOST] = {.sign = "<="},
    [OP_GREATER] = {.sign = ">"},
    [OP_AT_LEAST] = {.sign = ">="},
};

static snippet comparison(program *code, operation op, snippet a, snippet b) {
    bool characters =
        (op == OP_EQUAL || op == OP_UNEQUAL) && (a.sort == SORT_CHARACTER || b.sort == SORT_CHARACTER);
    a = characters ? snippet_as_character(code, a) : snippet_as_number(code, a);
    b = characters ? snippet_as_character(code, b) : snippet_as_number(code, b);
    if (!code->python && strcmp(a.text, b.text) == 0) /* compilers warn of `a == a` */
        a = any_number(phrase(code->book, "plus(%s, 0)", a.text));
    return snippet_truth(phrase(code->book, "%s %s %s", a.text, spellings[op].sign, b.text),
                         BINDS_COMPARISON);
}

/* Bounds the result, and says whether C's own operator is sure to give it. */
static bool bound_result(operation op, snippet a, snippet b, snippet *result) {
    bool plain_division = a.least >= 0 && b.least > 0;
    if (!spellings[op].sign || ((op == OP_DIVIDE || op == OP_REMAINDER) && !plain_division))
        return false;
    int128 least = op == OP_REMAINDER ? 0 : INT64_MAX, most = op == OP_REMAINDER ? b.most - 1 : INT64_MIN;
    for (int corner = 0; corner < 4 && op != OP_REMAINDER; corner++) {
        int128 x = corner & 1 ? a.least : a.most, y = corner & 2 ? b.least : b.most;
        int128 reached = op == OP_ADD ? x + y : op == OP_SUBTRACT ? x - y : op == OP_MULTIPLY ? x * y : x / y;
        least = MIN(least, reached);
        most = MAX(most, reached);
    }
    if (least < INT64_MIN || most > INT64_MAX)
        return false;
    result->least = (int64_t)least;
    result->most = (int64_t)most;
    return true;
}

static snippet arithmetic(program *code, operation op, snippet a, snippet b) {
    snippet made = any_number("");
    if (bound_result(op, a, b, &made) || (code->python && spellings[op].sign)) {
        made.binds = spellings[op].binds;
        made.text = phrase(code->book, "%s %s %s", operand(code, a, made.binds),
                           op == OP_DIVIDE && code->python ? "//" : spellings[op].sign,
                           operand(code, b, made.binds + 1));
    } else if (op == OP_ABS) {
        made.text = phrase(code->book, "%s(%s)", EITHER(code, spellings[op].helper, "abs"), a.text);
    } else {
        made.text = phrase(code->book, "%s(%s, %s)", spellings[op].helper, a.text, b.text);
    }
    return made;
}

snippet snippet_operation(program *code, operation op, snippet a, snippet b) {
    value known;
    if (a.constant && b.constant && value_apply(op, a.value, b.value, &known) == FAULT_NONE)
        return is_comparison(op) ? snippet_bool(code, known.number != 0) : snippet_constant(code, known);
    if (is_comparison(op))
        return comparison(code, op, a, b);
    return arithmetic(code, op, snippet_as_number(code, a), snippet_as_number(code, b));
}

snippet snippet_with(program *code, operation op, snippet a, int64_t b) {
    return snippet_operation(code, op, a, snippet_integer(code, b));
}

snippet snippet_element(program *code, size_t parameter_index, snippet row, snippet column) {
    snippet made = any_number(phrase(code->book, "at(%s%s, %s, %s)", EITHER(code, "&", ""),
                                     code->parameters[parameter_index], row.text, column.text));
    made.sort =
        code->model->parameters.at[parameter_index].kind != PARAMETER_INTEGERS ? SORT_CHARACTER : SORT_NUMBER;
    return made;
}

/* Whether the item is a number at all. */
static snippet is_number(program *code, snippet item) {
    if (item.sort != SORT_CHARACTER)
        return snippet_bool(code, true);
    return snippet_truth(phrase(code->book, "is_digit(%s)", item.text), BINDS_TIGHTLY);
}

static snippet in_array(program *code, const snippet *items, int width, size_t parameter_index) {
    const char *name = code->parameters[parameter_index], *wanted[2] = {"0", "0"};
    snippet possible = snippet_bool(code, true);
    for (int k = 0; k < width; k++) {
        bool characters = code->model->parameters.at[parameter_index].kind != PARAMETER_INTEGERS;
        wanted[k] = (characters ? snippet_as_character : snippet_as_number)(code, items[k]).text;
        if (!characters)
            possible = snippet_and(code, possible, is_number(code, items[k]));
    }
    const char *found =
        !code->python ? phrase(code->book, "has(&%s, %d, %s, %s)", name, width, wanted[0], wanted[1])
        : width == 1  ? phrase(code->book, "%s in values(%s)", wanted[0], name)
                      : phrase(code->book, "(%s, %s) in pairs(%s)", wanted[0], wanted[1], name);
    return snippet_and(code, possible, snippet_truth(found, EITHER(code, BINDS_TIGHTLY, BINDS_COMPARISON)));
}

static snippet in_range(const translation *here, snippet item, const set_item *range) {
    program *code = here->code;
    snippet first = translate(here, range->first), last = translate(here, range->last);
    return snippet_and(code, is_number(code, item),
                       snippet_and(code, snippet_operation(code, OP_AT_LEAST, item, first),
                                   snippet_operation(code, OP_AT_MOST, item, last)));
}

snippet snippet_member(const translation *here, const snippet *items, const value_set *set) {
    program *code = here->code;
    if (set->array != SIZE_MAX)
        return in_array(code, items, (int)set->width, set->array);
    snippet found = snippet_bool(code, false);
    for (size_t k = 0; k < set->count; k++) {
        snippet same = snippet_bool(code, true);
        for (size_t half = 0; half < set->width; half++) {
            const set_item *entry = &set->items[k * set->width + half];
            same = snippet_and(
                code, same,
                entry->last ? in_range(here, items[half], entry)
                            : snippet_operation(code, OP_EQUAL, items[half], translate(here, entry->first)));
        }
        found = snippet_or(code, found, same);
    }
    return found;
}

/* A parameter that is not declared is a constant: it is given, or a `let` of such. */
static snippet translate_parameter(program *code, size_t index) {
    const model *parsed = code->model;
    bool side = code->sizes_checked && (lowered_is_parameter(lowered_of(parsed->rows), index) ||
                                        lowered_is_parameter(lowered_of(parsed->columns), index));
    if (code->parameters[index])
        return side ? snippet_variable(code->parameters[index], 0, LARGEST_SIDE)
                    : any_number(code->parameters[index]);
    int64_t number = code->given[index].number;
    if (!code->given[index].given)
        (void)binding_evaluate(code->ctx, parsed, code->given, parsed->parameters.at[index].definition,
                               &number);
    return snippet_integer(code, number);
}

snippet translate(const translation *here, const lowered *node) {
    program *code = here->code;
    if (!context_poll(code->ctx, "writing the program", -1))
        return any_number("");
    switch (node->kind) {
    case LOWERED_CONSTANT:
        return snippet_constant(code, node->constant);
    case LOWERED_PARAMETER:
        return translate_parameter(code, node->index);
    case LOWERED_LOOP:
        return here->loops[node->index];
    case LOWERED_INDEX:
        return node->uses & USES_ROW ? here->row : here->column;
    case LOWERED_ELEMENT:
        return snippet_element(code, node->index, translate_number(here, node->operands[0]),
                               node->count > 1 ? translate_number(here, node->operands[1])
                                               : snippet_integer(code, 1));
    case LOWERED_LENGTH:
        return snippet_variable(phrase(code->book, "%s.rows", code->parameters[node->index]), 0,
                                LARGEST_SIDE);
    case LOWERED_OPERATION: {
        if (node->op == OP_XOR) {
            (void)fail_at(code->ctx, WAYS_LIMIT, node->where, "`emit` cannot write this expression");
            return any_number("");
        }
        snippet first = translate(here, node->operands[0]);
        return snippet_operation(code, node->op, first,
                                 node->count > 1 ? translate(here, node->operands[1]) : first);
    }
    case LOWERED_NOT:
        return snippet_not(code, translate_truth(here, node->operands[0]));
    case LOWERED_AND:
    case LOWERED_OR: {
        snippet made = snippet_bool(code, node->kind == LOWERED_AND);
        for (size_t k = 0; k < node->count; k++)
            made = junction(code, node->kind == LOWERED_OR, made, translate_truth(here, node->operands[k]));
        return made;
    }
    case LOWERED_MEMBER: {
        snippet items[2] = {translate(here, node->operands[0])};
        items[1] = node->count > 1 ? translate(here, node->operands[1]) : items[0];
        return snippet_member(here, items, node->set);
    }
    case LOWERED_IF:
    case LOWERED_AT:
    case LOWERED_APPLY:
    case LOWERED_OVER:
    case LOWERED_COMPARISON:
    case LOWERED_CARRIED:
    case LOWERED_STEP:
    case LOWERED_CELL:
    case LOWERED_FOLD:
    case LOWERED_PLACES:
    case LOWERED_TRACKER:
        break;
    }
    if (!here->read_cells)
        (void)fail_at(code->ctx, WAYS_LIMIT, node->where, "`emit` cannot write this expression");
    return here->read_cells ? here->read_cells(here, node) : any_number("");
}

snippet translate_number(const translation *here, const lowered *node) {
    return snippet_as_number(here->code, translate(here, node));
}

snippet translate_truth(const translation *here, const lowered *node) {
    return snippet_as_truth(here->code, translate(here, node));
}

bool translate_constant(program *code, const lowered *node, int64_t *number) {
    if (node->uses || !example_is_known(code->model, code->given, node->syntax))
        return false;
    snippet found = translate_number(&(translation){.code = code}, node);
    *number = found.value.number;
    return found.constant;
}
