#include "lang/syntax/connect/links.h"

expr *make_integer(maker with, int64_t number) {
    return node_constant(with.p, value_of_integer(number), with.where);
}

static bool is_constant(const expr *node) {
    return node && node->kind == EXPR_VALUE;
}

/* Most leaps are constants, and what is known of them here need not be worked out at each cell. */
expr *make_operation(maker with, operation op, expr *left, expr *right) {
    value folded;
    if (is_constant(left) && is_constant(right) &&
        value_apply(op, left->constant, right->constant, &folded) == FAULT_NONE)
        return make_integer(with, folded.number);
    if ((op == OP_ADD || op == OP_SUBTRACT) && is_constant(right) && !right->constant.number)
        return left;
    return node_with_operation(node_new(with.p, EXPR_OPERATION, with.where, 2, (expr *[]){left, right}), op);
}

expr *make_negated(maker with, expr *node) {
    return make_operation(with, OP_SUBTRACT, make_integer(with, 0), node);
}

/* Of two conditions. */
static expr *join(maker with, expr_kind kind, expr *left, expr *right) {
    if (is_constant(left))
        return left->constant.number == (kind == EXPR_OR) ? left : right;
    if (is_constant(right) && right->constant.number == (kind == EXPR_AND))
        return left;
    return node_new(with.p, kind, with.where, 2, (expr *[]){left, right});
}

static expr *unless(maker with, expr *condition, expr *obstacle) {
    return join(with, EXPR_AND, make_operation(with, OP_EQUAL, obstacle, make_integer(with, 0)), condition);
}

static expr *is_within(maker with, expr *index, const expr *size) {
    return join(with, EXPR_AND, make_operation(with, OP_AT_LEAST, index, make_integer(with, 1)),
                make_operation(with, OP_AT_MOST, index, (expr *)size));
}

/* A function leaves out each term that names a missing cell, and this one has a single term. */
expr *make_optional(maker with, expr *node) {
    parser *p = with.p;
    statement *once = arena_new(p->ctx, &p->model->pool, 1, sizeof *once);
    expr *one = make_integer(with, 1);
    if (!once)
        return NULL;
    *once = (statement){.where = with.where, .first_slot = p->slots};
    if (!add_counter(p, once, (loop){"term", one, one}, with.where))
        return NULL;
    p->slots = once->first_slot;
    expr *sum = make_over(p, once, OVER_SUM, node, NULL, with.where);
    once->outer_slots = sum ? sum->slots : 0;
    return sum;
}

/* The cells are edges, so a vertex is named by a slice that is empty if it exists, and else missing. */
expr *name_vertex(parser *p, expr *vertex, span where) {
    maker with = {p, where};
    expr *zero = make_integer(with, 0), *one = make_integer(with, 1);
    expr *last = vertex ? make_negated(with, is_within(with, vertex, p->model->rows)) : NULL;
    expr *slice = node_new(p, EXPR_SLICE, with.where, 4, (expr *[]){zero, last, one, one});
    where.length = 0; /* so that no message tells its value */
    return node_new(p, EXPR_SUM, where, 1, &slice);
}

expr *make_naming(maker with, expr *const point[2], expr *node) {
    parser *p = with.p;
    if (point[0] && point[0]->is_vertex && p->model->on_graph)
        return node;
    expr *named = model_chooses_on_graph(p->model) ? name_vertex(p, point[0], with.where)
                                                   : node_new(p, EXPR_CELL, with.where, 2, point);
    return node_new(p, EXPR_AT, with.where, 2, (expr *[]){named, node});
}

static size_t leap_count(maker with) {
    return with.p->model->choice.leaps->count;
}

static expr *const *leap_of(maker with, size_t bit) {
    return with.p->model->choice.leaps->operands[bit]->operands;
}

static expr *bit_of(maker with, expr *held, size_t bit) {
    expr *shifted = make_operation(with, OP_DIVIDE, held, make_integer(with, (int64_t)1 << bit));
    return make_operation(with, OP_EQUAL, make_operation(with, OP_REMAINDER, shifted, make_integer(with, 2)),
                          make_integer(with, 1));
}

