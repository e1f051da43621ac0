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

void drift_require_steady(probe *look, drift found, span where) {
    if (found.per_period && !look->varies.source)
        look->varies = where;
    if (found.per_step && !look->grows.source)
        look->grows = where;
}

static drift give_up(probe *look, drift a, drift b, span where) {
    drift_require_steady(look, a, where);
    drift_require_steady(look, b, where);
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

static bool ask_for_multiple(int64_t *wanted, int64_t current, int128 slope, int128 divisor,
                             int64_t longest) {
    int128 needed = current * (divisor / wide_gcd(slope, divisor));
    if (needed > longest || (needed = needed / wide_gcd(needed, *wanted) * *wanted) > longest)
        return false;
    *wanted = (int64_t)needed;
    return true;
}

/* As the parameter grows, a boundary behind the probe must not pass the start of the zone, nor one ahead its
 * end. One that does can become the end of a zone. */
static bool stays_outside(probe *look, drift d) {
    int128 slope = magnitude(d.per_period), moved = d.per_period > 0 ? -d.per_step : d.per_step;
    int128 first = slope * (look->first_rate / look->period), last = slope * (look->last_rate / look->period);
    if (moved <= first || moved >= last)
        return d.per_period > 0 ? moved >= 0 && moved <= first
                                : moved >= last && moved <= slope * (look->lines_per_step / look->period);
    if (!look->may_split || moved % slope)
        return look->may_split &&
               ask_for_multiple(&look->wanted_step, look->step, moved, slope, LONGEST_STEP);
    look->wanted_rate = (int64_t)(moved / slope) * look->period;
    return true;
}

static void keep_positive(probe *look, drift d, span where) {
    if (d.per_period > 0)
        look->least_period = MAX(look->least_period, -clamped((d.least - 1) / d.per_period));
    else if (d.per_period < 0)
        look->most_period = MIN(look->most_period, clamped((d.least - 1) / -d.per_period));
    else if (d.per_step > 0)
        look->least_step = MAX(look->least_step, -clamped((d.least - 1) / d.per_step));
    if (d.per_period ? !stays_outside(look, d) : d.per_step < 0)
        drift_require_steady(look, (drift){.per_step = 1}, where);
}

int drift_keep_sign(probe *look, drift difference, span where) {
    if (difference.least > 0 || difference.most < 0) {
        keep_positive(look, difference.least > 0 ? difference : negated(difference), where);
        return difference.least > 0 ? 1 : -1;
    }
    drift_require_steady(look, difference, where);
    drift rising = difference.per_period < 0 ? negated(difference) : difference;
    if (rising.per_period)
        look->most_period = MIN(look->most_period, clamped(-rising.least / rising.per_period));
    return 0;
}

static drift compared(probe *look, operation op, drift a, drift b, span where) {
    drift difference = drift_minus(a, b);
    int sign = drift_keep_sign(look, difference, where);
    value result;
    if (!sign && !is_exact(difference))
        return EITHER;
    value_apply(op, value_of_integer(sign), value_of_integer(0), &result);
    return drift_exact(result.number);
}

static drift product(probe *look, drift a, drift b, span where) {
    if (is_exact(a) && !is_exact(b))
        return product(look, b, a, where);
    if (!is_bounded(a) && is_exact(b) && is_bounded(b) && fits(a.per_period) && fits(a.per_step))
        return (drift){a.per_period * b.least, a.per_step * b.least, -UNBOUNDED, UNBOUNDED};
    if (!is_bounded(a) || !is_bounded(b) || !(is_exact(b) || (is_steady(a) && is_steady(b))))
        return give_up(look, a, b, where);
    int128 corners[] = {a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most};
    return (drift){a.per_period * b.least, a.per_step * b.least,
                   MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3])),
                   MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3]))};
}

/* Whether the divisor divides both slopes; if not, a longer period or step is asked for. */
static bool divides_slopes(probe *look, drift d, int128 divisor, span where) {
    int64_t longest = MIN(LONGEST_PERIOD, look->view.sweep->lines / 4);
    if (d.per_period % divisor &&
        !ask_for_multiple(&look->wanted_period, look->period, d.per_period, divisor, longest))
        drift_require_steady(look, (drift){.per_period = 1}, where);
    if (d.per_step % divisor &&
        !ask_for_multiple(&look->wanted_step, look->step, d.per_step, divisor, LONGEST_STEP))
        drift_require_steady(look, (drift){.per_step = 1}, where);
    return d.per_period % divisor == 0 && d.per_step % divisor == 0;
}

