/* The grammar lets sets, slices, arrays and `number(...)` stand wherever a value can. Each operator says here
 * what it really takes, and the comparisons that are not of two plain values get nodes of their own. */
#include "lang/syntax/parser.h"

bool node_is_slice(const expr *node) {
    return node->kind == EXPR_WHOLE || node->kind == EXPR_SLICE || node->kind == EXPR_AROUND;
}

/* `number(slice, base)` before it has met its constant. */
static bool is_open_number(const expr *node) {
    return node->kind == EXPR_NUMBER && node->count == 2;
}

static const parameter *parameter_of(const parser *p, const expr *node) {
    return &p->model->parameters.at[node->index];
}

expr *as_value(parser *p, expr *node) {
    if (!node)
        return NULL;
    const char *what, *hint;
    if (node->kind == EXPR_WHOLE) {
        what = "all the cells";
        hint = "name one, as in x[i], or use count, sum, min or max; a symbol called x is written 'x'";
    } else if (node_is_slice(node)) {
        what = "a slice";
        hint = "use count, sum, distinct, min or max on it";
    } else if (node->kind == EXPR_RANGE || node->kind == EXPR_SET) {
        what = node->kind == EXPR_RANGE ? "a range" : "a set";
        hint = "test a value against it with `in`";
    } else if (node->kind == EXPR_PAIR) {
        what = "a pair";
        hint = "test it with `in`, against a set of pairs or an array with two columns";
    } else if (node->kind == EXPR_ARRAY) {
        what = "an input array";
        hint = "give it an index, or use `in` or `len`";
    } else if (is_open_number(node)) {
        what = "of any length";
        hint = "compare it with a constant, or take it `%` a constant";
    } else {
        return node;
    }
    return parser_refuse(p, node->where, "`" SPAN_FORMAT "` is %s, but one value is needed here\n%s",
                         SPAN_TEXT(node->where), what, hint);
}

expr *as_number(parser *p, expr *node) {
    if (!as_value(p, node) || !names_make_number(p, node))
        return NULL;
    if (node->kind != EXPR_VALUE || !node->constant.named)
        return node;
    return parser_refuse(p, node->where,
                         "`" SPAN_FORMAT "` is a named symbol, but a number is needed here\n"
                         "a named symbol can only be tested with ==, != and `in`, or counted",
                         SPAN_TEXT(node->where));
}

expr *as_index(parser *p, expr *node) {
    if (!as_number(p, node))
        return NULL;
    if (node->kind != EXPR_VALUE || node->constant.number >= 1)
        return node;
    return parser_refuse(p, node->where, "there is no index " SPAN_FORMAT "\nindices count from 1",
                         SPAN_TEXT(node->where));
}

expr *as_slice(parser *p, expr *node, const char *function) {
    if (!node || node_is_slice(node))
        return node;
    return parser_refuse(p, node->where,
                         "`%s` needs a slice of the cells here\nsuch as x, %s or around(king)", function,
                         p->model->family == FAMILY_SEQUENCE ? "x[1..i]" : "x[i, 1..j]");
}

expr *as_set(parser *p, expr *node) {
    if (!node || node->kind == EXPR_SET)
        return node;
    if (node->kind != EXPR_RANGE && !as_value(p, node))
        return NULL;
    return node_new(p, EXPR_SET, node->where, 1, &node);
}

expr *as_word(parser *p, expr *node, bool several) {
    if (!node)
        return NULL;
    if (node->kind == EXPR_ARRAY) {
        const parameter *word = parameter_of(p, node);
        if (word->kind == PARAMETER_WORDS ? several
                                          : word->kind != PARAMETER_INTEGERS && word->dimensions == 1)
            return node;
    }
    return parser_refuse(p, node->where, "`" SPAN_FORMAT "` is not an input word\n%s", SPAN_TEXT(node->where),
                         several
                             ? "declare one with `input w as text`, or several with `input w[m] as text`"
                             : "`x` as a whole is compared with a word that `input s as text` declares; one "
                               "cell is x[i], and a symbol called x is 'x'");
}

