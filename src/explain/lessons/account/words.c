/* The totals, the goal and the weight in a listing and in sentences. */
#include "explain/lessons/account/account.h"

#include <string.h>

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
                  phrase_join(asked->told->book, &names, ", "));
}

void account_tell_totals(const account *asked) {
    for (size_t k = 0; k < asked->total_count; k++)
        lesson_say(asked->told, TOPIC_REMEMBERS, "`%s` is `%s` so far.", asked->totals[k].name,
                   spell_node(asked->told->book, asked->totals[k].whole));
}

const char *account_value_words(const account *asked) {
    const model *parsed = asked->parsed;
    if (!asked->best)
        return parsed->weights.count ? "the total weight of" : "the number of";
    if (!asked->goal_adds)
        return "0 if it is reached by any";
    return prose(asked->told->book, "the %s `%s` so far, among",
                 parsed->goal.kind == GOAL_MAXIMIZE ? "greatest" : "least",
                 spell_expr(asked->told->book, parsed->goal.expression));
}

const char *account_share_words(const account *asked, const goal_share *share, const char *term) {
    phrasebook *book = asked->told->book;
    const char *factor = share->factor ? spell_node_bound(book, share->factor, BINDS_PRODUCT) : NULL;
    term = !term    ? factor
           : factor ? phrase(book, "%s * %s", factor, spell_bound(book, term, BINDS_ATOM))
                    : spell_bound(book, term, BINDS_SUM);
    return share->negated ? spell_opposite(book, term) : term;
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
    return self->best ? spell_plus(book, from, price) : phrase(book, "%s * %s", from, price);
}

const char *account_update(const account *asked, const char *to, const char *from, const char *price) {
    phrasebook *book = asked->told->book;
    return asked->best ? phrase(book, "%s = %s(%s, %s)", to,
                                asked->parsed->goal.kind == GOAL_MAXIMIZE ? "max" : "min", to,
                                with_price(asked, from, price))
                       : phrase(book, "%s += %s", to, with_price(asked, from, price));
}

/* What the second table hands on: its own entry, and the gain for each way in the first. */
static const char *sums_words(phrasebook *book, const char *sums, const char *entry, const char *gain,
                              bool bracketed) {
    if (!*gain)
        return sums;
    const char *more =
        strcmp(gain, "1") == 0 ? entry : phrase(book, "%s * %s", entry, spell_bound(book, gain, BINDS_ATOM));
    return phrase(book, bracketed ? "(%s + %s)" : "%s + %s", sums, more);
}

/* On two lines if it is long. */
static void list_update(const account *asked, int depth, const char *to, const char *from,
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

void account_list_step(const account *asked, int depth, entry_names to, entry_names from, const char *weight,
                       const char *gain) {
    lesson *told = asked->told;
    list_update(asked, depth, to.ways, from.ways, asked->best ? gain : weight);
    if (to.sums)
        lesson_list(told, TOPIC_EQUATIONS, depth,
                    account_update(asked, to.sums,
                                   sums_words(told->book, from.sums, from.ways, gain, *weight), weight));
}

const char *account_top_words(phrasebook *book, entry_names last, const char *gain) {
    if (last.sums && !*gain)
        return last.sums;
    const char *gained =
        phrase(book, "%s * %s", last.ways, spell_bound(book, *gain ? gain : "0", BINDS_ATOM));
    return last.sums ? phrase(book, "(%s + %s)", last.sums, gained) : gained;
}

static const char *name_of(const void *job, const lowered *node) {
    const kept_total *kept = account_find_total(job, node);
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
               ? spell_sum(self->told->book, &constants)
               : spell_at_end(self, lowered_of(self->parsed->goal.expression));
}

static const char *closing_weight(const account *self) {
    phrasebook *book = self->told->book;
    phrase_list factors = {0};
    for (const weight_factor *factor = self->factors; factor < self->factors + self->factor_count; factor++)
        if (factor->at_end)
            phrase_push(book, &factors,
                        account_factor_words(book, factor->form, spell_at_end(self, factor->node)));
    return phrase_join(book, &factors, " * ");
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

void account_list_answer(const account *asked, int depth, entry_names last) {
    lesson *told = asked->told;
    phrasebook *book = told->book;
    const model *parsed = asked->parsed;
    for (const rule_form *form = parsed->rules.at; form < LIST_END(&parsed->rules); form++)
        if (account_waits(asked, lowered_of(form->condition)))
            lesson_list(told, TOPIC_ANSWER_EQUATION, depth,
                        account_skip_words(book, form, spell_at_end(asked, lowered_of(form->condition))));
    const char *goal = closing_goal(asked);
    const char *top = asked->averages ? account_top_words(book, last, goal) : last.ways;
    account_list_result(asked, depth, top, last.ways, asked->best ? goal : closing_weight(asked));
}

const char *account_cost_factor(const account *asked) {
    return asked->total_count ? " * T" : "";
}

const char *account_cost_words(const account *asked) {
    phrasebook *book = asked->told->book;
    phrase_list causes = {0};
    for (size_t k = 0; k < asked->total_count; k++)
        prose_add(book, &causes, "`%s`", spell_node(book, asked->totals[k].whole));
    return causes.count
               ? phrase(book, " T is the number of values that %s can take%s, so the states grow with that.",
                        phrase_series(book, &causes, ", ", " and "), causes.count > 1 ? " together" : "")
               : "";
}
