#include "base/text/decode.h"

#include "base/unicode.h"

#include <string.h>

enum { STRAY_BYTE = 0xFF };

static bool begins(const char *bytes, size_t size, const char *prefix, size_t length) {
    return size >= length && memcmp(bytes, prefix, length) == 0;
}

encoding decode_detect(const char *bytes, size_t size) {
    static const struct {
        const char *mark;
        encoding form;
    } marks[] = {{"\xEF\xBB\xBF", {1, false, 3}},
                 {"\xFF\xFE\0\0", {4, false, 4}},
                 {"\0\0\xFE\xFF", {4, true, 4}},
                 {"\xFF\xFE", {2, false, 2}},
                 {"\xFE\xFF", {2, true, 2}}};
    for (size_t k = 0; k < COUNT_OF(marks); k++)
        if (begins(bytes, size, marks[k].mark, marks[k].form.mark))
            return marks[k].form;
    /* Without a mark, two ASCII characters give UTF-16 away. */
    bool wide = size >= 4 && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3] && !bytes[0] != !bytes[1];
    return wide ? (encoding){2, !bytes[0], 0} : (encoding){1, false, 0};
}

static uint32_t unit_at(encoding form, const char *bytes) {
    uint32_t unit = 0;
    for (size_t k = 0; k < form.unit; k++)
        unit = unit << 8 | (unsigned char)bytes[form.big_endian ? k : form.unit - 1 - k];
    return unit;
}

/* The bytes of one character, or 0 if it is cut short. */
static size_t wide_character(encoding form, const char *bytes, size_t size, uint32_t *code) {
    if (size < form.unit)
        return 0;
    *code = unit_at(form, bytes);
    if (form.unit == 2 && *code >> 10 == 0xD800 >> 10) {
        if (size < 4)
            return 0;
        uint32_t low = unit_at(form, bytes + 2);
        if (low >> 10 == 0xDC00 >> 10) {
            *code = 0x10000 + ((*code & 0x3FF) << 10 | (low & 0x3FF));
            return 4;
        }
    }
    if (*code >> 11 == 0xD800 >> 11)
        *code = UNICODE_INVALID;
    return form.unit;
}

size_t decode_wide(encoding form, const char *bytes, size_t size, bool last, char *out, size_t *written) {
    size_t used = 0;
    char *end = out;
    uint32_t code;
    for (size_t length; (length = wide_character(form, bytes + used, size - used, &code)); used += length) {
        if (code < UNICODE_INVALID)
            end += utf8_encode(code, end);
        else
            *end++ = (char)STRAY_BYTE;
    }
    if (last && used < size)
        *end++ = (char)STRAY_BYTE;
    *written = (size_t)(end - out);
    return last ? size : used;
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
    size_t written = size - form.mark;
    if (!written || !LIST_RESERVE(out->ctx, out, out->count + (form.unit > 1 ? 2 : 1) * size + 2))
        return;
    char *start = out->at + out->count;
    if (form.unit > 1)
        decode_wide(form, bytes + form.mark, written, true, start, &written);
    else
        memcpy(start, bytes + form.mark, written);
    out->count += tidy_line_ends(start, written);
    out->at[out->count] = '\0';
}

bool decode_is_blank(uint32_t code) {
    if (code < 0xA0)
        return code == ' ' || code == '\t' || code == '\v' || code == '\f';
    return code == 0xA0 || (code >= 0x2000 && code <= 0x200B) || code == 0x200E || code == 0x200F ||
           code == 0x202F || code == 0x205F || code == 0x2060 || code == 0x3000 || code == 0xFEFF;
}
