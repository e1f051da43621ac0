/* Every total, however it is worded, is a start and a gain for each symbol. The gains are found by evaluating
 * along the runs of the symbol list, so a range of a million symbols costs no more than one symbol. */
#include "count/totals/read/survey.h"

#include "base/modular.h"
#include "base/table/search.h"

#include <stdlib.h>

/* No gain and no carried value that is followed here is larger in size. */
static const int64_t LARGEST_GAIN = (int64_t)1 << 60;

bool survey_offset(const rule_survey *self, const lowered *index, const int64_t *loops, int64_t *offset) {
    int64_t first, last;
    return index->slope[AXIS_ROWS] == 1 && !(index->uses & USES_COLUMN) &&
           condition_integer(self->set, index, (scope){loops, .row = 1}, &first) &&
           condition_integer(self->set, index, (scope){loops, .row = self->cells}, &last) &&
           !__builtin_sub_overflow(first, 1, offset);
}

static bool is_index(const lowered *node, board_axis along) {
    return node->kind == LOWERED_INDEX && node->uses == axis_flag(along);
}

static bool find_fixed(const rule_survey *self, const lowered *index, const int64_t *loops, int64_t *number) {
    return self->set->question->model->family == FAMILY_SEQUENCE && !(index->uses & BOTH_AXES) &&
           condition_integer(self->set, index, (scope){.loops = loops}, number) && *number >= 1 &&
           *number <= self->cells;
}

/* Sets *found to the number of a cell that exists, or to -1 for the cell at (i, j). */
static bool find_cell(const rule_survey *self, const lowered *node, const int64_t *loops, int64_t *found) {
    const cell_area *area = node->area;
    *found = -1;
    if (node->kind != LOWERED_CELL)
        return false;
    if (!is_index(area->first[AXIS_ROWS], AXIS_ROWS))
        return find_fixed(self, area->first[AXIS_ROWS], loops, found);
    return self->set->question->model->family == FAMILY_SEQUENCE ||
           is_index(area->first[AXIS_COLUMNS], AXIS_COLUMNS);
}

uint32_t survey_read_cell(const condition_scope *names, const lowered *node) {
    rule_reading *reading = names->job;
    condition_set *set = reading->survey->set;
    int64_t found;
    bool named = node->kind == LOWERED_AT;
    if (!find_cell(reading->survey, named ? node->operands[0] : node, names->at.loops, &found) ||
        (reading->pinned && reading->pinned != found))
        return NO_ID;
    reading->pinned = found;
    if (named)
        return survey_spend(reading->survey, 1 << 10) ? condition_compile(set, node->operands[1], names)
                                                      : NO_ID;
    return condition_variable(set, VARIABLE_CELL);
}

/* Whether the step adds the same to every carried value. If so it is left in *found. */
static bool only_adds(condition_set *set, uint32_t root, value symbol, moving *found) {
    int64_t reach = 2 * LARGEST_GAIN;
    set->variables.at[VARIABLE_CELL] = (moving){symbol.number, 0, symbol.named};
    set->variables.at[VARIABLE_CARRIED] = (moving){-LARGEST_GAIN, 1, false};
    if (!condition_evaluate(set, root, 0, &reach, found) || found->slope != 1 || reach < 2 * LARGEST_GAIN)
        return false;
    *found = (moving){.number = found->number + LARGEST_GAIN};
    return true;
}

static bool add_run(rule_survey *self, gain_run run, bool carried) {
    int128 last = run.gain + (int128)run.slope * (run.count - 1);
    int64_t most = carried ? LARGEST_GAIN / 2 / self->cells : LARGEST_GAIN;
    return MAX(run.gain, last) <= most && MIN(run.gain, last) >= -most &&
           ((!run.gain && !run.slope) || LIST_PUSH(self->set->ctx, &self->runs, run));
}

