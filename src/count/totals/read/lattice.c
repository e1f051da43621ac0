/* Routes from one cell to another by two moves that never go up or left, and perhaps by their sum. They stay
 * between their ends, so the edges of the map play no part. */
#include "count/totals/read/shape.h"

#include "base/modular.h"
#include "count/routes/map/view.h"

#include <stdlib.h>

enum { LONGEST_MOVE = 1 << 20, MOST_MOVES = 3 };
static const int64_t LONGEST_SIDE = (int64_t)1 << 60;

typedef struct {
    totals_form *form;
    cell start, end, moves[MOST_MOVES];
    cell goal; /* the end as a point */
} route_reading;

static int compare_moves(const void *left, const void *right) {
    const cell *a = left, *b = right;
    int64_t turn = a->column * b->row - a->row * b->column;
    return (turn > 0) - (turn < 0);
}

/* Leaves the steepest first, and the flattest second. */
static bool read_moves(route_reading *self) {
    const condition_set *set = &self->form->conditions;
    size_t count = set->question->moves.count;
    cell *moves = self->moves;
    for (size_t k = 0; k < count; k++) {
        const move *stated = &set->question->moves.at[k];
        scope at = {.loops = stated->loops};
        if (stated->form->slides || stated->form->from.kind != PLACE_ANYWHERE ||
            move_form_uses(stated->form) & ~(unsigned)USES_LOOP ||
            !condition_integer(set, lowered_of(stated->form->down), at, &moves[k].row) ||
            !condition_integer(set, lowered_of(stated->form->right), at, &moves[k].column) ||
            MIN(moves[k].row, moves[k].column) < 0 || MAX(moves[k].row, moves[k].column) > LONGEST_MOVE ||
            !(moves[k].row + moves[k].column))
            return false;
    }
    qsort(moves, count, sizeof *moves, compare_moves);
    SWAP(moves[1], moves[count - 1]);
    self->form->routes.diagonal = count == MOST_MOVES;
    return compare_moves(&moves[0], &moves[1]) &&
           (count < MOST_MOVES || (moves[2].row == moves[0].row + moves[1].row &&
                                   moves[2].column == moves[0].column + moves[1].column));
}

static bool read_end(const condition_set *set, const place_list *places, cell *at) {
    return !places->count ||
           (places->count == 1 && places->at->kind == PLACE_AT &&
            !((lowered_of(places->at->row)->uses | lowered_of(places->at->column)->uses) & BOTH_AXES) &&
            condition_integer(set, lowered_of(places->at->row), (scope){0}, &at->row) &&
            condition_integer(set, lowered_of(places->at->column), (scope){0}, &at->column) &&
            paths_on_map(set->question, *at));
}

/* False if no route from the start leads there. */
static bool point_of(const route_reading *self, cell at, cell *point) {
    cell a = self->moves[0], b = self->moves[1];
    int128 down = at.row - self->start.row, right = at.column - self->start.column,
           area = a.row * b.column - a.column * b.row;
    int128 first = down * b.column - right * b.row, second = right * a.row - down * a.column;
    *point = (cell){(int64_t)(first / area), (int64_t)(second / area)};
    return first >= 0 && second >= 0 && first % area == 0 && second % area == 0;
}

static bool add_obstacle(route_reading *self, cell at) {
    const condition_set *set = &self->form->conditions;
    cell point;
    return !paths_on_map(set->question, at) || !point_of(self, at, &point) || point.row > self->goal.row ||
           point.column > self->goal.column || LIST_PUSH(set->ctx, &self->form->routes.points, point);
}

static bool add_listed(route_reading *self, const lowered *test) {
    const array *pairs = self->form->conditions.question->bindings[test->set->array].array;
    bool ok = test->count == AXES && pairs && pairs->integers && pairs->columns == 2 && !pairs->word_starts;
    for (board_axis along = 0; ok && along < AXES; along++)
        ok = test->operands[along]->kind == LOWERED_INDEX && test->operands[along]->uses == axis_flag(along);
    for (int64_t k = 0; ok && k < pairs->rows; k++)
        ok = add_obstacle(self, (cell){pairs->integers[2 * k], pairs->integers[2 * k + 1]});
    return ok;
}

