#include "base/unicode.h"

#include <stdlib.h>

size_t utf8_decode(const char *text, size_t size, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t lead = (unsigned char)text[0];
    *code = lead < 0x80 ? lead : UNICODE_INVALID;
    size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || length > size)
        return 1;
    uint32_t read = lead & (0x7FU >> length);
    for (size_t k = 1; k < length; k++) {
        if (((unsigned char)text[k] & 0xC0) != 0x80)
            return 1;
        read = read << 6 | ((unsigned char)text[k] & 0x3F);
    }
    if (read < least[length] || read >= UNICODE_INVALID || (read >= 0xD800 && read < 0xE000))
        return 1;
    *code = read;
    return length;
}

size_t utf8_encode(uint32_t code, char *out) {
    static const uint32_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t k = length - 1; k > 0; k--, code >>= 6)
        out[k] = (char)(0x80 | (code & 0x3F));
    out[0] = (char)(lead[length] | code);
    return length;
}

bool unicode_is_control(uint32_t code) {
    return code < ' ' || (code >= 0x7F && code < 0xA0);
}

bool unicode_is_detached(uint32_t code) {
    return (code >= 0x300 && code <= 0x36F) || (code >= 0x1160 && code <= 0x11FF) ||
           (code >= 0x200B && code <= 0x200F) || (code >= 0xFE00 && code <= 0xFE0F) || code == 0xFEFF;
}

typedef struct {
    uint32_t first, last;
    int width;
} width_range;

static int compare_with_range(const void *wanted, const void *candidate) {
    uint32_t code = *(const uint32_t *)wanted;
    const width_range *range = candidate;
    return (code > range->last) - (code < range->first);
}

int unicode_width(uint32_t code) {
    static const width_range ranges[] = {
#include "base/character_widths.h"
    };
    if (code < ranges[0].first)
        return 1;
    const width_range *found =
        bsearch(&code, ranges, sizeof ranges / sizeof *ranges, sizeof *ranges, compare_with_range);
    return found ? found->width : 1;
}

size_t utf8_width(const char *text, size_t size) {
    size_t width = 0;
    for (size_t at = 0; at < size;) {
        uint32_t code;
        at += utf8_decode(text + at, size - at, &code);
        width += (size_t)unicode_width(code);
    }
    return width;
}
