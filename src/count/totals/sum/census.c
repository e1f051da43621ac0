/* Groups of symbols that each have rules of their own. One that is used a fixed number of times only chooses
 * its cells. The others are interleaved, which multiplies their exponential generating functions. */
#include "count/costs.h"
#include "count/totals/sum/sums.h"

#include <math.h>

/* What the fixed groups leave. */
typedef struct {
    int64_t cells; /* negative if there is no outcome */
    size_t groups;
    const symbol_group *last;
} open_groups;

static open_groups find_open(const totals_form *form) {
    open_groups open = {.cells = form->cells};
    for (size_t k = 0; k < form->groups.count; k++) {
        const symbol_group *group = &form->groups.at[k];
        if (group_is_fixed(form, group))
            open.cells = (int64_t)MAX(
                open.cells - (int128)group->copies * form->ranges.at[group->first_range].first, -1);
        else
            open = (open_groups){group->classes == 1 && !group->ranges ? -1 : open.cells, open.groups + 1,
                                 group};
    }
    return open;
}

/* Whether each of some symbols must only be used. */
static bool is_surjection(const totals_form *form, open_groups open) {
    const point_range *range =
        open.groups == 1 && open.last->ranges == 1 ? &form->ranges.at[open.last->first_range] : NULL;
    return range && open.last->weights[0] == 1 && range->first == 1 && range->last >= open.cells;
}

static bool is_alone(const totals_form *form, open_groups open) {
    return open.groups == 1 && !form->symbols && open.last->classes > 1;
}

/* The most cells that one copy of the group can take. */
static int64_t most_cells(const totals_form *form, const symbol_group *group, int64_t cells) {
    return group->ranges ? MIN(form->ranges.at[group->first_range + group->ranges - 1].last, cells) : cells;
}

typedef struct {
    sum_run *run;
    const symbol_group *group;
    int64_t counts[MOST_CLASSES];
    range_list holding;
    term_sum sum;
} splitter;

/* Adds the ways to fill so many cells with the classes from `sort` on. The last two share theirs by a scan.
 */
static bool add_splits(splitter *self, size_t sort, int64_t cells, uint64_t ways) {
    const totals_form *form = self->run->form;
    const symbol_group *group = self->group;
    binomials *table = self->sum.table;
    bool ok = true;
    if (sort + 2 < group->classes) {
        for (int64_t used = 0; ok && used <= cells; used++) {
            uint64_t own = reduce_product(&table->by, binomial(table, cells, used),
                                          reduce_power(&table->by, group->weights[sort], (uint64_t)used));
            self->counts[sort] = used;
            ok = add_splits(self, sort + 1, cells - used, reduce_product(&table->by, ways, own));
        }
        return ok;
    }
    for (size_t k = 0; k < group->gains; k++) {
        const class_gains *total = &form->gains.at[group->first_gains + k];
        moving line = {total->start + total->gains[sort] * cells, total->gains[sort + 1] - total->gains[sort],
                       false};
        for (size_t earlier = 0; earlier < sort; earlier++)
            line.number += total->gains[earlier] * self->counts[earlier];
        form->conditions.variables.at[total->variable] = line;
    }
    self->holding.count = 0;
    ok = conditions_scan(&form->conditions, form->checks.at + group->first_check, group->checks,
                         (point_range){0, cells}, &self->holding);
    for (size_t k = 0; ok && k < self->holding.count; k++)
        for (int64_t used = self->holding.at[k].first; ok && used <= self->holding.at[k].last; used++) {
            term_times_residue(&self->sum, ways);
            term_times_binomial(&self->sum, cells, used);
            term_times_power(&self->sum, group->weights[sort], cells - used);
            term_times_power(&self->sum, group->weights[sort + 1], used);
            ok = term_add(&self->sum, false);
        }
    term_times_residue(&self->sum, 0); /* a scan without a term must count towards a poll too */
    return ok && term_add(&self->sum, false);
}

/* Item m is the number of ways to fill m cells from all the copies of the group; with several classes, only
 * from `least` up. */
