/* Slices of the input and their functions, and slices of either kind against each other. */
#include "lang/evaluate/evaluator.h"

static bool holds_columns(const input_window *window, int64_t row) {
    int64_t first = window->area.first.column, last = window->area.last.column;
    while (window->items->holes && first < last && array_has(window->items, row, first))
        first++;
    return array_has(window->items, row, first) && array_has(window->items, row, last);
}

fault evaluator_window(evaluator *walk, const expr *node, const scope *at, input_window *window) {
    const array *items = walk->question->bindings[node->index].array;
    bool slice = expr_is_input_slice(node);
    int64_t bounds[4] = {1, slice ? items->rows : 1, 1, 1};
    for (size_t k = 0; k < node->count; k++) {
        fault kind = evaluator_integer(walk, node->operands[k], at, &bounds[slice ? k : 2 * k]);
        if (kind != FAULT_NONE)
            return kind;
        if (!slice)
            bounds[2 * k + 1] = bounds[2 * k];
    }
    *window =
        (input_window){items, {{bounds[0], bounds[2]}, {bounds[1], bounds[3]}}, slice && node->count < 4};
    if (rectangle_is_empty(window->area)) {
        window->area = (rectangle){{1, 1}, {0, 0}};
        return FAULT_NONE;
    }
    bool inside = bounds[0] >= 1 && bounds[1] <= items->rows;
    for (int64_t row = bounds[0]; inside && !window->whole_rows && row <= bounds[1]; row++)
        inside = holds_columns(window, row);
    return inside ? FAULT_NONE : evaluator_blame(walk, FAULT_OUTSIDE_ARRAY, node);
}

static value value_at(const array *items, size_t position) {
    return items->integers ? value_of_integer(items->integers[position])
                           : value_of_character(items->characters[position]);
}

static fault input_values(evaluator *walk, const expr *slice, const scope *at, value_list *values) {
    input_window window;
    fault kind = evaluator_window(walk, slice, at, &window);
    if (kind != FAULT_NONE)
        return kind;
    for (int64_t row = window.area.first.row; row <= window.area.last.row; row++) {
        stretch part = window_row(&window, row);
        for (size_t k = part.start; k < part.end; k++)
            if (!LIST_PUSH(walk->ctx, values, value_at(window.items, k)))
                return FAULT_STOPPED;
    }
    return FAULT_NONE;
}

static bool push_cell(evaluator *walk, cell at, value_list *values) {
    problem_wrap(walk->question, &at);
    uint32_t symbol = evaluator_symbol(walk, at);
    return evaluator_tick(walk) &&
           (symbol == NO_ID || LIST_PUSH(walk->ctx, values, walk->question->symbols.at[symbol]));
}

fault evaluator_slice(evaluator *walk, const expr *slice, const scope *at, value_list *values) {
    values->count = 0;
    if (expr_is_input_slice(slice))
        return input_values(walk, slice, at, values);
    rectangle area = {{1, 1}, {0, 0}};
    fault kind =
        is_around(slice) ? evaluator_around(walk, slice, at) : evaluator_rectangle(walk, slice, at, &area);
    if (kind != FAULT_NONE)
        return kind;
    for (size_t k = 0; is_around(slice) && k < walk->outcome->reached.count; k++)
        if (!push_cell(walk, walk->outcome->reached.at[k], values))
            return FAULT_STOPPED;
    cell next = area.first;
    for (bool more = !rectangle_is_empty(area); more; more = rectangle_next(area, &next))
        if (!push_cell(walk, next, values))
            return FAULT_STOPPED;
    return FAULT_NONE;
}

fault problem_input_slice(ways_context *ctx, const problem *question, const expr *slice, scope at,
                          const substitution *substitutions, size_t count, value_list *values,
                          const expr **culprit) {
    evaluator walk = evaluator_with(ctx, question, substitutions, count);
    return evaluator_report(&walk, evaluator_slice(&walk, slice, &at, values), culprit);
}

/* Of two values that differ. Among the input, named characters follow the digits, by their code points. */
static fault order_values(evaluator *walk, const expr *node, value a, value b, int *sign) {
    if (node->kind == EXPR_COMPARE_INPUTS || node->op == OP_EQUAL || node->op == OP_UNEQUAL) {
        *sign = (a.named != b.named ? b.named : a.number < b.number) ? -1 : 1;
        return FAULT_NONE;
    }
    uint32_t left = problem_find_symbol(walk->question, a), right = problem_find_symbol(walk->question, b);
    *sign = left < right ? -1 : 1;
    return left == NO_ID || right == NO_ID ? evaluator_blame(walk, FAULT_NOT_A_SYMBOL, node) : FAULT_NONE;
}

fault evaluator_compare(evaluator *walk, const expr *node, const scope *at, int64_t *truth) {
    value_list left = {0}, right = {0};
    fault kind = evaluator_slice(walk, node->operands[0], at, &left);
    if (kind == FAULT_NONE)
        kind = evaluator_slice(walk, node->operands[1], at, &right);
    size_t same = 0, shorter = MIN(left.count, right.count);
    while (same < shorter && value_equal(left.at[same], right.at[same]))
        same++;
    int sign = (left.count > right.count) - (left.count < right.count);
    if (kind == FAULT_NONE && same < shorter)
        kind = order_values(walk, node, left.at[same], right.at[same], &sign);
    *truth = order_satisfies(node->op, sign);
    LIST_FREE(walk->ctx, &left, &right);
    return kind;
}

