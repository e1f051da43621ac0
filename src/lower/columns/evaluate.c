/* Working columns out. */
#include "base/modular.h"
#include "lower/columns/nodes.h"

#include <assert.h>

enum { MOST_ENCODED = 1 << 22 };

#define FILL_LANES(result)                                                                                   \
    for (size_t k = 0; k < lanes; k++)                                                                       \
    out[k] = (result)
#define A (a.at[k & a.mask])
#define B (b.at[k & b.mask])

column_values column_values_of(const int64_t *numbers, size_t count) {
    int64_t least = numbers[0], most = least;
    for (size_t k = 1; k < count; k++) {
        least = MIN(least, numbers[k]);
        most = MAX(most, numbers[k]);
    }
    return (column_values){numbers, least == most ? 0 : SIZE_MAX, least, most, false};
}

/* The fields are set one by one, and never copied as a whole, since reading them back would then stall. */
static inline column_node *settle(column_node *node, const int64_t *at, size_t mask, int64_t least,
                                  int64_t most, bool counts_up) {
    node->values.at = at;
    node->values.mask = mask;
    node->values.least = least;
    node->values.most = most;
    node->values.counts_up = counts_up;
    return node;
}

static column_node *all_lanes(column_node *node, int64_t number) {
    node->room[0] = number;
    return settle(node, node->room, 0, number, number, false);
}

void column_bind_to(column_set *set, unsigned variable, const column_values *values) {
    if (!set->of_variable[variable])
        return;
    settle(set->of_variable[variable], values->at, values->mask, values->least, values->most,
           values->counts_up);
    set->bound_at[variable] = ++set->clock;
}

void column_bind_all(column_set *set, unsigned variable, int64_t encoded) {
    if (!set->of_variable[variable])
        return;
    all_lanes(set->of_variable[variable], encoded);
    set->bound_at[variable] = ++set->clock;
}

column_doubts columns_take_doubts(column_set *set) {
    column_doubts doubts = {set->doubts.faults, set->doubts.faults | set->doubts.bends};
    set->doubts = (column_doubts){0};
    return doubts;
}

static bool is_integer(int64_t encoded) {
    return encoded >= COLUMN_LEAST_INTEGER;
}

static bool is_always(const column_values *values, int64_t number) {
    return values->least == number && values->most == number;
}

static value decode(int64_t encoded) {
    return is_integer(encoded) ? value_of_integer(encoded) : (value){encoded - COLUMN_FIRST_NAME, true};
}

int64_t column_apply_checked(operation op, int64_t a, int64_t b) {
    value result;
    bool faults = a == COLUMN_FAULT || b == COLUMN_FAULT ||
                  value_apply(op, decode(a), decode(b), &result) != FAULT_NONE;
    return faults ? COLUMN_FAULT : column_encode(result);
}

typedef struct {
    int128 least, most;
} wide_bounds;

static wide_bounds comparison_bounds(operation op, const column_values *a, const column_values *b) {
    unsigned possible = (a->least < b->most) | (a->least <= b->most && b->least <= a->most) << 1 |
                        (a->most > b->least) << 2,
             wanted = order_satisfies(op, -1) | order_satisfies(op, 0) << 1 | order_satisfies(op, 1) << 2;
    return (wide_bounds){!(possible & ~wanted), (possible & wanted) != 0};
}

/* They take in COLUMN_FAULT if a lane may fault, or the operation has no bare loop. */
static wide_bounds operation_bounds(operation op, const column_values *a, const column_values *b) {
    const wide_bounds unknown = {COLUMN_FAULT, INT64_MAX};
    int128 a0 = a->least, a1 = a->most, b0 = b->least, b1 = b->most;
    if (MIN(a0, b0) < (op == OP_EQUAL || op == OP_UNEQUAL ? COLUMN_MISSING : COLUMN_LEAST_INTEGER))
        return unknown;
    switch (op) {
    case OP_ADD:
        return (wide_bounds){a0 + b0, a1 + b1};
    case OP_SUBTRACT:
        return (wide_bounds){a0 - b1, a1 - b0};
    case OP_MULTIPLY: {
        int128 p = a0 * b0, q = a0 * b1, r = a1 * b0, s = a1 * b1;
        return (wide_bounds){MIN(MIN(p, q), MIN(r, s)), MAX(MAX(p, q), MAX(r, s))};
    }
    case OP_ABS:
        return (wide_bounds){0, MAX(-a0, a1)};
    case OP_MIN:
        return (wide_bounds){MIN(a0, b0), MIN(a1, b1)};
    case OP_MAX:
        return (wide_bounds){MAX(a0, b0), MAX(a1, b1)};
    case OP_EQUAL:
    case OP_UNEQUAL:
    case OP_LESS:
    case OP_AT_MOST:
    case OP_GREATER:
    case OP_AT_LEAST:
        return comparison_bounds(op, a, b);
    case OP_DIVIDE:
    case OP_REMAINDER:
        return a0 < 0 || b0 < 1 ? unknown : (wide_bounds){0, op == OP_DIVIDE ? a1 / b0 : MIN(a1, b1 - 1)};
    case OP_POWER:
        return b0 == 2 && b1 == 2 ? (wide_bounds){0, MAX(a0 * a0, a1 * a1)} : unknown;
    case OP_GCD:
    case OP_XOR:
        break;
    }
    return unknown;
}

