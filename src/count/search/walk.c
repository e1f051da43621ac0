#include "count/search/walk.h"

#include <string.h>

/* It may stop once it has reached `enough`. */
static uint32_t count_live(const search_form *form, const uint64_t *state, uint32_t item, uint32_t enough,
                           uint32_t *looked_at) {
    const uint64_t *members = form_members(form, item);
    uint32_t live = 0, word = form->items.at[item].first_word, end = form->items.at[item].end_word;
    for (; word < end && live < enough; word++)
        live += (uint32_t)count_ones(state[word] & members[word]);
    *looked_at += word - form->items.at[item].first_word + 1;
    return live;
}

static branching fewest_options(const search_form *form, const uint64_t *state) {
    branching best = {NO_ID, UINT32_MAX, 0};
    for (size_t word = form->option_words; word < form->words; word++)
        for (uint64_t open = state[word]; open && best.live > 1; open &= open - 1) {
            uint32_t item = bits_lowest(word - form->option_words, open);
            /* The cells decide a term, so it waits until it has no choice. */
            uint32_t enough = form->items.at[item].kind == BOUND_TERM ? 2 : best.live;
            uint32_t live = count_live(form, state, item, enough, &best.rank);
            if (live < enough)
                best = (branching){item, live, best.rank};
        }
    return best.item == NO_ID ? (branching){.item = NO_ID} : best;
}

branching branching_of(const search_form *form, const item_order *ranked, const uint64_t *state) {
    uint32_t looked_at = 0;
    for (uint32_t rank = 0; rank < ranked->count; rank++)
        if (form_is_open(form, state, ranked->at[rank]))
            return (branching){ranked->at[rank],
                               count_live(form, state, ranked->at[rank], UINT32_MAX, &looked_at), rank};
    return ranked->count ? (branching){.item = NO_ID} : fewest_options(form, state);
}

bool walker_open(walker *self, const search_form *form) {
    ways_context *ctx = form->source.ctx;
    size_t levels = form->items.count + 1;
    *self = (walker){form, memory_new(ctx, levels, form->words * sizeof *self->states),
                     .items = memory_new(ctx, levels, 2 * sizeof *self->items)};
    self->chosen = self->items ? self->items + levels : NULL;
    return self->states && self->items;
}

void walker_close(walker *self) {
    if (self->form)
        MEMORY_FREE_ALL(self->form->source.ctx, self->states, self->items);
}

/* Takes the state that lies above the levels. */
static bool enter(walker *self) {
    branching next = fewest_options(self->form, self->states + self->depth * self->form->words);
    self->items[self->depth] = next.item;
    self->depth += next.live > 0;
    return next.item == NO_ID;
}

bool walker_start(walker *self, const uint64_t *state) {
    memcpy(self->states, state, self->form->words * sizeof *state);
    self->depth = 0;
    return enter(self);
}

bool walker_advance(walker *self, size_t *steps) {
    const search_form *form = self->form;
    while (self->depth && *steps) {
        uint64_t *state = self->states + (self->depth - 1) * form->words;
        uint32_t option = form_first_live(form, state, self->items[self->depth - 1]);
        if (option == NO_ID) {
            self->depth--;
            continue;
        }
        --*steps;
        self->chosen[self->depth - 1] = option;
        bits_remove(state, option);
        bits_intersect(state + form->words, state, form_allowed(form, option), form->words);
        if (enter(self))
            return true;
    }
    return false;
}
