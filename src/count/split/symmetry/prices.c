#include "count/split/symmetry/prices.h"

static bool is_fixed(const lowered *node) {
    return !(node->uses & (BOTH_AXES | USES_CELLS));
}

static bool is_own_cell(const lowered *node) {
    bool own = node->kind == LOWERED_CELL;
    for (board_axis along = 0; own && along < AXES; along++) {
        const lowered *index = node->area->first[along];
        own = index && index->kind == LOWERED_INDEX && index->uses == axis_flag(along);
    }
    return own;
}

/* Whether it is a function of x[i, j] alone. */
static bool is_of_own_cell(const lowered *node) {
    if (is_fixed(node) || is_own_cell(node))
        return true;
    bool own = node->kind == LOWERED_OPERATION || node->kind == LOWERED_NOT || node->kind == LOWERED_AND ||
               node->kind == LOWERED_OR || node->kind == LOWERED_IF ||
               (node->kind == LOWERED_MEMBER && !(node->set->uses & (BOTH_AXES | USES_CELLS)));
    for (size_t k = 0; own && k < node->count; k++)
        own = is_of_own_cell(node->operands[k]);
    return own;
}

/* A cell of a tile is not where the tile is laid. */
static bool is_cell_by_cell(const problem *question, const lowered_rule *checked) {
    return question->model->family != FAMILY_TILES && checked->indices == BOTH_AXES &&
           checked->condition->uses & USES_CELLS && is_of_own_cell(checked->condition);
}

/* Whether it is a sum of what each symbol or tile adds, with no constant term. */
static bool is_sum_of_shares(const problem *question, const lowered *node) {
    if (node->kind == LOWERED_FOLD)
        return fold_traits_of(node->fold)->adds && node->area->shape == AREA_WHOLE &&
               !(node->set && node->set->uses & (BOTH_AXES | USES_CELLS));
    if (node->kind == LOWERED_PLACES)
        return is_cell_by_cell(question, node->inner);
    if (node->kind != LOWERED_OPERATION || node->count != 2)
        return false;
    bool left = is_sum_of_shares(question, node->operands[0]),
         right = is_sum_of_shares(question, node->operands[1]);
    if (node->op == OP_MULTIPLY)
        return (left && is_fixed(node->operands[1])) || (right && is_fixed(node->operands[0]));
    return (node->op == OP_ADD || node->op == OP_SUBTRACT) && left && right;
}

static bool duty_ignores_position(const problem *question, duty followed) {
    const lowered *node = followed.checked->condition;
    if (followed.role == DUTY_SCORE)
        return is_sum_of_shares(question, node);
    return is_cell_by_cell(question, followed.checked) ||
           (node->kind == LOWERED_OPERATION && node->op == OP_POWER && is_fixed(node->operands[0]) &&
            is_sum_of_shares(question, node->operands[1]));
}

/* The wording shows what the prices come to. A field that has never changed shows that each was paid at its
 * own cell. */
bool prices_ignore_position(const frontier *front) {
    const problem *question = machine_problem(front->compiled);
    duty followed;
    for (size_t k = question->rules.count; k < duty_count(question); k++)
        if (duty_at(question, &front->how->duties, k, &followed) &&
            !duty_ignores_position(question, followed))
            return false;
    for (size_t field = 0; field < machine_field_count(front->compiled); field++) {
        field_info about = machine_field(front->compiled, field);
        if (about.priced && about.values > 1)
            return false;
    }
    return true;
}
