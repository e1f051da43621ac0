/* Terms that only compare cells with each other. */
#pragma once

#include "emit/shortcut/read/survey.h"

enum { MOST_RANKED = 4 };

/* Some reads, and how they compare. */
typedef struct {
    const lowered *reads[MOST_RANKED];
    int ranks[MOST_RANKED];
    bool neighbours_only; /* only the order of each read and the next is known */
    bool failed;          /* a term has asked more than this tells */
} ordering;

/* The term's value, or its truth if that is all that counts. It may still use i and the input. */
snippet order_value(const translation *here, const lowered_rule *term, ordering *known);

/* The same for two reads of which the first is less, equal or greater, as `sign` says. False unless it is a
 * constant. */
bool order_constant(const survey *of, const lowered_rule *term, const lowered *const reads[2], int sign,
                    int64_t *result);

/* Whether the claim says just that any two cells differ. */
bool pairs_all_differ(const survey *of, const claim *one);

/* Whether the total counts the pairs of cells that are out of order, or else those that are in order. */
bool pairs_count_inversions(const survey *of, const lowered *total);

/* Whether the term is all(...) of the comparisons that make x[i] beat each cell on one side of it. */
bool pairs_make_record(const survey *of, const lowered_rule *term);
