#include "count/routes/network/read/totals.h"

enum { USES_SITE = BOTH_AXES | USES_STEP };

term totals_combine(route_totals *self, operation op, term a, term b, const lowered *blamed) {
    terms *store = &self->store;
    if (op != OP_POWER &&
        (a == (op == OP_ADD ? TERM_FALSE : TERM_TRUE) || b == (op == OP_ADD ? TERM_FALSE : TERM_TRUE)))
        return a == (op == OP_ADD ? TERM_FALSE : TERM_TRUE) ? b : a;
    if (term_kind_of(store, a) == TERM_FAULT || term_kind_of(store, b) == TERM_FAULT)
        return term_kind_of(store, a) == TERM_FAULT ? a : b;
    term result = memo_get(&self->results, op, a, b);
    if (result == NO_TERM) {
        result = term_exact_two(store, op, a, b, term_site(store, blamed->syntax));
        memo_put(self->ctx, &self->results, op, a, b, result);
    }
    return result;
}

bool totals_fail(const route_totals *self, term faulted) {
    term_node node = term_open(&self->store, faulted);
    return problem_fail(self->ctx, self->question, (fault)node.a, term_site_expr(&self->store, node.tag));
}

static site_expression part_of(site_expression whole, const lowered *node) {
    whole.node = node;
    return whole;
}

/* Its value if it is a number that is the same for every route; else NO_TERM. */
static term constant_of(route_totals *self, site_expression asked) {
    if (asked.node->uses & (USES_CELLS | USES_SITE))
        return NO_TERM;
    term found = term_evaluate(&self->store, asked.node, (scope){.loops = asked.loops}, NULL, 0);
    term_kind kind = term_kind_of(&self->store, found);
    return kind == TERM_INTEGER || kind == TERM_FRACTION ? found : NO_TERM;
}

static bool integer_of(const route_totals *self, term t, int64_t *number) {
    *number = t == NO_TERM ? 0 : term_open(&self->store, t).a;
    return t != NO_TERM && term_kind_of(&self->store, t) == TERM_INTEGER;
}

static bool refuse_mixed(const route_totals *self, const lowered *node) {
    return fail_at(self->ctx, WAYS_LIMIT, node->where,
                   "along a route, this cannot read both a place and a total of the whole route\n"
                   "compare the total with a number, or run over the values that it may have");
}

static bool add_summand(route_totals *self, part_list *parts, site_expression total, term factor) {
    const lowered_rule *inner = total.node->inner;
    return inner->condition->uses & USES_CELLS
               ? refuse_mixed(self, inner->condition)
               : LIST_PUSH(self->ctx, parts,
                           (route_part){part_of(total, inner->condition), !inner->valued, factor});
}

/* A coefficient of a 64-bit expression stays an integer. */
static term scaled(route_totals *self, const lowered *node, term factor, term by) {
    term product = by == NO_TERM ? NO_TERM : totals_combine(self, OP_MULTIPLY, factor, by, node);
    term_kind kind = product == NO_TERM ? TERM_FAULT : term_kind_of(&self->store, product);
    return kind == TERM_INTEGER || (kind == TERM_FRACTION && node->exact) ? product : NO_TERM;
}

/* Adds `factor` times the expression to the sum. What is not a multiple of a total is left for the end. */
static bool add_linear(route_totals *self, route_duty *sum, site_expression added, term factor) {
    const lowered *node = added.node;
    if (node->kind == LOWERED_PLACES)
        return add_summand(self, &sum->along, added, factor);
    if (node->uses & USES_CELLS && node->kind == LOWERED_OPERATION && node->count == 2) {
        site_expression left = part_of(added, node->operands[0]), right = part_of(added, node->operands[1]);
        term times = node->op == OP_ADD        ? factor
                     : node->op == OP_SUBTRACT ? scaled(self, node, factor, term_integer(&self->store, -1))
                                               : NO_TERM;
        if (times != NO_TERM)
            return add_linear(self, sum, left, factor) && add_linear(self, sum, right, times);
        if (node->op == OP_MULTIPLY && !(left.node->uses & USES_CELLS))
            SWAP(left, right);
        times = node->op == OP_MULTIPLY || (node->op == OP_DIVIDE && node->exact) ? constant_of(self, right)
                                                                                  : NO_TERM;
        if (times != NO_TERM && node->op == OP_DIVIDE)
            times = totals_combine(self, OP_POWER, times, term_integer(&self->store, -1), node);
        if ((times = scaled(self, node, factor, times)) != NO_TERM)
            return add_linear(self, sum, left, times);
    }
    return LIST_PUSH(self->ctx, &sum->at_end, (route_part){added, false, factor});
}

