/* The operands that have brackets of their own: calls, subscripts, and patterns with expressions in them. */
#include "lang/syntax/parser.h"

#include "base/text/suggest.h"

#include <stdlib.h>
#include <string.h>

static bool push_attack(parser *p, expr *down, expr *right, bool slides, span where) {
    expr *node = node_new(p, EXPR_ATTACK, where, 2, (expr *[]){down, right});
    if (node)
        node->index = slides;
    return node_push(p, node);
}

static bool push_named_attack(parser *p) {
    /* A step is known by the square of its length. */
    enum { STRAIGHT = 1 << 1, DIAGONAL = 1 << 2, KNIGHT = 1 << 5 };
    static const struct {
        const char *name;
        unsigned steps;
        bool slides;
    } attacks[] = {
        {"wazir", STRAIGHT, false},          {"ferz", DIAGONAL, false}, {"king", STRAIGHT | DIAGONAL, false},
        {"knight", KNIGHT, false},           {"rook", STRAIGHT, true},  {"bishop", DIAGONAL, true},
        {"queen", STRAIGHT | DIAGONAL, true}};
    span where = parser_span(p, p->next);
    suggestion near = suggest_begin(where.source->text + where.offset, where.length);
    for (size_t k = 0; k < COUNT_OF(attacks); k++) {
        suggest_offer(&near, attacks[k].name);
        if (!parser_accept(p, attacks[k].name))
            continue;
        for (int down = -2; down <= 2; down++)
            for (int right = -2; right <= 2; right++)
                if (attacks[k].steps >> (down * down + right * right) & 1 &&
                    !push_attack(p, node_constant(p, value_of_integer(down), where),
                                 node_constant(p, value_of_integer(right), where), attacks[k].slides, where))
                    return false;
        return true;
    }
    return parser_fail_expected(
        p, "an attack",
        suggest_hint(&near,
                     "use wazir, ferz, king, knight, rook, bishop, queen or an offset such as (1, 2)"));
}

/* attacks = (NAME | offsets) {"," (NAME | offsets)} */
expr *parse_attacks(parser *p, unsigned allowed) {
    const token *first = p->next;
    size_t base = p->stack.count;
    do {
        const token *start = p->next;
        expr *pair[2];
        if (!parser_at(p, "(") ? !push_named_attack(p)
                               : !parse_offsets(p, allowed, "an attack", pair) ||
                                     !push_attack(p, pair[0], pair[1], false, parser_since(p, start)))
            return NULL;
    } while (parser_accept(p, ","));
    return node_from_stack(p, EXPR_AROUND, parser_since(p, first), base);
}

/* Where the expression that starts at `at` ends: at one of `stops`, outside its own brackets and quotes. */
static size_t embedded_end(const char *bytes, size_t at, size_t end, const char *stops) {
    for (size_t depth = 0; at < end && (depth > 0 || !strchr(stops, bytes[at])); at++) {
        uint32_t code;
        if (bytes[at] == '\'' && at + 2 < end)
            at += 1 + utf8_decode(bytes + at + 1, end - at - 1, &code);
        else if (strchr("([{", bytes[at]))
            depth++;
        else if (strchr(")]}", bytes[at]) && depth > 0)
            depth--;
    }
    return MIN(at, end);
}

/* Parses what follows the mark at *at, and leaves *at on the mark that ends it. */
static bool push_embedded(parser *p, span pattern, size_t *at, const char *stops) {
    const char *bytes = pattern.source->text;
    size_t limit = pattern.offset + pattern.length, start = *at + 1;
    size_t end = embedded_end(bytes, start, limit, stops);
    bool symbol = *stops == '>';
    if (end == limit)
        return parser_fail(p, ((span){pattern.source, *at, 1}), "expected a `%c` after this `%c`\n%s", *stops,
                           bytes[*at], "a `\\` before a character makes it a symbol");
    span where = {pattern.source, start, end - start};
    const token *resume = p->next;
    token_list tokens = {0};
    expr *node = NULL;
    if (lexer_read(p->ctx, where, LEX_EMBEDDED, &tokens)) {
        p->next = tokens.at;
        if (p->next->kind == TOKEN_END)
            parser_fail_expected(p, "an expression", symbol ? "as in <12>" : "as in {3}, {0,3} or {3,}");
        else
            node = symbol ? as_value(p, parse_expression(p)) : as_number(p, parse_expression(p));
        if (node && p->next->kind != TOKEN_END && !parser_fail_expected(p, symbol ? "`>`" : "`}`", ""))
            node = NULL;
    }
    LIST_FREE(p->ctx, &tokens);
    p->next = resume;
    *at = end;
    if (!node || !node_limited(p, node, USES_LOOP, "an expression in a pattern"))
        return false;
    node->where = where;
    return node_push(p, node) && LIST_PUSH(p->ctx, &p->model->settings, node);
}

