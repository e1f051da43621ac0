/* What the files of this folder share. */
#pragma once

#include "explain/lesson.h"

#include <inttypes.h>

enum { MOST_LISTED_VALUES = 12, LARGEST_SAMPLE = 12 };

/* `listing` has a line after each newline, and the sentences are as for prose_of. */
typedef struct {
    const char *name, *why, *listing, *cost, *shows;
} formula_words;

/* Tells the formula, with the letters' values if they are the user's, and works it through. */
void formula_tell(lesson *told, const formula_words *words, const phrase_list *letters, worked_recipe recipe);

/* Each is false, with nothing said, if the problem has no such form. `sum` is what is added up. */
bool shortcut_of_totals(lesson *told, const problem *question, const measure *sum);
bool shortcut_of_permutations(lesson *told, const problem *question, const measure *sum);
void shortcut_of_search(lesson *told);

#define letter_add(book, letters, name, number)                                                              \
    phrase_add(book, letters, "%s = %" PRId64, name, (int64_t)(number))

/* Appends "3" or "3..5", or "..." once the list is long. */
void letter_add_range(phrasebook *book, phrase_list *items, int64_t first, int64_t last);

/* "NAME = [1, 2..4]" */
void letter_add_list(phrasebook *book, phrase_list *letters, const char *name, const phrase_list *items);

/* The entry NAME[column] in the row NAME, or NAME[row][column] unless `row` is negative. */
uint32_t formula_entry(worksheet *sheet, const char *name, const char *row_letter, int64_t row,
                       const char *column_letter, int64_t column);

/* These multiply the price of the next term. A binomial outside its triangle is 0. */
void formula_times(worksheet *sheet, int64_t factor);
void formula_times_binomial(worksheet *sheet, int64_t top, int64_t bottom);
void formula_times_power(worksheet *sheet, int64_t base, int64_t exponent);

/* Adds a term that is only its price, unless that is 0. */
void formula_add_price(worksheet *sheet, uint32_t entry);
