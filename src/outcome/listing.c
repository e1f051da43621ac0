/* A depth-first search that remembers its dead ends. No state is searched in vain twice at one cell, so the
 * wait for an outcome is never more than one sweep, and the first usually comes after one choice for each
 * cell. */
#include "outcome/listing.h"

enum { TRIES_BETWEEN_POLLS = 1 << 14 };

typedef struct {
    uint32_t state;
    uint32_t tried; /* how many of its choices */
    uint32_t index; /* of the cell, in an outcome's lists */
    bool has_dead_ends;
} level;

struct listing {
    choice_graph *choices;
    level *levels;
    uint32_t *chosen;
    size_t depth;        /* how many levels are being searched */
    size_t fruitful;     /* how many of them have led to an outcome */
    intern_table groups; /* of a cell and 64 states in a row */
    LIST(uint64_t) dead_ends;
    size_t tries;
};

listing *listing_new(choice_graph *choices) {
    const outcome_form *form = choices->form;
    listing *search = memory_new(form->ctx, 1, sizeof *search);
    if (!search)
        return NULL;
    *search = (listing){.choices = choices, .depth = 1};
    search->levels = memory_new(form->ctx, form->cells, sizeof *search->levels);
    search->chosen = memory_new(form->ctx, form->cells, sizeof *search->chosen);
    if (!search->levels || !search->chosen) {
        listing_free(search);
        return NULL;
    }
    for (size_t step = 0; step < form->cells; step++)
        search->levels[step].index = (uint32_t)sweep_index(&choices->sweep, step);
    return search;
}

void listing_free(listing *search) {
    if (!search)
        return;
    ways_context *ctx = search->choices->form->ctx;
    memory_free(ctx, search->levels);
    memory_free(ctx, search->chosen);
    intern_free(ctx, &search->groups);
    LIST_FREE(ctx, &search->dead_ends);
    memory_free(ctx, search);
}

static bool is_dead_end(const listing *search, size_t step, uint32_t state) {
    if (step == search->choices->form->cells || !search->levels[step].has_dead_ends)
        return false;
    uint32_t group = intern_find(&search->groups, (uint32_t[]){(uint32_t)step, state / 64}, 2);
    return group != NO_ID && search->dead_ends.at[group] >> state % 64 & 1;
}

static bool go_back(listing *search) {
    ways_context *ctx = search->choices->form->ctx;
    size_t step = --search->depth;
    if (step < search->fruitful) {
        search->fruitful = step;
        return true;
    }
    level *left = search->levels + step;
    uint32_t group = intern_add(ctx, &search->groups, (uint32_t[]){(uint32_t)step, left->state / 64}, 2);
    if (group == NO_ID || (group == search->dead_ends.count && !LIST_PUSH(ctx, &search->dead_ends, 0)))
        return false;
    search->dead_ends.at[group] |= UINT64_C(1) << left->state % 64;
    left->has_dead_ends = true;
    return true;
}

/* Makes the deepest level's next choice that may lead somewhere; *reached is NO_ID if there is none. */
static bool choose(listing *search, uint32_t *reached) {
    size_t step = search->depth - 1;
    level *here = search->levels + step;
    transitions out;
    if (!choices_from(search->choices, step, here->state, &out))
        return false;
    *reached = NO_ID;
    for (bool open = false; !open && here->tried < out.count; search->tries++) {
        transition next = out.at[here->tried++];
        if (!is_dead_end(search, step + 1, next.to) &&
            !choices_enter(search->choices, step + 1, next.to, &open))
            return false;
        search->chosen[here->index] = next.label;
        *reached = open ? next.to : NO_ID;
    }
    return true;
}

bool listing_next(listing *search, const uint32_t **chosen) {
    const outcome_form *form = search->choices->form;
    *chosen = NULL;
    while (search->depth) {
        if (++search->tries >= TRIES_BETWEEN_POLLS) {
            search->tries = 0;
            if (!context_poll(form->ctx, "listing", -1))
                return false;
        }
        uint32_t reached;
        if (!choose(search, &reached) || (reached == NO_ID && !go_back(search)))
            return false;
        if (reached == NO_ID)
            continue;
        if (search->depth == form->cells) {
            search->fruitful = search->depth;
            *chosen = search->chosen;
            break;
        }
        level *next = search->levels + search->depth++;
        next->state = reached;
        next->tried = 0;
    }
    return true;
}
