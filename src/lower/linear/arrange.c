#include "lower/linear/arrange.h"

#include "lower/linear/values.h"
#include "lower/parameters.h"

static const char LINEAR_RULES[] =
    "with more and more symbols, rules may compare sums of cells and of their multiples, with `abs`, `min`, "
    "`max`, counts and remainders; `ways count` still gives the terms";

bool symbols_grow(const model *parsed, size_t parameter_index) {
    bool grow = false;
    for (size_t k = 0; k < parsed->symbols.count; k++)
        grow |= model_depends_on(parsed, parsed->symbols.at[k], parameter_index);
    return grow && !parameter_roles_of(parsed, parameter_index).in_sizes;
}

static bool refuse(const rule_reader *self, span where, const char *cause) {
    const model *parsed = self->walk.question->model;
    return fail_at(self->linear.ctx, WAYS_LIMIT, where,
                   "no formula in `%s` can be proved: `" SPAN_FORMAT "` %s\n%s",
                   parsed->parameters.at[self->parameter].name, SPAN_TEXT(where), cause, LINEAR_RULES);
}

/* `node` is blamed if no part of it was. */
static bool check_linear(const rule_reader *self, const expr *node) {
    return linear_ok(&self->linear) ||
           refuse(self, (self->culprit ? self->culprit : node)->where,
                  self->linear.trouble == NOT_LINEAR ? "is not linear in the cells"
                                                     : "has too many cases, or too large numbers");
}

/* The walls are found at one n, so which cells and terms there are must not depend on it. */
static bool check_fixed(const rule_reader *self, const expr *node) {
    const model *parsed = self->walk.question->model;
    bool names =
        node->kind == EXPR_CELL || node->kind == EXPR_SLICE || node->kind == EXPR_CARRIED || is_around(node);
    size_t first_fixed = names ? 0 : node->kind == EXPR_OVER ? 1 + (node->op == OP_REMAINDER) : node->count;
    for (size_t k = 0; k < node->count; k++)
        if (k < first_fixed ? !check_fixed(self, node->operands[k])
                            : model_depends_on(parsed, node->operands[k], self->parameter) &&
                                  !refuse(self, node->where, "changes which cells or terms there are"))
            return false;
    return true;
}

static bool is_symbol(const model *parsed, const expr *setting) {
    for (size_t k = 0; k < parsed->symbols.count; k++)
        if (parsed->symbols.at[k] == setting)
            return true;
    return false;
}

static bool check_shape(const rule_reader *self) {
    const model *parsed = self->walk.question->model;
    model others = *parsed; /* its settings are those of the symbols too, and are looked at below */
    others.settings.count = 0;
    parameter_roles roles = parameter_roles_of(&others, self->parameter);
    for (size_t k = 0; k < parsed->settings.count; k++)
        if (model_depends_on(parsed, parsed->settings.at[k], self->parameter) &&
            !is_symbol(parsed, parsed->settings.at[k]))
            roles.setting = parsed->settings.at[k]->where;
    if (roles.setting.source || roles.in_places)
        return refuse(self, roles.setting.source ? roles.setting : parsed->blocked.at[0].where,
                      "changes which cells or rules there are");
    if (parsed->observed.count)
        return refuse(self, parsed->merging, "counts several outcomes as one");
    bool fixed = true;
    for (size_t k = 0; fixed && k < parsed->definitions.count; k++) {
        const definition_form *defined = &parsed->definitions.at[k];
        fixed = check_fixed(self, defined->general);
        for (size_t line = 0; fixed && line < defined->fixed_count; line++)
            fixed = check_fixed(self, defined->fixed[line].value);
    }
    for (size_t k = 0; fixed && k < parsed->rules.count; k++)
        fixed = check_fixed(self, parsed->rules.at[k].condition);
    for (size_t k = 0; fixed && k < parsed->weights.count; k++)
        fixed = check_fixed(self, parsed->weights.at[k].condition);
    return fixed;
}

static bool number_cells(rule_reader *self) {
    const problem *question = self->walk.question;
    if ((int128)question->rows * question->columns >= MOST_COORDINATES)
        return refuse(self, question->model->shape, "has too many cells");
    uint32_t cells = 0;
    for (int64_t k = 0; k < question->rows * question->columns; k++) {
        bool blocked;
        cell at = {k / question->columns + 1, k % question->columns + 1};
        if (!problem_blocked(self->linear.ctx, question, at, &blocked) ||
            !LIST_PUSH(self->linear.ctx, &self->coordinates, blocked ? NO_ID : cells++))
            return false;
    }
    self->linear.space->width = (size_t)cells + 1;
    return true;
}

static piecewise value_in_n(linear_reader *linear, in_n amount) {
    piecewise n = piecewise_coordinate(linear, linear->space->width - 1);
    return piecewise_add(linear,
                         piecewise_multiply(linear, n, piecewise_between(linear, amount.slope, amount.slope)),
                         piecewise_between(linear, amount.constant, amount.constant));
}

/* Lowers *bound, for large n, to below the value times `sign`. The value reads no cell. */
static void lower_bound(linear_reader *linear, piecewise end, int sign, in_n *bound) {
    for (size_t k = 0; k < end.count; k++) {
        in_n own = arrangement_least(linear->space, linear->bands.at[end.first + k], sign);
        own = (in_n){(int64_t)wide_floor_divide(own.slope, end.scale),
                     (int64_t)wide_floor_divide(own.constant, end.scale)};
        if (own.slope < bound->slope || (own.slope == bound->slope && own.constant < bound->constant))
            *bound = own;
    }
}

