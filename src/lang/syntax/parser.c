/* The parser's tools: taking tokens, and making nodes within the limits. */
#include "lang/syntax/parser.h"

#include <stdio.h>
#include <string.h>

void parser_free(parser *p) {
    intern_free(p->ctx, &p->spellings);
    LIST_FREE(p->ctx, &p->names, &p->scratch, &p->stack, &p->tentative);
    LIST_FREE(p->ctx, &p->variables, &p->lets, &p->fixed_lines);
}

span parser_span(const parser *p, const token *of) {
    return (span){p->source, of->offset, of->length};
}

span parser_since(const parser *p, const token *first) {
    const token *last = p->next > first ? p->next - 1 : first;
    return (span){p->source, first->offset, last->offset + last->length - first->offset};
}

span parser_quoted(const parser *p, const token *string) {
    return (span){p->source, string->offset + 1, string->length - 2};
}

bool parser_is(const parser *p, const token *found, const char *spelling) {
    return token_is(p->source, found, spelling);
}

bool parser_at(const parser *p, const char *spelling) {
    return parser_is(p, p->next, spelling);
}

bool parser_at_quotes(const parser *p) {
    return p->next->kind == TOKEN_STRING || p->next->kind == TOKEN_PATTERN ||
           p->next->kind == TOKEN_CHARACTER;
}

bool parser_accept(parser *p, const char *spelling) {
    if (!parser_at(p, spelling))
        return false;
    p->next++;
    return true;
}

bool parser_fail_expected(const parser *p, const char *wanted, const char *hint) {
    span found = parser_span(p, p->next);
    if (p->next->kind == TOKEN_END)
        return parser_fail(p, found, "expected %s here\n%s", wanted, hint);
    if (parser_at(p, "="))
        hint = "to compare, write `==`";
    else if (parser_at(p, "else") || (parser_at(p, "if") && !strstr(hint, "`if`")))
        hint = "a choice between two values is written `A if CONDITION else B`";
    return parser_fail(p, found, "expected %s, but found `" SPAN_FORMAT "`\n%s", wanted, SPAN_TEXT(found),
                       hint);
}

bool parser_expect(parser *p, const char *spelling, const char *hint) {
    if (parser_accept(p, spelling))
        return true;
    char wanted[32];
    snprintf(wanted, sizeof wanted, "`%s`", spelling);
    return parser_fail_expected(p, wanted, hint);
}

bool parser_expect_end(parser *p, const char *hint) {
    if (p->next->kind == TOKEN_END)
        return true;
    if (parser_at(p, ",") && p->next[1].kind == TOKEN_INTEGER && p->next[1].length == 3)
        hint = "in a model, digits are grouped with `_`: 1_000";
    return parser_fail_expected(p, "the end of the statement", hint);
}

bool parser_characters(parser *p, const char *hint, character_list *characters) {
    if (!parser_at_quotes(p))
        return parser_fail_expected(p, "characters in quotes", hint);
    const token *string = p->next++;
    span inside = parser_quoted(p, string);
    uint32_t *codes = arena_new(p->ctx, &p->model->pool, inside.length, sizeof *codes);
    if (!codes)
        return false;
    *characters = (character_list){codes, 0};
    if (string->kind == TOKEN_CHARACTER)
        codes[characters->count++] = (uint32_t)string->number;
    for (size_t at = 0; string->kind != TOKEN_CHARACTER && at < inside.length;)
        at += utf8_decode(inside.source->text + inside.offset + at, inside.length - at,
                          &codes[characters->count++]);
    return true;
}

static unsigned own_uses(const parser *p, expr_kind kind) {
    return expr_traits_of(kind)->uses &
           (kind == EXPR_AROUND && p->model->family == FAMILY_SEQUENCE ? ~USES_COLUMN : ~0);
}

static bool within_limits(parser *p, span where, size_t height, size_t terms) {
    if (height > MOST_HEIGHT)
        return fail_at(p->ctx, WAYS_LIMIT, where,
                       "this expression is more than %d operations deep\n"
                       "use `sum`, `count` or `for`, or group its terms with brackets",
                       MOST_HEIGHT);
    if (++p->terms > MOST_TERMS || terms > MOST_TERMS)
        return fail_at(
            p->ctx, WAYS_LIMIT, where,
            "the model has more than %d terms\nread long lists with `input`, and repeat with `for`",
            MOST_TERMS);
    return true;
}

