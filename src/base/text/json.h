/* Writes JSON into a text. The writer supplies the quotes, the commas and the brackets.
 *
 * Every function that writes a value takes its `key`, which is NULL in an array and at the top. */
#pragma once

#include "base/text/text.h"

/* The kinds of container, with their spacing. Programs may rely on where the lines end. */
typedef enum {
    JSON_OBJECT,      /* on one line */
    JSON_ARRAY,       /* on one line */
    JSON_PAGE_OBJECT, /* a whole document, with a line for each member */
    JSON_PAGE_ARRAY,  /* a whole document, with a line for each item */
    JSON_TABLE,       /* an array within a page object, with an indented line for each item */
    JSON_LINE_OBJECT, /* an object that ends its line */
    JSON_STREAM,      /* an array of line objects; a comma begins a line, so each line is whole at once */
} json_container;

enum { JSON_DEEPEST = 8 };

/* Starts as {.out = out}. The text may be printed and cleared at any time. */
typedef struct {
    text *out;
    size_t depth;
    struct {
        json_container kind;
        bool has_items;
    } open[JSON_DEEPEST];
} json_writer;

/* The opening bracket is written with the first item, so an empty stream has printed nothing yet. */
void json_open(json_writer *json, const char *key, json_container kind);
void json_close(json_writer *json);

/* A string, or null for NULL. */
void json_string(json_writer *json, const char *key, const char *string);
void json_bytes(json_writer *json, const char *key, const char *bytes, size_t count);

/* An integer as a string of digits, because most readers would round a long number. */
void json_digits(json_writer *json, const char *key, const mpz_t number);
void json_word_digits(json_writer *json, const char *key, int64_t number);

void json_integer(json_writer *json, const char *key, int64_t number);
void json_bool(json_writer *json, const char *key, bool truth);

/* Begins a value, and returns the text to which the caller adds it, such as a number with a fraction. */
text *json_value(json_writer *json, const char *key);
