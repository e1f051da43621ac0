/* The plan of a sweep over the core's variables that keeps only the states it reaches, for networks whose
 * dense tables would be mostly zeros.
 *
 * A state says which values are ruled out for each variable that has a slot. It has a row of bits for each
 * value, and then perhaps a word for the tally. A factor that only allows or forbids is due at its last
 * variable but one, and rules out values of the last; so histories that leave the same freedom are one state.
 * Any other factor is due at its last variable. A variable that is done keeps its slot, with one value left,
 * only until its factors have been due. */
#pragma once

#include "count/eliminate/pass/schedule.h"

enum { MOST_STATE_WORDS = 64 };

typedef struct {
    uint32_t step;        /* at which it gets its value */
    uint32_t first, last; /* the steps at which it has its slot */
    uint32_t slot;
} swept_variable;

typedef struct {
    uint32_t step, leaf;
    uint32_t target; /* the axis that it rules values out of, or NO_ID */
} due_factor;

/* Starts as {0}. */
typedef struct {
    bool applies;
    word_list order;
    swept_variable *variables;
    LIST(due_factor) factors; /* by their steps */
    word_list due_ends;       /* where those of each step begin, and the last end */
    word_list widths;         /* the slots in use at each step */
    size_t width, rows, row_words, words;
    bool nameless; /* no factor tells the symbols apart, so the rows are kept sorted */
} sparse_course;

bool sparse_course_make(const schedule *plan, sparse_course *course);
void sparse_course_free(ways_context *ctx, sparse_course *course);