expr *node_new(parser *p, expr_kind kind, span where, size_t count, expr *const *operands) {
    size_t height = 1, terms = 1;
    unsigned uses = own_uses(p, kind);
    uint32_t slots = 0;
    bool needs_exact =
        kind == EXPR_FRACTION || kind == EXPR_INPUT_FRACTION || (kind == EXPR_NUMBER && count == 2);
    for (size_t k = 0; k < count; k++) {
        if (!operands[k])
            return NULL;
        height = MAX(height, operands[k]->height + 1);
        terms += operands[k]->terms;
        uses |= operands[k]->uses;
        slots |= operands[k]->slots;
        needs_exact |= operands[k]->needs_exact;
    }
    if (expr_traits_of(kind)->binds_indices)
        uses &= ~(unsigned)USES_INDICES;
    if (!within_limits(p, where, height, terms))
        return NULL;
    expr *node = arena_new(p->ctx, &p->model->pool, 1, sizeof *node + count * sizeof *operands);
    if (!node)
        return NULL;
    *node = (expr){.kind = kind,
                   .uses = uses,
                   .slots = slots,
                   .needs_exact = needs_exact,
                   .height = (unsigned)height,
                   .terms = (unsigned)terms,
                   .count = count,
                   .operands = (expr **)(node + 1),
                   .where = where};
    if (count)
        memcpy(node->operands, operands, count * sizeof *operands);
    return node;
}

expr *node_copy(parser *p, const expr *node, span where) {
    expr *copy = node ? node_new(p, node->kind, where, node->count, node->operands) : NULL;
    if (!copy)
        return NULL;
    expr **operands = copy->operands;
    *copy = *node;
    copy->operands = operands;
    copy->where = where;
    return copy;
}

expr *node_floored(parser *p, const expr *node, span where) {
    expr *copy = node_copy(p, node, where);
    if (copy)
        copy->floored = true;
    return copy;
}

expr *node_memoized(parser *p, expr *node) {
    if (node && !node->uses)
        node->memo = ++p->model->memo_count;
    return node;
}

expr *node_constant(parser *p, value constant, span where) {
    expr *node = node_new(p, EXPR_VALUE, where, 0, NULL);
    if (node)
        node->constant = constant;
    return node;
}

expr *node_of_parameter(parser *p, expr_kind kind, span where, size_t parameter_index) {
    expr *node = node_new(p, kind, where, 0, NULL);
    if (node)
        node->index = parameter_index;
    p->model->parameters.at[parameter_index].used = true;
    return node;
}

expr *node_of_step(parser *p, size_t which, span where) {
    expr *node = node_new(p, EXPR_STEP, where, 0, NULL);
    if (node)
        node->index = which;
    return node;
}

expr *node_with_operation(expr *node, operation op) {
    if (node)
        node->op = op;
    return node;
}

bool node_push(parser *p, expr *node) {
    return node && LIST_PUSH(p->ctx, &p->stack, node);
}

expr *node_from_stack(parser *p, expr_kind kind, span where, size_t base) {
    size_t count = p->stack.count - base;
    p->stack.count = base;
    return node_new(p, kind, where, count, count ? p->stack.at + base : NULL);
}

/* The part to blame. A total over the edges counts as using the cells, even if none of its operands does. */
static expr *first_user(const parser *p, expr *node, unsigned barred) {
    if (own_uses(p, node->kind) & barred || (node->kind == EXPR_AT && barred == USES_CELLS))
        return node;
    for (size_t k = 0; k < node->count; k++)
        if (node->operands[k]->uses & barred)
            return first_user(p, node->operands[k], barred);
    return node;
}

expr *node_limited(parser *p, expr *node, unsigned allowed, const char *role) {
    if (!node || !(node->uses & ~allowed))
        return node;
    unsigned barred = node->uses & ~allowed & USES_CELLS ? USES_CELLS : node->uses & ~allowed;
    node = first_user(p, node, barred);
    if (node->kind == EXPR_AT || node->kind == EXPR_CARRIED)
        return parser_refuse(p, node->where,
                             "%s cannot use `" SPAN_FORMAT "`, which counts as a cell\n"
                             "write it out from parameters and the input, as in sum(a[1..i])",
                             role, SPAN_TEXT(node->where));
    if (barred == USES_CELLS && p->model->family == FAMILY_PATHS)
        return parser_refuse(p, node->where, "%s cannot depend on the whole route\nsay that with `require`",
                             role);
    if (barred == USES_CELLS)
        return parser_refuse(p, node->where, "%s cannot depend on the cells `x`\nit may use %s", role,
                             allowed & USES_ROW ? "`i`, `j`, parameters and the input"
                                                : "parameters and the input");
    return parser_refuse(p, node->where, "%s cannot use `" SPAN_FORMAT "`\n%s", role, SPAN_TEXT(node->where),
                         p->model->on_graph ? "`v` always means a vertex, and `u` and `e` belong to an edge"
                         : node->kind == EXPR_STEP ? "`di` and `dj` are the offsets of a move"
                                                   : "`i` and `j` always mean the row and the column");
}
