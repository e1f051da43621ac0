#include "lower/linear/values.h"

enum { HIGHEST_POWER = 64, DEEPEST = 2 * MOST_HEIGHT, NODE_WORK = 16 };

static piecewise number(rule_reader *self, int64_t amount) {
    return piecewise_between(&self->linear, amount, amount);
}

/* Where it is evaluated it faults, so any value will do. */
static piecewise faulty(rule_reader *self) {
    self->may_fault = true;
    return number(self, 0);
}

static piecewise truth_of(rule_reader *self, piecewise found) {
    int64_t known;
    return piecewise_is_number(&self->linear, found, &known)
               ? number(self, known != 0)
               : piecewise_compare(&self->linear, found, number(self, 0));
}

/* Any function of what is constant between walls is so too. */
static piecewise function_of(rule_reader *self, piecewise a, piecewise b) {
    self->may_fault = true;
    return a.degree || b.degree ? piecewise_give_up(&self->linear, NOT_LINEAR) : piecewise_unknown(0);
}

static piecewise extreme(rule_reader *self, piecewise a, piecewise b, int sign) {
    if (self->settles)
        piecewise_compare(&self->linear, a, b);
    return piecewise_extreme(&self->linear, a, b, sign);
}

static piecewise divide(rule_reader *self, piecewise a, piecewise b, bool remainder) {
    int64_t divisor = 0;
    bool plain = b.degree || (piecewise_is_number(&self->linear, b, &divisor) && divisor);
    return plain ? piecewise_divide(&self->linear, a, b, remainder) : function_of(self, a, b);
}

static piecewise power(rule_reader *self, piecewise base, piecewise exponent) {
    int64_t times;
    if (!piecewise_is_number(&self->linear, exponent, &times) || times < 0 || times > HIGHEST_POWER)
        return function_of(self, base, exponent);
    piecewise made = number(self, 1);
    while (times-- > 0)
        made = piecewise_multiply(&self->linear, made, base);
    return made;
}

static piecewise operate(rule_reader *self, operation op, bool exact, piecewise a, piecewise b) {
    linear_reader *linear = &self->linear;
    switch (op) {
    case OP_ADD:
        return piecewise_add(linear, a, b);
    case OP_SUBTRACT:
        return piecewise_subtract(linear, a, b);
    case OP_MULTIPLY:
        return piecewise_multiply(linear, a, b);
    case OP_DIVIDE:
        return exact ? piecewise_multiply(linear, a, function_of(self, b, b)) : divide(self, a, b, false);
    case OP_REMAINDER:
        return divide(self, a, b, true);
    case OP_POWER:
        return power(self, a, b);
    case OP_ABS:
        return extreme(self, a, piecewise_subtract(linear, number(self, 0), a), 1);
    case OP_MIN:
    case OP_MAX:
        return extreme(self, a, b, op == OP_MAX ? 1 : -1);
    case OP_EQUAL:
    case OP_UNEQUAL:
    case OP_LESS:
    case OP_AT_MOST:
    case OP_GREATER:
    case OP_AT_LEAST:
        return piecewise_compare(linear, a, b);
    case OP_GCD:
    case OP_XOR:
        break;
    }
    return function_of(self, a, b);
}

static piecewise of_operation(rule_reader *self, const expr *node, const scope *at) {
    piecewise right = node->count > 1 ? linear_value(self, node->operands[1], at) : number(self, 0);
    bool settled = self->settles;
    self->settles |= node->op == OP_REMAINDER && !right.degree;
    piecewise left = linear_value(self, node->operands[0], at);
    self->settles = settled;
    return operate(self, node->op, node->exact, left, right);
}

static piecewise of_logic(rule_reader *self, const expr *node, const scope *at) {
    for (size_t k = 0; k < node->count; k++) {
        int64_t known;
        if (piecewise_is_number(&self->linear, truth_of(self, linear_value(self, node->operands[k], at)),
                                &known) &&
            known == (node->kind == EXPR_OR))
            break;
    }
    return piecewise_between(&self->linear, 0, 1);
}

static piecewise of_choice(rule_reader *self, const expr *node, const scope *at) {
    int64_t known;
    if (piecewise_is_number(&self->linear, truth_of(self, linear_value(self, node->operands[0], at)), &known))
        return linear_value(self, node->operands[known ? 1 : 2], at);
    piecewise yes = linear_value(self, node->operands[1], at);
    return piecewise_either(&self->linear, yes, linear_value(self, node->operands[2], at));
}

/* `half` tells which part of a listed pair it is compared with. */
static void compare_with_set(rule_reader *self, piecewise wanted, const expr *set, size_t half,
                             const scope *at) {
    if (set->kind != EXPR_SET)
        function_of(self, wanted, wanted);
    for (size_t k = 0; set->kind == EXPR_SET && k < set->count; k++) {
        const expr *item =
            set->operands[k]->kind == EXPR_PAIR ? set->operands[k]->operands[half] : set->operands[k];
        bool range = item->kind == EXPR_RANGE;
        for (size_t end = 0; end <= range; end++)
            piecewise_compare(&self->linear, wanted,
                              linear_value(self, range ? item->operands[end] : item, at));
    }
}