static bool fill_group(sum_run *run, const symbol_group *group, int64_t least, int64_t cells,
                       residue_list *series) {
    const totals_form *form = run->form;
    binomials *table = run->sum.table;
    int64_t most = most_cells(form, group, cells);
    splitter self = {.run = run, .group = group};
    term_sum_open(run->sum.ctx, &self.sum, table);
    bool ok = series_zero(run->sum.ctx, series, (size_t)most + 1);
    for (int64_t m = least; ok && group->classes > 1 && m <= most; m++) {
        self.sum.total = 0;
        ok = add_splits(&self, 0, m, reduce_word(&table->by, 1));
        series->at[m] = self.sum.total;
    }
    for (size_t k = 0; ok && k < group->ranges; k++) {
        point_range range = form->ranges.at[group->first_range + k];
        uint64_t weight = reduce_word(&table->by, group->weights[0]),
                 power = reduce_power(&table->by, weight, (uint64_t)range.first);
        for (int64_t m = range.first; m <= MIN(range.last, most);
             m++, power = reduce_product(&table->by, power, weight))
            series->at[m] = power;
    }
    LIST_FREE(run->sum.ctx, &self.holding);
    return ok && series_power(table, SERIES_EXPONENTIAL, series, (uint64_t)group->copies, (size_t)cells + 1);
}

/* The last factor is the free symbols if there are any, and only one coefficient of that product is needed.
 */
static bool add_interleavings(sum_run *run, open_groups open) {
    const totals_form *form = run->form;
    term_sum *sum = &run->sum;
    residue_list product = {0}, factor = {0};
    bool ok = LIST_PUSH(sum->ctx, &product, sum->term);
    for (const symbol_group *group = form->groups.at; ok && group <= open.last; group++)
        ok = group_is_fixed(form, group) ||
             (fill_group(run, group, is_alone(form, open) ? open.cells : 0, open.cells, &factor) &&
              ((group == open.last && !form->symbols) ||
               series_multiply(sum->table, SERIES_EXPONENTIAL, &product, &factor, (size_t)open.cells + 1)));
    for (int64_t m = 0; ok && m < (int64_t)product.count; m++) {
        if (!product.at[m])
            continue;
        term_times_residue(sum, product.at[m]);
        term_times_binomial(sum, open.cells, m);
        if (form->symbols)
            term_times_power(sum, form->symbols, open.cells - m);
        else
            term_times_residue(sum, series_at(&factor, (size_t)(open.cells - m)));
        ok = term_add(sum, false);
    }
    LIST_FREE(sum->ctx, &product, &factor);
    return ok;
}

/* With many fixed groups, one quotient of factorials is quicker than a binomial for each. */
static bool scale_by_multinomial(sum_run *run, int64_t taken) {
    const totals_form *form = run->form;
    binomials *table = run->sum.table;
    uint64_t below = 1;
    term_times_binomial(&run->sum, form->cells, taken);
    term_times_factorial(&run->sum, taken);
    for (const symbol_group *group = form->groups.at; group < LIST_END(&form->groups); group++) {
        if (!group_is_fixed(form, group))
            continue;
        int64_t used = form->ranges.at[group->first_range].first;
        below = reduce_product(
            &table->by, below,
            reduce_power(&table->by, binomials_factorial(table, (uint64_t)used), (uint64_t)group->copies));
        term_times_power(&run->sum, group->weights[0], used * group->copies);
    }
    term_times_residue(&run->sum, mod_inverse(below, table->by.modulus));
    return term_scale(&run->sum);
}

