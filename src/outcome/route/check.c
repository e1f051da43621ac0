#include "outcome/route/check.h"

#include "base/modular.h"

#include <inttypes.h>

#define CELL_FORMAT "(%" PRId64 ",%" PRId64 ")"
#define CELL_TEXT(at) (at).row, (at).column

enum { CELLS_PER_POLL = 1 << 12 };

/* The place that blocks a blocked cell. */
static span blocker_of(const paths_view *view, cell at) {
    const place_list *places = paths_places(view->question, MARK_BLOCKED);
    bool inside = false;
    for (size_t k = 0; k < places->count; k++)
        if (paths_in_place(view, &places->at[k], (scope){.row = at.row, .column = at.column}, false,
                           &inside) &&
            inside)
            return places->at[k].where;
    return view->question->model->shape;
}

static bool check_cell(const paths_view *view, cell at, unsigned *marks) {
    const problem *question = view->question;
    if (!paths_on_map(question, at))
        return fail_at(view->ctx, WAYS_REJECTED, question->model->shape,
                       "the path visits " CELL_FORMAT ", which is off the %" PRId64 " by %" PRId64
                       " map\ncells are written (row,column), and count from 1",
                       CELL_TEXT(at), question->rows, question->columns);
    if (!paths_marks(view, at, marks))
        return false;
    return !(*marks & MARK_BLOCKED) ||
           fail_at(view->ctx, WAYS_REJECTED, blocker_of(view, at),
                   "the path lands on " CELL_FORMAT ", which is blocked", CELL_TEXT(at));
}

static bool reject_terminal(const paths_view *view, unsigned mark, cell at) {
    const place_list *places = paths_places(view->question, mark);
    const char *verb = mark == MARK_START ? "begins" : "finishes",
               *noun = mark == MARK_START ? "start" : "end";
    if (places->count)
        return fail_at(view->ctx, WAYS_REJECTED, places->at[0].where,
                       "the path %s at " CELL_FORMAT ", which is no %s", verb, CELL_TEXT(at), noun);
    cell usual = paths_default_cell(view->question, mark);
    return fail_at(view->ctx, WAYS_REJECTED, view->question->model->shape,
                   "the path %s at " CELL_FORMAT
                   ", which is no %s\nwithout `%s`, the only one is " CELL_FORMAT,
                   verb, CELL_TEXT(at), noun, noun, CELL_TEXT(usual));
}

static const path_step *step_between(const step_list *steps, cell from, cell to) {
    path_step whole = {.down = to.row - from.row, .right = to.column - from.column};
    for (size_t k = 0; k < steps->count && cell_before(from, to); k++) {
        const path_step *step = &steps->at[k];
        int64_t times = !step->slides ? 1 : step->down ? whole.down / step->down : whole.right / step->right;
        if (times * step->down == whole.down && (int128)times * step->right == whole.right)
            return step;
    }
    return NULL;
}

static bool check_slide(const paths_view *view, const path_step *step, cell from, cell to) {
    cell at = from;
    for (uint64_t passed = 1; view->question->model->blocked.count &&
                              paths_advance(view->question, &at, step) && cell_before(at, to);
         passed++) {
        bool blocked;
        if (!problem_blocked(view->ctx, view->question, at, &blocked) ||
            (passed % CELLS_PER_POLL == 0 && !context_poll(view->ctx, "checking the path", -1)))
            return false;
        if (blocked)
            return fail_at(view->ctx, WAYS_REJECTED, blocker_of(view, at),
                           "the slide from " CELL_FORMAT " to " CELL_FORMAT " is stopped by " CELL_FORMAT
                           ", which is blocked",
                           CELL_TEXT(from), CELL_TEXT(to), CELL_TEXT(at));
    }
    return true;
}

static bool check_move(const paths_view *view, cell from, cell to, step_list *steps) {
    const problem *question = view->question;
    if (!paths_steps(view, from, steps))
        return false;
    const path_step *step = step_between(steps, from, to);
    if (step)
        return !step->slides || check_slide(view, step, from, to);
    step = step_between(&view->fixed, from, to);
    if (step)
        return fail_at(view->ctx, WAYS_REJECTED, step->origin->form->statement->where,
                       "the path goes from " CELL_FORMAT " to " CELL_FORMAT
                       ", but this is not allowed from " CELL_FORMAT,
                       CELL_TEXT(from), CELL_TEXT(to), CELL_TEXT(from));
    return fail_at(view->ctx, WAYS_REJECTED,
                   question->moves.count ? question->moves.at[0].form->statement->where
                                         : question->model->shape,
                   "no move leads from " CELL_FORMAT " to " CELL_FORMAT
                   "\nlist every cell that the path lands on, in order",
                   CELL_TEXT(from), CELL_TEXT(to));
}

bool check_route(const paths_view *view, const cell_list *path) {
    step_list steps = {0};
    unsigned marks = 0;
    bool sound = check_cell(view, path->at[0], &marks) &&
                 ((marks & MARK_START) || reject_terminal(view, MARK_START, path->at[0]));
    for (size_t k = 1; sound && k < path->count; k++)
        sound =
            check_cell(view, path->at[k], &marks) && check_move(view, path->at[k - 1], path->at[k], &steps);
    LIST_FREE(view->ctx, &steps);
    return sound && ((marks & MARK_END) || reject_terminal(view, MARK_END, path->at[path->count - 1]));
}
