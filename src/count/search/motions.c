#include "count/search/motions.h"

#include "count/costs.h"

#include <string.h>

enum { ALONG_ROWS, ALONG_COLUMNS, ALONG_SYMBOLS, ATOM_AXES };

/* What happens along one axis. From SWAP_FIRST on, two neighbours change places. */
enum { STAY, MIRROR, SHIFT, SWAP_FIRST };

typedef struct {
    uint32_t along[ATOM_AXES];
    bool transposes;
} candidate;

typedef struct {
    const search_form *form;
    uint32_t sizes[ATOM_AXES];
    intern_table keys; /* the sorted atoms of each choice */
    word_list key;
    double allowance;
} motion_finder;

static uint32_t move_along(uint32_t change, uint32_t at, uint32_t size) {
    if (change < SWAP_FIRST)
        return change == MIRROR ? size - 1 - at : (at + (change == SHIFT)) % size;
    uint32_t first = change - SWAP_FIRST;
    return at == first || at == first + 1 ? 2 * first + 1 - at : at;
}

static bool make_key(motion_finder *self, candidate tried, uint32_t chosen) {
    const choice_set *set = &self->form->source;
    const search_choice *own = &set->choices.at[chosen];
    if (!LIST_RESERVE(set->ctx, &self->key, own->atoms))
        return false;
    for (size_t k = 0; k < own->atoms; k++) {
        uint32_t atom = set->atoms.at[own->first_atom + k], at[ATOM_AXES];
        for (size_t axis = ATOM_AXES; axis--; atom /= self->sizes[axis])
            at[axis] = move_along(tried.along[axis], atom % self->sizes[axis], self->sizes[axis]);
        if (tried.transposes)
            SWAP(at[ALONG_ROWS], at[ALONG_COLUMNS]);
        self->key.at[k] = (at[ALONG_ROWS] * self->sizes[ALONG_COLUMNS] + at[ALONG_COLUMNS]) * set->symbols +
                          at[ALONG_SYMBOLS];
    }
    self->key.count = sort_distinct_words(self->key.at, own->atoms);
    self->allowance -= (own->atoms + 1) * BACKTRACK_ATOM_SECONDS;
    return true;
}

/* Different choices have different keys, so this is a permutation. */
static bool map_options(motion_finder *self, candidate tried, uint32_t *image) {
    const search_form *form = self->form;
    for (uint32_t option = 0; option < form->options.count; option++) {
        search_option own = form->options.at[option];
        image[option] = option;
        if (own.choice == NO_ID)
            continue;
        uint32_t moved = make_key(self, tried, own.choice)
                             ? intern_find(&self->keys, self->key.at, self->key.count)
                             : NO_ID;
        if (moved == NO_ID)
            return false;
        uint32_t first = form->first_option[moved], copies = form->first_option[moved + 1] - first;
        if (!copies || own.copy - form->options.at[first].copy >= copies)
            return false;
        image[option] = first + own.copy - form->options.at[first].copy;
    }
    return true;
}

static bool keeps_items(motion_finder *self, const uint32_t *image) {
    const search_form *form = self->form;
    size_t items = form->items.count, bytes = form->option_words * sizeof(uint64_t), other = 0;
    uint64_t moved[MOST_OPTIONS / 64];
    for (size_t item = 0; item < items; item++) {
        if (!form_is_open(form, form->start, item))
            continue;
        memset(moved, 0, bytes);
        for (size_t word = 0; word < form->option_words; word++)
            for (uint64_t bits = form_members(form, item)[word]; bits; bits &= bits - 1)
                bits_add(moved, image[bits_lowest(word, bits)]);
        size_t left = items;
        for (; left && (!form_is_open(form, form->start, other) ||
                        memcmp(moved, form_members(form, other), bytes) != 0);
             left--)
            other = (other + 1) % items;
        self->allowance -= (double)(items - left + form->option_words) * BACKTRACK_ATOM_SECONDS / 4;
        if (!left)
            return false;
    }
    return true;
}

static bool keeps_conflicts(motion_finder *self, const uint32_t *image) {
    const search_form *form = self->form;
    for (size_t option = 0; option < form->options.count; option++) {
        const uint64_t *row = form_allowed(form, option), *moved = form_allowed(form, image[option]);
        size_t work = form->option_words;
        for (size_t word = 0; word < form->option_words; word++)
            for (uint64_t bits = form->start[word] & ~row[word]; bits; bits &= bits - 1, work++)
                if (bits_has(moved, image[bits_lowest(word, bits)]))
                    return false;
        self->allowance -= (double)work * BACKTRACK_WORD_SECONDS;
    }
    return true;
}

static bool try_motion(motion_finder *self, candidate tried, word_list *images) {
    ways_context *ctx = self->form->source.ctx;
    size_t options = self->form->options.count;
    for (size_t axis = 0; axis < ATOM_AXES; axis++)
        if (tried.along[axis] != STAY && self->sizes[axis] == 1)
            return true;
    if (self->allowance < 0 || images->count == MOST_MOTIONS * options ||
        (tried.transposes && self->sizes[ALONG_ROWS] != self->sizes[ALONG_COLUMNS]))
        return true;
    if (!LIST_RESERVE(ctx, images, images->count + options))
        return false;
    uint32_t *image = images->at + images->count;
    if (map_options(self, tried, image) && keeps_items(self, image) && keeps_conflicts(self, image))
        images->count += options;
    return context_poll(ctx, "planning", -1);
}

bool search_find_motions(const search_form *form, double allowance, word_list *images) {
    static const candidate usual[] = {
        {{STAY, MIRROR}, false}, {{MIRROR}, false},         {{STAY, STAY, MIRROR}, false},
        {{STAY}, true},          {{MIRROR, MIRROR}, false}, {{MIRROR, MIRROR}, true},
        {{STAY, SHIFT}, false},  {{SHIFT}, false},          {{STAY, STAY, SHIFT}, false}};
    const choice_set *set = &form->source;
    motion_finder self = {form,
                          {(uint32_t)set->question->rows, (uint32_t)set->question->columns, set->symbols},
                          .allowance = allowance};
    bool ok = true;
    for (uint32_t chosen = 0; ok && self.allowance >= 0 && chosen < set->choices.count; chosen++)
        ok = make_key(&self, (candidate){0}, chosen) &&
             intern_add(set->ctx, &self.keys, self.key.at, self.key.count) != NO_ID;
    if (intern_count(&self.keys) == set->choices.count) {
        for (size_t k = 0; ok && k < COUNT_OF(usual); k++)
            ok = try_motion(&self, usual[k], images);
        for (size_t axis = ATOM_AXES; axis--;)
            for (uint32_t first = 0; ok && first + 1 < self.sizes[axis]; first++) {
                candidate tried = {0};
                tried.along[axis] = SWAP_FIRST + first;
                ok = try_motion(&self, tried, images);
            }
    }
    intern_free(set->ctx, &self.keys);
    LIST_FREE(set->ctx, &self.key);
    return ok;
}
