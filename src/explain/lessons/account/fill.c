/* The totals, the goal and the weight on a worksheet. */
#include "explain/lessons/account/account.h"

#include <inttypes.h>

/* The totals of a state, wherever they stand in an expression. */
typedef struct {
    const account *asked;
    const int64_t *totals;
    size_t count;
    substitution at[MOST_SLOTS];
} substitutions;

static void substitute(substitutions *made, const lowered *node) {
    const kept_total *kept = account_find_total(made->asked, node);
    if (kept && made->count < COUNT_OF(made->at))
        made->at[made->count++] =
            (substitution){.node = node->syntax, value_of_integer(made->totals[kept - made->asked->totals])};
    if (kept || !(node->uses & USES_CELLS))
        return;
    if (node->inner)
        substitute(made, node->inner->condition);
    for (size_t k = 0; k < node->count; k++)
        substitute(made, node->operands[k]);
}

static bool evaluate_at_end(const account *self, worksheet *sheet, const int64_t *totals, const lowered *node,
                            const int64_t *loops, mpq_t result) {
    substitutions made = {self, .totals = totals};
    const expr *culprit;
    substitute(&made, node);
    return context_ok(sheet->book.ctx) && made.count < COUNT_OF(made.at) &&
           !problem_evaluate_exact(sheet->book.ctx, sheet->sample, node->syntax, (scope){loops, 1, 1, {0}},
                                   made.at, made.count, result, &culprit);
}

bool account_share(worksheet *sheet, const goal_share *share, mpq_t amount) {
    const expr *culprit;
    mpq_t factor;
    mpq_init(factor);
    bool sound =
        !share->factor || (!problem_evaluate_exact(sheet->book.ctx, sheet->sample, share->factor->syntax,
                                                   (scope){0}, NULL, 0, factor, &culprit) &&
                           !fraction_apply(sheet->book.ctx, OP_MULTIPLY, amount, factor, amount));
    if (share->negated)
        mpq_neg(amount, amount);
    mpq_clear(factor);
    return sound;
}

static bool close_goal(const account *self, worksheet *sheet, const int64_t *totals, mpq_t goal) {
    if (!self->goal_adds && self->parsed->goal.kind != GOAL_NONE)
        return evaluate_at_end(self, sheet, totals, lowered_of(self->parsed->goal.expression), NULL, goal);
    for (const goal_share *share = self->shares; share < self->shares + self->share_count; share++) {
        mpq_set_ui(sheet->scratch, !share->read, 1);
        if (!account_share(sheet, share, sheet->scratch))
            return false;
        mpq_add(goal, goal, sheet->scratch);
    }
    return true;
}

static bool close_weight(const account *self, worksheet *sheet, const int64_t *totals, mpq_t weight) {
    const rule_list *weights = &sheet->sample->weights;
    mpq_set_ui(weight, 1, 1);
    for (const weight_factor *factor = self->factors; factor < self->factors + self->factor_count; factor++)
        for (size_t k = 0; factor->at_end && k < weights->count; k++)
            if (weights->at[k].form == factor->form &&
                (!evaluate_at_end(self, sheet, totals, factor->node, weights->at[k].loops, sheet->scratch) ||
                 fraction_apply(sheet->book.ctx, OP_MULTIPLY, weight, sheet->scratch, weight)))
                return false;
    return true;
}

void account_open_answer(const account *asked, worksheet *sheet) {
    if (asked->averages)
        sheet->divisor = sheet_entry_for(sheet, "bottom", NULL, NULL);
    sheet->answer = sheet_entry_for(sheet, asked->averages ? "top" : "answer", NULL, NULL);
}

void account_hand_on(const account *asked, worksheet *sheet, entry_pair to, entry_pair from,
                     const mpq_t weight, const mpq_t gain, const char *by) {
    if (to.ways != NO_ID) {
        sheet_charge(sheet, asked->best ? gain : weight);
        sheet_add(sheet, to.ways, from.ways, by);
    }
    if (to.sums == NO_ID)
        return;
    sheet_charge(sheet, weight);
    sheet_add(sheet, to.sums, from.sums, by);
    sheet_charge(sheet, weight);
    sheet_charge(sheet, gain);
    sheet_add(sheet, to.sums, mpq_sgn(gain) ? from.ways : NO_ID, by);
}

bool account_close(const account *asked, worksheet *sheet, const int64_t *totals, entry_pair last) {
    const rule_list *rules = &sheet->sample->rules;
    for (size_t k = 0; k < rules->count; k++) {
        const lowered *condition = lowered_of(rules->at[k].form->condition);
        if (!account_waits(asked, condition))
            continue;
        if (!evaluate_at_end(asked, sheet, totals, condition, rules->at[k].loops, sheet->scratch))
            return false;
        if ((mpq_sgn(sheet->scratch) != 0) == rules->at[k].form->forbidden)
            return true;
    }
    mpq_t goal, weight;
    mpq_inits(goal, weight, NULL);
    bool sound = close_goal(asked, sheet, totals, goal) && close_weight(asked, sheet, totals, weight);
    account_hand_on(asked, sheet, account_answer_entries(sheet, asked->averages), last, weight, goal, "");
    mpq_clears(goal, weight, NULL);
    return sound;
}

bool account_gain(worksheet *sheet, const kept_total *kept, int64_t gain, int64_t *total) {
    value modulus, rest;
    const expr *culprit;
    if (__builtin_add_overflow(*total, gain, total))
        return false;
    if (!kept->modulus)
        return true;
    if (problem_evaluate(sheet->book.ctx, sheet->sample, kept->modulus->syntax, (scope){0}, &modulus,
                         &culprit) ||
        value_apply(OP_REMAINDER, value_of_integer(*total), modulus, &rest))
        return false;
    *total = rest.number;
    return true;
}

const char *account_key(const account *asked, worksheet *sheet, const int64_t *totals, bool as_label) {
    const char *made = "";
    for (size_t k = 0; k < asked->total_count; k++)
        made = as_label ? sheet_phrase(sheet, "%s%s%s=%" PRId64, made, k ? " " : "", asked->totals[k].name,
                                       totals[k])
                        : sheet_phrase(sheet, "%s[%" PRId64 "]", made, totals[k]);
    return made;
}
