/* Evaluates expressions by walking the tree. Places and moves are evaluated at every cell of a map, so leaves
 * are read without a call, and the usual forms allocate nothing. */
#include "lang/evaluate/evaluator.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

static inline fault operand_value(evaluator *walk, const expr *node, const scope *at, value *result) {
    if (node->kind == EXPR_VALUE)
        *result = node->constant;
    else if (node->kind == EXPR_ROW && !walk->substitution_count)
        *result = value_of_integer(at->row);
    else if (node->kind == EXPR_COLUMN && !walk->substitution_count)
        *result = value_of_integer(at->column);
    else if (node->kind == EXPR_PARAMETER)
        *result = value_of_integer(walk->question->bindings[node->index].number);
    else
        return evaluator_value(walk, node, at, result);
    return FAULT_NONE;
}

static inline fault operand_integer(evaluator *walk, const expr *node, const scope *at, int64_t *number) {
    value found = {0};
    fault kind = operand_value(walk, node, at, &found);
    *number = found.number;
    return kind == FAULT_NONE && found.named ? evaluator_blame(walk, FAULT_NAMED_SYMBOL, node) : kind;
}

fault evaluator_integer(evaluator *walk, const expr *node, const scope *at, int64_t *number) {
    return operand_integer(walk, node, at, number);
}

static fault read_element(evaluator *walk, const expr *node, const scope *at, value *result) {
    const array *items = walk->question->bindings[node->index].array;
    int64_t row, column = 1;
    fault kind = operand_integer(walk, node->operands[0], at, &row);
    if (kind == FAULT_NONE && node->count == 2)
        kind = operand_integer(walk, node->operands[1], at, &column);
    if (kind != FAULT_NONE)
        return kind;
    if (!array_has(items, row, column))
        return evaluator_blame(walk, FAULT_OUTSIDE_ARRAY, node);
    *result = array_at(items, row, column);
    return FAULT_NONE;
}

static fault apply_operation(evaluator *walk, const expr *node, const scope *at, value *result) {
    value a, b = {0};
    fault kind = operand_value(walk, node->operands[0], at, &a);
    if (kind == FAULT_NONE && node->count == 2)
        kind = operand_value(walk, node->operands[1], at, &b);
    return kind != FAULT_NONE ? kind : evaluator_blame(walk, value_apply(node->op, a, b, result), node);
}

/* Whether an operand has this truth; those after it are not evaluated. */
static fault any_operand(evaluator *walk, const expr *node, const scope *at, bool truth, bool *found) {
    *found = false;
    for (size_t k = 0; k < node->count && !*found; k++) {
        int64_t number;
        fault kind = operand_integer(walk, node->operands[k], at, &number);
        if (kind != FAULT_NONE)
            return kind;
        *found = (number != 0) == truth;
    }
    return FAULT_NONE;
}

fault evaluator_interval(evaluator *walk, const expr *member, const scope *at, interval *range) {
    *range = (interval){0};
    if (member->kind != EXPR_RANGE) {
        fault kind = operand_value(walk, member, at, &range->first);
        range->last = range->first;
        return kind;
    }
    fault kind = operand_integer(walk, member->operands[0], at, &range->first.number);
    return kind != FAULT_NONE ? kind : operand_integer(walk, member->operands[1], at, &range->last.number);
}

static fault value_or_pair(evaluator *walk, const expr *node, const scope *at, value found[2]) {
    if (node->kind != EXPR_PAIR)
        return operand_value(walk, node, at, &found[0]);
    fault kind = operand_value(walk, node->operands[0], at, &found[0]);
    return kind != FAULT_NONE ? kind : operand_value(walk, node->operands[1], at, &found[1]);
}

/* Only `and` and `or` stop early, so a fault in any member counts. */
static fault test_membership(evaluator *walk, const expr *node, const scope *at, bool *found) {
    const expr *set = node->operands[1];
    size_t width = node->operands[0]->kind == EXPR_PAIR ? 2 : 1;
    value wanted[2] = {{0}}, pair[2] = {{0}};
    fault kind = value_or_pair(walk, node->operands[0], at, wanted);
    *found = kind == FAULT_NONE && set->kind == EXPR_ARRAY &&
             array_contains(walk->ctx, walk->question->bindings[set->index].array, wanted, width);
    for (size_t k = 0; kind == FAULT_NONE && k < set->count; k++) {
        interval range;
        if (width == 2) {
            kind = value_or_pair(walk, set->operands[k], at, pair);
            *found |= value_equal(pair[0], wanted[0]) && value_equal(pair[1], wanted[1]);
        } else {
            kind = evaluator_interval(walk, set->operands[k], at, &range);
            *found |= interval_holds(range, wanted[0]);
        }
    }
    return kind;
}

