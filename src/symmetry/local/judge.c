#include "symmetry/local/judge.h"

#include "lang/evaluate/evaluate.h"
#include "symmetry/group/renamings.h"

/* `packed` has the least of each total taken off. */
static int64_t unpack(const local_total *total, int64_t packed) {
    return packed / total->unit % (total->most - total->least + 1) + total->least + total->constant;
}

/* Fills the free cells with each symbol as often as the totals say. */
static void fill_in_order(local_form *form, int64_t packed, size_t renamed) {
    size_t symbols = form->question->symbols.count;
    uint32_t symbol = (uint32_t)symbols;
    int64_t left = 0;
    for (size_t index = 0; index < form->cells; index++) {
        if (form->blocked[index])
            continue;
        while (!left)
            left = --symbol ? unpack(&form->totals.at[symbol - 1], packed) : INT64_MAX;
        form->symbols[index] = renamed == SIZE_MAX ? symbol : renaming_generate(renamed, symbol, symbols);
        left--;
    }
}

/* Sets *faulted, which is no failure, or else *number. */
static bool evaluate_whole(local_form *form, const lowered_rule *checked, const int64_t *loops,
                           int64_t packed, int64_t *number, bool *faulted) {
    substitution *reads = memory_new(form->ctx, checked->read_count + 1, sizeof *reads);
    scope at = {loops, 1, 1, {0}};
    for (size_t k = 0; reads && k < checked->read_count; k++) {
        const local_total *total = form->totals.at, *end = LIST_END(&form->totals);
        substitution *read = &reads[k];
        while (total != end && (total->read != checked->reads[k] || total->loops != loops))
            total++;
        read->node = checked->reads[k]->syntax;
        if (total != end)
            read->stands_for =
                value_of_integer(total->as_truth ? unpack(total, packed) != 0 : unpack(total, packed));
        else
            read->failure = evaluate_value(form->ctx, form->question, read->node, at, form->symbols,
                                           &read->stands_for, &read->culprit);
    }
    value found = {0};
    const expr *culprit;
    *faulted = !reads ||
               problem_evaluate_with(form->ctx, form->question, checked->condition->syntax, at, reads,
                                     checked->read_count, &found, &culprit) != FAULT_NONE ||
               found.named;
    *number = found.number;
    memory_free(form->ctx, reads);
    return context_ok(form->ctx);
}

bool local_form_judge(local_form *form, int64_t packed, size_t renamed, judgement *found) {
    const model *parsed = form->question->model;
    const expr *values[] = {parsed->goal.expression, parsed->statistic};
    int64_t *results[] = {&found->goal, &found->statistic};
    for (size_t k = 0; k < form->totals.count; k++)
        packed -= form->totals.at[k].least * form->totals.at[k].unit;
    if (form->by_symbols)
        fill_in_order(form, packed, renamed);
    *found = (judgement){.accepted = true};
    bool ok = true, faulted;
    for (size_t k = 0; ok && found->accepted && k < form->whole_rules.count; k++) {
        const rule *stated = form->whole_rules.at[k];
        int64_t truth;
        ok = evaluate_whole(form, rule_lowered(stated->form), stated->loops, packed, &truth, &faulted);
        found->accepted = faulted || (truth != 0) != stated->form->forbidden;
        found->faulty = found->accepted && (found->faulty || faulted);
    }
    for (size_t k = 0; ok && found->accepted && k < COUNT_OF(values); k++)
        if (values[k]) {
            ok = evaluate_whole(form, lowered_of(values[k])->rule, NULL, packed, results[k], &faulted);
            found->faulty |= faulted;
        }
    return ok;
}