/* repeat = "{" number ["," [number]] "}" */
static bool push_repeat(parser *p, span pattern, size_t *at) {
    const char *bytes = pattern.source->text;
    if (!push_embedded(p, pattern, at, "},"))
        return false;
    bool ended = bytes[*at] == '}' || bytes[*at + 1 + strspn(bytes + *at + 1, " \t")] == '}';
    return ended || push_embedded(p, pattern, at, "}");
}

/* Only the expressions are read here: the rest of a pattern depends on the symbols, and so on the input. */
expr *parse_pattern(parser *p, expr_kind kind) {
    span where = parser_span(p, p->next), pattern = parser_quoted(p, p->next);
    p->next++;
    if (!only_for_sequences(p, where, "a pattern"))
        return NULL;
    size_t base = p->stack.count;
    bool in_class = false;
    for (size_t at = pattern.offset; at < pattern.offset + pattern.length; at++) {
        char mark = pattern.source->text[at];
        if (mark == '\\')
            at++;
        else if (mark == '[' || mark == ']')
            in_class = mark == '[';
        else if (mark == '<' ? !push_embedded(p, pattern, &at, ">")
                             : mark == '{' && !in_class && !push_repeat(p, pattern, &at))
            return NULL;
    }
    expr *node = node_from_stack(p, kind, where, base);
    if (node)
        node->pattern = pattern;
    return node;
}

typedef struct function function;
struct function {
    const char *name, *usage;
    expr *(*parse)(parser *p, const function *called, span where); /* reads the arguments */
    expr_kind kind;
    operation op;
};

static bool next_argument(parser *p, const function *called) {
    return parser_expect(p, ",", called->usage);
}

/* count "(" (value | range | set) ["," slice] ")" */
static expr *parse_count(parser *p, const function *called, span where) {
    if (p->next->kind == TOKEN_PATTERN && (parser_is(p, p->next + 1, ")") || parser_is(p, p->next + 1, ",")))
        return parser_refuse(p, parser_span(p, p->next),
                             "`count` takes symbols, not quoted text\ncount where a pattern occurs with "
                             "matches(\"...\"), and cells with count('a') or count({'a', 'b'})");
    if (p->model->family == FAMILY_PATHS)
        return parser_refuse(p, where, "a `paths` model has no cells to count");
    expr *operands[] = {as_set(p, parse_expression(p)), NULL};
    if (!operands[0])
        return NULL;
    for (size_t k = 0; k < operands[0]->count; k++)
        if (operands[0]->operands[k]->kind == EXPR_PAIR)
            return as_value(p, operands[0]->operands[k]);
    operands[1] = parser_accept(p, ",") ? as_slice(p, parse_expression(p), called->name)
                                        : node_new(p, EXPR_WHOLE, where, 0, NULL);
    return node_new(p, EXPR_COUNT, where, 2, operands);
}

/* (sum | distinct) "(" slice ")" */
static expr *parse_total(parser *p, const function *called, span where) {
    expr *slice = as_slice(p, parse_expression(p), called->name);
    return node_new(p, called->kind, where, 1, &slice);
}

/* (min | max) "(" (slice | number {"," number}) ")" */
static expr *parse_extreme(parser *p, const function *called, span where) {
    expr *node = parse_expression(p);
    if (node && node_is_slice(node))
        return node_with_operation(node_new(p, EXPR_EXTREME, where, 1, &node), called->op);
    node = as_number(p, node);
    while (node && parser_accept(p, ","))
        node = make_arithmetic(p, called->op, node, parse_expression(p), where);
    return node;
}

