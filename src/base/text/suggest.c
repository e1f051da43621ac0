/* Nearness is the edit distance in bytes, where swapping two neighbours is one edit and case is free. */
#include "base/text/suggest.h"

#include "base/context.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 64 };

static bool same_letter(char a, char b) {
    int folded = a | ' ';
    return a == b || (folded == (b | ' ') && folded >= 'a' && folded <= 'z');
}

static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t r = 0; r <= a_length; r++) {
        size_t *row = rows[r % 3];
        const size_t *above = rows[(r + 2) % 3], *two_above = rows[(r + 1) % 3];
        for (size_t c = 0; c <= b_length; c++) {
            if (r == 0 || c == 0) {
                row[c] = r + c;
                continue;
            }
            row[c] = MIN(MIN(above[c], row[c - 1]) + 1, above[c - 1] + !same_letter(a[r - 1], b[c - 1]));
            if (r > 1 && c > 1 && same_letter(a[r - 1], b[c - 2]) && same_letter(a[r - 2], b[c - 1]))
                row[c] = MIN(row[c], two_above[c - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

suggestion suggest_begin(const char *typed, size_t length) {
    return (suggestion){.typed = typed, .length = length};
}

void suggest_offer(suggestion *search, const char *word) {
    size_t length = strnlen(word, LONGEST_WORD + 1), longer = MAX(length, search->length);
    size_t allowed = longer < 3 ? 0 : longer < 6 ? 1 : longer < 10 ? 2 : 3;
    if (longer > LONGEST_WORD || longer - MIN(length, search->length) > allowed)
        return;
    size_t distance = edit_distance(search->typed, search->length, word, length);
    if (distance <= allowed && (!search->nearest || distance < search->distance)) {
        search->nearest = word;
        search->distance = distance;
    }
}

void suggest_offer_all(suggestion *search, const char *const *words, size_t count) {
    for (size_t k = 0; k < count; k++)
        suggest_offer(search, words[k]);
}

const char *suggest_hint(suggestion *search, const char *otherwise) {
    if (!search->nearest)
        return otherwise;
    snprintf(search->hint, sizeof search->hint, "did you mean `%s`?", search->nearest);
    return search->hint;
}
