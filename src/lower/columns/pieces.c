#include "lower/columns/pieces.h"

#include "base/modular.h"
#include "lower/columns/nodes.h"

#include <stdlib.h>

/* Only lines within this size are followed, so that no sum or difference of two overflows. */
#define LARGEST ((int64_t)1 << 61)

/* Its value at the first place of the piece, and what each further place adds. */
typedef struct {
    int64_t start, slope;
} line;

typedef struct {
    column_set *set;
    unsigned variable;
    int64_t first, steps; /* the piece has so many places after the first */
    int64_t longest_period;
    periodic_test test;
    bool tested, passes; /* whether the test has been met, and what it is taken to give */
} tracer;

static line trace(tracer *self, column_id id);

static bool is_modest(int128 number) {
    return number >= -LARGEST && number <= LARGEST;
}

static void cut(tracer *self, int64_t steps) {
    self->steps = MIN(self->steps, steps);
}

static line at_first_only(tracer *self, int64_t start) {
    cut(self, 0);
    return (line){start, 0};
}

/* Ends the piece before the comparison of the line with 0 changes. */
static void keep_order(tracer *self, operation op, line own) {
    int now = (own.start > 0) - (own.start < 0), later = (own.slope > 0) - (own.slope < 0);
    bool holds = order_satisfies(op, now);
    if (!later || now == later)
        return;
    bool at_zero = order_satisfies(op, 0) == holds;
    if (!at_zero || order_satisfies(op, later) != holds)
        cut(self, (llabs(own.start) - !at_zero) / llabs(own.slope));
}

/* Ends the piece before the quotient changes, and gives the slope of the remainder. */
static int128 keep_quotient(tracer *self, line a, line b) {
    if (!b.slope && b.start > 0) {
        int64_t rest = column_apply_checked(OP_REMAINDER, a.start, b.start);
        cut(self, a.slope > 0 ? (b.start - 1 - rest) / a.slope : rest / -a.slope);
        return a.slope;
    }
    if (a.slope || a.start < 0 || b.start <= 0 || b.slope < 0)
        return at_first_only(self, 0).slope;
    int64_t quotient = a.start / b.start;
    if (quotient)
        cut(self, (a.start / quotient - b.start) / b.slope);
    return -(int128)quotient * b.slope;
}

static int128 slope_of(tracer *self, operation op, line a, line b) {
    line difference = {a.start - b.start, a.slope - b.slope};
    if (is_comparison(op)) {
        keep_order(self, op, difference);
        return 0;
    }
    if (op == OP_ADD || op == OP_SUBTRACT)
        return op == OP_ADD ? a.slope + b.slope : difference.slope;
    if (op == OP_MULTIPLY && !(a.slope && b.slope))
        return (int128)a.slope * b.start + (int128)b.slope * a.start;
    if (op == OP_DIVIDE || op == OP_REMAINDER)
        return keep_quotient(self, a, b) * (op == OP_REMAINDER);
    if (op == OP_ABS) {
        keep_order(self, OP_AT_LEAST, a);
        return a.start < 0 ? -a.slope : a.slope;
    }
    if (op != OP_MIN && op != OP_MAX)
        return at_first_only(self, 0).slope;
    keep_order(self, OP_AT_MOST, difference);
    return (difference.start <= 0) == (op == OP_MIN) ? a.slope : b.slope;
}

static line combine(tracer *self, operation op, line a, line b) {
    int64_t start = column_apply_checked(op, a.start, b.start);
    if (!a.slope && !b.slope)
        return (line){start, 0};
    if (!is_modest(a.start) || !is_modest(b.start) || !is_modest(start))
        return at_first_only(self, start);
    int128 slope = slope_of(self, op, a, b);
    return is_modest(slope) && is_modest(start + slope * self->steps) ? (line){start, (int64_t)slope}
                                                                      : at_first_only(self, start);
}

static bool is_periodic(const tracer *self, const column_node *node) {
    return node->form.kind == COLUMN_OPERATION && node->variables >> self->variable & 1 &&
           (node->form.number == OP_REMAINDER || node->form.number == OP_GCD);
}

/* Compares a remainder or a gcd with a constant. If that only asks whether it has one value, that can be the
 * test. */
