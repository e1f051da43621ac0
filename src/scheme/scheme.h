/* The DP of a sequence or a board, with the input left symbolic. The cells are filled one at a time.
 *
 * A state is a few named *parts*. The start is each part's value before any cell. A step gives each part a
 * new value and works out the *sites* whose last cell it fills: rules, weights and terms of sums. The finish
 * works out the other sites from the parts. For `forbid x[i] == x[i+1]; require sum(x) <= k`, the parts are
 * the last cell and a total; the first rule is a site of the step, and the second one of the finish. */
#pragma once

#include "scheme/alike.h"
#include "scheme/known.h"
#include "scheme/linear.h"

enum { MOST_PARTS = 64, LONGEST_REACH = 32 };

/* One turn of a statement's `for`s, or all of them if they are not `unrolled`. */
typedef struct {
    const statement *statement; /* or NULL */
    bool unrolled;
    int64_t loops[MOST_LOOPS];
} scheme_turn;

typedef struct scheme_part scheme_part;
typedef struct scheme_site scheme_site;

/* What stands for a node that reads cells. */
typedef struct {
    const lowered *node;
    enum {
        READ_NEAR,  /* the cell at `offset` from the site's place */
        READ_HERE,  /* a fixed cell, which is the one being filled */
        READ_AREA,  /* a fold over the few `cells`, which are offsets */
        READ_PART,  /* the part's value at `offset`, or at the end */
        READ_TOTAL, /* the same plus `rest`; or for a comparison, that value `op` the sum of `rest` */
        READ_NAMED, /* a term of such a sum: it has no value of its own, but its cells must exist */
    } kind;
    int64_t offset[AXES];
    bool optional; /* where it is missing, only a term drops out */
    LIST(cell) cells;
    scheme_part *part;
    term_list rest;
    operation op;
} scheme_read;

struct scheme_site {
    const lowered *node;
    const scheme_turn *turn;
    enum {
        SITE_EACH,
        SITE_CELL,
        SITE_END
    } when; /* at every place, at the fixed cell `at`, or at the finish */
    const cell_area *at;
    bool forbidden, valued;
    bool inner;                    /* it is a term of a sum, or a line of a definition */
    int64_t low[AXES], high[AXES]; /* the offsets that it names; it is worked out when `high` is filled */
    bool loose;     /* it also holds where `high` is past the edge, as with `around` or a ring */
    bool linked;    /* it needs more than the cell being filled */
    bool skippable; /* at the finish: it names cells that may not exist */
    LIST(scheme_read) reads;
};

/* A read that is a sum over the cells, as a term of a larger sum. */
typedef struct {
    linear_term term;
    const scheme_turn *turn;
    scheme_site *site;    /* of `places` and `total` */
    scheme_part *matcher; /* of `matches` */
} scheme_share;

typedef LIST(scheme_share) share_list;

/* A comparison of a part with the sum of terms that read no cell. */
typedef struct {
    operation op;
    term_list bound;
    const scheme_site *site;
    bool required; /* no outcome counts without it */
} scheme_test;

/* A pattern's automaton. Entry state * classes + class is for a step, and the last cell has tables of its
 * own. */
enum { MATCHER_DEAD, MATCHER_START, MATCHER_FOUND };
typedef struct {
    size_t states, classes;
    LIST(uint32_t) class_of; /* for each symbol */
    LIST(uint32_t) next[2], paid[2];
    bool matches_empty;
} scheme_matcher;

typedef enum {
    PART_CELLS,      /* the last `depth` cells; on a board, its profile */
    PART_COVERED,    /* which of the next cells the tiles cover */
    PART_KEPT,       /* a fixed cell, or a definition at a fixed place; with no node, the cell `index` */
    PART_MEMO,       /* all that is needed of the last cell, such as b[x[i]] */
    PART_TOTAL,      /* the sum of `shares` so far, perhaps modulo `modulus` */
    PART_FOLD,       /* any other fold so far; for `distinct`, the set of the symbols used */
    PART_TRACKER,    /* the state of a pattern or of words, or the order against a word: -1, 0 (tight) or 1 */
    PART_DEFINITION, /* the definition `index` */
} part_kind;

