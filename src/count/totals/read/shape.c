/* If every total is a linear function of one sum t, in which a symbol adds from 0 to d, the outcomes are
 * counted by the coefficients of a polynomial of degree d. With d = 1 the height 2t - i, and with d = 2 the
 * height t - i, goes up or down by at most 1 in a step, so rules about it at every i are walls. */
#include "count/totals/read/shape.h"

#include "base/modular.h"

#include <stdlib.h>
#include <string.h>

enum { HIGHEST_DEGREE = 1 << 22 };
static const int64_t LONGEST_WALK = (int64_t)1 << 57;

/* A symbol adds (its gain in `total` - lowest) / unit to t. `low` adds 0, and `high` adds the degree. */
typedef struct {
    size_t total;
    int64_t lowest, unit, degree;
    uint32_t low, high;
} common_sum;

static int64_t power_of(const rule_survey *survey, const common_sum *line, uint32_t symbol) {
    return line->degree ? (survey_gain(survey, line->total, symbol).number - line->lowest) / line->unit : 0;
}

static common_sum sum_along(const rule_survey *survey, size_t total, uint32_t some) {
    int64_t base = survey_gain(survey, total, some).number, highest = base;
    common_sum line = {total, base, .low = some, .high = some};
    for (const symbol_segment *part = survey->segments.at; part < LIST_END(&survey->segments); part++) {
        moving gain = survey_gain(survey, total, part->first);
        for (uint32_t k = 0; k < MIN(part->count, 2) && line.unit != 1; k++)
            line.unit = (int64_t)wide_gcd(k ? gain.slope : gain.number - base, line.unit);
        for (uint32_t side = 0; side < 2; side++) {
            uint32_t k = side * (part->count - 1);
            int64_t number = gain.number + gain.slope * k;
            line.low = number < line.lowest ? part->first + k : line.low;
            line.high = number > highest ? part->first + k : line.high;
            line.lowest = MIN(line.lowest, number);
            highest = MAX(highest, number);
        }
    }
    line.degree = line.unit ? (highest - line.lowest) / line.unit : 0;
    return line;
}

/* What the total gains when t does by 1. */
static int64_t rate_of(const rule_survey *survey, const common_sum *line, size_t total) {
    return total == line->total || !line->degree ? line->unit
                                                 : (survey_gain(survey, total, line->high).number -
                                                    survey_gain(survey, total, line->low).number) /
                                                       line->degree;
}

static bool find_common_sum(rule_survey *survey, common_sum *line) {
    uint32_t some = survey->segments.at->first;
    *line = (common_sum){.low = some, .high = some};
    for (size_t total = 0; total < survey->totals.count; total++) {
        if (!survey_spend(survey, survey->segments.count))
            return false;
        if (!line->degree) {
            *line = sum_along(survey, total, some);
            continue;
        }
        int64_t rate = rate_of(survey, line, total), base = survey_gain(survey, total, line->low).number;
        for (const symbol_segment *part = survey->segments.at; part < LIST_END(&survey->segments); part++)
            for (uint32_t side = 0; side < 2; side++) {
                uint32_t symbol = part->first + side * (part->count - 1);
                if (survey_gain(survey, total, symbol).number !=
                    base + (int128)rate * power_of(survey, line, symbol))
                    return false;
            }
    }
    return true;
}

static bool find_polynomial(const rule_survey *survey, const common_sum *line, totals_form *form) {
    const symbol_segment *first = survey->segments.at;
    size_t size = (size_t)line->degree + 1;
    form->degree = line->degree;
    if (survey->segments.count == 1) {
        form->flat = first->weight * (line->degree ? 1 : first->count);
        return true;
    }
    if (line->degree > HIGHEST_DEGREE || !LIST_RESERVE(survey->set->ctx, &form->polynomial, size))
        return false;
    uint64_t *weights = memset(form->polynomial.at, 0, size * sizeof *weights);
    form->polynomial.count = size;
    for (const symbol_segment *part = survey->segments.at; part < LIST_END(&survey->segments); part++) {
        int64_t power = power_of(survey, line, part->first);
        int64_t step = part->count > 1 ? power_of(survey, line, part->first + 1) - power : 0;
        for (uint32_t k = 0; k < (step ? part->count : 1); k++)
            weights[power + step * k] += part->weight * (step ? 1 : part->count);
    }
    form->flat = memcmp(weights, weights + 1, (size - 1) * sizeof *weights) ? 0 : *weights;
    return true;
}

