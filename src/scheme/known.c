#include "scheme/known.h"

#include "scheme/alike.h"

bool expr_is_known(const model *parsed, const binding *given, const expr *node) {
    bool read[MOST_PARAMETERS];
    model_mark_parameters(parsed, node, given, read);
    for (size_t k = 0; k < parsed->parameters.count; k++)
        if (read[k] && !given[k].given && parsed->parameters.at[k].kind != PARAMETER_LET)
            return false;
    return true;
}

bool known_integer(const knowledge *known, const lowered *node, int64_t *number) {
    if (node->kind == LOWERED_CONSTANT) {
        *number = node->constant.number;
        return !node->constant.named;
    }
    if (node->kind == LOWERED_LOOP && node->index < known->loop_count) {
        *number = known->loops[node->index];
        return true;
    }
    if (node->kind == LOWERED_PARAMETER) {
        const expr *definition = known->model->parameters.at[node->index].definition;
        *number = known->given[node->index].number;
        return known->given[node->index].given ||
               (definition && known_integer(known, lowered_of(definition), number));
    }
    value a = {0}, b = {0};
    if (node->kind != LOWERED_OPERATION || !known_integer(known, node->operands[0], &a.number) ||
        (node->count > 1 && !known_integer(known, node->operands[1], &b.number)) ||
        value_apply(node->op, a, b, &a) != FAULT_NONE)
        return false;
    *number = a.number;
    return true;
}

bool known_offset(const knowledge *known, const lowered *node, const lowered *base, board_axis along,
                  int64_t *offset) {
    *offset = 0;
    if (base ? lowered_same(node, base) : node->kind == LOWERED_INDEX && node->uses == axis_flag(along))
        return true;
    bool adds = lowered_is_operation(node, OP_ADD);
    int64_t by;
    for (size_t side = 0; side <= adds && (adds || lowered_is_operation(node, OP_SUBTRACT)); side++)
        if (known_integer(known, node->operands[!side], &by) && by > INT32_MIN && by < INT32_MAX &&
            known_offset(known, node->operands[side], base, along, offset)) {
            *offset += adds ? by : -by;
            return true;
        }
    return false;
}
