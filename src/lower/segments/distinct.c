/* A term is harmless if it holds whenever no symbol repeats. Rules with only such terms can be left out, once
 * their terms have been seen to rule out every repeat between them. */
#include "lower/segments/distinct.h"

#include "lower/segments/pairs.h"

typedef struct {
    ways_context *ctx;
    const problem *question;
    bool forbidden; /* the rule that is being read */
    bool rules_out; /* one of its terms rules out some repeat */
    bool rules_out_all;
    pair_set pairs;             /* of cells that must differ */
    segment_list once, present; /* the symbols that may come only once, and those that must come */
} repeat_survey;

/* Whether the term holds for each of these values of its last read; or if not `holds`, for none. */
static bool is_always(const repeat_survey *survey, const lowered_rule *term, const linear_run *at,
                      int64_t first, int64_t last, bool holds) {
    linear total;
    linear_run run = {at->ctx, at->question,   at->at, .reads = &term->reads[term->read_count - 1],
                      &total,  .read_count = 1};
    for (int64_t next = first; next <= last; next += run.reach + 1) {
        bool truth;
        total = linear_of(next, 1);
        run.reach = last - next;
        if (!linear_truth(&run, term->condition, &truth) || (truth != survey->forbidden) != holds)
            return false;
    }
    return true;
}

static bool read_pairs(repeat_survey *survey, const lowered_rule *term, linear_run *run) {
    pair_run pairs;
    if (!pair_run_read(term, run, &pairs))
        return false;
    if (pairs.cells.last < pairs.cells.first)
        return true;
    if ((pairs.less != 0) == survey->forbidden || (pairs.greater != 0) == survey->forbidden)
        return false;
    bool differ = (pairs.equal != 0) == survey->forbidden;
    survey->rules_out |= differ;
    return !differ || pairs_add(survey->ctx, &survey->pairs, pairs.cells);
}

/* As in count(x[i], x[1..i-1]) == 0. */
static bool read_count_of_cell(repeat_survey *survey, const lowered_rule *term, linear_run *run,
                               segment area) {
    linear index;
    bool exists;
    if (!term_index(run, term->reads[0]->area->first[AXIS_ROWS], &index, &exists))
        return false;
    area.row = index.held.number;
    int64_t own = area.first <= area.row && area.row <= area.last;
    if (!exists || !is_always(survey, term, run, own, own, true))
        return !exists;
    if (!is_always(survey, term, run, own + 1, area.last - area.first + 1, false))
        return true;
    survey->rules_out = true;
    return pairs_add(survey->ctx, &survey->pairs, area);
}

/* As in count(c) <= 1. */
static bool read_count_of_symbol(repeat_survey *survey, const lowered_rule *term, linear_run *run) {
    const problem *question = survey->question;
    linear sought;
    if (!linear_evaluate(run, term->reads[0]->set->items->first, &sought))
        return false;
    uint32_t symbol = problem_find_symbol(question, sought.held);
    bool exists = symbol != NO_ID, all_come = question->symbols.count == (size_t)question->rows;
    if (!is_always(survey, term, run, exists && all_come, exists, true))
        return false;
    bool once = exists && is_always(survey, term, run, 2, question->rows, false),
         present = exists && all_come && is_always(survey, term, run, 0, 0, false);
    survey->rules_out |= once || present;
    return (!once || segments_add(survey->ctx, &survey->once, (segment){0, symbol, symbol})) &&
           (!present || segments_add(survey->ctx, &survey->present, (segment){0, symbol, symbol}));
}

static bool find_area(linear_run *run, const cell_area *area, segment *cells, bool *exists) {
    *cells = (segment){0, 1, run->question->rows};
    *exists = true;
    if (area->shape != AREA_RECTANGLE)
        return area->shape == AREA_WHOLE;
    if (!linear_constant(run, area->first[AXIS_ROWS], &cells->first) ||
        !linear_constant(run, area->last[AXIS_ROWS], &cells->last))
        return false;
    *cells = cells->last < cells->first ? (segment){0, 1, 0} : *cells;
    *exists = cells->first >= 1 && cells->last <= run->question->rows;
    return *exists || !run->question->model->wrap_rows;
}