/* Lets the point 0 stand for `at` cells with t = 0, and a step for so many more cells and so much more t. */
static bool set_variables(const rule_survey *survey, const common_sum *line, int64_t at, int64_t cells,
                          int64_t sum) {
    survey->set->variables.at[VARIABLE_ROW] = (moving){at, cells, false};
    for (size_t total = 0; total < survey->totals.count; total++) {
        int128 base = survey_gain(survey, total, line->low).number;
        int128 number = survey->totals.at[total].start + base * at,
               slope = base * cells + (int128)rate_of(survey, line, total) * sum;
        if (number != (int64_t)number || slope != (int64_t)slope)
            return false;
        survey->set->variables.at[FIRST_TOTAL_VARIABLE + total] =
            (moving){(int64_t)number, (int64_t)slope, false};
    }
    return true;
}

static bool scan_ends(shaper *self, const common_sum *line, int128 first, int128 last) {
    const rule_survey *survey = self->survey;
    return last <= LARGEST_MOVING && set_variables(survey, line, survey->cells, 0, 1) &&
           shaper_scan(self, survey->ends.at, survey->ends.count,
                       (point_range){(int64_t)first, (int64_t)last}, &self->form->ranges);
}

static bool add_pick(ways_context *ctx, totals_form *form, coefficient_pick pick) {
    return pick.last < pick.first || LIST_PUSH(ctx, &form->picks, pick);
}

/* Takes each range from the nearer end, or leaves out the coefficients beside it if they are fewer. */
static bool pick_ranges(ways_context *ctx, totals_form *form, int64_t shift) {
    int64_t top = form->cells * form->degree;
    bool ok = true;
    for (size_t k = 0; ok && k < form->ranges.count; k++) {
        int64_t first = MAX(form->ranges.at[k].first - shift, 0),
                last = MIN(form->ranges.at[k].last - shift, top);
        bool leaves_out = last - first >= first + (top - last);
        form->wholes += leaves_out;
        ok = leaves_out
                 ? add_pick(ctx, form, (coefficient_pick){0, first - 1, false, true}) &&
                       add_pick(ctx, form, (coefficient_pick){0, top - last - 1, true, true})
                 : add_pick(ctx, form,
                            first <= top - last ? (coefficient_pick){first, last, false, false}
                                                : (coefficient_pick){top - last, top - first, true, false});
    }
    return ok;
}

static bool shape_of_coefficients(shaper *self, const common_sum *line) {
    ways_context *ctx = self->survey->set->ctx;
    totals_form *form = self->form;
    int128 shift = 0;
    for (uint32_t symbol = 0; self->pinned_cells && symbol < MOST_PINNED_SYMBOLS; symbol++)
        shift +=
            self->pinned[symbol] ? (int128)self->pinned[symbol] * power_of(self->survey, line, symbol) : 0;
    form->kind = SHORTCUT_COEFFICIENTS;
    bool ok = scan_ends(self, line, shift, shift + (int128)(form->cells + !!self->loose) * form->degree) &&
              (self->loose || pick_ranges(ctx, form, (int64_t)shift));
    for (uint64_t left = self->loose; ok && left; left &= left - 1)
        ok = pick_ranges(ctx, form,
                         (int64_t)shift + power_of(self->survey, line, (uint32_t)__builtin_ctzll(left)));
    return ok;
}

