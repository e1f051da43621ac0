/* Evaluates the exact parts of weights and averages in fractions, and hands the rest to the 64-bit walk. */
#include "lang/evaluate/evaluator.h"

typedef struct {
    const expr *node;
    bool started;
    mpq_ptr amount;
    mpq_t term, base;
} exact_tally;

static fault add_fraction(evaluator *walk, exact_tally *so_far, const mpq_t term) {
    static const operation operations[] = {
        [OVER_SUM] = OP_ADD, [OVER_PRODUCT] = OP_MULTIPLY, [OVER_MIN] = OP_MIN, [OVER_MAX] = OP_MAX};
    fault kind = FAULT_NONE;
    if (!so_far->started)
        mpq_set(so_far->amount, term);
    else if (so_far->node->kind == EXPR_NUMBER)
        kind = fraction_apply(walk->ctx, OP_MULTIPLY, so_far->amount, so_far->base, so_far->amount);
    if (so_far->started && kind == FAULT_NONE)
        kind =
            fraction_apply(walk->ctx, operations[so_far->node->over], so_far->amount, term, so_far->amount);
    so_far->started = true;
    return evaluator_tick(walk) ? evaluator_blame(walk, kind, so_far->node) : FAULT_STOPPED;
}

static fault add_term(evaluator *walk, void *job, const expr *term, const scope *at, bool *done) {
    exact_tally *so_far = job;
    fault kind = evaluator_fraction(walk, term, at, so_far->term);
    *done = false;
    return kind != FAULT_NONE ? kind : add_fraction(walk, so_far, so_far->term);
}

static fault add_input_fractions(evaluator *walk, exact_tally *so_far, const expr *slice, const scope *at) {
    input_window window;
    fault kind = evaluator_window(walk, slice, at, &window);
    if (kind != FAULT_NONE)
        return kind;
    for (int64_t row = window.area.first.row; row <= window.area.last.row; row++) {
        stretch part = window_row(&window, row);
        for (size_t k = part.start; kind == FAULT_NONE && k < part.end; k++)
            kind = add_fraction(walk, so_far, window.items->fractions[k]);
    }
    return kind;
}

static fault add_slice(evaluator *walk, exact_tally *so_far, const expr *slice, const scope *at) {
    if (expr_is_input_slice(slice) &&
        parameter_holds_fractions(&walk->question->model->parameters.at[slice->index]))
        return add_input_fractions(walk, so_far, slice, at);
    input_window window;
    int128 sum;
    if (so_far->node->kind == EXPR_INPUT_FOLD && so_far->node->over == OVER_SUM &&
        evaluator_window(walk, slice, at, &window) == FAULT_NONE &&
        evaluator_sum_quickly(walk, slice, &window, &sum) && sum == (int64_t)sum) {
        mpq_set_si(so_far->amount, (int64_t)sum, 1);
        return FAULT_NONE;
    }
    value_list values = {0};
    fault kind = evaluator_slice(walk, slice, at, &values);
    for (size_t k = 0; kind == FAULT_NONE && k < values.count; k++) {
        mpq_set_si(so_far->term, values.at[k].number, 1);
        kind = values.at[k].named ? evaluator_blame(walk, FAULT_NAMED_SYMBOL, so_far->node)
                                  : add_fraction(walk, so_far, so_far->term);
    }
    LIST_FREE(walk->ctx, &values);
    return kind;
}

/* `number` counts as a sum, in which what has been added so far is first multiplied by the base. */
static fault fold(evaluator *walk, const expr *node, const scope *at, mpq_t result) {
    exact_tally so_far = {.node = node, .amount = result};
    mpq_inits(so_far.term, so_far.base, NULL);
    mpq_set_ui(result, node->over == OVER_PRODUCT, 1);
    fault kind =
        node->kind == EXPR_NUMBER ? evaluator_fraction(walk, node->operands[1], at, so_far.base) : FAULT_NONE;
    if (kind == FAULT_NONE)
        kind = expr_traits_of(node->kind)->skips_inside ? evaluator_terms(walk, node, at, add_term, &so_far)
                                                        : add_slice(walk, &so_far, node->operands[0], at);
    if (kind == FAULT_NONE && !so_far.started && (node->over == OVER_MIN || node->over == OVER_MAX))
        kind = evaluator_blame(walk, FAULT_EMPTY_SLICE, node);
    mpq_clears(so_far.term, so_far.base, NULL);
    return kind;
}

static fault operate(evaluator *walk, const expr *node, const scope *at, mpq_t result) {
    mpq_t right;
    mpq_init(right);
    fault kind = evaluator_fraction(walk, node->operands[0], at, result);
    if (kind == FAULT_NONE && node->count == 2)
        kind = evaluator_fraction(walk, node->operands[1], at, right);
    if (kind == FAULT_NONE)
        kind = evaluator_blame(walk, fraction_apply(walk->ctx, node->op, result, right, result), node);
    mpq_clear(right);
    return kind;
}

static fault read_fraction(evaluator *walk, const expr *node, const scope *at, mpq_t result) {
    input_window window;
    fault kind = evaluator_window(walk, node, at, &window);
    if (kind == FAULT_NONE)
        mpq_set(result, window.items->fractions[window_row(&window, window.area.first.row).start]);
    return kind;
}

fault evaluator_fraction(evaluator *walk, const expr *node, const scope *at, mpq_t result) {
    bool whole = !node->exact || evaluator_substitute(walk, node, at);
    if (whole || node->kind == EXPR_IF) {
        int64_t number;
        fault kind = evaluator_integer(walk, whole ? node : node->operands[0], at, &number);
        if (kind == FAULT_NONE && !whole)
            return evaluator_fraction(walk, node->operands[number ? 1 : 2], at, result);
        mpq_set_si(result, number, 1);
        return kind;
    }
    if (node->kind == EXPR_FRACTION) {
        mpq_set(result, node->fraction);
        return FAULT_NONE;
    }
    return node->kind == EXPR_OPERATION        ? operate(walk, node, at, result)
           : node->kind == EXPR_INPUT_FRACTION ? read_fraction(walk, node, at, result)
                                               : memo_fraction(walk, node, at, fold, result);
}

fault problem_evaluate_exact(ways_context *ctx, const problem *question, const expr *node, scope at,
                             const substitution *substitutions, size_t count, mpq_t result,
                             const expr **culprit) {
    evaluator walk = evaluator_with(ctx, question, substitutions, count);
    return evaluator_report(&walk, evaluator_fraction(&walk, node, &at, result), culprit);
}
