/* What a `paths` problem says about each cell: whether it is blocked, a start or an end, and where its moves
 * lead. Chains, outcomes and explanations all read the moves from here.
 *
 * A move's place is evaluated only on unblocked cells, and its offsets only inside its place. */
#pragma once

#include "lower/lowered.h"

/* To visit more would take days. */
#define PATHS_MOST_CELLS 1e15

/* A blocked cell may also be marked as a start or an end, though no path lies on it. */
enum { MARK_BLOCKED = 1, MARK_START = 2, MARK_END = 4 };

/* A move with its offsets worked out. It goes forwards. */
typedef struct {
    int64_t down, right;
    bool slides;
    const move *origin;
} path_step;

typedef LIST(path_step) step_list;

typedef struct {
    ways_context *ctx;
    const problem *question; /* outlives the view */
    step_list fixed;         /* the moves whose offsets mention neither i nor j, sorted; some may repeat */
    LIST(const move *) varying;
    bool slides; /* some move does */
} paths_view;

/* Whether the routes are those of a map, with no rule and no `steps`, whose moves are blind to their own
 * offsets and go forwards if they are fixed. Others need a network. */
bool paths_are_plain(ways_context *ctx, const problem *question);

/* Whether a move whose offsets vary goes backwards, on a map that is small enough to hold. */
bool paths_stray_backwards(ways_context *ctx, const problem *question);

/* Fails if the routes are not plain or have a weight or a goal, or if a fixed move is parallel to a fixed
 * slide. Close it even then. */
bool paths_view_open(ways_context *ctx, const problem *question, paths_view *view);
void paths_view_close(paths_view *view);

static inline bool paths_on_map(const problem *question, cell at) {
    return at.row >= 1 && at.row <= question->rows && at.column >= 1 && at.column <= question->columns;
}

static inline bool cell_before(cell a, cell b) {
    return a.row != b.row ? a.row < b.row : a.column < b.column;
}

static inline bool cell_equal(cell a, cell b) {
    return a.row == b.row && a.column == b.column;
}

static inline bool step_equal(const path_step *a, const path_step *b) {
    return a->down == b->down && a->right == b->right;
}

static inline bool step_is_still(const path_step *step) {
    return !step->down && !step->right;
}

/* Reading order, for qsort. */
int paths_compare_steps(const void *left, const void *right);

/* What the move's offsets mention. */
static inline unsigned move_uses(const move *origin) {
    return move_form_uses(origin->form);
}

static inline const place_list *paths_places(const problem *question, unsigned mark) {
    const model *parsed = question->model;
    return mark == MARK_BLOCKED ? &parsed->blocked : mark == MARK_START ? &parsed->starts : &parsed->ends;
}

/* The cell that has the mark when no place is given. For MARK_BLOCKED it is off the map. */
static inline cell paths_default_cell(const problem *question, unsigned mark) {
    return mark == MARK_END ? (cell){question->rows, question->columns}
                            : (cell){mark == MARK_START, mark == MARK_START};
}

/* Takes one step from a cell of the map. False, with the cell unchanged, if that would leave the map. */
static inline bool paths_advance(const problem *question, cell *at, const path_step *step) {
    if (step->down > question->rows - at->row || step->down < 1 - at->row ||
        step->right > question->columns - at->column || step->right < 1 - at->column)
        return false;
    *at = (cell){at->row + step->down, at->column + step->right};
    return true;
}

/* False if it faults, which is not recorded. */
bool paths_try_integer(const paths_view *view, const expr *node, scope at, int64_t *number);

/* Whether the cell is in the place. On a blocked cell, a place that faults does not hold. */
bool paths_in_place(const paths_view *view, const place *where, scope at, bool blocked, bool *inside);

bool paths_marks(const paths_view *view, cell at, unsigned *marks);

/* Sets `steps` to the moves allowed from an unblocked cell, each once and in reading order, whether or not
 * they stay on the map. No two lead to the same cell. Fails if one goes backwards or is parallel to a slide.
 */
bool paths_steps(const paths_view *view, cell from, step_list *steps);

/* Works out a varying move, with the same checks against the fixed ones. (0, 0) is left for the caller. */
bool paths_resolve(const paths_view *view, const move *origin, cell from, path_step *step);

/* Sorts the steps, drops those that repeat, and fails if one is parallel to a slide among them. */
bool paths_tidy_steps(const paths_view *view, step_list *steps);

/* Warns if the marks of all the cells together lack a start or an end. */
void paths_warn_of_marks(const paths_view *view, unsigned seen);
