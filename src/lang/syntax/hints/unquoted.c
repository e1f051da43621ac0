/* A pattern whose quotes were forgotten, or were taken away by the shell: `forbid H{3}`, `forbid 11`. */
#include "lang/syntax/parser.h"

#include <string.h>

static bool takes_patterns(const parser *p) {
    return p->model->family == FAMILY_SEQUENCE && !p->model->on_graph;
}

static bool is_symbol(const name_entry *entry) {
    return entry->symbol != SYMBOL_NONE && entry->parameter == SIZE_MAX;
}

/* With the symbols 'a'..'z', any word can be spelled, but these are surely parts of an expression. */
static bool has_other_meaning(const parser *p, const token *name, const name_entry *entry) {
    static const char *const operators[] = {"and", "or", "not", "in", "if", "else", "for"};
    bool is_operator = false;
    for (size_t k = 0; k < COUNT_OF(operators); k++)
        is_operator |= parser_is(p, name, operators[k]);
    return is_operator || entry->let || names_is_fixed(p, name) || parser_is(p, name + 1, "(") ||
           (parser_is(p, name + 1, "[") && entry->symbol != SYMBOL_NAMED) ||
           (entry->parameter != SIZE_MAX && p->model->parameters.at[entry->parameter].kind != PARAMETER_FREE);
}

/* Whether the name is a symbol, or several whose names are one letter long. */
static bool is_made_of_symbols(parser *p, const token *name) {
    span whole = parser_span(p, name);
    const name_entry *entry = names_find(p, whole);
    if (!entry || has_other_meaning(p, name, entry))
        return false;
    if (is_symbol(entry))
        return true;
    for (size_t at = 0; at < whole.length;) {
        uint32_t code;
        span letter = {whole.source, whole.offset + at, 0};
        at += letter.length = utf8_decode(whole.source->text + letter.offset, whole.length - at, &code);
        if ((code < '0' || code > '9') && !((entry = names_find(p, letter)) && is_symbol(entry)))
            return false;
    }
    return true;
}

/* No expression has two values side by side, a `{` after a value, or a named symbol that is not compared. */
static bool looks_like_pattern(parser *p, const token *first, const token *end) {
    bool is_no_expression = false;
    for (const token *at = first; at < end; at++) {
        bool follows_integer = at > first && at[-1].kind == TOKEN_INTEGER;
        if (at->kind == TOKEN_NAME && is_made_of_symbols(p, at)) {
            is_no_expression = true;
        } else if (at->kind == TOKEN_INTEGER) {
            is_no_expression |= follows_integer;
        } else if (at > first && parser_is(p, at, "{")) {
            is_no_expression = true;
            at = token_after(at) - 1;
        } else if (at->kind != TOKEN_MARK || !strchr("()[]+*^", p->source->text[at->offset])) {
            return false;
        }
    }
    return is_no_expression;
}

bool refuse_unquoted_pattern(parser *p, const token *first) {
    const token *end = token_end_of(first);
    if (p->ctx->status != WAYS_INVALID || !takes_patterns(p) || !looks_like_pattern(p, first, end))
        return false;
    p->next = end;
    span where = parser_since(p, first);
    context_recover(p->ctx);
    return parser_fail(p, where,
                       "this is not a condition\na pattern is written in double quotes: \"" SPAN_FORMAT "\"",
                       SPAN_TEXT(where));
}

void warn_of_unquoted_digits(parser *p, const token *first) {
    span where = parser_span(p, first);
    if (takes_patterns(p) && first->kind == TOKEN_INTEGER && first[1].kind == TOKEN_END && where.length > 1 &&
        strspn(where.source->text + where.offset, "0123456789") == where.length)
        warn_at(p->ctx, where,
                "this is a number, and so is %s whatever the cells hold\n"
                "a pattern is written in double quotes: \"" SPAN_FORMAT "\"",
                first->number ? "true" : "false", SPAN_TEXT(where));
}
