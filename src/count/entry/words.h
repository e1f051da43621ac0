/* The words of a recurrence that was pasted from a web page, a mail or a paper. */
#pragma once

#include "algebra/integers.h"
#include "base/message.h"

/* A mark is its own kind: its ASCII character, in whatever form it was typed. */
enum { WORD_END = 256, WORD_NUMBER, WORD_NAME, WORD_AT_LEAST, WORD_OTHER };

typedef struct {
    int kind;
    span where;
    size_t number; /* its place among the numbers */
} claim_word;

/* Starts as {0}, and must not move. */
typedef struct {
    source pasted;
    char *decoded;
    LIST(claim_word) words; /* the last is WORD_END */
    integers numbers;
} claim_text;

/* Free it even if it fails. */
bool claim_text_read(ways_context *ctx, const char *bytes, size_t size, claim_text *read);
void claim_text_free(ways_context *ctx, claim_text *read);

/* Whether it is this name, in either case. `names` may hold several, parted by spaces. */
bool word_is_among(const claim_word *word, const char *names);

static inline bool word_is_capitalised(const claim_word *word) {
    return word->kind == WORD_NAME && word->where.source->text[word->where.offset] <= 'Z';
}
