#include "outcome/route/check.h"

#include "base/modular.h"
#include "lang/evaluate/evaluate.h"

#include <inttypes.h>
#include <stdio.h>

enum { CELLS_PER_POLL = 1 << 12 };

typedef struct {
    char text[96];
} cell_name;

static cell_name name_of(const paths_view *view, cell at) {
    cell_name name;
    text written = {.ctx = view->ctx};
    if (view->question->model->on_graph)
        problem_write_vertex(view->question, at.row, &written);
    else
        text_format(&written, "(%" PRId64 ",%" PRId64 ")", at.row, at.column);
    snprintf(name.text, sizeof name.text, "%s", text_string(&written));
    text_free(&written);
    return name;
}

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
                       "the path visits %s, which is off the %" PRId64 " by %" PRId64
                       " map\ncells are written (row,column), and count from 1",
                       name_of(view, at).text, question->rows, question->columns);
    if (!paths_marks(view, at, marks))
        return false;
    return !(*marks & MARK_BLOCKED) ||
           fail_at(view->ctx, WAYS_REJECTED, blocker_of(view, at), "the path lands on %s, which is blocked",
                   name_of(view, at).text);
}

static bool reject_terminal(const paths_view *view, unsigned mark, cell at) {
    const place_list *places = paths_places(view->question, mark);
    const char *verb = mark == MARK_START ? "begins" : "finishes",
               *noun = mark == MARK_START ? "start" : "end";
    if (places->count)
        return fail_at(view->ctx, WAYS_REJECTED, places->at[0].where, "the path %s at %s, which is no %s",
                       verb, name_of(view, at).text, noun);
    cell usual = paths_default_cell(view->question, mark);
    return fail_at(view->ctx, WAYS_REJECTED, view->question->model->shape,
                   "the path %s at %s, which is no %s\nwithout `%s`, the only one is %s", verb,
                   name_of(view, at).text, noun, noun, name_of(view, usual).text);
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
                           "the slide from %s to %s is stopped by %s, which is blocked",
                           name_of(view, from).text, name_of(view, to).text, name_of(view, at).text);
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
                       "the path goes from %s to %s, but this is not allowed from %s",
                       name_of(view, from).text, name_of(view, to).text, name_of(view, from).text);
    return fail_at(view->ctx, WAYS_REJECTED,
                   question->moves.count ? question->moves.at[0].form->statement->where
                                         : question->model->shape,
                   "no move leads from %s to %s\nlist every cell that the path lands on, in order",
                   name_of(view, from).text, name_of(view, to).text);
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

/* Whether the move is allowed to lead from the one cell to the other, which is free. */
static bool move_joins(const paths_view *view, const move *origin, cell from, cell to, bool *joins) {
    const move_form *form = origin->form;
    scope at = {origin->loops, from.row, from.column, {to.row - from.row, to.column - from.column}};
    path_step step;
    bool asks_last = move_form_asks_last(form), blocked = false;
    *joins = asks_last;
    if (!asks_last && !paths_in_place(view, &form->from, at, false, joins))
        return false;
    if (!*joins || !problem_integer(view->ctx, view->question, form->down, at, &step.down) ||
        !problem_integer(view->ctx, view->question, form->right, at, &step.right))
        return context_ok(view->ctx);
    *joins = false;
    for (bool more = !step_is_still(&step); more && paths_advance(view->question, &from, &step);
         more = form->slides && !*joins && !blocked) {
        *joins = cell_equal(from, to);
        if (form->slides && !problem_blocked(view->ctx, view->question, from, &blocked))
            return false;
    }
    return !*joins || !asks_last || paths_in_place(view, &form->from, at, false, joins);
}

static bool edge_joins(const problem *question, int64_t edge, int64_t from, int64_t to) {
    const array *table = problem_edges(question);
    if (edge < 1 || edge > table->rows)
        return false;
    const int64_t *ends = table->integers + array_row_start(table, edge);
    size_t form = 0;
    while (question->last_edges.at[form] < edge)
        form++;
    return (ends[0] == from && ends[1] == to) ||
           (question->model->edges.at[form].both_ways && ends[0] == to && ends[1] == from);
}

