/* A scheme as its lesson has it: a name for each part, the order in which a step works them out, and what a
 * step may drop early. The listing and the worksheet both follow it. */
#pragma once

#include "explain/lessons/account/account.h"
#include "scheme/scheme.h"

enum { MOST_NAMED_PARTS = 7 };

typedef struct {
    const scheme_part *part;
    const char *name;
    const scheme_test *bound; /* a total that only rises is dropped once it is past this; or NULL */
    bool all_different;       /* a set of used symbols, of which none may come again */
} named_part;

typedef struct {
    lesson *told;
    const model *parsed;
    scheme plan;
    account asked; /* only for how values are combined */
    bool is_board, by_columns;
    bool has_sums; /* the gains go into a second table */
    size_t count;
    named_part parts[MOST_NAMED_PARTS]; /* each after those that it needs from the same step */
    int64_t reach[2];                   /* on a board, the state holds so many lines and so many more cells */
} outline;

/* False if the model has no scheme, or one that a listing cannot tell. Free plan.pool either way. */
bool outline_open(lesson *told, outline *self);

const named_part *outline_find(const outline *self, const scheme_part *part);

/* The first index along the axis at which a step works the site out. On a ring, one place is left for the
 * end. */
int64_t outline_first_step(const outline *self, const scheme_site *site, board_axis along);

static inline bool site_closes_ring(const scheme_site *site) {
    return site->when == SITE_EACH && site->loose;
}

/* In fill.c: as worked_recipe.fill, for an outline. */
bool outline_fill(worksheet *sheet, const void *job);

/* In cost.c. */
void outline_tell_cost(const outline *self);