static expr *cell_at(maker with, expr *const point[2]) {
    return point[0] && point[1] ? make_cells(with.p, point, 2, with.where) : NULL;
}

/* Whether an edge comes to the point by this leap. */
static expr *edge_into(maker with, expr *const point[2], size_t bit) {
    expr *from[2];
    for (size_t axis = 0; axis < 2; axis++) {
        from[axis] = make_operation(with, OP_SUBTRACT, point[axis], leap_of(with, bit)[axis]);
        if (is_constant(from[axis]) && from[axis]->constant.number < 1) /* which nobody may write */
            from[axis] = make_arithmetic(with.p, OP_ADD, from[axis], make_integer(with, 0), with.where);
    }
    return make_optional(with, bit_of(with, cell_at(with, from), bit));
}

static expr *edges_from(maker with, expr *const point[2]) {
    expr *held = cell_at(with, point), *sum = bit_of(with, held, 0);
    for (size_t bit = 1; bit < leap_count(with); bit++)
        sum = make_operation(with, OP_ADD, sum, bit_of(with, held, bit));
    return sum;
}

expr *make_degree(maker with, expr *const point[2]) {
    if (with.p->model->on_graph) {
        with.p->model->reads_neighbours = true;
        expr *edges = node_new(with.p, EXPR_AROUND_CELL, with.where, 2, point);
        return make_naming(with, point, node_new(with.p, EXPR_SUM, with.where, 1, &edges));
    }
    expr *sum = edges_from(with, point);
    for (size_t bit = 0; bit < leap_count(with); bit++)
        sum = make_operation(with, OP_ADD, sum, edge_into(with, point, bit));
    return sum;
}

static void make_indices(maker with, expr *here[2]) {
    here[0] = node_new(with.p, EXPR_ROW, with.where, 0, NULL);
    here[1] = node_new(with.p, EXPR_COLUMN, with.where, 0, NULL);
}

expr *make_edge_count(maker with) {
    expr *here[2];
    make_indices(with, here);
    return node_new(with.p, EXPR_TOTAL, with.where, 1, (expr *[]){edges_from(with, here)});
}

static bool wraps(maker with, size_t axis) {
    return axis ? with.p->model->wrap_columns : with.p->model->wrap_rows;
}

static expr *size_of(maker with, size_t axis) {
    return (expr *)(axis ? with.p->model->columns : with.p->model->rows);
}

/* A long side is told apart before the remainder is taken, so that lines can be proved to repeat. */
static expr *goes_nowhere_along(maker with, expr *distance, size_t axis) {
    expr *zero = make_integer(with, 0), *stays = make_operation(with, OP_EQUAL, distance, zero);
    if (!wraps(with, axis))
        return stays;
    expr *length = node_with_operation(node_new(with.p, EXPR_OPERATION, with.where, 1, &distance), OP_ABS);
    expr *rest = make_operation(with, OP_REMAINDER, distance, size_of(with, axis));
    return join(with, EXPR_OR, stays,
                join(with, EXPR_AND, make_operation(with, OP_AT_MOST, size_of(with, axis), length),
                     make_operation(with, OP_EQUAL, rest, zero)));
}

/* Whether the sum or the difference of two leaps ends where it began. */
static expr *goes_nowhere(maker with, expr *const one[2], operation op, expr *const other[2]) {
    expr *down = goes_nowhere_along(with, make_operation(with, op, one[0], other[0]), 0);
    expr *right = goes_nowhere_along(with, make_operation(with, op, one[1], other[1]), 1);
    return is_constant(right) ? join(with, EXPR_AND, right, down) : join(with, EXPR_AND, down, right);
}

static expr *add_if(maker with, expr *sum, expr *condition, expr *term) {
    if (is_constant(condition))
        return condition->constant.number ? make_operation(with, OP_ADD, term, sum) : sum;
    term = node_new(with.p, EXPR_IF, with.where, 3, (expr *[]){condition, term, make_integer(with, 0)});
    return make_operation(with, OP_ADD, term, sum);
}