static bool check_any_move(const paths_view *view, const outcome *item, size_t index) {
    const problem *question = view->question;
    cell from = item->path.at[index], to = item->path.at[index + 1];
    bool on_graph = question->model->on_graph,
         joins = on_graph && edge_joins(question, item->edges.at[index], from.row, to.row);
    for (size_t k = 0; !joins && k < question->moves.count; k++)
        if (!move_joins(view, &question->moves.at[k], from, to, &joins))
            return false;
    if (!joins && on_graph && item->edges.at[index])
        return fail_at(view->ctx, WAYS_REJECTED, question->model->shape,
                       "edge %" PRIu32 " does not lead from %s to %s", item->edges.at[index],
                       name_of(view, from).text, name_of(view, to).text);
    return joins || fail_at(view->ctx, WAYS_REJECTED,
                            question->moves.count ? question->moves.at[0].form->statement->where
                                                  : question->model->shape,
                            "no %s leads from %s to %s\nlist every %s that the path lands on, in order",
                            on_graph ? "edge" : "move", name_of(view, from).text, name_of(view, to).text,
                            on_graph ? "vertex" : "cell");
}

static bool check_steps(const paths_view *view, size_t moves) {
    const problem *question = view->question;
    const int64_t *bounds = question->steps;
    bool few = (int64_t)moves < bounds[0];
    return !question->model->steps[0] || (!few && (int64_t)moves <= bounds[1]) ||
           fail_at(view->ctx, WAYS_REJECTED, expr_span(question->model->steps[!few]),
                   "the path makes %zu move%s, and needs at %s %" PRId64, moves, moves == 1 ? "" : "s",
                   few ? "least" : "most", bounds[!few]);
}

static bool reject_rule(const paths_view *view, const verdict *result) {
    unsigned uses = lowered_of(result->tested->form->condition)->uses;
    cell own = {result->at.row, result->at.column}, other = {result->at.step[0], 1};
    if (!(uses & USES_STEP))
        return fail_at(view->ctx, WAYS_REJECTED, result->broken, "the path breaks this rule%s%s",
                       uses & BOTH_AXES ? " at " : "", uses & BOTH_AXES ? name_of(view, own).text : "");
    if (view->question->model->on_graph)
        SWAP(own, other);
    else
        other = (cell){own.row + result->at.step[0], own.column + result->at.step[1]};
    return fail_at(view->ctx, WAYS_REJECTED, result->broken,
                   "the path breaks this rule as it goes from %s to %s", name_of(view, own).text,
                   name_of(view, other).text);
}

bool check_any_route(const outcome_form *form, best_value *best, const outcome *item) {
    const problem *question = form->question;
    const paths_view view = {.ctx = form->ctx, .question = question};
    const route_path route = {item->path.at, item->edges.at, item->path.count};
    unsigned marks = 0;
    bool sound = check_cell(&view, route.cells[0], &marks) &&
                 ((marks & MARK_START) || reject_terminal(&view, MARK_START, route.cells[0]));
    for (size_t k = 1; sound && k < route.count; k++)
        sound = check_cell(&view, route.cells[k], &marks) && check_any_move(&view, item, k - 1);
    verdict result = {0};
    mpq_t own;
    mpq_init(own);
    sound = sound && ((marks & MARK_END) || reject_terminal(&view, MARK_END, route.cells[route.count - 1])) &&
            check_steps(&view, route.count - 1) && evaluate_route(form->ctx, question, &route, &result) &&
            (result.accepted || reject_rule(&view, &result)) &&
            (!form_keeps_best(form) ||
             (evaluate_route_value(form->ctx, question, &route, question->model->goal.expression, own) &&
              best_check(form, best, own)));
    mpq_clear(own);
    LIST_FREE(form->ctx, &result.cells);
    return sound;
}
