#include "explain/lessons/account/account.h"

#include <string.h>

static bool is_total(const account *self, const lowered *node) {
    if (node->kind == LOWERED_FOLD)
        return fold_traits_of(node->fold)->adds && node->area->shape == AREA_WHOLE &&
               !(node->set && node->set->uses & USES_CELLS);
    if (node->kind == LOWERED_OVER)
        return node->over == OVER_SUM && self->parsed->family != FAMILY_PATHS && node->uses & USES_CELLS &&
               !(node->uses & BOTH_AXES) && !account_waits(self, node->inner->condition);
    return node->kind == LOWERED_PLACES;
}

bool account_waits(const account *asked, const lowered *node) {
    if (!(node->uses & USES_CELLS))
        return false;
    bool waits = is_total(asked, node) || (node->inner && account_waits(asked, node->inner->condition));
    for (size_t k = 0; k < node->count && !waits; k++)
        waits = account_waits(asked, node->operands[k]);
    return waits;
}

static const char *name_total(const account *self, const lowered *read) {
    static const char *const letters[] = {"s", "t", "z"};
    phrasebook *book = self->told->book;
    const char *written = spell_node(book, read);
    return strcmp(written, phrase_identifier(book, written, true)) == 0
               ? written
               : spell_fresh(book, self->parsed, letters[self->total_count]);
}

static void keep_total(account *self, kept_total kept) {
    self->fits &= self->total_count < MOST_KEPT_TOTALS && !(kept.whole->uses & USES_LOOP);
    kept.name = self->fits ? name_total(self, kept.read) : NULL;
    if (self->fits)
        self->totals[self->total_count++] = kept;
}

const kept_total *account_find_total(const account *asked, const lowered *node) {
    phrasebook *book = asked->told->book;
    for (size_t k = 0; node->uses & USES_CELLS && k < asked->total_count; k++)
        if (node->kind == asked->totals[k].whole->kind &&
            strcmp(spell_node(book, node), spell_node(book, asked->totals[k].whole)) == 0)
            return &asked->totals[k];
    return NULL;
}

static void gather_totals(account *self, const lowered *node) {
    if (!(node->uses & USES_CELLS) || !self->fits || account_find_total(self, node))
        return;
    bool reduces = lowered_is_operation(node, OP_REMAINDER) && is_total(self, node->operands[0]) &&
                   !node->operands[1]->uses;
    if (reduces || is_total(self, node)) {
        keep_total(self, (kept_total){reduces ? node->operands[0] : node, reduces ? node->operands[1] : NULL,
                                      node, NULL});
        return;
    }
    self->fits &= !node->area && node->kind != LOWERED_TRACKER && node->kind != LOWERED_CARRIED &&
                  !(node->set && node->set->uses & USES_CELLS) && !(node->uses & (BOTH_AXES | USES_STEP));
    if (node->inner)
        gather_totals(self, node->inner->condition);
    for (size_t k = 0; k < node->count; k++)
        gather_totals(self, node->operands[k]);
}

static bool gather_shares(account *self, const lowered *node, bool negated) {
    goal_share share = {node, NULL, negated};
    if (!(node->uses & USES_CELLS)) {
        SWAP(share.read, share.factor);
    } else if (lowered_is_operation(node, OP_ADD) || lowered_is_operation(node, OP_SUBTRACT)) {
        return gather_shares(self, node->operands[0], negated) &&
               gather_shares(self, node->operands[1], negated != (node->op == OP_SUBTRACT));
    } else if (lowered_is_operation(node, OP_MULTIPLY)) {
        bool first = node->operands[0]->uses & USES_CELLS;
        share = (goal_share){node->operands[!first], node->operands[first], negated};
    }
    if (self->share_count == MOST_SHARES || (share.read && !is_total(self, share.read)) ||
        (share.factor && share.factor->uses))
        return false;
    if (share.read || share.factor->kind != LOWERED_CONSTANT || share.factor->constant.number)
        self->shares[self->share_count++] = share;
    return true;
}

/* The parser gives what uses u or e a `for` over the edges, which is not written anywhere. */
static bool is_on_edges(const account *self, const rule_form *form) {
    const statement *stated = form->statement;
    bool found = false;
    for (size_t k = 0;
         self->parsed->on_graph && self->parsed->family != FAMILY_PATHS && k < stated->loop_count; k++)
        found |= strcmp(stated->loops[k].name, "e") == 0;
    return found;
}

static void gather_factors(account *self, const rule_form *form, const lowered *node) {
    bool on_route = self->parsed->family == FAMILY_PATHS, waits = account_waits(self, node);
    if (waits && lowered_is_operation(node, OP_MULTIPLY) && node->exact) {
        gather_factors(self, form, node->operands[0]);
        gather_factors(self, form, node->operands[1]);
        return;
    }
    weight_factor factor = {
        form, node, NULL,
        waits || !(node->uses & (BOTH_AXES | USES_STEP | USES_CELLS) || is_on_edges(self, form))};
    self->fits &= !(waits && is_on_edges(self, form));
    if (on_route && lowered_is_operation(node, OP_POWER) && !node->operands[0]->uses &&
        is_total(self, node->operands[1]) && !form->statement->loop_count)
        factor = (weight_factor){form, node->operands[1], node->operands[0], false};
    if (factor.at_end)
        gather_totals(self, node);
    self->fits &= self->factor_count < MOST_FACTORS_OF_WEIGHT;
    if (self->fits)
        self->factors[self->factor_count++] = factor;
}

account account_of(lesson *told, bool adds_averages) {
    const model *parsed = told->question->model;
    account self = {told, parsed, true, goal_is_best(&parsed->goal),
                    .averages = parsed->goal.kind == GOAL_AVERAGE};
    for (size_t k = 0; k < parsed->rules.count; k++)
        if (account_waits(&self, lowered_of(parsed->rules.at[k].condition))) {
            self.fits &= !is_on_edges(&self, &parsed->rules.at[k]);
            gather_totals(&self, lowered_of(parsed->rules.at[k].condition));
        }
    for (size_t k = 0; !self.best && k < parsed->weights.count; k++)
        gather_factors(&self, &parsed->weights.at[k], lowered_of(parsed->weights.at[k].condition));
    if (parsed->goal.kind == GOAL_NONE)
        return self;
    const lowered *goal = lowered_of(parsed->goal.expression);
    self.goal_adds = (self.best || adds_averages) && gather_shares(&self, goal, false);
    self.share_count *= self.goal_adds;
    if (!self.goal_adds)
        gather_totals(&self, goal);
    return self;
}
