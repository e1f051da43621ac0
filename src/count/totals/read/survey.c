/* Sorts the rules by what they read, and takes each in. */
#include "count/totals/read/survey.h"

typedef enum { RULE_OTHER, RULE_END, RULE_WALL, RULE_ORDER, RULE_BAN, RULE_PIN, RULE_REPEATED } rule_kind;

static bool may_be_total(const lowered *read) {
    if (read->kind == LOWERED_PLACES)
        return !read->inner->condition->bare_indices && !(read->inner->names & ~(unsigned)NAMES_CELL);
    if (read->kind != LOWERED_FOLD)
        return read->kind == LOWERED_CARRIED;
    spread along = read->area->spreads[AXIS_ROWS];
    return (fold_traits_of(read->fold)->adds || read->fold == FOLD_DISTINCT) &&
           (along == SPREAD_FIXED || along == SPREAD_PREFIX);
}

static rule_kind kind_of(const lowered_rule *checked, bool forbidden) {
    const lowered *root = checked->condition;
    if (root->kind == LOWERED_OVER && root->uses & USES_CELLS)
        return root->over == (forbidden ? OVER_ANY : OVER_ALL) && !checked->indices &&
                       root->inner->condition->kind != LOWERED_OVER && kind_of(root->inner, forbidden)
                   ? RULE_REPEATED
                   : RULE_OTHER;
    if (root->kind == LOWERED_COMPARISON && root->uses & USES_CELLS)
        return checked->indices ? RULE_OTHER : RULE_PIN;
    if (root->kind == LOWERED_OPERATION && is_comparison(root->op) &&
        root->operands[0]->kind == LOWERED_CELL && root->operands[1]->kind == LOWERED_CELL)
        return root->op == OP_EQUAL || root->op == OP_UNEQUAL ? RULE_OTHER : RULE_ORDER;
    size_t cells = 0;
    for (size_t k = 0; k < checked->read_count; k++) {
        const lowered *read = checked->reads[k];
        const lowered *row = read->kind == LOWERED_CELL ? read->area->first[AXIS_ROWS] : NULL;
        if (row ? row->uses & BOTH_AXES && row->kind != LOWERED_INDEX : !may_be_total(read))
            return RULE_OTHER;
        cells += row != NULL;
    }
    if (cells && cells == checked->read_count)
        return checked->indices && !root->bare_indices ? RULE_BAN : RULE_PIN;
    return !checked->indices ? RULE_END : checked->read_count ? RULE_WALL : RULE_OTHER;
}

bool has_alike_cells(const model *parsed) {
    return (parsed->family == FAMILY_SEQUENCE || parsed->family == FAMILY_BOARD) && !parsed->on_graph &&
           !parsed->connects && !parsed->choice.kind && !parsed->wrap_rows && !parsed->wrap_columns &&
           !parsed->blocked.count;
}

bool survey_suits(const model *parsed) {
    bool suits = has_alike_cells(parsed);
    for (size_t k = 0; suits && k < parsed->rules.count; k++) {
        rule_kind kind = kind_of(rule_lowered(&parsed->rules.at[k]), parsed->rules.at[k].forbidden);
        suits = kind && (parsed->family == FAMILY_SEQUENCE || kind == RULE_END || kind == RULE_BAN ||
                         kind == RULE_REPEATED);
    }
    return suits;
}

static bool add_condition(rule_survey *self, duty checked, rule_reading reading, condition_scope names,
                          condition_list *list) {
    condition_set *set = self->set;
    condition made = {(uint32_t)set->nodes.count, .first_total = (uint32_t)self->totals.count};
    names.read = survey_read_total;
    names.job = &reading;
    made.root = condition_compile(set, checked.checked->condition, &names);
    made.root = checked.forbidden ? condition_truth(set, made.root, true) : made.root;
    made.totals = (uint32_t)self->totals.count - made.first_total;
    return made.root != NO_ID && LIST_PUSH(set->ctx, list, made);
}

/* At the last cell a rule about prefixes is one more about the whole, so it may make an exception there. */
static bool add_wall(rule_survey *self, duty checked) {
    rule_reading reading = {self, .prefixes = true};
    return self->set->question->model->family == FAMILY_SEQUENCE && self->cells > 1 &&
           add_condition(self, checked, reading,
                         (condition_scope){{.loops = checked.loops}, INDEX_VARIABLE, .rows = self->cells - 1},
                         &self->walls) &&
           add_condition(self, checked, reading,
                         (condition_scope){{.loops = checked.loops, self->cells, 1}, .index = INDEX_FIXED},
                         &self->ends);
}