/* abs "(" number ")" */
static expr *parse_magnitude(parser *p, const function *called, span where) {
    expr *operand = as_number(p, parse_expression(p));
    return node_with_operation(node_new(p, EXPR_OPERATION, where, 1, &operand), called->op);
}

/* gcd "(" number "," number ")" */
static expr *parse_divisor(parser *p, const function *called, span where) {
    expr *left = parse_expression(p);
    return left && next_argument(p, called) ? make_arithmetic(p, called->op, left, parse_expression(p), where)
                                            : NULL;
}

/* number "(" slice "," number ")" */
static expr *parse_digits(parser *p, const function *called, span where) {
    expr *operands[] = {as_slice(p, parse_expression(p), called->name), NULL};
    if (operands[0] && next_argument(p, called))
        operands[1] = parse_number(p, USES_POSITION, "the base of `number`");
    return node_new(p, EXPR_NUMBER, where, 2, operands);
}

/* places "(" condition ")" */
static expr *parse_places(parser *p, const function *called, span where) {
    expr *condition = as_number(p, parse_expression(p));
    return node_new(p, called->kind, where, 1, &condition);
}

/* matches "(" PATTERN ")" */
static expr *parse_matches(parser *p, const function *called, span where) {
    if (p->next->kind != TOKEN_PATTERN) {
        parser_fail_expected(p, "a pattern in a rule", called->usage);
        return NULL;
    }
    expr *node = parse_pattern(p, called->kind);
    if (node)
        node->where = where;
    return node;
}

/* contains "(" NAME ")" */
static expr *parse_contains(parser *p, const function *called, span where) {
    if (p->next->kind == TOKEN_PATTERN)
        return parser_refuse(
            p, parser_span(p, p->next),
            "`contains` takes an input word\na pattern is a condition by itself: require \"ab\"");
    const expr *words = as_word(p, parse_expression(p), true);
    if (!words || !only_for_sequences(p, where, "`contains`"))
        return NULL;
    return node_of_parameter(p, called->kind, where, words->index);
}

/* len "(" NAME ")" */
static expr *parse_length(parser *p, const function *called, span where) {
    const expr *items = parse_expression(p);
    if (!items)
        return NULL;
    if (items->kind != EXPR_ARRAY || p->model->parameters.at[items->index].dimensions != 1)
        return parser_refuse(p, items->where,
                             "`len` needs an input word, or an input array with one index\n"
                             "declare a word with `input s as text`");
    return node_of_parameter(p, called->kind, where, items->index);
}

/* around "(" attacks ")" */
static expr *parse_around(parser *p, const function *called, span where) {
    (void)called;
    expr *node = parse_attacks(p, USES_POSITION);
    if (node)
        node->where = where;
    return node;
}

static const function functions[] = {
    {"count", "as in count(1) or count({a, b}, x[1..i])", parse_count, EXPR_COUNT, 0},
    {"sum", "as in sum(x) or sum(x[1..i])", parse_total, EXPR_SUM, 0},
    {"distinct", "as in distinct(x)", parse_total, EXPR_DISTINCT, 0},
    {"min", "as in min(a, b) or min(x[1..i])", parse_extreme, EXPR_EXTREME, OP_MIN},
    {"max", "as in max(a, b) or max(x[1..i])", parse_extreme, EXPR_EXTREME, OP_MAX},
    {"abs", "as in abs(a)", parse_magnitude, EXPR_OPERATION, OP_ABS},
    {"gcd", "as in gcd(a, b)", parse_divisor, EXPR_OPERATION, OP_GCD},
    {"number", "as in number(x, 10)", parse_digits, EXPR_NUMBER, 0},
    {"places", "as in places(x[i] > 0)", parse_places, EXPR_PLACES, 0},
    {"matches", "as in matches(\"11\")", parse_matches, EXPR_MATCHES, 0},
    {"contains", "as in contains(w)", parse_contains, EXPR_CONTAINS, 0},
    {"len", "as in len(s)", parse_length, EXPR_LENGTH, 0},
    {"around", "as in around(king) or around((0, 1), (1, 0))", parse_around, EXPR_AROUND, 0},
};

