/* What the outcomes of one problem look like: their size, their blocked cells and the names of their symbols.
 * It writes and reads their text form. */
#pragma once

#include "base/table/memo.h"
#include "outcome/outcome.h"

typedef struct outcome_form {
    ways_context *ctx;
    const problem *question;
    family family;
    /* The rest is not set for paths. A sequence is written and drawn as one row. */
    size_t rows, columns, cells;
    bool *blocked; /* row by row; NULL if the model blocks nothing */
    text names;    /* one after another; that of unnamed tiles is empty */
    size_t *name_starts;
    bool run_together; /* every name is one character */
    memo_table joins;  /* for routes and edges of a graph, by two vertices: see form_edge_between */
} outcome_form;

typedef struct {
    const char *at;
    size_t size;
} spelling;

/* Refuses outcomes that are too large to hold. Close it also after a failure. */
bool form_open(ways_context *ctx, const problem *question, outcome_form *form);
void form_close(outcome_form *form);

/* Gives the outcome's lists their length, and leaves the contents to the caller. */
bool form_make_room(const outcome_form *form, outcome *item);

bool form_write(const outcome_form *form, const outcome *item, text *out);

/* The text of the empty set of edges; and of one edge on a board. */
#define NO_EDGES "none"
void form_write_link(const cell ends[2], text *out);

static inline bool form_chooses(const outcome_form *form) {
    return form->question->model->choice.kind != CHOOSE_NOTHING;
}

/* The edge that leads from the one vertex to the other; 0 if none does, and NO_ID if several do. */
uint32_t form_edge_between(const outcome_form *form, int64_t from, int64_t to);

/* `#` for NO_ID. */
static inline spelling form_name(const outcome_form *form, uint32_t symbol) {
    if (symbol == NO_ID)
        return (spelling){"#", 1};
    const size_t *start = form->name_starts + symbol;
    return (spelling){text_string(&form->names) + start[0], start[1] - start[0]};
}

/* Whether only the outcomes with the best value remain. */
static inline bool form_keeps_best(const outcome_form *form) {
    return goal_is_best(&form->question->model->goal);
}

static inline bool form_blocked(const outcome_form *form, size_t index) {
    return form->blocked && form->blocked[index];
}

/* The cell with this place in an outcome's lists. */
static inline cell form_cell(const outcome_form *form, size_t index) {
    return problem_cell_at(form->question, index);
}

static inline size_t form_index(const outcome_form *form, cell at) {
    return problem_cell_index(form->question, at);
}
