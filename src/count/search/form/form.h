/* What a search works on. An outcome is a set of options that do not conflict, with one in each item.
 *
 * Each choice is an option, unless a bound lets several of its members be chosen. That bound then has an item
 * for the first of them, one for the second and so on, and a member has a copy for each. Conflicts keep the
 * copies in order. Where fewer would do, a further option stops the count, and is in all the items left. */
#pragma once

#include "count/search/form/bits.h"
#include "count/search/form/choices.h"

typedef struct {
    uint32_t choice; /* NO_ID if it stops a count */
    uint32_t copy;
} search_option;

/* A filler, such as `empty`, is a choice that no rule sees. It has no option, and its cell's item starts
 * closed: the cell holds it if no option covers it. */
typedef struct {
    bound_kind kind;
    uint32_t cells[2];
    uint32_t filler;               /* or NO_ID */
    uint32_t first_word, end_word; /* where its members lie */
} search_item;

/* A state has `words` words: a bit for each option that is still live, and from `option_words` on a bit for
 * each item that is still open. */
typedef struct {
    choice_set source;
    uint32_t *first_option; /* of each choice, and the end of the last */
    LIST(search_option) options;
    LIST(search_item) items; /* first those of the free cells, in the order of outcomes */
    size_t option_words, words;
    uint64_t *members; /* of each item */
    uint64_t *allowed; /* for each option, the state that it leaves if all was live and open */
    uint64_t *start;
} search_form;

/* Spends about `allowance` seconds at most. False after a failure, or with form->source.obstacle. Close it in
 * any case. */
bool search_form_open(ways_context *ctx, const problem *question, double allowance, search_form *form);
void search_form_close(search_form *form);

static inline uint64_t *form_members(const search_form *form, size_t item) {
    return form->members + item * form->option_words;
}

static inline uint64_t *form_allowed(const search_form *form, size_t option) {
    return form->allowed + option * form->words;
}

static inline bool form_is_open(const search_form *form, const uint64_t *state, size_t item) {
    return bits_has(state + form->option_words, item);
}

/* The item's first option that is live in the state, or NO_ID. */
static inline uint32_t form_first_live(const search_form *form, const uint64_t *state, size_t item) {
    const uint64_t *members = form_members(form, item);
    for (size_t word = form->items.at[item].first_word; word < form->items.at[item].end_word; word++)
        if (state[word] & members[word])
            return bits_lowest(word, state[word] & members[word]);
    return NO_ID;
}

/* Adds to `possible` each live option of the choice, and all the options that it allows. */
void form_add_possible(const search_form *form, const uint64_t *state, uint32_t chosen, uint64_t *possible);
