#include "count/routes/map/view.h"

#include "base/modular.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_SEARCHED_CELLS = 1 << 24 };

int paths_compare_steps(const void *left, const void *right) {
    const path_step *a = left, *b = right;
    if (a->down != b->down)
        return a->down < b->down ? -1 : 1;
    if (a->right != b->right)
        return a->right < b->right ? -1 : 1;
    return (a->origin > b->origin) - (a->origin < b->origin);
}

static span span_of(const path_step *step) {
    return step->origin->form->statement->where;
}

static bool goes_forwards(const path_step *step) {
    return step->down > 0 || (step->down == 0 && step->right >= 0);
}

static bool check_forwards(ways_context *ctx, const path_step *step, cell from) {
    if (goes_forwards(step))
        return true;
    text start = {.ctx = ctx};
    if (from.row)
        text_format(&start, " from (%" PRId64 ", %" PRId64 ")", from.row, from.column);
    message_fail(ctx, WAYS_LIMIT, span_of(step),
                 "the %s (%" PRId64 ", %" PRId64 ")%s goes backwards\n"
                 "a formula, an explanation, a program or a vast or streamed map needs moves that go down, "
                 "or else right",
                 step->slides ? "slide" : "move", step->down, step->right, text_string(&start));
    text_free(&start);
    return false;
}

/* A slide could reach a cell that a parallel move reaches too, and running sums would count it twice. */
static bool check_not_parallel(ways_context *ctx, const path_step *step, const path_step *others,
                               size_t count) {
    for (const path_step *other = others; count--; other++) {
        if (other->origin == step->origin || !(step->slides || other->slides) ||
            (int128)step->down * other->right != (int128)step->right * other->down)
            continue;
        const path_step *slide = step->slides ? step : other, *rest = step->slides ? other : step;
        return fail_at(ctx, WAYS_INVALID, span_of(slide),
                       "the slide (%" PRId64 ", %" PRId64 ") is parallel to the %s (%" PRId64 ", %" PRId64
                       ") on line %" PRId64 "\nkeep one of them, or write the slide as moves with `for`",
                       slide->down, slide->right, rest->slides ? "slide" : "move", rest->down, rest->right,
                       span_line(span_of(rest)));
    }
    return true;
}

static bool sort_and_check(ways_context *ctx, step_list *steps) {
    if (steps->count < 2)
        return true;
    qsort(steps->at, steps->count, sizeof *steps->at, paths_compare_steps);
    for (size_t k = 0; k < steps->count; k++)
        if (steps->at[k].slides && !check_not_parallel(ctx, &steps->at[k], steps->at, steps->count))
            return false;
    return true;
}

static void drop_repeats(step_list *steps) {
    size_t kept = 0;
    for (size_t k = 0; k < steps->count; k++)
        if (!kept || !step_equal(&steps->at[kept - 1], &steps->at[k]))
            steps->at[kept++] = steps->at[k];
    steps->count = kept;
}

bool paths_tidy_steps(const paths_view *view, step_list *steps) {
    if (!sort_and_check(view->ctx, steps))
        return false;
    drop_repeats(steps);
    return true;
}

static bool evaluate_offsets(const paths_view *view, const move *origin, cell from, path_step *step) {
    scope at = {.loops = origin->loops, .row = from.row, .column = from.column};
    *step = (path_step){.slides = origin->form->slides, .origin = origin};
    return problem_integer(view->ctx, view->question, origin->form->down, at, &step->down) &&
           problem_integer(view->ctx, view->question, origin->form->right, at, &step->right) &&
           check_forwards(view->ctx, step, from);
}

bool paths_resolve(const paths_view *view, const move *origin, cell from, path_step *step) {
    return evaluate_offsets(view, origin, from, step) &&
           (!view->slides || step_is_still(step) ||
            check_not_parallel(view->ctx, step, view->fixed.at, view->fixed.count));
}