static bool add_order(rule_survey *self, duty checked) {
    const problem *question = self->set->question;
    const lowered *root = checked.checked->condition;
    int64_t left, right;
    if (question->model->family != FAMILY_SEQUENCE ||
        question->runs.at[question->runs.count - 1].first.named ||
        !survey_offset(self, root->operands[0]->area->first[AXIS_ROWS], checked.loops, &left) ||
        !survey_offset(self, root->operands[1]->area->first[AXIS_ROWS], checked.loops, &right) ||
        (left && right) || (left + right != 1 && left + right != -1))
        return false;
    for (int rise = -1; rise <= 1; rise++)
        if (order_satisfies(root->op, left > right ? rise : -rise) == checked.forbidden)
            self->order &= ~(1U << (rise + 1));
    return true;
}

static bool add_ban(rule_survey *self, duty checked) {
    condition_set *set = self->set;
    size_t nodes = set->nodes.count, first = self->runs.count;
    condition_scope names = {
        {.loops = checked.loops}, .read = survey_read_cell, .job = &(rule_reading){self, .pinned = -1}};
    uint32_t broken =
        condition_truth(set, condition_compile(set, checked.checked->condition, &names), !checked.forbidden);
    bool ok = survey_tabulate(self, broken, false) &&
              (self->runs.count == first ||
               LIST_APPEND(set->ctx, &self->bans, self->runs.at + first, self->runs.count - first));
    set->nodes.count = nodes;
    self->runs.count = first;
    return ok;
}

static bool add_rule(rule_survey *self, duty checked, rule_kind kind);

typedef struct {
    rule_survey *survey;
    duty inner;
    bool ok;
} repeated_rule;

static bool add_repeat(void *job, const int64_t *loops) {
    repeated_rule *each = job;
    each->inner.loops = loops;
    each->ok = add_rule(each->survey, each->inner, kind_of(each->inner.checked, each->inner.forbidden));
    return each->ok;
}

/* `require all(... for ...)` is a rule for each repeat. */
static bool add_repeats(rule_survey *self, duty checked) {
    const lowered *root = checked.checked->condition;
    repeated_rule each = {self, {DUTY_RULE, root->inner, NULL, checked.forbidden}, true};
    size_t allowance = MOST_REPEATS;
    const expr *culprit;
    return problem_repeat(self->set->ctx, self->set->question, root->repeats, (scope){.loops = checked.loops},
                          &allowance, add_repeat, &each, &culprit) == FAULT_NONE &&
           each.ok;
}

static bool add_rule(rule_survey *self, duty checked, rule_kind kind) {
    switch (kind) {
    case RULE_END:
        return add_condition(self, checked, (rule_reading){self, .wholes = true},
                             (condition_scope){.at.loops = checked.loops}, &self->ends);
    case RULE_WALL:
        return add_wall(self, checked);
    case RULE_ORDER:
        return add_order(self, checked);
    case RULE_BAN:
        return add_ban(self, checked);
    case RULE_PIN:
        return survey_pin(self, checked);
    case RULE_REPEATED:
        return add_repeats(self, checked);
    case RULE_OTHER:
        break;
    }
    return false;
}

/* The top of the average of a condition is the weight of the outcomes in which it holds. */
static bool add_averaged(rule_survey *self) {
    const lowered *goal = lowered_of(self->set->question->model->goal.expression);
    bool is_condition = goal->kind == LOWERED_OPERATION
                            ? is_comparison(goal->op)
                            : goal->kind == LOWERED_AND || goal->kind == LOWERED_OR ||
                                  goal->kind == LOWERED_NOT || goal->kind == LOWERED_MEMBER;
    return is_condition && add_rule(self, (duty){.checked = goal->rule}, RULE_END);
}

bool survey_rules(rule_survey *self, condition_set *set, const duty_choice *duties) {
    const problem *question = set->question;
    self->set = set;
    self->totals.count = self->runs.count = self->bans.count = self->ends.count = self->walls.count = 0;
    self->closed.count = self->weights.count = self->cuts.count = self->segments.count = self->work = 0;
    self->order = ORDER_ANY;
    self->denominator = 1;
    bool ok = !__builtin_mul_overflow(question->rows, question->columns, &self->cells) && self->cells &&
              self->cells <= LARGEST_MOVING && question->symbols.count &&
              (!duties->weights || survey_weights(self)) && (!duties->averaged || add_averaged(self));
    rule_kind kind = RULE_OTHER;
    for (size_t k = 0; ok && k < question->rules.count; k++) {
        const rule *stated = &question->rules.at[k];
        duty checked = {DUTY_RULE, rule_lowered(stated->form), stated->loops, stated->form->forbidden};
        kind = k && stated[-1].form == stated->form ? kind : kind_of(checked.checked, checked.forbidden);
        ok = add_rule(self, checked, kind);
    }
    return ok && survey_segments(self);
}

void survey_free(ways_context *ctx, rule_survey *self) {
    LIST_FREE(ctx, &self->totals, &self->runs, &self->bans, &self->ends, &self->walls, &self->closed);
    LIST_FREE(ctx, &self->weights, &self->cuts, &self->segments, &self->scratch);
}
