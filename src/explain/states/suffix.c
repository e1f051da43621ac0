#include "explain/states/suffix.h"

#include "explain/states/dp.h"

#include <string.h>

enum { NAMED_LABELS = 4, LISTED_PAIRS = 6, MOST_PAIRS = 100000, MOST_ENDS = 2 * MOST_DP_STATES };

static const char *identifier_of(phrasebook *book, const char *words) {
    words = phrase_replace(book, words, " or ", " ");
    return phrase_identifier(book, phrase_replace(book, words, "-", "minus"), true);
}

static state_words last_line_words(const line_trellis *lines, const word_list *labels) {
    if (!labels->count)
        return (state_words){"start", "nothing is filled yet", NULL};
    const char *line = lines->noun, *choices = names_labels(lines, labels);
    bool in_words = lines->sweep.width > 1 && choices[0] != '[';
    const char *name = labels->count <= NAMED_LABELS ? identifier_of(lines->book, choices) : "";
    return (state_words){*name && !in_words ? phrase(lines->book, "last_%s", name) : name,
                         phrase(lines->book, "the last %s %s %s", line,
                                in_words && strncmp(choices, "empty", 5) != 0 ? "has" : "is", choices),
                         NULL};
}

bool suffix_by_last_line(const partition *blocks) {
    const line_trellis *lines = blocks->lines;
    size_t label_count = intern_count(&lines->labels);
    uint32_t *target = book_new(lines->book, label_count + 1, sizeof *target); /* the block + 1 */
    bool holds = target != NULL;
    for (size_t k = 0; holds && k < lines->moves.count; k++) {
        transition taken = lines->moves.at[k];
        if (blocks->block[taken.to] == NO_ID)
            continue;
        holds = !target[taken.label] || target[taken.label] == blocks->block[taken.to] + 1;
        target[taken.label] = blocks->block[taken.to] + 1;
    }
    word_list labels = {0};
    for (size_t block = 0; holds && block < blocks->count; block++) {
        labels.count = 0;
        for (uint32_t label = 0; holds && label < label_count; label++)
            holds = target[label] != block + 1 || LIST_PUSH(lines->ctx, &labels, label);
        blocks->words[block] = last_line_words(lines, &labels);
    }
    LIST_FREE(lines->ctx, &labels);
    return holds;
}

/* Pairs of labels, and the block that each leads to. The first of a pair is NO_ID before the first line. */
typedef struct {
    intern_table pairs;
    word_list block_of_pair;
    size_t tried;
} pair_table;

static bool add_pairs(const partition *blocks, pair_table *table, uint32_t label, uint32_t node) {
    const line_trellis *lines = blocks->lines;
    for (size_t k = lines->nodes.at[node].first_move; k < lines->nodes.at[node].end_move; k++) {
        uint32_t pair[] = {label, lines->moves.at[k].label}, block = blocks->block[lines->moves.at[k].to];
        if (block == NO_ID)
            continue;
        uint32_t id = ++table->tried < MOST_PAIRS ? intern_add(lines->ctx, &table->pairs, pair, 2) : NO_ID;
        if (id == NO_ID ||
            (id == table->block_of_pair.count && !LIST_PUSH(lines->ctx, &table->block_of_pair, block)) ||
            table->block_of_pair.at[id] != block)
            return false;
    }
    return true;
}

static state_words last_two_words(const line_trellis *lines, const pair_table *table, size_t block) {
    phrasebook *book = lines->book;
    phrase_list listed = {0};
    word_list alone = {0};
    size_t count = 0;
    for (uint32_t id = 0; id < table->block_of_pair.count; id++) {
        const uint32_t *pair = intern_words(&table->pairs, id);
        if (table->block_of_pair.at[id] == block && pair[0] == NO_ID)
            (void)LIST_PUSH(lines->ctx, &alone, pair[1]);
        else if (table->block_of_pair.at[id] == block && count++ < LISTED_PAIRS)
            phrase_push(book, &listed,
                        phrase_replace(book, names_in_turn(lines, pair, 2), "], then [", "]["));
    }
    if (count > LISTED_PAIRS)
        phrase_add(book, &listed, "%zu more pairs", count - LISTED_PAIRS);
    const char *first =
        alone.count ? phrase(book, "the only %s is %s", lines->noun, names_labels(lines, &alone)) : NULL;
    LIST_FREE(lines->ctx, &alone);
    if (!count)
        return (state_words){"", first ? first : "nothing is filled yet", NULL};
    const char *last =
        phrase(book, "the last two %ss are %s", lines->noun, phrase_series(book, &listed, ", ", " or "));
    return (state_words){"", first ? phrase(book, "%s (or %s)", last, first) : last, NULL};
}

