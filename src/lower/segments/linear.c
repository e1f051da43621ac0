#include "lower/segments/linear.h"

#include "base/modular.h"

#include <stdlib.h>

/* A value and its change over the reach both stay below this, so their sum fits. */
static const int64_t LARGEST = (int64_t)1 << 61;

static int128 size_of(int128 number) {
    return number < 0 ? -number : number;
}

static void cut(linear_run *run, int128 room, int128 slope) {
    if (size_of(slope) * run->reach > room)
        run->reach = (int64_t)(size_of(slope) == 1 ? room : room / size_of(slope));
}

int linear_compare(linear_run *run, linear a, linear b) {
    int128 gap = (int128)a.held.number - b.held.number, slope = (int128)a.slope - b.slope;
    if (!a.held.named && !b.held.named && (!gap || (gap < 0) != (slope < 0)))
        cut(run, gap ? size_of(gap) - 1 : 0, slope);
    return (gap > 0) - (gap < 0);
}

static int128 take_one_step(linear_run *run) {
    run->reach = 0;
    return 0;
}

static int128 slope_of_division(linear_run *run, operation op, linear a, linear b) {
    if (b.slope || b.held.number < 1)
        return take_one_step(run);
    int64_t rest = a.held.number % b.held.number;
    rest += rest < 0 ? b.held.number : 0;
    cut(run, a.slope > 0 ? b.held.number - 1 - rest : rest, a.slope);
    return op == OP_REMAINDER ? a.slope : 0;
}

static int128 slope_of(linear_run *run, operation op, linear a, linear b) {
    switch (op) {
    case OP_ADD:
        return (int128)a.slope + b.slope;
    case OP_SUBTRACT:
        return (int128)a.slope - b.slope;
    case OP_MULTIPLY:
        return a.slope && b.slope ? take_one_step(run)
                                  : (int128)a.slope * b.held.number + (int128)b.slope * a.held.number;
    case OP_DIVIDE:
    case OP_REMAINDER:
        return slope_of_division(run, op, a, b);
    case OP_ABS:
        return (int128)linear_compare(run, a, linear_of(0, 0)) * a.slope;
    case OP_MIN:
    case OP_MAX:
        return (linear_compare(run, a, b) < 0) == (op == OP_MIN) ? a.slope : b.slope;
    case OP_EQUAL:
    case OP_UNEQUAL:
    case OP_LESS:
    case OP_AT_MOST:
    case OP_GREATER:
    case OP_AT_LEAST:
        linear_compare(run, a, b);
        return 0;
    case OP_POWER:
    case OP_GCD:
    case OP_XOR:
        break;
    }
    return take_one_step(run);
}

static bool operate(linear_run *run, const lowered *node, linear *found) {
    linear a, b = {0};
    if (!linear_evaluate(run, node->operands[0], &a) ||
        (node->count == 2 && !linear_evaluate(run, node->operands[1], &b)) ||
        value_apply(node->op, a.held, b.held, &found->held) != FAULT_NONE)
        return false;
    int128 slope = a.slope || b.slope ? slope_of(run, node->op, a, b) : 0;
    if (size_of(slope) > LARGEST)
        slope = take_one_step(run);
    cut(run, LARGEST, slope);
    found->slope = (int64_t)slope;
    return size_of(found->held.number) <= LARGEST;
}

/* For a key that the sorted array lacks, and whose last number is rising by 1. */
static void cut_at_next_key(linear_run *run, const array *items, const value *key, size_t width) {
    const int64_t *sorted = width == 1 ? items->sorted : items->sorted_pairs;
    size_t low = 0, count = sorted ? array_size(items) / width : 0, last = width - 1;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        const int64_t *own = sorted + middle * width;
        if (own[0] != key[0].number ? own[0] < key[0].number : own[last] < key[last].number)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < count && (width == 1 || sorted[low * width] == key[0].number))
        cut(run, (int128)sorted[low * width + last] - key[last].number - 1, 1);
}

static bool is_in_array(linear_run *run, const value_set *set, const linear *sought) {
    array *items = run->question->bindings[set->array].array;
    const value key[] = {sought[0].held, sought[1].held};
    bool found = array_contains(run->ctx, items, key, set->width);
    if (!found && items->integers && !key[0].named && sought[set->width - 1].slope == 1 &&
        (set->width == 1 || !sought[0].slope))
        cut_at_next_key(run, items, key, set->width);
    else if (sought[0].slope || sought[1].slope)
        take_one_step(run);
    return found;
}

static bool matches_item(linear_run *run, const set_item *item, linear sought, bool *matches) {
    linear first, last;
    if (item->last ? !linear_integer(run, item->first, &first) || !linear_integer(run, item->last, &last)
                   : !linear_evaluate(run, item->first, &first))
        return false;
    int order = linear_compare(run, sought, first);
    *matches &= item->last ? !sought.held.named && order >= 0 && linear_compare(run, sought, last) <= 0
                           : value_equal(sought.held, first.held);
    return true;
}

static bool test_member(linear_run *run, const lowered *node, linear *found) {
    const value_set *set = node->set;
    linear sought[2] = {0};
    for (size_t k = 0; k < set->width; k++)
        if (!linear_evaluate(run, node->operands[k], &sought[k]))
            return false;
    bool inside = set->array != SIZE_MAX && is_in_array(run, set, sought);
    for (size_t member = 0; member < set->count; member++) {
        bool matches = true;
        for (size_t k = 0; k < set->width; k++)
            if (!matches_item(run, &set->items[member * set->width + k], sought[k], &matches))
                return false;
        inside |= matches;
    }
    *found = linear_of(inside, 0);
    return context_ok(run->ctx);
}