/* Whether all that is left for the end is an integer constant, and which. */
static bool sum_constants(route_totals *self, const part_list *parts, int64_t *constant) {
    term sum = TERM_FALSE;
    for (const route_part *next = parts->at; next < LIST_END(parts); next++) {
        term own = scaled(self, next->expression.node, next->factor, constant_of(self, next->expression));
        if (own == NO_TERM)
            return false;
        sum = totals_combine(self, OP_ADD, sum, own, next->expression.node);
    }
    return integer_of(self, sum, constant);
}

/* A comparison needs only the difference of its sides, and a remainder only that of its sum. False also if
 * the expression has no such form. */
static bool add_tally(route_totals *self, site_expression read) {
    const lowered *node = read.node;
    route_tally made = {read, .compares = node->kind == LOWERED_OPERATION && is_comparison(node->op)};
    bool reduces = lowered_is_operation(node, OP_REMAINDER) &&
                   integer_of(self, constant_of(self, part_of(read, node->operands[1])), &made.modulus) &&
                   made.modulus > 0;
    made.modulus = reduces ? made.modulus : 0;
    route_duty sum = {0};
    bool linear = (!node->exact || node->kind == LOWERED_PLACES) &&
                  add_linear(self, &sum, made.compares || reduces ? part_of(read, node->operands[0]) : read,
                             TERM_TRUE) &&
                  (!made.compares || add_linear(self, &sum, part_of(read, node->operands[1]),
                                                term_integer(&self->store, -1))) &&
                  sum_constants(self, &sum.at_end, &made.constant);
    made.parts = sum.along;
    linear = linear && LIST_PUSH(self->ctx, &self->tallies, made);
    MEMORY_FREE_ALL(self->ctx, sum.at_end.at, linear ? NULL : sum.along.at);
    return linear;
}

static bool find_tallies(route_totals *self, site_expression read);

/* Columns and tallies keep the pointer, and read every slot. */
static site_expression with_loops(route_totals *self, const lowered *node, const int64_t *loops,
                                  size_t count) {
    static const int64_t none[MOST_SLOTS];
    int64_t *kept = count ? arena_new(self->ctx, &self->pool, MOST_SLOTS, sizeof *kept) : NULL;
    if (kept)
        list_copy(kept, loops, count * sizeof *kept);
    return (site_expression){node, kept ? kept : none, count};
}

typedef struct {
    route_totals *totals;
    const lowered *over;
} repeat_search;

static bool search_repeat(void *job, const int64_t *loops) {
    const repeat_search *search = job;
    const statement *repeated = search->over->repeats;
    return find_tallies(search->totals, with_loops(search->totals, search->over->inner->condition, loops,
                                                   repeated->first_slot + repeated->loop_count));
}

static bool find_tallies(route_totals *self, site_expression read) {
    const lowered *node = read.node;
    if (!(node->uses & USES_CELLS) || add_tally(self, read) || !context_ok(self->ctx))
        return context_ok(self->ctx);
    for (size_t k = 0; k < node->count; k++)
        find_tallies(self, part_of(read, node->operands[k]));
    for (size_t k = 0; node->set && k < node->set->width * node->set->count; k++) {
        find_tallies(self, part_of(read, node->set->items[k].first));
        if (node->set->items[k].last)
            find_tallies(self, part_of(read, node->set->items[k].last));
    }
    size_t allowance = MOST_REPEATS;
    const expr *culprit;
    /* Any other fault in a `for` comes again at the end, where it may or may not count. */
    if (node->kind == LOWERED_OVER &&
        problem_repeat(self->ctx, self->question, node->repeats, (scope){.loops = read.loops}, &allowance,
                       search_repeat, &(repeat_search){self, node}, &culprit) == FAULT_TOO_MANY_REPEATS)
        return problem_fail(self->ctx, self->question, FAULT_TOO_MANY_REPEATS, culprit);
    return context_ok(self->ctx);
}

static bool find_all_tallies(route_totals *self, const part_list *parts) {
    for (size_t k = 0; k < parts->count; k++)
        if (!find_tallies(self, parts->at[k].expression))
            return false;
    return true;
}

static site_expression expression_of(route_totals *self, const rule *stated) {
    return with_loops(self, lowered_of(stated->form->condition), stated->loops,
                      stated->form->statement->loop_count);
}