static line compare_periodic(tracer *self, operation op, const column_node *node, line bound) {
    operation inner = (operation)node->form.number;
    line a = trace(self, node->form.operands[0]), b = trace(self, node->form.operands[1]);
    if (inner == OP_GCD && b.slope)
        SWAP(a, b);
    int64_t least = inner == OP_GCD, wanted = bound.start;
    bool fits = !self->tested && !bound.slope && is_modest(wanted) && llabs(a.slope) == 1 && !b.slope &&
                b.start >= 1 && b.start <= self->longest_period;
    bool hit = order_satisfies(op, 0), miss = order_satisfies(op, 1);
    if (fits && order_satisfies(op, -1) != miss) { /* an order can only set the least value apart */
        wanted -= hit == miss;
        hit = !miss;
        fits = wanted == least;
    }
    if (!fits)
        return combine(self, op, combine(self, inner, a, b), bound);
    if (wanted < least || (least ? b.start % wanted != 0 : wanted >= b.start))
        return (line){miss, 0};
    int64_t phase = (self->first % b.start + a.slope * ((least ? 0 : wanted) - a.start)) % b.start;
    self->tested = true;
    self->test = (periodic_test){b.start, phase < 0 ? phase + b.start : phase, least ? wanted : b.start};
    return (line){self->passes ? hit : miss, 0};
}

static line trace_operation(tracer *self, const column_form *form) {
    operation op = (operation)form->number;
    for (int side = 0; is_comparison(op) && side <= (op == OP_EQUAL || op == OP_UNEQUAL); side++)
        if (is_periodic(self, self->set->nodes.at[form->operands[side]]))
            return compare_periodic(self, op, self->set->nodes.at[form->operands[side]],
                                    trace(self, form->operands[!side]));
    line a = trace(self, form->operands[0]);
    return combine(self, op, a, trace(self, form->operands[1]));
}

static line trace_choice(tracer *self, const column_form *form) {
    const column_node *asked = self->set->nodes.at[form->operands[0]];
    line condition = is_periodic(self, asked) ? compare_periodic(self, OP_UNEQUAL, asked, (line){0, 0})
                                              : trace(self, form->operands[0]);
    if (condition.start < COLUMN_LEAST_INTEGER)
        return (line){COLUMN_FAULT, 0};
    keep_order(self, OP_UNEQUAL, condition);
    return trace(self, form->operands[condition.start ? 1 : 2]);
}

static line trace(tracer *self, column_id id) {
    const column_node *node = self->set->nodes.at[id];
    const column_form *form = &node->form;
    if (form->kind == COLUMN_CONSTANT)
        return (line){form->number, 0};
    if (!(node->variables >> self->variable & 1))
        return (line){column_evaluate(self->set, id, 1).at[0], 0};
    if (form->kind == COLUMN_VARIABLE)
        return is_modest(self->first) && is_modest((int128)self->first + self->steps)
                   ? (line){self->first, 1}
                   : at_first_only(self, self->first);
    if (form->kind == COLUMN_OPERATION)
        return trace_operation(self, form);
    if (form->kind == COLUMN_IF)
        return trace_choice(self, form);
    if (form->kind == COLUMN_IS_MISSING)
        return (line){trace(self, form->operands[0]).start == COLUMN_MISSING, 0};
    column_bind_all(self->set, self->variable, self->first);
    return at_first_only(self, column_evaluate(self->set, id, 1).at[0]);
}

/* The second tracing starts afresh and goes as the first did until it meets the test, so it is the same test.
 */
column_piece column_piece_at(column_set *set, column_id condition, unsigned variable, int64_t first,
                             int64_t last, int64_t longest_period) {
    tracer failing = {set, variable, first, last - first, .longest_period = longest_period},
           passing = failing;
    passing.passes = true;
    int64_t otherwise = trace(&failing, condition).start;
    int64_t passed = failing.tested ? trace(&passing, condition).start : otherwise;
    return (column_piece){first + MIN(failing.steps, passing.steps), passed, otherwise, failing.test};
}

column_line column_line_at(column_set *set, column_id id, unsigned variable, int64_t first, int64_t last) {
    tracer self = {set, variable, first, .steps = last - first};
    line found = trace(&self, id);
    return (column_line){first + self.steps, found.start, self.steps ? found.slope : 0};
}
