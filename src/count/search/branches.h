/* The top of a search, as states whose outcomes add up to the whole. */
#pragma once

#include "count/search/walk.h"

/* Starts as {0}. */
typedef struct {
    LIST(uint64_t) states;
    LIST(uint64_t) weights; /* how many branches each stands for */
} branch_list;

/* The start alone. */
bool branches_begin(const search_form *form, branch_list *branches);

/* Replaces the start by one branch of each class under the motions, going on down with those that fix the
 * options which are chosen. */
bool branches_fold(const search_form *form, const word_list *images, branch_list *branches);

/* Goes down until there are so many, or none can be split. */
bool branches_split(const search_form *form, const item_order *ranked, size_t wanted, branch_list *branches);
void branches_free(const search_form *form, branch_list *branches);

static inline uint64_t *branch_state(const search_form *form, const branch_list *branches, size_t index) {
    return branches->states.at + index * form->words;
}
