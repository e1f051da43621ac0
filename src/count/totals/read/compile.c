/* Writes a lowered expression as the nodes of a condition. What reads no cell becomes a constant. */
#include "count/totals/read/compile.h"

static uint32_t add_node(condition_set *set, condition_node made) {
    return LIST_PUSH(set->ctx, &set->nodes, made) ? (uint32_t)set->nodes.count - 1 : NO_ID;
}

static uint32_t add_leaf(condition_set *set, node_kind kind, uint32_t index, value constant) {
    return add_node(set, (condition_node){kind, .parts = {NO_ID, NO_ID, NO_ID}, index, .constant = constant});
}

static uint32_t add_integer(condition_set *set, int64_t number) {
    return add_leaf(set, NODE_CONSTANT, 0, value_of_integer(number));
}

uint32_t condition_variable(condition_set *set, uint32_t variable) {
    return variable == NO_ID ? NO_ID : add_leaf(set, NODE_VARIABLE, variable, (value){0});
}

static uint32_t add_if(condition_set *set, uint32_t asked, uint32_t then, uint32_t otherwise) {
    return asked == NO_ID || then == NO_ID || otherwise == NO_ID
               ? NO_ID
               : add_node(set, (condition_node){NODE_IF, .parts = {asked, then, otherwise}});
}

uint32_t condition_truth(condition_set *set, uint32_t operand, bool negated) {
    uint32_t then = add_integer(set, !negated);
    return add_if(set, operand, then, add_integer(set, negated));
}

static bool evaluate_directly(const condition_set *set, const lowered *node, scope at, value *found) {
    const expr *culprit;
    return problem_evaluate(set->ctx, set->question, node->syntax, at, found, &culprit) == FAULT_NONE;
}

bool condition_integer(const condition_set *set, const lowered *node, scope at, int64_t *number) {
    value found = {0};
    bool sound = evaluate_directly(set, node, at, &found) && !found.named;
    *number = found.number;
    return sound;
}

uint32_t condition_member(condition_set *set, uint32_t operand, const value_set *members, scope at) {
    uint32_t first = (uint32_t)set->members.count;
    if (operand == NO_ID || members->array != SIZE_MAX || members->width != 1 || members->uses & ~USES_LOOP)
        return NO_ID;
    for (size_t k = 0; k < members->count; k++) {
        const set_item *item = &members->items[k];
        member_range range = {0};
        if (item->last ? !condition_integer(set, item->first, at, &range.first.number) ||
                             !condition_integer(set, item->last, at, &range.last)
                       : !evaluate_directly(set, item->first, at, &range.first))
            return NO_ID;
        range.last = item->last ? range.last : range.first.number;
        if (!LIST_PUSH(set->ctx, &set->members, range))
            return NO_ID;
    }
    return add_node(set, (condition_node){NODE_MEMBER, .parts = {operand, NO_ID, NO_ID}, first,
                                          (uint32_t)members->count});
}

typedef struct {
    condition_set *set;
    const condition_scope *names;
    size_t nodes_left;
} compiler;

static uint32_t compile(compiler *self, const lowered *node);

static uint32_t compile_operands(compiler *self, const lowered *node, node_kind kind) {
    condition_node made = {kind, node->op, {NO_ID, NO_ID, NO_ID}, .index = (uint32_t)node->index};
    for (size_t k = 0; k < node->count; k++)
        if ((made.parts[k] = compile(self, node->operands[k])) == NO_ID)
            return NO_ID;
    return add_node(self->set, made);
}

/* `a and b` is `(1 if b else 0) if a else 0`. */
static uint32_t compile_junction(compiler *self, const lowered *node) {
    bool is_or = node->kind == LOWERED_OR;
    uint32_t rest = add_integer(self->set, !is_or), settled = add_integer(self->set, is_or);
    for (size_t k = node->count; k-- > 0 && rest != NO_ID;)
        rest = add_if(self->set, compile(self, node->operands[k]), is_or ? settled : rest,
                      is_or ? rest : settled);
    return rest;
}

static uint32_t compile_parts(compiler *self, const lowered *node) {
    if (node->kind == LOWERED_INDEX)
        return condition_variable(self->set, node->uses & USES_ROW ? VARIABLE_ROW : VARIABLE_COLUMN);
    if (node->kind == LOWERED_OPERATION || node->kind == LOWERED_IF || node->kind == LOWERED_ELEMENT)
        return compile_operands(self, node,
                                node->kind == LOWERED_IF        ? NODE_IF
                                : node->kind == LOWERED_ELEMENT ? NODE_ELEMENT
                                                                : NODE_OPERATION);
    if (node->kind == LOWERED_AND || node->kind == LOWERED_OR)
        return compile_junction(self, node);
    if (node->kind == LOWERED_NOT)
        return condition_truth(self->set, compile(self, node->operands[0]), true);
    if (node->kind == LOWERED_MEMBER)
        return condition_member(self->set, compile(self, node->operands[0]), node->set, self->names->at);
    return node->uses & USES_CELLS && self->names->read ? self->names->read(self->names, node) : NO_ID;
}

static uint32_t compile(compiler *self, const lowered *node) {
    condition_set *set = self->set;
    const condition_scope *names = self->names;
    bool moves = node->uses & BOTH_AXES && names->index != INDEX_FIXED;
    if (node->exact || !self->nodes_left)
        return NO_ID;
    self->nodes_left--;
    if (node->uses & USES_CELLS)
        return compile_parts(self, node);
    value constant = {0};
    if (!moves)
        return evaluate_directly(set, node, names->at, &constant) ? add_leaf(set, NODE_CONSTANT, 0, constant)
                                                                  : add_leaf(set, NODE_FAULT, 0, (value){0});
    size_t before = set->nodes.count;
    uint32_t made = names->index == INDEX_VARIABLE ? compile_parts(self, node) : NO_ID;
    int64_t reach = names->rows - 1;
    moving found;
    set->variables.at[VARIABLE_ROW] = (moving){.slope = 1};
    if (made == NO_ID || !names->rows || !condition_evaluate(set, made, 1, &reach, &found) || found.slope ||
        reach < names->rows - 1)
        return made;
    set->nodes.count = before;
    return add_leaf(set, NODE_CONSTANT, 0, (value){found.number, found.named});
}

uint32_t condition_compile(condition_set *set, const lowered *node, const condition_scope *names) {
    return compile(&(compiler){set, names, MOST_NODES}, node);
}
