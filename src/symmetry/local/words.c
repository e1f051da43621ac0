#include "symmetry/local/words.h"

#include "lang/pattern/pattern.h"

#include <string.h>

enum { MOST_WORDS = 1 << 12, LONGEST_WORD = 64 };

/* Adds each word of `heads`, followed by the symbol unless that is NO_ID. */
static bool add_each(ways_context *ctx, const intern_table *heads, uint32_t symbol, intern_table *words) {
    uint32_t word[LONGEST_WORD + 1];
    for (uint32_t k = 0; k < intern_count(heads); k++) {
        size_t length = intern_length(heads, k);
        memcpy(word, intern_words(heads, k), length * sizeof *word);
        word[length] = symbol;
        length += symbol != NO_ID;
        if (length > LONGEST_WORD || intern_add(ctx, words, word, length) >= MOST_WORDS)
            return false;
    }
    return true;
}

static bool add_matches(ways_context *ctx, const intern_table *heads, const pattern_part *part,
                        intern_table *words);

/* For a sequence of parts, or a repeat of one. */
static bool add_in_turn(ways_context *ctx, const intern_table *heads, const pattern_part *part,
                        intern_table *words) {
    bool repeats = part->kind == PATTERN_REPEAT;
    size_t least = repeats ? part->least : part->count, most = repeats ? part->most : part->count;
    intern_table so_far = {0};
    bool ok = most <= LONGEST_WORD && add_each(ctx, heads, NO_ID, &so_far);
    for (size_t k = 0; ok && k <= most; k++) {
        intern_table longer = {0};
        ok = (k < least || add_each(ctx, &so_far, NO_ID, words)) &&
             (k == most || add_matches(ctx, &so_far, part->parts[repeats ? 0 : k], &longer));
        intern_free(ctx, &so_far);
        so_far = longer;
    }
    intern_free(ctx, &so_far);
    return ok;
}

/* Adds each word of `heads`, followed by each match. */
static bool add_matches(ways_context *ctx, const intern_table *heads, const pattern_part *part,
                        intern_table *words) {
    bool ok = true;
    switch (part->kind) {
    case PATTERN_SYMBOL:
        for (size_t k = 0; k < part->set.count; k++)
            for (uint32_t symbol = part->set.runs[k].first; ok && symbol < part->set.runs[k].end; symbol++)
                ok = add_each(ctx, heads, symbol, words);
        return ok;
    case PATTERN_CHOICE:
        for (size_t k = 0; ok && k < part->count; k++)
            ok = add_matches(ctx, heads, part->parts[k], words);
        return ok;
    case PATTERN_SEQUENCE:
    case PATTERN_REPEAT:
        return add_in_turn(ctx, heads, part, words);
    case PATTERN_START:
    case PATTERN_END:
        break;
    }
    return false;
}

bool pattern_words(ways_context *ctx, const problem *question, const expr *pattern, const int64_t *loops,
                   intern_table *words) {
    arena pool = {0};
    intern_table empty = {0};
    const pattern_part *root = pattern_parse(ctx, &pool, question, pattern, loops);
    bool ok =
        root && intern_add(ctx, &empty, &(uint32_t){0}, 0) != NO_ID && add_matches(ctx, &empty, root, words);
    intern_free(ctx, &empty);
    arena_free(ctx, &pool);
    return ok;
}
