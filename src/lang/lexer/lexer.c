/* No word is reserved, so every word is a name here and the parser tells them apart by their place. */
#include "lang/lexer/lexer.h"

#include "base/text/decode.h"
#include "lang/model.h"

#include <string.h>

#define LARGEST_LITERAL ((uint64_t)1 << 63) /* which only a minus sign makes fit */

typedef struct {
    ways_context *ctx;
    const source *from;
    size_t at, end;
    lexer_mode mode;
    token_list *tokens;
    size_t statement; /* its first token */
    size_t open[MOST_BRACKETS], depth;
} lexer;

bool token_is(const source *from, const token *found, const char *spelling) {
    const char *written = from->text + found->offset;
    return (found->kind == TOKEN_NAME || found->kind == TOKEN_MARK) && *written == *spelling &&
           strlen(spelling) == found->length && memcmp(written, spelling, found->length) == 0;
}

const token *token_after(const token *from) {
    return from + 1 + (from->kind == TOKEN_MARK ? from->number : 0);
}

const token *token_end_of(const token *from) {
    while (from->kind != TOKEN_END)
        from++;
    return from;
}

bool lexer_fail_too_large(ways_context *ctx, span where) {
    return fail_at(ctx, WAYS_INVALID, where,
                   "this number is too large\nintegers have 64 bits: the largest is 9223372036854775807");
}

static char peek(const lexer *lex, size_t ahead) {
    return lex->at + ahead < lex->end ? lex->from->text[lex->at + ahead] : '\0';
}

static size_t peek_character(const lexer *lex, size_t ahead, uint32_t *code) {
    *code = '\n';
    size_t at = lex->at + ahead;
    return at < lex->end ? utf8_decode(lex->from->text + at, lex->end - at, code) : 0;
}

static span since(const lexer *lex, size_t start) {
    return (span){lex->from, start, lex->at - start};
}

static bool emit(lexer *lex, token_kind kind, size_t start, uint64_t number) {
    return LIST_PUSH(lex->ctx, lex->tokens,
                     (token){kind, (uint32_t)start, (uint32_t)(lex->at - start), number});
}

static bool is_digit(uint32_t code) {
    return code >= '0' && code <= '9';
}

/* Beyond ASCII, all is a letter but the blocks of punctuation and of operators. */
static bool is_letter(uint32_t code) {
    static const uint32_t others[][2] = {{0x80, 0xA9},     {0xAB, 0xB4},
                                         {0xB6, 0xB9},     {0xBB, 0xBF},
                                         {0xD7, 0xD7},     {0xF7, 0xF7},
                                         {0x2000, 0x207F}, {0x2200, 0x22FF},
                                         {0x3000, 0x3003}, {0xFEFF, 0xFF20},
                                         {0xFF3B, 0xFF40}, {0xFF5B, 0xFF65},
                                         {0xFFFD, 0xFFFF}, {UNICODE_INVALID, UNICODE_INVALID}};
    if (code < 0x80)
        return code == '_' || ((code | ' ') >= 'a' && (code | ' ') <= 'z');
    if (decode_is_blank(code))
        return false;
    for (size_t k = 0; k < COUNT_OF(others); k++)
        if (code >= others[k][0] && code <= others[k][1])
            return false;
    return true;
}

/* What a word processor, or a habit from another language, puts in the place of a mark. */
static const char *replacement_for(uint32_t code) {
    static const struct {
        uint32_t first, last;
        const char *hint;
    } marks[] = {{0x2018, 0x201B, "use the straight quote: 'a'"},
                 {'`', '`', "use the straight quote: 'a'"},
                 {0x201C, 0x201F, "use straight quotes: \"ab\""},
                 {0x2010, 0x2015, "write `-`"},
                 {0x2212, 0x2212, "write `-`"},
                 {0xD7, 0xD7, "write `*` for a product, and `by` between sizes"},
                 {0xB7, 0xB7, "write `*`"},
                 {0xF7, 0xF7, "write `/`"},
                 {0xB2, 0xB3, "write a power with `^`"},
                 {0x2070, 0x2079, "write a power with `^`"},
                 {0x2260, 0x2260, "write `!=`"},
                 {0x2264, 0x2264, "write `<=`"},
                 {0x2265, 0x2265, "write `>=`"},
                 {0x2208, 0x2208, "write `in`"},
                 {0x2026, 0x2026, "a range is written `1..4`"},
                 {'.', '.', "a range is written `1..4`"},
                 {':', ':', "a range is written `1..4`"},
                 {'&', '&', "write `and`"},
                 {'|', '|', "write `or`, or `abs(...)` for a magnitude"},
                 {'!', '!', "write `not`, or `!=`"},
                 {'\\', '\\', "a line goes on by itself inside brackets, and after a comma, `and` or `or`"},
                 {0xFF01, 0xFF5E, "this is a full-width form: type the plain one"}};
    for (size_t k = 0; k < COUNT_OF(marks); k++)
        if (code >= marks[k].first && code <= marks[k].last)
            return marks[k].hint;
    return "";
}

