/* A growing string. A failure is left in the context, so a writer checks context_ok() once, at its end. */
#pragma once

#include "base/memory.h"

/* Starts as {.ctx = ctx}. */
typedef struct {
    ways_context *ctx;
    char *at;
    size_t count, room;
} text;

void text_bytes(text *out, const char *bytes, size_t count);
void text_add(text *out, const char *string);
void text_format(text *out, const char *format, ...) PRINTF_LIKE(2, 3);

/* In decimal. A huge number is shared between the context's threads. */
void text_integer(text *out, const mpz_t number);

/* Never NULL, and ends in '\0'. */
const char *text_string(const text *out);
void text_clear(text *out);
void text_free(text *out);