static void apply_bare(const words_kernel *kernel, operation op, word_run a, word_run b,
                       int64_t *restrict out, size_t lanes) {
    static const words_operation as_words[] = {
        [OP_ADD] = WORDS_ADD,         [OP_SUBTRACT] = WORDS_SUBTRACT, [OP_MULTIPLY] = WORDS_MULTIPLY,
        [OP_POWER] = WORDS_MULTIPLY,  [OP_ABS] = WORDS_ABS,           [OP_MIN] = WORDS_MIN,
        [OP_MAX] = WORDS_MAX,         [OP_EQUAL] = WORDS_EQUAL,       [OP_UNEQUAL] = WORDS_UNEQUAL,
        [OP_LESS] = WORDS_LESS,       [OP_AT_MOST] = WORDS_AT_MOST,   [OP_GREATER] = WORDS_LESS,
        [OP_AT_LEAST] = WORDS_AT_MOST};
    bool turned = op == OP_GREATER || op == OP_AT_LEAST;
    if (op == OP_DIVIDE)
        FILL_LANES(A / B);
    else if (op == OP_REMAINDER)
        FILL_LANES(A % B);
    else
        kernel->apply(as_words[op], turned ? b : a, turned || op == OP_POWER ? a : b, out, lanes);
}

static column_node *work_out(column_set *set, column_node *node);

static inline column_node *evaluate(column_set *set, column_id id) {
    column_node *node = set->nodes.at[id];
    bool stale = node->as_of <= (node->variables ? set->resized_at : 0);
    for (uint64_t left = node->variables; left && !stale; left &= left - 1)
        stale = node->as_of < set->bound_at[__builtin_ctzll(left)];
    if (stale) {
        node->result = work_out(set, node);
        node->as_of = set->clock;
    }
    return node->result;
}

static inline column_node *operand(column_set *set, const column_node *node, size_t k) {
    return evaluate(set, node->form.operands[k]);
}

static inline word_run lanes_of(const column_set *set, column_node *node) {
    if (!node->values.at) {
        set->kernel->count_up(node->values.least, node->room, set->lanes);
        node->values.at = node->room;
    }
    return (word_run){node->values.at, node->values.mask};
}

static column_node *settle_room(const column_set *set, column_node *node, size_t lanes) {
    int64_t least = node->room[0], most = least;
    if (lanes > 1)
        set->kernel->bound(node->room, lanes, &least, &most);
    return settle(node, node->room, least == most ? 0 : SIZE_MAX, least, most, false);
}

/* The result of a loop that had to check each lane. */
static column_node *checked(column_set *set, column_node *node, size_t lanes) {
    set->doubts.faults |= node->variables;
    return settle_room(set, node, lanes);
}

/* The same as column_apply_checked for a sum, a difference or a product, without a call. */
static inline int64_t arithmetic_checked(operation op, int64_t a, int64_t b) {
    int64_t result;
    bool overflows = op == OP_ADD        ? __builtin_add_overflow(a, b, &result)
                     : op == OP_SUBTRACT ? __builtin_sub_overflow(a, b, &result)
                                         : __builtin_mul_overflow(a, b, &result);
    return !overflows && is_integer(a) && is_integer(b) && is_integer(result) ? result : COLUMN_FAULT;
}

static column_node *apply_checking(column_set *set, column_node *node, word_run a, word_run b) {
    size_t lanes = a.mask | b.mask ? set->lanes : 1;
    int64_t *out = node->room;
    operation op = (operation)node->form.number;
    if (op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY)
        FILL_LANES(arithmetic_checked(op, A, B));
    else
        FILL_LANES(column_apply_checked(op, A, B));
    return checked(set, node, lanes);
}

