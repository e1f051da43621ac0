#include "outcome/filling/listing/searched.h"

#include "count/search/walk.h"

#include <string.h>

/* Level k decides the cell of item k. Its state only narrows the options, and closes no item. */
struct searched_listing {
    search_form form;
    walker oracle;
    size_t levels, depth;
    uint64_t *states; /* for each level, and one more */
    uint64_t
        *witness; /* the options of the last outcome that the oracle found, which has the labels so far */
    uint32_t *untried;       /* for each level, the least label that is left */
    uint32_t *choice_labels; /* for each choice */
    uint32_t *labels;        /* for each cell */
    bool has_witness, asking, ended;
};

static bool find_labels(searched_listing *self, tiler *tiles) {
    const choice_set *set = &self->form.source;
    for (size_t k = 0; k < set->choices.count && set->choices.at[k].cell != NO_ID; k++) {
        const search_choice *own = &set->choices.at[k];
        const uint32_t *choice_of = tiles ? tiler_choices_at(tiles, own->cell) : NULL;
        if (tiles && !choice_of)
            return false;
        self->choice_labels[k] = tiles ? choice_of[own->label] : own->label;
    }
    memset(self->labels, 0xFF, set->cells * sizeof *self->labels);
    return true;
}

static bool make_levels(searched_listing *self) {
    const search_form *form = &self->form;
    ways_context *ctx = form->source.ctx;
    while (self->levels < form->items.count && form->items.at[self->levels].kind == BOUND_CELL)
        self->levels++;
    self->states = memory_new(ctx, self->levels + 1, form->words * sizeof *self->states);
    self->witness = memory_new(ctx, form->words, sizeof *self->witness);
    self->untried = memory_new(ctx, self->levels + 1, sizeof *self->untried);
    self->choice_labels = memory_new(ctx, form->source.choices.count + 1, sizeof *self->choice_labels);
    self->labels = memory_new(ctx, form->source.cells, sizeof *self->labels);
    if (!self->states || !self->witness || !self->untried || !self->choice_labels || !self->labels)
        return false;
    memcpy(self->states, form->start, form->words * sizeof *self->states);
    return walker_open(&self->oracle, form);
}

searched_listing *searched_new(const outcome_form *form, tiler *tiles, double allowance,
                               bool *short_of_time) {
    searched_listing *self = memory_new(form->ctx, 1, sizeof *self);
    if (self && search_form_open(form->ctx, form->question, allowance, &self->form) && make_levels(self) &&
        find_labels(self, tiles))
        return self;
    *short_of_time = self && self->form.source.short_of_time;
    searched_free(self);
    return NULL;
}

void searched_free(searched_listing *self) {
    if (!self)
        return;
    walker_close(&self->oracle);
    search_form_close(&self->form);
    MEMORY_FREE_ALL(self->form.source.ctx, self->states, self->witness, self->untried, self->choice_labels,
                    self->labels, self);
}

const uint32_t *searched_labels(const searched_listing *self) {
    return self->labels;
}

static bool has_option(const search_form *form, const uint64_t *options, uint32_t chosen) {
    for (uint32_t option = form->first_option[chosen]; option < form->first_option[chosen + 1]; option++)
        if (bits_has(options, option))
            return true;
    return false;
}

/* The choice with the least label that is left at this level, or NO_ID. */
static uint32_t next_choice(const searched_listing *self, const uint64_t *state) {
    const search_form *form = &self->form;
    const search_item *item = &form->items.at[self->depth];
    uint32_t best = NO_ID, index = item->cells[0];
    for (uint32_t k = form->source.first_choice[index]; choice_set_begins_at(&form->source, k, index); k++)
        if (self->choice_labels[k] >= self->untried[self->depth] &&
            (best == NO_ID || self->choice_labels[k] < self->choice_labels[best]) &&
            (k == item->filler || has_option(form, state, k)))
            best = k;
    return best;
}

/* Narrows the state to the choice. Returns whether the witness has it too. */
static bool narrow(const searched_listing *self, const uint64_t *state, uint32_t chosen, uint64_t *next) {
    const search_form *form = &self->form;
    if (chosen == form->items.at[self->depth].filler) {
        for (size_t word = 0; word < form->option_words; word++)
            next[word] &= ~form_members(form, self->depth)[word];
        return self->has_witness && form_first_live(form, self->witness, self->depth) == NO_ID;
    }
    memset(next, 0, form->option_words * sizeof *next);
    form_add_possible(form, state, chosen, next);
    bits_intersect(next, next, state, form->option_words);
    bits_add(next + form->option_words, self->depth);
    return has_option(form, self->witness, chosen);
}

static void go_down(searched_listing *self) {
    self->untried[++self->depth] = 0;
}

static void hear_oracle(searched_listing *self, bool has_outcome) {
    self->asking = !has_outcome && self->oracle.depth;
    if (!has_outcome)
        return;
    memset(self->witness, 0, self->form.words * sizeof *self->witness);
    for (size_t k = 0; k < self->oracle.depth; k++)
        bits_add(self->witness, self->oracle.chosen[k]);
    self->has_witness = true;
    go_down(self);
}

/* Choices are listed in the order of their cells, so a tile that has begun earlier has the first option. */
static bool is_covered(const searched_listing *self, const uint64_t *state) {
    const search_form *form = &self->form;
    uint32_t option = form_first_live(form, state, self->depth);
    return option != NO_ID && form->source.choices.at[form->options.at[option].choice].cell !=
                                  form->items.at[self->depth].cells[0];
}

static void try_label(searched_listing *self) {
    const search_form *form = &self->form;
    uint64_t *state = self->states + self->depth * form->words, *next = state + form->words;
    uint32_t *untried = &self->untried[self->depth];
    bool covered = is_covered(self, state);
    uint32_t chosen = covered ? NO_ID : next_choice(self, state);
    if (covered ? *untried : chosen == NO_ID) {
        self->ended = !self->depth;
        self->depth -= !self->ended;
        return;
    }
    self->labels[form->items.at[self->depth].cells[0]] = covered ? NO_ID : self->choice_labels[chosen];
    *untried = covered ? 1 : self->choice_labels[chosen] + 1;
    memcpy(next, state, form->words * sizeof *next);
    if (covered || narrow(self, state, chosen, next))
        go_down(self);
    else
        hear_oracle(self, walker_start(&self->oracle, next));
}

void searched_try(searched_listing *self, size_t steps, bool *found, bool *paused) {
    while (steps && !self->ended && self->depth < self->levels) {
        if (self->asking) {
            hear_oracle(self, walker_advance(&self->oracle, &steps));
        } else {
            try_label(self);
            steps--;
        }
    }
    *found = self->depth == self->levels;
    *paused = !*found && !self->ended;
    self->depth -= *found;
}
