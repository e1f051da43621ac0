#include "explain/lessons/account.h"

#include <inttypes.h>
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

static const kept_total *find_total(const account *self, const lowered *node) {
    phrasebook *book = self->told->book;
    for (size_t k = 0; node->uses & USES_CELLS && k < self->total_count; k++)
        if (node->kind == self->totals[k].whole->kind &&
            strcmp(spell_node(book, node), spell_node(book, self->totals[k].whole)) == 0)
            return &self->totals[k];
    return NULL;
}

static void gather_totals(account *self, const lowered *node) {
    if (!(node->uses & USES_CELLS) || !self->fits || find_total(self, node))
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

static void gather_factors(account *self, const rule_form *form, const lowered *node) {
    bool on_route = self->parsed->family == FAMILY_PATHS, waits = account_waits(self, node);
    if (waits && lowered_is_operation(node, OP_MULTIPLY) && node->exact) {
        gather_factors(self, form, node->operands[0]);
        gather_factors(self, form, node->operands[1]);
        return;
    }
    weight_factor factor = {form, node, NULL, waits || !(node->uses & (BOTH_AXES | USES_STEP | USES_CELLS))};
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
        if (account_waits(&self, lowered_of(parsed->rules.at[k].condition)))
            gather_totals(&self, lowered_of(parsed->rules.at[k].condition));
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

const char *account_subscripts(const account *asked, const char *prefix) {
    const char *made = "";
    for (size_t k = 0; k < asked->total_count; k++)
        made = phrase(asked->told->book, "%s[%s%s]", made, prefix, asked->totals[k].name);
    return made;
}

const char *account_names(const account *asked) {
    phrase_list names = {0};
    for (size_t k = 0; k < asked->total_count; k++)
        phrase_push(asked->told->book, &names, asked->totals[k].name);
    return phrase(asked->told->book, names.count > 1 ? "(%s)" : "%s",
                  phrase_join(asked->told->book, &names, ", ", ", "));
}

void account_tell_totals(const account *asked) {
    for (size_t k = 0; k < asked->total_count; k++)
        lesson_say(asked->told, TOPIC_REMEMBERS, CODE("%s") " is " CODE("%s") " so far.",
                   asked->totals[k].name, spell_node(asked->told->book, asked->totals[k].whole));
}

const char *account_value_words(const account *asked) {
    const model *parsed = asked->parsed;
    if (!asked->best)
        return parsed->weights.count ? "the total weight of" : "the number of";
    if (!asked->goal_adds)
        return "0 if it is reached by any";
    return phrase(asked->told->book, "the %s " CODE("%s") " so far, among",
                  parsed->goal.kind == GOAL_MAXIMIZE ? "greatest" : "least",
                  spell_expr(asked->told->book, parsed->goal.expression));
}

const char *account_share_words(const account *asked, const goal_share *share, const char *term) {
    phrasebook *book = asked->told->book;
    const char *factor =
        share->factor ? spell_bound(book, spell_node(book, share->factor), BINDS_PRODUCT) : NULL;
    term = !term    ? factor
           : factor ? phrase(book, "%s * %s", factor, spell_bound(book, term, BINDS_ATOM))
                    : spell_bound(book, term, share->negated ? BINDS_PRODUCT : BINDS_SUM);
    return share->negated ? phrase(book, "-%s", term) : term;
}

const char *account_skip_words(phrasebook *book, const rule_form *form, const char *condition) {
    const char *broken = form->forbidden ? condition : spell_negation(book, condition),
               *loops = spell_loops(book, form->statement);
    return *loops ? phrase(book, "if any(%s%s): skip", broken, loops) : phrase(book, "if %s: skip", broken);
}

const char *account_factor_words(phrasebook *book, const rule_form *form, const char *factor) {
    const char *loops = spell_loops(book, form->statement);
    return *loops ? phrase(book, "product(%s%s)", factor, loops) : spell_bound(book, factor, BINDS_ATOM);
}

static const char *with_price(const account *self, const char *from, const char *price) {
    phrasebook *book = self->told->book;
    if (!*price)
        return from;
    return self->best ? phrase_replace(book, phrase(book, "%s + %s", from, price), "+ -", "- ")
                      : phrase(book, "%s * %s", from, price);
}

const char *account_update(const account *asked, const char *to, const char *from, const char *price) {
    phrasebook *book = asked->told->book;
    return asked->best ? phrase(book, "%s = %s(%s, %s)", to,
                                asked->parsed->goal.kind == GOAL_MAXIMIZE ? "max" : "min", to,
                                with_price(asked, from, price))
                       : phrase(book, "%s += %s", to, with_price(asked, from, price));
}

const char *account_sums_words(phrasebook *book, const char *sums, const char *entry, const char *gain,
                               bool bracketed) {
    if (!*gain)
        return sums;
    const char *more =
        strcmp(gain, "1") == 0 ? entry : phrase(book, "%s * %s", entry, spell_bound(book, gain, BINDS_ATOM));
    return phrase(book, bracketed ? "(%s + %s)" : "%s + %s", sums, more);
}

void account_list_update(const account *asked, int depth, const char *to, const char *from,
                         const char *price) {
    enum { WIDEST_LINE_OF_CODE = 96 };
    lesson *told = asked->told;
    if (strlen(account_update(asked, to, from, price)) + 4 * (size_t)depth > WIDEST_LINE_OF_CODE) {
        const char *name = spell_fresh(told->book, asked->parsed, "offer");
        lesson_list(told, TOPIC_EQUATIONS, depth,
                    phrase(told->book, "%s = %s", name, with_price(asked, from, price)));
        from = name;
        price = "";
    }
    lesson_list(told, TOPIC_EQUATIONS, depth, account_update(asked, to, from, price));
}

static const char *name_of(const void *job, const lowered *node) {
    const kept_total *kept = find_total(job, node);
    return kept ? kept->name : NULL;
}

static const char *spell_at_end(const account *self, const lowered *node) {
    return spell_named(self->told->book, node, name_of, self);
}

/* What is left of the goal at the end, or "". */
static const char *closing_goal(const account *self) {
    phrase_list constants = {0};
    for (size_t k = 0; k < self->share_count; k++)
        if (!self->shares[k].read)
            phrase_push(self->told->book, &constants, account_share_words(self, &self->shares[k], NULL));
    return self->goal_adds || self->parsed->goal.kind == GOAL_NONE
               ? phrase_join(self->told->book, &constants, " + ", " + ")
               : spell_at_end(self, lowered_of(self->parsed->goal.expression));
}

static const char *closing_weight(const account *self) {
    phrasebook *book = self->told->book;
    phrase_list factors = {0};
    for (const weight_factor *factor = self->factors; factor < self->factors + self->factor_count; factor++)
        if (factor->at_end)
            phrase_push(book, &factors,
                        account_factor_words(book, factor->form, spell_at_end(self, factor->node)));
    return phrase_join(book, &factors, " * ", " * ");
}

void account_list_result(const account *asked, int depth, const char *top, const char *entry,
                         const char *price) {
    lesson *told = asked->told;
    const char *const tables[] = {asked->averages ? "top" : "answer", "bottom"};
    price = asked->best && *price ? spell_bound(told->book, price, BINDS_SUM) : price;
    for (size_t k = 0; k <= asked->averages; k++)
        lesson_list(
            told, TOPIC_ANSWER_EQUATION, depth,
            depth ? account_update(asked, tables[k], k ? entry : top, price)
                  : phrase(told->book, "%s = %s", tables[k], with_price(asked, k ? entry : top, price)));
    if (asked->averages)
        lesson_list(told, TOPIC_ANSWER_EQUATION, 0, "answer = top / bottom");
    lesson_tell_form_of_answer(told);
}

void account_list_answer(const account *asked, int depth, const char *entry, const char *sums) {
    lesson *told = asked->told;
    phrasebook *book = told->book;
    const model *parsed = asked->parsed;
    for (const rule_form *form = parsed->rules.at; form && form < parsed->rules.at + parsed->rules.count;
         form++)
        if (account_waits(asked, lowered_of(form->condition)))
            lesson_list(told, TOPIC_ANSWER_EQUATION, depth,
                        account_skip_words(book, form, spell_at_end(asked, lowered_of(form->condition))));
    const char *goal = closing_goal(asked), *top = entry;
    if (asked->averages) {
        top =
            *goal || !asked->goal_adds ? with_price(asked, entry, spell_bound(book, goal, BINDS_ATOM)) : sums;
        top = *goal && asked->goal_adds ? phrase(book, "(%s + %s)", sums, top) : top;
    }
    account_list_result(asked, depth, top, entry, asked->best ? goal : closing_weight(asked));
}

/* The totals of a state, wherever they stand in an expression. */
typedef struct {
    const account *asked;
    const int64_t *totals;
    size_t count;
    substitution at[MOST_SLOTS];
} substitutions;

static void substitute(substitutions *made, const lowered *node) {
    const kept_total *kept = find_total(made->asked, node);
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

bool account_close(const account *asked, worksheet *sheet, const int64_t *totals, uint32_t entry,
                   uint32_t sums) {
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
    sheet_charge(sheet, asked->best ? goal : weight);
    sheet_add(sheet, asked->averages ? sheet->divisor : sheet->answer, entry, "");
    if (asked->averages) {
        sheet_charge(sheet, weight);
        sheet_add(sheet, sheet->answer, sums, "");
        sheet_charge(sheet, weight);
        sheet_charge(sheet, goal);
        sheet_add(sheet, sheet->answer, mpq_sgn(goal) ? entry : NO_ID, "");
    }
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

const char *account_cost_factor(const account *asked) {
    return asked->total_count ? " * T" : "";
}

const char *account_cost_words(const account *asked) {
    phrasebook *book = asked->told->book;
    phrase_list causes = {0};
    for (size_t k = 0; k < asked->total_count; k++)
        phrase_add(book, &causes, CODE("%s"), spell_node(book, asked->totals[k].whole));
    return causes.count
               ? phrase(book, " T is the number of values that %s can take%s, so the states grow with that.",
                        phrase_join(book, &causes, ", ", " and "), causes.count > 1 ? " together" : "")
               : "";
}