expr *make_link(maker with, expr *const point[2], expr *const direction[2]) {
    expr *sum = make_integer(with, 0), *held = cell_at(with, point);
    for (size_t bit = 0; bit < leap_count(with); bit++) {
        sum = add_if(with, sum, goes_nowhere(with, direction, OP_SUBTRACT, leap_of(with, bit)),
                     make_optional(with, bit_of(with, held, bit)));
        sum = add_if(with, sum, goes_nowhere(with, direction, OP_ADD, leap_of(with, bit)),
                     edge_into(with, point, bit));
    }
    /* No cell has the next bit, and a link that cannot exist is still one at each place. */
    return is_constant(sum) ? make_optional(with, bit_of(with, held, leap_count(with))) : sum;
}

static expr *lands_on_free_cell(maker with, expr *const target[2], size_t bit) {
    parser *p = with.p;
    expr *inside = make_integer(with, 1);
    if (p->has_blocked) {
        with.where.length = 0;
        expr *bounds[] = {make_integer(with, 0), make_integer(with, INT64_MAX)};
        expr *counted[] = {as_set(p, node_new(p, EXPR_RANGE, with.where, 2, bounds)),
                           node_new(p, EXPR_AROUND, with.where, 1, &p->model->choice.leaps->operands[bit])};
        return make_operation(with, OP_EQUAL, node_new(p, EXPR_COUNT, with.where, 2, counted), inside);
    }
    for (size_t axis = 0; axis < 2; axis++)
        if (!wraps(with, axis))
            inside = join(with, EXPR_AND, inside, is_within(with, target[axis], size_of(with, axis)));
    return inside;
}

static expr *comes_before(maker with, expr *const target[2], expr *const here[2]) {
    expr *at[2];
    for (size_t axis = 0; axis < 2; axis++)
        at[axis] = wraps(with, axis) && target[axis] && target[axis] != here[axis]
                       ? make_wrapped(with.p, target[axis], axis)
                       : target[axis];
    return join(with, EXPR_OR, make_operation(with, OP_LESS, at[0], here[0]),
                join(with, EXPR_AND, make_operation(with, OP_EQUAL, at[0], here[0]),
                     make_operation(with, OP_LESS, at[1], here[1])));
}

/* Round a short side, several bits join the same two cells. The first leap has the edge, from the first cell;
 * chosen_bit_between says the same. */
static expr *is_edge(maker with, expr *const here[2], size_t bit) {
    expr *const *leap = leap_of(with, bit);
    expr *target[] = {make_operation(with, OP_ADD, here[0], leap[0]),
                      make_operation(with, OP_ADD, here[1], leap[1])};
    expr *rest[] = {make_integer(with, 0), make_integer(with, 0)};
    expr *holds = unless(with, lands_on_free_cell(with, target, bit), goes_nowhere(with, leap, OP_ADD, rest));
    holds = unless(
        with, holds,
        join(with, EXPR_AND, goes_nowhere(with, leap, OP_ADD, leap), comes_before(with, target, here)));
    for (size_t earlier = 0; earlier < bit; earlier++) {
        holds = unless(with, holds, goes_nowhere(with, leap, OP_SUBTRACT, leap_of(with, earlier)));
        holds = unless(with, holds, goes_nowhere(with, leap, OP_ADD, leap_of(with, earlier)));
    }
    return holds;
}

expr *make_edges_exist(maker with) {
    expr *here[2], *all = make_integer(with, 1);
    make_indices(with, here);
    expr *held = cell_at(with, here);
    for (size_t bit = 0; held && bit < leap_count(with); bit++) {
        expr *clear = make_operation(with, OP_EQUAL, bit_of(with, held, bit), make_integer(with, 0));
        all = join(with, EXPR_AND, all, join(with, EXPR_OR, is_edge(with, here, bit), clear));
    }
    return held ? all : NULL;
}