bool only_for_sequences(parser *p, span where, const char *feature) {
    return p->model->family == FAMILY_SEQUENCE ||
           parser_fail(p, where, "%s is only for sequences\ncompare single cells, as in x[i, j] == 'a'",
                       feature);
}

static expr *close_number(parser *p, operation op, const expr *number, expr *constant, span where) {
    constant = node_limited(p, as_number(p, constant), USES_POSITION,
                            "what `number` is compared with or divided by");
    expr *operands[] = {number->operands[0], number->operands[1], constant};
    return node_with_operation(node_new(p, EXPR_NUMBER, where, 3, operands), op);
}

static bool is_integer(const expr *node, int64_t number) {
    return node->kind == EXPR_VALUE && value_equal(node->constant, value_of_integer(number));
}

static bool is_two_to_the_63(const expr *node) {
    return node->kind == EXPR_OPERATION && node->op == OP_POWER && is_integer(node->operands[0], 2) &&
           is_integer(node->operands[1], 63);
}

/* 2^63 - c is how everyone writes the largest integers, so it is worked out as (2^63 - 1) - c + 1. */
static expr *below_two_to_the_63(parser *p, expr *less, span where) {
    expr *largest = node_constant(p, value_of_integer(INT64_MAX), where);
    expr *one = node_constant(p, value_of_integer(1), where);
    return make_arithmetic(p, OP_ADD, make_arithmetic(p, OP_SUBTRACT, largest, less, where), one, where);
}

expr *make_arithmetic(parser *p, operation op, expr *left, expr *right, span where) {
    if (!left || !right)
        return NULL;
    if (op == OP_REMAINDER && is_open_number(left))
        return close_number(p, op, left, right, where);
    if (op == OP_SUBTRACT && is_two_to_the_63(left))
        return below_two_to_the_63(p, right, where);
    if (!as_number(p, left) || !as_number(p, right))
        return NULL;
    return node_with_operation(node_new(p, EXPR_OPERATION, where, 2, (expr *[]){left, right}), op);
}

static bool may_be_named(const parser *p, const expr *node) {
    if (node->kind == EXPR_ELEMENT || node->kind == EXPR_ARRAY)
        return parameter_of(p, node)->kind != PARAMETER_INTEGERS;
    return node->kind == EXPR_CELL || (node->kind == EXPR_VALUE && node->constant.named);
}

/* What is tested for equality with a number is a number too. */
static bool match_kinds(parser *p, expr *left, expr *right) {
    return (may_be_named(p, left) || names_make_number(p, right)) &&
           (may_be_named(p, right) || names_make_number(p, left));
}

static operation mirrored(operation op) {
    return op == OP_LESS       ? OP_GREATER
           : op == OP_AT_MOST  ? OP_AT_LEAST
           : op == OP_GREATER  ? OP_LESS
           : op == OP_AT_LEAST ? OP_AT_MOST
                               : op;
}

static expr *compare_in_dictionary(parser *p, operation op, expr *word, span where) {
    if (!as_word(p, word, false) || !only_for_sequences(p, where, "dictionary order"))
        return NULL;
    return node_with_operation(node_of_parameter(p, EXPR_DICTIONARY, where, word->index), op);
}

expr *make_comparison(parser *p, operation op, expr *left, expr *right, span where) {
    if (!left || !right)
        return NULL;
    if (left->kind == EXPR_WHOLE)
        return compare_in_dictionary(p, op, right, where);
    if (right->kind == EXPR_WHOLE && left->kind == EXPR_ARRAY)
        return compare_in_dictionary(p, mirrored(op), left, where);
    if (is_open_number(left))
        return close_number(p, op, left, right, where);
    if (is_open_number(right))
        return close_number(p, mirrored(op), right, left, where);
    if (op != OP_EQUAL && op != OP_UNEQUAL)
        return make_arithmetic(p, op, left, right, where);
    if (!as_value(p, left) || !as_value(p, right) || !match_kinds(p, left, right))
        return NULL;
    return node_with_operation(node_new(p, EXPR_OPERATION, where, 2, (expr *[]){left, right}), op);
}