static bool read_term(void *job, const lowered_rule *term, linear_run *run) {
    repeat_survey *survey = job;
    const lowered *fold = term->read_count ? term->reads[term->read_count - 1] : NULL;
    if (!fold || fold->kind != LOWERED_FOLD)
        return read_pairs(survey, term, run);
    const value_set *set = fold->set;
    bool of_one = fold->fold == FOLD_COUNT && set->array == SIZE_MAX && set->count == 1 && !set->items->last,
         of_cell = of_one && set->items->first->kind == LOWERED_CELL, exists;
    segment area;
    run->reach = 0;
    if ((!of_one && fold->fold != FOLD_DISTINCT) || term->read_count != 1U + of_cell ||
        !find_area(run, fold->area, &area, &exists))
        return false;
    int64_t length = area.last - area.first + 1, cells = survey->question->rows;
    if (!exists)
        return !of_cell || term_index(run, term->reads[0]->area->first[AXIS_ROWS], &(linear){0}, &exists);
    if (of_one)
        return of_cell ? read_count_of_cell(survey, term, run, area)
                       : length == cells && read_count_of_symbol(survey, term, run);
    survey->rules_out_all |= length == cells && is_always(survey, term, run, 1, length - 1, false);
    return is_always(survey, term, run, length, length, true);
}

static bool has_every_symbol(const problem *question, segment_list *symbols) {
    segments_merge(symbols);
    return segments_size(symbols) == (int64_t)question->symbols.count;
}

static size_t place_among(const distinct_rules *found, const lowered_rule *checked) {
    size_t k = 0;
    while (k < found->count && found->at[k] != checked)
        k++;
    return k;
}

static bool distinct_rules_have(const distinct_rules *found, const lowered_rule *checked) {
    return place_among(found, checked) < found->count;
}

/* A rule that stays may fault before it rejects a repeat, so its terms prove nothing. */
static bool survey_rules(repeat_survey *survey, distinct_rules *found) {
    const problem *question = survey->question;
    distinct_rules staying = {0};
    bool whole = false, in_parts = true;
    for (size_t k = 0; k < question->rules.count && context_ok(survey->ctx); k++) {
        const rule *stated = &question->rules.at[k];
        const lowered_rule *checked = rule_lowered(stated->form);
        if (distinct_rules_have(&staying, checked))
            continue;
        survey->forbidden = stated->form->forbidden;
        survey->rules_out = survey->rules_out_all = false;
        bool harmless = terms_of_rule((term_reader){survey->ctx, question, read_term, survey}, checked,
                                      stated->loops, survey->forbidden);
        whole |= harmless && survey->rules_out_all;
        in_parts &= harmless || !survey->rules_out;
        size_t known = place_among(found, checked);
        if (harmless && known == found->count && known < MOST_DISTINCT_RULES)
            found->at[found->count++] = checked;
        if (harmless)
            continue;
        if (known < found->count)
            found->at[known] = found->at[--found->count];
        if (staying.count == MOST_DISTINCT_RULES)
            return false;
        staying.at[staying.count++] = checked;
    }
    return whole || (in_parts && (pairs_are_all(&survey->pairs, PAIRS_EARLIER, question->rows, false) ||
                                  pairs_are_all(&survey->pairs, PAIRS_LATER, question->rows, false) ||
                                  has_every_symbol(question, &survey->once) ||
                                  has_every_symbol(question, &survey->present)));
}

bool distinct_rules_find(ways_context *ctx, const problem *question, distinct_rules *found) {
    const model *parsed = question->model;
    found->count = 0;
    if (parsed->family != FAMILY_SEQUENCE || parsed->on_graph || parsed->connects || parsed->blocked.count ||
        question->rows < 1 || (uint64_t)question->rows > question->symbols.count)
        return true;
    repeat_survey survey = {ctx, .question = question};
    if (!survey_rules(&survey, found))
        found->count = 0;
    pairs_free(ctx, &survey.pairs);
    LIST_FREE(ctx, &survey.once, &survey.present);
    return context_ok(ctx);
}
