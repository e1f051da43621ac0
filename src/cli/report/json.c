#include "json.h"

#include <string.h>

/* Of the UTF-8 character that starts here; 0 if there is none, as in a file's name or a text that was cut. */
static size_t character_size(const unsigned char *at, size_t left) {
    size_t size = *at < 0x80 ? 1 : *at < 0xC2 ? 0 : *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : *at < 0xF5 ? 4 : 0;
    unsigned least = *at == 0xE0 ? 0xA0 : *at == 0xF0 ? 0x90 : 0x80;
    unsigned most = *at == 0xED ? 0x9F : *at == 0xF4 ? 0x8F : 0xBF;
    for (size_t k = 1; k < size; k++)
        if (k == left || at[k] < (k == 1 ? least : 0x80) || at[k] > (k == 1 ? most : 0xBF))
            return 0;
    return size;
}

static char *add_part(char *end, const char *key, const char *message, ways_part part) {
    size_t size;
    const char *start = ways_message_part(message, part, &size);
    end = stpcpy(stpcpy(end, key), start ? "\"" : "null");
    for (size_t at = 0, step; start && at < size; at += step ? step : 1) {
        const unsigned char *next = (const unsigned char *)start + at;
        step = character_size(next, size - at);
        if (*next == '"' || *next == '\\')
            *end++ = '\\';
        end = *next == '\n'          ? stpcpy(end, "\\n")
              : !step || *next < ' ' ? stpcpy(end, "?")
                                     : (char *)memcpy(end, next, step) + step;
    }
    return stpcpy(end, start ? "\"" : "");
}

static char *add_digits(char *end, int64_t number) {
    end = number < 10 ? end : add_digits(end, number / 10);
    *end = (char)('0' + number % 10);
    return end + 1;
}

static char *add_number(char *end, const char *key, int64_t number) {
    end = stpcpy(end, key);
    return number ? add_digits(end, number) : stpcpy(end, "null");
}

void json_message(const char *message, bool is_error, char line[JSON_MESSAGE_ROOM]) {
    char *end = add_part(line, is_error ? "{\"error\": " : "{\"warning\": ", message, WAYS_PART_MESSAGE);
    end = add_part(end, ", \"file\": ", message, WAYS_PART_FILE);
    end = add_number(end, ", \"line\": ", ways_message_line(message));
    end = add_number(end, ", \"column\": ", ways_message_column(message));
    end = add_part(end, ", \"excerpt\": ", message, WAYS_PART_EXCERPT);
    end = add_part(end, ", \"hint\": ", message, WAYS_PART_HINT);
    memcpy(end, "}\n", sizeof "}\n");
}
