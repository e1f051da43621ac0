/* Several totals: the symbols fall into groups that no rule joins, and each group into a few classes. */
#include "count/totals/read/shape.h"

#include "base/modular.h"
#include "base/table/forest.h"
#include "base/table/search.h"

#include <assert.h>

/* The segments are joined into trees. Each root has a list of its segments, and one of its conditions. */
typedef struct {
    uint32_t first_segment, next_segment, first_check;
} segment_link;

typedef struct {
    shaper *shape;
    segment_link *links;
    uint32_t *parents, *next_check;
} grouping;

/* Joins the segments that the condition's totals see, and gives one of them. One that sees none goes with the
 * first. */
static uint32_t join_segments(const grouping *self, condition checked) {
    rule_survey *survey = self->shape->survey;
    uint32_t root = NO_ID;
    for (size_t total = checked.first_total; total < checked.first_total + checked.totals; total++)
        for (size_t k = 0; k < survey->totals.at[total].runs; k++) {
            gain_run run = survey->runs.at[survey->totals.at[total].first_run + k];
            for (size_t at = LOWER_BOUND(s, survey->segments.count, survey->segments.at[s].first < run.first);
                 at < survey->segments.count && survey->segments.at[at].first < run.first + run.count &&
                 survey_spend(survey, 1);
                 at++) {
                uint32_t other = forest_root(self->parents, (uint32_t)at);
                root = self->parents[other] = root == NO_ID ? other : root;
            }
        }
    return root == NO_ID ? 0 : root;
}

static bool link_groups(const grouping *self) {
    rule_survey *survey = self->shape->survey;
    segment_link *links = self->links;
    for (uint32_t at = 0; at < survey->segments.count; at++) {
        links[at] = (segment_link){NO_ID, NO_ID, NO_ID};
        self->parents[at] = at;
    }
    for (size_t k = 0; k < survey->ends.count; k++)
        self->next_check[k] = join_segments(self, survey->ends.at[k]);
    for (uint32_t k = 0; k < survey->ends.count; k++) {
        segment_link *root = &links[forest_root(self->parents, self->next_check[k])];
        self->next_check[k] = root->first_check;
        root->first_check = k;
    }
    for (uint32_t at = 0; at < survey->segments.count; at++) {
        segment_link *root = &links[forest_root(self->parents, at)];
        links[at].next_segment = root->first_segment;
        root->first_segment = at;
    }
    return survey_spend(survey, 0);
}

static bool list_checks(const grouping *self, const segment_link *root, symbol_group *group) {
    const shaper *shape = self->shape;
    const rule_survey *survey = shape->survey;
    ways_context *ctx = survey->set->ctx;
    for (uint32_t k = root->first_check; k != NO_ID; k = self->next_check[k], group->checks++) {
        condition checked = survey->ends.at[k];
        for (uint32_t total = checked.first_total; total < checked.first_total + checked.totals;
             total++, group->gains++) {
            int128 start = survey->totals.at[total].start;
            for (uint32_t symbol = 0; shape->pinned_cells && symbol < MOST_PINNED_SYMBOLS; symbol++)
                start += (int128)shape->pinned[symbol] * survey_gain(survey, total, symbol).number;
            if (start > LARGEST_MOVING / 2 || start < -LARGEST_MOVING / 2 ||
                !LIST_PUSH(ctx, &shape->form->gains,
                           (class_gains){FIRST_TOTAL_VARIABLE + total, .start = (int64_t)start}))
                return false;
        }
        if (!LIST_PUSH(ctx, &shape->form->checks, checked))
            return false;
    }
    return true;
}

static bool add_to_class(const shaper *shape, symbol_group *group, uint32_t symbol, uint64_t weight) {
    for (size_t sort = 0; sort < MOST_CLASSES && survey_spend(shape->survey, group->gains); sort++) {
        bool fits = true, fresh = sort == group->classes;
        for (size_t k = 0; fits && k < group->gains; k++) {
            class_gains *total = &shape->form->gains.at[group->first_gains + k];
            int64_t gain = survey_gain(shape->survey, total->variable - FIRST_TOTAL_VARIABLE, symbol).number;
            if ((int128)MAX(gain, -gain) * shape->form->cells > LARGEST_MOVING / 2)
                return false;
            total->gains[sort] = fresh ? gain : total->gains[sort];
            fits = total->gains[sort] == gain;
        }
        if (fits) {
            group->classes += fresh;
            group->weights[sort] += weight;
            return true;
        }
    }
    return false;
}

