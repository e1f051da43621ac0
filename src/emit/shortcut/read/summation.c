#include "emit/shortcut/read/summation.h"

#include "emit/amount.h"

#include <stdlib.h>

static bool is_total(const lowered *node) {
    return node->uses & USES_CELLS && ((node->kind == LOWERED_FOLD && node->fold != FOLD_LIST) ||
                                       node->kind == LOWERED_PLACES || node->kind == LOWERED_OVER);
}

static bool measure(summation *sum, affine *form, int64_t *scale) {
    program *code = sum->of->code;
    for (size_t k = 0; k < form->count; k++) {
        const lowered *atom = form->terms[k].atom;
        if (atom->uses && (atom->uses != USES_CELLS || !is_total(atom) || !lowered_is_whole(code, atom)))
            return false;
    }
    if (form->lost)
        return false;
    sum->seen = true;
    if (sum->measure)
        return sum->measure(sum, form, scale) && !affine_uses(*form);
    sum->statistic = sum->statistic ? sum->statistic : affine_find(*form, USES_CELLS);
    *scale = affine_take(code, form, sum->statistic);
    return !affine_uses(*form);
}

/* A comparison is tried as a whole, since count(a) - count(b) may follow the total where neither count does.
 */
static snippet supply_total(const translation *here, const lowered *node) {
    summation *sum = here->family;
    program *code = here->code;
    bool compares = sum->measure && lowered_compares(node);
    if (!compares && !is_total(node))
        return (snippet){0};
    affine form = compares ? affine_difference(code, node) : affine_atom(node);
    int64_t scale;
    if (!measure(sum, &form, &scale)) {
        sum->failed |= !compares;
        return compares ? (snippet){0} : sum->total;
    }
    snippet scaled = snippet_with(code, OP_MULTIPLY, sum->total, scale);
    return compares
               ? snippet_operation(code, node->op, scaled, affine_write(here, affine_scale(code, form, -1)))
               : snippet_operation(code, OP_ADD, scaled, affine_write(here, form));
}

static snippet at_total(summation *sum, const lowered *node, value_sort sort) {
    return translate_as(&(translation){sum->of->code, .supply = supply_total, .family = sum}, node, sort);
}

static bool read_bounds(summation *sum, const claim *one) {
    program *code = sum->of->code;
    relation_list own = {0};
    size_t known = sum->bounds.count;
    bool pinned = false;
    if (!one->rule->read_count || !relations_add(code, &own, one->rule->condition, one->truth) ||
        known + own.count > MOST_RELATIONS)
        return false;
    for (size_t k = 0; k < own.count; k++) {
        pinned |= relations_pin(code, &own, k);
        sum->bounds.at[known + k] = own.at[k];
        if (!measure(sum, &sum->bounds.at[known + k], &sum->scales[known + k]) || !sum->scales[known + k])
            return false;
    }
    sum->bounds.count += own.count;
    sum->pinned |= pinned;
    return true;
}

/* A slice that cancels out of the forms could still stick out, and make the rule be skipped. */
static bool reads_only_totals(const survey *of, const lowered_rule *checked) {
    bool only = true;
    for (size_t k = 0; k < checked->read_count; k++) {
        const lowered *read = checked->reads[k];
        only &= is_total(read) && (read->kind != LOWERED_FOLD || survey_is_whole(of, read, read->fold));
    }
    return only;
}

static bool sees_only_totals(const survey *of, const claim *one) {
    return !one->covered && !one->rule->indices && !claim_repeats(one) && reads_only_totals(of, one->rule);
}

bool summation_read(summation *sum) {
    survey *of = sum->of;
    const expr *goal = of->code->model->goal.expression;
    sum->total = snippet_number("total");
    for (claim *one = of->rules; one < of->rules + of->rule_count; one++) {
        if (!sees_only_totals(of, one))
            continue;
        one->covered = true;
        if (read_bounds(sum, one))
            continue;
        sum->conditions[sum->condition_count++] = one;
        at_total(sum, one->rule->condition, SORT_TRUTH);
    }
    for (claim *one = of->weights; one < of->weights + of->weight_count; one++) {
        if (!sees_only_totals(of, one))
            continue;
        one->covered = true;
        sum->weights[sum->weight_count++] = one;
        at_total(sum, one->rule->condition, SORT_EXACT);
    }
    if (goal && !reads_only_totals(of, lowered_of(goal)->rule))
        return false;
    if (goal)
        at_total(sum, lowered_of(goal), SORT_EXACT);
    return !sum->failed && context_ok(of->code->ctx);
}

bool summation_is_plain(const summation *sum) {
    return !sum->condition_count && !sum->weight_count && !sum->of->code->model->goal.kind;
}

void summation_begin(summation *sum) {
    WRITE(sum->of->code, "amount answer = NONE");
}

void summation_narrow(summation *sum, const char *wish, snippet least, snippet most) {
    program *code = sum->of->code;
    const translation *here = &sum->of->here;
    snippet ends[2] = {least, most};
    sum->single = sum->pinned && sum->bounds.count == 2 && llabs(sum->scales[0]) == 1;
    if (sum->single) {
        snippet total = snippet_keep(code, wish, affine_bound(here, sum->scales[0], sum->bounds.at[0]));
        WRITE(code, "if $1 {", snippet_within(code, total, least, most).text);
        sum->total = sum->least = sum->most =
            total.constant ? total : snippet_between(total.text, least, most);
        return;
    }
    for (size_t k = 0; k < sum->bounds.count; k++)
        affine_narrow(here, sum->scales[k], sum->bounds.at[k], ends);
    sum->least = snippet_between(snippet_keep(code, "least", ends[0]).text, least, most);
    sum->most = snippet_between(snippet_keep(code, "most", ends[1]).text, least, most);
    sum->total = snippet_between(program_name(code, wish), least, most);
    WRITE(code, "if $1 {",
          sum->bounds.count || least.most > most.least
              ? FILL(code, "$1 <= $2", sum->least.text, sum->most.text)
              : "1");
}

void summation_each(summation *sum) {
    if (!sum->single)
        WRITE(sum->of->code, "for $1 in $2..$3 {", sum->total.text, sum->least.text, sum->most.text);
}

bool summation_end(summation *sum, const char *count) {
    program *code = sum->of->code;
    const expr *goal = code->model->goal.expression;
    if (!summation_is_plain(sum)) {
        /* What faults at a total that no outcome has is no error. */
        WRITE(code, "number outcomes = $1\nif not is_zero(outcomes) {", count);
        count = goal ? "weigh(UNIT, outcomes)" : "outcomes";
    }
    for (size_t k = 0; k < sum->condition_count; k++) {
        snippet truth = at_total(sum, sum->conditions[k]->rule->condition, SORT_TRUTH);
        WRITE(code, "if $1 {", sum->conditions[k]->truth ? truth.text : snippet_not(code, truth).text);
    }
    for (size_t k = 0; k < sum->weight_count; k++)
        count = amount_weigh(code, count, at_total(sum, sum->weights[k]->rule->condition, SORT_EXACT));
    if (goal)
        count = amount_gain(code, count, at_total(sum, lowered_of(goal), SORT_EXACT));
    WRITE(code, sum->single || !sum->seen ? "answer = $1" : "answer = merge(answer, $1)", count);
    program_close(code, code->case_depth);
    emit_print_answer(code, "answer");
    return !sum->failed && context_ok(code->ctx);
}