static expr *number_between(parser *p, const expr *number, expr *least, expr *most, span where) {
    expr *bounds[] = {close_number(p, OP_AT_LEAST, number, least, where), NULL};
    bounds[1] = close_number(p, OP_AT_MOST, number, most, where);
    return node_new(p, EXPR_CHAIN, where, 2, bounds);
}

static expr *number_in_set(parser *p, const expr *number, const expr *set, span where) {
    if (set->count == 0) /* false, but only where the slice exists */
        return number_between(p, number, node_constant(p, value_of_integer(1), where),
                              node_constant(p, value_of_integer(0), where), where);
    size_t base = p->stack.count;
    for (size_t k = 0; k < set->count; k++) {
        expr *member = set->operands[k];
        if (!node_push(p, member->kind == EXPR_RANGE
                              ? number_between(p, number, member->operands[0], member->operands[1], where)
                              : close_number(p, OP_EQUAL, number, member, where)))
            return NULL;
    }
    if (set->count == 1)
        return p->stack.at[--p->stack.count];
    expr *any = node_from_stack(p, EXPR_OR, where, base);
    if (any)
        any->index = KEPT_WHOLE;
    return any;
}

static bool check_members(parser *p, expr *wanted, const expr *set) {
    bool pairs = wanted->kind == EXPR_PAIR;
    for (size_t k = 0; k < set->count; k++) {
        expr *member = set->operands[k];
        if ((member->kind == EXPR_PAIR) != pairs)
            return parser_fail(p, member->where, "expected %s here\nthe left side of `in` is %s",
                               pairs ? "a pair" : "a value or a range", pairs ? "a pair" : "one value");
        if (pairs ? !match_kinds(p, wanted->operands[0], member->operands[0]) ||
                        !match_kinds(p, wanted->operands[1], member->operands[1])
                  : !match_kinds(p, wanted, member))
            return false;
    }
    return true;
}

static bool check_searched_array(parser *p, expr *wanted, expr *items) {
    parameter *searched = &p->model->parameters.at[items->index];
    bool pairs = wanted->kind == EXPR_PAIR;
    if (searched->kind == PARAMETER_WORDS)
        return parser_fail(p, items->where, "`%s` holds words, not values\nlook for them with contains(%s)",
                           searched->name, searched->name);
    if (pairs && searched->dimensions != 2)
        return parser_fail(p, items->where,
                           "`%s` holds no pairs\ndeclare it with two columns: input %s[m, 2]", searched->name,
                           searched->name);
    searched->searched[pairs] = true;
    return pairs ? match_kinds(p, wanted->operands[0], items) && match_kinds(p, wanted->operands[1], items)
                 : match_kinds(p, wanted, items);
}

expr *make_membership(parser *p, expr *wanted, expr *set, span where) {
    if (!wanted || !set)
        return NULL;
    if (set->kind != EXPR_SET && set->kind != EXPR_RANGE && set->kind != EXPR_ARRAY)
        return parser_refuse(p, set->where, "`in` needs a range, a set, a string or an input array\n%s",
                             node_is_slice(set) ? "to search a slice, write count(V, SLICE) > 0"
                                                : "such as 1..4, {1, 3} or \"ab\"");
    if (set->kind == EXPR_RANGE && !(set = as_set(p, set)))
        return NULL;
    if (is_open_number(wanted) && set->kind == EXPR_SET)
        return number_in_set(p, wanted, set, where);
    if (wanted->kind != EXPR_PAIR && !as_value(p, wanted))
        return NULL;
    if (!(set->kind == EXPR_ARRAY ? check_searched_array(p, wanted, set) : check_members(p, wanted, set)))
        return NULL;
    return node_new(p, EXPR_IN, where, 2, (expr *[]){wanted, set});
}