/* The members of a set: an interval for each value or range, and two for each pair. */
typedef LIST(interval) interval_list;

static fault read_members(evaluator *walk, const expr *set, size_t width, const scope *at,
                          interval_list *members) {
    for (size_t k = 0; k < set->count * width; k++) {
        interval range;
        fault kind = evaluator_interval(
            walk, width == 2 ? set->operands[k / 2]->operands[k % 2] : set->operands[k], at, &range);
        if (kind != FAULT_NONE)
            return kind;
        if (!LIST_PUSH(walk->ctx, members, range))
            return FAULT_STOPPED;
    }
    return FAULT_NONE;
}

static bool is_listed(const interval_list *members, size_t width, const array *items, size_t position) {
    for (size_t k = 0; k < members->count; k += width)
        if (interval_holds(members->at[k], value_at(items, position)) &&
            (width == 1 || interval_holds(members->at[k + 1], value_at(items, position + 1))))
            return true;
    return false;
}

/* A long word is read once, however many of its letters are counted. */
static bool count_quickly(evaluator *walk, const expr *slice, const interval_list *members, int64_t *count) {
    const array *items = walk->question->bindings[slice->index].array;
    const int64_t *counts = slice->kind == EXPR_ARRAY && array_size(items) > MEMO_CHARACTERS
                                ? memo_counts(walk, slice->index)
                                : NULL;
    if (!counts || counts[MEMO_CHARACTERS])
        return false;
    for (uint32_t code = 0; code < MEMO_CHARACTERS; code++)
        *count += is_listed(members, 1, &(array){.characters = &code}, 0) ? counts[code] : 0;
    return true;
}

static fault count_input(evaluator *walk, const expr *node, const scope *at, const input_window *window,
                         int64_t *count) {
    const expr *set = node->operands[1];
    size_t width = set->count > 0 && set->operands[0]->kind == EXPR_PAIR ? 2 : 1;
    interval_list members = {0};
    fault kind = read_members(walk, set, width, at, &members);
    bool reads =
        kind == FAULT_NONE && !(width == 1 && count_quickly(walk, node->operands[0], &members, count));
    for (int64_t row = window->area.first.row; reads && row <= window->area.last.row; row++) {
        stretch part = window_row(window, row);
        if (width == 2)
            *count += part.end - part.start >= 2 && is_listed(&members, width, window->items, part.start);
        for (size_t k = part.start; width == 1 && k < part.end; k++)
            *count += is_listed(&members, width, window->items, k);
    }
    LIST_FREE(walk->ctx, &members);
    return kind;
}

bool evaluator_sum_quickly(evaluator *walk, const expr *slice, const input_window *window, int128 *sum) {
    enum { SHORTEST = 32 };
    int64_t first = window->area.first.row, last = window->area.last.row;
    if (slice->kind == EXPR_ARRAY || last < first) /* the sum of a whole array is kept by itself */
        return false;
    size_t start = window_row(window, first).start, end = window_row(window, last).end;
    const int128 *sums = end - start >= SHORTEST ? memo_sums(walk, slice->index) : NULL;
    *sum = sums && window->whole_rows ? sums[end] - sums[start] : 0;
    for (int64_t row = first; sums && !window->whole_rows && row <= last; row++)
        *sum += sums[window_row(window, row).end] - sums[window_row(window, row).start];
    return sums != NULL;
}

static fault fold_input(evaluator *walk, const expr *node, const scope *at, const input_window *window,
                        int64_t *number) {
    int64_t modulus;
    tally so_far = {0};
    fault kind = evaluator_modulus(walk, node, at, &modulus);
    so_far.terms =
        node->over == OVER_SUM && evaluator_sum_quickly(walk, node->operands[0], window, &so_far.amount);
    int64_t last = so_far.terms ? 0 : window->area.last.row;
    for (int64_t row = window->area.first.row; kind == FAULT_NONE && row <= last; row++) {
        stretch part = window_row(window, row);
        for (size_t k = part.start; kind == FAULT_NONE && k < part.end; k++)
            kind = tally_add(walk->ctx, &so_far, node->over, modulus, value_at(window->items, k))
                       ? FAULT_NONE
                       : FAULT_STOPPED;
    }
    if (kind == FAULT_NONE)
        kind = evaluator_blame(walk, tally_result(&so_far, node->over, modulus, number), node);
    if (node->over == OVER_DISTINCT)
        intern_free(walk->ctx, &so_far.seen);
    return kind;
}

fault evaluator_input(evaluator *walk, const expr *node, const scope *at, value *result) {
    input_window window;
    *result = value_of_integer(0);
    fault kind = evaluator_window(walk, node->kind == EXPR_LETTER ? node : node->operands[0], at, &window);
    if (kind != FAULT_NONE)
        return kind;
    int64_t rows = window.area.last.row - window.area.first.row + 1;
    if (node->kind == EXPR_LETTER) {
        *result = value_at(window.items, window_row(&window, window.area.first.row).start);
    } else if (node->over == OVER_ROWS) {
        result->number = rows;
    } else if (node->over == OVER_LENGTH) {
        stretch part = rows ? window_row(&window, window.area.first.row) : (stretch){0, 0};
        result->number = (int64_t)(part.end - part.start);
    } else {
        return node->over == OVER_COUNT ? count_input(walk, node, at, &window, &result->number)
                                        : fold_input(walk, node, at, &window, &result->number);
    }
    return FAULT_NONE;
}
