/* Making columns, and what their forms tell. */
#include "base/modular.h"
#include "lower/columns/nodes.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 1 << 14, LINE_WORDS = 8 };
enum { ZERO = 0, ONE = 1 }; /* the first two columns are those constants */

column_set *columns_new(ways_context *ctx, const problem *question) {
    isa chosen;
    column_set *set = isa_choose(ctx, &chosen) ? memory_new(ctx, 1, sizeof *set) : NULL;
    if (!set)
        return NULL;
    *set = (column_set){.ctx = ctx, .question = question, .kernel = words_kernel_for(chosen), .clock = 1};
    if (column_constant(set, 0) == ZERO && column_constant(set, 1) == ONE)
        return set;
    columns_free(set);
    return NULL;
}

void columns_free(column_set *set) {
    if (!set)
        return;
    intern_free(set->ctx, &set->forms);
    arena_free(set->ctx, &set->pool);
    arena_free(set->ctx, &set->rooms);
    MEMORY_FREE_ALL(set->ctx, set->nodes.at, set->arrays.at, set);
}

const words_kernel *columns_kernel(const column_set *set) {
    return set->kernel;
}

static bool is_truth(const column_set *set, const column_form *form) {
    return form->kind == COLUMN_CONSTANT    ? form->number == 0 || form->number == 1
           : form->kind == COLUMN_OPERATION ? is_comparison((operation)form->number)
           : form->kind == COLUMN_IF
               ? set->nodes.at[form->operands[1]]->is_truth && set->nodes.at[form->operands[2]]->is_truth
               : form->kind == COLUMN_IS_MISSING;
}

static column_id add(column_set *set, column_form form) {
    uint32_t key[sizeof form / sizeof(uint32_t)];
    memcpy(key, &form, sizeof key);
    column_id id = intern_find(&set->forms, key, COUNT_OF(key));
    if (id != NO_ID || set->nodes.count == MOST_COLUMNS || !context_ok(set->ctx))
        return id;
    uint64_t variables = form.kind == COLUMN_VARIABLE ? (uint64_t)1 << form.number : 0;
    for (size_t k = 0; set->nodes.count && k < COLUMN_OPERANDS; k++)
        variables |= set->nodes.at[form.operands[k]]->variables;
    column_node *node = arena_new(set->ctx, &set->pool, 1, sizeof *node);
    int64_t *room = arena_new(set->ctx, variables ? &set->rooms : &set->pool,
                              variables ? COLUMN_LANES + LINE_WORDS : 1, sizeof *room);
    if (!node || !room || !LIST_PUSH(set->ctx, &set->nodes, node))
        return NO_ID;
    room += variables ? -(uintptr_t)room / sizeof *room % LINE_WORDS : 0; /* no vector straddles two lines */
    *node = (column_node){node, 0, variables, {.at = room}, room, form, .is_truth = is_truth(set, &form)};
    return intern_add(set->ctx, &set->forms, key, COUNT_OF(key));
}

column_id column_constant(column_set *set, int64_t encoded) {
    return add(set, (column_form){COLUMN_CONSTANT, .number = encoded});
}

column_id column_variable(column_set *set, unsigned variable) {
    column_id id =
        variable < COLUMN_VARIABLES ? add(set, (column_form){COLUMN_VARIABLE, .number = variable}) : NO_ID;
    if (id != NO_ID)
        set->of_variable[variable] = set->nodes.at[id];
    return id;
}

column_id column_add_folded(column_set *set, column_form form) {
    bool complete = true;
    for (size_t k = 0; k < COLUMN_OPERANDS; k++)
        complete &= form.operands[k] != NO_ID;
    column_id id = complete ? add(set, form) : NO_ID;
    return id == NO_ID || set->nodes.at[id]->variables
               ? id
               : column_constant(set, column_evaluate(set, id, 1).at[0]);
}

column_id column_apply(column_set *set, operation op, column_id a, column_id b) {
    return column_add_folded(set, (column_form){COLUMN_OPERATION, {a, b}, .number = op});
}

column_id column_if(column_set *set, column_id condition, column_id then, column_id otherwise) {
    int64_t settled;
    if (then != NO_ID && otherwise != NO_ID && column_is_integer(set, condition, &settled))
        return settled ? then : otherwise;
    return column_add_folded(set, (column_form){.kind = COLUMN_IF, {condition, then, otherwise}});
}

column_id column_element(column_set *set, size_t parameter_index, column_id row, column_id column) {
    return column_add_folded(
        set, (column_form){COLUMN_ELEMENT, {row, column}, .number = (int64_t)parameter_index});
}

