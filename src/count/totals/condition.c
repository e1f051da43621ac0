#include "count/totals/condition.h"

#include "base/modular.h"

#include <math.h>

enum { MOST_PIECES = 1 << 25, PIECES_PER_POLL = 1 << 16 };

bool conditions_begin(ways_context *ctx, condition_set *set, const problem *question) {
    set->ctx = ctx;
    set->question = question;
    set->nodes.count = set->members.count = 0;
    set->variables.count = FIRST_TOTAL_VARIABLE;
    return LIST_RESERVE(ctx, &set->variables, FIRST_TOTAL_VARIABLE);
}

void conditions_free(condition_set *set) {
    LIST_FREE(set->ctx, &set->nodes, &set->members, &set->variables);
}

typedef struct {
    const condition_set *set;
    int64_t point, reach;
    bool faulted;
} probe;

static moving fail(probe *self) {
    self->faulted = true;
    return (moving){0};
}

static void shorten(probe *self, uint64_t steps) {
    self->reach = (int64_t)MIN(steps, (uint64_t)self->reach);
}

static bool is_too_large(int128 number) {
    return number > LARGEST_MOVING || number < -LARGEST_MOVING;
}

static moving line_through(probe *self, int128 number, int128 slope) {
    if (is_too_large(number))
        return fail(self);
    if (is_too_large(slope))
        slope = self->reach = 0;
    if (slope && is_too_large(number + slope * self->reach))
        shorten(self, (uint64_t)(slope > 0 ? (LARGEST_MOVING - number) / slope
                                           : (LARGEST_MOVING + number) / -slope));
    return (moving){(int64_t)number, (int64_t)slope, false};
}

static uint64_t distance(int64_t a, int64_t b) {
    return a > b ? (uint64_t)a - (uint64_t)b : (uint64_t)b - (uint64_t)a;
}

/* The sign of a - b, which holds as far as the probe then reaches. */
static int compare(probe *self, moving a, moving b) {
    int sign = (a.number > b.number) - (a.number < b.number),
        trend = (a.slope > b.slope) - (a.slope < b.slope);
    if (trend && trend != sign && self->reach)
        shorten(self, sign ? (distance(a.number, b.number) - 1) / distance(a.slope, b.slope) : 0);
    return sign;
}

static moving fixed(int64_t number) {
    return (moving){.number = number};
}

static moving apply_at_point(probe *self, operation op, moving a, moving b) {
    value result;
    if (value_apply(op, (value){a.number, a.named}, (value){b.number, b.named}, &result) != FAULT_NONE)
        return fail(self);
    return fixed(result.number);
}

/* By a positive constant. */
static moving take_remainder(probe *self, moving a, moving b) {
    moving rest = apply_at_point(self, OP_REMAINDER, a, b);
    rest.slope = a.slope % b.number;
    if (rest.slope)
        compare(self, rest, fixed(rest.slope > 0 ? b.number : -1));
    return rest;
}

static moving apply(probe *self, operation op, moving a, moving b) {
    if (a.named || b.named)
        return apply_at_point(self, op, a, b);
    if (is_comparison(op))
        return fixed(order_satisfies(op, compare(self, a, b)));
    if (op == OP_ADD)
        return line_through(self, (int128)a.number + b.number, (int128)a.slope + b.slope);
    if (op == OP_SUBTRACT)
        return line_through(self, (int128)a.number - b.number, (int128)a.slope - b.slope);
    if (op == OP_MULTIPLY && !(a.slope && b.slope))
        return line_through(self, (int128)a.number * b.number,
                            (int128)a.slope * b.number + (int128)a.number * b.slope);
    if (op == OP_MIN || op == OP_MAX)
        return (compare(self, a, b) < 0) == (op == OP_MIN) ? a : b;
    if (op == OP_ABS)
        return compare(self, a, fixed(0)) < 0 ? line_through(self, -(int128)a.number, -(int128)a.slope) : a;
    if (op == OP_REMAINDER && !b.slope && b.number > 0)
        return take_remainder(self, a, b);
    if (a.slope || b.slope)
        self->reach = 0;
    return apply_at_point(self, op, a, b);
}

