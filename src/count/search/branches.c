#include "count/search/branches.h"

#include <string.h>

enum { MOST_FOLDS = 256, MOST_FOLDED = 1 << 12 };

/* Appends the state, after the option unless that is NO_ID. It does not lie in the same list. */
static bool add_branch(const search_form *form, branch_list *to, const uint64_t *state, uint32_t option,
                       uint64_t weight) {
    ways_context *ctx = form->source.ctx;
    if (!LIST_APPEND(ctx, &to->states, state, form->words) || !LIST_PUSH(ctx, &to->weights, weight))
        return false;
    if (option != NO_ID)
        bits_intersect(branch_state(form, to, to->weights.count - 1), state, form_allowed(form, option),
                       form->words);
    return true;
}

bool branches_begin(const search_form *form, branch_list *branches) {
    return add_branch(form, branches, form->start, NO_ID, 1);
}

void branches_free(const search_form *form, branch_list *branches) {
    LIST_FREE(form->source.ctx, &branches->states, &branches->weights);
}

typedef struct {
    const search_form *form;
    const word_list *images;
    uint32_t *orbits; /* for each option, an earlier one of its orbit, or itself */
    uint32_t *sizes;  /* for the first of each orbit, how many of its options an item has */
    word_list live;   /* the options of that item */
    branch_list next;
    LIST(uint64_t) motions, next_motions; /* for each branch, a bit for each that fixes its options */
} folder;

static uint32_t orbit_of(folder *self, uint32_t option) {
    while (self->orbits[option] != option)
        option = self->orbits[option] = self->orbits[self->orbits[option]];
    return option;
}

static const uint32_t *image_of(const folder *self, uint64_t motions) {
    return self->images->at + bits_lowest(0, motions) * self->form->options.count;
}

static void find_orbits(folder *self, uint64_t motions) {
    uint32_t options = (uint32_t)self->form->options.count;
    for (uint32_t option = 0; option < options; option++)
        self->orbits[option] = option;
    for (; motions; motions &= motions - 1)
        for (uint32_t option = 0; option < options; option++) {
            uint32_t a = orbit_of(self, option), b = orbit_of(self, image_of(self, motions)[option]);
            self->orbits[MAX(a, b)] = MIN(a, b);
        }
}

/* Fills in `live` and `sizes`, and returns the number of orbits. */
static size_t sort_item(folder *self, const uint64_t *state, size_t item) {
    const search_form *form = self->form;
    size_t orbits = 0;
    while (self->live.count)
        self->sizes[orbit_of(self, self->live.at[--self->live.count])] = 0;
    for (size_t word = 0; item != NO_ID && word < form->option_words; word++)
        for (uint64_t bits = state[word] & form_members(form, item)[word]; bits; bits &= bits - 1) {
            self->live.at[self->live.count++] = bits_lowest(word, bits);
            orbits += !self->sizes[orbit_of(self, bits_lowest(word, bits))]++;
        }
    return orbits;
}

/* The open item with the fewest orbits, among those that have fewer than options; or NO_ID. */
static size_t item_to_fold(folder *self, const uint64_t *state) {
    size_t best = NO_ID, fewest = SIZE_MAX;
    for (size_t item = 0; item < self->form->items.count; item++) {
        if (!form_is_open(self->form, state, item))
            continue;
        size_t orbits = sort_item(self, state, item);
        if (orbits < self->live.count && orbits < fewest) {
            fewest = orbits;
            best = item;
        }
    }
    return best;
}

static bool fold_branch(folder *self, const uint64_t *state, uint64_t weight, uint64_t motions) {
    ways_context *ctx = self->form->source.ctx;
    size_t item = NO_ID;
    if (motions) {
        find_orbits(self, motions);
        item = item_to_fold(self, state);
    }
    sort_item(self, state, item);
    if (item == NO_ID)
        return add_branch(self->form, &self->next, state, NO_ID, weight) &&
               LIST_PUSH(ctx, &self->next_motions, 0);
    bool ok = context_poll(ctx, "planning", -1);
    for (size_t k = 0; k < self->live.count; k++) {
        uint32_t option = self->live.at[k], *size = &self->sizes[orbit_of(self, option)];
        uint64_t fixing = 0;
        for (uint64_t left = motions; left; left &= left - 1)
            fixing |= image_of(self, left)[option] == option ? left & -left : 0;
        ok = ok && (!*size || (add_branch(self->form, &self->next, state, option, weight * *size) &&
                               LIST_PUSH(ctx, &self->next_motions, fixing)));
        *size = 0;
    }
    self->live.count = 0;
    return ok;
}

bool branches_fold(const search_form *form, const word_list *images, branch_list *branches) {
    ways_context *ctx = form->source.ctx;
    size_t options = form->options.count, folds = 0;
    if (!images->count)
        return true;
    folder self = {form, images, memory_new(ctx, options, sizeof *self.orbits),
                   .sizes = memory_new(ctx, options, sizeof *self.sizes)};
    bool ok = self.orbits && self.sizes && LIST_RESERVE(ctx, &self.live, options) &&
              LIST_PUSH(ctx, &self.motions, UINT64_MAX >> (64 - images->count / options));
    for (size_t before = SIZE_MAX; ok && before != folds;) {
        before = folds;
        self.next.states.count = self.next.weights.count = self.next_motions.count = 0;
        for (size_t k = 0; ok && k < branches->weights.count; k++) {
            uint64_t weight = branches->weights.at[k];
            bool goes_on = self.motions.at[k] && folds < MOST_FOLDS &&
                           self.next.weights.count < MOST_FOLDED && weight < UINT64_MAX / MOST_OPTIONS;
            folds += goes_on;
            ok =
                fold_branch(&self, branch_state(form, branches, k), weight, goes_on ? self.motions.at[k] : 0);
        }
        SWAP(*branches, self.next);
        SWAP(self.motions, self.next_motions);
    }
    MEMORY_FREE_ALL(ctx, self.orbits, self.sizes);
    LIST_FREE(ctx, &self.live, &self.motions, &self.next_motions);
    branches_free(form, &self.next);
    return ok;
}

bool branches_split(const search_form *form, const item_order *ranked, size_t wanted, branch_list *branches) {
    branch_list next = {0};
    bool ok = true;
    for (bool changed = true; ok && changed && branches->weights.count < wanted;) {
        changed = false;
        next.states.count = next.weights.count = 0;
        for (size_t k = 0, count = branches->weights.count; ok && k < count; k++) {
            const uint64_t *state = branch_state(form, branches, k);
            uint32_t item =
                next.weights.count + count - k < wanted ? branching_of(form, ranked, state).item : NO_ID;
            changed |= item != NO_ID;
            ok = item != NO_ID || add_branch(form, &next, state, NO_ID, branches->weights.at[k]);
            for (size_t word = 0; item != NO_ID && word < form->option_words; word++)
                for (uint64_t bits = state[word] & form_members(form, item)[word]; ok && bits;
                     bits &= bits - 1)
                    ok = add_branch(form, &next, state, bits_lowest(word, bits), branches->weights.at[k]);
        }
        SWAP(*branches, next);
        ok = ok && context_poll(form->source.ctx, "searching", 0);
    }
    branches_free(form, &next);
    return ok;
}
