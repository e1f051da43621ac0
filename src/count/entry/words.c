#include "count/entry/words.h"

#include "base/text/decode.h"
#include "base/unicode.h"

#include <string.h>

static int kind_of(uint32_t code) {
    if (code >= '0' && code <= '9')
        return WORD_NUMBER;
    if ((code | ' ') >= 'a' && (code | ' ') <= 'z')
        return WORD_NAME;
    if (code == '\n' || code == '\\' || code == '"' || code == '\'' || (code >= 0x2018 && code <= 0x201D) ||
        decode_is_blank(code))
        return ' ';
    if (code == 0x2212 || (code >= 0x2010 && code <= 0x2015)) /* the minus sign, hyphens and dashes */
        return '-';
    if (code == 0xB7 || code == 0xD7 || code == 0x2217 || code == 0x22C5) /* signs of multiplication */
        return '*';
    if (code == 0x2265 || code == 0x2A7E)
        return WORD_AT_LEAST;
    return code < 0x80 ? (int)code : WORD_OTHER;
}

static bool continues(int kind, char next) {
    int own = kind_of((unsigned char)next);
    return kind == WORD_NAME ? own == WORD_NAME : kind == WORD_NUMBER && own == WORD_NUMBER;
}

static bool add_number(ways_context *ctx, claim_text *read, span where) {
    char *digits = read->decoded + where.offset, after = digits[where.length];
    if (!memory_fits(ctx, (double)product_scratch(4 * where.length)))
        return false;
    mpz_t number;
    digits[where.length] = '\0';
    mpz_init_set_str(number, digits, 10);
    digits[where.length] = after;
    bool done = integers_push(ctx, &read->numbers, number);
    mpz_clear(number);
    return done;
}

bool claim_text_read(ways_context *ctx, const char *bytes, size_t size, claim_text *read) {
    text decoded = {.ctx = ctx};
    decode_text(&decoded, bytes, size);
    read->decoded = decoded.at;
    read->pasted = (source){.name = "--check", .text = text_string(&decoded), .size = decoded.count};
    const char *all = read->pasted.text;
    size_t end = 0;
    for (size_t at = 0, length; at < decoded.count && context_ok(ctx); at += length) {
        uint32_t code;
        length = utf8_decode(all + at, decoded.count - at, &code);
        int kind = kind_of(code);
        while (continues(kind, all[at + length]))
            length++;
        if (kind == '>' && all[at + length] == '=') {
            kind = WORD_AT_LEAST;
            length++;
        }
        claim_word word = {kind, {&read->pasted, at, length}, read->numbers.count};
        if (kind != ' ' && (kind != WORD_NUMBER || add_number(ctx, read, word.where)) &&
            LIST_PUSH(ctx, &read->words, word))
            end = at + length;
    }
    return context_ok(ctx) &&
           LIST_PUSH(ctx, &read->words, (claim_word){WORD_END, {&read->pasted, end, 0}, 0});
}

void claim_text_free(ways_context *ctx, claim_text *read) {
    integers_free(ctx, &read->numbers);
    MEMORY_FREE_ALL(ctx, read->words.at, read->decoded);
}

bool word_is_among(const claim_word *word, const char *names) {
    const char *spelled = word->where.source->text + word->where.offset;
    for (size_t length; word->kind == WORD_NAME && *names; names += length + (names[length] == ' ')) {
        size_t same = 0;
        length = strcspn(names, " ");
        while (length == word->where.length && same < length && (spelled[same] | ' ') == (names[same] | ' '))
            same++;
        if (same == length)
            return true;
    }
    return false;
}
