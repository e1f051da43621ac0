/* Takes apart the text that base/message.c writes. Working from the text serves warnings as well as errors,
 * and a message that the caller has kept. */
#include "api/api.h"

#include <string.h>

typedef struct {
    const char *start, *end;
} stretch;

typedef struct {
    stretch parts[WAYS_PART_HINT + 1];
    int64_t line, column;
} message_parts;

/* These three give what follows, or NULL if the text does not begin so or is NULL itself. */
static const char *after_word(const char *at, const char *word) {
    return at && strncmp(at, word, strlen(word)) == 0 ? at + strlen(word) : NULL;
}

static const char *after_number(const char *at, int64_t *number) {
    size_t digits = at ? strspn(at, "0123456789") : 0;
    if (digits == 0 || digits > 18)
        return NULL;
    for (*number = 0; digits > 0; digits--)
        *number = 10 * *number + (*at++ - '0');
    return at;
}

static const char *after_label(const char *at) {
    static const char *const labels[] = {"error: ", "warning: ", "note: "};
    const char *rest = NULL;
    for (size_t k = 0; !rest && k < COUNT_OF(labels); k++)
        rest = after_word(at, labels[k]);
    return rest;
}

/* A file's name may hold colons, so the place is the first that a label follows. */
static const char *take_place(const char *message, message_parts *found) {
    for (const char *colon = strchr(message, ':'); colon; colon = strchr(colon + 1, ':')) {
        int64_t line = 0, column = 0;
        const char *at = after_number(after_word(after_number(colon + 1, &line), ":"), &column);
        const char *rest = after_label(after_word(at, ": "));
        if (rest) {
            *found = (message_parts){{[WAYS_PART_FILE] = {message, colon}}, line, column};
            return rest;
        }
    }
    return message;
}

static const char *next_line(const char *at) {
    at += strcspn(at, "\n");
    return at + (*at == '\n');
}

static message_parts take_apart(const char *message) {
    message_parts found = {.line = 0};
    const char *at = after_label(message);
    at = at ? at : take_place(message, &found);
    found.parts[WAYS_PART_MESSAGE] = (stretch){at, next_line(at)};
    at = next_line(at);
    if (found.line) {
        found.parts[WAYS_PART_EXCERPT] = (stretch){at, next_line(next_line(at))};
        at = found.parts[WAYS_PART_EXCERPT].end;
    }
    const char *hint = after_word(at, "hint: ");
    found.parts[WAYS_PART_HINT] = (stretch){hint, hint ? hint + strlen(hint) : NULL};
    return found;
}

const char *ways_message_part(const char *message, ways_part part, size_t *size) {
    stretch found = (size_t)part <= WAYS_PART_HINT ? take_apart(message).parts[part] : (stretch){0};
    *size = found.start == found.end ? 0 : (size_t)(found.end - found.start) - (found.end[-1] == '\n');
    return *size ? found.start : NULL;
}

int64_t ways_message_line(const char *message) {
    return take_apart(message).line;
}

int64_t ways_message_column(const char *message) {
    return take_apart(message).column;
}
