#include "base/text/decode.h"

#include "base/message.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

enum { STRAY_BYTE = 0xFF };

static bool begins(const char *bytes, size_t size, const char *prefix, size_t length) {
    return size >= length && memcmp(bytes, prefix, length) == 0;
}

encoding decode_detect(const char *bytes, size_t size) {
    static const struct {
        const char *mark;
        encoding form;
    } marks[] = {{"\xEF\xBB\xBF", {"UTF-8", 1, 3}},
                 {"\xFF\xFE\0\0", {"UTF-32LE", 4, 4}},
                 {"\0\0\xFE\xFF", {"UTF-32BE", 4, 4}},
                 {"\xFF\xFE", {"UTF-16LE", 2, 2}},
                 {"\xFE\xFF", {"UTF-16BE", 2, 2}}};
    for (size_t k = 0; k < COUNT_OF(marks); k++)
        if (begins(bytes, size, marks[k].mark, marks[k].form.mark))
            return marks[k].form;
    /* Without a mark, two ASCII characters give UTF-16 away. */
    bool wide = size >= 4 && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3] && !bytes[0] != !bytes[1];
    return wide ? (encoding){bytes[0] ? "UTF-16LE" : "UTF-16BE", 2, 0} : (encoding){"UTF-8", 1, 0};
}

size_t decode_wide(ways_context *ctx, encoding form, const char *bytes, size_t *size, bool last, char *out) {
    iconv_t converter = iconv_open("UTF-8", form.name);
    if ((intptr_t)converter == -1)
        return fail_with(ctx, WAYS_IO, "cannot decode %s: %s\nsave the file as UTF-8", form.name,
                         strerror(errno));
    char *next = (char *)bytes, *end = out;
    size_t room = 2 * *size + 1;
    while (iconv(converter, &next, size, &end, &room) == (size_t)-1 && (last || errno == EILSEQ)) {
        size_t broken = MIN(form.unit, *size);
        next += broken;
        *size -= broken;
        *end++ = (char)STRAY_BYTE;
        room--;
    }
    iconv_close(converter);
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
        written = decode_wide(out->ctx, form, bytes + form.mark, &left, true, start);
    else
        memcpy(start, bytes + form.mark, written);
    out->count += tidy_line_ends(start, written);
    out->at[out->count] = '\0';
}
