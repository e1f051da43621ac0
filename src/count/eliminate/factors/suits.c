#include "count/eliminate/factors/suits.h"

#include "compile/duties.h"

enum { MOST_CELLS = 1 << 26, CELLS_FOR_EACH_TIE = 64, FEW_CELLS = 1 << 12 };

bool eliminate_can_hold(const problem *question) {
    return question->model->family == FAMILY_SEQUENCE && question->rows >= 1 &&
           question->rows <= MOST_CELLS && question->symbols.count && !question->model->connects;
}

static bool reads_input(const lowered *node) {
    bool reads = node->kind == LOWERED_ELEMENT;
    for (size_t k = 0; !reads && k < node->count; k++)
        reads = reads_input(node->operands[k]);
    return reads;
}

/* As in x[n + 1 - i], or x[a] for a in a list. A few ties leave a long sequence to the methods that jump. */
static bool is_irregular(const problem *question, const cell_area *area, bool inner) {
    if (area->shape != AREA_RECTANGLE || area->spreads[AXIS_ROWS] == SPREAD_OTHER)
        return area->shape == AREA_RECTANGLE;
    return area->spreads[AXIS_ROWS] == SPREAD_FIXED && area->uses & USES_LOOP &&
           (inner ? reads_input(area->first[AXIS_ROWS])
                  : question->rows <= FEW_CELLS + CELLS_FOR_EACH_TIE * (int64_t)duty_count(question));
}

static bool ties_cells(const problem *question, const lowered_rule *checked, bool inner) {
    for (size_t k = 0; checked && k < checked->read_count; k++) {
        const lowered *read = checked->reads[k];
        if (ties_cells(question, read->inner, true) ||
            (read->area && checked->read_count > 1 && is_irregular(question, read->area, inner)))
            return true;
    }
    return false;
}

static bool has_ties(const problem *question, const expr *stated) {
    return stated && ties_cells(question, lowered_of(stated)->rule, false);
}

bool eliminate_suits(const problem *question) {
    const model *parsed = question->model;
    if (!eliminate_can_hold(question))
        return false;
    bool ties = parsed->on_graph || has_ties(question, parsed->goal.expression) ||
                has_ties(question, parsed->statistic);
    for (size_t k = 0; !ties && k < parsed->rules.count; k++)
        ties = has_ties(question, parsed->rules.at[k].condition);
    for (size_t k = 0; !ties && k < parsed->weights.count; k++)
        ties = has_ties(question, parsed->weights.at[k].condition);
    return ties;
}

bool reads_only(const lowered *node, bool (*test)(const lowered *read)) {
    if (!node->uses || test(node))
        return true;
    bool holds = node->count && !node->area && !node->inner && node->kind != LOWERED_TRACKER &&
                 !(node->set && node->set->uses);
    for (size_t k = 0; holds && k < node->count; k++)
        holds = reads_only(node->operands[k], test);
    return holds;
}

/* Any `for` but that over all the vertices would also name its vertex. */
static bool is_own_degree(const lowered *node) {
    return node->area && node->area->shape == AREA_AROUND &&
           node->area->centre[AXIS_ROWS]->kind == LOWERED_LOOP;
}

static bool is_own_vertex(const lowered *index) {
    return index->kind == LOWERED_INDEX && index->uses & USES_ROW;
}

static bool is_near_vertex(const lowered *node) {
    if (node->kind == LOWERED_CELL)
        return is_own_vertex(node->area->first[AXIS_ROWS]);
    return node->kind == LOWERED_FOLD && fold_traits_of(node->fold)->adds &&
           node->area->shape == AREA_AROUND && !(node->set && node->set->uses) &&
           (!node->area->centre[AXIS_ROWS] || is_own_vertex(node->area->centre[AXIS_ROWS]));
}

bool rule_is_local(const model *parsed, const rule_form *form) {
    const lowered_rule *checked = rule_lowered(form);
    bool chooses = model_chooses_on_graph(parsed);
    return checked->names & NAMES_AROUND && form->statement->loop_count == chooses &&
           reads_only(checked->condition, chooses ? is_own_degree : is_near_vertex);
}