static bool add_move(paths_view *view, const move *origin) {
    view->slides |= origin->form->slides;
    if (move_uses(origin) & (USES_ROW | USES_COLUMN))
        return LIST_PUSH(view->ctx, &view->varying, origin);
    path_step step;
    return evaluate_offsets(view, origin, (cell){0, 0}, &step) &&
           (step_is_still(&step) || LIST_PUSH(view->ctx, &view->fixed, step));
}

/* One that faults does not. */
static bool goes_backwards(const paths_view *view, const move *origin, cell from) {
    scope at = {.loops = origin->loops, .row = from.row, .column = from.column};
    path_step step;
    return paths_try_integer(view, origin->form->down, at, &step.down) &&
           paths_try_integer(view, origin->form->right, at, &step.right) && !goes_forwards(&step);
}

/* What keeps the model's routes from being plain, whatever its moves' offsets are; or nowhere. */
static span beyond_plain(const model *parsed) {
    span found = parsed->on_graph      ? parsed->shape
                 : parsed->rules.count ? parsed->rules.at[0].statement->where
                 : parsed->steps[0]    ? expr_span(parsed->steps[0])
                                       : (span){0};
    for (size_t k = 0; !found.source && k < parsed->moves.count; k++)
        if (move_form_sees_step(&parsed->moves.at[k]))
            found = parsed->moves.at[k].from.where;
    return found;
}

bool paths_are_plain(ways_context *ctx, const problem *question) {
    const paths_view view = {.ctx = ctx, .question = question};
    bool plain = !beyond_plain(question->model).source;
    for (size_t k = 0; plain && k < question->moves.count; k++)
        plain = move_uses(&question->moves.at[k]) & BOTH_AXES ||
                !goes_backwards(&view, &question->moves.at[k], (cell){0, 0});
    return plain;
}

bool paths_view_open(ways_context *ctx, const problem *question, paths_view *view) {
    const model *parsed = question->model;
    *view = (paths_view){.ctx = ctx, .question = question};
    span obstacle = parsed->weights.count         ? expr_span(parsed->weights.at[0].condition)
                    : goal_is_best(&parsed->goal) ? parsed->goal.where
                                                  : beyond_plain(parsed);
    if (obstacle.source)
        return fail_at(ctx, WAYS_LIMIT, obstacle,
                       "this is in the way: a formula, an explanation or a program is only for counting the "
                       "routes of a map "
                       "with no rules\n`ways count` and `ways solve` give the answer");
    for (size_t k = 0; k < question->moves.count; k++)
        if (!add_move(view, &question->moves.at[k]))
            return false;
    return sort_and_check(ctx, &view->fixed);
}

void paths_view_close(paths_view *view) {
    LIST_FREE(view->ctx, &view->fixed, &view->varying);
}

bool paths_try_integer(const paths_view *view, const expr *node, scope at, int64_t *number) {
    return problem_try_integer(view->ctx, view->question, node, at, number);
}

static bool map_covers(const problem *question, scope at) {
    const array *map = question->bindings[question->model->map].array;
    return !map || (at.row <= map->rows && at.column <= map->columns);
}

/* A fault is no error on a blocked cell: the cell is then not in the place. */
static bool blocked_in_place(const paths_view *view, const place *where, scope at, bool *inside) {
    int64_t row, column, truth;
    if (where->kind == PLACE_WHERE)
        *inside = paths_try_integer(view, where->condition, at, &truth) && truth;
    else if (where->kind == PLACE_AT)
        *inside = paths_try_integer(view, where->row, at, &row) &&
                  paths_try_integer(view, where->column, at, &column) && row == at.row && column == at.column;
    else if (where->kind == PLACE_ON && !map_covers(view->question, at))
        *inside = false;
    else
        return problem_in_place(view->ctx, view->question, where, at, inside);
    return context_ok(view->ctx);
}