/* Taking 0, 1, 2, ... from the symbols of a set leaves a multiset. */
static bool shape_of_sorted(shaper *self, const common_sum *line) {
    totals_form *form = self->form;
    unsigned order = self->survey->order;
    int64_t apart = order & ORDER_STAYS ? 0 : form->cells - 1;
    if (!(order & (ORDER_RISES | ORDER_FALLS)) || (form->degree && form->flat != 1))
        return false;
    if ((uint64_t)apart >= form->symbols)
        return true;
    int64_t shift = form->degree ? apart * (apart + 1) / 2 : 0;
    form->kind = SHORTCUT_SORTED;
    form->states = (double)form->symbols;
    form->symbols -= (uint64_t)apart;
    form->degree -= form->degree ? apart : 0;
    return scan_ends(self, line, shift, shift + (int128)form->cells * form->degree) &&
           pick_ranges(self->survey->set->ctx, form, shift);
}

static bool shape_of_distinct(shaper *self) {
    const rule_survey *survey = self->survey;
    totals_form *form = self->form;
    for (size_t total = 0; total < survey->totals.count; total++) {
        if (!survey->totals.at[total].distinct)
            return false;
        survey->set->variables.at[FIRST_TOTAL_VARIABLE + total] = (moving){.slope = 1};
    }
    point_range within = {1, MIN(form->cells, (int64_t)form->symbols)};
    form->kind = SHORTCUT_DISTINCT;
    bool ok = shaper_scan(self, survey->ends.at, survey->ends.count, within, &form->ranges);
    form->states = (double)within.last;
    return ok;
}

static const point_range *range_around(const range_list *ranges, int64_t point) {
    for (size_t k = 0; k < ranges->count; k++)
        if (ranges->at[k].first <= point && point <= ranges->at[k].last)
            return &ranges->at[k];
    return NULL;
}

static int64_t height_of(const totals_form *form, int64_t sum, int64_t cells) {
    return sum * (form->degree == 1 ? 2 : 1) - cells;
}

/* For each last step, and each range of totals at the end. */
static bool add_legs(const shaper *self, const range_list *corridors, int64_t start, uint64_t weight) {
    totals_form *form = self->form;
    const point_range *walls = range_around(corridors, start);
    form->states =
        walls ? MAX(form->states, (double)MIN(walls->last - walls->first, form->cells) / 2) : form->states;
    for (int64_t step = 0; walls && step <= form->degree; step++)
        for (size_t k = 0; k < form->ranges.count; k++) {
            int64_t back = start + height_of(form, step, 1), cells = self->survey->cells;
            walk_leg leg = {walls->first - start, walls->last - start,
                            .weights = {weight, form_weight(form, step)}};
            leg.first =
                MAX(height_of(form, form->ranges.at[k].first, cells) - back, MAX(leg.floor, -form->cells));
            leg.last =
                MIN(height_of(form, form->ranges.at[k].last, cells) - back, MIN(leg.ceiling, form->cells));
            if (leg.ceiling < -leg.floor)
                leg = (walk_leg){-leg.ceiling, -leg.floor, -leg.last,
                                 -leg.first,   true,       {weight, leg.weights[1]}};
            if (leg.first <= leg.last && !LIST_PUSH(self->survey->set->ctx, &form->legs, leg))
                return false;
        }
    return true;
}

static uint64_t allowed_symbols(const rule_survey *survey) {
    uint64_t allowed = 0;
    for (const symbol_segment *part = survey->segments.at; part < LIST_END(&survey->segments); part++)
        allowed |= UINT64_MAX >> (64 - part->count) << part->first;
    return allowed;
}