bool survey_tabulate(rule_survey *self, uint32_t root, bool carried) {
    condition_set *set = self->set;
    uint32_t rank = 0;
    for (size_t k = 0; root != NO_ID && k < set->question->runs.count; k++) {
        const value_run *listed = &set->question->runs.at[k];
        for (uint32_t done = 0; done < listed->count;) {
            value symbol = {listed->first.number + done, listed->first.named};
            int64_t reach = symbol.named || carried ? 0 : listed->count - done - 1;
            moving found;
            set->variables.at[VARIABLE_CELL] = (moving){symbol.number, reach > 0, symbol.named};
            if (!(carried ? only_adds(set, root, symbol, &found)
                          : condition_evaluate(set, root, 0, &reach, &found)) ||
                found.named || !survey_spend(self, 4) ||
                !add_run(self,
                         (gain_run){rank + done, (uint32_t)reach + 1, found.number, reach ? found.slope : 0},
                         carried))
                return false;
            done += (uint32_t)reach + 1;
        }
        rank += listed->count;
    }
    return root != NO_ID;
}

/* Whether a total up to this cell is of a kind that the rule may read. */
static bool may_end_at(const rule_reading *reading, const lowered *last, const int64_t *loops) {
    int64_t number;
    if (last->uses & BOTH_AXES)
        return reading->prefixes && survey_offset(reading->survey, last, loops, &number) && number == 0;
    return reading->wholes && find_fixed(reading->survey, last, loops, &number) &&
           number == reading->survey->cells;
}

static bool may_read_area(const rule_reading *reading, const cell_area *area, const int64_t *loops) {
    int64_t first;
    return area->shape == AREA_WHOLE
               ? reading->wholes
               : area->shape == AREA_RECTANGLE &&
                     find_fixed(reading->survey, area->first[AXIS_ROWS], loops, &first) && first == 1 &&
                     may_end_at(reading, area->last[AXIS_ROWS], loops);
}

typedef struct {
    rule_reading cell_reading; /* first, for survey_read_cell */
    size_t definition;
} step_reading;

static uint32_t read_step(const condition_scope *names, const lowered *node) {
    const step_reading *reading = names->job;
    const rule_survey *self = reading->cell_reading.survey;
    int64_t offset;
    if (node->kind != LOWERED_CARRIED)
        return survey_read_cell(names, node);
    return node->index == reading->definition && survey_offset(self, node->operands[0], NULL, &offset) &&
                   offset == -1
               ? condition_variable(self->set, VARIABLE_CARRIED)
               : NO_ID;
}

static uint32_t compile_step(rule_survey *self, size_t definition, int64_t *start) {
    const definition_form *defined = &self->set->question->model->definitions.at[definition];
    step_reading reading = {{self, .pinned = -1}, definition};
    if (defined->fixed_count != 1 || defined->fixed->index != 0 || !defined->general)
        return NO_ID;
    const lowered *first = lowered_of(defined->fixed->value);
    return !first->uses && condition_integer(self->set, first, (scope){0}, start) &&
                   *start <= LARGEST_GAIN / 2 && *start >= -LARGEST_GAIN / 2
               ? condition_compile(self->set, lowered_of(defined->general),
                                   &(condition_scope){.read = read_step, .job = &reading})
               : NO_ID;
}

/* The node for what one cell adds. */
static uint32_t compile_gain(const rule_reading *reading, const lowered *node, const int64_t *loops,
                             int64_t *start) {
    rule_survey *self = reading->survey;
    condition_set *set = self->set;
    if (node->kind == LOWERED_CARRIED)
        return may_end_at(reading, node->operands[0], loops) ? compile_step(self, node->index, start) : NO_ID;
    if (node->kind == LOWERED_PLACES && reading->wholes) {
        condition_scope inside = {
            {.loops = loops}, .read = survey_read_cell, .job = &(rule_reading){self, .pinned = -1}};
        uint32_t term = condition_compile(set, node->inner->condition, &inside);
        return node->inner->valued ? term : condition_truth(set, term, false);
    }
    if (node->kind != LOWERED_FOLD || !may_read_area(reading, node->area, loops))
        return NO_ID;
    uint32_t symbol = condition_variable(set, VARIABLE_CELL);
    return node->fold == FOLD_SUM     ? symbol
           : node->fold == FOLD_COUNT ? condition_member(set, symbol, node->set, (scope){.loops = loops})
                                      : NO_ID;
}

