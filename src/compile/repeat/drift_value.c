/* The drift of an expression. */
#include "compile/repeat/drift.h"

enum { LONGEST_PERIOD = 1 << 16, LONGEST_STEP = 1 << 12 };

#define UNBOUNDED ((int128)1 << 100)
static const drift UNKNOWN = {0, 0, -UNBOUNDED, UNBOUNDED}, EITHER = {0, 0, 0, 1};

static bool is_steady(drift d) {
    return d.per_period == 0 && d.per_step == 0;
}

static bool is_exact(drift d) {
    return is_steady(d) && d.least == d.most;
}

static bool fits(int128 number) {
    return number >= INT64_MIN && number <= INT64_MAX;
}

static bool is_bounded(drift d) {
    return fits(d.least) && fits(d.most);
}

static int128 magnitude(int128 number) {
    return number < 0 ? -number : number;
}

void drift_require_steady(probe *look, drift found, const expr *node) {
    if (found.per_period && !look->varies.source)
        look->varies = node->where;
    if (found.per_step && !look->grows.source)
        look->grows = node->where;
}

static drift give_up(probe *look, drift a, drift b, const expr *node) {
    drift_require_steady(look, a, node);
    drift_require_steady(look, b, node);
    return UNKNOWN;
}

static drift negated(drift d) {
    return (drift){-d.per_period, -d.per_step, -d.most, -d.least};
}

drift drift_minus(drift a, drift b) {
    drift difference = {a.per_period - b.per_period, a.per_step - b.per_step, a.least - b.most,
                        a.most - b.least};
    if (a.least == -UNBOUNDED || b.most == UNBOUNDED)
        difference.least = -UNBOUNDED;
    if (a.most == UNBOUNDED || b.least == -UNBOUNDED)
        difference.most = UNBOUNDED;
    return difference;
}

static int64_t clamped(int128 number) {
    return (int64_t)MIN(number, INT64_MAX);
}

/* A boundary behind the probe must stay put as the parameter grows, and one ahead must move with the end. */
static void keep_positive(probe *look, drift d, const expr *node) {
    int128 anchored = d.per_period < 0 ? -d.per_period * (look->lines_per_step / look->period) : 0;
    if (d.per_period > 0)
        look->least_period = MAX(look->least_period, -clamped((d.least - 1) / d.per_period));
    else if (d.per_period < 0)
        look->most_period = MIN(look->most_period, clamped((d.least - 1) / -d.per_period));
    else if (d.per_step > 0)
        look->least_step = MAX(look->least_step, -clamped((d.least - 1) / d.per_step));
    if (d.per_period ? d.per_step != anchored : d.per_step < 0)
        drift_require_steady(look, (drift){.per_step = 1}, node);
}

int drift_keep_sign(probe *look, drift difference, const expr *node) {
    if (difference.least > 0 || difference.most < 0) {
        keep_positive(look, difference.least > 0 ? difference : negated(difference), node);
        return difference.least > 0 ? 1 : -1;
    }
    drift_require_steady(look, difference, node);
    drift rising = difference.per_period < 0 ? negated(difference) : difference;
    if (rising.per_period)
        look->most_period = MIN(look->most_period, clamped(-rising.least / rising.per_period));
    return 0;
}

static drift compared(probe *look, operation op, drift a, drift b, const expr *node) {
    drift difference = drift_minus(a, b);
    int sign = drift_keep_sign(look, difference, node);
    value result;
    if (!sign && !is_exact(difference))
        return EITHER;
    value_apply(op, value_of_integer(sign), value_of_integer(0), &result);
    return drift_exact(result.number);
}

static drift product(probe *look, drift a, drift b, const expr *node) {
    if (is_exact(a) && !is_exact(b))
        return product(look, b, a, node);
    if (!is_bounded(a) || !is_bounded(b) || !(is_exact(b) || (is_steady(a) && is_steady(b))))
        return give_up(look, a, b, node);
    int128 corners[] = {a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most};
    return (drift){a.per_period * b.least, a.per_step * b.least,
                   MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3])),
                   MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3]))};
}

static bool ask_for_multiple(int64_t *wanted, int64_t current, int128 slope, int128 divisor,
                             int64_t longest) {
    int128 needed = current * (divisor / wide_gcd(slope, divisor));
    if (needed > longest || (needed = needed / wide_gcd(needed, *wanted) * *wanted) > longest)
        return false;
    *wanted = (int64_t)needed;
    return true;
}