struct scheme_part {
    part_kind kind;
    size_t number; /* among the scheme's parts */
    const lowered *node, *modulus;
    const scheme_turn *turn;
    int64_t index;
    int64_t depth; /* the state holds so many of its latest values, and may hold none */
    share_list shares;
    LIST(scheme_test) tests;
    bool untested; /* something besides `tests` reads it */
    int verdict;   /* 1 if a rule requires this tracker, -1 if one forbids it */
    LIST(scheme_site *)
    lines;               /* of a definition: the general line, then the fixed ones; of a memo, its node */
    int64_t exists_from; /* the first place at which the general line has a value */
    scheme_part *source; /* the definition that is kept */
    scheme_matcher matcher;
};

typedef LIST(scheme_site *) site_list;

/* One way round of a tile. */
typedef struct {
    value name;
    LIST(cell) cells;
} scheme_tile;

typedef struct {
    size_t piece; /* from 1 */
    cell leap;
} scheme_attack;

typedef struct {
    const model *model;
    LIST(scheme_part *) parts;
    scheme_part *cells; /* the PART_CELLS, which comes first */
    site_list rules, weights;
    site_list sites; /* all of them */

    /* The goal, or else one weight, is the sum of what the steps gain and of the terms of `finish`. */
    share_list gains;
    scheme_site *goal;
    term_list finish;

    LIST(scheme_tile) tiles;
    LIST(scheme_attack) attacks;
    bool uniform; /* every step is the same, but for the first `head` and the last `tail` */
    int64_t head, tail;
    arena pool;
} scheme;

/* `made` starts as {0}; free its pool, also after a failure. What has no such form is WAYS_LIMIT, at its
 * place. */
bool scheme_derive(ways_context *ctx, const model *parsed, const binding *given, scheme *made);

static inline bool scheme_is_board(const scheme *plan) {
    return plan->model->family != FAMILY_SEQUENCE;
}

static inline const scheme_read *site_find(const scheme_site *site, const lowered *node) {
    for (size_t k = 0; k < site->reads.count; k++)
        if (site->reads.at[k].node == node && site->reads.at[k].kind != READ_NAMED)
            return &site->reads.at[k];
    return NULL;
}

static inline bool part_is_fold(const scheme_part *part, fold_kind fold) {
    return part->kind == PART_FOLD && part->node && part->node->fold == fold;
}

static inline bool part_is_tracker(const scheme_part *part, tracker_kind tracker) {
    return part->kind == PART_TRACKER && part->node && part->node->tracker == tracker;
}

/* Whether the part is -1, 0 or 1, for how the cells so far compare with a bound. */
static inline bool part_is_order(const scheme_part *part) {
    return part_is_tracker(part, TRACK_ORDER) || part_is_fold(part, FOLD_COMPARISON);
}

/* Whether a rule rejects an outcome once such a part has this sign. */
static inline bool order_is_lost(const scheme_part *part, int sign) {
    return part->verdict && order_satisfies(part->node->op, sign) != (part->verdict > 0);
}

/* The state of a pattern in which the rule that has a verdict on it is broken. */
static inline int matcher_lost_state(const scheme_part *part) {
    return part->verdict > 0 ? MATCHER_DEAD : MATCHER_FOUND;
}

/* Whether the read takes its part's value after the step that works the site out, and not an earlier one. */
static inline bool read_is_new(const scheme_site *site, const scheme_read *read) {
    return read->part && (read->part->kind == PART_KEPT || read->offset[AXIS_ROWS] == site->high[AXIS_ROWS]);
}

/* What a running fold is reduced by, or NULL. */
static inline const lowered *fold_modulus(const lowered *fold) {
    bool reduces = fold->fold == FOLD_REMAINDER || (fold->fold == FOLD_PRODUCT && fold->count);
    return reduces ? fold->operands[fold->count - 1] : NULL;
}

/* Whether the read is of all the cells, or of all those so far. */
bool fold_starts_at_one(const lowered *node);

/* A test that is required and bounds the part from above, or NULL. */
const scheme_test *part_upper_bound(const scheme_part *part);

/* The place from which a definition has a value at every place. */
int64_t part_first_place(const scheme *plan, const scheme_part *part);
