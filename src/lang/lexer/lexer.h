/* Cuts a model's text into tokens, and its tokens into statements. */
#pragma once

#include "base/memory.h"
#include "base/message.h"

typedef enum {
    TOKEN_END, /* of a statement */
    TOKEN_NAME,
    TOKEN_MARK,
    TOKEN_INTEGER,
    TOKEN_DECIMAL, /* digits, a point and digits */
    TOKEN_CHARACTER,
    TOKEN_STRING,  /* a list of characters or a drawing, in which `\` is a character like any other */
    TOKEN_PATTERN, /* quoted text that stands as a condition */
} token_kind;

typedef struct {
    token_kind kind;
    uint32_t offset, length;
    /* An integer, up to 2^63; a character's code; for an opening bracket, how far on its partner is. */
    uint64_t number;
} token;

typedef LIST(token) token_list;

typedef enum {
    LEX_MODEL,
    LEX_EMBEDDED,  /* an expression in a pattern */
    LEX_STATISTIC, /* the expression of `count --by` */
    LEX_TYPED,     /* an expression on a command line, where `100,000` is one number */
} lexer_mode;

/* Brackets are balanced. In a model, no statement is empty and each has its TOKEN_END; an expression has one
 * TOKEN_END. */
bool lexer_read(ways_context *ctx, span stretch, lexer_mode mode, token_list *tokens);

/* Whether it is this name or mark. */
bool token_is(const source *from, const token *found, const char *spelling);

/* The token after this one, or after the brackets that it opens. */
const token *token_after(const token *from);

/* The TOKEN_END of the statement that this token is in. */
const token *token_end_of(const token *from);

/* The error for an integer that is written out, but does not fit. Returns false. */
bool lexer_fail_too_large(ways_context *ctx, span where);

/* thousands.c: fails at `10,000`, and warns of the first comma that may be meant either way, as in `{1,500}`.
 * The tokens are all those of one text. */
bool thousands_check(ways_context *ctx, const source *from, const token_list *tokens);
