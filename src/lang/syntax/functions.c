/* The operands that have brackets of their own: calls, and patterns with expressions in them. */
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

bool push_named_attack(parser *p, const char *wanted, const char *other, const char *hint) {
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
    if (other)
        suggest_offer(&near, other);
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
    return parser_fail_expected(p, wanted, suggest_hint(&near, hint));
}

/* attacks = (NAME | offsets) {"," (NAME | offsets)} */
expr *parse_attacks(parser *p, unsigned allowed) {
    const token *first = p->next;
    size_t base = p->stack.count;
    do {
        const token *start = p->next;
        expr *pair[2];
        if (!parser_at(p, "(")
                ? !push_named_attack(
                      p, "an attack", NULL,
                      "use wazir, ferz, king, knight, rook, bishop, queen or an offset such as (1, 2)")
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
    over_kind over;
    bool takes_for;
};

static bool next_argument(parser *p, const function *called) {
    return parser_expect(p, ",", called->usage);
}

/* On a board with `choose`: whether the call has one argument, or ends in `x`. */
static bool is_edge_count(const parser *p) {
    const token *at = p->next;
    if (!p->choice || p->model->on_graph)
        return false;
    while (at->kind != TOKEN_END && !parser_is(p, at, ",") && !parser_is(p, at, ")"))
        at = token_after(at);
    return !parser_is(p, at, ",") || parser_is(p, at + 1, "x");
}

/* count "(" (value | range | set) ["," slice] ")" */
static expr *parse_count(parser *p, const function *called, span where) {
    if (p->next->kind == TOKEN_PATTERN && (parser_is(p, p->next + 1, ")") || parser_is(p, p->next + 1, ",")))
        return parser_refuse(p, parser_span(p, p->next),
                             "`count` takes symbols, not quoted text\ncount where a pattern occurs with "
                             "matches(\"...\"), and cells with count('a') or count({'a', 'b'})");
    if (is_edge_count(p))
        return parse_edge_count(p, true, where);
    expr *operands[] = {as_set(p, parse_expression(p)), NULL};
    if (!operands[0])
        return NULL;
    operands[1] = parser_accept(p, ",") ? parse_expression(p) : node_new(p, EXPR_WHOLE, where, 0, NULL);
    if (operands[1] && expr_is_input_slice(operands[1]))
        return make_input_count(p, operands[0], operands[1], where);
    if (p->model->family == FAMILY_PATHS)
        return parser_refuse(
            p, where,
            "a `paths` model has no cells to count\nplaces(CONDITION) counts where it holds along a route");
    for (size_t k = 0; k < operands[0]->count; k++)
        if (operands[0]->operands[k]->kind == EXPR_PAIR)
            return as_value(p, operands[0]->operands[k]);
    return as_slice(p, operands[1], called->name) ? node_new(p, EXPR_COUNT, where, 2, operands) : NULL;
}

static expr *fold_slice(parser *p, const function *called, expr *slice, span where) {
    if (slice && expr_is_input_slice(slice))
        return make_input_fold(p, called->over, slice, NULL, where);
    slice = as_slice(p, slice, called->name);
    expr *node = node_new(p, called->kind, where, 1, &slice);
    if (node)
        node->over = called->over;
    return called->kind == EXPR_EXTREME ? node_with_operation(node, called->op) : node;
}

/* (sum | distinct) "(" slice ")" */
static expr *parse_fold(parser *p, const function *called, span where) {
    if (called->kind == EXPR_SUM && parser_at(p, "x") && is_edge_count(p))
        return parse_edge_count(p, false, where);
    return fold_slice(p, called, parse_expression(p), where);
}

/* (min | max | product | xor) "(" (slice | number {"," number}) ")" */
static expr *parse_fold_or_numbers(parser *p, const function *called, span where) {
    expr *node = parse_expression(p);
    if (!node || node_is_slice(node) || expr_is_input_slice(node) ||
        (called->kind != EXPR_EXTREME && !parser_at(p, ",")))
        return fold_slice(p, called, node, where);
    node = as_number(p, node);
    while (node && parser_accept(p, ","))
        node = make_arithmetic(p, called->op, node, parse_expression(p), where);
    return node;
}

static expr *refuse_without_for(parser *p, const function *called, span where) {
    return parser_refuse(p, where, "`%s` needs a `for`\n%s", called->name, called->usage);
}

/* floor "(" number ")" */
static expr *parse_floor(parser *p, const function *called, span where) {
    (void)called;
    return node_floored(p, in_64_bits(p, as_number(p, parse_expression(p))), where);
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
static expr *parse_numeral(parser *p, const function *called, span where) {
    expr *operands[] = {as_slice(p, parse_expression(p), called->name), NULL};
    if (operands[0] && next_argument(p, called))
        operands[1] = parse_number(p, USES_POSITION, "the base of `number`");
    return node_new(p, EXPR_NUMBER, where, 2, operands);
}

static expr *parse_term(parser *p) {
    return as_number(p, parse_expression(p));
}

static expr *truth_of(parser *p, expr *node, span where) {
    node = node_new(p, EXPR_NOT, where, 1, &node);
    return node_new(p, EXPR_NOT, where, 1, &node);
}

/* (places | total) "(" number ")" */
static expr *parse_places(parser *p, const function *called, span where) {
    const token *first = p->next;
    size_t outer_variables = p->variables.count;
    statement over_edges = {.where = where, .first_slot = p->slots};
    bool hidden = names_bind(p, p->index_names[0], NULL) && names_bind(p, p->index_names[1], NULL) &&
                  (!p->model->on_graph || (names_bind(p, "u", NULL) && names_bind(p, "e", NULL)));
    expr *term = hidden ? parse_over_edges(p, parse_term(p), first, &over_edges, parse_term) : NULL;
    p->variables.count = outer_variables;
    if (!term || !over_edges.loop_count)
        return node_new(p, called->kind, where, 1, &term);
    statement *repeated = arena_copy(p->ctx, &p->model->pool, &over_edges, 1, sizeof over_edges);
    expr *sum = repeated
                    ? make_over(p, repeated, OVER_SUM,
                                called->kind == EXPR_TOTAL ? term : truth_of(p, term, where), NULL, where)
                    : NULL;
    if (sum) {
        repeated->outer_slots = sum->slots;
        sum->uses |= USES_CELLS; /* as every total does, so that it is never taken for a parameter */
    }
    return sum;
}

/* steps "(" ")" is a total of 1 over the moves. */
static expr *parse_step_count(parser *p, const function *called, span where) {
    if (p->model->family != FAMILY_PATHS)
        return parser_refuse(p, where, "`steps()` counts the moves of a route\nit belongs with `paths`");
    expr *one = node_constant(p, value_of_integer(1), where);
    if (one)
        one->uses = USES_STEP;
    return node_new(p, called->kind, where, 1, &one);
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

/* len "(" slice ")" */
static expr *parse_length(parser *p, const function *called, span where) {
    (void)called;
    expr *items = parse_expression(p);
    if (items && !expr_is_input_slice(items))
        return parser_refuse(p, items->where,
                             "`len` needs an input word or array, or a slice of one\n"
                             "declare a word with `input s as text`");
    return items ? make_length(p, items, where) : NULL;
}

/* vertices "(" NAME ")" */
static expr *parse_vertex_count(parser *p, const function *called, span where) {
    (void)called;
    return make_vertex_count(p, parse_expression(p), where);
}

static expr *parse_neighbours(parser *p, span where) {
    if (parser_at(p, ")"))
        return parser_refuse(p, where, "in a graph, `around` takes a vertex\nas in around(v)");
    p->model->reads_neighbours = true;
    expr *operands[] = {parse_number(p, USES_POSITION, "the vertex of `around`"),
                        node_constant(p, value_of_integer(1), where)};
    return node_new(p, EXPR_AROUND_CELL, where, 2, operands);
}

/* around "(" (attacks | number) ")" */
static expr *parse_around(parser *p, const function *called, span where) {
    (void)called;
    if (p->model->family == FAMILY_PATHS)
        return parser_refuse(p, where, "a `paths` model has no cells `x`, so none are around");
    if (p->choice)
        return parser_refuse(
            p, where, "with `choose` there is no `around`\n`degree` counts the chosen edges at a vertex");
    if (p->model->on_graph)
        return parse_neighbours(p, where);
    bool sequence = p->model->family == FAMILY_SEQUENCE;
    expr *attacks = parse_attacks(p, USES_POSITION);
    expr *row = names_bound(p, "i"), *column = sequence ? NULL : names_bound(p, "j");
    if (!attacks || (!row && !column))
        return node_copy(p, attacks, where);
    if (!column)
        column = sequence ? node_constant(p, value_of_integer(1), where)
                          : node_new(p, EXPR_COLUMN, where, 0, NULL);
    if (!row)
        row = node_new(p, EXPR_ROW, where, 0, NULL);
    size_t base = p->stack.count;
    bool ok = node_push(p, node_limited(p, as_number(p, row), USES_POSITION, "the row of `around`")) &&
              node_push(p, node_limited(p, as_number(p, column), USES_POSITION, "the column of `around`"));
    for (size_t k = 0; ok && k < attacks->count; k++)
        ok = node_push(p, attacks->operands[k]);
    return ok ? node_from_stack(p, EXPR_AROUND_CELL, where, base) : NULL;
}

static expr *parse_connectivity(parser *p, const function *called, span where) {
    return (!strcmp(called->name, "components") ? parse_components
            : !strcmp(called->name, "joined")   ? parse_joined_points
            : !strcmp(called->name, "degree")   ? parse_degree
                                                : parse_link)(p, where);
}

static const function functions[] = {
    {"count", "as in count(1) or count({a, b}, x[1..i])", .parse = parse_count},
    {"sum", "as in sum(x) or sum(x[1..i])", parse_fold, EXPR_SUM, 0, OVER_SUM, true},
    {"distinct", "as in distinct(x)", parse_fold, EXPR_DISTINCT, 0, OVER_DISTINCT, true},
    {"min", "as in min(a, b) or min(x[1..i])", parse_fold_or_numbers, EXPR_EXTREME, OP_MIN, OVER_MIN, true},
    {"max", "as in max(a, b) or max(x[1..i])", parse_fold_or_numbers, EXPR_EXTREME, OP_MAX, OVER_MAX, true},
    {"product", "as in product(x[1..i])", parse_fold_or_numbers, EXPR_PRODUCT, OP_MULTIPLY, OVER_PRODUCT,
     true},
    {"xor", "as in xor(a, b) or xor(x[1..i])", parse_fold_or_numbers, EXPR_XOR, OP_XOR, OVER_XOR, true},
    {"all", "as in all(x[k] > 0 for k in 1..i)", refuse_without_for, .over = OVER_ALL, .takes_for = true},
    {"any", "as in any(x[k] > 0 for k in 1..i)", refuse_without_for, .over = OVER_ANY, .takes_for = true},
    {"abs", "as in abs(a)", parse_magnitude, .op = OP_ABS},
    {"gcd", "as in gcd(a, b)", parse_divisor, .op = OP_GCD},
    {"floor", "as in floor(a / b)", .parse = parse_floor},
    {"number", "as in number(x, 10)", .parse = parse_numeral},
    {"places", "as in places(x[i] > 0)", parse_places, .kind = EXPR_PLACES},
    {"total", "as in total(i * x[i])", parse_places, .kind = EXPR_TOTAL},
    {"steps", "as in steps()", parse_step_count, .kind = EXPR_TOTAL},
    {"matches", "as in matches(\"11\")", parse_matches, .kind = EXPR_MATCHES},
    {"contains", "as in contains(w)", parse_contains, .kind = EXPR_CONTAINS},
    {"len", "as in len(s)", .parse = parse_length},
    {"vertices", "as in vertices(g)", .parse = parse_vertex_count},
    {"around", "as in around(king) or around((0, 1), (1, 0))", .parse = parse_around},
    {"components", "as in components(1), components(1, king), or with `choose`, components()",
     .parse = parse_connectivity},
    {"joined", "as in joined((1, 1), (n, n)); in a graph, joined(1, n)", .parse = parse_connectivity},
    {"degree", "as in degree(i, j); in a graph, degree(v)", .parse = parse_connectivity},
    {"link", "as in link(right)", .parse = parse_connectivity},
};

static expr *parse_arguments(parser *p, const function *called, const token *end, span where) {
    const token *loops = p->next;
    while (loops < end && !parser_at_loop(p, loops))
        loops = token_after(loops);
    if (loops >= end)
        return called->parse(p, called, where);
    if (called->takes_for)
        return parse_terms(p, called->over, loops, where);
    return parser_refuse(
        p, parser_span(p, loops),
        "`%s` takes no `for`\nthose that do are sum, min, max, product, xor, distinct, all and any",
        called->name);
}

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
        expr *node = parse_arguments(p, called, token_after(name + 1), where);
        return node && parser_expect(p, ")", called->usage) ? node : NULL;
    }
    const char *hint = hint_for_function(p, name);
    suggestion near = suggest_begin(spelling.source->text + spelling.offset, spelling.length);
    for (size_t k = 0; k < COUNT_OF(functions); k++)
        suggest_offer(&near, functions[k].name);
    return parser_refuse(
        p, spelling, "there is no function `" SPAN_FORMAT "`\n%s", SPAN_TEXT(spelling),
        hint ? hint
             : suggest_hint(&near, "`ways help language` lists the functions; a model cannot add its own"));
}
