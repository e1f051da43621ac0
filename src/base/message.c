#include "base/message.h"

#include "base/unicode.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { SHOWN_BEFORE = 60, SHOWN_IN_ALL = 110 }; /* characters of a long line */

typedef struct {
    char text[MESSAGE_SIZE];
    size_t size;
} draft;

PRINTF_LIKE(2, 3) static void append(draft *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int wanted = vsnprintf(out->text + out->size, sizeof out->text - out->size, format, arguments);
    va_end(arguments);
    out->size = MIN(out->size + (size_t)MAX(wanted, 0), sizeof out->text - 1);
}

int64_t span_line(span where) {
    int64_t line = 1 + where.source->lines_before;
    for (size_t k = 0; k < where.offset; k++)
        line += where.source->text[k] == '\n';
    return line;
}

static size_t line_start(span where) {
    size_t start = where.offset;
    while (start > 0 && where.source->text[start - 1] != '\n')
        start--;
    return start;
}

static int64_t characters_before(span where) {
    int64_t count = 0;
    uint32_t code;
    for (size_t at = line_start(where); at < where.offset; count++)
        at += utf8_decode(where.source->text + at, where.source->size - at, &code);
    return count;
}

/* Control characters and stray bytes are shown as `?`, so that a file cannot drive the terminal. */
static void append_excerpt(draft *out, span where) {
    const source *from = where.source;
    int64_t skipped = MAX(characters_before(where) - SHOWN_BEFORE, 0), seen = 0;
    bool cut = skipped > 0 || (from->columns_before > 0 && line_start(where) == 0);
    int indent = cut ? 3 : 0, underlined = 0;
    size_t at = line_start(where);
    append(out, "  %s", cut ? "..." : "");
    for (; at < from->size && from->text[at] != '\n' && seen < skipped + SHOWN_IN_ALL; seen++) {
        uint32_t code;
        size_t size = utf8_decode(from->text + at, from->size - at, &code);
        if (seen >= skipped) {
            bool printable = code != UNICODE_INVALID && !unicode_is_control(code);
            int width = printable ? unicode_width(code) : 1;
            append(out, "%.*s", printable ? (int)size : 1,
                   printable      ? from->text + at
                   : code == '\t' ? " "
                                  : "?");
            indent += at < where.offset ? width : 0;
            underlined += at >= where.offset && at < where.offset + where.length ? width : 0;
        }
        at += size;
    }
    append(out, "%s\n  %*s^", at < from->size && from->text[at] != '\n' ? "..." : "", indent, "");
    for (int k = 1; k < underlined; k++)
        append(out, "~");
    append(out, "\n");
}

void message_fail(ways_context *ctx, ways_status status, span where, const char *format, ...) {
    if (status == WAYS_OK ? !ctx->on_warning : !context_ok(ctx))
        return;
    char body[MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(body, sizeof body, format, arguments);
    va_end(arguments);
    for (char *c = body; *c; c++)
        if (*c != '\n' && (unsigned char)*c < ' ')
            *c = '?';
    int headline = (int)strcspn(body, "\n");
    draft out = {.size = 0};
    if (where.source) {
        int64_t column =
            1 + characters_before(where) + (line_start(where) ? 0 : where.source->columns_before);
        append(&out, "%.300s:%" PRId64 ":%" PRId64 ": ", where.source->name, span_line(where), column);
    }
    append(&out, "%s: %.*s\n", status == WAYS_OK ? "warning" : "error", headline, body);
    if (where.source)
        append_excerpt(&out, where);
    if (body[headline] && body[headline + 1])
        append(&out, "hint: %s\n", body + headline + 1);
    if (status == WAYS_OK)
        ctx->on_warning(ctx->warning_user, out.text);
    else
        context_record(ctx, status, out.text);
}