bool paths_stray_backwards(ways_context *ctx, const problem *question) {
    const paths_view view = {.ctx = ctx, .question = question};
    const bool held = question->model->map == SIZE_MAX || question->bindings[question->model->map].array;
    int64_t cells = held && (double)question->rows * (double)question->columns <= MOST_SEARCHED_CELLS
                        ? question->rows * question->columns
                        : 0;
    for (const move *origin = question->moves.at; origin < LIST_END(&question->moves); origin++)
        for (int64_t k = 0; move_uses(origin) & BOTH_AXES && k < cells; k++) {
            cell from = {k / question->columns + 1, k % question->columns + 1};
            bool inside;
            if (goes_backwards(&view, origin, from) &&
                blocked_in_place(&view, &origin->form->from,
                                 (scope){origin->loops, from.row, from.column, {0}}, &inside) &&
                inside)
                return true;
        }
    return false;
}

inline bool paths_in_place(const paths_view *view, const place *where, scope at, bool blocked, bool *inside) {
    return blocked ? blocked_in_place(view, where, at, inside)
                   : problem_in_place(view->ctx, view->question, where, at, inside);
}

/* Every line is evaluated, so that a fault does not depend on their order. */
static inline bool add_mark(const paths_view *view, unsigned mark, cell at, unsigned *marks) {
    const place_list *places = paths_places(view->question, mark);
    bool blocked = *marks & MARK_BLOCKED, inside;
    if (!places->count && cell_equal(at, paths_default_cell(view->question, mark)))
        *marks |= mark;
    for (size_t k = 0; k < places->count; k++) {
        if (!paths_in_place(view, &places->at[k], (scope){.row = at.row, .column = at.column}, blocked,
                            &inside))
            return false;
        *marks |= inside ? mark : 0;
    }
    return true;
}

bool paths_marks(const paths_view *view, cell at, unsigned *marks) {
    *marks = 0;
    return add_mark(view, MARK_BLOCKED, at, marks) && add_mark(view, MARK_START, at, marks) &&
           add_mark(view, MARK_END, at, marks);
}

static inline bool is_allowed(const paths_view *view, const move *origin, cell from, bool *allowed) {
    *allowed = origin->form->from.kind == PLACE_ANYWHERE;
    return *allowed || paths_in_place(view, &origin->form->from,
                                      (scope){.loops = origin->loops, .row = from.row, .column = from.column},
                                      false, allowed);
}

bool paths_steps(const paths_view *view, cell from, step_list *steps) {
    if (!LIST_RESERVE(view->ctx, steps, view->fixed.count + view->varying.count))
        return false;
    steps->count = 0;
    bool allowed;
    for (size_t k = 0; k < view->fixed.count; k++) {
        if (!is_allowed(view, view->fixed.at[k].origin, from, &allowed))
            return false;
        if (allowed)
            steps->at[steps->count++] = view->fixed.at[k];
    }
    size_t fixed = steps->count;
    for (size_t k = 0; k < view->varying.count; k++) {
        path_step *step = &steps->at[steps->count];
        if (!is_allowed(view, view->varying.at[k], from, &allowed) ||
            (allowed && !paths_resolve(view, view->varying.at[k], from, step)))
            return false;
        steps->count += allowed && !step_is_still(step);
    }
    if (steps->count > fixed)
        return paths_tidy_steps(view, steps);
    drop_repeats(steps);
    return true;
}

static void warn_of_missing(const paths_view *view, unsigned mark, const char *noun) {
    const place_list *places = paths_places(view->question, mark);
    warn_at(view->ctx, places->count ? places->at[0].where : view->question->model->shape,
            "no cell is %s, so there is no path\n"
            "check this place against the map; rows and columns count from 1",
            noun);
}

void paths_warn_of_marks(const paths_view *view, unsigned seen) {
    if (!(seen & MARK_START))
        warn_of_missing(view, MARK_START, "a start");
    if (!(seen & MARK_END))
        warn_of_missing(view, MARK_END, "an end");
}
