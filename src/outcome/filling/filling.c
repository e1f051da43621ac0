#include "outcome/filling/filling.h"

#include "count/eliminate/factors/suits.h"
#include "outcome/filling/check.h"
#include "outcome/filling/choices.h"
#include "outcome/filling/listing/race.h"
#include "outcome/filling/tables.h"

#include <string.h>

enum { MOST_KEPT = 64 << 20 };

typedef struct {
    outcome_family base;
    tiler *tiles; /* or NULL */
    bool by_weight, any_order;
    best_value best;
    choice_source choices;
    layered_listing search;
    listing_race race;
    layered_ranking counts;
} filling_family;

/* NULL on failure. The allowance matters only the first time. */
static trellis_source *source_of(filling_family *self, size_t allowance) {
    if (!self->choices.form)
        choices_open(self->base.form, self->tiles, self->by_weight, self->any_order, allowance,
                     &self->choices);
    return self->choices.outermost;
}

static bool next_filling(outcome_family *base, outcome *item, bool *found) {
    filling_family *self = (filling_family *)base;
    *found = false;
    if (!form_make_room(base->form, item))
        return false;
    if (!self->search.source) {
        /* Asking for the memory limit takes longer than a short list, and only scores need it. */
        size_t allowance = form_keeps_best(base->form) ? family_allowance(base) : 0;
        if (!source_of(self, allowance) || !layered_listing_open(self->choices.outermost, &self->search))
            return false;
        self->race = (listing_race){base->form, self->tiles, &self->search,
                                    .may_search = !form_keeps_best(base->form) && !self->any_order};
    }
    const uint32_t *labels;
    if (!race_next(&self->race, &labels))
        return choices_blame(&self->choices);
    *found = labels;
    if (!labels)
        return true;
    memcpy(item->symbols.at, labels, base->form->cells * sizeof(uint32_t));
    return !self->tiles || tiler_lay(self->tiles, item);
}

static bool check_item(outcome_family *base, const outcome *item) {
    filling_family *self = (filling_family *)base;
    return check_filling(base->form, self->tiles, &self->best, item);
}

static mpz_srcptr count_fillings(outcome_family *base, size_t allowance) {
    filling_family *self = (filling_family *)base;
    bool done = source_of(self, allowance) &&
                (layered_ranking_open(self->choices.outermost, allowance, &self->counts) ||
                 choices_blame(&self->choices));
    return done ? self->counts.base.total : NULL;
}

static bool unrank_fillings(outcome_family *base, descent_batch *batch, outcome *items) {
    filling_family *self = (filling_family *)base;
    for (size_t k = 0; k < batch->count; k++) {
        if (!form_make_room(base->form, items + k))
            return false;
        batch->at[k].labels = items[k].symbols.at;
    }
    bool done = ranking_descend(&self->counts.base, batch);
    for (size_t k = 0; done && self->tiles && k < batch->count; k++)
        done = tiler_lay(self->tiles, items + k);
    return done;
}

static bool rank_fillings(outcome_family *base, descent_batch *batch, const outcome *items) {
    filling_family *self = (filling_family *)base;
    size_t cells = base->form->cells;
    uint32_t *lifted = self->tiles ? memory_new(base->form->ctx, batch->count, cells * sizeof *lifted) : NULL;
    bool done = !self->tiles || lifted;
    for (size_t k = 0; done && k < batch->count; k++) {
        uint32_t misfit = NO_ID;
        batch->at[k].labels = lifted ? lifted + k * cells : items[k].symbols.at;
        done = !lifted || tiler_lift(self->tiles, items + k, batch->at[k].labels, &misfit);
        batch->count = misfit == NO_ID ? batch->count : k;
    }
    done = done && ranking_descend(&self->counts.base, batch);
    for (size_t k = 0; k < batch->count; k++)
        batch->count = batch->at[k].node == NO_ID ? k : batch->count;
    memory_free(base->form->ctx, lifted);
    return done;
}

static void free_fillings(outcome_family *base) {
    filling_family *self = (filling_family *)base;
    layered_ranking_close(&self->counts);
    race_close(&self->race);
    layered_listing_close(&self->search);
    choices_close(&self->choices);
    tiler_free(self->tiles);
    memory_free(base->form->ctx, self);
}

static outcome_family *trellis_family_new(const outcome_form *form) {
    filling_family *self = memory_new(form->ctx, 1, sizeof *self);
    if (!self)
        return NULL;
    /* An outcome has its symbols and a rank of under a word for each cell; a tiling, its tiles and choices
     * too. */
    size_t words = form->cells * (form->family == FAMILY_TILES ? 4 : 2);
    self->base = (outcome_family){.form = form,
                                  .most_kept = MOST_KEPT,
                                  .outcome_size = (double)(words * sizeof(uint32_t)),
                                  .next = next_filling,
                                  .check = check_item,
                                  .count = count_fillings,
                                  .unrank = unrank_fillings,
                                  .rank = rank_fillings,
                                  .free = free_fillings};
    if (form->family != FAMILY_TILES || (self->tiles = tiler_new(form)))
        return &self->base;
    free_fillings(&self->base);
    return NULL;
}

outcome_family *filling_family_new(const outcome_form *form) {
    outcome_family *plain = trellis_family_new(form);
    return plain && eliminate_suits(form->question) ? tables_family_new(plain) : plain;
}

outcome_family *filling_family_in_any_order(const outcome_form *form) {
    outcome_family *made = trellis_family_new(form);
    if (made)
        ((filling_family *)made)->any_order = true;
    return made;
}

outcome_family *filling_family_by_weight(const outcome_form *form) {
    outcome_family *made = filling_family_in_any_order(form);
    if (made)
        ((filling_family *)made)->by_weight = true;
    return made;
}
