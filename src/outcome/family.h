/* What each family of models supplies for its outcomes. space.c adds what they all share. */
#pragma once

#include "outcome/form.h"
#include "trellis/ranking.h"

typedef enum { DRAW_DONE, DRAW_FAILED, DRAW_NOTHING, DRAW_BY_RANK } draw_ending;

/* The first member of the family's own structure. Nothing is compiled or counted until a call needs it. */
typedef struct outcome_family outcome_family;
struct outcome_family {
    const outcome_form *form;
    size_t most_kept;    /* bytes: past this, it is about as fast to add up stretches again */
    double outcome_size; /* about how many bytes one outcome of a batch needs */

    /* As space_next and space_check. */
    bool (*next)(outcome_family *self, outcome *item, bool *found);
    bool (*check)(outcome_family *self, const outcome *item);

    /* Called once, before the next two. Returns the number of outcomes, which the family owns, or NULL. */
    mpz_srcptr (*count)(outcome_family *self, size_t allowance);

    bool (*unrank)(outcome_family *self, descent_batch *batch, outcome *items);

    /* Cuts the batch short at the first item that is not an outcome, which is no failure. */
    bool (*rank)(outcome_family *self, descent_batch *batch, const outcome *items);

    /* Or NULL: ways to space_show and space_sample that are quicker than going by the order. */
    bool (*show)(outcome_family *self, outcome *item, bool *found);
    draw_ending (*draw)(outcome_family *self, uint64_t seed, uint64_t first, size_t count, outcome *items);

    void (*free)(outcome_family *self);
};

/* The bytes that it may keep, so as not to work things out again. */
static inline size_t family_allowance(const outcome_family *self) {
    enum { KEPT_SHARE = 4 };
    return MIN(self->most_kept, memory_available(self->form->ctx) / KEPT_SHARE);
}
