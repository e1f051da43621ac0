/* The depth-first search, with the whole tree of a small example. */
#include "count/search/form/form.h"
#include "explain/shortcuts/formulas.h"

enum { DEEPEST = 16, MOST_WORDS = 8, MOST_BRANCHES = 16, MOST_CELLS = 49, MOST_SYMBOLS_TRIED = 8 };
static const double READING_SECONDS = 2e-3;

typedef struct {
    worksheet *sheet;
    search_form form;
    int64_t nodes[DEEPEST + 1]; /* so far, at each depth */
} search_tree;

/* The open item with the fewest live options, or NO_ID. */
static uint32_t tightest_item(const search_form *form, const uint64_t *state) {
    uint32_t chosen = NO_ID;
    for (uint32_t item = 0, fewest = UINT32_MAX; item < form->items.count; item++) {
        uint32_t live = 0;
        for (size_t word = 0; word < form->option_words; word++)
            live += (uint32_t)__builtin_popcountll(state[word] & form_members(form, item)[word]);
        if (form_is_open(form, state, item) && live < fewest) {
            fewest = live;
            chosen = item;
        }
    }
    return chosen;
}

static const char *option_words(const search_tree *self, size_t option) {
    const choice_set *listed = &self->form.source;
    uint32_t chosen = self->form.options.at[option].choice;
    if (chosen == NO_ID || listed->choices.at[chosen].cell == NO_ID)
        return "";
    int64_t at = listed->choices.at[chosen].cell, columns = listed->question->columns;
    return sheet_phrase(self->sheet, "%s at (%" PRId64 ", %" PRId64 ")",
                        listed->question->tiles.count ? "a tile"
                                                      : phrase_symbol(&self->sheet->book, listed->question,
                                                                      choice_set_symbol(listed, chosen)),
                        at / columns + 1, at % columns + 1);
}

static uint32_t explore(search_tree *self, const uint64_t *state, int64_t depth) {
    const search_form *form = &self->form;
    worksheet *sheet = self->sheet;
    uint32_t item = tightest_item(form, state), below[MOST_BRANCHES];
    size_t options[MOST_BRANCHES], count = 0;
    for (size_t option = 0; item != NO_ID && option < form->options.count && !sheet->full; option++) {
        if (!bits_has(state, option) || !bits_has(form_members(form, item), option))
            continue;
        uint64_t next[MOST_WORDS] = {0};
        for (size_t word = 0; word < form->words; word++)
            next[word] = state[word] & form_allowed(form, option)[word];
        if ((sheet->full = depth == DEEPEST || count == MOST_BRANCHES))
            return NO_ID;
        options[count] = option;
        below[count++] = explore(self, next, depth + 1);
    }
    uint32_t entry = formula_entry(sheet, "ways", "depth", depth, "node", ++self->nodes[depth]);
    mpq_set_ui(sheet->price, item == NO_ID || count, 1);
    if (!count)
        sheet_start(sheet, entry);
    for (size_t k = 0; k < count; k++)
        sheet_add(sheet, entry, below[k], option_words(self, options[k]));
    return entry;
}

static bool fill_tree(worksheet *sheet, const void *job) {
    const problem *sample = sheet->sample;
    search_tree self = {.sheet = sheet};
    (void)job;
    if (!sheet_sample_fits(sheet, MOST_CELLS, MOST_SYMBOLS_TRIED))
        return false;
    sheet->sorts_rows = true;
    bool fits = search_form_open(sheet->book.ctx, sample, READING_SECONDS, &self.form) &&
                self.form.words <= MOST_WORDS;
    uint32_t root = fits ? explore(&self, self.form.start, 0) : NO_ID;
    sheet_add(sheet, sheet_answer(sheet), root, "");
    search_form_close(&self.form);
    return fits;
}

void shortcut_of_search(lesson *told) {
    static const formula_words words = {
        "search",
        "Hardly any two starts of an outcome share a state, so a table would save nothing, and a depth-first "
        "search does without one. An option is a symbol or a tile in its place. An item is something that "
        "needs just one option: a cell, or a line that must hold a piece. Each outcome has one option of an "
        "item, so the branches part the outcomes between them.",
        "ways(live) = 1   if every item has its option\n"
        "ways(live) = sum(ways(live without what clashes with o) for each live o of one open item)",
        "The time goes with the nodes of the tree, and the memory only with its depth. The live options are "
        "a bit set, so a step is one `and`. Branches that are mirror images of each other are counted once.",
        "each node's `ways`, where the item with the fewest options is taken"};
    measure counting = measure_counting(EXACT);
    formula_tell(told, &words, &(phrase_list){0}, (worked_recipe){fill_tree, .measured = &counting});
}