static fault test_condition(evaluator *walk, const expr *node, const scope *at, value *result) {
    bool found;
    fault kind = node->kind == EXPR_IN
                     ? test_membership(walk, node, at, &found)
                     : any_operand(walk, node, at, node->kind == EXPR_OR || node->kind == EXPR_NOT, &found);
    *result = value_of_integer(found == (node->kind == EXPR_IN || node->kind == EXPR_OR));
    return kind;
}

static fault choose_operand(evaluator *walk, const expr *node, const scope *at, value *result) {
    int64_t which;
    fault kind = operand_integer(walk, node->operands[node->kind == EXPR_PICK], at, &which);
    if (kind != FAULT_NONE)
        return kind;
    return operand_value(walk,
                         node->kind == EXPR_PICK ? node->operands[0]->operands[which - 1]
                                                 : node->operands[which ? 1 : 2],
                         at, result);
}

static fault read_carried(evaluator *walk, const expr *node, const scope *at, value *result) {
    int64_t place_index;
    carried_value found;
    fault kind = operand_integer(walk, node->operands[0], at, &place_index);
    if (kind != FAULT_NONE)
        return kind;
    if (!evaluator_carried(walk, node->index, place_index, node, &found))
        return FAULT_STOPPED;
    *result = found.held;
    return evaluator_blame(walk, found.failure, found.culprit);
}

static fault read_many(evaluator *walk, const expr *node, const scope *at, value *result) {
    *result = value_of_integer(0);
    if (node->kind == EXPR_COMPARE_SLICES || node->kind == EXPR_COMPARE_INPUTS)
        return evaluator_compare(walk, node, at, &result->number);
    return node->kind == EXPR_INPUT_FOLD ? evaluator_input(walk, node, at, result)
                                         : evaluator_whole(walk, node, at, &result->number);
}

const substitution *evaluator_substitute(const evaluator *walk, const expr *node, const scope *at) {
    for (size_t k = 0; k < walk->substitution_count; k++) {
        const substitution *given = &walk->substitutions[k];
        bool same = given->node == node;
        for (uint32_t left = given->loops ? node->slots : 0; same && left; left &= left - 1)
            same = given->loops[__builtin_ctz(left)] == at->loops[__builtin_ctz(left)];
        if (same)
            return given;
    }
    return NULL;
}