/* Pushes the ends of the items of the list, and counts the named symbols. */
static bool read_symbols(rule_reader *self, int64_t *named) {
    const model *parsed = self->walk.question->model;
    for (size_t k = 0; k < parsed->symbols.count; k++) {
        const expr *item = parsed->symbols.at[k];
        bool range = item->kind == EXPR_RANGE, is_name = item->kind == EXPR_VALUE && item->constant.named;
        *named += is_name;
        for (size_t side = 0; !is_name && side <= range; side++) {
            piecewise end = linear_value(self, range ? item->operands[side] : item, &(scope){0});
            if (!end.count || self->may_fault)
                piecewise_give_up(&self->linear, TOO_INTRICATE);
            if (!check_linear(self, item) || !LIST_PUSH(self->linear.ctx, &self->terms, end))
                return false;
        }
    }
    return true;
}

/* The box holds every end, and each end is a wall. Named symbols stand for the integers just below them. */
static bool find_box(rule_reader *self) {
    linear_reader *linear = &self->linear;
    arrangement *space = linear->space;
    const expr *first_item = self->walk.question->model->symbols.at[0];
    int64_t named = 0;
    if (!read_symbols(self, &named))
        return false;
    in_n lowest = {INT64_MAX, 0}, highest = {INT64_MAX, 0};
    for (size_t k = 0; k < self->terms.count; k++) {
        lower_bound(linear, self->terms.at[k], 1, &lowest);
        lower_bound(linear, self->terms.at[k], -1, &highest);
    }
    space->low = (in_n){lowest.slope, lowest.constant - named};
    space->high = (in_n){-highest.slope, -highest.constant};
    piecewise low = value_in_n(linear, space->low), high = value_in_n(linear, space->high),
              first_number = value_in_n(linear, lowest);
    piecewise names = piecewise_add(linear, low, piecewise_between(linear, 0, named));
    for (size_t k = 0; k < self->terms.count; k++) {
        piecewise_compare(linear, self->terms.at[k], first_number);
        piecewise_compare(linear, self->terms.at[k], high);
    }
    for (size_t coordinate = 0; coordinate + 1 < space->width && linear_ok(linear); coordinate++) {
        piecewise own = piecewise_coordinate(linear, coordinate);
        for (size_t k = 0; k < self->terms.count; k++)
            piecewise_compare(linear, own, self->terms.at[k]);
        piecewise_compare(linear, own, names);
        piecewise sides[] = {piecewise_subtract(linear, own, low), piecewise_subtract(linear, high, own)};
        for (size_t k = 0; k < COUNT_OF(sides) && sides[k].count; k++)
            (void)LIST_PUSH(linear->ctx, &space->demands, linear->bands.at[sides[k].first]);
    }
    self->terms.count = 0;
    self->may_fault = named > 0;
    return check_linear(self, first_item);
}

/* Records the inequalities that follow if the condition has this truth. */
static void note_demands(rule_reader *self, const expr *node, const scope *at, bool truth) {
    bool each = truth ? node->kind == EXPR_AND || node->kind == EXPR_CHAIN : node->kind == EXPR_OR;
    for (size_t k = 0; (each || node->kind == EXPR_NOT) && k < node->count; k++)
        note_demands(self, node->operands[k], at, each == truth);
    if (node->kind != EXPR_OPERATION || !is_comparison(node->op))
        return;
    piecewise left = linear_value(self, node->operands[0], at),
              right = linear_value(self, node->operands[1], at);
    if (order_satisfies(node->op, -1) != truth)
        piecewise_demand(&self->linear, left, right);
    if (order_satisfies(node->op, 1) != truth)
        piecewise_demand(&self->linear, right, left);
}

typedef enum { READ_RULE, READ_DEMANDS, READ_WEIGHT } reading_kind;

static void read_instance(rule_reader *self, const rule_form *form, const scope *at, reading_kind kind) {
    linear_reader *linear = &self->linear;
    linear->bands.count = 0;
    self->settles = kind == READ_WEIGHT;
    if (kind == READ_DEMANDS)
        note_demands(self, form->condition, at, !form->forbidden);
    else if (kind == READ_WEIGHT)
        linear->space->weight_degree += linear_value(self, form->condition, at).degree;
    else
        piecewise_compare(linear, linear_value(self, form->condition, at), piecewise_between(linear, 0, 0));
}

static bool read_all(rule_reader *self, const rule_list *stated, reading_kind kind) {
    for (size_t k = 0; k < stated->count; k++) {
        const rule_form *form = stated->at[k].form;
        scope at = {.loops = stated->at[k].loops};
        for (size_t passed = 0; evaluator_next_place(&self->walk, form->condition->uses, passed, &at);
             passed++) {
            bool applies;
            if (evaluator_applies(&self->walk, form->condition, &at, &applies))
                self->may_fault = true;
            else if (linear_spend(&self->linear, 1) && applies)
                read_instance(self, form, &at, kind);
            if (!check_linear(self, form->condition))
                return false;
        }
    }
    return true;
}

/* A rule that faults rejects nothing, so where one may, nothing is demanded. The terms that are counted then
 * show whether any outcome faults. */
bool arrangement_find(ways_context *ctx, const problem *question, size_t parameter_index,
                      arrangement *space) {
    *space = (arrangement){0};
    outcome_view shape = {.shape_only = true};
    rule_reader self = {.linear = {.ctx = ctx, .space = space},
                        .walk = {.ctx = ctx, .question = question, .outcome = &shape},
                        .parameter = parameter_index};
    bool done = check_shape(&self) && number_cells(&self) && find_box(&self) &&
                read_all(&self, &question->rules, READ_RULE) &&
                (self.may_fault || read_all(&self, &question->rules, READ_DEMANDS)) &&
                read_all(&self, &question->weights, READ_WEIGHT);
    outcome_view_free(ctx, &shape);
    LIST_FREE(ctx, &self.linear.bands, &self.coordinates, &self.terms);
    return done;
}
