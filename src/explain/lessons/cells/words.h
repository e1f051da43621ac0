/* The expressions of a scheme's listing. Cells and definitions keep the model's own words, as in `x[i-1]`;
 * any other part is `s` before a step, and `new_s` after it. */
#pragma once

#include "explain/lessons/cells/outline.h"

/* When an expression is worked out. The place that closes a ring waits for the finish. */
typedef enum { AT_THE_START, BEFORE_A_STEP, IN_A_STEP, AT_THE_FINISH } moment;

/* A part of a site. In a step, i and j are the cell being filled. */
const char *words_of(const outline *self, const scheme_site *site, const lowered *node, moment when);

/* The condition for a step to work the site out, or "". */
const char *words_of_guard(const outline *self, const scheme_site *site);

/* The sum of terms of a site; "" if there is none. */
const char *words_of_terms(const outline *self, const scheme_site *site, const term_list *terms, moment when);

/* What the shares gain in a step, or round the ring at the finish; "" if nothing. */
const char *words_of_shares(const outline *self, const share_list *shares, moment when);

/* The cell being filled. */
static inline const char *words_of_cell(const outline *self) {
    return self->is_board ? "x[i, j]" : "x[i]";
}

/* The subscripts of a state; after a step if it is IN_A_STEP. */
phrase_list words_of_state(const outline *self, moment when);

/* The part's value after a step, unless it is the cells of a sequence. */
const char *words_of_update(const outline *self, const named_part *named);

/* What a part is, for the reader. */
const char *words_of_meaning(const outline *self, const named_part *named);

/* What a part is called in a sentence: `s`, or `x[i-1..i]`. */
const char *words_of_label(const outline *self, const named_part *named);

/* What a total is compared with. */
const char *words_of_bound(const outline *self, const scheme_test *bound);

/* The length of a side, the number of cells, and how many cells a board's state holds. */
const char *words_of_side(const outline *self, board_axis along, binding_power wanted);
const char *words_of_cell_count(const outline *self);
const char *words_of_reach(const outline *self);
