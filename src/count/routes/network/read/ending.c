#include "count/routes/network/read/ending.h"

typedef struct {
    route_totals *totals;
    substitution *given; /* for each tally */
} reading;

static substitution substitute(const route_totals *totals, const route_tally *kept, int64_t sum,
                               term faulted) {
    const lowered *node = kept->read.node;
    substitution made = {.node = node->syntax, .loops = kept->read.loops, .culprit = node->syntax};
    int128 whole = (int128)sum + kept->constant;
    if (kept->modulus)
        whole = (whole % kept->modulus + kept->modulus) % kept->modulus;
    else if (kept->compares)
        whole = order_satisfies(node->op, (whole > 0) - (whole < 0));
    made.stands_for = value_of_integer((int64_t)whole);
    if (sum == TALLY_FAULT && faulted != NO_TERM) {
        term_node cause = term_open(&totals->store, faulted);
        made.failure = (fault)cause.a;
        made.culprit = term_site_expr(&totals->store, cause.tag);
    } else if (sum == TALLY_FAULT || made.stands_for.number != whole) {
        made.failure = FAULT_OVERFLOW;
    }
    return made;
}

static term value_of(const reading *self, site_expression asked) {
    terms *store = &self->totals->store;
    term found = term_evaluate(store, asked.node, (scope){.loops = asked.loops}, self->given,
                               self->totals->tallies.count);
    return term_kind_of(store, found) == TERM_NAMED
               ? term_fault(store, FAULT_NAMED_SYMBOL, term_site(store, asked.node->syntax))
               : found;
}

static bool is_sound(const reading *self, term found) {
    return term_kind_of(&self->totals->store, found) != TERM_FAULT || totals_fail(self->totals, found);
}

static bool obeys(const reading *self, term *met) {
    const part_list *rules = &self->totals->rules.at_end;
    for (size_t k = 0; k < rules->count; k++) {
        term truth = value_of(self, rules->at[k].expression);
        if (term_kind_of(&self->totals->store, truth) == TERM_FAULT)
            *met = *met == NO_TERM ? truth : *met;
        else if ((truth != TERM_FALSE) != (rules->at[k].factor == TERM_TRUE))
            return false;
    }
    return true;
}

/* The sum of the parts times their factors, or else their product. */
static bool combine(const reading *self, const part_list *parts, operation op, term *whole) {
    *whole = op == OP_ADD ? TERM_FALSE : TERM_TRUE;
    for (const route_part *next = parts->at; next < LIST_END(parts); next++) {
        term own = value_of(self, next->expression);
        if (op == OP_ADD)
            own = totals_combine(self->totals, OP_MULTIPLY, own, next->factor, next->expression.node);
        *whole = totals_combine(self->totals, op, *whole, own, next->expression.node);
    }
    return is_sound(self, *whole);
}

static bool price(const reading *self, route_ending *found) {
    route_totals *totals = self->totals;
    *found = (route_ending){0};
    for (size_t k = 0; k < totals->costs.at_end.count; k++) {
        const route_part *part = &totals->costs.at_end.at[k];
        term own = value_of(self, part->expression);
        if (!is_sound(self, own))
            return false;
        int128 share = (int128)term_open(&totals->store, own).a * term_open(&totals->store, part->factor).a;
        if (share > (int128)1 << 100 || share < -((int128)1 << 100))
            return problem_fail(totals->ctx, totals->question, FAULT_OVERFLOW,
                                totals->question->model->goal.expression);
        found->cost += share;
    }
    term statistic =
        totals->statistic ? value_of(self, (site_expression){.node = totals->statistic}) : TERM_FALSE;
    found->statistic = term_open(&totals->store, statistic).a;
    return combine(self, &totals->weights.at_end, OP_MULTIPLY, &found->weight) &&
           combine(self, &totals->moments.at_end, OP_ADD, &found->moment) && is_sound(self, statistic);
}

bool ending_find(route_totals *totals, const int64_t *tallies, const term *faults, term met, bool *accepted,
                 route_ending *found) {
    reading self = {totals, memory_new(totals->ctx, totals->tallies.count, sizeof *self.given)};
    if (!self.given)
        return false;
    for (size_t k = 0; k < totals->tallies.count; k++)
        self.given[k] = substitute(totals, &totals->tallies.at[k], tallies[k], faults[k]);
    *accepted = obeys(&self, &met);
    bool ok = !*accepted || ((met == NO_TERM || totals_fail(totals, met)) && price(&self, found));
    memory_free(totals->ctx, self.given);
    return ok && context_ok(totals->ctx);
}

bool ending_is_plain(route_totals *totals) {
    route_ending found;
    if (totals->tallies.count || !context_ok(totals->ctx))
        return false;
    bool plain = ending_find(totals, NULL, NULL, NO_TERM, &(bool){false}, &found);
    if (totals->ctx->status == WAYS_INVALID)
        context_recover(totals->ctx);
    return plain;
}