/* Whether the divisor divides both slopes; if not, a longer period or step is asked for. */
static bool divides_slopes(probe *look, drift d, int128 divisor, const expr *node) {
    int64_t longest = MIN(LONGEST_PERIOD, look->view.sweep->lines / 4);
    if (d.per_period % divisor &&
        !ask_for_multiple(&look->wanted_period, look->period, d.per_period, divisor, longest))
        drift_require_steady(look, (drift){.per_period = 1}, node);
    if (d.per_step % divisor &&
        !ask_for_multiple(&look->wanted_step, look->step, d.per_step, divisor, LONGEST_STEP))
        drift_require_steady(look, (drift){.per_step = 1}, node);
    return d.per_period % divisor == 0 && d.per_step % divisor == 0;
}

static drift divided(probe *look, operation op, drift a, drift b, const expr *node) {
    if (op == OP_GCD && is_exact(a) && !is_exact(b))
        return divided(look, op, b, a, node);
    if (!is_exact(b) || b.least == 0)
        return give_up(look, a, b, node);
    int128 divisor = magnitude(b.least);
    if (!divides_slopes(look, a, divisor, node))
        return UNKNOWN;
    drift scaled = b.least < 0 ? negated(a) : a;
    if (op == OP_GCD)
        return (drift){0, 0, 1, divisor};
    if (op == OP_DIVIDE)
        return (drift){scaled.per_period / divisor, scaled.per_step / divisor,
                       scaled.least == -UNBOUNDED ? -UNBOUNDED : wide_floor_divide(scaled.least, divisor),
                       scaled.most == UNBOUNDED ? UNBOUNDED : wide_floor_divide(scaled.most, divisor)};
    drift left = a.least == a.most
                     ? drift_exact(scaled.least - wide_floor_divide(scaled.least, divisor) * divisor)
                     : (drift){0, 0, 0, divisor - 1};
    return b.least < 0 ? negated(left) : left;
}

static drift larger(probe *look, drift a, drift b, const expr *node) {
    drift difference = drift_minus(a, b);
    if (is_steady(difference))
        return (drift){a.per_period, a.per_step, MAX(a.least, b.least), MAX(a.most, b.most)};
    int sign = drift_keep_sign(look, difference, node);
    return sign > 0 ? a : sign < 0 ? b : UNKNOWN;
}

static drift operated(probe *look, const expr *node) {
    drift a = drift_of(look, node->operands[0]), b = node->count > 1 ? drift_of(look, node->operands[1]) : a;
    switch (node->op) {
    case OP_ADD:
        return drift_minus(a, negated(b));
    case OP_SUBTRACT:
        return drift_minus(a, b);
    case OP_MULTIPLY:
        return product(look, a, b, node);
    case OP_DIVIDE:
    case OP_REMAINDER:
    case OP_GCD:
        return divided(look, node->op, a, b, node);
    case OP_POWER:
        return give_up(look, a, b, node);
    case OP_ABS:
        return larger(look, a, negated(a), node);
    case OP_MAX:
        return larger(look, a, b, node);
    case OP_MIN:
        return negated(larger(look, negated(a), negated(b), node));
    default:
        return compared(look, node->op, a, b, node);
    }
}

/* What would overflow here is a fault, and lines with faults are not relied on to repeat. */
static drift checked(probe *look, drift d, const expr *node) {
    bool sane = fits(d.per_period) && fits(d.per_step) && (fits(d.least) || d.least == -UNBOUNDED) &&
                (fits(d.most) || d.most == UNBOUNDED);
    return sane ? d : give_up(look, d, d, node);
}

static drift of_values(const value *values, size_t count) {
    drift range = count ? drift_exact(values[0].number) : UNKNOWN;
    for (size_t k = 0; k < count; k++) {
        if (values[k].named)
            return UNKNOWN;
        range = (drift){0, 0, MIN(range.least, values[k].number), MAX(range.most, values[k].number)};
    }
    return range;
}

static drift of_cell(probe *look) {
    look->work += look->view.question->symbols.count / 16;
    return of_values(look->view.question->symbols.at, look->view.question->symbols.count);
}

static void keep_apart_from_array(probe *look, drift d, const expr *set, int64_t column) {
    const array *items = look->view.question->bindings[set->index].array;
    for (int64_t row = 1; row <= items->rows && !is_steady(d); row++, look->work++)
        for (int64_t k = column ? column : 1; k <= (column ? MIN(column, items->columns) : items->columns);
             k++)
            drift_keep_sign(look, drift_minus(d, drift_exact(array_at(items, row, k).number)), set);
}