static piecewise of_membership(rule_reader *self, const expr *node, const scope *at) {
    const expr *wanted = node->operands[0];
    bool pair = wanted->kind == EXPR_PAIR;
    for (size_t half = 0; half <= pair; half++)
        compare_with_set(self, linear_value(self, pair ? wanted->operands[half] : wanted, at),
                         node->operands[1], half, at);
    return piecewise_between(&self->linear, 0, 1);
}

static void push_term(rule_reader *self, piecewise next) {
    (void)LIST_PUSH(self->linear.ctx, &self->terms, next);
}

static void push_cell(rule_reader *self, cell at) {
    const problem *question = self->walk.question;
    uint32_t coordinate = linear_spend(&self->linear, 1) && problem_wrap(question, &at)
                              ? self->coordinates.at[problem_cell_index(question, at)]
                              : NO_ID;
    if (coordinate != NO_ID)
        push_term(self, piecewise_coordinate(&self->linear, coordinate));
}

static void push_cells(rule_reader *self, const expr *slice, const scope *at) {
    rectangle area;
    if (expr_is_input_slice(slice)) {
        piecewise_give_up(&self->linear, NOT_LINEAR);
    } else if (is_around(slice) ? evaluator_around(&self->walk, slice, at)
                                : evaluator_rectangle(&self->walk, slice, at, &area)) {
        self->may_fault = true;
    } else if (is_around(slice)) {
        for (size_t k = 0; k < self->walk.outcome->reached.count; k++)
            push_cell(self, self->walk.outcome->reached.at[k]);
    } else {
        cell next = area.first;
        for (bool more = !rectangle_is_empty(area); more && linear_ok(&self->linear);
             more = rectangle_next(area, &next))
            push_cell(self, next);
    }
}

static fault visit_term(evaluator *walk, void *job, const expr *term, const scope *at, bool *done) {
    (void)walk;
    rule_reader *self = job;
    push_term(self, linear_value(self, term, at));
    *done = !linear_ok(&self->linear);
    return FAULT_NONE;
}

/* Of the terms from `base` on, which only ask something of each. */
static piecewise count_terms(rule_reader *self, const expr *node, size_t base, const scope *at) {
    size_t end = self->terms.count;
    for (size_t k = base; k < end && linear_ok(&self->linear); k++) {
        if (node->kind == EXPR_COUNT)
            compare_with_set(self, self->terms.at[k], node->operands[0], 0, at);
        else if (node->kind == EXPR_PLACES || node->over != OVER_DISTINCT)
            truth_of(self, self->terms.at[k]);
        else
            for (size_t other = base; other < k; other++)
                piecewise_compare(&self->linear, self->terms.at[k], self->terms.at[other]);
    }
    bool asks = node->kind == EXPR_OVER && node->over != OVER_DISTINCT;
    return piecewise_between(&self->linear, 0, asks ? 1 : (int64_t)(end - base));
}

static piecewise combine_terms(rule_reader *self, const expr *node, size_t base, const scope *at) {
    static const operation operations[] = {[OVER_SUM] = OP_ADD,
                                           [OVER_PRODUCT] = OP_MULTIPLY,
                                           [OVER_MIN] = OP_MIN,
                                           [OVER_MAX] = OP_MAX,
                                           [OVER_XOR] = OP_XOR};
    if (node->kind == EXPR_COUNT || node->kind == EXPR_PLACES || node->over >= COUNT_OF(operations))
        return count_terms(self, node, base, at);
    bool digits = node->kind == EXPR_NUMBER;
    operation op = digits ? OP_ADD : operations[node->over];
    if (base == self->terms.count)
        return op == OP_MIN || op == OP_MAX ? faulty(self) : number(self, op == OP_MULTIPLY);
    piecewise made = self->terms.at[base],
              radix = digits ? linear_value(self, node->operands[1], at) : number(self, 1);
    for (size_t k = base + 1; k < self->terms.count; k++)
        made = operate(self, op, node->exact, digits ? piecewise_multiply(&self->linear, made, radix) : made,
                       self->terms.at[k]);
    return made;
}

/* A product may come with its modulus, and a number with what it is compared with or divided by. */
static piecewise of_fold(rule_reader *self, const expr *node, const scope *at) {
    bool digits = node->kind == EXPR_NUMBER, settled = self->settles;
    bool has_operand = digits ? !node->exact : node->over == OVER_PRODUCT && node->op == OP_REMAINDER;
    size_t base = self->terms.count;
    self->settles |= has_operand;
    if (expr_traits_of(node->kind)->skips_inside)
        self->may_fault |= evaluator_terms(&self->walk, node, at, visit_term, self) != FAULT_NONE;
    else
        push_cells(self, node->operands[node->kind == EXPR_COUNT], at);
    piecewise made = combine_terms(self, node, base, at);
    self->terms.count = base;
    self->settles = settled;
    return has_operand
               ? operate(self, node->op, false, made, linear_value(self, node->operands[1 + digits], at))
               : made;
}

