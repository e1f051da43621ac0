/* The grammar lets sets, slices, arrays and `number(...)` stand wherever a value can. Each operator says here
 * what it really takes, and the comparisons that are not of two plain values get nodes of their own. */
#include "lang/syntax/parser.h"

bool node_is_slice(const expr *node) {
    return node->kind == EXPR_WHOLE || node->kind == EXPR_SLICE || node->kind == EXPR_AROUND ||
           node->kind == EXPR_AROUND_CELL;
}

/* `number(slice, base)` before it has met its constant. */
static bool is_open_number(const expr *node) {
    return node->kind == EXPR_NUMBER && node->count == 2;
}

static const parameter *parameter_of(const parser *p, const expr *node) {
    return &p->model->parameters.at[node->index];
}

static expr *refuse_as_value(parser *p, const expr *node, const char *what, const char *hint) {
    return parser_refuse(p, node->where, "`" SPAN_FORMAT "` is %s, but one value is needed here\n%s",
                         SPAN_TEXT(node->where), what, hint);
}

static expr *refuse_fractions(parser *p, const expr *node) {
    return parser_refuse(p, node->where,
                         "`" SPAN_FORMAT "` %s, but this place takes only integers\n"
                         "fractions go in the arithmetic of `weight` and `average`, but not in conditions, "
                         "indices, `%%`, `floor` or `let`",
                         SPAN_TEXT(node->where),
                         expr_is_input_slice(node) ? "holds fractions" : "is a fraction");
}

expr *in_64_bits(parser *p, expr *node) {
    if (!node || !node->needs_exact)
        return node;
    for (size_t k = 0; k < node->count; k++)
        if (node->operands[k]->needs_exact)
            return in_64_bits(p, node->operands[k]);
    return is_open_number(node) ? refuse_as_value(p, node, "of any length",
                                                  "compare it with a constant, or take it `%` a constant")
                                : refuse_fractions(p, node);
}

static expr *of_integers(parser *p, expr *slice) {
    return expr_is_input_slice(slice) && parameter_holds_fractions(parameter_of(p, slice))
               ? refuse_fractions(p, slice)
               : slice;
}

expr *as_value(parser *p, expr *node) {
    if (!node)
        return NULL;
    const char *what, *hint;
    if (node->kind == EXPR_WHOLE) {
        what = "all the cells";
        hint = "name one, as in x[i], or use count, sum, min or max; a symbol called x is written 'x'";
    } else if (node_is_slice(node) || node->kind == EXPR_INPUT_SLICE) {
        what = "a slice";
        hint = "use count, sum, distinct, min or max on it, or compare it with another slice";
    } else if (node->kind == EXPR_RANGE || node->kind == EXPR_SET) {
        what = node->kind == EXPR_RANGE ? "a range" : "a set";
        hint = "test a value against it with `in`";
    } else if (node->kind == EXPR_PAIR) {
        what = "a pair";
        hint = "test it with `in`, against a set of pairs or an array with two columns";
    } else if (node->kind == EXPR_ARRAY) {
        what = "an input array";
        hint = parameter_of(p, node)->is_graph ? "a graph has vertices(NAME) vertices, and len(NAME) edges"
                                               : "give it an index, or use `in` or `len`";
    } else {
        return p->exact ? node : in_64_bits(p, node);
    }
    return refuse_as_value(p, node, what, hint);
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
                         "`%s` needs a slice of the cells here\nsuch as x, %s; an expression "
                         "is added over the places by total(...)",
                         function,
                         p->model->on_graph                    ? "x[1..v] or around(v)"
                         : p->model->family == FAMILY_SEQUENCE ? "x[1..i] or around(king)"
                                                               : "x[i, 1..j] or around(king)");
}

expr *as_set(parser *p, expr *node) {
    if (!node || node->kind == EXPR_SET)
        return node;
    if (node->kind != EXPR_RANGE && node->kind != EXPR_PAIR && !as_value(p, node))
        return NULL;
    return node_new(p, EXPR_SET, node->where, 1, &node);
}

static bool is_word(const parser *p, const expr *node) {
    const parameter *word = node->kind == EXPR_ARRAY ? parameter_of(p, node) : NULL;
    return word && word->dimensions == 1 &&
           (word->kind == PARAMETER_WORD || word->kind == PARAMETER_CHARACTERS);
}

