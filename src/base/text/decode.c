#include "base/text/decode.h"

#include "base/unicode.h"

#include <string.h>

enum { STRAY_BYTE = 0xFF, FIRST_HIGH = 0xD800, FIRST_LOW = 0xDC00, SURROGATES = 0x400 };

static bool begins(const char *bytes, size_t size, const char *prefix, size_t length) {
    return size >= length && memcmp(bytes, prefix, length) == 0;
}

encoding decode_detect(const char *bytes, size_t size) {
    static const struct {
        const char *mark;
        encoding form;
    } marks[] = {{"\xEF\xBB\xBF", {"UTF-8", false, 1, 3}},
                 {"\xFF\xFE\0\0", {"UTF-32LE", false, 4, 4}},
                 {"\0\0\xFE\xFF", {"UTF-32BE", true, 4, 4}},
                 {"\xFF\xFE", {"UTF-16LE", false, 2, 2}},
                 {"\xFE\xFF", {"UTF-16BE", true, 2, 2}}};
    for (size_t k = 0; k < COUNT_OF(marks); k++)
        if (begins(bytes, size, marks[k].mark, marks[k].form.mark))
            return marks[k].form;
    /* Without a mark, two ASCII characters give UTF-16 away. */
    bool wide = size >= 4 && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3] && !bytes[0] != !bytes[1];
    return wide ? (encoding){bytes[0] ? "UTF-16LE" : "UTF-16BE", !bytes[0], 2, 0}
                : (encoding){"UTF-8", false, 1, 0};
}

static uint32_t unit_at(encoding form, const char *bytes) {
    uint32_t unit = 0;
    for (size_t k = 0; k < form.unit; k++)
        unit = unit << 8 | (unsigned char)bytes[form.big_endian ? k : form.unit - 1 - k];
    return unit;
}

static bool is_surrogate(uint32_t unit, uint32_t first) {
    return unit - first < SURROGATES;
}

/* Reads one character and returns its length; or 0 if it is cut short. A broken one is one unit long. */
static size_t read_wide(encoding form, const char *bytes, size_t size, uint32_t *code) {
    uint32_t unit = size < form.unit ? 0 : unit_at(form, bytes);
    bool paired = form.unit == 2 && is_surrogate(unit, FIRST_HIGH);
    *code = UNICODE_INVALID;
    if (size < (paired ? 4 : form.unit))
        return 0;
    if (paired && is_surrogate(unit_at(form, bytes + 2), FIRST_LOW)) {
        *code = 0x10000 + (unit - FIRST_HIGH) * SURROGATES + unit_at(form, bytes + 2) - FIRST_LOW;
        return 4;
    }
    if (unit < UNICODE_INVALID && !is_surrogate(unit, FIRST_HIGH) && !is_surrogate(unit, FIRST_LOW))
        *code = unit;
    return form.unit;
}

size_t decode_wide(encoding form, const char *bytes, size_t *size, bool last, char *out) {
    char *end = out;
    while (*size) {
        uint32_t code;
        size_t length = read_wide(form, bytes, *size, &code);
        if (!length && !last)
            break;
        if (code == UNICODE_INVALID)
            *end++ = (char)STRAY_BYTE;
        else
            end += utf8_encode(code, end);
        length = length ? length : MIN(form.unit, *size);
        bytes += length;
        *size -= length;
    }
    return (size_t)(end - out);
}

const char *decode_foreign_format(const char *bytes, size_t size) {
    static const char *const formats[][2] = {{"PK\3\4", "a zip archive, a workbook or a document"},
                                             {"\xD0\xCF\x11\xE0", "an Excel or Word file"},
                                             {"\x1F\x8B", "compressed with gzip"},
                                             {"{\\rtf", "rich text (RTF)"},
                                             {"%PDF-", "a PDF file"}};
    for (size_t k = 0; k < COUNT_OF(formats); k++)
        if (begins(bytes, size, formats[k][0], strlen(formats[k][0])))
            return formats[k][1];
    return NULL;
}

/* Works in place, and returns the new size. */
static size_t tidy_line_ends(char *bytes, size_t size) {
    size_t kept = 0;
    for (size_t at = 0; at < size; at++)
        if (bytes[at] != '\r' || at + 1 == size || bytes[at + 1] != '\n')
            bytes[kept++] = (char)(bytes[at] == '\r' ? '\n' : bytes[at]);
    for (size_t at = kept; at > 0 && (bytes[at - 1] == CONTROL_Z || bytes[at - 1] == '\n'); at--)
        if (bytes[at - 1] == CONTROL_Z)
            kept = at - 1;
    return kept;
}

void decode_text(text *out, const char *bytes, size_t size) {
    encoding form = decode_detect(bytes, size);
    size_t left = size - form.mark, written = left;
    if (!left || !LIST_RESERVE(out->ctx, out, out->count + (form.unit > 1 ? 2 : 1) * size + 2))
        return;
    char *start = out->at + out->count;
    if (form.unit > 1)
        written = decode_wide(form, bytes + form.mark, &left, true, start);
    else
        memcpy(start, bytes + form.mark, written);
    out->count += tidy_line_ends(start, written);
    out->at[out->count] = '\0';
}
