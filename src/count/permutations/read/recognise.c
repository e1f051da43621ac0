#include "count/permutations/read/recognise.h"

#include "count/permutations/read/far_totals.h"
#include "count/permutations/read/places.h"
#include "count/permutations/read/sliders.h"
#include "count/permutations/read/windows.h"
#include "lower/segments/distinct.h"
#include "lower/segments/pairs.h"

/* Rules over the totals are given up if they change their minds more often than this. */
enum { MOST_CLOSING_RUNS = 1 << 24, RUNS_BETWEEN_POLLS = 1 << 12 };

static bool same_value(const lowered *a, const lowered *b);

static bool same_repeats(const statement *a, const statement *b) {
    bool same = a->loop_count == b->loop_count && a->first_slot == b->first_slot &&
                same_value(lowered_of(a->filter), lowered_of(b->filter));
    for (size_t k = 0; same && k < a->loop_count; k++)
        same = same_value(lowered_of(a->loops[k].first), lowered_of(b->loops[k].first)) &&
               same_value(lowered_of(a->loops[k].last), lowered_of(b->loops[k].last));
    return same;
}

/* False when in doubt. */
static bool same_value(const lowered *a, const lowered *b) {
    if (a == b || !a || !b)
        return a == b;
    bool same = a->kind == b->kind && a->kind != LOWERED_APPLY && a->kind != LOWERED_TRACKER && !a->set &&
                a->uses == b->uses && a->count == b->count && a->op == b->op && a->index == b->index &&
                a->fold == b->fold && a->over == b->over && value_equal(a->constant, b->constant) &&
                (!a->exact || a->inner) && (!b->exact || b->inner);
    for (size_t k = 0; same && k < a->count; k++)
        same = same_value(a->operands[k], b->operands[k]);
    if (same && a->area)
        same = a->area->shape == AREA_RECTANGLE && b->area->shape == AREA_RECTANGLE &&
               same_value(a->area->first[AXIS_ROWS], b->area->first[AXIS_ROWS]) &&
               same_value(a->area->last[AXIS_ROWS], b->area->last[AXIS_ROWS]);
    return same && (!a->inner || (a->inner->valued == b->inner->valued &&
                                  same_value(a->inner->condition, b->inner->condition) &&
                                  (a->kind != LOWERED_OVER || same_repeats(a->repeats, b->repeats))));
}

static size_t find_total(const permutation_form *form, const lowered *read, const int64_t *loops) {
    size_t k = 0;
    if (form->shortcut == SHORTCUT_SLIDERS)
        return 0;
    while (k < form->total_count && !(same_value(form->totals[k].node, read) &&
                                      (!(read->uses & USES_LOOP) || form->totals[k].loops == loops)))
        k++;
    return k;
}

static bool sees_only_totals(const lowered_rule *checked) {
    bool only = !checked->indices && checked->read_count <= MOST_LINEAR_READS;
    for (size_t k = 0; only && k < checked->read_count; k++)
        only = is_sum_of_terms(checked->reads[k]);
    return only;
}

static bool note_totals(permutation_form *form, const duty *closing) {
    for (size_t k = 0; k < closing->checked->read_count; k++) {
        const lowered *read = closing->checked->reads[k];
        size_t known = find_total(form, read, closing->loops);
        if (known == MOST_TOTALS)
            return false;
        if (known == form->total_count)
            form->totals[form->total_count++] = (tallied_total){read, closing->loops, 0, 1, 1};
    }
    return true;
}

void permutation_substitute(const permutation_form *form, const duty *closing, int64_t tally,
                            substitution *values) {
    for (size_t k = 0; k < closing->checked->read_count; k++) {
        const lowered *read = closing->checked->reads[k];
        int64_t total = form_total_at(form, find_total(form, read, closing->loops), tally);
        values[k] = (substitution){read->syntax, .stands_for = value_of_integer(total)};
    }
}

typedef LIST(duty) duty_list;

/* Whether the rules accept this tally, and the *reach after it, in which only the first total changes. */
static bool judge(const form_reading *reading, const duty_list *closing, int64_t tally, int64_t *reach,
                  bool *accepted) {
    const permutation_form *form = reading->form;
    *accepted = true;
    for (size_t k = 0; *accepted && k < closing->count; k++) {
        const duty *own = &closing->at[k];
        const lowered_rule *checked = own->checked;
        linear totals[MOST_LINEAR_READS];
        for (size_t r = 0; r < checked->read_count; r++) {
            size_t total = find_total(form, checked->reads[r], own->loops);
            totals[r] = linear_of(form_total_at(form, total, tally), total ? 0 : form->totals[0].unit);
        }
        linear_run run = {reading->ctx,       reading->question, {own->loops, 1, 1, {0}},
                          .reach = *reach,    checked->reads,    totals,
                          checked->read_count};
        bool truth;
        if (!linear_truth(&run, checked->condition, &truth))
            return false;
        *accepted = truth != own->forbidden;
        *reach = run.reach;
    }
    return true;
}