static bool is_word_list(const parser *p, const expr *node) {
    return node->kind == EXPR_ARRAY && parameter_of(p, node)->kind == PARAMETER_WORDS;
}

expr *as_word(parser *p, expr *node, bool several) {
    if (!node || is_word(p, node) || (several && is_word_list(p, node)))
        return node;
    return parser_refuse(p, node->where, "`" SPAN_FORMAT "` is not an input word\n%s", SPAN_TEXT(node->where),
                         several
                             ? "declare one with `input w as text`, or several with `input w[m] as text`"
                             : "`x` as a whole is compared with a word that `input s as text` declares; one "
                               "cell is x[i], and a symbol called x is 'x'");
}

bool only_for_sequences(parser *p, span where, const char *feature) {
    return (p->model->family == FAMILY_SEQUENCE && !p->model->on_graph) ||
           parser_fail(p, where, "%s is only for sequences\ncompare single cells, as in x[%s] == 'a'",
                       feature, p->model->on_graph ? "v" : "i, j");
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

expr *make_input_fold(parser *p, over_kind over, expr *slice, expr *other, span where) {
    bool takes_fractions = !other && over != OVER_XOR && over != OVER_DISTINCT;
    if (!takes_fractions && !of_integers(p, slice))
        return NULL;
    expr *node = node_new(p, EXPR_INPUT_FOLD, where, other ? 2 : 1, (expr *[]){slice, other});
    if (!node)
        return NULL;
    node->over = over;
    bool of_pairs = over == OVER_COUNT && other->count && other->operands[0]->kind == EXPR_PAIR;
    p->model->parameters.at[slice->index].read_whole |= slice->count < 4 && over != OVER_ROWS && !of_pairs;
    node->needs_exact |=
        over != OVER_LENGTH && over != OVER_ROWS && parameter_holds_fractions(parameter_of(p, slice));
    return node_memoized(p, node);
}

expr *make_length(parser *p, expr *items, span where) {
    return items->kind == EXPR_ARRAY
               ? node_of_parameter(p, EXPR_LENGTH, where, items->index)
               : make_input_fold(p, items->one_row ? OVER_LENGTH : OVER_ROWS, items, NULL, where);
}

/* A product before it has met a modulus. */
static bool is_open_product(const expr *node) {
    return node->over == OVER_PRODUCT && node->op != OP_REMAINDER;
}

static expr *close_product(parser *p, const expr *product, expr *modulus, span where) {
    if (product->kind == EXPR_OVER)
        return make_over(p, product->repeats, OVER_PRODUCT, product->operands[0], modulus, where);
    expr *node = product->kind == EXPR_INPUT_FOLD
                     ? make_input_fold(p, OVER_PRODUCT, product->operands[0], modulus, where)
                     : node_new(p, EXPR_PRODUCT, where, 2, (expr *[]){product->operands[0], modulus});
    if (node)
        node->over = OVER_PRODUCT;
    return node_with_operation(node, OP_REMAINDER);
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
    if (op == OP_REMAINDER && is_open_product(left) && !(right->uses & USES_CELLS))
        return close_product(p, left, right, where);
    return node_with_operation(node_new(p, EXPR_OPERATION, where, 2, (expr *[]){left, right}), op);
}

bool node_may_be_named(const parser *p, const expr *node) {
    if (node->kind == EXPR_ELEMENT || node->kind == EXPR_LETTER || expr_is_input_slice(node))
        return parameter_of(p, node)->kind != PARAMETER_INTEGERS &&
               parameter_of(p, node)->kind != PARAMETER_EDGES;
    if (node->kind == EXPR_PICK)
        return node_may_be_named(p, node->operands[0]);
    for (size_t k = 0; node->kind == EXPR_CARRIED && k < p->lets.count; k++)
        if (p->lets.at[k].carried == node->index)
            return !p->lets.at[k].numeric;
    bool chooses = node->kind == EXPR_IF || node->kind == EXPR_AT;
    for (size_t k = chooses; (chooses || node->kind == EXPR_SET) && k < node->count; k++)
        if (node_may_be_named(p, node->operands[k]))
            return true;
    return node->kind == EXPR_CELL || (node->kind == EXPR_VALUE && node->constant.named);
}

/* What is tested for equality with a number is a number too. */
static bool match_kinds(parser *p, expr *left, expr *right) {
    return (node_may_be_named(p, left) || names_make_number(p, right)) &&
           (node_may_be_named(p, right) || names_make_number(p, left));
}

static expr *compare_in_dictionary(parser *p, operation op, expr *word, span where) {
    if (!as_word(p, word, false))
        return NULL;
    p->model->reads_in_order = true;
    return node_with_operation(node_of_parameter(p, EXPR_DICTIONARY, where, word->index), op);
}

static expr *compare_slices(parser *p, operation op, expr *left, expr *right, span where) {
    const expr *words = is_word_list(p, left) ? left : is_word_list(p, right) ? right : NULL;
    if (words)
        return parser_refuse(p, words->where,
                             "`%s` is a list of words\ncompare with one of them, as in %s[1]",
                             parameter_of(p, words)->name, parameter_of(p, words)->name);
    if (!of_integers(p, left) || !of_integers(p, right))
        return NULL;
    expr_kind kind = node_is_slice(left) || node_is_slice(right) ? EXPR_COMPARE_SLICES : EXPR_COMPARE_INPUTS;
    return node_memoized(p, node_with_operation(node_new(p, kind, where, 2, (expr *[]){left, right}), op));
}

static bool is_any_slice(const expr *node) {
    return node_is_slice(node) || expr_is_input_slice(node);
}

expr *make_comparison(parser *p, operation op, expr *left, expr *right, span where) {
    if (!left || !right)
        return NULL;
    bool whole_word =
        p->model->family == FAMILY_SEQUENCE &&
        ((left->kind == EXPR_WHOLE && is_word(p, right)) || (right->kind == EXPR_WHOLE && is_word(p, left)));
    if (!whole_word && is_any_slice(left) && is_any_slice(right))
        return compare_slices(p, op, left, right, where);
    if (left->kind == EXPR_WHOLE)
        return compare_in_dictionary(p, op, right, where);
    if (right->kind == EXPR_WHOLE && left->kind == EXPR_ARRAY)
        return compare_in_dictionary(p, comparison_mirrored(op), left, where);
    if (is_open_number(left))
        return close_number(p, op, left, right, where);
    if (is_open_number(right))
        return close_number(p, comparison_mirrored(op), right, left, where);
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
    if (!of_integers(p, items))
        return false;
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

expr *make_input_count(parser *p, expr *set, expr *slice, span where) {
    bool pairs = set->count > 0 && set->operands[0]->kind == EXPR_PAIR;
    if (pairs && parameter_of(p, slice)->dimensions != 2)
        return parser_refuse(
            p, slice->where,
            "`" SPAN_FORMAT
            "` holds no pairs\na pair is counted among the rows of a table, such as `input t[m, 2]`",
            SPAN_TEXT(slice->where));
    for (size_t k = 0; k < set->count; k++) {
        expr *member = set->operands[k];
        if ((member->kind == EXPR_PAIR) != pairs)
            return parser_refuse(p, member->where,
                                 "this set mixes pairs and single values\ncount them apart");
        if (pairs ? !match_kinds(p, member->operands[0], slice) || !match_kinds(p, member->operands[1], slice)
                  : !match_kinds(p, member, slice))
            return NULL;
    }
    return make_input_fold(p, OVER_COUNT, slice, set, where);
}

static expr *search_input_slice(parser *p, expr *wanted, expr *slice, span where) {
    if (wanted->kind != EXPR_PAIR && !as_value(p, wanted))
        return NULL;
    expr *set = as_set(p, wanted), *count = set ? make_input_count(p, set, slice, where) : NULL;
    return make_arithmetic(p, OP_GREATER, count, node_constant(p, value_of_integer(0), where), where);
}

expr *make_membership(parser *p, expr *wanted, expr *set, span where) {
    if (!wanted || !set)
        return NULL;
    if (set->kind == EXPR_INPUT_SLICE)
        return search_input_slice(p, wanted, set, where);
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