column_id column_power(column_set *set, uint64_t base, column_id exponent, size_t count, uint64_t modulus) {
    int64_t *powers = arena_new(set->ctx, &set->pool, count, sizeof *powers);
    for (size_t k = 0; powers && k < count; k++)
        powers[k] = (int64_t)(k ? mod_multiply((uint64_t)powers[k - 1], base, modulus) : 1 % modulus);
    return powers ? column_add_folded(
                        set, (column_form){COLUMN_LOOK_UP, {exponent}, (int64_t)count, .loops = powers})
                  : NO_ID;
}

column_id column_is_missing(column_set *set, column_id operand) {
    return column_add_folded(set, (column_form){.kind = COLUMN_IS_MISSING, {operand}});
}

static column_id truth_of(column_set *set, column_id id) {
    return id != NO_ID && set->nodes.at[id]->is_truth ? id : column_if(set, id, ONE, ZERO);
}

column_id column_and(column_set *set, column_id a, column_id b) {
    return column_if(set, a, truth_of(set, b), ZERO);
}

column_id column_or(column_set *set, column_id a, column_id b) {
    return column_if(set, a, ONE, truth_of(set, b));
}

column_id column_not(column_set *set, column_id operand) {
    return column_if(set, operand, ZERO, ONE);
}

column_id column_member(column_set *set, column_id operand, const value_set *members,
                        const column_scope *names) {
    column_id found = members->array == SIZE_MAX && members->width == 1 && members->count ? ZERO : NO_ID;
    for (size_t k = 0; found != NO_ID && k < members->count; k++) {
        const set_item *item = &members->items[k];
        column_id first = column_of(set, item->first, names);
        column_id holds = column_apply(set, item->last ? OP_AT_LEAST : OP_EQUAL, operand, first);
        if (item->last)
            holds = column_apply(set, OP_MIN, holds,
                                 column_apply(set, OP_AT_MOST, operand, column_of(set, item->last, names)));
        found = k ? column_apply(set, OP_MAX, found, holds) : holds; /* a fault in any member counts */
    }
    return found;
}

static column_id direct(column_set *set, const lowered *node, const column_scope *names) {
    if (node->uses & USES_CELLS)
        return NO_ID;
    bool loops = node->uses & USES_LOOP;
    return column_add_folded(set, (column_form){COLUMN_DIRECT,
                                                {node->uses & USES_ROW ? names->index[AXIS_ROWS] : ZERO,
                                                 node->uses & USES_COLUMN ? names->index[AXIS_COLUMNS] : ZERO,
                                                 loops && names->next_loop != NO_ID ? names->next_loop : ZERO,
                                                 node->uses & USES_STEP ? names->step[0] : ZERO,
                                                 node->uses & USES_STEP ? names->step[1] : ZERO},
                                                loops ? (int64_t)names->loop_count : 0,
                                                node->syntax,
                                                loops ? names->loops : NULL});
}

static column_id operand_of(column_set *set, const lowered *node, size_t k, const column_scope *names) {
    return k < node->count ? column_of(set, node->operands[k], names) : ONE;
}

static column_id join_operands(column_set *set, const lowered *node, const column_scope *names) {
    column_id whole = node->kind == LOWERED_AND ? ONE : ZERO;
    for (size_t k = 0; k < node->count; k++)
        whole =
            (node->kind == LOWERED_AND ? column_and : column_or)(set, whole, operand_of(set, node, k, names));
    return whole;
}

column_id column_of(column_set *set, const lowered *node, const column_scope *names) {
    column_id found = NO_ID;
    if (node->exact || (node->uses & USES_CELLS && names->read && names->read(names, node, &found)))
        return found;
    switch (node->kind) {
    case LOWERED_CONSTANT:
        return column_constant(set, column_encode(node->constant));
    case LOWERED_LOOP:
        assert(node->index <= names->loop_count);
        return node->index == names->loop_count
                   ? names->next_loop
                   : column_constant(set, column_encode(value_of_integer(names->loops[node->index])));
    case LOWERED_INDEX:
        return names->index[node->uses & USES_ROW ? AXIS_ROWS : AXIS_COLUMNS];
    case LOWERED_STEP:
        return names->step[node->index];
    case LOWERED_ELEMENT:
        return column_element(set, node->index, operand_of(set, node, 0, names),
                              operand_of(set, node, 1, names));
    case LOWERED_OPERATION:
        return column_apply(set, node->op, operand_of(set, node, 0, names), operand_of(set, node, 1, names));
    case LOWERED_NOT:
        return column_not(set, operand_of(set, node, 0, names));
    case LOWERED_AND:
    case LOWERED_OR:
        return join_operands(set, node, names);
    case LOWERED_IF:
        return column_if(set, operand_of(set, node, 0, names), operand_of(set, node, 1, names),
                         operand_of(set, node, 2, names));
    case LOWERED_MEMBER:
        return node->uses & USES_CELLS ? column_member(set, operand_of(set, node, 0, names), node->set, names)
                                       : direct(set, node, names);
    case LOWERED_AT: /* the reader is told of the cell that must exist */
        return operand_of(set, node, 0, names) == NO_ID ? NO_ID : operand_of(set, node, 1, names);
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
        break;
    }
    return direct(set, node, names);
}