static moving read_element(probe *self, const array *items, moving row, moving column) {
    if (row.named || column.named || !array_has(items, row.number, column.number))
        return fail(self);
    if (row.slope || column.slope)
        self->reach = 0;
    value found = array_at(items, row.number, column.number);
    return (moving){found.number, 0, found.named};
}

static moving find_member(probe *self, const condition_node *node, moving wanted) {
    for (uint32_t k = 0; k < node->count; k++) {
        member_range range = self->set->members.at[node->index + k];
        if (range.first.named == wanted.named && compare(self, wanted, fixed(range.first.number)) >= 0 &&
            compare(self, wanted, fixed(range.last)) <= 0)
            return fixed(1);
    }
    return fixed(0);
}

static bool is_true(probe *self, moving asked) {
    self->faulted |= asked.named;
    return compare(self, asked, fixed(0)) != 0;
}

static moving evaluate_parts(probe *self, const condition_node *node);

static inline moving evaluate(probe *self, uint32_t id) {
    const condition_node *node = &self->set->nodes.at[id];
    if (node->kind == NODE_CONSTANT)
        return (moving){node->constant.number, 0, node->constant.named};
    if (node->kind != NODE_VARIABLE)
        return evaluate_parts(self, node);
    moving start = self->set->variables.at[node->index];
    return start.named ? start
                       : line_through(self, start.number + (int128)start.slope * self->point, start.slope);
}

static moving evaluate_parts(probe *self, const condition_node *node) {
    if (node->kind == NODE_FAULT)
        return fail(self);
    moving first = evaluate(self, node->parts[0]);
    if (node->kind == NODE_IF)
        return evaluate(self, node->parts[is_true(self, first) ? 1 : 2]);
    if (node->kind == NODE_MEMBER)
        return find_member(self, node, first);
    moving second = node->parts[1] == NO_ID ? fixed(1) : evaluate(self, node->parts[1]);
    return node->kind == NODE_OPERATION
               ? apply(self, node->op, first, second)
               : read_element(self, self->set->question->bindings[node->index].array, first, second);
}

bool condition_evaluate(const condition_set *set, uint32_t root, int64_t point, int64_t *reach,
                        moving *found) {
    probe self = {set, point, *reach, false};
    *found = evaluate(&self, root);
    *reach = self.reach;
    return !self.faulted;
}

/* False on a fault. */
static bool judge(const condition_set *set, const condition *all, size_t count, int64_t point, int64_t *reach,
                  bool *holds) {
    bool sound = true;
    int64_t farthest = *reach;
    *holds = true;
    for (size_t k = 0; k < count; k++) {
        probe self = {set, point, farthest, false};
        if (!is_true(&self, evaluate(&self, all[k].root)) && !self.faulted) {
            *reach = self.reach;
            *holds = false;
            return true;
        }
        sound &= !self.faulted;
        *reach = MIN(*reach, self.reach);
    }
    return sound;
}

bool conditions_scan(const condition_set *set, const condition *all, size_t count, point_range within,
                     range_list *holding) {
    bool held = false, holds;
    for (int64_t point = within.first, pieces = 1; point <= within.last; pieces++, held = holds) {
        int64_t reach = within.last - point;
        if (!judge(set, all, count, point, &reach, &holds) ||
            (pieces % PIECES_PER_POLL == 0 &&
             (pieces > MOST_PIECES || !context_poll(set->ctx, "reading the rules", -1))))
            return false;
        if (holds && held)
            holding->at[holding->count - 1].last = point + reach;
        else if (holds && !LIST_PUSH(set->ctx, holding, (point_range){point, point + reach}))
            return false;
        point += reach + 1;
    }
    return true;
}

static bool is_constant(const condition_set *set, uint32_t id) {
    return set->nodes.at[id].kind == NODE_CONSTANT;
}

