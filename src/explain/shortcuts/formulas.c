#include "explain/shortcuts/formulas.h"

#include <string.h>

void formula_tell(lesson *told, const formula_words *words, const phrase_list *letters,
                  worked_recipe recipe) {
    told->shortcut = words->name;
    lesson_say(told, TOPIC_SHORTCUT, "%s", prose_of(told->book, words->why));
    if (!told->lacks_values && letters->count)
        lesson_say(told, TOPIC_SHORTCUT, "For this input, %s.", lesson_codes(told->book, letters));
    for (const char *line = words->listing; *line;) {
        size_t length = strcspn(line, "\n");
        lesson_say(told, TOPIC_SHORTCUT_EQUATIONS, "%.*s", (int)length, line);
        line += length + (line[length] != '\0');
    }
    recipe.shows = words->shows;
    if (words->shows)
        lesson_work(told, TOPIC_SHORTCUT_TABLE, recipe);
    if (words->cost)
        lesson_say(told, TOPIC_SHORTCUT_COST, "%s", prose_of(told->book, words->cost));
}

void letter_add_range(phrasebook *book, phrase_list *items, int64_t first, int64_t last) {
    if (items->count == MOST_LISTED_VALUES)
        phrase_push(book, items, "...");
    else if (items->count < MOST_LISTED_VALUES)
        phrase_push(book, items,
                    first == last ? phrase(book, "%" PRId64, first)
                                  : phrase(book, "%" PRId64 "..%" PRId64, first, last));
}

void letter_add_list(phrasebook *book, phrase_list *letters, const char *name, const phrase_list *items) {
    phrase_add(book, letters, "%s = [%s]", name, phrase_join(book, items, ", "));
}

uint32_t formula_entry(worksheet *sheet, const char *name, const char *row_letter, int64_t row,
                       const char *column_letter, int64_t column) {
    const char *first = row < 0 ? "" : sheet_phrase(sheet, "[%" PRId64 "]", row);
    return sheet_entry_for(sheet, sheet_phrase(sheet, "%s%s[%" PRId64 "]", name, first, column),
                           row < 0 ? name : sheet_phrase(sheet, "%s=%" PRId64, row_letter, row),
                           sheet_phrase(sheet, "%s=%" PRId64, column_letter, column));
}

void formula_times(worksheet *sheet, int64_t factor) {
    mpq_set_si(sheet->scratch, factor, 1);
    sheet_charge(sheet, sheet->scratch);
}

void formula_times_binomial(worksheet *sheet, int64_t top, int64_t bottom) {
    mpq_set_ui(sheet->scratch, 0, 1);
    sheet->full |= top > MOST_ENTRIES;
    if (bottom >= 0 && bottom <= top && !sheet->full)
        mpz_bin_uiui(mpq_numref(sheet->scratch), (uint64_t)top, (uint64_t)bottom);
    sheet_charge(sheet, sheet->scratch);
}

void formula_times_power(worksheet *sheet, int64_t base, int64_t exponent) {
    for (int64_t k = 0; k < exponent && !sheet->full; k++)
        formula_times(sheet, base);
}

void formula_add_price(worksheet *sheet, uint32_t entry) {
    if (mpq_sgn(sheet->price))
        sheet_start(sheet, entry);
    sheet_neutral_price(sheet);
}
