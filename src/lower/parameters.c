#include "lower/parameters.h"

#include "lang/tree.h"

static bool place_depends(const model *parsed, const place *where, size_t index) {
    return model_depends_on(parsed, where->row, index) || model_depends_on(parsed, where->column, index) ||
           model_depends_on(parsed, where->condition, index);
}

static void note_loops(const model *parsed, const statement *repeated, size_t index, span *setting) {
    for (size_t k = 0; !setting->source && k < repeated->loop_count; k++)
        if (model_depends_on(parsed, repeated->loops[k].first, index) ||
            model_depends_on(parsed, repeated->loops[k].last, index))
            *setting = repeated->where;
}

/* Whether all that the node reads of the cells is one total, which the parameter does not enter. */
static bool bounds_one_total(const model *parsed, const lowered *node, size_t index, const lowered **total) {
    if (!(node->uses & USES_CELLS))
        return true;
    bool operates = node->kind == LOWERED_OPERATION, compares = operates && is_comparison(node->op);
    if (!compares && !model_depends_on(parsed, node->syntax, index)) {
        *total = *total ? *total : node;
        return *total == node;
    }
    bool bounds = compares || (operates && (node->op == OP_ADD || node->op == OP_SUBTRACT)) ||
                  node->kind == LOWERED_AND || node->kind == LOWERED_NOT ||
                  (node->kind == LOWERED_MEMBER && node->count == 1 && !(node->set->uses & USES_CELLS));
    for (size_t k = 0; bounds && k < node->count; k++)
        bounds = bounds_one_total(parsed, node->operands[k], index, total);
    return bounds;
}

parameter_roles parameter_roles_of(const model *parsed, size_t index) {
    parameter_roles roles = {.in_sizes = model_depends_on(parsed, parsed->rows, index) ||
                                         model_depends_on(parsed, parsed->columns, index)};
    for (size_t k = 0; !roles.setting.source && k < parsed->settings.count; k++)
        if (model_depends_on(parsed, parsed->settings.at[k], index))
            roles.setting = parsed->settings.at[k]->where;
    size_t rules_entered = 0;
    for (size_t k = 0; k < parsed->rules.count; k++) {
        const rule_form *form = &parsed->rules.at[k];
        note_loops(parsed, form->statement, index, &roles.setting);
        if (!model_depends_on(parsed, form->condition, index))
            continue;
        const lowered *total = NULL;
        bool once = !form->statement->loop_count && !rule_lowered(form)->indices;
        roles.target =
            !rules_entered++ && once && bounds_one_total(parsed, lowered_of(form->condition), index, &total)
                ? form
                : NULL;
    }
    for (size_t k = 0; k < parsed->weights.count; k++) {
        note_loops(parsed, parsed->weights.at[k].statement, index, &roles.setting);
        roles.target = model_depends_on(parsed, parsed->weights.at[k].condition, index) ? NULL : roles.target;
    }
    if (parsed->definitions.count || model_depends_on(parsed, parsed->goal.expression, index) ||
        model_depends_on(parsed, parsed->statistic, index))
        roles.target = NULL;
    for (size_t k = 0; k < parsed->moves.count; k++) {
        const move_form *form = &parsed->moves.at[k];
        note_loops(parsed, form->statement, index, &roles.setting);
        roles.in_moves |= model_depends_on(parsed, form->down, index) ||
                          model_depends_on(parsed, form->right, index) ||
                          place_depends(parsed, &form->from, index);
    }
    const place_list *lists[] = {&parsed->blocked, &parsed->starts, &parsed->ends};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t k = 0; k < lists[list]->count; k++)
            roles.in_places |= place_depends(parsed, &lists[list]->at[k], index);
    return roles;
}

int parameter_degree(const model *parsed, const binding *given, const lowered *size, size_t index) {
    if (!model_depends_on(parsed, size->syntax, index))
        return 0;
    if (size->kind == LOWERED_PARAMETER && (size->index == index || given[size->index].given))
        return size->index == index;
    if (size->kind == LOWERED_PARAMETER)
        return parameter_degree(parsed, given, lowered_of(parsed->parameters.at[size->index].definition),
                                index);
    if (size->kind != LOWERED_OPERATION ||
        (size->op != OP_ADD && size->op != OP_SUBTRACT && size->op != OP_MULTIPLY))
        return 2;
    int left = parameter_degree(parsed, given, size->operands[0], index),
        right = parameter_degree(parsed, given, size->operands[1], index);
    return MIN(size->op == OP_MULTIPLY ? left + right : MAX(left, right), 2);
}