static bool add_rule(route_totals *self, const rule *stated) {
    route_part part = {expression_of(self, stated), true, stated->form->forbidden ? TERM_FALSE : TERM_TRUE};
    const lowered *node = part.expression.node;
    if (!(node->uses & USES_CELLS))
        return LIST_PUSH(self->ctx, &self->rules.along, part);
    size_t first = self->tallies.count;
    if (node->uses & USES_SITE)
        return refuse_mixed(self, node);
    if (!find_tallies(self, part.expression))
        return false;
    route_tally *own = first < self->tallies.count ? &self->tallies.at[first] : NULL;
    if (own && own->compares && own->read.node == node) {
        own->rejects_below = order_satisfies(node->op, -1) == stated->form->forbidden;
        own->rejects_above = order_satisfies(node->op, 1) == stated->form->forbidden;
    }
    return LIST_PUSH(self->ctx, &self->rules.at_end, part);
}

static bool reads_totals(const part_list *parts) {
    bool found = false;
    for (size_t k = 0; k < parts->count; k++)
        found |= parts->at[k].expression.node->uses & USES_CELLS;
    return found;
}

/* A power whose exponent is a total of integers is a factor at each site. */
static bool is_power_of_total(route_totals *self, site_expression weight, term *base) {
    const lowered *node = weight.node;
    *base = lowered_is_operation(node, OP_POWER) && node->exact &&
                    node->operands[1]->kind == LOWERED_PLACES && !node->operands[1]->inner->condition->exact
                ? constant_of(self, part_of(weight, node->operands[0]))
                : NO_TERM;
    return *base != NO_TERM && *base != TERM_FALSE;
}

static bool add_factors(route_totals *self, site_expression weight) {
    const lowered *node = weight.node;
    term base;
    if (lowered_is_operation(node, OP_MULTIPLY) && node->exact && node->uses & USES_CELLS)
        return add_factors(self, part_of(weight, node->operands[0])) &&
               add_factors(self, part_of(weight, node->operands[1]));
    if (is_power_of_total(self, weight, &base))
        return add_summand(self, &self->weights.along, part_of(weight, node->operands[1]), base);
    if (self->has_moments || !self->forks_sums || !(node->uses & USES_CELLS))
        return LIST_PUSH(self->ctx, &self->weights.at_end, (route_part){weight, false, NO_TERM});
    self->has_moments = true;
    return add_linear(self, &self->moments, weight, TERM_TRUE);
}

static bool add_weight(route_totals *self, const rule *stated) {
    site_expression weight = expression_of(self, stated);
    if (!(weight.node->uses & USES_SITE))
        return add_factors(self, weight);
    return weight.node->uses & USES_CELLS
               ? refuse_mixed(self, weight.node)
               : LIST_PUSH(self->ctx, &self->weights.along, (route_part){weight, false, NO_TERM});
}

bool totals_open(ways_context *ctx, const problem *question, const duty_choice *duties, bool forks_sums,
                 route_totals *self) {
    const model *parsed = question->model;
    *self = (route_totals){ctx, question, .has_costs = duties->score, .has_moments = duties->averaged,
                           .forks_sums = forks_sums};
    bool ok = terms_init(&self->store, ctx, question, 1);
    for (size_t k = 0; ok && k < question->rules.count; k++)
        ok = add_rule(self, &question->rules.at[k]);
    if (ok && (duties->score || duties->averaged))
        ok = add_linear(self, duties->score ? &self->costs : &self->moments,
                        with_loops(self, lowered_of(parsed->goal.expression), NULL, 0),
                        term_integer(&self->store, parsed->goal.kind == GOAL_MAXIMIZE ? -1 : 1));
    for (size_t k = 0; ok && duties->weights && k < question->weights.count; k++)
        ok = add_weight(self, &question->weights.at[k]);
    self->may_circle = self->has_costs && !self->rules.at_end.count && !reads_totals(&self->costs.at_end);
    self->statistic = duties->statistic ? lowered_of(parsed->statistic) : NULL;
    return ok && find_all_tallies(self, &self->costs.at_end) &&
           find_all_tallies(self, &self->weights.at_end) && find_all_tallies(self, &self->moments.at_end) &&
           (!self->statistic || find_tallies(self, with_loops(self, self->statistic, NULL, 0)));
}

void totals_close(route_totals *self) {
    ways_context *ctx = self->ctx;
    route_duty *duties[] = {&self->rules, &self->costs, &self->weights, &self->moments};
    for (size_t k = 0; k < COUNT_OF(duties); k++)
        LIST_FREE(ctx, &duties[k]->along, &duties[k]->at_end);
    for (size_t k = 0; k < self->tallies.count; k++)
        LIST_FREE(ctx, &self->tallies.at[k].parts);
    LIST_FREE(ctx, &self->tallies);
    memo_free(ctx, &self->results);
    arena_free(ctx, &self->pool);
    terms_free(&self->store);
}
