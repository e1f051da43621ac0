/* What has been recognised in a problem in which no symbol comes twice: the shortcut, and all its data.
 *
 * A shortcut counts the arrangements by one number, their tally, from which each total follows. Rules,
 * weights and statistics that see only those totals are applied afterwards. */
#pragma once

#include "compile/duties.h"
#include "lower/segments/segments.h"

enum { MOST_TOTALS = 2, WIDEST_WINDOW = 6, WIDEST_TANGLE = 20, FORBIDDEN_GAIN = -1 };

/* A place is a cell with a symbol, or two symbols side by side. The first three shortcuts deal with marked
 * places, and the tally is how many of them an arrangement hits. Without a total, it must hit none. */
typedef enum {
    SHORTCUT_PRODUCT,      /* the cells' sets of symbols are nested, so their `choices` multiply */
    SHORTCUT_DERANGEMENTS, /* no two of the `lone_places` exclude each other */
    SHORTCUT_ROOKS,        /* inclusion and exclusion, by the rook numbers of the `parts` */
    SHORTCUT_SIGNS,        /* the last value's rank and the last few rises and falls, with `gains` */
    SHORTCUT_PATTERNS,     /* the ranks of the last few values, with `gains` */
    SHORTCUT_INSERTION,    /* of one value after another, which changes what is `inserted` in a known way */
    SHORTCUT_SLIDERS,      /* rooks or bishops on a board: the rook numbers of the `parts` are the counts */
    SHORTCUTS
} permutation_shortcut;

/* Marked places that share no cell and no symbol with the others. */
typedef struct {
    enum {
        PART_PATH,   /* `size` places, of which each excludes the next */
        PART_CYCLE,  /* likewise, and the last excludes the first */
        PART_LINKS,  /* `size` symbols in a row, of which two neighbours are side by side in either order */
        PART_NESTED, /* `size` cells with nested sets; the details are the sizes of those, rising */
        /* `size` cells. A symbol has one of `width` bits from its first cell to its last. Each cell has two
         * details: the bits of its symbols, and of those whose last cell it is. */
        PART_TANGLE,
        PART_KINDS
    } kind;
    size_t size, first_detail, width;
} board_part;

typedef enum {
    INSERTED_INVERSIONS,
    INSERTED_DESCENTS, /* or ascents */
    INSERTED_PEAKS,    /* or valleys */
    INSERTED_TURNS,    /* peaks and valleys */
    INSERTED_RECORDS,  /* after the first */
    INSERTED_TWO_RECORDS,
    INSERTED_KINDS
} inserted_total;

/* Its value is base + unit * digit, for a digit below `digits`. The tally has the first total's digit as its
 * lowest. */
typedef struct {
    const lowered *node;
    const int64_t *loops;
    int64_t base, unit, digits;
} tallied_total;

/* Starts as {0}. */
typedef struct {
    permutation_shortcut shortcut;
    size_t cells, symbols; /* without those that a rule pins to each other */
    size_t total_count;
    tallied_total totals[MOST_TOTALS];
    segment_list wanted; /* the tallies that the rules accept, rising */

    word_list choices;
    size_t lone_places;
    LIST(board_part) parts;
    word_list details;
    inserted_total inserted;
    /* For each cell, and each order of the `window` cells that end there, what the tally gains. An order is
     * numbered by window_pattern; or for signs, by a bit for each rise, the last being the lowest. */
    size_t window;
    LIST(int32_t) gains;
} permutation_form;

/* Counts from 0 to width! - 1. Its lowest digit, in base `width`, is how many are below the last. */
static inline size_t window_pattern(const uint32_t *ranks, size_t width) {
    size_t pattern = 0;
    for (size_t k = 0; k < width; k++) {
        pattern *= k + 1;
        for (size_t earlier = 0; earlier < k; earlier++)
            pattern += ranks[earlier] < ranks[k];
    }
    return pattern;
}

/* Its inverse. */
static inline void window_ranks(size_t pattern, size_t width, uint32_t *ranks) {
    for (size_t k = width; k > 0; pattern /= k--) {
        ranks[k - 1] = (uint32_t)(pattern % k);
    }
    for (size_t k = 0; k < width; k++)
        for (size_t earlier = 0; earlier < k; earlier++)
            ranks[earlier] += ranks[earlier] >= ranks[k];
}

static inline size_t window_patterns(size_t width) {
    return width > 1 ? width * window_patterns(width - 1) : 1;
}

static inline int64_t form_total_at(const permutation_form *form, size_t total, int64_t tally) {
    const tallied_total *own = &form->totals[total];
    return own->base + own->unit * (total ? tally / form->totals[0].digits : tally % own->digits);
}

/* One past the greatest tally that is wanted. */
static inline size_t form_tally_end(const permutation_form *form) {
    return form->wanted.count ? (size_t)form->wanted.at[form->wanted.count - 1].last + 1 : 0;
}

static inline void form_free(ways_context *ctx, permutation_form *form) {
    LIST_FREE(ctx, &form->wanted, &form->choices, &form->parts, &form->details, &form->gains);
}
