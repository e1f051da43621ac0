/* The expressions that read a finished outcome: cells, slices and the outcome as a whole. By now the rule is
 * known to apply, so every cell that it names exists. */
#include "lang/evaluate/evaluator.h"

#include "lang/pattern/pattern.h"

#include <assert.h>

enum { WORK_BETWEEN_POLLS = 1 << 16 };

bool evaluator_tick(evaluator *walk) {
    return ++walk->work % WORK_BETWEEN_POLLS != 0 || context_poll(walk->ctx, "checking", -1);
}

fault evaluator_rectangle(evaluator *walk, const expr *node, const scope *at, rectangle *area) {
    int64_t bounds[4] = {1, walk->question->rows, 1, walk->question->columns};
    for (size_t k = 0; k < node->count; k++) {
        fault kind = evaluator_integer(walk, node->operands[k], at, &bounds[k]);
        if (kind != FAULT_NONE)
            return kind;
    }
    *area = node->kind == EXPR_CELL ? (rectangle){{bounds[0], bounds[1]}, {bounds[0], bounds[1]}}
                                    : (rectangle){{bounds[0], bounds[2]}, {bounds[1], bounds[3]}};
    return FAULT_NONE;
}

fault evaluator_around(evaluator *walk, const expr *node, const scope *at) {
    attack_list *attacks = &walk->outcome->attacks;
    cell from = {at->row, at->column};
    size_t first = node->kind == EXPR_AROUND_CELL ? 2 : 0;
    for (size_t k = 0; k < first; k++) {
        fault kind = evaluator_integer(walk, node->operands[k], at, k ? &from.column : &from.row);
        if (kind != FAULT_NONE)
            return kind;
    }
    attacks->count = 0;
    for (size_t k = first; k < node->count; k++) {
        const expr *form = node->operands[k];
        attack next = {.slides = form->index != 0};
        fault kind = evaluator_integer(walk, form->operands[0], at, &next.down);
        if (kind == FAULT_NONE)
            kind = evaluator_integer(walk, form->operands[1], at, &next.right);
        if (kind != FAULT_NONE)
            return kind;
        if (!LIST_PUSH(walk->ctx, attacks, next))
            return FAULT_STOPPED;
    }
    if (first && !problem_wrap(walk->question, &from))
        attacks->count = 0;
    return problem_attacked(walk->ctx, walk->question, attacks->at, attacks->count, from,
                            &walk->outcome->reached)
               ? FAULT_NONE
               : FAULT_STOPPED;
}

fault evaluator_cell(evaluator *walk, const expr *node, const scope *at, value *result) {
    *result = value_of_integer(0);
    rectangle area;
    fault kind = evaluator_rectangle(walk, node, at, &area);
    if (kind == FAULT_NONE && problem_wrap(walk->question, &area.first))
        *result = walk->question->symbols.at[evaluator_symbol(walk, area.first)];
    return kind;
}

static fault read_words(evaluator *walk, const expr *node, int64_t *truth) {
    const array *words = walk->question->bindings[node->index].array;
    bool found = false;
    fault kind = node->kind == EXPR_CONTAINS ? evaluator_contains(walk, words, &found) : FAULT_NONE;
    *truth =
        node->kind == EXPR_CONTAINS ? found : order_satisfies(node->op, evaluator_compare_word(walk, words));
    return kind;
}

static fault read_whole(evaluator *walk, const expr *node, const scope *at, int64_t *number) {
    if (expr_traits_of(node->kind)->skips_inside)
        return evaluator_combine(walk, node, at, number);
    assert(walk->outcome); /* only a function with a `for` may read no cell */
    if (node->kind == EXPR_CONNECT)
        return evaluator_connect(walk, node, at, number);
    if (node->kind == EXPR_CONTAINS || node->kind == EXPR_DICTIONARY)
        return read_words(walk, node, number);
    return pattern_evaluate(walk->ctx, walk->question, node, at->loops, walk->outcome->symbols, number)
               ? FAULT_NONE
               : FAULT_STOPPED;
}

/* Most of these have one value, wherever their rule is checked. */
fault evaluator_whole(evaluator *walk, const expr *node, const scope *at, int64_t *number) {
    running_total *kept =
        walk->outcome && !evaluator_varying(walk, node) ? evaluator_recall(walk, node) : NULL;
    if (kept && kept->started) {
        *number = (int64_t)kept->so_far.amount;
        return FAULT_NONE;
    }
    fault kind = read_whole(walk, node, at, number);
    if (kept && kind == FAULT_NONE)
        *kept = (running_total){.node = node, .started = true, .so_far = {.amount = *number}};
    return kind;
}
