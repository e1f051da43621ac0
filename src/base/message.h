/* Errors and warnings, as `file:line:column: error: ...` with the line, a caret and a hint. A message is
 * built in a fixed buffer, so it can also tell that memory ran out.
 *
 * In every format, the text after a newline is the hint: "no such name\ndid you mean `knight`?". */
#pragma once

#include "base/context.h"

/* UTF-8 text with "\n" line ends. It may be an excerpt: so many lines and characters come before it. */
typedef struct {
    const char *name, *text;
    size_t size;
    int64_t lines_before, columns_before;
} source;

/* Bytes of a source. One without a source is nowhere, and its message has no place. */
typedef struct {
    const source *source;
    size_t offset, length;
} span;

#define SPAN_FORMAT "%.*s"
#define SPAN_TEXT(where) (int)MIN((where).length, 200), (where).source->text + (where).offset

/* With WAYS_OK, nothing fails, and the message goes to the warning callback. */
void message_fail(ways_context *ctx, ways_status status, span where, const char *format, ...)
    PRINTF_LIKE(4, 5);
#define warn_at(ctx, ...) message_fail(ctx, WAYS_OK, __VA_ARGS__)

static inline bool message_false(void) {
    return false;
}

/* Both record the failure and give false: `return fail_at(ctx, WAYS_INVALID, where, "...")`. */
#define fail_at(ctx, status, ...) (message_fail(ctx, status, __VA_ARGS__), message_false())
#define fail_with(ctx, status, ...) fail_at(ctx, status, (span){0}, __VA_ARGS__)

/* From 1. */
int64_t span_line(span where);