/* `part` is 1 or 2 for a half of a pair, else 0. */
static drift membership(probe *look, drift d, const expr *set, size_t part) {
    if (set->kind == EXPR_ARRAY)
        keep_apart_from_array(look, d, set, (int64_t)part);
    bool surely_in = false, surely_out = set->kind != EXPR_ARRAY;
    for (size_t k = 0; k < set->count; k++) {
        const expr *member = part ? set->operands[k]->operands[part - 1] : set->operands[k];
        bool range = member->kind == EXPR_RANGE;
        drift from =
            compared(look, OP_AT_LEAST, d, drift_of(look, range ? member->operands[0] : member), member);
        drift to =
            compared(look, OP_AT_MOST, d, drift_of(look, range ? member->operands[1] : member), member);
        surely_in |= from.least && to.least;
        surely_out &= !from.most || !to.most;
    }
    return part ? EITHER : (drift){0, 0, surely_in, !surely_out};
}

static drift of_membership(probe *look, const expr *node) {
    const expr *wanted = node->operands[0];
    if (wanted->kind != EXPR_PAIR)
        return membership(look, drift_of(look, wanted), node->operands[1], 0);
    membership(look, drift_of(look, wanted->operands[0]), node->operands[1], 1);
    return membership(look, drift_of(look, wanted->operands[1]), node->operands[1], 2);
}

static drift truth_of(probe *look, const expr *node) {
    return compared(look, OP_UNEQUAL, drift_of(look, node), drift_exact(0), node);
}

/* What is never evaluated cannot make the lines differ. */
static drift of_join(probe *look, const expr *node) {
    int decisive = node->kind == EXPR_OR;
    bool open = false;
    for (size_t k = 0; k < node->count; k++) {
        drift truth = truth_of(look, node->operands[k]);
        if (is_exact(truth) && truth.least == decisive)
            return truth;
        open |= !is_exact(truth);
    }
    return open ? EITHER : drift_exact(!decisive);
}

static drift of_parameter(probe *look, const expr *node) {
    const problem *question = look->view.question;
    const binding *bound = &question->bindings[node->index];
    if (node->index == look->parameter)
        return (drift){0, look->step, bound->number, bound->number};
    const expr *definition = question->model->parameters.at[node->index].definition;
    return definition && !bound->given ? drift_of(look, definition) : drift_exact(bound->number);
}

static bool is_constant(const probe *look, const expr *node) {
    return !(node->uses & (USES_CELLS | line_index(look->view.sweep))) &&
           (look->parameter == SIZE_MAX ||
            !model_depends_on(look->view.question->model, node, look->parameter));
}

static drift of_constant(probe *look, const expr *node) {
    value found;
    const expr *culprit;
    scope at = scope_at(&look->view, (position){0, look->offset});
    return problem_evaluate(look->view.ctx, look->view.question, node, at, &found, &culprit)
               ? UNKNOWN
               : of_values(&found, 1);
}

static drift of_total(probe *look, const expr *node) {
    if (node->kind == EXPR_COUNT)
        membership(look, of_cell(look), node->operands[0], 0);
    if (node->kind == EXPR_PLACES)
        probe_condition(look, node->operands[0], places_indices(node->operands[0]));
    for (size_t k = 1; node->kind == EXPR_NUMBER && k < node->count; k++)
        drift_require_steady(look, drift_of(look, node->operands[k]), node);
    if (node->kind == EXPR_DICTIONARY)
        drift_require_steady(look, (drift){1, 1, 0, 0}, node);
    if (node->kind == EXPR_DISTINCT)
        return (drift){0, 0, 0, (int128)look->view.question->symbols.count};
    return node->kind == EXPR_EXTREME                                  ? of_cell(look)
           : node->kind == EXPR_PATTERN || node->kind == EXPR_CONTAINS ? EITHER
                                                                       : UNKNOWN;
}

drift drift_of(probe *look, const expr *node) {
    look->work++;
    if (is_constant(look, node))
        return of_constant(look, node);
    switch (node->kind) {
    case EXPR_PARAMETER:
        return of_parameter(look, node);
    case EXPR_ROW:
    case EXPR_COLUMN:
        return look->view.counts_lines ? UNKNOWN : look->line;
    case EXPR_CELL:
        return of_cell(look);
    case EXPR_ELEMENT:
        for (size_t k = 0; k < node->count; k++)
            drift_require_steady(look, drift_of(look, node->operands[k]), node);
        return UNKNOWN;
    case EXPR_OPERATION:
        return checked(look, operated(look, node), node);
    case EXPR_NOT:
        return drift_minus(drift_exact(1), truth_of(look, node->operands[0]));
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_CHAIN:
        return of_join(look, node);
    case EXPR_IN:
        return of_membership(look, node);
    default:
        return of_total(look, node);
    }
}
