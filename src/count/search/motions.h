/* The symmetries of a form. Mirrors, shifts and swaps of the cells and the symbols are only candidates: one
 * is kept if it is seen to take conflicts to conflicts and items to items. */
#pragma once

#include "count/search/form/form.h"

enum { MOST_MOTIONS = 64 };

/* Appends each motion as the images of all the options. Spends about so many seconds at most. */
bool search_find_motions(const search_form *form, double allowance, word_list *images);