static drift divided(probe *look, operation op, drift a, drift b, span where) {
    if (op == OP_GCD && is_exact(a) && !is_exact(b))
        return divided(look, op, b, a, where);
    if (!is_exact(b) || b.least == 0)
        return give_up(look, a, b, where);
    int128 divisor = magnitude(b.least);
    if (!divides_slopes(look, a, divisor, where))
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

static drift larger(probe *look, drift a, drift b, span where) {
    drift difference = drift_minus(a, b);
    if (is_steady(difference))
        return (drift){a.per_period, a.per_step, MAX(a.least, b.least), MAX(a.most, b.most)};
    int sign = drift_keep_sign(look, difference, where);
    return sign > 0 ? a : sign < 0 ? b : UNKNOWN;
}

static drift operated(probe *look, const lowered *node) {
    drift a = drift_of(look, node->operands[0]), b = node->count > 1 ? drift_of(look, node->operands[1]) : a;
    if (node->exact)
        return give_up(look, a, b, node->where);
    switch (node->op) {
    case OP_ADD:
        return drift_minus(a, negated(b));
    case OP_SUBTRACT:
        return drift_minus(a, b);
    case OP_MULTIPLY:
        return product(look, a, b, node->where);
    case OP_DIVIDE:
    case OP_REMAINDER:
    case OP_GCD:
        return divided(look, node->op, a, b, node->where);
    case OP_ABS:
        return larger(look, a, negated(a), node->where);
    case OP_MAX:
        return larger(look, a, b, node->where);
    case OP_MIN:
        return negated(larger(look, negated(a), negated(b), node->where));
    case OP_EQUAL:
    case OP_UNEQUAL:
    case OP_LESS:
    case OP_AT_MOST:
    case OP_GREATER:
    case OP_AT_LEAST:
        return compared(look, node->op, a, b, node->where);
    case OP_POWER:
    case OP_XOR:
        break;
    }
    return give_up(look, a, b, node->where);
}

/* What would overflow here is a fault, and lines with faults are not relied on to repeat. */
static drift checked(probe *look, drift d, span where) {
    bool sane = fits(d.per_period) && fits(d.per_step) && (fits(d.least) || d.least == -UNBOUNDED) &&
                (fits(d.most) || d.most == UNBOUNDED);
    return sane ? d : give_up(look, d, d, where);
}

static drift of_values(const value *values, size_t count) {
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (size_t k = 0; k < count; k++) {
        if (values[k].named)
            return UNKNOWN;
        least = MIN(least, values[k].number);
        most = MAX(most, values[k].number);
    }
    return count ? (drift){0, 0, least, most} : UNKNOWN;
}

static drift of_cell(probe *look) {
    look->work += look->view.question->symbols.count / 16;
    return of_values(look->view.question->symbols.at, look->view.question->symbols.count);
}

static void keep_apart_from_array(probe *look, drift d, const value_set *set, int64_t column) {
    const array *items = look->view.question->bindings[set->array].array;
    for (int64_t row = 1; row <= items->rows && !is_steady(d); row++, look->work++)
        for (int64_t k = column ? column : 1;
             k <= (column ? MIN(column, items->columns) : array_row_length(items, row)); k++)
            drift_keep_sign(look, drift_minus(d, drift_exact(array_at(items, row, k).number)), set->where);
}

/* `half` is that of a pair, or 0. */
static drift membership(probe *look, drift d, const value_set *set, size_t half) {
    bool surely_in = false, surely_out = set->array == SIZE_MAX;
    if (set->array != SIZE_MAX)
        keep_apart_from_array(look, d, set, set->width > 1 ? (int64_t)half + 1 : 0);
    for (size_t k = 0; k < set->count; k++) {
        const set_item *item = &set->items[k * set->width + half];
        drift from = compared(look, OP_AT_LEAST, d, drift_of(look, item->first), item->where);
        drift to =
            compared(look, OP_AT_MOST, d, drift_of(look, item->last ? item->last : item->first), item->where);
        surely_in |= from.least && to.least;
        surely_out &= !from.most || !to.most;
    }
    return (drift){0, 0, surely_in, !surely_out};
}

static drift of_membership(probe *look, const lowered *node) {
    drift found = EITHER;
    for (size_t half = 0; half < node->count; half++)
        found = membership(look, drift_of(look, node->operands[half]), node->set, half);
    return node->count > 1 ? EITHER : found;
}

static drift truth_of(probe *look, const lowered *node) {
    return compared(look, OP_UNEQUAL, drift_of(look, node), drift_exact(0), node->where);
}

/* What is never evaluated cannot make the lines differ. */
static drift of_join(probe *look, const lowered *node) {
    int decisive = node->kind == LOWERED_OR;
    bool open = false;
    for (size_t k = 0; k < node->count; k++) {
        drift truth = truth_of(look, node->operands[k]);
        if (is_exact(truth) && truth.least == decisive)
            return truth;
        open |= !is_exact(truth);
    }
    return open ? EITHER : drift_exact(!decisive);
}

static drift of_parameter(probe *look, const lowered *node) {
    const problem *question = look->view.question;
    const binding *bound = &question->bindings[node->index];
    if (node->index == look->parameter)
        return (drift){0, look->step, bound->number, bound->number};
    const lowered *definition = lowered_of(question->model->parameters.at[node->index].definition);
    return definition && !bound->given ? drift_of(look, definition) : drift_exact(bound->number);
}

static bool is_constant(const probe *look, const lowered *node) {
    return !(node->uses & (USES_CELLS | USES_STEP | line_index(look->view.sweep))) &&
           (look->parameter == SIZE_MAX ||
            !model_depends_on(look->view.question->model, node->syntax, look->parameter));
}

static drift of_constant(probe *look, const lowered *node) {
    value found;
    const expr *culprit;
    scope at = scope_at(&look->view, (position){0, look->offset});
    return node->exact ||
                   problem_evaluate(look->view.ctx, look->view.question, node->syntax, at, &found, &culprit)
               ? UNKNOWN
               : of_values(&found, 1);
}

static void require_steady_operands(probe *look, const lowered *node) {
    for (size_t k = 0; k < node->count; k++)
        drift_require_steady(look, drift_of(look, node->operands[k]), node->where);
}

static drift of_fold(probe *look, const lowered *node) {
    if (node->set)
        membership(look, of_cell(look), node->set, 0);
    require_steady_operands(look, node);
    return node->fold == FOLD_DISTINCT  ? (drift){0, 0, 0, (int128)look->view.question->symbols.count}
           : node->fold == FOLD_EXTREME ? of_cell(look)
                                        : UNKNOWN;
}

static drift of_tracker(probe *look, const lowered *node) {
    switch (node->tracker) {
    case TRACK_PATTERN:
    case TRACK_WORDS:
        return EITHER;
    case TRACK_ORDER: /* each line meets another letter of the word */
        drift_require_steady(look, (drift){1, 1, 0, 0}, node->where);
        break;
    case TRACK_CONNECT: /* its points are named as cells, and its leaps are settings */
        if (node->set)
            membership(look, of_cell(look), node->set, 0);
        break;
    case TRACK_MATCHES:
        break;
    }
    return UNKNOWN;
}

/* What is never evaluated cannot make the lines differ. */
static drift of_choice(probe *look, const lowered *node) {
    drift truth = truth_of(look, node->operands[0]);
    if (is_exact(truth))
        return drift_of(look, node->operands[truth.least ? 1 : 2]);
    drift yes = drift_of(look, node->operands[1]), no = drift_of(look, node->operands[2]);
    if (yes.per_period != no.per_period || yes.per_step != no.per_step)
        return give_up(look, yes, no, node->where);
    return (drift){yes.per_period, yes.per_step, MIN(yes.least, no.least), MAX(yes.most, no.most)};
}

drift drift_of(probe *look, const lowered *node) {
    look->work++;
    if (is_constant(look, node))
        return of_constant(look, node);
    switch (node->kind) {
    case LOWERED_PARAMETER:
        return of_parameter(look, node);
    case LOWERED_INDEX:
        return look->view.counts_lines ? UNKNOWN : look->line;
    case LOWERED_IF:
        return of_choice(look, node);
    case LOWERED_AT:
        return drift_of(look, node->operands[1]);
    case LOWERED_OVER:
        probe_repeats(look, node, false);
        require_steady_operands(look, node);
        return UNKNOWN;
    case LOWERED_CARRIED:
        return UNKNOWN;
    case LOWERED_COMPARISON:
        require_steady_operands(look, node->operands[0]);
        require_steady_operands(look, node->operands[1]);
        return EITHER;
    case LOWERED_APPLY:
    case LOWERED_ELEMENT:
        require_steady_operands(look, node);
        return UNKNOWN;
    case LOWERED_OPERATION:
        return checked(look, operated(look, node), node->where);
    case LOWERED_NOT:
        return drift_minus(drift_exact(1), truth_of(look, node->operands[0]));
    case LOWERED_AND:
    case LOWERED_OR:
        return of_join(look, node);
    case LOWERED_MEMBER:
        return of_membership(look, node);
    case LOWERED_CELL:
        return of_cell(look);
    case LOWERED_FOLD:
        return of_fold(look, node);
    case LOWERED_PLACES:
        probe_condition(look, node->inner);
        return UNKNOWN;
    case LOWERED_TRACKER:
        return of_tracker(look, node);
    case LOWERED_STEP:
        return give_up(look, UNKNOWN, UNKNOWN, node->where);
    case LOWERED_CONSTANT:
    case LOWERED_LOOP:
    case LOWERED_LENGTH:
        break;
    }
    return of_constant(look, node);
}
