/* The operators, by recursive descent: a function for each level, loosest first. */
#include "lang/syntax/parser.h"

#include <string.h>

typedef expr *parse_level(parser *p);

typedef struct {
    const char *spelling;
    operation op;
} operator_mark;

static bool accept_operator(parser *p, const operator_mark *marks, size_t count, operation *op) {
    for (size_t k = 0; k < count; k++) {
        *op = marks[k].op;
        if (parser_accept(p, marks[k].spelling))
            return true;
    }
    return false;
}

/* Every recursion of the parser passes through here. */
static expr *nested(parser *p, parse_level *level) {
    if (p->nesting > MOST_BRACKETS) {
        fail_at(p->ctx, WAYS_LIMIT, parser_span(p, p->next),
                "this expression is nested more than %d deep\nname a part with `let`, or split the rule",
                MOST_BRACKETS);
        return NULL;
    }
    p->nesting++;
    expr *node = level(p);
    p->nesting--;
    return node;
}

bool push_members(parser *p, expr *node) {
    if (!node || node->kind != EXPR_SET)
        return node_push(p, node);
    for (size_t k = 0; k < node->count; k++)
        if (!node_push(p, node->operands[k]))
            return false;
    return true;
}

/* set = "{" [member {"," member} [","]] "}" */
static expr *parse_set(parser *p) {
    const token *first = p->next++;
    size_t base = p->stack.count;
    while (!parser_at(p, "}")) {
        expr *member = parse_expression(p);
        if (!member)
            return NULL;
        bool plain = member->kind != EXPR_SET && member->kind != EXPR_RANGE && member->kind != EXPR_PAIR;
        if (!push_members(p, plain ? as_value(p, member) : member))
            return NULL;
        if (!parser_accept(p, ","))
            break;
    }
    if (!parser_expect(p, "}", "commas separate the members of a set"))
        return NULL;
    return node_from_stack(p, EXPR_SET, parser_since(p, first), base);
}

static expr *parse_string(parser *p) {
    span where = parser_span(p, p->next);
    size_t base = p->stack.count;
    character_list characters;
    if (!parser_characters(p, "", &characters))
        return NULL;
    for (size_t k = 0; k < characters.count; k++)
        if (!node_push(p, node_constant(p, value_of_character(characters.codes[k]), where)))
            return NULL;
    return node_from_stack(p, EXPR_SET, where, base);
}

/* group = "(" expression ["," expression] ")" */
static expr *parse_group(parser *p) {
    const token *first = p->next++;
    expr *pair[] = {parse_expression(p), NULL};
    if (!pair[0])
        return NULL;
    if (!parser_accept(p, ","))
        return parser_expect(p, ")", "") ? pair[0] : NULL;
    if (!as_value(p, pair[0]) || !(pair[1] = as_value(p, parse_expression(p))) ||
        !parser_expect(p, ")", "a pair has two values, and a set is written {1, 2, 3}"))
        return NULL;
    return node_new(p, EXPR_PAIR, parser_since(p, first), 2, pair);
}

static expr *parse_literal(parser *p) {
    const token *literal = p->next++;
    span where = parser_span(p, literal);
    if (literal->kind == TOKEN_CHARACTER)
        return node_constant(p, value_of_character((uint32_t)literal->number), where);
    if (literal->number > INT64_MAX) {
        lexer_fail_too_large(p->ctx, where);
        return NULL;
    }
    return node_constant(p, value_of_integer((int64_t)literal->number), where);
}

/* A view of the number that lasts as long as the model, and needs no clearing. */
static bool keep_in_pool(parser *p, mpz_srcptr number, mpz_ptr kept) {
    size_t size = mpz_size(number);
    mp_limb_t *limbs = arena_new(p->ctx, &p->model->pool, size + 1, sizeof *limbs);
    if (limbs)
        mpz_roinit_n(kept, memcpy(limbs, mpz_limbs_read(number), size * sizeof *limbs), (mp_size_t)size);
    return limbs != NULL;
}

static expr *parse_decimal(parser *p) {
    span where = parser_span(p, p->next++);
    expr *node = node_new(p, EXPR_FRACTION, where, 0, NULL);
    mpq_ptr kept = arena_new(p->ctx, &p->model->pool, 1, sizeof *kept);
    char *digits = arena_new(p->ctx, &p->model->pool, where.length + 1, 1);
    if (!node || !kept || !digits)
        return NULL;
    size_t count = 0, whole = 0;
    for (const char *at = where.source->text + where.offset, *end = at + where.length; at < end; at++)
        if (*at == '.')
            whole = count;
        else if (*at != '_')
            digits[count++] = *at;
    mpq_t number;
    mpq_init(number);
    mpz_set_str(mpq_numref(number), digits, 10);
    mpz_ui_pow_ui(mpq_denref(number), 10, count - whole);
    mpq_canonicalize(number);
    bool ok = keep_in_pool(p, mpq_numref(number), mpq_numref(kept)) &&
              keep_in_pool(p, mpq_denref(number), mpq_denref(kept));
    mpq_clear(number);
    node->fraction = kept;
    return ok ? node : NULL;
}

