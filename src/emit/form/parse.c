/* Reads the form by recursive descent. Its depth is bounded by that of the model's expressions. */
#include "emit/form/passes.h"

#include "base/message.h"

#include <stdlib.h>

typedef struct {
    form *tree;
    const char *at, *line;
} parser;

static _Noreturn void reject(const parser *in) {
    message_fail(in->tree->ctx, WAYS_LIMIT, (span){0}, "`emit` went wrong in this line of its own: %.*s",
                 (int)MIN(strcspn(in->line, "\n"), 200U), in->line);
    longjmp(in->tree->failed, 1);
}

static size_t word_length(const char *at) {
    size_t count = 0;
    while (form_is_letter(at[count]) || at[count] == *FORM_MARK)
        count++;
    return count;
}

static void advance(parser *in, size_t count) {
    in->at += count;
    in->at += strspn(in->at, " ");
}

static bool accept(parser *in, const char *token) {
    size_t count = strlen(token);
    if (strncmp(in->at, token, count) != 0 || (form_is_letter(*token) && word_length(in->at) != count))
        return false;
    advance(in, count);
    return true;
}

static void expect(parser *in, const char *token) {
    if (!accept(in, token))
        reject(in);
}

static const char *take(parser *in, size_t count) {
    const char *taken = form_format(in->tree, "%.*s", (int)count, in->at);
    advance(in, count);
    return taken;
}

static const char *take_word(parser *in) {
    if (!word_length(in->at))
        reject(in);
    return take(in, word_length(in->at));
}

static const char *take_comment(parser *in) {
    return accept(in, "#") ? take(in, strcspn(in->at, "\n")) : NULL;
}

static void skip_lines(parser *in) {
    in->at += strspn(in->at, " \n");
    in->line = in->at;
}

static form_node *parse_level(parser *in, int loosest);

static form_node *parse_expression(parser *in) {
    return parse_level(in, LEVEL_CHOICE);
}

/* list = [expression {"," [comment] expression}] closer */
static form_node *parse_list(parser *in, form_node *made, const char *closer) {
    for (form_node **end = &made->first; skip_lines(in), !accept(in, closer); end = &(*end)->next) {
        *end = parse_expression(in);
        (void)accept(in, ",");
        made->number |= accept(in, "...");
        (*end)->remark = take_comment(in);
    }
    return made;
}

/* named = NAME ["(" ("..." ")" | list) | {"[" expression "]"}] */
static form_node *parse_named(parser *in) {
    form_node *made = form_new(in->tree, FORM_NAME, take_word(in));
    if (accept(in, "(")) {
        made->kind = FORM_CALL;
        made->number = accept(in, "...");
        return parse_list(in, made, ")");
    }
    for (; accept(in, "["); expect(in, "]"))
        form_append(made, parse_expression(in))->kind = FORM_INDEX;
    return made;
}

/* atom = INTEGER | CHARACTER | STRING | "(" expression ")" | "{" list | named */
static form_node *parse_atom(parser *in) {
    const char *at = in->at;
    form_node *made;
    if (*at >= '0' && *at <= '9') {
        size_t count = word_length(at); /* a literal past 63 bits is passed on as it is */
        bool fits = count < 19 || (count == 19 && strncmp(at, "9223372036854775807", count) <= 0);
        const char *digits = take(in, count);
        made = fits ? form_integer(in->tree, strtoll(digits, NULL, 10))
                    : form_new(in->tree, FORM_STRING, digits);
    } else if (*at == '\'' && at[1] && at[2] == '\'') {
        made = form_new(in->tree, FORM_CHARACTER, "");
        made->number = (unsigned char)at[1];
        advance(in, 3);
    } else if (*at == '"' && strchr(at + 1, '"')) {
        made = form_new(in->tree, FORM_STRING, take(in, strcspn(at + 1, "\"") + 2));
    } else if (accept(in, "(")) {
        made = parse_expression(in);
        expect(in, ")");
    } else {
        made = accept(in, "{") ? parse_list(in, form_new(in->tree, FORM_ITEMS, ""), "}") : parse_named(in);
    }
    while (in->at[0] == '.' && in->at[1] != '.' && accept(in, "."))
        made = form_append(form_new(in->tree, FORM_FIELD, take_word(in)), made);
    return made;
}

