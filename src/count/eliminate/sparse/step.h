/* What one step of a sparse course does to a state. */
#pragma once

#include "count/eliminate/pass/pass.h"
#include "count/eliminate/sparse/course.h"

/* Starts with its pass and its course, and is otherwise zero. */
typedef struct {
    const table_pass *pass;
    const sparse_course *course;
    uint32_t variable, size;
    uint32_t *values;                   /* of the variables that it reads */
    word_list held;                     /* those of them that were done before it */
    word_list general;                  /* the due factors that are looked up for each state */
    uint64_t *ruled;                    /* for each value of its variable: what that rules out by itself */
    uint64_t kept[MOST_STATE_WORDS];    /* the slots that stay */
    uint64_t lacking[MOST_STATE_WORDS]; /* the values that those never had */
} sparse_step;

bool sparse_step_prepare(sparse_step *self, uint32_t step);
void sparse_step_free(sparse_step *self);

/* Call it once for a state, before the next. */
void sparse_step_enter(sparse_step *self, const uint64_t *state);

/* Gives the variable this value, and sets `target`. Returns what the weight is multiplied by, which may lie
 * in `room`; or NULL if no outcome is left. The room holds a number, or zeros. */
const void *sparse_step_follow(sparse_step *self, const uint64_t *state, uint32_t row, uint64_t *target,
                               any_number *room);

/* Makes it the first of its renamings, if the course is nameless. */
void sparse_state_sort(const sparse_course *course, uint64_t *state);