/* A cell, or two slices that are compared. */
static piecewise of_cells(rule_reader *self, const expr *node, const scope *at) {
    size_t base = self->terms.count;
    bool single = node->kind == EXPR_CELL;
    push_cells(self, single ? node : node->operands[0], at);
    size_t middle = self->terms.count;
    if (!single)
        push_cells(self, node->operands[1], at);
    for (size_t k = 0; base + k < middle && middle + k < self->terms.count; k++)
        piecewise_compare(&self->linear, self->terms.at[base + k], self->terms.at[middle + k]);
    self->terms.count = base;
    return !single         ? piecewise_between(&self->linear, 0, 1)
           : middle > base ? self->terms.at[base]
                           : faulty(self);
}

static piecewise of_carried(rule_reader *self, const expr *node, const scope *at) {
    scope own = {.column = 1};
    if (evaluator_integer(&self->walk, node->operands[0], at, &own.row))
        return faulty(self);
    const expr *line = definition_line(&self->walk.question->model->definitions.at[node->index], own.row);
    return linear_value(self, line, &own);
}

/* A cell that holds a named symbol has walls of its own, so any number can stand for the name. */
static piecewise of_constant(rule_reader *self, const expr *node, const scope *at) {
    value found;
    return evaluator_value(&self->walk, node, at, &found) || found.named ? faulty(self)
                                                                         : number(self, found.number);
}

static piecewise of_parameter(rule_reader *self, const expr *node, const scope *at) {
    const problem *question = self->walk.question;
    if (node->index == self->parameter)
        return piecewise_coordinate(&self->linear, self->linear.space->width - 1);
    return question->bindings[node->index].given
               ? of_constant(self, node, at)
               : linear_value(self, question->model->parameters.at[node->index].definition, at);
}

static piecewise of_element(rule_reader *self, const expr *node, const scope *at) {
    piecewise made = piecewise_unknown(0);
    for (size_t k = 0; k < node->count; k++)
        made = function_of(self, made, linear_value(self, node->operands[k], at));
    return made;
}

static piecewise of_node(rule_reader *self, const expr *node, const scope *at) {
    switch (node->kind) {
    case EXPR_PARAMETER:
        return of_parameter(self, node, at);
    case EXPR_OPERATION:
        return of_operation(self, node, at);
    case EXPR_NOT:
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_CHAIN:
        return of_logic(self, node, at);
    case EXPR_IF:
        return of_choice(self, node, at);
    case EXPR_IN:
        return of_membership(self, node, at);
    case EXPR_CELL:
    case EXPR_COMPARE_SLICES:
        return of_cells(self, node, at);
    case EXPR_COUNT:
    case EXPR_SUM:
    case EXPR_DISTINCT:
    case EXPR_EXTREME:
    case EXPR_NUMBER:
    case EXPR_PRODUCT:
    case EXPR_XOR:
    case EXPR_PLACES:
    case EXPR_TOTAL:
    case EXPR_OVER:
        return of_fold(self, node, at);
    case EXPR_AT:
        return linear_value(self, node->operands[1], at);
    case EXPR_CARRIED:
        return of_carried(self, node, at);
    case EXPR_ELEMENT:
    case EXPR_FRACTION:
    case EXPR_INPUT_FRACTION:
        return of_element(self, node, at);
    case EXPR_VALUE:
    case EXPR_LOOP:
    case EXPR_ROW:
    case EXPR_COLUMN:
    case EXPR_LENGTH:
    case EXPR_PAIR:
    case EXPR_RANGE:
    case EXPR_SET:
    case EXPR_ARRAY:
    case EXPR_WHOLE:
    case EXPR_SLICE:
    case EXPR_AROUND:
    case EXPR_ATTACK:
    case EXPR_PATTERN:
    case EXPR_MATCHES:
    case EXPR_CONTAINS:
    case EXPR_DICTIONARY:
    case EXPR_AROUND_CELL:
    case EXPR_INPUT_SLICE:
    case EXPR_INPUT_FOLD:
    case EXPR_COMPARE_INPUTS:
    case EXPR_LETTER:
    case EXPR_PICK:
    case EXPR_STEP:
    case EXPR_CONNECT:
        break;
    }
    return piecewise_give_up(&self->linear, NOT_LINEAR);
}

piecewise linear_value(rule_reader *self, const expr *node, const scope *at) {
    if (!linear_spend(&self->linear, NODE_WORK))
        return piecewise_unknown(0);
    bool constant =
        !(node->uses & USES_CELLS) && !model_depends_on(self->walk.question->model, node, self->parameter);
    self->depth++;
    piecewise found = self->depth > DEEPEST ? piecewise_give_up(&self->linear, TOO_INTRICATE)
                      : !constant           ? of_node(self, node, at)
                      : node->exact         ? piecewise_unknown(0)
                                            : of_constant(self, node, at);
    self->depth--;
    if (!linear_ok(&self->linear) && !self->culprit)
        self->culprit = node;
    return found;
}