/* Whether the mark belongs to patterns, in a rule that has so far no comparison, call or cell. */
static bool is_in_unquoted_pattern(const lexer *lex, uint32_t mark) {
    if ((mark != '|' && mark != '.' && mark != '?' && mark != '$') || peek(lex, 1) == '|' ||
        lex->tokens->count < lex->statement + 2)
        return false;
    const token *word = &lex->tokens->at[lex->statement];
    for (const token *at = word + 1; at < LIST_END(lex->tokens); at++)
        if (token_is(lex->from, at, "x") ||
            (token_is(lex->from, at, "(") && at > word + 1 && at[-1].kind == TOKEN_NAME) ||
            strchr("=!<>\"", lex->from->text[at->offset]))
            return false;
    return token_is(lex->from, word, "forbid") || token_is(lex->from, word, "require");
}

static bool fail_character(const lexer *lex) {
    uint32_t code;
    span where = {lex->from, lex->at, peek_character(lex, 0, &code)};
    if (code == UNICODE_INVALID)
        return fail_at(lex->ctx, WAYS_INVALID, where, "this is not UTF-8 text\nsave the model as UTF-8");
    if (unicode_is_control(code) || unicode_width(code) == 0)
        return fail_at(lex->ctx, WAYS_INVALID, where, "unexpected invisible character U+%04X\ndelete it",
                       code);
    return fail_at(lex->ctx, WAYS_INVALID, where, "unexpected `" SPAN_FORMAT "`\n%s", SPAN_TEXT(where),
                   is_in_unquoted_pattern(lex, code)
                       ? "a pattern is written in double quotes, as in \"ab|c.d\""
                   : code == '.' && is_digit(peek(lex, 1)) && lex->mode != LEX_TYPED
                       ? "a decimal is written like 0.5, and a range like `1..4`"
                       : replacement_for(code));
}

static void skip_name(lexer *lex) {
    uint32_t code;
    for (size_t size; (size = peek_character(lex, 0, &code)) && (is_letter(code) || is_digit(code));)
        lex->at += size;
}

/* Sticks at LARGEST_LITERAL + 1. */
static uint64_t append_digit(uint64_t number, uint64_t digit) {
    return number > LARGEST_LITERAL / 10 ? LARGEST_LITERAL + 1
                                         : MIN(10 * number + digit, LARGEST_LITERAL + 1);
}

static bool at_digit_separator(const lexer *lex) {
    if (peek(lex, 0) == '_')
        return is_digit(peek(lex, 1));
    return lex->mode == LEX_TYPED && peek(lex, 0) == ',' && is_digit(peek(lex, 1)) &&
           is_digit(peek(lex, 2)) && is_digit(peek(lex, 3)) && !is_digit(peek(lex, 4));
}

static uint64_t read_digits(lexer *lex) {
    uint64_t number = 0;
    for (; is_digit(peek(lex, 0)) || at_digit_separator(lex); lex->at++)
        if (is_digit(peek(lex, 0)))
            number = append_digit(number, peek(lex, 0) - '0');
    return number;
}

