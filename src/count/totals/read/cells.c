/* What tells single cells or symbols apart: a given prefix, a first digit that is not 0, and weights. */
#include "count/totals/read/survey.h"

#include "base/modular.h"

enum { LAST_PINNED_CELL = 1 << 24, MOST_WEIGHED_SYMBOLS = 256, MOST_WEIGHT_READS = 16, WEIGHT_BITS = 53 };

static size_t list_symbols(const problem *question, value *ranked) {
    size_t count = 0;
    for (const value_run *run = question->runs.at; run < LIST_END(&question->runs); run++)
        for (uint32_t k = 0; k < run->count; k++)
            ranked[count++] = (value){run->first.number + k, run->first.named};
    return count;
}

static bool close_cells(rule_survey *self, point_range cells, uint64_t symbols) {
    size_t end = (size_t)cells.last;
    if (!symbols)
        return true;
    if (cells.last > LAST_PINNED_CELL || !LIST_RESERVE(self->set->ctx, &self->closed, end))
        return false;
    while (self->closed.count < end)
        self->closed.at[self->closed.count++] = 0;
    for (size_t k = (size_t)cells.first - 1; k < end; k++)
        self->closed.at[k] |= symbols;
    return true;
}

static bool pin_slice(rule_survey *self, duty checked, const value *ranked, size_t count) {
    const lowered *root = checked.checked->condition;
    const lowered *filled = root->operands[!root->operands[0]->area],
                  *word = root->operands[!!root->operands[0]->area];
    scope at = {.loops = checked.loops};
    int64_t first, last;
    if (root->op != (checked.forbidden ? OP_UNEQUAL : OP_EQUAL) || root->uses & BOTH_AXES ||
        word->uses & USES_CELLS || !filled->area || filled->area->shape != AREA_RECTANGLE ||
        !condition_integer(self->set, filled->area->first[AXIS_ROWS], at, &first) ||
        !condition_integer(self->set, filled->area->last[AXIS_ROWS], at, &last) || first < 1 ||
        last > self->cells || last < first - 1)
        return false;
    value_list letters = {0};
    const expr *culprit;
    bool ok = problem_input_slice(self->set->ctx, self->set->question, word->syntax, at, NULL, 0, &letters,
                                  &culprit) == FAULT_NONE &&
              (int64_t)letters.count == last - first + 1;
    for (int64_t k = first; ok && k <= last; k++) {
        uint64_t others = 0;
        for (size_t symbol = 0; symbol < count; symbol++)
            others |= (uint64_t)!value_equal(ranked[symbol], letters.at[k - first]) << symbol;
        ok = close_cells(self, (point_range){k, k}, others);
    }
    LIST_FREE(self->set->ctx, &letters);
    return ok;
}

static bool pin_range(rule_survey *self, condition pinning, point_range cells, const value *ranked,
                      size_t count) {
    condition_set *set = self->set;
    set->variables.at[VARIABLE_ROW] = (moving){.slope = 1};
    for (int64_t point = cells.first, loose = 0; point <= cells.last;) {
        int64_t reach = cells.last - point;
        uint64_t refused = 0;
        size_t left = 0;
        for (size_t symbol = 0; symbol < count; symbol++) {
            moving found;
            set->variables.at[VARIABLE_CELL] = (moving){ranked[symbol].number, 0, ranked[symbol].named};
            if (!condition_evaluate(set, pinning.root, point, &reach, &found))
                return false;
            refused |= (uint64_t)!found.number << symbol;
            left += found.number != 0;
        }
        loose += refused && left > 1 ? reach + 1 : 0;
        if (loose > 1 || !survey_spend(self, count) ||
            !close_cells(self, (point_range){point, point + reach}, refused))
            return false;
        point += reach + 1;
    }
    return true;
}

