/* Short strings that are built from one another and freed together. After a failure, which is left in the
 * context, every one of them is empty, so a writer checks context_ok() once, at its end. */
#pragma once

#include "lang/problem.h"

/* Starts as {.ctx = ctx}; free `pool`. */
typedef struct {
    ways_context *ctx;
    arena pool;
} phrasebook;

typedef LIST(const char *) phrase_list;

/* A zeroed block that is freed with the book, or NULL. */
static inline void *book_new(phrasebook *book, size_t count, size_t size) {
    return arena_new(book->ctx, &book->pool, count, size);
}

const char *phrase(phrasebook *book, const char *format, ...) PRINTF_LIKE(2, 3);

/* As phrase, for a sentence of a lesson. Backquotes in the format set off a formula or a part of the model.
 * They become these marks, which each format shows in its own way. Backquotes that come in with the arguments
 * stay as they are, and nothing from the model holds the marks. */
#define CODE_OPENS "\1"
#define CODE_CLOSES "\2"
const char *prose(phrasebook *book, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same for a sentence that is no format. */
const char *prose_of(phrasebook *book, const char *sentence) __attribute__((format_arg(2)));

/* Takes the text's string, and frees the text. */
const char *phrase_take(phrasebook *book, text *written);
const char *phrase_integer(phrasebook *book, const mpz_t number);
const char *phrase_fraction(phrasebook *book, mpq_srcptr number);
const char *phrase_value(phrasebook *book, const model *parsed, value shown);

/* The symbol at this place in the problem's list. */
static inline const char *phrase_symbol(phrasebook *book, const problem *question, size_t symbol) {
    return phrase_value(book, question->model, question->symbols.at[symbol]);
}

/* The text on one line, with nothing that a terminal would obey or that turns the direction of writing. */
const char *phrase_plain(phrasebook *book, const char *bytes, size_t count);

/* A part of the model, as phrase_plain, without its comments. */
const char *phrase_source(phrasebook *book, span where);

/* Keeps the ASCII letters and digits, with one underscore for each stretch of anything else. May be empty. */
const char *phrase_identifier(phrasebook *book, const char *words, bool keep_case);

const char *phrase_replace(phrasebook *book, const char *words, const char *old, const char *replacement);

/* A list starts as {0}, and is freed with the book. */
void phrase_push(phrasebook *book, phrase_list *list, const char *item);
#define phrase_add(book, list, ...) phrase_push(book, list, phrase(book, __VA_ARGS__))
#define prose_add(book, list, ...) phrase_push(book, list, prose(book, __VA_ARGS__))
bool phrase_listed(const phrase_list *list, const char *item);

/* With the same thing between any two items. */
const char *phrase_join(phrasebook *book, const phrase_list *list, const char *between);

/* "a, b or c", where `between` is ", " and `last` is " or ". */
const char *phrase_series(phrasebook *book, const phrase_list *list, const char *between, const char *last);