/* integer = digits [("e" | "E") digits] */
static bool read_integer(lexer *lex) {
    size_t start = lex->at;
    uint64_t number = read_digits(lex);
    if ((peek(lex, 0) == 'e' || peek(lex, 0) == 'E') && is_digit(peek(lex, 1))) {
        lex->at++;
        uint64_t zeros = read_digits(lex);
        for (; zeros > 0 && number > 0 && number <= LARGEST_LITERAL; zeros--)
            number = append_digit(number, 0);
    }
    size_t end = lex->at;
    bool fraction = peek(lex, 0) == '.' && is_digit(peek(lex, 1));
    lex->at += fraction;
    skip_name(lex);
    if (fraction && lex->mode != LEX_TYPED &&
        strspn(lex->from->text + start, "0123456789._") >= lex->at - start)
        return emit(lex, TOKEN_DECIMAL, start, 0);
    if (lex->at > end)
        return fail_at(lex->ctx, WAYS_INVALID, since(lex, start), "`" SPAN_FORMAT "` is not an integer\n%s",
                       SPAN_TEXT(since(lex, start)),
                       fraction ? "a decimal is only for `weight` and `average`, and is written like 0.25"
                                : "integers are written like 1000, 1_000 or 1e3, and a product like 2 * n");
    if (number > LARGEST_LITERAL)
        return lexer_fail_too_large(lex->ctx, since(lex, start));
    return emit(lex, TOKEN_INTEGER, start, number);
}

static bool skip_quoted_character(lexer *lex, uint32_t *code) {
    size_t size = peek_character(lex, 0, code);
    if (*code == UNICODE_INVALID || (unicode_is_control(*code) && *code != '\t'))
        return fail_character(lex);
    lex->at += size;
    return true;
}

static bool read_character(lexer *lex) {
    size_t start = lex->at++;
    uint32_t code;
    if (peek(lex, 0) == '\\' && (peek(lex, 1) == '\'' || peek(lex, 1) == '\\') && peek(lex, 2) == '\'')
        lex->at++;
    size_t size = peek_character(lex, 0, &code);
    if (code == '\n' || peek(lex, size) != '\'')
        return fail_at(lex->ctx, WAYS_INVALID, ((span){lex->from, start, 1}),
                       "single quotes hold exactly one character\n"
                       "a longer name needs no quotes, and a pattern or a list of characters takes \"...\"");
    if (!skip_quoted_character(lex, &code))
        return false;
    lex->at++;
    return emit(lex, TOKEN_CHARACTER, start, code);
}

static bool last_token_is(const lexer *lex, const char *spelling) {
    return lex->tokens->count > lex->statement &&
           token_is(lex->from, &lex->tokens->at[lex->tokens->count - 1], spelling);
}

static bool at_condition(const lexer *lex) {
    static const char *const words[] = {"require",  "forbid",   "let",      "weight",   "average",
                                        "maximize", "maximise", "minimize", "minimise", "observe"};
    const token *tokens = lex->tokens->at;
    bool takes_patterns = lex->mode == LEX_STATISTIC;
    for (size_t k = 0; lex->tokens->count > lex->statement && k < COUNT_OF(words); k++)
        takes_patterns |= token_is(lex->from, &tokens[lex->statement], words[k]);
    if (!takes_patterns || (lex->depth > 0 && token_is(lex->from, &tokens[lex->open[lex->depth - 1]], "{")))
        return false;
    size_t before = lex->tokens->count;
    while (before > lex->statement && token_is(lex->from, &tokens[before - 1], "("))
        before--;
    return before == lex->statement || !token_is(lex->from, &tokens[before - 1], "in");
}

static bool read_string(lexer *lex) {
    token_kind kind = at_condition(lex) ? TOKEN_PATTERN : TOKEN_STRING;
    size_t start = lex->at++;
    for (bool escaped = false; escaped || peek(lex, 0) != '"';) {
        uint32_t code;
        if (lex->at == lex->end || peek(lex, 0) == '\n')
            return fail_at(lex->ctx, WAYS_INVALID, since(lex, start),
                           "this quote is never closed\nend it with a straight \" on the same line");
        size_t before = lex->at;
        if (!skip_quoted_character(lex, &code))
            return false;
        if (kind == TOKEN_STRING && unicode_is_detached(code))
            return fail_at(lex->ctx, WAYS_INVALID, since(lex, before),
                           "U+%04X is an accent or an invisible mark, but would be a character of its own\n"
                           "delete it, or save the model with composed letters (Unicode NFC)",
                           code);
        escaped = kind == TOKEN_PATTERN && code == '\\' && !escaped;
    }
    lex->at++;
    return emit(lex, kind, start, 0);
}