fault evaluator_value(evaluator *walk, const expr *node, const scope *at, value *result) {
    const substitution *given = walk->substitution_count ? evaluator_substitute(walk, node, at) : NULL;
    if (given) {
        *result = given->stands_for;
        return evaluator_blame(walk, given->failure, given->culprit);
    }
    switch (node->kind) {
    case EXPR_ROW:
    case EXPR_COLUMN:
        *result = value_of_integer(node->kind == EXPR_ROW ? at->row : at->column);
        return FAULT_NONE;
    case EXPR_VALUE:
    case EXPR_PARAMETER:
        return operand_value(walk, node, at, result);
    case EXPR_LOOP:
        assert(at->loops);
        *result = value_of_integer(at->loops[node->index]);
        return FAULT_NONE;
    case EXPR_STEP:
        *result = value_of_integer(at->step[node->index]);
        return FAULT_NONE;
    case EXPR_LENGTH:
        *result = value_of_integer(walk->question->bindings[node->index].array->rows);
        return FAULT_NONE;
    case EXPR_ELEMENT:
        return read_element(walk, node, at, result);
    case EXPR_OPERATION:
        return apply_operation(walk, node, at, result);
    case EXPR_NOT:
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_CHAIN:
    case EXPR_IN:
        return test_condition(walk, node, at, result);
    case EXPR_CELL:
        return evaluator_cell(walk, node, at, result);
    case EXPR_COUNT:
    case EXPR_SUM:
    case EXPR_PRODUCT:
    case EXPR_XOR:
    case EXPR_DISTINCT:
    case EXPR_EXTREME:
    case EXPR_NUMBER:
        *result = value_of_integer(0);
        return evaluator_total(walk, node, at, &result->number);
    case EXPR_PLACES:
    case EXPR_TOTAL:
    case EXPR_OVER:
    case EXPR_PATTERN:
    case EXPR_MATCHES:
    case EXPR_CONTAINS:
    case EXPR_DICTIONARY:
    case EXPR_COMPARE_SLICES:
    case EXPR_COMPARE_INPUTS:
    case EXPR_INPUT_FOLD:
    case EXPR_CONNECT:
        return memo_value(walk, node, at, read_many, result);
    case EXPR_IF:
    case EXPR_PICK:
        return choose_operand(walk, node, at, result);
    case EXPR_AT:
        return operand_value(walk, node->operands[1], at, result);
    case EXPR_CARRIED:
        return read_carried(walk, node, at, result);
    case EXPR_LETTER:
        return evaluator_input(walk, node, at, result);
    case EXPR_FRACTION:
    case EXPR_INPUT_FRACTION:
    case EXPR_INPUT_SLICE:
    case EXPR_AROUND_CELL:
    case EXPR_PAIR:
    case EXPR_RANGE:
    case EXPR_SET:
    case EXPR_ARRAY:
    case EXPR_WHOLE:
    case EXPR_SLICE:
    case EXPR_AROUND:
    case EXPR_ATTACK:
        break;
    }
    assert(!"the parser lets only values stand here");
    return FAULT_STOPPED;
}

fault problem_evaluate(ways_context *ctx, const problem *question, const expr *node, scope at, value *result,
                       const expr **culprit) {
    evaluator walk = {.ctx = ctx, .question = question};
    return evaluator_report(&walk, operand_value(&walk, node, &at, result), culprit);
}

fault problem_evaluate_with(ways_context *ctx, const problem *question, const expr *node, scope at,
                            const substitution *substitutions, size_t count, value *result,
                            const expr **culprit) {
    evaluator walk = evaluator_with(ctx, question, substitutions, count);
    return evaluator_report(&walk, operand_value(&walk, node, &at, result), culprit);
}

bool problem_integer(ways_context *ctx, const problem *question, const expr *node, scope at,
                     int64_t *number) {
    evaluator walk = {.ctx = ctx, .question = question};
    fault kind = operand_integer(&walk, node, &at, number);
    return kind == FAULT_NONE || problem_fail(ctx, question, kind, walk.culprit);
}

static bool fail_outside_array(ways_context *ctx, const problem *question, const expr *culprit) {
    static const char guard[] = "guard the read with `and` or `or`";
    const parameter *declared = &question->model->parameters.at[culprit->index];
    const array *items = question->bindings[culprit->index].array;
    if (declared->is_graph) {
        const expr *column = culprit->count ? culprit->operands[culprit->count - 1] : NULL;
        return problem_fail_gap(ctx, question, culprit->index,
                                column && column->kind == EXPR_VALUE ? column->constant.number : 0,
                                culprit->where);
    }
    if (declared->kind == PARAMETER_WORDS)
        return fail_at(ctx, WAYS_INVALID, culprit->where,
                       "this reads outside the array `%s`\nits words are 1..%" PRId64
                       ", and word k has len(%s[k]) characters; %s",
                       declared->name, items->rows, declared->name, guard);
    if (declared->ragged)
        return fail_at(ctx, WAYS_INVALID, culprit->where,
                       "this reads outside the array `%s`\nits rows are 1..%" PRId64
                       ", and row i has " SPAN_FORMAT " values; %s",
                       declared->name, items->rows, SPAN_TEXT(declared->sizes[1]->where), guard);
    if (declared->dimensions == 2)
        return fail_at(ctx, WAYS_INVALID, culprit->where,
                       "this reads outside the array `%s`\nit is %" PRId64 " by %" PRId64
                       ", counted from 1; %s",
                       declared->name, items->rows, items->columns, guard);
    return fail_at(ctx, WAYS_INVALID, culprit->where,
                   "this reads outside the array `%s`\nits indices are 1..%" PRId64 "; %s", declared->name,
                   items->rows, guard);
}