uint32_t survey_read_total(const condition_scope *names, const lowered *node) {
    const rule_reading *reading = names->job;
    rule_survey *self = reading->survey;
    condition_set *set = self->set;
    int64_t named;
    if (node->kind == LOWERED_AT)
        return find_cell(self, node->operands[0], names->at.loops, &named) &&
                       (named > 0 || reading->prefixes) && survey_spend(self, 1 << 10)
                   ? condition_compile(set, node->operands[1], names)
                   : NO_ID;
    size_t nodes = set->nodes.count, members = set->members.count;
    total_read made = {self->runs.count,
                       .distinct = node->kind == LOWERED_FOLD && node->fold == FOLD_DISTINCT};
    if (made.distinct ? reading->prefixes || !may_read_area(reading, node->area, names->at.loops)
                      : !survey_tabulate(self, compile_gain(reading, node, names->at.loops, &made.start),
                                         node->kind == LOWERED_CARRIED))
        return NO_ID;
    made.runs = self->runs.count - made.first_run;
    set->nodes.count = nodes;
    set->members.count = members;
    return LIST_PUSH(set->ctx, &self->totals, made) && LIST_PUSH(set->ctx, &set->variables, (moving){0})
               ? condition_variable(set, (uint32_t)set->variables.count - 1)
               : NO_ID;
}

moving survey_gain(const rule_survey *self, size_t total, uint32_t symbol) {
    size_t first = self->totals.at[total].first_run;
    size_t passed = LOWER_BOUND(k, self->totals.at[total].runs, self->runs.at[first + k].first <= symbol);
    const gain_run *run = passed ? &self->runs.at[first + passed - 1] : NULL;
    return run && symbol - run->first < run->count
               ? (moving){run->gain + run->slope * (symbol - run->first), run->slope, false}
               : (moving){0};
}

static bool add_cut(rule_survey *self, uint32_t cut) {
    return !cut || cut == self->set->question->symbols.count || LIST_PUSH(self->set->ctx, &self->cuts, cut);
}

static bool cut_at_runs(rule_survey *self, const gain_run *runs, size_t count) {
    bool ok = true;
    for (size_t k = 0; ok && k < count; k++)
        ok = add_cut(self, runs[k].first) && add_cut(self, runs[k].first + runs[k].count);
    return ok;
}

bool survey_segments(rule_survey *self) {
    ways_context *ctx = self->set->ctx;
    bool ok = cut_at_runs(self, self->runs.at, self->runs.count) &&
              cut_at_runs(self, self->bans.at, self->bans.count);
    for (uint32_t symbol = 0; ok && symbol < self->weights.count; symbol++)
        ok = add_cut(self, symbol);
    if (self->cuts.count > 1)
        qsort(self->cuts.at, self->cuts.count, sizeof *self->cuts.at, compare_words);
    ok = ok && LIST_PUSH(ctx, &self->cuts, (uint32_t)self->set->question->symbols.count);
    for (uint32_t k = 0, first = 0; ok && k < self->cuts.count; first = self->cuts.at[k++])
        ok = self->cuts.at[k] == first ||
             LIST_PUSH(ctx, &self->segments,
                       (symbol_segment){first, self->cuts.at[k] - first,
                                        self->weights.count ? self->weights.at[first] : 1});
    for (size_t k = 0; ok && k < self->bans.count; k++) {
        gain_run ban = self->bans.at[k];
        for (size_t at = LOWER_BOUND(s, self->segments.count, self->segments.at[s].first < ban.first);
             ok && at < self->segments.count && self->segments.at[at].first < ban.first + ban.count; at++) {
            self->segments.at[at].weight = 0;
            ok = survey_spend(self, 1);
        }
    }
    size_t kept = 0;
    for (size_t k = 0; k < self->segments.count; k++)
        if (self->segments.at[k].weight)
            self->segments.at[kept++] = self->segments.at[k];
    self->segments.count = kept;
    return ok;
}