bool survey_pin(rule_survey *self, duty checked) {
    condition_set *set = self->set;
    value ranked[MOST_PINNED_SYMBOLS];
    if (set->question->symbols.count > MOST_PINNED_SYMBOLS || set->question->model->family != FAMILY_SEQUENCE)
        return false;
    size_t count = list_symbols(set->question, ranked), members = set->members.count;
    if (checked.checked->condition->kind == LOWERED_COMPARISON)
        return pin_slice(self, checked, ranked, count);
    rule_reading reading = {.survey = self};
    condition_scope names = {
        {.loops = checked.loops}, INDEX_VARIABLE, .read = survey_read_cell, .job = &reading};
    condition pinning = {.first = (uint32_t)set->nodes.count};
    pinning.root =
        condition_truth(set, condition_compile(set, checked.checked->condition, &names), checked.forbidden);
    bool moves = checked.checked->indices;
    if (pinning.root == NO_ID || !reading.pinned || moves != (reading.pinned < 0))
        return false;
    condition_pace pace = moves ? condition_pace_of(set, pinning) : (condition_pace){0};
    bool ok = !pace.period && !pace.bends &&
              pin_range(self, pinning,
                        moves ? (point_range){1, self->cells} : (point_range){reading.pinned, reading.pinned},
                        ranked, count);
    set->nodes.count = pinning.first;
    set->members.count = members;
    return ok;
}

static bool reads_one_symbol(const problem *question, const lowered_rule *factor) {
    bool plain =
        factor->read_count && factor->read_count <= MOST_WEIGHT_READS && !factor->condition->bare_indices;
    for (size_t k = 0; plain && k < factor->read_count; k++) {
        const lowered *read = factor->reads[k];
        for (board_axis along = 0; plain && along <= (question->model->family != FAMILY_SEQUENCE); along++)
            plain = read->kind == LOWERED_CELL && read->area->first[along]->kind == LOWERED_INDEX &&
                    read->area->first[along]->uses == axis_flag(along);
    }
    return plain;
}

static bool is_small(const mpq_t weight) {
    return mpq_sgn(weight) > 0 && mpz_sizeinbase(mpq_numref(weight), 2) <= WEIGHT_BITS &&
           mpz_sizeinbase(mpq_denref(weight), 2) <= WEIGHT_BITS;
}

static bool weigh_symbol(const rule_survey *self, value symbol, mpq_t weight, mpq_t factor) {
    const problem *question = self->set->question;
    mpq_set_ui(weight, 1, 1);
    for (size_t k = 0; k < question->weights.count; k++) {
        const lowered_rule *stated = rule_lowered(question->weights.at[k].form);
        substitution reads[MOST_WEIGHT_READS];
        const expr *culprit;
        if (!reads_one_symbol(question, stated))
            return false;
        for (size_t read = 0; read < stated->read_count; read++)
            reads[read] = (substitution){.node = stated->reads[read]->syntax, .stands_for = symbol};
        if (problem_evaluate_exact(self->set->ctx, question, stated->condition->syntax,
                                   (scope){question->weights.at[k].loops, .row = 1, .column = 1}, reads,
                                   stated->read_count, factor, &culprit) != FAULT_NONE ||
            !is_small(factor))
            return false;
        mpq_mul(weight, weight, factor);
        if (!is_small(weight))
            return false;
    }
    return true;
}

static bool scale(uint64_t *number, uint64_t factor) {
    return !__builtin_mul_overflow(*number, factor, number) && !(*number >> WEIGHT_BITS);
}

/* Brings it and the earlier ones to a common denominator. */
static bool add_weight(rule_survey *self, uint64_t above, uint64_t below) {
    uint64_t missing = below / (uint64_t)wide_gcd(below, self->denominator);
    bool ok = scale(&self->denominator, missing) && scale(&above, self->denominator / below);
    for (size_t k = 0; ok && k < self->weights.count; k++)
        ok = scale(&self->weights.at[k], missing);
    return ok && LIST_PUSH(self->set->ctx, &self->weights, above);
}

bool survey_weights(rule_survey *self) {
    value ranked[MOST_WEIGHED_SYMBOLS];
    if (self->set->question->symbols.count > MOST_WEIGHED_SYMBOLS)
        return false;
    mpq_t weight, factor;
    mpq_inits(weight, factor, NULL);
    bool ok = true;
    for (size_t k = 0, count = list_symbols(self->set->question, ranked); ok && k < count; k++)
        ok = weigh_symbol(self, ranked[k], weight, factor) &&
             add_weight(self, mpz_get_ui(mpq_numref(weight)), mpz_get_ui(mpq_denref(weight)));
    mpq_clears(weight, factor, NULL);
    return ok;
}
