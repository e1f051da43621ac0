#include "explain/phrase.h"

#include "scheme/pool.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_PHRASE = 1 << 22, LONGEST_IDENTIFIER = 40 };

PRINTF_LIKE(2, 0) static const char *formatted(phrasebook *book, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (size > LONGEST_PHRASE)
        fail_with(book->ctx, WAYS_LIMIT, "a part of this model is too long to write out\nsimplify its rules");
    char *made = size > 0 && context_ok(book->ctx) ? book_new(book, size + 1U, 1) : NULL;
    if (!made)
        return "";
    vsnprintf(made, size + 1U, format, arguments);
    return made;
}

const char *phrase(phrasebook *book, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *made = formatted(book, format, arguments);
    va_end(arguments);
    return made;
}

const char *prose_of(phrasebook *book, const char *sentence) {
    char *marked = arena_copy(book->ctx, &book->pool, sentence, strlen(sentence) + 1, 1);
    if (!marked)
        return "";
    bool inside = false;
    for (char *quote = marked; (quote = strchr(quote, '`')); inside = !inside)
        *quote = *(inside ? CODE_CLOSES : CODE_OPENS);
    return marked;
}

const char *prose(phrasebook *book, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *made = formatted(book, prose_of(book, format), arguments);
    va_end(arguments);
    return made;
}

const char *phrase_take(phrasebook *book, text *written) {
    const char *made = phrase(book, "%s", text_string(written));
    text_free(written);
    return made;
}

const char *phrase_integer(phrasebook *book, const mpz_t number) {
    text written = {.ctx = book->ctx};
    text_integer(&written, number);
    return phrase_take(book, &written);
}

const char *phrase_fraction(phrasebook *book, mpq_srcptr number) {
    const char *top = phrase_integer(book, mpq_numref(number));
    return mpz_cmp_ui(mpq_denref(number), 1) == 0
               ? top
               : phrase(book, "%s/%s", top, phrase_integer(book, mpq_denref(number)));
}

static const char *take_plain(phrasebook *book, text *written) {
    const char *made = phrase_plain(book, text_string(written), written->count);
    text_free(written);
    return made;
}

const char *phrase_value(phrasebook *book, const model *parsed, value shown) {
    text written = {.ctx = book->ctx};
    model_write_value(parsed, shown, &written);
    const char *made = take_plain(book, &written);
    return *made ? made : "' '";
}

static bool is_blank(uint32_t code) {
    return code == ' ' || code == UNICODE_INVALID || unicode_is_control(code) ||
           (code >= 0x200E && code <= 0x200F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

const char *phrase_plain(phrasebook *book, const char *bytes, size_t count) {
    text written = {.ctx = book->ctx};
    bool gap = false;
    for (size_t at = 0, size; at < count; at += size) {
        uint32_t code;
        size = utf8_decode(bytes + at, count - at, &code);
        if (!is_blank(code)) {
            text_add(&written, gap && written.count ? " " : "");
            text_bytes(&written, bytes + at, size);
        }
        gap = is_blank(code);
    }
    return phrase_take(book, &written);
}

const char *phrase_source(phrasebook *book, span where) {
    text written = {.ctx = book->ctx};
    char quote = 0;
    bool comment = false;
    for (size_t k = 0; where.source && k < where.length; k++) {
        const char *at = where.source->text + where.offset + k;
        if (comment || (!quote && *at == '#'))
            comment = *at != '\n';
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = quote ? 0 : *at;
        text_bytes(&written, at, !comment);
    }
    return take_plain(book, &written);
}

const char *phrase_identifier(phrasebook *book, const char *words, bool keep_case) {
    char made[LONGEST_IDENTIFIER + 2];
    size_t count = 0;
    bool gap = false;
    for (; *words && count < LONGEST_IDENTIFIER; words++) {
        bool capital = *words >= 'A' && *words <= 'Z';
        int letter = capital && !keep_case ? *words - 'A' + 'a' : *words;
        bool kept = capital || (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
        if (kept && gap && count)
            made[count++] = '_';
        if (kept)
            made[count++] = (char)letter;
        gap = !kept;
    }
    return phrase(book, "%.*s", (int)count, count ? made : "");
}

const char *phrase_replace(phrasebook *book, const char *words, const char *old, const char *replacement) {
    text written = {.ctx = book->ctx};
    for (const char *found; (found = strstr(words, old)); words = found + strlen(old))
        text_format(&written, "%.*s%s", (int)(found - words), words, replacement);
    text_add(&written, words);
    return phrase_take(book, &written);
}

void phrase_push(phrasebook *book, phrase_list *list, const char *item) {
    (void)POOL_PUSH(book->ctx, &book->pool, list, item);
}

bool phrase_listed(const phrase_list *list, const char *item) {
    for (size_t k = 0; k < list->count; k++)
        if (strcmp(list->at[k], item) == 0)
            return true;
    return false;
}

const char *phrase_series(phrasebook *book, const phrase_list *list, const char *between, const char *last) {
    text written = {.ctx = book->ctx};
    for (size_t k = 0; k < list->count; k++) {
        text_add(&written, !k ? "" : k + 1 < list->count ? between : last);
        text_add(&written, list->at[k]);
    }
    return phrase_take(book, &written);
}

const char *phrase_join(phrasebook *book, const phrase_list *list, const char *between) {
    return phrase_series(book, list, between, between);
}