/* The one tally that a closed form cannot reach, or -1. All cells but one cannot have their own symbols. */
static int64_t absent_tally(const permutation_form *form) {
    for (size_t k = 0; k < form->choices.count; k++)
        if (!form->choices.at[k])
            return 0;
    return form->shortcut == SHORTCUT_DERANGEMENTS && form->lone_places == form->symbols
               ? (int64_t)form->lone_places - 1
               : -1;
}

static bool list_wanted(const form_reading *reading, const duty_list *closing) {
    permutation_form *form = reading->form;
    int64_t lowest = form->total_count ? form->totals[0].digits : 1, absent = absent_tally(form),
            end = lowest * (form->total_count > 1 ? form->totals[1].digits : 1);
    for (int64_t tally = 0, reach, runs = 1; tally < end; tally += reach + 1, runs++) {
        bool accepted = false;
        reach = lowest - 1 - tally % lowest;
        if (tally <= absent)
            reach = MIN(reach, MAX(absent - tally - 1, 0));
        if (runs > MOST_CLOSING_RUNS ||
            (runs % RUNS_BETWEEN_POLLS == 0 && !context_poll(reading->ctx, "reading the rules", -1)) ||
            (tally != absent && !judge(reading, closing, tally, &reach, &accepted)) ||
            (accepted && !segments_add(reading->ctx, &form->wanted, (segment){0, tally, tally + reach})))
            return false;
    }
    return true;
}

static bool sort_duties(form_reading *reading, const duty_choice *choice, duty_list *closing) {
    for (size_t k = 0; k < duty_count(reading->question); k++) {
        duty own;
        if (!duty_at(reading->question, choice, k, &own))
            continue;
        bool is_rule = own.role == DUTY_RULE;
        if (!(sees_only_totals(own.checked)
                  ? note_totals(reading->form, &own) && (!is_rule || LIST_PUSH(reading->ctx, closing, own))
                  : is_rule && LIST_PUSH(reading->ctx, &reading->rules, own)))
            return false;
    }
    return true;
}

static bool symbols_count_up(const problem *question) {
    bool counts_up = symbols_are_small(question);
    for (size_t k = 0; counts_up && k < question->runs.count; k++)
        counts_up =
            question->runs.at[k].first.number == question->symbols.at->number + question->runs.at[k].place;
    return counts_up;
}

static bool read_shortcut(form_reading *reading) {
    static bool (*const readers[])(form_reading *) = {places_read, far_totals_read, windows_read};
    permutation_form *form = reading->form;
    const permutation_form blank = *form;
    if ((reading->rules.count || form->total_count) && !symbols_count_up(reading->question))
        return false;
    for (size_t k = 0; k < COUNT_OF(readers) && context_ok(reading->ctx); k++) {
        if (readers[k](reading))
            return true;
        form_free(reading->ctx, form);
        *form = blank;
    }
    return false;
}

/* The duties may see only how many pieces there are. */
static bool recognise_sliders(form_reading *reading, const duty_choice *choice) {
    const problem *question = reading->question;
    duty_list closing = {0};
    bool found = true;
    for (size_t k = 0; found && k < duty_count(question); k++) {
        duty own;
        if (!duty_at(question, choice, k, &own))
            continue;
        found = !own.checked->indices && own.checked->read_count <= MOST_LINEAR_READS &&
                (own.role != DUTY_RULE || LIST_PUSH(reading->ctx, &closing, own));
        for (size_t r = 0; found && r < own.checked->read_count; r++)
            found = sliders_counted_by(question, own.checked->reads[r]);
    }
    found = found && sliders_read(reading->ctx, question, reading->form) && list_wanted(reading, &closing);
    LIST_FREE(reading->ctx, &closing);
    return found && context_ok(reading->ctx);
}

bool permutation_recognise(ways_context *ctx, const problem *question, const duty_choice *choice,
                           permutation_form *form, bool *found) {
    distinct_rules distinct;
    form_reading reading = {ctx, question, .form = form};
    *found = sliders_may_suit(question) && recognise_sliders(&reading, choice);
    if (question->model->family == FAMILY_PIECES || !distinct_rules_find(ctx, question, &distinct) ||
        !distinct.count)
        return context_ok(ctx);
    duty_choice others = *choice;
    others.left_out = distinct.at;
    others.left_out_count = distinct.count;
    form->cells = (size_t)question->rows;
    form->symbols = question->symbols.count;
    duty_list closing = {0};
    *found = sort_duties(&reading, &others, &closing) && read_shortcut(&reading) &&
             list_wanted(&reading, &closing) && context_ok(ctx);
    LIST_FREE(ctx, &closing, &reading.rules);
    return context_ok(ctx);
}