bool census_sum(sum_run *run) {
    const totals_form *form = run->form;
    open_groups open = find_open(form);
    if (open.cells < 0)
        return true;
    if (!open.groups)
        term_times_power(&run->sum, form->symbols, open.cells);
    bool ok = !open.groups ? term_add(&run->sum, false)
              : is_surjection(form, open)
                  ? add_surjections(&run->sum, open.cells, open.last->copies, (int64_t)form->symbols)
                  : add_interleavings(run, open);
    int64_t left = form->cells, taken = form->cells - open.cells;
    const binomials *table = run->sum.table;
    if (table && form->groups.count > 2 && table->by.modulus > 1 && (uint64_t)left >= table->direct &&
        binomials_can_divide(table, (uint64_t)left))
        return ok && scale_by_multinomial(run, taken);
    for (size_t k = 0; ok && k < form->groups.count; k++) {
        const symbol_group *group = &form->groups.at[k];
        for (int64_t copy = 0; ok && group_is_fixed(form, group) && copy < group->copies; copy++) {
            int64_t used = form->ranges.at[group->first_range].first;
            term_times_binomial(&run->sum, left, used);
            term_times_power(&run->sum, group->weights[0], used);
            ok = term_scale(&run->sum);
            left -= used;
        }
    }
    return ok;
}

static void add_open_effort(const totals_form *form, const binomials *table, open_groups open,
                            const symbol_group *group, double *length, sum_effort *effort) {
    double cells = (double)open.cells + 1, own = (double)most_cells(form, group, open.cells) + 1,
           scans = is_alone(form, open) ? 1 : cells;
    for (size_t sort = 2; sort < group->classes; sort++)
        scans *= cells / (double)(sort - 1);
    if (group->classes > 1) {
        double pieces = conditions_pieces(&form->conditions, form->checks.at + group->first_check,
                                          group->checks, cells / 2);
        effort->seconds += scans * (CENSUS_SCAN_SECONDS + pieces * CENSUS_SPLIT_SECONDS);
        effort->wanted.count += scans * (1 + group->share * cells / 2);
        effort->powers += group->weights[group->classes - 1] > 1 ? scans * group->share * cells : 0;
    }
    double raised = fmin(own * (double)group->copies, cells);
    effort->seconds += raised * CENSUS_SPLIT_SECONDS +
                       series_power_seconds(table, SERIES_EXPONENTIAL, own, (double)group->copies, raised);
    if (group != open.last || form->symbols) {
        effort->seconds +=
            series_multiply_seconds(table, SERIES_EXPONENTIAL, fmin(*length, raised), fmax(*length, raised));
        *length = fmin(*length + raised, cells);
    }
    effort->bytes =
        fmax(effort->bytes, fmax(raised, *length) * (open.groups > 2 || group->copies > 1 ? 200 : 48));
    effort->wanted.lesser = MAX(effort->wanted.lesser, (int64_t)fmin(fmax(raised, *length), cells / 2));
}

sum_effort census_effort(const totals_form *form, const binomials *table, bool by_series) {
    open_groups open = find_open(form);
    (void)by_series;
    if (open.cells < 0)
        return (sum_effort){.bits = 1};
    bool onto = is_surjection(form, open);
    sum_effort effort = onto ? surjections_effort(open.cells, open.last->copies, (int64_t)form->symbols)
                             : (sum_effort){.needs_modulus = open.groups};
    double weight = (double)form->symbols, length = 1, taken = 0;
    for (size_t k = 0; k < form->groups.count; k++) {
        const symbol_group *group = &form->groups.at[k];
        for (size_t sort = 0; sort < group->classes; sort++)
            weight += (double)group->copies * (double)group->weights[sort];
        taken += (double)group->copies * (double)most_cells(form, group, form->cells);
        if (group_is_fixed(form, group)) {
            int64_t used = form->ranges.at[group->first_range].first;
            effort.wanted.count += (double)group->copies;
            effort.wanted.lesser = MAX(effort.wanted.lesser, MIN(used, form->cells - used));
            effort.wanted.top = form->cells;
        } else if (!onto) {
            add_open_effort(form, table, open, group, &length, &effort);
            effort.wanted.top = form->cells;
        }
    }
    double cells = (double)form->cells;
    effort.wanted.count += length;
    effort.powers += form->symbols > 1 ? length : 0;
    effort.bits = fmin(cells * log2(weight),
                       cells * log2(fmax((double)form->symbols, 1)) + taken * log2(1 + cells * weight)) *
                      (1 + 1e-9) +
                  8;
    return effort;
}
