#include "base/text/text.h"

#include "base/unicode.h"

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

void text_integer(text *out, const mpz_t number) {
    size_t scratch = 8 * mpz_size(number) * sizeof(mp_limb_t); /* GMP's powers of ten and quotients */
    if (!LIST_RESERVE(out->ctx, out, out->count + mpz_sizeinbase(number, 10) + 2) ||
        !memory_reserve(out->ctx, scratch))
        return;
    out->count += strlen(mpz_get_str(out->at + out->count, 10, number));
    memory_release(out->ctx, scratch);
}

void text_json_string(text *out, const char *bytes, size_t count) {
    text_add(out, "\"");
    for (size_t at = 0, size; at < count; at += size) {
        uint32_t code;
        size = utf8_decode(bytes + at, count - at, &code);
        if (code == '"' || code == '\\')
            text_format(out, "\\%c", (char)code);
        else if (code == UNICODE_INVALID || unicode_is_control(code))
            text_format(out, "\\u%04x", code == UNICODE_INVALID ? 0xFFFD : code);
        else
            text_bytes(out, bytes + at, size);
    }
    text_add(out, "\"");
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