/* Cells that are blocked by their diagonal. A blocked start leaves walls that nothing lies between. */
static bool add_walls(route_reading *self, const lowered *test) {
    totals_form *form = self->form;
    condition_set *set = &form->conditions;
    const problem *question = set->question;
    condition open = {.first = (uint32_t)set->nodes.count};
    open.root =
        condition_truth(set, condition_compile(set, test, &(condition_scope){.index = INDEX_VARIABLE}), true);
    set->variables.at[VARIABLE_ROW] = set->variables.at[VARIABLE_COLUMN] = (moving){.slope = 1};
    if (compare_cells(&self->moves[0], &(cell){1, 0}) || compare_cells(&self->moves[1], &(cell){0, 1}) ||
        open.root == NO_ID || !condition_is_steady(set, open, question->columns) ||
        conditions_pieces(set, &open, 1, (double)question->rows + (double)question->columns) > 1 << 12)
        return false;
    int64_t origin = self->start.row - self->start.column;
    set->variables.at[VARIABLE_COLUMN].slope = 0;
    form->ranges.count = 0;
    if (!conditions_scan(set, &open, 1, (point_range){1 - question->columns, question->rows - 1},
                         &form->ranges))
        return false;
    point_range around = {origin + 1, origin - 1};
    for (size_t k = 0; k < form->ranges.count; k++)
        around = form->ranges.at[k].first <= origin && origin <= form->ranges.at[k].last ? form->ranges.at[k]
                                                                                         : around;
    form->routes.floor = MAX(form->routes.floor, around.first - origin);
    form->routes.ceiling = MIN(form->routes.ceiling, around.last - origin);
    return true;
}

static bool read_obstacles(route_reading *self) {
    const problem *question = self->form->conditions.question;
    bool ok = true;
    for (size_t k = 0; ok && k < question->blocked_cells.count; k++)
        ok = add_obstacle(self, question->blocked_cells.at[k]);
    for (size_t k = 0; ok && k < question->blocked_tests.count; k++) {
        const place *line = question->blocked_tests.at[k];
        const lowered *test = line->kind == PLACE_WHERE ? lowered_of(line->condition) : NULL;
        ok = test && (test->kind == LOWERED_MEMBER && test->set->array != SIZE_MAX ? add_listed
                                                                                   : add_walls)(self, test);
    }
    return ok;
}

bool shape_of_routes(totals_form *form) {
    const problem *question = form->conditions.question;
    const model *parsed = question->model;
    lattice *routes = &form->routes;
    route_reading self = {form, {1, 1}, .end = {question->rows, question->columns}};
    if (parsed->on_graph || parsed->rules.count || parsed->weights.count || parsed->goal.kind ||
        parsed->steps[0] || parsed->wrap_rows || parsed->wrap_columns || parsed->map != SIZE_MAX ||
        MIN(question->rows, question->columns) < 1 || MAX(question->rows, question->columns) > LONGEST_SIDE ||
        question->moves.count < 2 || question->moves.count > MOST_MOVES || !read_moves(&self) ||
        !read_end(&form->conditions, &parsed->starts, &self.start) ||
        !read_end(&form->conditions, &parsed->ends, &self.end))
        return false;
    if (!point_of(&self, self.end, &self.goal))
        self.goal = (cell){-1, -1};
    routes->floor = -self.goal.column;
    routes->ceiling = self.goal.row;
    if (!read_obstacles(&self))
        return false;
    cells_sort(&routes->points);
    form->kind = SHORTCUT_OBSTACLES;
    form->cells = MAX(self.goal.row + self.goal.column, 0);
    form->lines = (double)MAX(question->rows, question->columns);
    form->states = (double)MIN(question->rows, question->columns);
    return LIST_PUSH(form->conditions.ctx, &routes->points, self.goal);
}