static bool read_element(linear_run *run, const lowered *node, linear *found) {
    const array *items = run->question->bindings[node->index].array;
    int64_t row, column = 1;
    if (!linear_constant(run, node->operands[0], &row) ||
        (node->count == 2 && !linear_constant(run, node->operands[1], &column)) ||
        !array_has(items, row, column))
        return false;
    *found = (linear){array_at(items, row, column), 0};
    return true;
}

static bool test_operands(linear_run *run, const lowered *node, linear *found) {
    bool deciding = node->kind != LOWERED_AND, truth = !deciding;
    for (size_t k = 0; k < node->count && truth != deciding; k++)
        if (!linear_truth(run, node->operands[k], &truth))
            return false;
    *found = linear_of(truth != (node->kind == LOWERED_NOT), 0);
    return true;
}

static bool look_up(linear_run *run, const lowered *node, linear *found) {
    const expr *culprit;
    for (size_t k = 0; node->uses & USES_CELLS && k < run->read_count; k++)
        if (run->reads[k] == node) {
            *found = run->read_values[k];
            return true;
        }
    if (node->uses & run->moving)
        take_one_step(run);
    return !(node->uses & USES_CELLS) && problem_evaluate(run->ctx, run->question, node->syntax, run->at,
                                                          &found->held, &culprit) == FAULT_NONE;
}

bool linear_evaluate(linear_run *run, const lowered *node, linear *found) {
    bool truth;
    *found = linear_of(0, 0);
    if (!(node->uses & (USES_CELLS | run->moving)))
        return look_up(run, node, found);
    switch (node->kind) {
    case LOWERED_INDEX:
        *found = linear_of(run->at.row, 1);
        return true;
    case LOWERED_LOOP:
        *found = linear_of(run->at.loops[node->index], node->index == run->slot);
        return true;
    case LOWERED_OPERATION:
        return operate(run, node, found);
    case LOWERED_NOT:
    case LOWERED_AND:
    case LOWERED_OR:
        return test_operands(run, node, found);
    case LOWERED_IF:
        return linear_truth(run, node->operands[0], &truth) &&
               linear_evaluate(run, node->operands[truth ? 1 : 2], found);
    case LOWERED_AT:
        return linear_evaluate(run, node->operands[1], found);
    case LOWERED_MEMBER:
        return test_member(run, node, found);
    case LOWERED_ELEMENT:
        return read_element(run, node, found);
    case LOWERED_CONSTANT:
    case LOWERED_PARAMETER:
    case LOWERED_LENGTH:
    case LOWERED_CELL:
    case LOWERED_FOLD:
    case LOWERED_PLACES:
    case LOWERED_TRACKER:
    case LOWERED_APPLY:
    case LOWERED_OVER:
    case LOWERED_COMPARISON:
    case LOWERED_CARRIED:
    case LOWERED_STEP:
        break;
    }
    return look_up(run, node, found);
}

bool linear_integer(linear_run *run, const lowered *node, linear *found) {
    return linear_evaluate(run, node, found) && !found->held.named;
}

bool linear_constant(linear_run *run, const lowered *node, int64_t *number) {
    linear found;
    bool ok = linear_integer(run, node, &found);
    cut(run, 0, found.slope);
    *number = found.held.number;
    return ok;
}

bool linear_truth(linear_run *run, const lowered *node, bool *truth) {
    linear found;
    bool ok = linear_integer(run, node, &found);
    *truth = linear_compare(run, found, linear_of(0, 0)) != 0;
    return ok;
}

static int joint_growth(const lowered *node);

/* The growth that the operands and the members of the set all have. */
static int common_growth(const lowered *node) {
    int growth = joint_growth(node->operands[0]);
    bool common = !node->set || node->set->array == SIZE_MAX || growth == 0;
    for (size_t k = 1; common && k < node->count; k++)
        common = joint_growth(node->operands[k]) == growth;
    for (size_t k = 0; common && node->set && k < node->set->count * node->set->width; k++) {
        const set_item *item = &node->set->items[k];
        common = joint_growth(item->first) == growth && (!item->last || joint_growth(item->last) == growth);
    }
    return common ? growth : NO_SLOPE;
}

/* How much it grows when i and the cells all grow by 1; or NO_SLOPE. */
static int joint_growth(const lowered *node) {
    if (!(node->uses & (USES_CELLS | USES_ROW)) || node->kind == LOWERED_CELL || node->kind == LOWERED_INDEX)
        return (node->uses & (USES_CELLS | USES_ROW)) != 0;
    if (node->kind == LOWERED_AT)
        return joint_growth(node->operands[1]);
    if (lowered_is_operation(node, OP_ADD) || lowered_is_operation(node, OP_SUBTRACT)) {
        int a = joint_growth(node->operands[0]), b = joint_growth(node->operands[1]),
            sum = node->op == OP_ADD ? a + b : a - b;
        return a == NO_SLOPE || b == NO_SLOPE || abs(sum) >= NO_SLOPE ? NO_SLOPE : sum;
    }
    bool compares =
        node->kind == LOWERED_MEMBER || (node->kind == LOWERED_OPERATION && is_comparison(node->op));
    if (!compares && node->kind != LOWERED_OPERATION && node->kind != LOWERED_NOT &&
        node->kind != LOWERED_AND && node->kind != LOWERED_OR && node->kind != LOWERED_IF)
        return NO_SLOPE;
    int growth = common_growth(node);
    return growth == 0 || (compares && growth != NO_SLOPE) ? 0 : NO_SLOPE;
}

bool sees_only_differences(const lowered *node) {
    return joint_growth(node) == 0;
}