static column_node *apply(column_set *set, column_node *node) {
    column_node *left = operand(set, node, 0), *right = operand(set, node, 1);
    const column_values *a = &left->values, *b = &right->values;
    operation op = (operation)node->form.number;
    size_t mask = a->mask | b->mask;
    wide_bounds bounds = operation_bounds(op, a, b);
    if (bounds.least < COLUMN_LEAST_INTEGER || bounds.most > INT64_MAX)
        return apply_checking(set, node, lanes_of(set, left), lanes_of(set, right));
    int64_t least = (int64_t)bounds.least, most = (int64_t)bounds.most;
    if (least == most)
        return all_lanes(node, least);
    if ((op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY) && is_always(b, op == OP_MULTIPLY))
        return left;
    if ((op == OP_ADD || op == OP_MULTIPLY) && is_always(a, op == OP_MULTIPLY))
        return right;
    if ((op == OP_MIN || op == OP_MAX) && (a->most <= b->least || b->most <= a->least))
        return (a->most <= b->least) == (op == OP_MIN) ? left : right;
    if ((op == OP_ADD && b->counts_up && a->least == a->most) ||
        ((op == OP_ADD || op == OP_SUBTRACT) && a->counts_up && b->least == b->most))
        return settle(node, NULL, mask, least, most, true);
    if (op != OP_ADD && op != OP_SUBTRACT && (op != OP_MULTIPLY || a->mask & b->mask))
        set->doubts.bends |= node->variables;
    apply_bare(set->kernel, op, lanes_of(set, left), lanes_of(set, right), node->room, mask ? set->lanes : 1);
    return mask ? settle(node, node->room, mask, least, most, false) : all_lanes(node, node->room[0]);
}

static column_node *choose(column_set *set, column_node *node) {
    column_node *asked = operand(set, node, 0);
    const column_values *condition = &asked->values;
    bool sound = is_integer(condition->least);
    if (sound && (is_always(condition, 0) || condition->least > 0 || condition->most < 0))
        return operand(set, node, condition->least ? 1 : 2);
    column_node *yes = operand(set, node, 1), *no = operand(set, node, 2);
    const column_values *a = &yes->values, *b = &no->values;
    if (condition->least == 0 && condition->most == 1 && is_always(a, 1) && is_always(b, 0))
        return asked;
    size_t mask = condition->mask | a->mask | b->mask, lanes = mask ? set->lanes : 1;
    int64_t *out = node->room, least = MIN(a->least, b->least);
    set->kernel->choose(lanes_of(set, asked), lanes_of(set, yes), lanes_of(set, no), out, lanes);
    set->doubts.bends |= node->variables;
    if (sound && least != COLUMN_FAULT)
        return settle(node, out, mask, least, MAX(a->most, b->most), false);
    FILL_LANES(is_integer(column_lane(condition, k)) ? out[k] : COLUMN_FAULT);
    return checked(set, node, lanes);
}

static column_node *find_missing(column_set *set, column_node *node) {
    column_node *asked = operand(set, node, 0);
    if (asked->values.least > COLUMN_MISSING)
        return all_lanes(node, 0);
    word_run a = lanes_of(set, asked);
    size_t lanes = a.mask ? set->lanes : 1;
    int64_t *out = node->room;
    FILL_LANES(A == COLUMN_MISSING);
    return settle_room(set, node, lanes);
}

static int64_t element_checked(const array *items, int64_t row, int64_t column) {
    if (row < 1 || row > items->rows || column < 1 || column > array_row_length(items, row))
        return COLUMN_FAULT;
    size_t at = array_row_start(items, row) + (size_t)column - 1;
    return column_encode(items->integers ? value_of_integer(items->integers[at])
                                         : value_of_character(items->characters[at]));
}

/* All the values of an array, or NULL if they are not worth a copy. Their bounds serve for any run of them.
 */
static const column_values *whole_array(column_set *set, size_t parameter_index) {
    const array *items = set->question->bindings[parameter_index].array;
    size_t size = array_size(items);
    if ((!items->integers && size > MOST_ENCODED) ||
        !LIST_RESERVE(set->ctx, &set->arrays, parameter_index + 1))
        return NULL;
    column_values *whole = &set->arrays.at[parameter_index];
    if (whole->at)
        return whole;
    int64_t *encoded =
        items->integers ? items->integers : arena_new(set->ctx, &set->pool, size, sizeof *encoded);
    if (!encoded)
        return NULL;
    for (size_t k = 0; !items->integers && k < size; k++)
        encoded[k] = column_encode(value_of_character(items->characters[k]));
    *whole = (column_values){.at = encoded};
    set->kernel->bound(encoded, size, &whole->least, &whole->most);
    whole->mask = whole->least < whole->most ? SIZE_MAX : 0;
    return whole;
}

/* Lanes that read consecutive values of an array need no copy of them. */
static bool read_run(column_set *set, column_node *node, const column_values *a, const column_values *b) {
    const array *items = set->question->bindings[node->form.number].array;
    bool along_row = b->counts_up && a->least == a->most,
         along_list = a->counts_up && b->least == b->most && items->columns == 1 && !items->word_starts;
    const column_values *whole = (along_row || along_list) && array_has(items, a->least, b->least) &&
                                         array_has(items, a->most, b->most)
                                     ? whole_array(set, (size_t)node->form.number)
                                     : NULL;
    if (!whole || (items->integers && !is_integer(whole->least)))
        return false;
    set->doubts.faults |= node->variables;
    settle(node, whole->at + array_row_start(items, a->least) + (size_t)b->least - 1, whole->mask,
           whole->least, whole->most, false);
    return true;
}

