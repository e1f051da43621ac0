#include "symmetry/listing.h"

#include "outcome/filling/filling.h"
#include "symmetry/classes.h"
#include "symmetry/outcomes/images.h"

typedef struct {
    outcome_family base;
    outcome_family *plain;
    motion_group group;
    outcome_mover mover; /* not opened if there is no cell */
} class_family;

static bool next_class(outcome_family *base, outcome *item, bool *found) {
    class_family *self = (class_family *)base;
    bool first = false;
    while (!first && self->plain->next(self->plain, item, found) && *found && self->mover.form)
        if (!context_poll(base->form->ctx, "listing", -1) || !mover_is_first(&self->mover, item, &first))
            return false;
    return context_ok(base->form->ctx);
}

static bool check_member(outcome_family *base, const outcome *item) {
    class_family *self = (class_family *)base;
    return self->plain->check(self->plain, item);
}

/* Ranks and samples begin here. */
static mpz_srcptr refuse_ranks(outcome_family *base, size_t allowance) {
    (void)allowance;
    message_fail(base->form->ctx, WAYS_LIMIT, base->form->question->model->merging,
                 "classes have no ranks, and cannot be sampled\n`ways list` gives the first outcome of each, "
                 "and `ways count` their number");
    return NULL;
}

static void free_classes(outcome_family *base) {
    class_family *self = (class_family *)base;
    if (self->plain)
        self->plain->free(self->plain);
    mover_close(&self->mover);
    MEMORY_FREE_ALL(base->form->ctx, self->group.listed.at, self);
}

static outcome_family *class_family_new(const outcome_form *form) {
    class_family *self = memory_new(form->ctx, 1, sizeof *self);
    if (!self)
        return NULL;
    self->base = (outcome_family){
        .form = form, .next = next_class, .check = check_member, .count = refuse_ranks, .free = free_classes};
    self->plain = filling_family_new(form);
    if (self->plain && (!form->cells || (motions_find(form->ctx, form->question, &self->group) &&
                                         mover_open(form, &self->group, &self->mover)))) {
        self->base.outcome_size = self->plain->outcome_size;
        return &self->base;
    }
    free_classes(&self->base);
    return NULL;
}

space *classes_space_new(ways_context *ctx, const problem *question) {
    const model *parsed = question->model;
    if (parsed->observed.count) {
        message_fail(ctx, WAYS_LIMIT, parsed->merging,
                     "what is observed can only be counted\nleave `observe` out to get at the outcomes");
        return NULL;
    }
    if (!parsed->up_to)
        return space_new(ctx, question);
    return classes_check(ctx, question) ? space_of(ctx, question, class_family_new) : NULL;
}