bool suffix_by_last_two(const partition *blocks) {
    const line_trellis *lines = blocks->lines;
    pair_table table = {0};
    bool holds = add_pairs(blocks, &table, NO_ID, 0);
    for (size_t k = 0; holds && k < lines->moves.count; k++)
        holds = add_pairs(blocks, &table, lines->moves.at[k].label, lines->moves.at[k].to);
    for (size_t block = 0; holds && block < blocks->count; block++)
        blocks->words[block] = last_two_words(lines, &table, block);
    intern_free(lines->ctx, &table.pairs);
    LIST_FREE(lines->ctx, &table.block_of_pair);
    return holds;
}

/* The shortest ways into the blocks, numbered in the order of their first nodes. */
typedef struct {
    intern_table ends;
    uint32_t block_of_end[MOST_ENDS], end_of_block[MOST_ENDS]; /* an end is stored + 1 */
} end_table;

/* False unless each end, less its last line, is an end too: only then does a longest end follow from the one
 * before it. */
static bool find_ends(const partition *blocks, end_table *table) {
    for (uint32_t node = 0; node < blocks->lines->nodes.count; node++) {
        uint32_t block = blocks->block[node];
        if (block == NO_ID || table->end_of_block[block])
            continue;
        word_list labels = lines_witness(blocks->lines, node);
        uint32_t end = intern_add(blocks->lines->ctx, &table->ends, labels.at, labels.count);
        if (end == NO_ID || (node && intern_find(&table->ends, labels.at, labels.count - 1) == NO_ID))
            return false;
        table->end_of_block[block] = end + 1;
        table->block_of_end[end] = block;
    }
    return intern_count(&table->ends) > 0;
}

/* The longest end that the labels end with. The empty end is always there. */
static uint32_t longest_end(const intern_table *ends, const uint32_t *labels, size_t count) {
    uint32_t found = intern_find(ends, labels, count);
    return found != NO_ID ? found : longest_end(ends, labels + 1, count - 1);
}

static bool follows_longest_end(const partition *blocks, const end_table *table, transition taken) {
    if (blocks->block[taken.from] == NO_ID)
        return false;
    uint32_t before = table->end_of_block[blocks->block[taken.from]] - 1, *labels = blocks->lines->witness;
    size_t count = intern_length(&table->ends, before);
    memcpy(labels, intern_words(&table->ends, before), count * sizeof *labels);
    labels[count] = taken.label;
    return table->block_of_end[longest_end(&table->ends, labels, count + 1)] == blocks->block[taken.to];
}

static const char *end_words(const line_trellis *lines, const intern_table *ends, uint32_t end) {
    return names_in_turn(lines, intern_words(ends, end), intern_length(ends, end));
}

static state_words longest_end_words(const line_trellis *lines, const intern_table *ends, uint32_t end) {
    phrasebook *book = lines->book;
    phrase_list longer = {0};
    for (uint32_t other = end + 1; other < intern_count(ends) && longer.count <= NAMED_LABELS; other++)
        if (longest_end(ends, intern_words(ends, other) + 1, intern_length(ends, other) - 1) == end)
            phrase_push(book, &longer, end_words(lines, ends, other));
    const char *excepted = longer.count > NAMED_LABELS ? "any longer end of the list"
                                                       : phrase_series(book, &longer, ", ", " or ");
    if (!end)
        return (state_words){"other", phrase(book, "it does not end with %s", excepted), NULL};
    const char *own = end_words(lines, ends, end);
    return (state_words){phrase(book, "ends_%s", identifier_of(book, own)),
                         phrase(book, "it ends with %s%s%s", own, longer.count ? " but not " : "", excepted),
                         NULL};
}

bool suffix_by_longest_end(const partition *blocks) {
    const line_trellis *lines = blocks->lines;
    end_table table = {0};
    bool holds = blocks->count <= MOST_ENDS && blocks->block[0] != NO_ID && find_ends(blocks, &table);
    for (size_t k = 0; holds && k < lines->moves.count; k++)
        holds = blocks->block[lines->moves.at[k].to] == NO_ID ||
                follows_longest_end(blocks, &table, lines->moves.at[k]);
    for (uint32_t end = 0; holds && end < intern_count(&table.ends); end++)
        blocks->words[table.block_of_end[end]] = longest_end_words(lines, &table.ends, end);
    intern_free(lines->ctx, &table.ends);
    return holds;
}