/* The walls hold from the first cell to the last but one, so the first and the last step are taken apart. */
static bool shape_of_walk(shaper *self, const common_sum *line) {
    rule_survey *survey = self->survey;
    totals_form *form = self->form;
    int64_t cells = survey->cells, given = self->pinned_cells, sum = 0;
    range_list *corridors = &survey->scratch;
    bool ok = (form->degree == 1 || form->degree == 2) && cells <= LONGEST_WALK && !self->loose &&
              given < cells && set_variables(survey, line, 0, form->degree == 1 ? 2 : 1, 1);
    for (size_t k = 0; ok && k < survey->walls.count; k++)
        ok = condition_is_steady(survey->set, survey->walls.at[k], 2 * cells);
    if (!ok || !set_variables(survey, line, 0, -1, 0) ||
        !shaper_scan(self, survey->walls.at, survey->walls.count, (point_range){-cells, cells}, corridors) ||
        !scan_ends(self, line, 0, (int128)cells * form->degree))
        return false;
    uint64_t allowed = given ? allowed_symbols(survey) : 0;
    bool inside = true;
    for (int64_t k = 0; k < given; k++) {
        uint64_t left = allowed & ~survey->closed.at[k];
        if (left & (left - 1))
            return false;
        sum += power_of(survey, line, (uint32_t)__builtin_ctzll(left));
        inside = inside && range_around(corridors, height_of(form, sum, k + 1));
    }
    form->kind = SHORTCUT_WALK;
    form->cells = cells - MAX(given, 1) - 1;
    form->states = 1;
    for (int64_t step = 0; ok && !given && step <= form->degree; step++)
        ok = add_legs(self, corridors, height_of(form, step, 1), form_weight(form, step));
    return ok && (!given || !inside || add_legs(self, corridors, height_of(form, sum, given), 1));
}

/* Sets *possible to whether every cell has a symbol. */
static bool settle_pins(shaper *self, bool *possible) {
    const rule_survey *survey = self->survey;
    uint64_t allowed = allowed_symbols(survey);
    memset(self->pinned, 0, sizeof self->pinned);
    for (size_t k = 0; *possible && k < survey->closed.count; k++) {
        uint64_t left = allowed & ~survey->closed.at[k];
        *possible = left;
        if (left == allowed || !left)
            continue;
        if (left & (left - 1) && self->loose)
            return false;
        self->loose = left & (left - 1) ? left : self->loose;
        self->pinned[__builtin_ctzll(left)] += !(left & (left - 1));
        self->pinned_cells += !(left & (left - 1));
    }
    return true;
}

bool shape_of_cells(rule_survey *survey, const duty_choice *duties, bool forced, totals_form *form) {
    shaper self;
    self.survey = survey, self.form = form, self.forced = forced, self.loose = self.pinned_cells = 0;
    survey->scratch.count = 0;
    if (!survey_rules(survey, &form->conditions, duties))
        return false;
    bool possible = survey->segments.count, distinct = false, weighed = survey->weights.count;
    if (survey->closed.count && (weighed || !settle_pins(&self, &possible)))
        return false;
    for (const symbol_segment *part = survey->segments.at; part < LIST_END(&survey->segments); part++)
        form->symbols += part->count;
    form->cells = survey->cells - self.pinned_cells - !!self.loose;
    form->denominator = survey->denominator;
    form->lines = (double)survey->cells;
    form->choices = (double)form->symbols;
    if (!possible)
        return true;
    for (size_t total = 0; total < survey->totals.count; total++)
        distinct |= survey->totals.at[total].distinct;
    bool sorted = survey->order != ORDER_ANY, walks = survey->walls.count;
    if ((distinct || sorted) && (weighed || walks || survey->closed.count))
        return false;
    if (distinct)
        return !sorted && shape_of_distinct(&self);
    common_sum line;
    if (!find_common_sum(survey, &line))
        return !sorted && !walks && !self.loose && shape_of_census(&self);
    return find_polynomial(survey, &line, form) && (sorted  ? shape_of_sorted
                                                    : walks ? shape_of_walk
                                                            : shape_of_coefficients)(&self, &line);
}
