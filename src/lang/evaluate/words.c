/* A finished sequence against the input's words. Each word is searched for by Knuth, Morris and Pratt's
 * method, so that a long word that nearly occurs everywhere costs no more than one pass. */
#include "lang/evaluate/evaluator.h"

static uint32_t symbol_of(const problem *question, uint32_t code) {
    return problem_find_symbol(question, value_of_character(code));
}

/* How much of the word is matched after one more character; borders[k] is the longest border of its first k.
 */
static size_t advance(const uint32_t *word, const uint32_t *borders, size_t matched, value next) {
    while (matched > 0 && !value_equal(value_of_character(word[matched]), next))
        matched = borders[matched];
    return matched + value_equal(value_of_character(word[matched]), next);
}

static fault search_word(evaluator *walk, const uint32_t *word, size_t length, bool *found) {
    const problem *question = walk->question;
    word_list *borders = &walk->outcome->borders;
    if (!LIST_RESERVE(walk->ctx, borders, length + 1))
        return FAULT_STOPPED;
    borders->at[1] = 0;
    for (size_t k = 1; k < length; k++)
        borders->at[k + 1] =
            (uint32_t)advance(word, borders->at, borders->at[k], value_of_character(word[k]));
    size_t cells = (size_t)question->rows, matched = 0;
    size_t steps = question->model->wrap_rows && cells > 0 ? cells + length - 1 : cells;
    for (size_t k = 0; k < steps && matched < length; k++) {
        uint32_t symbol = walk->outcome->symbols[k % cells]; /* NO_ID hides the cell */
        matched = symbol == NO_ID ? 0 : advance(word, borders->at, matched, question->symbols.at[symbol]);
        if (!evaluator_tick(walk))
            return FAULT_STOPPED;
    }
    *found = matched == length;
    return FAULT_NONE;
}

fault evaluator_contains(evaluator *walk, const array *words, bool *found) {
    size_t one_word[] = {0, (size_t)words->rows};
    const size_t *starts = words->word_starts ? words->word_starts : one_word;
    size_t count = words->word_starts ? (size_t)words->rows : 1;
    fault kind = FAULT_NONE;
    *found = false;
    for (size_t k = 0; kind == FAULT_NONE && !*found && k < count; k++) {
        *found = starts[k + 1] == starts[k];
        if (!*found)
            kind = search_word(walk, words->characters + starts[k], starts[k + 1] - starts[k], found);
    }
    return kind;
}

int evaluator_compare_word(const evaluator *walk, const array *word) {
    for (int64_t k = 0; k < word->rows; k++) {
        uint32_t own = walk->outcome->symbols[k], other = symbol_of(walk->question, word->characters[k]);
        if (own != other)
            return own < other ? -1 : 1;
    }
    return 0;
}