bool problem_fail(ways_context *ctx, const problem *question, fault kind, const expr *culprit) {
    static const char *const messages[] = {
        [FAULT_NONE] = "",
        [FAULT_OVERFLOW] = "overflow: the result does not fit in 64 bits\n"
                           "every step of a calculation must lie between -2^63 and 2^63 - 1",
        [FAULT_DIVISION_BY_ZERO] = "division by zero\nguard it with `and` or `or`, which stop early",
        [FAULT_NEGATIVE_POWER] =
            "a negative power is no integer\nguard it with `and` or `or`, which stop early",
        [FAULT_NAMED_SYMBOL] = "this needs a number, but meets a named symbol\n"
                               "use integers as symbols, or rule the name out first with `and` or `or`",
        [FAULT_OUTSIDE_ARRAY] = "this reads outside an array\nindices count from 1",
        [FAULT_EMPTY_SLICE] = "an empty slice has no min or max\nguard it, as in `i == 1 or ...`",
        [FAULT_STOPPED] = "",
        [FAULT_NOT_A_SYMBOL] = "the input holds a value that is not a symbol, so these slices have no order\n"
                               "dictionary order is the order of the list of symbols",
        [FAULT_FRACTIONAL_POWER] = "a power must be whole\n`/` is exact here; floor(a / b) rounds down",
        [FAULT_TOO_LARGE] =
            "this number is too large for the memory\nexact arithmetic keeps all of its digits",
    };
    span where = culprit ? culprit->where : question->model->shape;
    if (kind == FAULT_OUTSIDE_ARRAY && culprit && expr_reads_parameter(culprit))
        return fail_outside_array(ctx, question, culprit);
    if (kind == FAULT_EMPTY_SLICE && culprit && culprit->kind == EXPR_OVER)
        return fail_at(ctx, WAYS_INVALID, where,
                       "there are no terms, so there is no min or max\n"
                       "the `for` is empty, or each term names a missing cell; guard it with `if`");
    if (kind == FAULT_TOO_MANY_REPEATS)
        return fail_at(
            ctx, WAYS_LIMIT, where,
            "the model's `for`s repeat more than %d times\na rule that uses `i` is checked at every "
            "cell without a `for`",
            MOST_REPEATS);
    return fail_at(ctx, kind == FAULT_TOO_LARGE ? WAYS_LIMIT : WAYS_INVALID, where, "%s", messages[kind]);
}

static bool evaluate_with_lets(ways_context *ctx, problem *partial, const bool *read, const expr *node,
                               scope at, int64_t *number) {
    const model *parsed = partial->model;
    for (size_t k = 0; k < parsed->lets.count; k++) {
        size_t let = parsed->lets.at[k];
        if (read[let] && !partial->bindings[let].given &&
            !problem_integer(ctx, partial, parsed->parameters.at[let].definition, (scope){0},
                             &partial->bindings[let].number))
            return false;
    }
    return problem_integer(ctx, partial, node, at, number);
}

bool binding_evaluate(ways_context *ctx, const model *parsed, const binding *given, const expr *node,
                      int64_t *number) {
    return binding_evaluate_row(ctx, parsed, given, node, 0, number);
}

bool binding_evaluate_row(ways_context *ctx, const model *parsed, const binding *given, const expr *node,
                          int64_t row, int64_t *number) {
    scope at = {.row = row};
    bool read[MOST_PARAMETERS], needs_lets = false;
    size_t count = parsed->parameters.count;
    model_mark_parameters(parsed, node, given, read);
    for (size_t k = 0; k < count; k++) {
        if (!read[k] || given[k].given)
            continue;
        if (parsed->parameters.at[k].kind != PARAMETER_LET)
            return model_fail_unset(ctx, parsed, k);
        needs_lets = true;
    }
    problem partial = {.model = parsed, .bindings = (binding *)given};
    if (!needs_lets)
        return problem_integer(ctx, &partial, node, at, number);
    partial.bindings = arena_copy(ctx, &partial.pool, given, count, sizeof *given);
    bool ok = partial.bindings && evaluate_with_lets(ctx, &partial, read, node, at, number);
    arena_free(ctx, &partial.pool);
    return ok;
}