/* unary = "not" comparison | ("-" | "~") unary | atom */
static form_node *parse_unary(parser *in) {
    const char *sign = accept(in, "not") ? "not" : accept(in, "-") ? "-" : accept(in, "~") ? "~" : NULL;
    if (!sign)
        return parse_atom(in);
    return form_append(form_new(in->tree, FORM_UNARY, sign),
                       parse_level(in, *sign == 'n' ? LEVEL_NOT : LEVEL_UNARY));
}

/* expression = unary {OPERATOR unary} ["?" expression ":" expression] */
static form_node *parse_level(parser *in, int loosest) {
    static const struct {
        const char *sign;
        int level;
    } operators[] = {{"or", LEVEL_OR},         {"and", LEVEL_AND},       {"<<", LEVEL_SHIFT},
                     {">>", LEVEL_SHIFT},      {"==", LEVEL_COMPARISON}, {"!=", LEVEL_COMPARISON},
                     {"<=", LEVEL_COMPARISON}, {">=", LEVEL_COMPARISON}, {"<", LEVEL_COMPARISON},
                     {">", LEVEL_COMPARISON},  {"|", LEVEL_BIT_OR},      {"^", LEVEL_XOR},
                     {"&", LEVEL_BIT_AND},     {"+", LEVEL_SUM},         {"-", LEVEL_SUM},
                     {"*", LEVEL_PRODUCT},     {"/", LEVEL_PRODUCT},     {"%", LEVEL_PRODUCT}};
    form_node *made = parse_unary(in);
    for (;;) {
        parser ahead = *in;
        size_t k = 0;
        while (k < COUNT_OF(operators) && !accept(&ahead, operators[k].sign))
            k++;
        if (k == COUNT_OF(operators) || operators[k].level < loosest || *ahead.at == '=')
            break;
        *in = ahead;
        made = form_append(form_new(in->tree, FORM_BINARY, operators[k].sign), made);
        form_append(made, parse_level(in, operators[k].level + 1))->number = operators[k].level;
    }
    if (loosest > LEVEL_CHOICE || !accept(in, "?"))
        return made;
    made = form_append(form_append(form_new(in->tree, FORM_CHOICE, ""), made), parse_expression(in));
    expect(in, ":");
    return form_append(made, parse_expression(in));
}

static form_node *parse_statement(parser *in);

/* block = ":" statement | "{" {statement} "}" */
static form_node *parse_block(parser *in) {
    form_node *made = form_new(in->tree, FORM_BLOCK, "");
    if (accept(in, ":"))
        return form_append(made, parse_statement(in));
    expect(in, "{");
    for (form_node **end = &made->first; skip_lines(in), !accept(in, "}"); end = &(*end)->next)
        *end = parse_statement(in);
    return made;
}

static form_node *parse_typed(parser *in, form_kind kind) {
    const char *type = take_word(in);
    form_node *made = form_new(in->tree, kind, take_word(in));
    made->type = type;
    return made;
}

/* declaration = TYPE NAME {"[" [expression] "]"} ["=" expression] */
static form_node *parse_declaration(parser *in) {
    form_node *made = parse_typed(in, FORM_VARIABLE), *initial = form_integer(in->tree, 0);
    form_append(made, initial);
    if (accept(in, "[]") || form_has_type(made, "heap"))
        made->kind = FORM_ARRAY;
    for (; accept(in, "["); expect(in, "]"))
        form_append(made, parse_expression(in))->kind = FORM_ARRAY;
    if (accept(in, "="))
        form_replace(initial, parse_expression(in));
    return made;
}

/* for = "for" NAME "in" expression ".." expression ["by" expression] block */
static form_node *parse_for(parser *in) {
    form_node *made = form_new(in->tree, FORM_FOR, take_word(in));
    made->type = "int";
    expect(in, "in");
    form_append(made, parse_expression(in));
    expect(in, "..");
    form_append(made, parse_expression(in));
    form_append(made, accept(in, "by") ? parse_expression(in) : form_integer(in->tree, 1));
    return form_append(made, parse_block(in));
}