static column_node *gather(column_set *set, column_node *node) {
    column_node *row = operand(set, node, 0), *column = operand(set, node, 1);
    if (read_run(set, node, &row->values, &column->values))
        return node;
    const array *items = set->question->bindings[node->form.number].array;
    const word_run a = lanes_of(set, row), b = lanes_of(set, column);
    size_t mask = a.mask | b.mask, lanes = mask ? set->lanes : 1;
    int64_t *out = node->room;
    bool has_rows = row->values.least >= 1 && row->values.most <= items->rows,
         inside = has_rows && !items->word_starts && column->values.least >= 1 &&
                  column->values.most <= items->columns;
    const column_values *letters = inside && mask && !items->integers && items->columns == 1
                                       ? whole_array(set, (size_t)node->form.number)
                                       : NULL;
    if (letters) {
        const int64_t *encoded = letters->at;
        FILL_LANES(encoded[A - 1]);
        return checked(set, node, lanes);
    }
    if (items->integers && inside) {
        const int64_t *integers = items->integers, columns = items->columns;
#pragma GCC unroll 4
        for (size_t k = 0; k < lanes; k++)
            out[k] = integers[(A - 1) * columns + B - 1];
        if (is_integer(checked(set, node, lanes)->values.least))
            return node;
    }
    if (items->integers && has_rows && !a.mask) {
        const int64_t *integers = items->integers + array_row_start(items, a.at[0]),
                      length = array_row_length(items, a.at[0]);
        FILL_LANES(B >= 1 && B <= length ? column_encode(value_of_integer(integers[B - 1])) : COLUMN_FAULT);
    } else
        FILL_LANES(element_checked(items, A, B));
    return checked(set, node, lanes);
}

static column_node *look_up(column_set *set, column_node *node) {
    const word_run a = lanes_of(set, operand(set, node, 0));
    size_t lanes = a.mask ? set->lanes : 1;
    int64_t *out = node->room;
    FILL_LANES(A >= 0 && A < node->form.number ? node->form.loops[A] : COLUMN_FAULT);
    return checked(set, node, lanes);
}

static __attribute__((noinline)) column_node *ask_directly(column_set *set, column_node *node) {
    const column_form *form = &node->form;
    word_run runs[COLUMN_OPERANDS];
    size_t mask = 0;
    for (size_t n = 0; n < COLUMN_OPERANDS; n++)
        mask |= (runs[n] = lanes_of(set, operand(set, node, n))).mask;
    size_t lanes = mask ? set->lanes : 1;
    int64_t loops[MOST_SLOTS + 1] = {0}, own[COLUMN_OPERANDS];
    list_copy(loops, form->loops, (size_t)form->number * sizeof *loops);
    for (size_t k = 0; k < lanes; k++) {
        value result;
        const expr *culprit;
        for (size_t n = 0; n < COLUMN_OPERANDS; n++)
            own[n] = runs[n].at[k & runs[n].mask];
        loops[form->number] = own[2];
        scope at = {loops, own[0], own[1], {own[3], own[4]}};
        fault kind = problem_evaluate(set->ctx, set->question, form->syntax, at, &result, &culprit);
        node->room[k] = kind == FAULT_NONE ? column_encode(result) : COLUMN_FAULT;
    }
    return checked(set, node, lanes);
}

static column_node *work_out(column_set *set, column_node *node) {
    switch (node->form.kind) {
    case COLUMN_CONSTANT:
        return all_lanes(node, node->form.number);
    case COLUMN_OPERATION:
        return apply(set, node);
    case COLUMN_IF:
        return choose(set, node);
    case COLUMN_IS_MISSING:
        return find_missing(set, node);
    case COLUMN_ELEMENT:
        return gather(set, node);
    case COLUMN_LOOK_UP:
        return look_up(set, node);
    case COLUMN_DIRECT:
        return ask_directly(set, node);
    case COLUMN_VARIABLE:
        break;
    }
    return node;
}

column_values column_evaluate(column_set *set, column_id id, size_t lanes) {
    assert(lanes >= 1 && lanes <= COLUMN_LANES);
    set->resized_at = lanes == set->lanes ? set->resized_at : set->clock++;
    set->lanes = lanes;
    column_node *result = evaluate(set, id);
    word_run run = lanes_of(set, result);
    return (column_values){run.at, run.mask, result->values.least, result->values.most,
                           result->values.counts_up};
}