static char partner_of(char bracket) {
    return bracket == '(' ? ')' : bracket == '[' ? ']' : '}';
}

static bool fail_unclosed(const lexer *lex) {
    size_t offset = lex->tokens->at[lex->open[lex->depth - 1]].offset;
    char bracket = lex->from->text[offset];
    return fail_at(lex->ctx, WAYS_INVALID, ((span){lex->from, offset, 1}),
                   "this `%c` is never closed\nadd its `%c`", bracket, partner_of(bracket));
}

static bool track_bracket(lexer *lex, char mark) {
    span where = {lex->from, lex->at, 1};
    if (strchr("([{", mark)) {
        if (lex->depth == MOST_BRACKETS)
            return fail_at(lex->ctx, WAYS_LIMIT, where,
                           "brackets are nested more than %d deep\nname a part with `let`, or split the rule",
                           MOST_BRACKETS);
        lex->open[lex->depth++] = lex->tokens->count;
    } else if (strchr(")]}", mark)) {
        if (lex->depth == 0)
            return fail_at(lex->ctx, WAYS_INVALID, where, "this `%c` closes nothing\ndelete it", mark);
        token *opening = &lex->tokens->at[lex->open[lex->depth - 1]];
        if (partner_of(lex->from->text[opening->offset]) != mark)
            return fail_unclosed(lex);
        opening->number = lex->tokens->count - lex->open[--lex->depth];
    }
    return true;
}

static bool read_mark(lexer *lex) {
    size_t start = lex->at;
    char first = peek(lex, 0), second = peek(lex, 1);
    bool two = first && ((strchr("=!<>", first) && second == '=') || (first == '.' && second == '.'));
    if (!two && (!first || !strchr("()[]{},=<>+-*/%^", first)))
        return fail_character(lex);
    if (!track_bracket(lex, first))
        return false;
    lex->at += 1 + two;
    return emit(lex, TOKEN_MARK, start, 0);
}

/* The end stands just after the last token, where whatever is missing belongs. */
static bool end_statement(lexer *lex) {
    if (lex->depth > 0)
        return fail_unclosed(lex);
    token end = {TOKEN_END, (uint32_t)lex->at, 0, 0};
    if (lex->tokens->count > lex->statement) {
        const token *last = &lex->tokens->at[lex->tokens->count - 1];
        end.offset = last->offset + last->length;
    } else if (lex->mode == LEX_MODEL) {
        return true;
    }
    lex->statement = lex->tokens->count + 1;
    return LIST_PUSH(lex->ctx, lex->tokens, end);
}

static bool line_goes_on(const lexer *lex) {
    return lex->depth > 0 || last_token_is(lex, ",") || last_token_is(lex, "and") || last_token_is(lex, "or");
}

static bool read_token(lexer *lex) {
    uint32_t code;
    size_t start = lex->at, size = peek_character(lex, 0, &code);
    if (decode_is_blank(code)) {
        lex->at += size;
        return true;
    }
    if (lex->mode == LEX_MODEL && code == '#') {
        while (lex->at < lex->end && peek(lex, 0) != '\n')
            lex->at++;
        return true;
    }
    if (lex->mode == LEX_MODEL && (code == '\n' || code == ';')) {
        lex->at++;
        return (code == '\n' && line_goes_on(lex)) || end_statement(lex);
    }
    if (is_letter(code)) {
        skip_name(lex);
        return emit(lex, TOKEN_NAME, start, 0);
    }
    if (is_digit(code))
        return read_integer(lex);
    return code == '\'' ? read_character(lex) : code == '"' ? read_string(lex) : read_mark(lex);
}

bool lexer_read(ways_context *ctx, span stretch, lexer_mode mode, token_list *tokens) {
    lexer lex = {.ctx = ctx,
                 .from = stretch.source,
                 .at = stretch.offset,
                 .end = stretch.offset + stretch.length,
                 .mode = mode,
                 .tokens = tokens};
    while (lex.at < lex.end)
        if (!read_token(&lex))
            return false;
    return end_statement(&lex) && (mode == LEX_TYPED || thousands_check(ctx, stretch.source, tokens));
}