static bool list_classes(const grouping *self, const segment_link *root, symbol_group *group) {
    const rule_survey *survey = self->shape->survey;
    bool ok = true;
    for (uint32_t at = root->first_segment; ok && at != NO_ID; at = self->links[at].next_segment) {
        symbol_segment part = survey->segments.at[at];
        bool differ = false;
        for (size_t k = 0; k < group->gains; k++)
            differ |= survey_gain(survey,
                                  self->shape->form->gains.at[group->first_gains + k].variable -
                                      FIRST_TOTAL_VARIABLE,
                                  part.first)
                          .slope != 0;
        for (uint32_t k = 0; ok && k < (differ ? part.count : 1); k++)
            ok = add_to_class(self->shape, group, part.first + k, part.weight * (differ ? 1 : part.count));
    }
    return ok;
}

/* A step moves a cell to the last class. With several classes, it starts from an even split. */
static int64_t set_sample_line(const totals_form *form, const symbol_group *group) {
    assert(group->classes);
    int64_t each = form->cells / (int64_t)group->classes;
    for (size_t k = 0, last = group->classes - 1; k < group->gains; k++) {
        const class_gains *total = &form->gains.at[group->first_gains + k];
        moving line = {total->start, total->gains[last] - (last ? total->gains[last - 1] : 0), false};
        for (size_t sort = 0; sort < last; sort++)
            line.number += total->gains[sort] * each * (sort + 1 == last ? 2 : 1);
        form->conditions.variables.at[total->variable] = line;
    }
    return group->classes > 1 ? 2 * each : form->cells;
}

static bool is_like_last(const totals_form *form, const symbol_group *group) {
    const symbol_group *last = form->groups.count ? &form->groups.at[form->groups.count - 1] : NULL;
    bool alike =
        last && last->classes == 1 && last->weights[0] == group->weights[0] && last->checks == group->checks;
    for (size_t k = 0; alike && k < group->checks; k++)
        alike = conditions_alike(&form->conditions, form->checks.at[last->first_check + k],
                                 form->checks.at[group->first_check + k]);
    return alike;
}

static bool add_group(shaper *shape, symbol_group group, double *last_states) {
    totals_form *form = shape->form;
    point_range within = {0, set_sample_line(form, &group)};
    if (group.classes == 1 && is_like_last(form, &group)) {
        form->groups.at[form->groups.count - 1].copies++;
        form->checks.count = group.first_check;
        form->gains.count = group.first_gains;
        form->states = MIN(form->states * *last_states, 1e30);
        return true;
    }
    double before = form->states;
    bool forced = shape->forced;
    shape->forced = true; /* the other groups' states are not known yet */
    bool ok = (forced || within.last < 1 << 21 ||
               conditions_pieces(&form->conditions, form->checks.at + group.first_check, group.checks,
                                 (double)within.last) < 1 << 16) &&
              shaper_scan(shape, form->checks.at + group.first_check, group.checks, within, &form->ranges);
    shape->forced = forced;
    *last_states = form->states / before;
    group.ranges = form->ranges.count - group.first_range;
    if (group.classes > 1) {
        for (size_t k = group.first_range; k < form->ranges.count; k++)
            group.share +=
                (double)(form->ranges.at[k].last - form->ranges.at[k].first + 1) / (double)(within.last + 1);
        form->ranges.count = group.first_range;
        form->states = before;
        group.ranges = 0;
        for (size_t k = 0; k < group.checks; k++)
            form->states *= shaper_states(shape, form->checks.at[group.first_check + k], within);
    }
    form->states = MIN(form->states, 1e30);
    return ok && LIST_PUSH(form->conditions.ctx, &form->groups, group);
}

bool shape_of_census(shaper *self) {
    const rule_survey *survey = self->survey;
    ways_context *ctx = survey->set->ctx;
    totals_form *form = self->form;
    grouping work = {self, memory_new(ctx, survey->segments.count, sizeof *work.links),
                     memory_new(ctx, survey->segments.count, sizeof *work.parents),
                     memory_new(ctx, survey->ends.count, sizeof *work.next_check)};
    bool ok = work.links && work.parents && work.next_check && link_groups(&work);
    double last_states = 1;
    form->kind = SHORTCUT_CENSUS;
    form->symbols = 0;
    for (size_t at = 0; ok && at < survey->segments.count; at++) {
        const segment_link *root = &work.links[at];
        symbol_group group = {1, .first_range = form->ranges.count, .first_check = form->checks.count,
                              .first_gains = form->gains.count};
        if (root->first_check != NO_ID)
            ok = list_checks(&work, root, &group) && list_classes(&work, root, &group) &&
                 add_group(self, group, &last_states);
        else if (work.parents[at] == at)
            form->symbols += survey->segments.at[at].weight * survey->segments.at[at].count;
    }
    MEMORY_FREE_ALL(ctx, work.links, work.parents, work.next_check);
    return ok;
}