/* primary = INTEGER | DECIMAL | CHARACTER | STRING | PATTERN | call | NAME [subscripts] | group | set */
static expr *parse_primary(parser *p) {
    switch (p->next->kind) {
    case TOKEN_INTEGER:
    case TOKEN_CHARACTER:
        return parse_literal(p);
    case TOKEN_DECIMAL:
        return parse_decimal(p);
    case TOKEN_STRING:
        return parse_string(p);
    case TOKEN_PATTERN:
        return parse_pattern(p, EXPR_PATTERN);
    case TOKEN_NAME: {
        if (parser_is(p, p->next + 1, "(") && !parser_at(p, "not"))
            return parse_call(p);
        expr *named = names_resolve(p, p->next++);
        return named && parser_at(p, "[") ? parse_subscripts(p, named) : named;
    }
    case TOKEN_MARK:
    case TOKEN_END:
        break;
    }
    if (parser_at(p, "(") || parser_at(p, "{"))
        return parser_at(p, "(") ? parse_group(p) : parse_set(p);
    parser_fail_expected(p, "a value",
                         p->next->kind == TOKEN_END
                             ? "a line goes on only inside brackets, and after a comma, `and` or `or`"
                         : parser_at(p, "*") ? "a power is written 2^3"
                         : parser_at(p, "/") ? "`/` rounds down by itself, and a comment starts with `#`"
                         : parser_at(p, "[") ? "a set is written {1, 2, 3}"
                                             : "");
    return NULL;
}

/* unary = "-" unary | primary ["^" unary] */
static expr *parse_unary(parser *p) {
    const token *first = p->next;
    if (parser_accept(p, "-")) {
        if (p->next->kind == TOKEN_INTEGER && !parser_is(p, p->next + 1, "^")) {
            int64_t negated = (int64_t)(0 - p->next++->number);
            return node_constant(p, value_of_integer(negated), parser_since(p, first));
        }
        expr *zero = node_constant(p, value_of_integer(0), parser_span(p, first));
        expr *operand = nested(p, parse_unary);
        return make_arithmetic(p, OP_SUBTRACT, zero, operand, parser_since(p, first));
    }
    expr *base = parse_primary(p);
    if (!base || !parser_accept(p, "^"))
        return base;
    expr *exponent = nested(p, parse_unary);
    return make_arithmetic(p, OP_POWER, base, exponent, parser_since(p, first));
}

static expr *parse_leftwards(parser *p, const operator_mark *marks, size_t count, parse_level *tighter) {
    const token *first = p->next;
    expr *left = tighter(p);
    for (operation op; left && accept_operator(p, marks, count, &op);) {
        expr *right = tighter(p);
        left = make_arithmetic(p, op, left, right, parser_since(p, first));
    }
    return left;
}

/* product = unary {("*" | "/" | "%") unary} */
static expr *parse_product(parser *p) {
    static const operator_mark marks[] = {{"*", OP_MULTIPLY}, {"/", OP_DIVIDE}, {"%", OP_REMAINDER}};
    return parse_leftwards(p, marks, COUNT_OF(marks), parse_unary);
}

/* sum = product {("+" | "-") product} */
static expr *parse_sum(parser *p) {
    static const operator_mark marks[] = {{"+", OP_ADD}, {"-", OP_SUBTRACT}};
    return parse_leftwards(p, marks, COUNT_OF(marks), parse_product);
}

static bool is_character(const expr *node) {
    return node->kind == EXPR_VALUE && node->where.source->text[node->where.offset] == '\'';
}

static uint32_t code_of(const expr *character) {
    return (uint32_t)character->constant.number + (character->constant.named ? 0 : '0');
}

static expr *spell_out_range(parser *p, uint32_t first, uint32_t last, span where) {
    size_t base = p->stack.count;
    for (uint32_t code = first; code <= last; code++) {
        bool printable = !unicode_is_control(code) && (code < 0xD800 || code > 0xDFFF);
        if (printable && !node_push(p, node_constant(p, value_of_character(code), where)))
            return NULL;
    }
    return node_from_stack(p, EXPR_SET, where, base);
}

/* range = sum [".." sum] */
static expr *parse_range(parser *p) {
    const token *first = p->next;
    expr *ends[] = {parse_sum(p), NULL};
    if (!ends[0] || !parser_accept(p, ".."))
        return ends[0];
    if (!(ends[1] = parse_sum(p)))
        return NULL;
    span where = parser_since(p, first);
    if (is_character(ends[0]) && is_character(ends[1]) &&
        (ends[0]->constant.named || ends[1]->constant.named))
        return spell_out_range(p, code_of(ends[0]), code_of(ends[1]), where);
    return as_number(p, ends[0]) && as_number(p, ends[1]) ? node_new(p, EXPR_RANGE, where, 2, ends) : NULL;
}

static bool accept_comparison(parser *p, operation *op) {
    static const operator_mark marks[] = {{"==", OP_EQUAL},   {"!=", OP_UNEQUAL}, {"<", OP_LESS},
                                          {"<=", OP_AT_MOST}, {">", OP_GREATER},  {">=", OP_AT_LEAST}};
    return accept_operator(p, marks, COUNT_OF(marks), op);
}

