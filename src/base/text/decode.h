/* Turns a file's bytes into UTF-8, whichever Unicode form it was saved in. */
#pragma once

#include "base/text/text.h"

enum { CONTROL_Z = 0x1A };

typedef struct {
    const char *name; /* for iconv */
    size_t unit;      /* bytes in a code unit: 1, 2 or 4 */
    size_t mark;      /* bytes of the byte-order mark */
} encoding;

/* Judges by the first four bytes, or all if there are fewer. */
encoding decode_detect(const char *bytes, size_t size);

/* Converts UTF-16 or UTF-32 into `out`, which needs room for 2 * *size + 1 bytes, and returns how many it
 * wrote. Unless these are the `last` bytes, a character that is cut short is left, and *size is its length. A
 * broken character becomes a stray byte. A failure is left in the context. */
size_t decode_wide(ways_context *ctx, encoding form, const char *bytes, size_t *size, bool last, char *out);

/* "a PDF file" and so on, if the bytes begin like a well-known format that is not plain text; else NULL. */
const char *decode_foreign_format(const char *bytes, size_t size);

/* Appends a whole file as UTF-8 with "\n" line ends, without its byte-order mark or a trailing Ctrl-Z. Stray
 * bytes are kept, for the caller to point at. A failure is left in the context. */
void decode_text(text *out, const char *bytes, size_t size);

/* Whether it is a space of any width, or an invisible mark. A line end is not. */
static inline bool decode_is_blank(uint32_t code) {
    if (code < 0xA0)
        return code == ' ' || code == '\t' || code == '\v' || code == '\f';
    return code == 0xA0 || (code >= 0x2000 && code <= 0x200B) || code == 0x200E || code == 0x200F ||
           code == 0x202F || code == 0x205F || code == 0x2060 || code == 0x3000 || code == 0xFEFF;
}
