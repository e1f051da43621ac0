#include "base/text/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void text_bytes(text *out, const char *bytes, size_t count) {
    if (!count || !LIST_RESERVE(out->ctx, out, out->count + count + 1))
        return;
    memcpy(out->at + out->count, bytes, count);
    out->count += count;
    out->at[out->count] = '\0';
}

void text_add(text *out, const char *string) {
    text_bytes(out, string, strlen(string));
}

void text_format(text *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (size <= 0 || !LIST_RESERVE(out->ctx, out, out->count + (size_t)size + 1))
        return;
    va_start(arguments, format);
    out->count += (size_t)vsnprintf(out->at + out->count, (size_t)size + 1, format, arguments);
    va_end(arguments);
}

const char *text_string(const text *out) {
    return out->count ? out->at : "";
}

void text_clear(text *out) {
    out->count = 0;
}

void text_free(text *out) {
    LIST_FREE(out->ctx, out);
}
