/* Working columns out. */
#include "base/modular.h"
#include "lower/columns/nodes.h"

#include <assert.h>

enum { MOST_ENCODED = 1 << 22 };

#define FILL_LANES(result)                                                                                   \
    for (size_t k = 0; k < lanes; k++)                                                                       \
    out[k] = (result)
#define A column_lane(&a, k)
#define B column_lane(&b, k)

column_values column_values_of(const int64_t *numbers, size_t count) {
    int64_t least = numbers[0], most = least;
    for (size_t k = 1; k < count; k++) {
        least = MIN(least, numbers[k]);
        most = MAX(most, numbers[k]);
    }
    return (column_values){numbers, least == most ? 0 : SIZE_MAX, least, most, false};
}

static column_values all_lanes(int64_t *room, int64_t number) {
    room[0] = number;
    return (column_values){room, 0, number, number, false};
}

void column_bind(column_set *set, unsigned variable, column_values values) {
    if (!set->of_variable[variable])
        return;
    set->of_variable[variable]->values = values;
    set->changed |= (uint64_t)1 << variable;
}

void column_bind_all(column_set *set, unsigned variable, int64_t encoded) {
    if (set->of_variable[variable])
        column_bind(set, variable, all_lanes(set->of_variable[variable]->room, encoded));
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

static int64_t apply_checked(operation op, int64_t a, int64_t b) {
    value result;
    bool faults = a == COLUMN_FAULT || b == COLUMN_FAULT ||
                  value_apply(op, decode(a), decode(b), &result) != FAULT_NONE;
    return faults ? COLUMN_FAULT : column_encode(result);
}

typedef struct {
    int128 least, most;
} wide_bounds;

static wide_bounds comparison_bounds(operation op, const column_values *a, const column_values *b) {
    unsigned possible = (a->least < b->most) | (a->least <= b->most && b->least <= a->most) << 1 | (a->most > b->least) << 2,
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

static void apply_bare(const words_kernel *kernel, operation op, column_values a, column_values b,
                       int64_t *restrict out, size_t lanes) {
    static const words_operation as_words[] = {
        [OP_ADD] = WORDS_ADD, [OP_SUBTRACT] = WORDS_SUBTRACT, [OP_MULTIPLY] = WORDS_MULTIPLY, [OP_POWER] = WORDS_MULTIPLY,
        [OP_ABS] = WORDS_ABS, [OP_MIN] = WORDS_MIN, [OP_MAX] = WORDS_MAX, [OP_EQUAL] = WORDS_EQUAL,
        [OP_UNEQUAL] = WORDS_UNEQUAL, [OP_LESS] = WORDS_LESS, [OP_AT_MOST] = WORDS_AT_MOST,
        [OP_GREATER] = WORDS_LESS, [OP_AT_LEAST] = WORDS_AT_MOST};
    bool turned = op == OP_GREATER || op == OP_AT_LEAST;
    if (op == OP_DIVIDE)
        FILL_LANES(A / B);
    else if (op == OP_REMAINDER)
        FILL_LANES(A % B);
    else
        kernel->apply(as_words[op], column_run(turned ? b : a), column_run(turned || op == OP_POWER ? a : b), out, lanes);
}

static column_values evaluate(column_set *set, column_id id);

/* The result of a loop that had to check each lane. */
static column_values checked(column_set *set, const column_node *node, size_t lanes) {
    set->doubts.faults |= node->variables;
    return column_values_of(node->room, lanes);
}

static column_values apply(column_set *set, column_node *node) {
    column_values a = evaluate(set, node->form.operands[0]), b = evaluate(set, node->form.operands[1]);
    operation op = (operation)node->form.number;
    size_t mask = a.mask | b.mask, lanes = mask ? set->lanes : 1;
    int64_t *out = node->room;
    wide_bounds bounds = operation_bounds(op, &a, &b);
    if (bounds.least < COLUMN_LEAST_INTEGER || bounds.most > INT64_MAX) {
        FILL_LANES(apply_checked(op, A, B));
        return checked(set, node, lanes);
    }
    if (bounds.least == bounds.most)
        return all_lanes(out, (int64_t)bounds.least);
    if (op == OP_SUBTRACT && is_always(&b, 0))
        return a;
    if ((op == OP_ADD || op == OP_MULTIPLY) && (is_always(&a, op != OP_ADD) || is_always(&b, op != OP_ADD)))
        return is_always(&a, op != OP_ADD) ? b : a;
    if ((op == OP_MIN || op == OP_MAX) && (a.most <= b.least || b.most <= a.least))
        return (a.most <= b.least) == (op == OP_MIN) ? a : b;
    if (op != OP_ADD && op != OP_SUBTRACT && (op != OP_MULTIPLY || a.mask & b.mask))
        set->doubts.bends |= node->variables;
    bool counts_up = (op == OP_ADD && b.counts_up && a.least == a.most) ||
                     ((op == OP_ADD || op == OP_SUBTRACT) && a.counts_up && b.least == b.most);
    if (counts_up)
        set->kernel->count_up((int64_t)bounds.least, out, lanes);
    else
        apply_bare(set->kernel, op, a, b, out, lanes);
    return !mask ? all_lanes(out, out[0])
                 : (column_values){out, mask, (int64_t)bounds.least, (int64_t)bounds.most, counts_up};
}

static column_values choose(column_set *set, column_node *node) {
    column_values condition = evaluate(set, node->form.operands[0]);
    bool sound = is_integer(condition.least);
    if (sound && (is_always(&condition, 0) || condition.least > 0 || condition.most < 0))
        return evaluate(set, node->form.operands[condition.least ? 1 : 2]);
    column_values a = evaluate(set, node->form.operands[1]), b = evaluate(set, node->form.operands[2]);
    if (condition.least == 0 && condition.most == 1 && is_always(&a, 1) && is_always(&b, 0))
        return condition;
    size_t mask = condition.mask | a.mask | b.mask, lanes = mask ? set->lanes : 1;
    int64_t *out = node->room, least = MIN(a.least, b.least);
    set->kernel->choose(column_run(condition), column_run(a), column_run(b), out, lanes);
    set->doubts.bends |= node->variables;
    if (sound && least != COLUMN_FAULT)
        return (column_values){out, mask, least, MAX(a.most, b.most), false};
    FILL_LANES(is_integer(column_lane(&condition, k)) ? out[k] : COLUMN_FAULT);
    return checked(set, node, lanes);
}

static column_values find_missing(column_set *set, column_node *node) {
    column_values a = evaluate(set, node->form.operands[0]);
    size_t lanes = a.mask ? set->lanes : 1;
    int64_t *out = node->room;
    if (a.least > COLUMN_MISSING)
        return all_lanes(out, 0);
    FILL_LANES(A == COLUMN_MISSING);
    return column_values_of(out, lanes);
}

static int64_t element_checked(const array *items, int64_t row, int64_t column) {
    if (row < 1 || row > items->rows || column < 1 || column > array_row_length(items, row))
        return COLUMN_FAULT;
    size_t at = array_row_start(items, row) + (size_t)column - 1;
    return column_encode(items->integers ? value_of_integer(items->integers[at])
                                         : value_of_character(items->characters[at]));
}

/* All the values of an array, or NULL if they are not worth a copy. Their bounds serve for any run of them. */
static const column_values *whole_array(column_set *set, size_t parameter_index) {
    const array *items = set->question->bindings[parameter_index].array;
    size_t size = array_size(items);
    if ((!items->integers && size > MOST_ENCODED) || !LIST_RESERVE(set->ctx, &set->arrays, parameter_index + 1))
        return NULL;
    column_values *whole = &set->arrays.at[parameter_index];
    if (whole->at)
        return whole;
    int64_t *encoded = items->integers ? items->integers : arena_new(set->ctx, &set->pool, size, sizeof *encoded);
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
static bool read_run(column_set *set, size_t parameter_index, column_values a, column_values b, column_values *run) {
    const array *items = set->question->bindings[parameter_index].array;
    bool along_row = b.counts_up && a.least == a.most,
         along_list = a.counts_up && b.least == b.most && items->columns == 1 && !items->word_starts;
    const column_values *whole = (along_row || along_list) && array_has(items, a.least, b.least) &&
                                         array_has(items, a.most, b.most)
                                     ? whole_array(set, parameter_index)
                                     : NULL;
    if (!whole || (items->integers && !is_integer(whole->least)))
        return false;
    *run = *whole;
    run->at += array_row_start(items, a.least) + (size_t)b.least - 1;
    return true;
}

static column_values gather(column_set *set, column_node *node) {
    column_values a = evaluate(set, node->form.operands[0]), b = evaluate(set, node->form.operands[1]);
    const array *items = set->question->bindings[node->form.number].array;
    size_t mask = a.mask | b.mask, lanes = mask ? set->lanes : 1;
    int64_t *out = node->room, least = INT64_MAX, most = INT64_MIN;
    column_values run;
    if (read_run(set, (size_t)node->form.number, a, b, &run)) {
        set->doubts.faults |= node->variables;
        return run;
    }
    if (items->integers && !items->word_starts && a.least >= 1 && a.most <= items->rows && b.least >= 1 &&
        b.most <= items->columns) {
        const int64_t *integers = items->integers, columns = items->columns;
        for (size_t k = 0; k < lanes; k++) {
            int64_t found = integers[(A - 1) * columns + B - 1];
            least = MIN(least, found);
            most = MAX(most, found);
            out[k] = found;
        }
        set->doubts.faults |= node->variables;
        if (is_integer(least))
            return (column_values){out, mask, least, most, false};
    }
    FILL_LANES(element_checked(items, A, B));
    return checked(set, node, lanes);
}

static column_values ask_directly(column_set *set, column_node *node) {
    const column_form *form = &node->form;
    column_values a = evaluate(set, form->operands[0]), b = evaluate(set, form->operands[1]),
                  next = evaluate(set, form->operands[2]),
                  step[] = {evaluate(set, form->operands[3]), evaluate(set, form->operands[4])};
    size_t lanes = a.mask | b.mask | next.mask | step[0].mask | step[1].mask ? set->lanes : 1;
    int64_t loops[MOST_SLOTS + 1] = {0};
    list_copy(loops, form->loops, (size_t)form->number * sizeof *loops);
    for (size_t k = 0; k < lanes; k++) {
        value result;
        const expr *culprit;
        loops[form->number] = column_lane(&next, k);
        scope at = {loops, A, B, {column_lane(&step[0], k), column_lane(&step[1], k)}};
        fault kind = problem_evaluate(set->ctx, set->question, form->syntax, at, &result, &culprit);
        node->room[k] = kind == FAULT_NONE ? column_encode(result) : COLUMN_FAULT;
    }
    return checked(set, node, lanes);
}

static column_values work_out(column_set *set, column_node *node) {
    switch (node->form.kind) {
    case COLUMN_CONSTANT:
        return all_lanes(node->room, node->form.number);
    case COLUMN_OPERATION:
        return apply(set, node);
    case COLUMN_IF:
        return choose(set, node);
    case COLUMN_IS_MISSING:
        return find_missing(set, node);
    case COLUMN_ELEMENT:
        return gather(set, node);
    case COLUMN_DIRECT:
        return ask_directly(set, node);
    case COLUMN_VARIABLE:
        break;
    }
    return node->values;
}

static inline column_values evaluate(column_set *set, column_id id) {
    column_node *node = set->nodes.at[id];
    if (!node->known)
        node->values = work_out(set, node);
    node->known = true;
    return node->values;
}

column_values column_evaluate(column_set *set, column_id id, size_t lanes) {
    assert(lanes >= 1 && lanes <= COLUMN_LANES);
    uint64_t changed = lanes == set->lanes ? set->changed : UINT64_MAX;
    for (size_t k = 0; changed && k < set->nodes.count; k++)
        set->nodes.at[k]->known &= !(set->nodes.at[k]->variables & changed);
    set->changed = 0;
    set->lanes = lanes;
    return evaluate(set, id);
}