static bool at_membership(const parser *p) {
    return parser_at(p, "in") || (parser_at(p, "not") && parser_is(p, p->next + 1, "in"));
}

/* membership = range ["not"] "in" range */
static expr *parse_membership(parser *p, const token *first, expr *wanted) {
    bool negated = parser_accept(p, "not");
    p->next++;
    expr *set = parse_range(p);
    expr *test = make_membership(p, wanted, set, parser_since(p, first));
    return negated ? node_new(p, EXPR_NOT, parser_since(p, first), 1, &test) : test;
}

/* chain = range {("==" | "!=" | "<" | "<=" | ">" | ">=") range} */
static expr *parse_chain(parser *p, const token *first, expr *left) {
    size_t base = p->stack.count;
    const token *left_start = first;
    for (operation op; accept_comparison(p, &op);) {
        const token *right_start = p->next;
        expr *right = parse_range(p);
        if (!node_push(p, make_comparison(p, op, left, right, parser_since(p, left_start))))
            return NULL;
        left = right;
        left_start = right_start;
    }
    if (p->stack.count <= base + 1)
        return p->stack.count == base ? left : p->stack.at[--p->stack.count];
    return node_from_stack(p, EXPR_CHAIN, parser_since(p, first), base);
}

/* comparison = membership | chain */
static expr *parse_comparison(parser *p) {
    const token *first = p->next;
    expr *node = parse_range(p);
    if (node)
        node = at_membership(p) ? parse_membership(p, first, node) : parse_chain(p, first, node);
    const token *after = p->next;
    operation op;
    if (node && (at_membership(p) || accept_comparison(p, &op)))
        return parser_refuse(
            p, parser_span(p, after),
            "`in` does not chain with other comparisons\nadd brackets, or join them with `and`");
    return node;
}

/* negation = "not" negation | comparison */
static expr *parse_negation(parser *p) {
    const token *first = p->next;
    if (!parser_accept(p, "not"))
        return parse_comparison(p);
    expr *operand = as_number(p, nested(p, parse_negation));
    return node_new(p, EXPR_NOT, parser_since(p, first), 1, &operand);
}

static expr *parse_joined(parser *p, const char *word, expr_kind kind, parse_level *tighter) {
    const token *first = p->next;
    size_t base = p->stack.count;
    expr *operand = tighter(p);
    if (!operand || !parser_at(p, word))
        return operand;
    while (node_push(p, as_number(p, operand))) {
        if (!parser_accept(p, word))
            return node_from_stack(p, kind, parser_since(p, first), base);
        operand = tighter(p);
    }
    return NULL;
}

/* conjunction = negation {"and" negation} */
static expr *parse_conjunction(parser *p) {
    return parse_joined(p, "and", EXPR_AND, parse_negation);
}

/* disjunction = conjunction {"or" conjunction} */
static expr *parse_disjunction(parser *p) {
    return parse_joined(p, "or", EXPR_OR, parse_conjunction);
}

/* Without one, the `if` is left for the caller, which knows better what may have been meant. */
static bool else_follows(const parser *p) {
    const token *at = p->next;
    while (at->kind != TOKEN_END && !parser_is(p, at, "else") && !parser_is(p, at, ")") &&
           !parser_is(p, at, "]") && !parser_is(p, at, "}"))
        at = token_after(at);
    return parser_is(p, at, "else");
}

/* expression = disjunction ["if" disjunction "else" expression] */
static expr *parse_choice(parser *p) {
    const token *first = p->next;
    expr *operands[] = {NULL, parse_disjunction(p), NULL};
    if (!operands[1] || !parser_at(p, "if") || !else_follows(p))
        return operands[1];
    p->next++;
    if (!as_value(p, operands[1]) || !(operands[0] = as_number(p, parse_disjunction(p))) ||
        !parser_expect(p, "else", "a choice inside a condition needs brackets"))
        return NULL;
    operands[2] = as_value(p, parse_expression(p));
    return node_new(p, EXPR_IF, parser_since(p, first), 3, operands);
}

expr *parse_expression(parser *p) {
    return nested(p, parse_choice);
}

expr *parse_without_if(parser *p) {
    return nested(p, parse_disjunction);
}

expr *parse_number(parser *p, unsigned allowed, const char *role) {
    return node_limited(p, as_number(p, parse_expression(p)), allowed, role);
}

bool parse_offsets(parser *p, unsigned allowed, const char *role, expr *pair[2]) {
    const char *hint = p->model->on_graph ? "an edge has its two ends in brackets, as in (1, 2)"
                                          : "the row comes first, then the column, as in (1, 2)";
    return parser_expect(p, "(", hint) && (pair[0] = parse_number(p, allowed, role)) &&
           parser_expect(p, ",", hint) && (pair[1] = parse_number(p, allowed, role)) &&
           parser_expect(p, ")",
                         parser_at(p, ",") && !p->model->on_graph
                             ? "there is a row and a column: three dimensions are not supported"
                             : hint);
}