/* if = "if" expression block ["else" (if | block)] */
static form_node *parse_if(parser *in) {
    form_node *made = form_append(form_new(in->tree, FORM_IF, ""), parse_expression(in));
    form_append(made, parse_block(in));
    if (!accept(in, "else"))
        return made;
    return form_append(made, accept(in, "if") ? form_append(form_new(in->tree, FORM_BLOCK, ""), parse_if(in))
                                              : parse_block(in));
}

/* simple = ("break" | "continue" | "return") [expression] | declaration | expression [SIGN expression] */
static form_node *parse_simple(parser *in) {
    size_t count = word_length(in->at);
    if (form_listed("break continue return", in->at, count)) {
        form_node *made = form_new(in->tree, FORM_JUMP, take_word(in));
        return strchr("#\n", *in->at) ? made : form_append(made, parse_expression(in));
    }
    if (count && in->at[count] == ' ' && form_is_letter(in->at[count + 1]))
        return parse_declaration(in);
    form_node *target = parse_expression(in);
    if (strchr("#\n", *in->at))
        return form_append(form_new(in->tree, FORM_DO, ""), target);
    form_node *made = form_append(form_new(in->tree, FORM_ASSIGN, take(in, *in->at == '=' ? 1 : 2)), target);
    return form_append(made, parse_expression(in));
}

static form_node *parse_statement(parser *in) {
    if (*in->at == '#')
        return form_new(in->tree, FORM_COMMENT, take_comment(in));
    if (accept(in, "if"))
        return parse_if(in);
    if (accept(in, "for"))
        return parse_for(in);
    if (accept(in, "while")) {
        form_node *made = form_append(form_new(in->tree, FORM_WHILE, ""), parse_expression(in));
        return form_append(made, parse_block(in));
    }
    form_node *made = parse_simple(in);
    made->remark = take_comment(in);
    if (!strchr("\n", *in->at))
        reject(in);
    return made;
}

/* parameters = ["(" ("..." | {[TYPE] NAME ["[]"] ","}) ")"] */
static form_node *parse_parameters(parser *in, form_node *made) {
    form_node *list = form_new(in->tree, FORM_BLOCK, "");
    bool open = accept(in, "(");
    made->number = accept(in, "...");
    for (; open && !accept(in, ")"); (void)accept(in, ",")) {
        form_node *one = made->kind == FORM_MACRO ? form_new(in->tree, FORM_VARIABLE, take_word(in))
                                                  : parse_typed(in, FORM_VARIABLE);
        one->number = accept(in, "[]");
        form_append(list, one);
    }
    return form_append(made, list);
}

static form_node *parse_definition(parser *in) {
    form_node *made;
    if (accept(in, "def")) {
        made = parse_parameters(in, parse_typed(in, FORM_FUNCTION));
        return form_append(made, parse_block(in));
    }
    if (accept(in, "record"))
        return parse_parameters(in, form_new(in->tree, FORM_RECORD, take_word(in)));
    if (accept(in, "macro"))
        made = parse_parameters(in, form_new(in->tree, FORM_MACRO, take_word(in)));
    else if (accept(in, "const"))
        for (made = parse_typed(in, FORM_CONSTANT); accept(in, "[]");)
            made->number++;
    else
        return parse_declaration(in);
    expect(in, "=");
    return form_append(made, parse_expression(in));
}

form_node *form_parse(form *tree, const char *written) {
    parser in = {tree, written, written};
    form_node *made = form_new(tree, FORM_BLOCK, ""), **end = &made->first;
    while (*in.at == '#' && !tree->opening->reached) {
        form_append(tree->opening, form_new(tree, FORM_COMMENT, take_comment(&in)));
        (void)accept(&in, "\n");
    }
    tree->opening->reached = true;
    for (; skip_lines(&in), *in.at; end = &(*end)->next) {
        const char *remark = NULL;
        for (const char *more; (more = take_comment(&in)); skip_lines(&in))
            remark = remark ? form_format(tree, "%s %s", remark, more) : more;
        *end = parse_definition(&in);
        const char *after = take_comment(&in);
        (*end)->remark = after ? after : remark;
    }
    return made;
}
