/* Changes a model by whole lines, operands and words, so that most of the results still parse. libFuzzer
 * calls these in place of its own mutations. */
#include "support/testing.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *bytes, size_t room, unsigned seed);

enum { LONGEST_PIECE = 300, TRIES = 30 };

/* The words of one row can stand for each other. Each has a space on both sides. */
static const char *const KIN[] = {
    " 0 1 2 3 4 5 6 7 0 1 2 3 9 12 33 64 65 -1 -2 n k 1000 1e9+7 2^31 2^32 2^62 1e18 (2^63-1) (-2^62*2) ",
    " + - * / % ^ ",
    " == != < <= > >= ",
    " and or ",
    " i j u v e di dj ",
    " sum product min max xor distinct all any ",
    " total places abs floor ",
    " require forbid weight observe ",
    " maximize minimize average ",
    " wazir ferz king knight rook bishop queen ",
    " right down left up ",
    " move slide ",
    " start end blocked ",
    " edges matching forest tree path cycle cycles ",
    " rotation reflection shift renaming ",
    " outcomes pictures explain emit formula ",
};

static const char *const JOINTS[] = {"+", "-", "*", "/", "%", "==", "<", ">=", "and", "or", "if i > 1 else"};

typedef struct {
    const char *at;
    size_t size;
} piece;

static size_t below(uint64_t *seed, size_t count) {
    return count ? random_word(seed) % count : 0;
}

static bool is_among(char byte, const char *list) {
    return byte && strchr(list, byte);
}

static bool in_name(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

static bool in_comparison(char byte) {
    return is_among(byte, "<=>!");
}

static bool in_line(char byte) {
    return byte != '\n';
}

/* The longest run of such bytes around the one at `at`. */
static piece run_around(piece whole, size_t at, bool (*belongs)(char)) {
    size_t end = at;
    while (at > 0 && belongs(whole.at[at - 1]))
        at--;
    while (end < whole.size && belongs(whole.at[end]))
        end++;
    return (piece){whole.at + at, end - at};
}

static piece pick_line(piece whole, uint64_t *seed) {
    return run_around(whole, below(seed, whole.size), in_line);
}

static piece pick_word(piece whole, uint64_t *seed) {
    size_t at = below(seed, whole.size);
    if (in_name(whole.at[at]) || in_comparison(whole.at[at]))
        return run_around(whole, at, in_name(whole.at[at]) ? in_name : in_comparison);
    return (piece){whole.at + at, 1};
}

/* A number, a letter, or a name with its brackets; sometimes with the rest of its expression. */
static piece pick_operand(piece whole, uint64_t *seed) {
    for (int tries = 0; tries < TRIES; tries++) {
        piece word = pick_word(whole, seed);
        const char *end = word.at + word.size, *limit = whole.at + whole.size;
        bool opens = end < limit && is_among(*end, "(["), runs_on = below(seed, 3) == 0;
        if (!in_name(*word.at) || (!opens && word.size > 1 && !isdigit((unsigned char)*word.at)))
            continue;
        for (int depth = 0; end < limit && in_line(*end); end++) {
            if (depth == 0 && (runs_on ? is_among(*end, ")]},;") : !is_among(*end, "([")))
                break;
            depth += is_among(*end, "([{") - is_among(*end, ")]}");
        }
        return (piece){word.at, (size_t)(end - word.at)};
    }
    return (piece){whole.at, 0};
}

/* Returns the new size, which is the old one if there is no room. */
static size_t replace(char *bytes, size_t size, size_t room, piece old, const char *fresh) {
    size_t at = (size_t)(old.at - bytes), length = strnlen(fresh, LONGEST_PIECE);
    if (size - old.size + length > room)
        return size;
    memmove(bytes + at + length, old.at + old.size, size - at - old.size);
    memcpy(bytes + at, fresh, length);
    return size - old.size + length;
}

static size_t swap_word(char *bytes, size_t size, size_t room, uint64_t *seed) {
    char word[LONGEST_PIECE];
    for (int tries = 0; tries < TRIES; tries++) {
        piece old = pick_word((piece){bytes, size}, seed);
        snprintf(word, sizeof word, " %.*s ", (int)old.size, old.at);
        for (size_t k = 0; k < COUNT_OF(KIN); k++) {
            if (!strstr(KIN[k], word) && !(k == 0 && isdigit((unsigned char)*old.at)))
                continue;
            /* The first half of a row comes more often, as the small numbers are there. */
            const char *fresh = KIN[k] + below(seed, (strlen(KIN[k]) - 1) >> below(seed, 2));
            while (*fresh != ' ')
                fresh--;
            snprintf(word, sizeof word, "%.*s", (int)strcspn(fresh + 1, " "), fresh + 1);
            return replace(bytes, size, room, old, word);
        }
    }
    return size;
}

/* Takes a line or an operand from `other`, which may be the model itself. */
static size_t splice(char *bytes, size_t size, size_t room, piece other, uint64_t *seed) {
    char fresh[LONGEST_PIECE];
    size_t kind = below(seed, 4);
    piece (*pick)(piece, uint64_t *) = kind < 2 ? pick_line : pick_operand;
    piece old = pick((piece){bytes, size}, seed), taken = pick(other, seed);
    if (kind == 0)
        snprintf(fresh, sizeof fresh, "%.*s\n%.*s", (int)taken.size, taken.at, (int)old.size, old.at);
    else if (kind == 3)
        snprintf(fresh, sizeof fresh, "(%.*s %s %.*s)", (int)old.size, old.at,
                 JOINTS[below(seed, COUNT_OF(JOINTS))], (int)taken.size, taken.at);
    else
        snprintf(fresh, sizeof fresh, "%.*s", (int)taken.size, taken.at);
    return replace(bytes, size, room, old, fresh);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    uint64_t state = seed;
    char *written = (char *)bytes;
    piece whole = {written, size};
    size_t kind = size ? below(&state, 8) : 0;
    return kind == 0   ? LLVMFuzzerMutate(bytes, size, room)
           : kind == 1 ? replace(written, size, room, pick_line(whole, &state), "")
           : kind == 2 ? splice(written, size, room, whole, &state)
                       : swap_word(written, size, room, &state);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *bytes, size_t room, unsigned seed) {
    uint64_t state = seed;
    if (!first_size || !second_size || first_size > room)
        return 0;
    return splice(memcpy(bytes, first, first_size), first_size, room,
                  (piece){(const char *)second, second_size}, &state);
}