/* call = NAME "(" arguments ")" */
expr *parse_call(parser *p) {
    const token *name = p->next;
    span spelling = parser_span(p, name);
    for (const function *called = functions; called < functions + COUNT_OF(functions); called++) {
        if (!parser_is(p, name, called->name))
            continue;
        p->next = token_after(name + 1);
        span where = parser_since(p, name);
        p->next = name + 2;
        expr *node = called->parse(p, called, where);
        return node && parser_expect(p, ")", called->usage) ? node : NULL;
    }
    suggestion near = suggest_begin(spelling.source->text + spelling.offset, spelling.length);
    for (size_t k = 0; k < COUNT_OF(functions); k++)
        suggest_offer(&near, functions[k].name);
    return parser_refuse(p, spelling, "there is no function `" SPAN_FORMAT "`\n%s", SPAN_TEXT(spelling),
                         suggest_hint(&near, "an index takes square brackets, and a product needs its `*`"));
}

static expr *make_cells(parser *p, expr *indices[2], size_t count, span where) {
    bool sequence = p->model->family == FAMILY_SEQUENCE;
    if (count != (sequence ? 1 : 2))
        return parser_refuse(p, where, "%s",
                             sequence ? "a cell of a sequence has one index\nas in x[i]"
                                      : "a cell of a board has two indices\nas in x[i, j], row first");
    if (sequence && !(indices[1] = node_constant(p, value_of_integer(1), where)))
        return NULL;
    expr *bounds[4];
    for (size_t k = 0; k < 2; k++) {
        bool range = indices[k]->kind == EXPR_RANGE;
        bounds[2 * k] = range ? indices[k]->operands[0] : indices[k];
        bounds[2 * k + 1] = range ? indices[k]->operands[1] : indices[k];
        if (!as_index(p, bounds[2 * k]) || !node_limited(p, indices[k], USES_POSITION, "an index of `x`"))
            return NULL;
    }
    if (indices[0]->kind == EXPR_RANGE || indices[1]->kind == EXPR_RANGE)
        return node_new(p, EXPR_SLICE, where, 4, bounds);
    return node_new(p, EXPR_CELL, where, 2, indices);
}

static expr *make_element(parser *p, size_t array_index, expr *indices[2], size_t count, span where) {
    const parameter *items = &p->model->parameters.at[array_index];
    if (items->kind == PARAMETER_WORDS)
        return parser_refuse(p, where, "`%s` is a list of words, which takes no index\nuse contains(%s)",
                             items->name, items->name);
    if (count != items->dimensions)
        return parser_refuse(p, where, "`%s` takes %s\nas in %s[%s]", items->name,
                             items->dimensions == 1 ? "one index" : "two indices", items->name,
                             items->dimensions == 1 ? "i" : "i, j");
    for (size_t k = 0; k < count; k++)
        if (!as_index(p, indices[k]))
            return NULL;
    expr *node = node_new(p, EXPR_ELEMENT, where, count, indices);
    if (node)
        node->index = array_index;
    return node;
}

/* subscripts = "[" expression ["," expression] "]" */
expr *parse_subscripts(parser *p, expr *subject) {
    const token *name = p->next++ - 1;
    if (subject->kind != EXPR_WHOLE && subject->kind != EXPR_ARRAY) {
        suggestion near = suggest_begin(subject->where.source->text + name->offset, name->length);
        suggest_offer(&near, "x");
        for (size_t k = 0; k < p->model->parameters.count; k++)
            if (parameter_is_array(&p->model->parameters.at[k]))
                suggest_offer(&near, p->model->parameters.at[k].name);
        return parser_refuse(p, subject->where, "`" SPAN_FORMAT "` is not an array\n%s",
                             SPAN_TEXT(subject->where),
                             suggest_hint(&near, "the cells are `x`, and `input a[n]` declares an array"));
    }
    expr *indices[2] = {NULL, NULL};
    size_t count = 0;
    do {
        if (!(indices[count++] = parse_expression(p)))
            return NULL;
    } while (count < 2 && parser_accept(p, ","));
    if (!parser_expect(p, "]", "there are at most two indices"))
        return NULL;
    span where = parser_since(p, name);
    return subject->kind == EXPR_WHOLE ? make_cells(p, indices, count, where)
                                       : make_element(p, subject->index, indices, count, where);
}
