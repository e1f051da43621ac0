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