uint64_t column_variables(const column_set *set, column_id id) {
    return set->nodes.at[id]->variables;
}

bool column_parts(const column_set *set, column_id id, uint64_t variables, column_id *parts, size_t *count,
                  size_t most) {
    const column_node *node = set->nodes.at[id];
    bool done = !(node->variables & variables);
    for (size_t k = 0; k < *count; k++)
        done |= parts[k] == id;
    if (done)
        return true;
    if (!(node->variables & ~variables)) {
        if (*count == most)
            return false;
        parts[(*count)++] = id;
        return true;
    }
    for (size_t k = 0; k < COLUMN_OPERANDS; k++)
        if (!column_parts(set, node->form.operands[k], variables, parts, count, most))
            return false;
    return true;
}

bool column_is_integer(const column_set *set, column_id id, int64_t *number) {
    *number = id == NO_ID ? 0 : set->nodes.at[id]->form.number;
    return id != NO_ID && set->nodes.at[id]->form.kind == COLUMN_CONSTANT && *number >= COLUMN_LEAST_INTEGER;
}

bool column_is_shifted(const column_set *set, column_id id, column_id base, int64_t *shift) {
    for (*shift = 0; id != base && id != NO_ID;) {
        const column_form *form = &set->nodes.at[id]->form;
        int64_t step;
        if (form->kind != COLUMN_OPERATION || (form->number != OP_ADD && form->number != OP_SUBTRACT))
            return false;
        bool on_left = form->number == OP_ADD && column_is_integer(set, form->operands[0], &step);
        if (!(on_left || column_is_integer(set, form->operands[1], &step)) || llabs(step) > UINT32_MAX)
            return false;
        *shift += form->number == OP_ADD ? step : -step;
        id = form->operands[on_left];
    }
    return id != NO_ID && llabs(*shift) <= UINT32_MAX;
}

static unsigned reversed(unsigned trend) {
    return (trend >> 1 | trend << 1) & TREND_ANY;
}

static unsigned operation_trend(operation op, unsigned a, unsigned b) {
    if (op == OP_ADD || op == OP_MIN || op == OP_MAX)
        return a | b;
    if (op == OP_SUBTRACT || op == OP_GREATER || op == OP_AT_LEAST)
        return a | reversed(b);
    return op == OP_LESS || op == OP_AT_MOST ? reversed(a) | b : TREND_ANY;
}

/* A condition that changes has a trend only as a part of `and`, `or` or `not`. */
static unsigned choice_trend(const column_set *set, const column_node *node) {
    const column_id *parts = node->form.operands;
    const column_node *condition = set->nodes.at[parts[0]];
    unsigned branches = set->nodes.at[parts[1]]->trend | set->nodes.at[parts[2]]->trend;
    if (!condition->trend)
        return branches;
    if (!condition->is_truth || !node->is_truth)
        return TREND_ANY;
    return parts[1] == ONE || parts[2] == ZERO   ? branches | condition->trend
           : parts[1] == ZERO || parts[2] == ONE ? branches | reversed(condition->trend)
                                                 : TREND_ANY;
}

unsigned column_trend(column_set *set, column_id id, unsigned variable) {
    for (size_t k = 0; k <= id; k++) {
        column_node *node = set->nodes.at[k];
        const column_form *form = &node->form;
        if (!(node->variables >> variable & 1) || form->kind == COLUMN_IS_MISSING)
            node->trend = 0;
        else if (form->kind == COLUMN_OPERATION)
            node->trend = operation_trend((operation)form->number, set->nodes.at[form->operands[0]]->trend,
                                          set->nodes.at[form->operands[1]]->trend);
        else if (form->kind == COLUMN_IF)
            node->trend = choice_trend(set, node);
        else
            node->trend = form->kind == COLUMN_VARIABLE ? TREND_RISES : TREND_ANY;
    }
    return set->nodes.at[id]->trend;
}