condition_pace condition_pace_of(const condition_set *set, condition checked) {
    condition_pace pace = {0};
    for (uint32_t id = checked.first; id <= checked.root; id++) {
        const condition_node *node = &set->nodes.at[id];
        operation op = node->op;
        pace.reads_input |= node->kind == NODE_ELEMENT;
        if (node->kind != NODE_OPERATION || is_comparison(op))
            continue;
        if (op == OP_REMAINDER && is_constant(set, node->parts[1]) &&
            set->nodes.at[node->parts[1]].constant.number > 0)
            pace.period = MAX(pace.period, set->nodes.at[node->parts[1]].constant.number);
        else if (op == OP_MULTIPLY)
            pace.bends |= !is_constant(set, node->parts[0]) && !is_constant(set, node->parts[1]);
        else
            pace.bends |= op != OP_ADD && op != OP_SUBTRACT && op != OP_MIN && op != OP_MAX && op != OP_ABS;
    }
    return pace;
}

double conditions_pieces(const condition_set *set, const condition *all, size_t count, double points) {
    double pieces = 0;
    for (size_t k = 0; k < count; k++) {
        condition_pace pace = condition_pace_of(set, all[k]);
        pieces += 3 + (pace.bends || pace.reads_input ? points
                       : pace.period                  ? 3 * points / (double)pace.period
                                                      : 0);
    }
    return MIN(pieces, points);
}

/* Sets what a step adds to a node, from the same for its parts. False if that is not a constant. */
static bool find_drift(const condition_set *set, const condition_node *node, const int128 parts[3],
                       int128 *drift) {
    operation op = node->op;
    *drift = node->kind == NODE_VARIABLE ? set->variables.at[node->index].slope : 0;
    if (!parts[0] && !parts[1] && !parts[2])
        return true;
    if (node->kind != NODE_OPERATION)
        return false;
    if (op == OP_MULTIPLY) {
        const condition_node *other = &set->nodes.at[node->parts[parts[0] ? 1 : 0]];
        *drift = (parts[0] + parts[1]) * other->constant.number;
        return other->kind == NODE_CONSTANT;
    }
    *drift = op == OP_ADD ? parts[0] + parts[1] : parts[0] - parts[1];
    return op == OP_ADD || op == OP_SUBTRACT || (is_comparison(op) && !*drift);
}

bool condition_is_steady(const condition_set *set, condition checked, int64_t steps) {
    int64_t drifts[MOST_NODES] = {0}, most = (INT64_MAX - LARGEST_MOVING) / MAX(steps, 1);
    if (checked.root - checked.first >= MOST_NODES)
        return false;
    for (uint32_t id = checked.first; id <= checked.root; id++) {
        const condition_node *node = &set->nodes.at[id];
        int128 parts[3], drift;
        for (size_t k = 0; k < COUNT_OF(parts); k++)
            parts[k] = node->parts[k] == NO_ID ? 0 : drifts[node->parts[k] - checked.first];
        if (!find_drift(set, node, parts, &drift) || drift > most || drift < -most)
            return false;
        drifts[id - checked.first] = (int64_t)drift;
    }
    return !drifts[checked.root - checked.first];
}

bool conditions_alike(const condition_set *set, condition a, condition b) {
    bool alike = a.root - a.first == b.root - b.first;
    for (uint32_t k = 0; alike && k <= a.root - a.first; k++) {
        const condition_node *p = &set->nodes.at[a.first + k], *q = &set->nodes.at[b.first + k];
        alike = p->kind == q->kind && p->op == q->op && value_equal(p->constant, q->constant) &&
                p->kind != NODE_MEMBER && p->kind != NODE_ELEMENT;
        for (size_t part = 0; alike && part < COUNT_OF(p->parts); part++)
            alike = p->parts[part] == NO_ID ? q->parts[part] == NO_ID
                                            : p->parts[part] - a.first == q->parts[part] - b.first;
        if (alike && p->kind == NODE_VARIABLE)
            alike = set->variables.at[p->index].number == set->variables.at[q->index].number &&
                    set->variables.at[p->index].slope == set->variables.at[q->index].slope;
    }
    return alike;
}
